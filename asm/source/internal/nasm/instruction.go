package nasm

import (
	"slices"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

var sizes = map[string]x86.Width{"byte": x86.Byte, "word": x86.Word, "dword": x86.Dword, "long": x86.Dword, "qword": 8, "tword": 10}

// operand is one with the keywords that stood before it.
type operand struct {
	object.Operand
	strict, far bool
}

func (n *assembler) instruction(c *scan.Cursor) *object.Instruction {
	in := &object.Instruction{}
	for in.AddPrefix(c.Peek().Key) || c.Peek().Key == "a16" || c.Peek().Key == "o16" {
		in.Word = c.Next()
	}
	if c.Done() {
		return in
	}
	if in.Word = c.Next(); !isMnemonic(in.Word.Key) {
		n.UnknownInstruction(in.Word, n.statementWords)
	}
	if in.Mnemonic = in.Word.Key; aliases[in.Mnemonic] != "" {
		in.Mnemonic = aliases[in.Mnemonic]
	}
	var operands []operand
	isPointer := false
	for !c.Done() {
		operands = append(operands, n.operand(c, in))
		if (in.Mnemonic == "jmp" || in.Mnemonic == "call") && c.Take(":") {
			isPointer = true
		} else if !c.Take(",") {
			break
		}
	}
	n.ExpectEnd(c)
	if x86.IsBranch(in.Mnemonic) && len(operands) > 0 {
		operands = n.branch(in, operands, isPointer)
	}
	for _, o := range operands {
		in.Operands = append(in.Operands, o.Operand)
	}
	if last := len(operands) - 1; last >= 0 && operands[last].Kind == x86.Immediate && !x86.IsBranch(in.Mnemonic) {
		sizeImmediate(in, operands[last].strict)
	}
	return in
}

func (n *assembler) branch(in *object.Instruction, operands []operand, isPointer bool) []operand {
	switch target := operands[0]; {
	case len(operands) == 2 && x86.IsLoop(in.Mnemonic) && operands[1].Kind == x86.Register: // the counter, which can only be CX
		return operands[:1]
	case len(operands) > 1 && !isPointer:
		n.Failf(operands[1].Span, "a jump or a call takes one operand")
	case target.far && target.Kind == x86.Memory && x86.Knows(in.Mnemonic+" far"):
		in.Mnemonic += " far"
	case target.far && !isPointer:
		n.Failf(target.Span, "FAR needs memory, or a segment and an offset such as 0FFFFh:0")
	case in.Reach == object.Shortest && (target.strict || target.Width == x86.Word):
		in.Reach = object.Near
	}
	return operands
}

// sizeImmediate applies a size that stands before the last operand.
func sizeImmediate(in *object.Instruction, strict bool) {
	first, number := &in.Operands[0], &in.Operands[len(in.Operands)-1]
	signExtends := slices.Contains([]string{"add", "or", "adc", "sbb", "and", "sub", "xor", "cmp", "push", "imul"}, in.Mnemonic)
	sizesMemory := in.Mnemonic == "mov" || in.Mnemonic == "test" || signExtends
	switch {
	case first.Kind == x86.Memory && first.Width == 0 && sizesMemory:
		first.Width = number.Width
	case number.Width == x86.Dword:
		first.Width = x86.Dword
	case number.Width == x86.Byte && signExtends:
		number.Floor, number.Exact = x86.Byte, true
	}
	if (strict || number.Width == x86.Byte) && !number.Exact { // the second makes a shift by 1 the 186's
		number.Floor = x86.Word
	}
}

func (n *assembler) operand(c *scan.Cursor, in *object.Instruction) (o operand) {
	first := c.Peek()
	defer func() { o.Span = c.Since(first) }()
	n.keywords(c, &o, in)
	register, isRegister := object.Register(c.Peek().Key)
	switch next := c.Ahead(1); {
	case isRegister && register.Kind == x86.Segment && next.Key == ":":
	case isRegister && (next.Kind == scan.End || next.Key == ","):
		c.Next()
		o.Operand.Operand = register
		return o
	case isRegister && precedence(next.Key) == 0:
		n.Unexpected(next, "a comma")
	}
	n.override(c, &o)
	var v value
	if c.Peek().Key != "[" {
		v = n.expression(c)
	}
	o.Kind = x86.Immediate
	if c.Take("[") {
		o.Kind = x86.Memory
		v = v.plus(n.address(c, &o))
	} else if number := slices.Index(v.factors[:], 1); number >= 0 && v.n == 0 && !o.Override.Set && !slices.Contains(v.factors[number+1:], 1) {
		o.Operand.Operand, _ = object.Register(x86.WordRegisters[number]) // as a macro makes of BX+0
		return o
	} else if v.hasRegisters() || o.Override.Set {
		n.Failf(c.Since(first), "an operand cannot calculate with a register; for the memory at that address, put it in [ ]")
	}
	n.setValue(&o, v, c.Since(first))
	if o.Kind == x86.Memory || !x86.IsBranch(in.Mnemonic) {
		n.noteAddress(v)
	}
	if in.Mnemonic == "lea" && o.Kind == x86.Immediate {
		o.Kind = x86.Memory
	}
	return o
}

func (n *assembler) keywords(c *scan.Cursor, o *operand, in *object.Instruction) {
	for ; ; c.Next() {
		switch key := c.Peek().Key; {
		case sizes[key] != 0:
			if o.Width == 0 {
				o.Width = sizes[key]
			}
		case key == "strict":
			o.strict = true
		case key == "far":
			o.far = true
		case key == "near":
			in.Reach = object.Near
		case key == "short":
			in.Reach = object.Short
		default:
			return
		}
	}
}

func (n *assembler) override(c *scan.Cursor, o *operand) {
	if register, _ := object.Register(c.Peek().Key); register.Kind == x86.Segment && c.Ahead(1).Key == ":" {
		o.Override = x86.Override{Set: true, Register: register.Register}
		c.Next()
		c.Next()
	}
}

// address reads what follows an opening bracket. A size there is that of the displacement.
func (n *assembler) address(c *scan.Cursor, o *operand) value {
	for range 2 {
		for ; slices.Contains([]string{"byte", "word", "nosplit", "a16", "abs"}, c.Peek().Key); c.Next() {
			if size := sizes[c.Peek().Key]; size != 0 {
				o.Floor, o.Exact = size, true
			}
		}
		n.override(c, o)
	}
	v := n.expression(c)
	n.Expect(c, "]")
	return v
}

func (n *assembler) setValue(o *operand, v value, at scan.Span) {
	for number, factor := range v.factors {
		base := x86.BaseOf(x86.WordRegisters[number])
		if factor == 0 {
			continue
		}
		if o.Base |= base; factor != 1 || base == 0 || !o.Base.Valid() {
			n.BadAddress(at)
		}
	}
	o.Value, o.Label, o.Unknown = object.Narrow(v.n), v.label, v.unknown
	switch {
	case o.Exact:
	case v.unknown && o.Kind == x86.Immediate: // NASM's first pass hopes for the shortest immediate, but not displacement
		o.Value = 1
	case v.unknown || v.weight != 0:
		o.Floor = x86.Word
	}
}
