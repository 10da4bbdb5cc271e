// Package biostest is a BIOS with no machine around it, for the tests of services.
package biostest

import (
	"bytes"

	"com86/emu/access"
	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/chip"
)

// PC is a BIOS with its chips. It is its own host, on which nothing ever waits.
type PC struct {
	*bios.BIOS
	Chips chip.Set
	Log
}

// Log is a [bios.Host] that records what it is told.
type Log struct {
	Stdout, Stderr []byte
	Bells, Polls   int
	Slept          uint32
}

// New starts a PC. In its fonts, every row of a character is the character's code.
func New(config bios.Config) *PC {
	for char := range 256 {
		config.Fonts.Small = append(config.Fonts.Small, bytes.Repeat([]byte{byte(char)}, 8)...)
		config.Fonts.Large = append(config.Fonts.Large, bytes.Repeat([]byte{byte(char)}, 16)...)
	}
	pc := &PC{}
	caller := &bios.Caller{CPU: cpu.New(cpu.Strict8086), Host: host{&pc.Log}}
	caller.CPU.SetReg(cpu.SS, 0x9000)
	caller.CPU.SetReg(cpu.SP, 0x1000)
	pc.BIOS = bios.New(caller, &pc.Chips, &bios.State{}, config)
	return pc
}

// Registers are AX, BX, CX and DX.
type Registers [4]uint16

var registers = [...]cpu.Reg16{cpu.AX, cpu.BX, cpu.CX, cpu.DX}

// Call performs a service, and gives the registers after it.
func (pc *PC) Call(vector byte, in Registers) (out Registers, err error) {
	for i, register := range registers {
		pc.CPU.SetReg(register, in[i])
	}
	err = pc.Serve(vector)
	for i, register := range registers {
		out[i] = pc.CPU.Reg(register)
	}
	return out, err
}

type host struct{ *Log }

func (h host) PollInput() error {
	h.Polls++
	return nil
}

func (h host) Sleep(clocks uint32) error {
	h.Slept += clocks
	return nil
}

func (h host) Print(char byte)      { h.Stdout = append(h.Stdout, char) }
func (h host) PrintError(char byte) { h.Stderr = append(h.Stderr, char) }
func (h host) RingBell()            { h.Bells++ }

func (host) LooksAtTime()                {}
func (host) Emit(access.Stream, ...byte) {}
func (host) PollClock() error            { return nil }
func (host) TookInput()                  {}
func (host) Reads(cpu.Span)              {}
func (host) Writes(cpu.Span)             {}
func (host) Draws()                      {}
