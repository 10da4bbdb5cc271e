// Package dos is the operating system: programs, memory, files and the console.
//
// A service is a method in one of the two tables here, and each family of them
// has a file. As in MS-DOS, the tables of processes, memory and open files lie
// in the PC's own memory, so a snapshot of that holds them too.
package dos

import (
	"errors"
	"io"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/drive"
)

// The vectors that DOS serves or calls.
const (
	vectorVideo       = 0x10
	vectorExit        = 0x20
	vectorDOS         = 0x21
	vectorTerminated  = 0x22
	vectorBreak       = 0x23
	vectorResident    = 0x27
	vectorIdle        = 0x28
	vectorFastConsole = 0x29
	vectorNetwork     = 0x2A
	vectorMultiplex   = 0x2F
	vectorCPM         = 0x30
)

// Config is the kind of DOS, and what it is connected to.
type Config struct {
	// IBM follows MS-DOS where DOSBox is more forgiving.
	IBM bool
	// Stdin, if set, is what handles that lead to the console read in place of
	// the keyboard. With Redirected it is the content of handle 0's file instead.
	Stdin io.Reader
	// Redirected, if set, makes handles 0 and 1 files, and takes what is written to handle 1.
	Redirected func(char byte)
}

// State is what DOS keeps outside the PC's memory and the drive. It is hashed
// and copied with every snapshot.
type State struct {
	// Program is the one that the machine was made for.
	Program  Program
	ExitCode byte
	// Resident says that a program has ended and kept its memory.
	Exited, Resident bool

	psp          uint16      // of the running program
	transferArea cpu.Address // the DTA
	folder       drive.ID    // the current one
	dayShift     int32       // from the BIOS's date to the one that a program has set
	lastError    errorCode
	childResult  uint16 // how the last child ended, above its exit code
	strategy     strategy
	checksBreak  bool // in every function, not only in the console's
	verifies     bool
	console      console
	detour       detour
}

// Misses are what a program has looked for in vain. No program can observe
// them, and they stay when a snapshot is restored.
type Misses struct {
	// File is the first that was not there.
	File string
	// Input says that DOS has answered that no key was waiting.
	Input bool
	// Output says that the program has printed while handle 1 was not open.
	Output bool
	// Coprocessor says that the program has installed a compiler's 8087 emulator.
	Coprocessor bool
}

// DOS performs services on the state that it is given.
type DOS struct {
	*bios.Caller
	*State
	// Drive is drive C. A copy of it belongs in every snapshot.
	Drive  drive.Drive
	Misses Misses
	// Named has the files and folders that the program has named in a call.
	Named map[drive.ID]bool
	// Echoed says that what the latest service has printed was typed input.
	Echoed bool

	bios   *bios.BIOS
	config Config
	stub   cpu.Address // of INT 21h, in ROM
	// Neither carries anything from one service to the next.
	forVideoHook []byte
	scratch      []byte
}

// New starts DOS, with an empty drive and no program loaded.
func New(b *bios.BIOS, state *State, config Config) *DOS {
	d := &DOS{Caller: b.Caller, State: state, Named: map[drive.ID]bool{}, bios: b, config: config, stub: b.Vector(vectorDOS)}
	d.installDetours()
	return d
}

type service = func(*DOS) error

// services is indexed by vector.
var services = [bios.VectorCount]service{
	vectorExit:        (*DOS).exitByCS,
	vectorDOS:         (*DOS).enter,
	vectorBreak:       (*DOS).abort,
	vectorResident:    (*DOS).stayResidentByBytes,
	vectorIdle:        (*DOS).doNothing,
	vectorFastConsole: (*DOS).printFast,
	vectorNetwork:     (*DOS).doNothing,
	vectorMultiplex:   (*DOS).multiplex,
	vectorCPM:         (*DOS).refuseCPM,
}

// functions are those of INT 21h, by their number in AH.
var functions = [256]service{
	0x00: (*DOS).exitByCS,
	0x01: (*DOS).readCharAndEcho,
	0x02: (*DOS).printDL,
	0x06: (*DOS).directConsole,
	0x07: (*DOS).readRawChar,
	0x08: (*DOS).readChar,
	0x09: (*DOS).printString,
	0x0A: (*DOS).readLine,
	0x0B: (*DOS).pollChar,
	0x0C: (*DOS).flushThenRead,
	0x0D: (*DOS).doNothing, // flushes the disks
	0x0E: (*DOS).selectDrive,
	0x19: (*DOS).getDrive,
	0x1A: (*DOS).setTransferArea,
	0x25: (*DOS).setVector,
	0x26: (*DOS).copyPSP,
	0x29: (*DOS).parseName,
	0x2A: (*DOS).getDate,
	0x2B: (*DOS).setDate,
	0x2C: (*DOS).getTime,
	0x2D: (*DOS).setTime,
	0x2E: (*DOS).setVerify,
	0x2F: (*DOS).getTransferArea,
	0x30: (*DOS).getVersion,
	0x31: (*DOS).stayResident,
	0x33: (*DOS).controlBreak,
	0x34: (*DOS).getBusyFlag,
	0x35: (*DOS).getVector,
	0x36: (*DOS).getFreeSpace,
	0x37: (*DOS).getSwitchChar,
	0x38: withCarry((*DOS).getCountry),
	0x39: withCarry((*DOS).makeFolder),
	0x3A: withCarry((*DOS).removeFolder),
	0x3B: withCarry((*DOS).changeFolder),
	0x3C: withCarry((*DOS).create),
	0x3D: withCarry((*DOS).open),
	0x3E: withCarry((*DOS).close),
	0x3F: withCarry((*DOS).read),
	0x40: withCarry((*DOS).write),
	0x41: withCarry((*DOS).delete),
	0x42: withCarry((*DOS).seek),
	0x43: withCarry((*DOS).controlAttributes),
	0x44: withCarry((*DOS).controlDevice),
	0x45: withCarry((*DOS).duplicate),
	0x46: withCarry((*DOS).duplicateOnto),
	0x47: withCarry((*DOS).getFolder),
	0x48: withCarry((*DOS).allocate),
	0x49: withCarry((*DOS).free),
	0x4A: withCarry((*DOS).resize),
	0x4B: (*DOS).execute,
	0x4C: (*DOS).exitWithAL,
	0x4D: (*DOS).getChildResult,
	0x4E: withCarry((*DOS).findFirst),
	0x4F: withCarry((*DOS).findNext),
	0x50: (*DOS).setPSP,
	0x51: (*DOS).getPSP,
	0x52: (*DOS).getSystemTables,
	0x54: (*DOS).getVerify,
	0x55: (*DOS).makeChildPSP,
	0x56: withCarry((*DOS).rename),
	0x57: withCarry((*DOS).controlFileTime),
	0x58: withCarry((*DOS).controlStrategy),
	0x59: (*DOS).describeError,
	0x5A: withCarry((*DOS).createTemporary),
	0x5B: withCarry((*DOS).createNew),
	0x5C: withCarry((*DOS).lock),
	0x60: withCarry((*DOS).getFullPath),
	0x62: (*DOS).getPSP,
	0x63: (*DOS).getLeadBytes,
	0x65: withCarry((*DOS).countryService),
	0x66: withCarry((*DOS).getCodePage),
	0x67: withCarry((*DOS).setHandleCount),
	0x68: withCarry((*DOS).commit),
	0x6C: withCarry((*DOS).openOrCreate),
	0x71: (*DOS).refuseLongNames,
}

// Serves reports whether a vector is DOS's.
func Serves(vector byte) bool { return services[vector] != nil }

// Serve performs the service at whose HLT the processor has stopped. The result
// is as for the services of [bios].
func (d *DOS) Serve(vector byte) error {
	d.Echoed = false
	return d.takeDetours(services[vector](d))
}

func (d *DOS) callFunction() error {
	function := functions[d.CPU.Reg8(cpu.AH)]
	if function == nil {
		return d.UnsupportedFunction(vectorDOS)
	}
	if err := d.checkBreakEverywhere(); err != nil {
		return err
	}
	return function(d)
}

func withCarry(function service) service {
	return func(d *DOS) error { return d.report(function(d)) }
}

// report tells a result as most functions do: by the carry, and an [errorCode] in AX.
func (d *DOS) report(result error) error {
	code, failed := errors.AsType[errorCode](result)
	if result != nil && !failed {
		return result
	}
	d.ReturnFlag(cpu.CF, failed)
	if failed {
		d.CPU.SetReg(cpu.AX, uint16(code))
		d.lastError = code
	}
	return nil
}
