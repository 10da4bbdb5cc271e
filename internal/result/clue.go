package result

import (
	"fmt"
	"strings"

	"com86/emu/cpu"
	"com86/internal/display"
	"com86/scenario"
)

// Clue is where to go on from a script that has failed.
type Clue struct {
	// Place is the first wrong one on the screen, as `who` takes it: "cell 5 0" or
	// "pixel 20 50". It is empty if the failure has none.
	Place string `json:"place,omitempty"`
	// Printed is the first wrong character of the output, with what the same call has printed after it, if the failure has one.
	Printed string `json:"printed,omitempty"`
	Drawing
	// Problem says why the place has not been looked into.
	Problem string `json:"problem,omitempty"`
	// Command opens the failure in the debugger.
	Command string `json:"command,omitempty"`
}

// String has a line end after each line. A nil clue has none.
func (c *Clue) String() string {
	if c == nil {
		return ""
	}
	var text strings.Builder
	if c.Problem != "" {
		fmt.Fprintf(&text, "not traced to an instruction: %s\n", display.Name(c.Problem))
	}
	text.WriteString(c.Blame())
	if c.Command != "" {
		fmt.Fprintf(&text, "to go on: %s\n", display.Name(c.Command))
	}
	return text.String()
}

// Blame says who drew or printed what is wrong, in lines of text, if that is known.
func (c *Clue) Blame() string {
	switch {
	case c.Problem != "":
	case c.Place != "":
		return c.Report(c.Place)
	case c.Writer != nil:
		return scenario.Quote(c.Printed) + " was printed by\n" + c.Writer.calls()
	}
	return ""
}

// Drawing says who wrote a place on the screen. A nil writer is nobody.
type Drawing struct {
	// Writer wrote the character, or in mode 13h the pixels.
	Writer *Writer `json:"writer,omitempty"`
	// Colour wrote the attribute, if that was another instruction.
	Colour *Writer `json:"colourWriter,omitempty"`
}

// Report says who wrote a place, in lines of text.
func (d Drawing) Report(place string) string {
	text := d.Writer.Report(place)
	if d.Colour != nil {
		text += d.Colour.Report("its colour")
	}
	return text
}

// Writer is the instruction that wrote something. If a service did, it is the program's call.
type Writer struct {
	Location
	Callers []Location `json:"callers,omitempty"`
	// Input is the event that wrote it, in place of an instruction.
	Input string `json:"input,omitempty"`
	// Scrolled says that the BIOS has since moved it to where it is now.
	Scrolled bool `json:"scrolled,omitempty"`
	// Ago counts the instructions executed since, the ROM's among them.
	Ago uint64 `json:"instructionsAgo"`
}

// Report says who wrote something, in lines of text. The writer may be nil.
func (w *Writer) Report(what string) string {
	switch {
	case w == nil:
		return what + " has not been written since the program was loaded\n"
	case w.Input != "":
		return fmt.Sprintf("%s was last written by the input `%s`\n", what, w.Input)
	}
	if w.Scrolled {
		return what + " has scrolled there, and was written by\n" + w.calls()
	}
	return what + " was last written by\n" + w.calls()
}

func (w *Writer) calls() string {
	const mostCallers = 12
	text := fmt.Sprintf("  %v\n", w.Location)
	for _, caller := range w.Callers[:min(len(w.Callers), mostCallers)] {
		text += fmt.Sprintf("  from %v\n", caller)
	}
	if more := len(w.Callers) - mostCallers; more > 0 {
		text += fmt.Sprintf("  and %d more callers\n", more)
	}
	return text
}

// Location is an instruction, with what the map tells of it.
type Location struct {
	At      cpu.Address `json:"-"`
	Address string      `json:"address,omitempty"`
	Label   string      `json:"label,omitempty"`
	// Source is a file and a line, and Text that line, if it could be found.
	Source string `json:"source,omitempty"`
	Text   string `json:"text,omitempty"`
	// Instruction is the disassembly.
	Instruction string `json:"instruction,omitempty"`
	// Service names what it calls, or the interrupt that has come before it.
	Service string `json:"service,omitempty"`
	// Bytes are the instruction's.
	Bytes []byte `json:"-"`
}

// String is one line: the address, the label, the source line or else the disassembly, and the service.
func (l Location) String() string {
	code := l.Text
	switch {
	case code == "":
		code = l.Instruction
	case strings.Contains(l.Source, ".go:"): // whose line may make several instructions
		code += "  => " + l.Instruction
	}
	text := strings.TrimSpace(l.Address + " " + l.Label)
	if l.Source != "" {
		text += " (" + l.Source + ")"
	}
	text += ": " + code
	if l.Service != "" {
		text += "  [" + l.Service + "]"
	}
	return display.Name(text)
}
