package object

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/scan"
)

// This file says what is wrong with a line, and what will likely mend it.

func (a *Assembly) check(in *Instruction, encoded *x86.Instruction, failure *x86.Error) {
	switch {
	case slices.ContainsFunc(in.Operands, func(o Operand) bool { return o.Unknown }): // that has its own error
	case failure != nil && (failure.Room == 0 || !fits(int64(failure.Operand.Value), int(failure.Room))):
		a.explain(in, encoded, failure)
	case encoded.Needs186 && a.CPU == CPU8086 && a.LikeNASM:
		a.Errorf(in.span(), "this needs a 186, but the source says `cpu 8086`")
	case encoded.Needs186 && a.CPU == CPU8086:
		a.Errorf(in.span(), "this needs a 186; put `.186` at the top of the source")
	case in.Mnemonic == "int":
		a.checkInterrupt(in.Operands[0])
	}
}

func (in *Instruction) span() scan.Span {
	if len(in.Operands) == 0 {
		return in.Word.Span
	}
	return in.Word.To(in.Operands[len(in.Operands)-1].Span)
}

// Written is the text of a part of the current line.
func (a *Assembly) Written(at scan.Span) string {
	return a.Line.Text[min(at.At, len(a.Line.Text)):min(at.End, len(a.Line.Text))]
}

// checkInterrupt knows that nobody means 21 in decimal. Some do mean 16, which is 10h.
func (a *Assembly) checkInterrupt(number Operand) {
	if written := a.Written(number.Span); written == "21" || written == "10" || written == "20" {
		a.Warnf(number.Span, "%s is decimal, so this is interrupt %02Xh; write %sh", written, number.Value, written)
	}
}

func (a *Assembly) explain(in *Instruction, encoded *x86.Instruction, failure *x86.Error) {
	name, at := strings.ToUpper(in.Word.Text), in.span()
	for i := range encoded.Operands {
		if failure.Operand == &encoded.Operands[i] {
			at = in.Operands[i].Span
		}
	}
	switch failure.Cause {
	case x86.BadCount:
		a.Errorf(at, "%s takes %v%s", name, failure, countAdvice[in.Mnemonic])
	case x86.BadOperands:
		a.Errorf(at, "%s", a.explainOperands(in, name, failure))
	case x86.UnknownSize:
		a.Errorf(at, "nothing says whether this is a byte or a word; write `%s` or `%s` before it", a.sizeWord(x86.Byte), a.sizeWord(x86.Word))
	case x86.SizeMismatch:
		a.explainSizes(in, at, failure)
	case x86.LoadsCS:
		a.Errorf(at, "CS cannot be loaded; only a far jump, call or return changes it")
	case x86.TooFar:
		a.Errorf(at, "the distance to this is %v. %s", failure, farAdvice(in.Mnemonic))
	case x86.OutOfRange:
		a.outOfRange(in, at, failure)
	default:
		a.Errorf(at, "%v", failure)
	}
}

var countAdvice = map[string]string{
	"mul": ": it multiplies AL or AX by that", "div": ": it divides AX or DX:AX by that", "idiv": ": it divides AX or DX:AX by that",
	"inc": "; to add more than 1, use ADD", "dec": "; to subtract more than 1, use SUB",
}

func farAdvice(mnemonic string) string {
	if x86.IsLoop(mnemonic) && mnemonic != "jcxz" {
		return "Write `dec cx` and `jnz` in its place"
	}
	return "Leave out SHORT, or go by way of a JMP"
}

func (a *Assembly) sizeWord(w x86.Width) string {
	if a.LikeNASM {
		return w.String()
	}
	return w.String() + " ptr"
}

func (a *Assembly) outOfRange(in *Instruction, at scan.Span, failure *x86.Error) {
	text := failure.Text
	isAddress := slices.ContainsFunc(in.Operands, func(o Operand) bool { return o.Span == at && o.Label != nil })
	switch {
	case in.Mnemonic == "in" || in.Mnemonic == "out":
		text += "; a port above 255 goes into DX"
	case isAddress && a.LikeNASM && failure.Operand.Kind == x86.Immediate:
		text += fmt.Sprintf("; this is an address, and [%s] is what is stored there", a.Written(at))
	}
	a.Overflow(at, text)
}

// Overflow reports a value that does not fit. NASM cuts it off and goes on.
func (a *Assembly) Overflow(at scan.Span, text string) {
	if a.LikeNASM {
		a.Warnf(at, "%s", text)
	} else {
		a.Errorf(at, "%s", text)
	}
}

// fits allows for masks such as NOT 80h, which is -129.
func fits(n int64, size int) bool {
	return size >= 8 || n < 1<<(8*size) && n >= -1<<(8*size)
}

// CheckDatum reports a number that does not fit its size.
func (a *Assembly) CheckDatum(at scan.Span, n int64, size int) {
	if !fits(n, size) {
		larger := map[int]string{1: "; use DW", 2: "; use DD"}[size]
		a.Overflow(at, fmt.Sprintf("%d does not fit into a %v%s", n, x86.Width(size), larger))
	}
}

func (a *Assembly) explainOperands(in *Instruction, name string, failure *x86.Error) string {
	first, last := in.Operands[0], in.Operands[len(in.Operands)-1]
	isPair, isPort := len(in.Operands) == 2, in.Mnemonic == "in" || in.Mnemonic == "out"
	switch {
	case isPort || in.Mnemonic == "int" || x86.IsBranch(in.Mnemonic):
	case isPair && first.Kind == x86.Memory && last.Kind == x86.Memory:
		return "an instruction cannot have two operands in memory; move one into a register first"
	case in.Mnemonic == "mov" && first.Kind == x86.Segment && last.Kind != x86.Memory:
		return fmt.Sprintf("a segment register cannot be loaded with this; write `mov ax, %s` and `mov %s, ax`", a.Written(last.Span), a.Written(first.Span))
	case first.Kind == x86.Immediate && first.Label != nil && a.LikeNASM:
		return fmt.Sprintf("%[1]s is an address; write [%[1]s] for what is stored there", a.Written(first.Span))
	case first.Kind == x86.Immediate && !isPair && slices.Contains([]string{"mul", "imul", "div", "idiv"}, in.Mnemonic):
		return name + " cannot take a number; move it into a register first"
	case first.Kind == x86.Immediate && isPair:
		return "the first operand must be a register or memory, not a number"
	}
	return fmt.Sprintf("%s takes %v", name, failure)
}

func (a *Assembly) explainSizes(in *Instruction, at scan.Span, failure *x86.Error) {
	first, last := in.Operands[0], in.Operands[len(in.Operands)-1]
	switch {
	case max(first.Width, last.Width) > x86.Word:
		a.Errorf(at, "an 8086 works on a byte or a word, and more needs a 386; take a word at a time, with `%s`", a.sizeWord(x86.Word))
	case len(in.Operands) == 1 && first.Kind == x86.Register:
		a.Errorf(at, "%s takes a word, but %s is a byte; use %cX", strings.ToUpper(in.Word.Text), a.Written(at), strings.ToUpper(x86.ByteRegisters[first.Register])[0])
	case len(in.Operands) != 2 || first.Width == 0 || last.Width == 0 || first.Width == last.Width:
		a.Errorf(at, "%v", failure)
	default:
		a.Errorf(in.span(), "%s", a.Mismatch(first, last))
	}
}

// Mismatch explains a byte that meets a word.
func (a *Assembly) Mismatch(first, last Operand) string {
	text := fmt.Sprintf("%s is a %v, but %s is a %v; ", a.Written(first.Span), first.Width, a.Written(last.Span), last.Width)
	small, large := first, last
	if small.Width > large.Width {
		small, large = large, small
	}
	switch {
	case small.Kind == x86.Memory && small.Label != nil && !a.LikeNASM && small.Span == last.Span:
		return text + "use a byte register, declare it with DW, or write OFFSET for its address"
	case large.Kind == x86.Register && small.Kind == x86.Register && large.Register < 4 && large.Register != small.Register%4:
		return text + fmt.Sprintf("use %s for the low byte of %s, or %s for a word",
			x86.ByteRegisters[large.Register], x86.WordRegisters[large.Register], x86.WordRegisters[small.Register%4])
	}
	return text + "both must have the same size"
}

// isHex reports whether a word has only some digits, and then an H.
func isHex(word scan.Token, digits string) bool {
	number, ok := strings.CutSuffix(word.Key, "h")
	return ok && number != "" && strings.Trim(number, digits) == ""
}

const hexDigits = "0123456789abcdef"

// Undefined reports a name that has no definition, once.
func (a *Assembly) Undefined(name scan.Token, known iter.Seq[string]) {
	type undefined string
	a.RefuseLookalike(name)
	if a.RefuseLater(name); a.Pass == 1 || !a.First(undefined(name.Text)) {
		return
	}
	switch advice := a.Suggest(name.Text, known); {
	case isHex(name, hexDigits):
		a.Errorf(name.Span, "%[1]s is taken for a name, since a number starts with a digit; write 0%[1]s", name.Text)
	case advice == "" && isHex(name, hexDigits+"o"):
		a.Errorf(name.Span, "%s has the letter O where a number has a zero", name.Text)
	case advice == "" && strings.ContainsFunc(name.Text, func(r rune) bool { return r >= utf8.RuneSelf }):
		a.Errorf(name.Span, "%s is not defined; it has letters that are not Latin, though they may look so", name.Text)
	case strings.HasPrefix(name.Text, "__") && a.LikeNASM:
		a.Errorf(name.Span, "%s is not defined. If it is one of NASM's own, %s", name.Text, UseNASM)
	default:
		a.Errorf(name.Span, "%s is not defined%s", name.Text, advice)
	}
}

// UseNASM ends the error for what only NASM itself can do.
const UseNASM = "the source needs --assembler nasm"

// BadNumber fails at a number that has a wrong digit.
func (a *Assembly) BadNumber(t scan.Token) {
	switch a.RefuseLookalike(t); {
	case strings.Trim(t.Key, hexDigits) == "" && strings.Trim(t.Key, "0123456789") != "":
		a.Failf(t.Span, "%[1]s is not a number; in hexadecimal it is %[1]sh", t.Text)
	case isHex(t, hexDigits+"o") && strings.Contains(t.Key, "o"):
		a.Failf(t.Span, "%s has the letter O where a number has a zero", t.Text)
	}
	a.Failf(t.Span, "%.40s is not a number of at most 64 bits, and a name cannot start with a digit", t.Text)
}

// UnknownInstruction fails at the first word of a statement. The names are those of directives and macros.
func (a *Assembly) UnknownInstruction(word scan.Token, names iter.Seq[string]) {
	type unknown string
	a.RefuseLookalike(word)
	if a.RefuseLater(word); word.Kind != scan.Name {
		a.Unexpected(word, "an instruction or a label")
	}
	if a.Pass == 1 || !a.First(unknown(word.Key)) {
		a.Skip()
	}
	advice := a.Suggest(word.Key, slices.Values(slices.AppendSeq(slices.Collect(x86.Mnemonics()), names)))
	if rest, ok := strings.CutPrefix(word.Key, "int"); ok && rest != "" && scan.IsDigit(rest[0]) {
		advice = "; write int " + rest
	}
	a.Failf(word.Span, "%s is not an instruction%s", word.Text, advice)
}

// BadAddress fails at registers that the 8086 cannot add up.
func (a *Assembly) BadAddress(at scan.Span) {
	a.Failf(at, "the 8086 has no such address: it adds at most one of BX and BP, one of SI and DI, and a number")
}

// Redefined reports a second definition of a name.
func (a *Assembly) Redefined(name scan.Token, first *scan.Line) {
	if a.Line.Caller != nil && first.File == a.Line.File && first.Number == a.Line.Number {
		how := "list it after LOCAL in the macro"
		if a.LikeNASM {
			how = "write %%" + name.Text
		}
		a.Errorf(name.Span, "%s is defined again by each call of the macro; %s", name.Text, how)
		return
	}
	a.Errorf(name.Span, "%s is already defined, at %s; give one of them another name", name.Text, first.Origin().Place())
}
