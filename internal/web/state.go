package web

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"com86/emu"
	"com86/emu/cpu"
	"com86/internal/debugger"
	"com86/internal/result"
	"com86/internal/script"
	"com86/scenario"
)

// state is all that the page shows of a program that is not running, but for its screen and its [history].
type state struct {
	Program string `json:"program"`
	// Outcome is "paused", "exited", "stopped", "passed" or "failed", and Status the same in full.
	Outcome string `json:"outcome"`
	Status  string `json:"status"`
	// CanGoOn is false once the program has ended.
	CanGoOn bool `json:"canGoOn"`
	// The timeline has marks from 0 to LastMark; see [debugger.Progress].
	Mark     int  `json:"mark"`
	LastMark int  `json:"lastMark"`
	InSteps  bool `json:"inSteps"`
	// Code starts with the instruction that is next.
	Code []location `json:"code"`
	// Wrong is what a script has found wrong, as [session.who] takes it.
	Wrong *place `json:"wrong,omitempty"`

	Registers     []register `json:"registers"`
	Flags         []value    `json:"flags"`
	Variables     []variable `json:"variables"`
	MoreVariables int        `json:"moreVariables"`
	Stack         []row      `json:"stack"`
	Memory        []row      `json:"memory"`
	Output        string     `json:"output"`
	Written       []string   `json:"written"`
	Warnings      []problem  `json:"warnings"`
}

// location is an instruction. Its line is zero if it has no source.
type location struct {
	line
	Address     string `json:"address"`
	Label       string `json:"label"`
	Text        string `json:"text"`
	Instruction string `json:"instruction"`
	Service     string `json:"service"`
}

// value is something that can be followed back to its writer, and set.
type value struct {
	// Name is for a person. Target is a register or an address, with a Size in bytes, and Assign what `set` takes for it.
	Name   string `json:"name"`
	Target string `json:"target"`
	Size   int    `json:"size"`
	Assign string `json:"assign"`
	// Text is how it is shown, and Meaning the other ways to read it.
	Text    string `json:"text"`
	Meaning string `json:"meaning"`
	Changed bool   `json:"changed"`
}

type register struct {
	value
	Halves []value `json:"halves"`
}

type variable struct {
	Name      string  `json:"name"`
	Directive string  `json:"directive"`
	Items     []value `json:"items"`
	More      int     `json:"more"`
}

// row is some bytes or a word, with their characters or their label as a Note.
type row struct {
	Address string  `json:"address"`
	Values  []value `json:"values"`
	Note    string  `json:"note"`
}

// lineOf finds in the project what a program's map calls "lib/io.inc:12".
func lineOf(program, source string) line {
	colon := strings.LastIndex(source, ":")
	number, err := strconv.Atoi(source[colon+1:])
	if colon < 0 || err != nil {
		return line{}
	}
	return line{path.Join(path.Dir(program), source[:colon]), number}
}

func (s *session) locate(l result.Location) location {
	return location{lineOf(s.spec.Program.Name, l.Source), l.Address, l.Label, l.Text, l.Instruction, l.Service}
}

func (s *session) state() *state {
	const instructionsShown = 24
	s.player.showScreen()
	m := s.Machine()
	now := &state{Program: s.spec.Program.Name, Output: endOfOutput(m.Output()), Stack: s.stack(), Memory: s.dump()}
	now.Outcome, now.Status = s.outcome()
	progress := s.Progress()
	now.Mark, now.LastMark, now.InSteps = progress.Mark, progress.Last, progress.InSteps
	now.CanGoOn = s.stop.Reason != debugger.Faulted && s.stop.Reason != debugger.TooLong && m.State() != scenario.Exited
	for next := s.Here(); len(now.Code) < instructionsShown; next = s.Describe(next.At.Plus(len(next.Bytes))) {
		now.Code = append(now.Code, s.locate(next))
	}
	if s.stop.Failure != nil {
		now.Wrong = s.wrongIn(s.stop.Failure)
	}
	for _, r := range scenario.WordRegisters {
		if shown := (register{value: s.register(r)}); !r.IsFlags() {
			if high, hasHalves := scenario.FindRegister(r.Name[:1] + "H"); hasHalves && r.Overlaps(high) {
				low, _ := scenario.FindRegister(r.Name[:1] + "L")
				shown.Halves = []value{s.register(high), s.register(low)}
			}
			now.Registers = append(now.Registers, shown)
		}
	}
	for _, flag := range scenario.Flags {
		now.Flags = append(now.Flags, s.register(flag))
	}
	now.Variables, now.MoreVariables = s.variables()
	for _, file := range m.ChangedFiles() {
		if !file.Folder {
			now.Written = append(now.Written, strings.ReplaceAll(file.Path, `\`, "/"))
		}
	}
	return now
}

func (s *session) outcome() (outcome, status string) {
	stop, m := s.stop, s.Machine()
	switch fault, _ := errors.AsType[*emu.Stop](stop.Err); {
	case stop.Reason == debugger.ScriptEnded && s.IsEdited() && stop.Failure == nil:
		return "paused", "With the values that you have set, the script passes"
	case stop.Reason == debugger.ScriptEnded && stop.Failure == nil:
		return "passed", "The script has passed"
	case stop.Reason == debugger.ScriptEnded:
		return "failed", "The script fails at " + stop.Failure.Summary()
	case fault != nil:
		return "stopped", "Stopped: " + fault.Reason
	case stop.Reason == debugger.BudgetSpent:
		return "failed", "The program is still running, where the test has given up on it"
	case stop.Reason == debugger.TooLong:
		return "stopped", "Stopped: the run is longer than can be kept; restart it"
	case m.State() == scenario.Exited:
		return "exited", fmt.Sprint("Exited with code ", m.Observe().ExitCode)
	case stop.DroppedEdits:
		return "paused", "Paused. The values that you had set further on are forgotten"
	case stop.Reason == debugger.AtStart:
		return "paused", "At the start"
	case len(stop.Hits) > 0 && stop.Hits[0].Condition != nil:
		return "paused", fmt.Sprint("At a breakpoint, since ", stop.Hits[0].Condition)
	case len(stop.Hits) > 0:
		return "paused", "At a breakpoint"
	case stop.At.Source == "":
		return "paused", fmt.Sprint("Paused where there is no source, at ", stop.At)
	}
	return "paused", "Paused"
}

func endOfOutput(output *scenario.Transcript) string {
	const most = 16 << 10
	skipped := max(0, output.Len()-most)
	printed, err := output.Since(skipped)
	switch {
	case err != nil:
		return "[" + err.Error() + "]"
	case skipped > 0:
		return fmt.Sprintf("[%d earlier bytes]\n%s", skipped, script.OutputText(printed))
	}
	return script.OutputText(printed)
}

func (s *session) register(r scenario.Register) value {
	now := r.In(s.Registers())
	target := r.Name
	if _, isFree := s.Register(target); !isFree { // a label has the name
		target = "$" + target
	}
	v := value{Name: r.Name, Target: target, Assign: target, Text: strconv.Itoa(int(now)), Changed: now != r.In(s.stop.Changes.Before)}
	if r.Bits() > 1 {
		v.Text, v.Meaning = debugger.Readings(binary.LittleEndian.AppendUint16(nil, now)[:r.Bits()/8])
	}
	return v
}

var sizeWords = map[int]string{1: "byte ", 2: "word ", 4: "dword "}

// inMemory is a value of elements of some size.
func (s *session) inMemory(bytes cpu.Span, unit int) value {
	address := fmt.Sprintf("0x%X:0x%X", bytes.Segment, bytes.Offset) // which no label can be taken for
	v := value{Name: bytes.String(), Target: address, Size: bytes.Size, Assign: cmp.Or(sizeWords[unit], "byte ") + address, Changed: s.HasChanged(bytes)}
	if bytes.Size == unit {
		v.Text, v.Meaning = debugger.Readings(s.Read(bytes))
	}
	return v
}

func (s *session) variables() (shown []variable, more int) {
	const most = 200
	all := s.Variables()
	for _, declared := range all[:min(len(all), most)] {
		v := variable{Name: declared.Name, Directive: declared.Directive, More: declared.More}
		for i, item := range declared.Items {
			each := s.inMemory(item.Bytes, declared.Unit)
			if each.Text != "" {
				each.Meaning = each.Text + "h, " + each.Meaning
			}
			if each.Name, each.Text = fmt.Sprint(v.Name, "+", item.Bytes.Offset-declared.Items[0].Bytes.Offset), item.Text; i == 0 {
				each.Name = v.Name
			}
			v.Items = append(v.Items, each)
		}
		shown = append(shown, v)
	}
	return shown, len(all) - len(shown)
}

func (s *session) stack() (rows []row) {
	const most = 12
	r := s.Registers()
	depth := most                                                               // of a stack that the program has set up itself, the top is not known
	if pushed := int16(s.first.SP - r.SP); r.SS == s.first.SS && pushed >= -2 { // a .COM's last RET pops DOS's word
		depth = min(int(pushed)/2, most)
	}
	for i := range depth {
		word := cpu.Span{Address: cpu.Address{Segment: r.SS, Offset: r.SP}.Plus(2 * i), Size: 2}
		shown := row{Address: fmt.Sprintf("%04X", word.Offset), Values: []value{s.inMemory(word, 2)}}
		if word.Offset == r.BP {
			shown.Note = "BP"
		}
		rows = append(rows, shown)
	}
	return rows
}

// dump starts, unless the page has said where, at the first variable, or else at the code.
func (s *session) dump() (rows []row) {
	const rowCount, perRow = 16, 16
	start, err := s.Data(s.memory)
	if variables := s.spec.Program.Symbols.Variables(); err != nil && len(variables) > 0 {
		start, err = s.Data(variables[0].Name)
	}
	if err != nil {
		start.Address = s.Here().At
	}
	start.Offset &^= perRow - 1
	page := s.Machine().Output().CodePage
	for i := range rowCount {
		at := start.Plus(i * perRow)
		shown := row{Address: at.String()}
		for j, char := range s.Read(cpu.Span{Address: at, Size: perRow}) {
			shown.Values = append(shown.Values, s.inMemory(cpu.Span{Address: at.Plus(j), Size: 1}, 1))
			if char < ' ' {
				char = '.'
			}
			shown.Note += string(page.Glyph(char))
		}
		rows = append(rows, shown)
	}
	return rows
}
