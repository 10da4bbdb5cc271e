package sanitize

import (
	"fmt"
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"com86/emu/cpu"
)

func (f *flow) divides() bool { return f.op == x86asm.DIV || f.op == x86asm.IDIV }

// watchDivide explains a division that has faulted.
func (t *Tutor) watchDivide(step *cpu.Step, f *flow) {
	if !f.divides() || t.here() == step.At.Plus(int(step.Length)) {
		return
	}
	t.add(Note{At: step.At, Text: t.whyDivideFails(step, f), Certain: true})
}

func (t *Tutor) whyDivideFails(step *cpu.Step, f *flow) string {
	divisor := t.cpu.PeekWord(step.Reads[0].Address)
	if f.to.place == inRegister {
		divisor = t.cpu.Reg(f.to.register&^1) >> (8 * (f.to.register & 1))
	}
	ax, dx := t.cpu.Reg(cpu.AX), t.cpu.Reg(cpu.DX)
	wordCure, byteCure := "clear DX first, with XOR DX, DX", "clear AH first"
	if f.op == x86asm.IDIV {
		wordCure, byteCure = "extend the sign first, with CWD", "extend the sign first, with CBW"
	}
	switch {
	case f.to.size == 1 && byte(divisor) == 0, divisor == 0:
		return "division by zero"
	case f.to.registers()&wordOf(cpu.DX) != 0 && f.to.size == 2:
		return "divide overflow: DX is the top half of the dividend, so it cannot also be the divisor"
	case f.to.size == 2:
		return fmt.Sprintf("divide overflow: a word divides DX:AX, and DX still holds %04Xh%s; %s", dx, t.setBy(wordOf(cpu.DX)), wordCure)
	}
	return fmt.Sprintf("divide overflow: a byte divides all of AX, here %d by %d, and the quotient does not fit in AL. AH holds %02Xh%s; %s, or divide by a word",
		ax, byte(divisor), ax>>8, t.setBy(byteOf(cpu.AH)), byteCure)
}

// setBy names the recent instruction, other than the one just run, that set a register, or is empty.
func (t *Tutor) setBy(register registerSet) string {
	trail := t.trail()
	for _, in := range slices.Backward(trail[:max(0, len(trail)-1)]) {
		f := t.sanitizer.flows.of(in)
		_, sets := f.implicit()
		switch {
		case f.divides():
			if f.to.size == 2 && register == byteOf(cpu.AH) {
				return ", the top half of the quotient at " + t.names.Code(in.At)
			}
			if f.to.size == 2 || register == byteOf(cpu.AH) {
				return ", the remainder of the division at " + t.names.Code(in.At)
			}
		case f.op == x86asm.INT:
		case f.op == x86asm.CMP || f.op == x86asm.TEST || f.op == x86asm.OUT:
		case sets&register != 0, f.to.registers()&register != 0 && f.op != x86asm.MUL && f.op != x86asm.IMUL:
			return ", from " + t.names.Code(in.At)
		}
	}
	return ""
}
