package prompt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"com86/internal/debugger"
)

type command struct {
	name, short string
	arguments   string
	help        string
	mostWords   int
	// run is nil for input, which is read as a script's is.
	run func(*Session, context.Context, []string) error
}

// errUsage is answered with the command's form.
var errUsage = errors.New("usage")

const many = math.MaxInt

func commands() []command {
	return []command{
		{"step", "s", "[N]", "run N instructions, into calls; a BIOS or DOS call is one", 1, counted((*debugger.Debugger).Step)},
		{"next", "n", "[N]", "the same, over calls", 1, counted((*debugger.Debugger).Next)},
		{"finish", "f", "", "run until the current call has returned", 0, (*Session).finish},
		{"continue", "c", "", "run to a breakpoint, a watch, the script's failure, or a wait for input", 0, (*Session).resume},
		{"back", "", "[N]", "undo N steps", 1, (*Session).back},
		{"rewind", "", "", "go back to the previous breakpoint or watch, or else to the start", 0, (*Session).rewind},
		{"break", "b", "[ADDRESS | FILE:LINE | int NN [AH]] [if CONDITION]", "stop before an instruction or a service; alone, list the points", many, (*Session).addBreak},
		{"watch", "w", "ADDRESS [BYTES] | cell COL ROW | pixel X Y [if CONDITION]", "stop when a value changes", many, (*Session).addWatch},
		{"delete", "d", "[NUMBER]", "remove a breakpoint or a watch, or all", 1, (*Session).deletePoints},
		{"who", "", "ADDRESS [BYTES] | REGISTER | cell COL ROW | pixel X Y", "find the instruction that last wrote it", 4, (*Session).who},
		{"regs", "r", "", "show the registers", 0, (*Session).registers},
		{"mem", "m", "ADDRESS [BYTES]", "show memory", 4, (*Session).memory},
		{"print", "p", "VARIABLE [BYTES] | REGISTER", "show a value", 4, (*Session).print},
		{"vars", "v", "", "show all variables, each by its type", 0, (*Session).variables},
		{"set", "", "REGISTER VALUE | [byte|word] ADDRESS VALUE...", "change a value, from here on", many, (*Session).set},
		{"list", "l", "[ADDRESS | FILE:LINE]", "show the source, or else the disassembly", 1, (*Session).list},
		{"disasm", "u", "[ADDRESS | FILE:LINE]", "show the disassembly", 1, (*Session).disassemble},
		{"stack", "bt", "", "show the calls in progress", 0, (*Session).stack},
		{"screen", "", "", "show the screen", 0, (*Session).screen},
		{"key", "", "KEY...", "press keys, as in a script", 0, nil},
		{"type", "", `"TEXT"`, "type text", 0, nil},
		{"click", "", "[right] COL ROW", "click the mouse", 0, nil},
		{"wait", "", "TICKS | SECONDSs", "let time pass", 0, nil},
		{"hold", "", "KEY...", "press keys and keep them down", 0, nil},
		{"release", "", "KEY...", "let go of them", 0, nil},
		{"help", "h", "[COMMAND]", "show this", 1, (*Session).help},
		{"quit", "q", "", "leave", 0, (*Session).quit},
	}
}

func (c command) takesInput() bool { return c.run == nil }

func (c command) form() string { return strings.TrimSpace(c.name + " " + c.arguments) }

func (c command) call(ctx context.Context, s *Session, words []string) error {
	err := errUsage
	if len(words) <= c.mostWords {
		err = c.run(s, ctx, words)
	}
	if errors.Is(err, errUsage) {
		return fmt.Errorf("the form is `%s`", c.form())
	}
	return err
}

func findCommand(word string) (command, error) {
	name := strings.ToLower(word)
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == name || c.short == name }); i >= 0 {
		return all[i], nil
	}
	for _, c := range all {
		if debugger.OneSlipApart(c.name, name) || strings.HasPrefix(c.name, name) {
			return command{}, fmt.Errorf("unknown command %.40q; did you mean %s?", word, c.name)
		}
	}
	return command{}, fmt.Errorf("unknown command %.40q; `help` lists the commands", word)
}

const addressHelp = `An ADDRESS is written as in a source (total, list+2, word [bp+10], es:di), or in hexadecimal (1A0, B800:0).
Counts, lines and places on the screen are decimal. Ctrl-C interrupts a command.`

const valueHelp = `A VALUE is written as in a source: 10, -1, 0Ah, 'A'. A CONDITION compares values, registers and
variables: cx == 3, al != '$' and total > 100, word [si] < 0.`

func (s *Session) help(_ context.Context, words []string) error {
	const formWidth = 22
	shown := commands()
	if len(words) == 1 {
		c, err := findCommand(words[0])
		if err != nil {
			return err
		}
		shown = []command{c}
	}
	for _, c := range shown {
		form := c.form()
		if len(form) > formWidth {
			s.printf("%s", form)
			form = ""
		}
		if c.short != "" {
			c.help += " (" + c.short + ")"
		}
		s.printf("%-*s %s", formWidth, form, c.help)
	}
	if slices.ContainsFunc(shown, func(c command) bool { return strings.Contains(c.arguments, "ADDRESS") }) {
		s.printf("%s", addressHelp)
	}
	if slices.ContainsFunc(shown, func(c command) bool { return c.mostWords == many }) {
		s.printf("%s", valueHelp)
	}
	return nil
}

func (s *Session) quit(context.Context, []string) error {
	s.ended = true
	return nil
}
