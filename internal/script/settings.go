package script

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"com86/asm/source"
	"com86/scenario"
)

// Settings are the lines with which a script starts.
type Settings struct {
	// Program and Drive, a folder, are as written. Either may be empty.
	Program, Drive string
	Args           []string
	Source         Source
	Setup          scenario.Setup
	// Env has a NAME=VALUE for each variable that the program is given.
	Env []string
}

// Source is what the assembler is told.
type Source struct {
	Dialect source.Dialect
	// Defines are each NAME or NAME=VALUE, and Include has folders.
	Defines, Include []string
}

// settings describe the machine, and come first.
var settings = map[string]func(*Script, *arguments){
	"program":  parseProgram,
	"drive":    parseDrive,
	"env":      parseEnv,
	"points":   parsePoints,
	"hidden":   func(s *Script, _ *arguments) { s.Hidden = true },
	"dialect":  parseDialect,
	"define":   parseDefine,
	"include":  func(s *Script, a *arguments) { s.Source.Include = append(s.Source.Include, a.fileName("")) },
	"codepage": parseCodePage,
	"cpu": func(s *Script, a *arguments) {
		models := []string{"auto", "8086", "186", "silicon"}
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
		a.encode(s.Args[len(s.Args)-1])
	}
	if _, err := scenario.CommandTail(a.page.In437(s.Args...)); err != nil {
		a.fail(err)
	}
}

func parseDialect(s *Script, a *arguments) {
	var err error
	s.Source.Dialect, err = source.ParseDialect(a.next("the dialect").text)
	a.fail(err)
}

// parseDefine reads NAME, NAME VALUE, or NAME=VALUE as the flag has it.
func parseDefine(s *Script, a *arguments) {
	setting := a.next("the name").text
	if !strings.Contains(setting, "=") && a.more() {
		setting += "=" + a.next("the value").text
	}
	a.fail(source.CheckDefine(setting))
	s.Source.Defines = append(s.Source.Defines, setting)
}

func parseCodePage(s *Script, a *arguments) {
	page, err := scenario.ParseCodePage(a.next("the code page's number").text)
	if a.fail(err); s.Setup.CodePage != 0 && page != s.Setup.CodePage {
		a.fail(errors.New("a script has one code page"))
	}
	s.Setup.CodePage = page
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
