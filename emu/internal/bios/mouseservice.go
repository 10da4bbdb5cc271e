package bios

import (
	"fmt"

	"com86/emu/cpu"
	"com86/emu/internal/chip"
)

// mouseFunctions are indexed by AX.
var mouseFunctions = [...]func(*BIOS) error{
	0x00: (*BIOS).resetMouse,
	0x01: (*BIOS).showPointer,
	0x02: (*BIOS).hidePointer,
	0x03: (*BIOS).getMouseState,
	0x04: (*BIOS).movePointer,
	0x05: (*BIOS).getPresses,
	0x06: (*BIOS).getReleases,
	0x07: func(b *BIOS) error { return b.limitPointer(&b.Mouse.X) },
	0x08: func(b *BIOS) error { return b.limitPointer(&b.Mouse.Y) },
	0x09: (*BIOS).tweakPointer, // the pointer's shape in graphics, which a frame does not show
	0x0A: (*BIOS).tweakPointer, // and in text
	0x0B: (*BIOS).getMotion,
	0x0C: (*BIOS).setMouseHandler,
	0x0F: (*BIOS).tweakPointer, // mickeys to a pixel: clicks are given in pixels
	0x10: (*BIOS).tweakPointer, // where the pointer hides by itself
	0x13: (*BIOS).tweakPointer, // the speed at which motion doubles
	0x14: (*BIOS).swapMouseHandler,
	0x1A: (*BIOS).setSensitivity,
	0x1B: (*BIOS).getSensitivity,
	0x1C: ignore, // the rate of reports
	0x1D: (*BIOS).setMousePage,
	0x1E: (*BIOS).getMousePage,
	0x21: (*BIOS).resetMouse,
	0x24: (*BIOS).getMouseVersion,
}

// mouseService is INT 33h.
func (b *BIOS) mouseService() error {
	function := int(b.CPU.Reg(cpu.AX))
	if function >= len(mouseFunctions) || mouseFunctions[function] == nil {
		return Unsupported(fmt.Sprintf("INT 33h function %02Xh", function))
	}
	return mouseFunctions[function](b)
}

func (b *BIOS) resetMouse() error {
	const installed, buttons = 0xFFFF, 3 // as DOSBox reports
	b.Mouse.reset()
	b.CPU.SetReg(cpu.AX, installed)
	b.CPU.SetReg(cpu.BX, buttons)
	return nil
}

func (b *BIOS) tweakPointer() error {
	b.Mouse.tweaked = true
	return nil
}

func (b *BIOS) showPointer() error {
	if b.Mouse.hidden > 0 {
		b.Mouse.hidden--
	}
	return nil
}

func (b *BIOS) hidePointer() error {
	b.Mouse.hidden++
	return nil
}

func (b *BIOS) movePointer() error {
	b.Mouse.X.place(int16(b.CPU.Reg(cpu.CX)))
	b.Mouse.Y.place(int16(b.CPU.Reg(cpu.DX)))
	return nil
}

func (b *BIOS) limitPointer(axis *Axis) error {
	axis.limit(int16(b.CPU.Reg(cpu.CX)), int16(b.CPU.Reg(cpu.DX)))
	return nil
}

func (b *BIOS) getMouseState() error {
	m := &b.Mouse
	m.watched = m.buttons != 0
	if err := b.PollInput(); err != nil {
		return err
	}
	b.returnPosition(m.buttons, m.X.Position, m.Y.Position)
	return nil
}

func (b *BIOS) getPresses() error { return b.getButtonLog(&b.Mouse.presses) }

func (b *BIOS) getReleases() error {
	b.Mouse.watched = b.Mouse.buttons != 0
	return b.getButtonLog(&b.Mouse.releases)
}

func (b *BIOS) getButtonLog(logs *[2]buttonLog) error {
	log := &logs[min(b.CPU.Reg(cpu.BX), 1)]
	if log.count > 0 {
		b.TookInput()
	} else if err := b.PollInput(); err != nil {
		return err
	}
	b.CPU.SetReg(cpu.AX, b.Mouse.buttons)
	b.returnPosition(log.count, log.x, log.y)
	log.count = 0
	return nil
}

func (b *BIOS) returnPosition(bx uint16, x, y int16) {
	// A driver rounds to what the screen can show. DOSBox's does not round to characters.
	const cell = 8
	switch {
	case b.graphics():
		x &^= mouseWidth/chip.PixelCols - 1
	case b.config.IBM:
		x &^= int16(mouseWidth/b.chips.Video.Columns()) - 1
		y &^= cell - 1
	}
	b.CPU.SetReg(cpu.BX, bx)
	b.CPU.SetReg(cpu.CX, uint16(x))
	b.CPU.SetReg(cpu.DX, uint16(y))
}

func (b *BIOS) getMotion() error {
	if err := b.PollInput(); err != nil {
		return err
	}
	across, down := b.Mouse.motion()
	b.Mouse.forgetMotion()
	b.CPU.SetReg(cpu.CX, across)
	b.CPU.SetReg(cpu.DX, down)
	return nil
}

// sensitivityRegisters carry percentages, which the driver only remembers.
var sensitivityRegisters = [...]cpu.Reg16{cpu.BX, cpu.CX, cpu.DX}

func (b *BIOS) setSensitivity() error {
	for i, register := range sensitivityRegisters {
		b.Mouse.sensitivity[i] = min(b.CPU.Reg(register), 100)
	}
	return b.tweakPointer()
}

func (b *BIOS) getSensitivity() error {
	for i, register := range sensitivityRegisters {
		b.CPU.SetReg(register, b.Mouse.sensitivity[i])
	}
	return nil
}

func (b *BIOS) setMousePage() error {
	b.Mouse.page = uint16(b.CPU.Reg8(cpu.BL))
	return nil
}

func (b *BIOS) getMousePage() error {
	b.CPU.SetReg(cpu.BX, b.Mouse.page)
	return nil
}

func (b *BIOS) getMouseVersion() error {
	const version, ps2 = 0x0805, 0x0400 // as DOSBox reports
	b.CPU.SetReg(cpu.BX, version)
	b.CPU.SetReg(cpu.CX, ps2)
	return nil
}
