// Package bios is the PC's ROM: the vectors, the services from INT 8 to INT 1Ah,
// and the mouse driver. It also has what DOS's services share with them, the [Caller].
package bios

import (
	"com86/emu/cpu"
	"com86/emu/internal/chip"
)

// Config is the kind of PC.
type Config struct {
	Mouse MouseKind
	// IBM follows IBM's BIOS where DOSBox's is more forgiving.
	IBM   bool
	Fonts Fonts
}

// State is what the BIOS keeps outside the PC's memory. It is hashed and copied
// with every snapshot.
type State struct {
	Mouse    Mouse
	days     uint16 // midnights passed
	lostDays uint16 // those of them that MS-DOS has missed
	locks    byte   // the lock keys that the user has switched on

	clockSet, repeatSet bool // by the program
}

// BIOS performs services on the state that it is given.
type BIOS struct {
	*Caller
	*State
	// KeptClock is the tick count as the BIOS last stored it, which shows a
	// program's writes. It is no part of [State], which stays the same while a program idles.
	KeptClock *uint32
	// DateReads counts how often the program has been told the date.
	DateReads uint64

	chips  *chip.Set
	config Config
}

// New starts a PC: it fills the ROM, the vectors and the data area, and clears the screen.
func New(caller *Caller, chips *chip.Set, state *State, config Config) *BIOS {
	b := &BIOS{Caller: caller, State: state, KeptClock: new(uint32), chips: chips, config: config}
	b.CPU.Ignore(ClockBytes)
	b.installROM()
	b.installIdentity()
	b.installVideoROM()
	chips.Timer = chip.NewTimer()

	const colour80Columns, hasMouse, kilobytes = 0x20, 0x04, 640
	b.setDataWord(dataEquipment, colour80Columns|hasMouse)
	for i, port := range chip.SerialPorts {
		b.setDataWord(dataSerialPorts+2*uint16(i), port)
	}
	b.setDataWord(dataMemorySize, kilobytes)
	b.setDataWord(dataKeysBounds, dataKeys)
	b.setDataWord(dataKeysBounds+2, dataKeysEnd)
	b.setData(dataKeyboardMode, enhancedPresent)
	b.ClearKeys()
	b.setMode(3, true)
	b.Mouse.sensitivity = [...]uint16{50, 50, 50}
	b.Mouse.reset()
	return b
}

// services is indexed by vector.
var services = [VectorCount]func(*BIOS) error{
	vectorDivide:    func(*BIOS) error { return ErrDivide },
	VectorTimer:     (*BIOS).timerInterrupt,
	VectorKeyPress:  (*BIOS).keyInterrupt,
	vectorMouseLine: (*BIOS).mouseInterrupt,
	VectorVideo:     (*BIOS).videoService,
	vectorEquipment: (*BIOS).equipment,
	vectorMemory:    (*BIOS).memorySize,
	vectorSystem:    (*BIOS).systemService,
	vectorKeyboard:  (*BIOS).keyboardService,
	vectorTime:      (*BIOS).timeService,
	VectorMouse:     (*BIOS).mouseService,
}

// Serve performs the service at whose HLT the processor has stopped.
func (b *BIOS) Serve(vector byte) error {
	if service := services[vector]; service != nil {
		return service(b)
	}
	return b.UnsupportedFunction(vector)
}

// functions are the services of one vector, by their number in AH.
type functions [256]func(*BIOS) error

func (b *BIOS) dispatch(vector byte, table *functions) error {
	if function := table[b.CPU.Reg8(cpu.AH)]; function != nil {
		return function(b)
	}
	return b.UnsupportedFunction(vector)
}

// ignore changes no register, which tells a program that probes for a feature that it is absent.
func ignore(*BIOS) error { return nil }

func (b *BIOS) equipment() error {
	b.CPU.SetReg(cpu.AX, b.dataWord(dataEquipment))
	return nil
}

func (b *BIOS) memorySize() error {
	b.CPU.SetReg(cpu.AX, b.dataWord(dataMemorySize))
	return nil
}
