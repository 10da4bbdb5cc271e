package sanitize

import (
	"fmt"
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"com86/emu/cpu"
)

func (f *flow) divides() bool { return f.op == x86asm.DIV || f.op == x86asm.IDIV }

// watchDivide explains a division that has faulted.
func (d *Diagnoser) watchDivide(step *cpu.Step, f *flow) {
	if !f.divides() || d.cpu.Here() == step.At.Plus(int(step.Length)) {
		return
	}
	unhandled := d.sanitizer.config.ROM.Has(d.cpu.Here().Linear())
	d.add(Note{At: step.At, Text: d.whyDivideFails(step, f), Certain: unhandled})
}

func (d *Diagnoser) whyDivideFails(step *cpu.Step, f *flow) string {
	divisor := d.cpu.PeekWord(step.Reads[0].Address)
	if f.to.place == inRegister {
		divisor = d.cpu.Reg(f.to.register&^1) >> (8 * (f.to.register & 1))
	}
	ax, dx := d.cpu.Reg(cpu.AX), d.cpu.Reg(cpu.DX)
	wordCure, byteCure := "clear DX first, with XOR DX, DX", "clear AH first"
	if f.op == x86asm.IDIV {
		wordCure, byteCure = "extend the sign first, with CWD", "extend the sign first, with CBW"
	}
	switch {
	case f.to.size == 1 && byte(divisor) == 0, divisor == 0:
		return "division by zero"
	case f.to.registers()&wordOf(cpu.DX) != 0 && f.to.size == 2:
		return "divide overflow: DX is the top half of the dividend, so it cannot also be the divisor"
	case f.op == x86asm.IDIV && (f.to.size == 2 && int16(dx) == int16(ax)>>15 || f.to.size == 1 && int16(ax) == int16(int8(ax))):
		return fmt.Sprintf("divide overflow: the quotient of %d is too large; an 8086 cannot give even the most negative one", int16(ax))
	case f.to.size == 2:
		return fmt.Sprintf("divide overflow: a word divides DX:AX, and DX still holds %04Xh%s; %s", dx, d.setBy(wordOf(cpu.DX)), wordCure)
	}
	dividend, by := int(ax), int(byte(divisor))
	if f.op == x86asm.IDIV {
		dividend, by = int(int16(ax)), int(int8(divisor))
	}
	return fmt.Sprintf("divide overflow: a byte divides all of AX, here %d by %d, and the quotient does not fit in AL. AH holds %02Xh%s; %s, or divide by a word",
		dividend, by, ax>>8, d.setBy(byteOf(cpu.AH)), byteCure)
}

// setBy names the recent instruction, other than the one just run, that set a register, or is empty.
func (d *Diagnoser) setBy(register registerSet) string {
	history := d.history()
	for _, in := range slices.Backward(history[:max(0, len(history)-1)]) {
		f := d.sanitizer.flows.of(in)
		_, sets := f.implicit()
		switch {
		case f.divides():
			if f.to.size == 2 && register == byteOf(cpu.AH) {
				return ", the top half of the quotient at " + d.names.Code(in.At)
			}
			if f.to.size == 2 || register == byteOf(cpu.AH) {
				return ", the remainder of the division at " + d.names.Code(in.At)
			}
		case f.op == x86asm.INT:
		case f.op == x86asm.CMP || f.op == x86asm.TEST || f.op == x86asm.OUT:
		case sets&register != 0, f.to.registers()&register != 0 && f.op != x86asm.MUL && f.op != x86asm.IMUL:
			return ", from " + d.names.Code(in.At)
		}
	}
	return ""
}
