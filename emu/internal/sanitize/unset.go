package sanitize

import (
	"cmp"
	"math/bits"

	"golang.org/x/arch/x86/x86asm"

	"com86/emu/cpu"
)

// Compilers copy values that were never set: the padding of a record, the unused
// half of a word, registers that a call does not need. So the lenient sanitizer
// follows such a value byte by byte, through registers and memory, and objects
// only when something depends on it.

// unsetRegisters are those that hold such a value, and where each got it.
type unsetRegisters struct {
	bytes   registerSet
	origins [12]cpu.Address
}

// value says which bytes of an operand are unset.
type value struct {
	unset  uint32
	origin cpu.Address
}

func (u *unsetRegisters) first(among registerSet) value {
	unset := u.bytes & among
	if unset == 0 {
		return value{}
	}
	return value{uint32(unset), u.origins[bits.TrailingZeros32(uint32(unset))/2]}
}

func (u *unsetRegisters) define(set registerSet) {
	for rest := u.bytes & set; rest != 0; rest &= rest - 1 {
		word := cpu.Reg16(bits.TrailingZeros32(uint32(rest)) &^ 1)
		if u.bytes&^set&wordOf(word) == 0 {
			u.origins[word/2] = cpu.Address{}
		}
	}
	u.bytes &^= set
}

func (v value) use() *Finding {
	if v.unset == 0 {
		return nil
	}
	return &Finding{Kind: UninitialisedUse, Memory: v.origin}
}

func (s *Sanitizer) valueAt(bytes cpu.Span) (v value) {
	for i := bytes.Size - 1; i >= 0; i-- {
		if !s.isSet(bytes.Plus(i).Linear(), 1) {
			v = value{v.unset | 1<<min(i, 31), bytes.Address}
		}
	}
	return v
}

func (s *Sanitizer) load(o operand, step *cpu.Step) value {
	switch o.place {
	case inRegister:
		v := s.unset.first(o.registers())
		v.unset >>= o.register
		return v
	case inMemory:
		return s.valueAt(step.Reads[0])
	case onStack:
		return s.valueAt(step.PoppedBytes())
	}
	return value{}
}

func (s *Sanitizer) store(o operand, v value, step *cpu.Step) *Finding {
	switch o.place {
	case inRegister:
		s.unset.define(o.registers())
		if unset := registerSet(v.unset) << o.register & o.registers(); unset != 0 {
			s.unset.bytes |= unset
			s.unset.origins[o.register/2] = v.origin
		}
	case inMemory:
		return s.storeAt(step.Write, o.size, v)
	case onStack:
		return s.storeAt(step.PushedBytes(), o.size, v)
	}
	return nil
}

// storeAt fills a span with a value of some size. The bytes lose their marks when the step has been checked.
func (s *Sanitizer) storeAt(bytes cpu.Span, size int, v value) *Finding {
	if v.unset == 0 {
		return nil
	}
	if video, _ := s.machine.VideoMemory(); bytes.Touches(video) {
		return v.use()
	}
	for i := range bytes.Size {
		if v.unset>>(i%max(size, 1))&1 != 0 {
			s.toUnmark = append(s.toUnmark, bytes.Plus(i).Linear())
		}
	}
	return nil
}

// follow traces a step that has read an unset byte, or ran while a register held one.
func (s *Sanitizer) follow(step *cpu.Step) *Finding {
	f := s.latest(step)
	uses, sets := f.implicit()
	if finding := s.unset.first(f.steers | uses).use(); finding != nil {
		return finding
	}
	defer s.unset.define(sets)
	switch f.op {
	case x86asm.MOV, x86asm.PUSH, x86asm.POP, x86asm.LODSB, x86asm.LODSW:
		return s.store(f.to, s.load(f.from, step), step)
	case x86asm.STOSB, x86asm.STOSW:
		return s.storeAt(step.Write, f.from.size, s.load(f.from, step))
	case x86asm.MOVSB, x86asm.MOVSW:
		return s.copyBlock(step)
	case x86asm.XCHG:
		a, b := s.load(f.to, step), s.load(f.from, step)
		return cmp.Or(s.store(f.to, b, step), s.store(f.from, a, step))
	case x86asm.LDS, x86asm.LES:
		return s.loadPointer(f, step)
	case x86asm.PUSHA, x86asm.POPA:
		return s.moveAll(f, step)
	case x86asm.LEA:
		return s.store(f.to, value{}, step)
	case x86asm.IN:
		return cmp.Or(s.load(f.from, step).use(), s.store(f.to, value{}, step))
	case x86asm.LEAVE:
		return s.store(registerOperand(cpu.BP, 2), s.valueAt(step.Reads[0]), step)
	case x86asm.ENTER:
		finding := s.storeAt(cpu.Span{Address: step.Stack.Plus(-2), Size: 2}, 2, s.load(registerOperand(cpu.BP, 2), step))
		s.unset.define(wordOf(cpu.BP))
		return finding
	case x86asm.SCASB, x86asm.SCASW:
		if f.steers&wordOf(cpu.CX) == 0 && !s.branchFollows(step) { // a short way to advance DI
			return nil
		}
	case x86asm.POPF: // may load the flags from a register struct, in which most were never set
		return nil
	case x86asm.ADD, x86asm.ADC, x86asm.SUB, x86asm.SBB, x86asm.INC, x86asm.DEC, x86asm.NEG, x86asm.NOT,
		x86asm.AND, x86asm.OR, x86asm.XOR, x86asm.SHL, x86asm.TEST:
		return s.compute(f, step)
	}
	return cmp.Or(
		s.unset.first(f.to.registers()|f.from.registers()).use(),
		s.valueAt(step.Reads[0]).use(), s.valueAt(step.Reads[1]).use(), s.valueAt(step.PoppedBytes()).use(),
	)
}

func (s *Sanitizer) branchFollows(step *cpu.Step) bool {
	return s.cpu.OpcodeAt(step.At.Plus(int(step.Length))).BranchesOnFlags()
}

// compute follows an operation whose low byte does not depend on the high ones.
// Code that keeps a byte in a word may leave the high byte unset.
func (s *Sanitizer) compute(f *flow, step *cpu.Step) *Finding {
	v, other := s.load(f.to, step), s.load(f.from, step)
	if v.unset == 0 {
		v.origin = other.origin
	}
	v.unset |= other.unset
	withItself := f.to == f.from
	masks := f.op == x86asm.AND || f.op == x86asm.OR || f.op == x86asm.TEST
	switch {
	case withItself && masks: // a test for zero
		return v.use()
	case withItself && (f.op == x86asm.XOR || f.op == x86asm.SUB || f.op == x86asm.SBB):
		v = value{}
	case masks && f.to.place == inMemory && f.op != x86asm.TEST && other.unset == 0: // sets a bit field
		v = value{}
	case masks && f.from.place == inConstant:
		v.unset &^= decidedBytes(f)
	}
	if v.unset&1 != 0 || f.op == x86asm.TEST {
		return v.use()
	}
	return s.store(f.to, v, step)
}

// decidedBytes are the result's bytes that the constant alone determines: by 00h in AND and TEST, by FFh in OR.
func decidedBytes(f *flow) (bytes uint32) {
	var deciding byte
	if f.op == x86asm.OR {
		deciding = 0xFF
	}
	for i := range 2 {
		if byte(f.from.constant>>(8*i)) == deciding {
			bytes |= 1 << i
		}
	}
	return bytes
}

func (s *Sanitizer) copyBlock(step *cpu.Step) *Finding {
	for i := range step.Write.Size {
		from, to := cpu.Span{Address: step.Reads[0].Plus(i), Size: 1}, cpu.Span{Address: step.Write.Plus(i), Size: 1}
		if finding := s.storeAt(to, 1, s.valueAt(from)); finding != nil {
			return finding
		}
	}
	return nil
}

func (s *Sanitizer) loadPointer(f *flow, step *cpu.Step) *Finding {
	segment := cpu.DS
	if f.op == x86asm.LES {
		segment = cpu.ES
	}
	v := s.valueAt(step.Reads[0])
	return cmp.Or(s.store(f.to, v, step), s.store(registerOperand(segment, 2), value{v.unset >> 2, v.origin}, step))
}

// moveAll follows PUSHA and POPA, which keep AX highest.
func (s *Sanitizer) moveAll(f *flow, step *cpu.Step) *Finding {
	var finding *Finding
	for r := cpu.AX; r <= cpu.DI && finding == nil; r += 2 {
		register := registerOperand(r, 2)
		if f.op == x86asm.PUSHA {
			finding = s.storeAt(cpu.Span{Address: step.Stack.Plus(-2 - int(r)), Size: 2}, 2, s.load(register, step))
		} else if r != cpu.SP {
			finding = s.store(register, s.valueAt(cpu.Span{Address: step.Stack.Plus(14 - int(r)), Size: 2}), step)
		}
	}
	return finding
}
