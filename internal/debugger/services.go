package debugger

import (
	"fmt"

	"com86/emu/cpu"
)

// Service is an interrupt, and perhaps one of its functions.
type Service struct {
	Vector byte
	// Function is the value of AH, or for the mouse of AL, if HasFunction is set.
	Function    byte
	HasFunction bool
}

const vectorMouse = 0x33

// hardwareVectors are the timer's, the keyboard's, the mouse's and the trap flag's.
var hardwareVectors = []byte{0x08, 0x09, 0x74, 0x01}

func (s Service) String() string {
	text := fmt.Sprintf("INT %02Xh", s.Vector)
	name := vectorNames[s.Vector]
	if functions := functionNames[s.Vector]; functions != nil && s.HasFunction {
		text += fmt.Sprintf(" %02Xh", s.Function)
		if known, ok := functions[s.Function]; ok {
			name = known
		}
	}
	if name == "" {
		return text
	}
	return text + ": " + name
}

func (s Service) includes(called Service) bool {
	return s.Vector == called.Vector && (!s.HasFunction || s.Function == called.Function)
}

func serviceOf(c *cpu.CPU, vector byte) Service {
	if vector == vectorMouse {
		return Service{vector, c.Reg8(cpu.AL), true}
	}
	return Service{vector, c.Reg8(cpu.AH), true}
}

// serviceCalledAt is the service of an INT that is about to run, or has just run.
func serviceCalledAt(c *cpu.CPU, at cpu.Address) (service Service, isCall bool) {
	switch o := c.OpcodeAt(at); o.First {
	case opcodeINT:
		return serviceOf(c, o.Second), true
	case opcodeINT3:
		return serviceOf(c, 3), true
	}
	return Service{}, false
}

// serviceEntered is the interrupt that a step has just entered, if any.
func serviceEntered(c *cpu.CPU, step *cpu.Step) (service Service, entered bool) {
	if step.Length == 0 {
		for _, vector := range hardwareVectors {
			if handlerOf(c, vector) == c.Here() {
				return serviceOf(c, vector), true
			}
		}
		return Service{}, false
	}
	if c.OpcodeAt(step.At).First == opcodeINTO {
		return serviceOf(c, 4), step.Pushed > 0
	}
	return serviceCalledAt(c, step.At)
}

func handlerOf(c *cpu.CPU, vector byte) cpu.Address {
	return c.PeekPointer(cpu.Address{Offset: 4 * uint16(vector)})
}

var vectorNames = map[byte]string{
	0x00: "divide error", 0x01: "single step", 0x03: "breakpoint", 0x04: "overflow", 0x08: "timer interrupt",
	0x09: "keyboard interrupt", 0x10: "video", 0x11: "get equipment", 0x12: "get memory size", 0x13: "disk",
	0x15: "system", 0x16: "keyboard", 0x1A: "clock", 0x1C: "timer tick", 0x20: "exit", 0x21: "DOS",
	0x23: "Ctrl+C handler", 0x27: "stay resident", 0x28: "DOS idle", 0x29: "print character", 0x2A: "network",
	0x2F: "multiplex", 0x33: "mouse", 0x74: "mouse interrupt",
}

var functionNames = map[byte]map[byte]string{
	0x10: {
		0x00: "set video mode", 0x01: "set cursor shape", 0x02: "move cursor", 0x03: "get cursor", 0x05: "select page",
		0x06: "scroll up", 0x07: "scroll down", 0x08: "read character", 0x09: "write character and colour",
		0x0A: "write character", 0x0B: "set border", 0x0C: "write pixel", 0x0D: "read pixel", 0x0E: "teletype",
		0x0F: "get video mode", 0x10: "palette", 0x11: "font", 0x12: "configure adapter", 0x13: "write string",
		0x1A: "get display type", 0x1B: "get video state",
	},
	0x15: {0x4F: "intercept key", 0x86: "wait", 0x88: "get extended memory size", 0xC0: "get configuration"},
	0x16: {
		0x00: "read key", 0x01: "check for key", 0x02: "get shift state", 0x03: "set repeat rate", 0x05: "store key",
		0x10: "read key", 0x11: "check for key", 0x12: "get shift state",
	},
	0x1A: {0x00: "get tick count", 0x01: "set tick count", 0x02: "get time", 0x04: "get date"},
	0x21: {
		0x00: "exit", 0x01: "read character with echo", 0x02: "print character", 0x06: "direct console",
		0x07: "read character", 0x08: "read character", 0x09: "print string", 0x0A: "read line", 0x0B: "check for input",
		0x0C: "flush and read", 0x0D: "reset disk", 0x0E: "select drive", 0x19: "get drive", 0x1A: "set transfer area",
		0x25: "set vector", 0x26: "create PSP", 0x29: "parse file name", 0x2A: "get date", 0x2B: "set date",
		0x2C: "get time", 0x2D: "set time", 0x2F: "get transfer area", 0x30: "get version", 0x31: "stay resident",
		0x33: "Ctrl+C checking", 0x35: "get vector", 0x36: "get free space", 0x37: "switch character", 0x38: "country",
		0x39: "make folder", 0x3A: "remove folder", 0x3B: "change folder", 0x3C: "create file", 0x3D: "open file",
		0x3E: "close handle", 0x3F: "read handle", 0x40: "write handle", 0x41: "delete file", 0x42: "seek",
		0x43: "file attributes", 0x44: "device control", 0x45: "duplicate handle", 0x46: "redirect handle",
		0x47: "get folder", 0x48: "allocate memory", 0x49: "free memory", 0x4A: "resize memory", 0x4B: "run program",
		0x4C: "exit", 0x4D: "get exit code", 0x4E: "find first", 0x4F: "find next", 0x50: "set PSP", 0x51: "get PSP",
		0x52: "get list of lists", 0x56: "rename file", 0x57: "file time", 0x58: "allocation strategy",
		0x59: "get last error", 0x5A: "create temporary file", 0x5B: "create new file", 0x62: "get PSP",
	},
	vectorMouse: {
		0x00: "reset mouse", 0x01: "show pointer", 0x02: "hide pointer", 0x03: "get pointer and buttons",
		0x04: "move pointer", 0x05: "get presses", 0x06: "get releases", 0x07: "set horizontal range",
		0x08: "set vertical range", 0x0A: "set text pointer", 0x0B: "get motion", 0x0C: "set mouse handler",
	},
}
