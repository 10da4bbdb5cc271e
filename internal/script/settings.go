package script

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"com86/scenario"
)

// Settings are the lines with which a script starts.
type Settings struct {
	// Program and Drive, a folder, are as written. Either may be empty.
	Program, Drive string
	Args           []string
	Setup          scenario.Setup
	// Env has a NAME=VALUE for each variable that the program is given.
	Env []string
}

// settings describe the machine, and come first.
var settings = map[string]func(*Script, *arguments){
	"program": parseProgram,
	"drive":   parseDrive,
	"env":     parseEnv,
	"points":  parsePoints,
	"cpu": func(s *Script, a *arguments) {
		models := []string{"8086", "186", "silicon"}
		s.Setup.CPU = models[a.choice(models...)]
	},
	"machine":  func(s *Script, a *arguments) { s.Setup.IBM = a.choice("dosbox", "ibm") == 1 },
	"mouse":    func(s *Script, a *arguments) { s.Setup.Mouse = scenario.Mouse(a.choice("driver", "none", "null")) },
	"sanitize": parseSanitize,
	"junk":     func(s *Script, _ *arguments) { s.Setup.Junk = true },
	"dirty":    func(s *Script, _ *arguments) { s.Setup.Dirty = true },
	"cga":      func(s *Script, _ *arguments) { s.Setup.CGA = true },
}

func parseProgram(s *Script, a *arguments) {
	if s.Program != "" {
		a.fail(errors.New("a script runs one program"))
	}
	s.Program = a.next("the program's name").text
	for a.more() {
		s.Args = append(s.Args, a.next("an argument").text)
	}
	if _, err := scenario.CommandTail(s.Args); err != nil {
		a.fail(err)
	}
}

func parseSanitize(s *Script, a *arguments) {
	s.Setup.Sanitize = true
	s.Setup.Lenient = !a.keyword("strict")
}

func parseDrive(s *Script, a *arguments) {
	if s.Drive != "" {
		a.fail(errors.New("a script has one drive"))
	}
	s.Drive = a.next("the folder's name").text
	if s.Drive == "" {
		a.fail(errors.New("the folder's name is empty; a dot is the script's own folder"))
	}
}

// parseEnv reads NAME VALUE, or NAME=VALUE as the flag has it.
func parseEnv(s *Script, a *arguments) {
	first := a.next("the variable's name")
	name, value, joined := strings.Cut(first.text, "=")
	if !joined {
		value = a.next("the value").text
	}
	variable := name + "=" + value
	switch {
	case name == "":
		a.fail(errors.New("the variable's name is empty"))
	case joined && !first.quoted && strings.HasPrefix(value, `"`):
		a.fail(errors.New(`write NAME "VALUE", with no equals sign`))
	case strings.ContainsRune(variable, 0):
		a.fail(errors.New("a variable cannot hold a zero byte"))
	}
	a.encode(variable)
	s.Env = append(s.Env, variable)
}

var pointsSyntax = regexp.MustCompile(`^\d{1,6}(\.\d{1,2})?$`)

func parsePoints(s *Script, a *arguments) {
	text := a.next("the number of points").text
	points, err := strconv.ParseFloat(text, 64)
	if err != nil || !pointsSyntax.MatchString(text) {
		a.fail(fmt.Errorf("%.40q is not a number such as 5 or 2.25: below a million, with at most two decimals", text))
	}
	s.Points = points
}
