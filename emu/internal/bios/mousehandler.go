package bios

import (
	"com86/emu/cpu"
	"com86/emu/internal/chip"
)

// A program can have the driver call a handler. The driver does so from the
// interrupt of a serial mouse.

// What can happen to the mouse. The right button's bits are the left one's, two places up.
const (
	moved    = 0x01
	pressed  = 0x02
	released = 0x04
)

// handlerPointer is where the ROM's routine finds the program's handler: after its last instruction.
var handlerPointer = mouseRoutineAt.Plus(routineSize - 4)

// mouseRoutine is the handler of the mouse's interrupt.
var mouseRoutine = []byte{
	0x50, 0x53, 0x51, 0x52, 0x56, 0x57, 0x55, 0x1E, 0x06, // push ax, bx, cx, dx, si, di, bp, ds, es
	opcodeHLT,  // mouseInterrupt
	0x85, 0xC0, // test ax, ax
	0x74, 0x05, // jz past the call
	0x2E, 0xFF, 0x1E, byte(handlerPointer.Offset), byte(handlerPointer.Offset >> 8), // call far [cs:handlerPointer]
	0xB0, 0x20, // mov al, 20h
	0xE6, 0x20, // out 20h, al
	0x07, 0x1F, 0x5D, 0x5F, 0x5E, 0x5A, 0x59, 0x5B, 0x58, // pop them
	opcodeIRET,
}

// HasHandler reports whether the program has asked to be told of events.
func (m *Mouse) HasHandler() bool { return m.wanted != 0 }

// HasEvents reports whether the handler has yet to be called. The machine raises [chip.MouseLine] for that.
func (m *Mouse) HasEvents() bool { return m.events != 0 }

func (m *Mouse) happen(event uint16) { m.events |= event & m.wanted }

// mouseInterrupt sets the registers for the handler. AX has the events, and is 0 if none is left.
func (b *BIOS) mouseInterrupt() error {
	m := &b.Mouse
	b.CPU.SetReg(cpu.AX, m.events&m.wanted)
	m.events = 0
	b.returnPosition(m.buttons, m.X.Position, m.Y.Position)
	across, down := m.motion()
	b.CPU.SetReg(cpu.SI, across)
	b.CPU.SetReg(cpu.DI, down)
	b.TookInput()
	return nil
}

func (b *BIOS) setMouseHandler() error {
	b.Mouse.wanted = b.CPU.Reg(cpu.CX)
	b.CPU.PokePointer(handlerPointer, b.Pointer(cpu.ES, cpu.DX))
	if b.Mouse.HasHandler() {
		b.chips.Interrupts.Unmask(chip.MouseLine)
	}
	return nil
}

func (b *BIOS) swapMouseHandler() error {
	wanted, handler := b.Mouse.wanted, b.CPU.PeekPointer(handlerPointer)
	err := b.setMouseHandler()
	b.CPU.SetReg(cpu.CX, wanted)
	b.ReturnPointer(cpu.ES, cpu.DX, handler)
	return err
}
