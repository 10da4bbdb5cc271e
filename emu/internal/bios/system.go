package bios

import (
	"math"

	"com86/emu/access"
	"com86/emu/cpu"
	"com86/emu/internal/chip"
)

// The ROM says, as DOSBox's does, that the PC is an AT.
const modelAT = 0xFC

var (
	romDate       = cpu.Address{Segment: romSegment, Offset: 0xFFF5}
	romModel      = cpu.Address{Segment: romSegment, Offset: 0xFFFE}
	configuration = cpu.Address{Segment: romSegment, Offset: 0xE6F5}
)

func (b *BIOS) installIdentity() {
	const length, revision, clockAndKeyIntercept = 8, 1, 0x30
	b.CPU.Write(romDate.Linear(), []byte("01/01/92"))
	b.CPU.Poke(romModel, modelAT)
	b.CPU.Write(configuration.Linear(), []byte{length, 0, modelAT, 0, revision, clockAndKeyIntercept})
}

var systemFunctions = functions{
	0x10: {(*BIOS).refuse, access.Nothing}, // TopView and DESQview
	0x4F: {(*BIOS).interceptKey, access.Nothing},
	0x84: {(*BIOS).getJoystick, access.Nothing},
	0x86: {(*BIOS).sleep, access.Nothing},
	0x88: {(*BIOS).getExtendedMemory, access.Nothing},
	0x90: {(*BIOS).succeed, access.Nothing}, // a device is busy
	0x91: {(*BIOS).succeed, access.Nothing}, // and is done
	0xC0: {(*BIOS).getConfiguration, access.Nothing},
}

// systemService is INT 15h.
func (b *BIOS) systemService() error { return b.dispatch(vectorSystem, &systemFunctions) }

func (b *BIOS) succeed() error {
	b.CPU.SetReg8(cpu.AH, 0)
	b.ReturnFlag(cpu.CF, false)
	return nil
}

// refuse is how a BIOS says that it has no such function.
func (b *BIOS) refuse() error {
	b.CPU.SetReg8(cpu.AH, 0x86)
	b.ReturnFlag(cpu.CF, true)
	return nil
}

// interceptKey is there to be hooked. The carry lets a code through.
func (b *BIOS) interceptKey() error {
	b.ReturnFlag(cpu.CF, true)
	return nil
}

// getJoystick finds none: no button is down, and no axis answers.
func (b *BIOS) getJoystick() error {
	const buttonsUp = 0xF0
	if b.CPU.Reg(cpu.DX) == 0 {
		b.CPU.SetReg(cpu.AX, buttonsUp)
	} else {
		for _, axis := range [...]cpu.Reg16{cpu.AX, cpu.BX, cpu.CX, cpu.DX} {
			b.CPU.SetReg(axis, 0)
		}
	}
	b.ReturnFlag(cpu.CF, true)
	return nil
}

// sleep waits for CX:DX microseconds.
func (b *BIOS) sleep() error {
	microseconds := uint64(b.CPU.Reg(cpu.CX))<<16 | uint64(b.CPU.Reg(cpu.DX))
	clocks := min(microseconds*chip.ClockHz/1e6, math.MaxUint32)
	if err := b.Sleep(uint32(clocks)); err != nil {
		return err
	}
	b.ReturnFlag(cpu.CF, false)
	return nil
}

func (b *BIOS) getExtendedMemory() error {
	b.CPU.SetReg8(cpu.AL, 0)
	return b.succeed()
}

func (b *BIOS) getConfiguration() error {
	b.ReturnPointer(cpu.ES, cpu.BX, configuration)
	return b.succeed()
}
