package debugger

import "com86/emu/cpu"

const (
	opcodeINT  = 0xCD
	opcodeINT3 = 0xCC
	opcodeINTO = 0xCE

	romStart = 0xF0000
)

// inROM tells the BIOS's and DOS's instructions from the program's.
func inROM(at cpu.Address) bool { return at.Linear() >= romStart }

// mayWrite reports whether an instruction could write to memory, this time or another.
func mayWrite(c *cpu.CPU, step *cpu.Step) bool {
	return step.Write.Size > 0 || step.Pushed > 0 || c.OpcodeAt(step.At).IsString()
}
