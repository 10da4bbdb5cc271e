package assembler

import (
	"fmt"
	"slices"
	"strings"
)

// Many courses teach with emu8086, which takes sources that MASM and TASM refuse.

// isBare reports whether the source is a .COM as emu8086 takes it: with no segment before its ORG.
func (s *masmSource) isBare() bool {
	hasSegments := false
	hasOrigin := false
	for _, line := range s.lines {
		switch first := line.words.word(0); {
		case line.words.word(1) == "segment", first == "segment", first == "codeseg":
			return false
		case first == ".code", first == ".data":
			hasSegments = true
		case first == "org" && !hasSegments:
			hasOrigin = true
		}
	}
	return hasOrigin || !hasSegments
}

// wrap puts a bare source into the one segment of a .COM.
func (s *masmSource) wrap() {
	hasCode := slices.ContainsFunc(s.lines, func(l masmLine) bool { return l.words.word(0) == ".code" })
	inCode := false
	for i := range s.lines {
		line := &s.lines[i]
		switch first := line.words.word(0); {
		case first == ".data" && hasCode && !inCode:
			line.assembled = "jmp near ptr @@code"
		case first == ".code" && !inCode:
			line.assembled = "@@code:"
			inCode = true
		case first == ".exit":
			line.assembled = exit(line.words)
		case slices.Contains([]string{".model", ".stack", ".data", ".code", ".startup", "end"}, first):
			line.assembled = ""
		}
	}
	s.lines[0].assembled = "_COM segment\nassume cs:_COM, ds:_COM, es:_COM, ss:_COM\n@data equ <cs>\norg 100h\n@@start:\n" + s.lines[0].assembled
	s.lines[len(s.lines)-1].assembled += "\n_COM ends\nend @@start"
}

// forgive replaces a line, and warns of it.
func (s *masmSource) forgive(line *masmLine, assembled, what string) {
	line.assembled = assembled
	_, _ = fmt.Fprintf(&s.forgiven, "%s(%d): warning: taken as emu8086 takes it: %s\n", oneLine(line.file), line.number, what) // into memory
}

var (
	jumpWithColon = pattern(`(?i)^((?:j[a-z]+|loop[a-z]*|call)\s+[\w@?$]+)\s*:\s*(;.*)?$`)
	wordsDefined  = pattern(`(?i)^([\w@?$]+\s+)?dw\s+(.*)`)
	dataItem      = pattern(`;.*|(?:"[^"]*"|'[^']*'|\([^)]*\)|[^,;"'(])+`)
)

func (s *masmSource) forgiveOperands() {
	for i := range s.lines {
		line := &s.lines[i]
		if match := jumpWithColon().FindStringSubmatch(line.assembled); match != nil {
			s.forgive(line, match[1], "a colon after the target")
		} else if split, ok := splitStrings(line.assembled); ok {
			s.forgive(line, split, "a string after DW")
		}
	}
}

// splitStrings gives a DB of its own to each string of a DW that is too long for a word.
func splitStrings(text string) (split string, ok bool) {
	match := wordsDefined().FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	var lines []string
	if match[1] != "" {
		lines = append(lines, match[1]+"label word")
	}
	for _, item := range dataItem().FindAllString(match[2], -1) {
		item = strings.TrimSpace(item)
		switch words := parseStatement(item); {
		case len(words) == 0:
		case slices.Equal(words, statement{`"`}) && len(item) > len(`"ab"`):
			lines = append(lines, "db "+item)
			ok = true
		default:
			lines = append(lines, "dw "+item)
		}
	}
	return strings.Join(lines, "\n"), ok
}

// nameEnds gives a bare ENDS or ENDP the name of what it ends.
func (s *masmSource) nameEnds() {
	endOf := map[string]string{"segment": "ends", "struc": "ends", "proc": "endp"}
	open := map[string][]string{} // names, by the word that ends them
	for i := range s.lines {
		line := &s.lines[i]
		first, second := line.words.word(0), line.words.word(1)
		switch {
		case endOf[second] != "":
			open[endOf[second]] = append(open[endOf[second]], line.words[0])
		case len(open[second]) > 0:
			open[second] = open[second][:len(open[second])-1]
		case len(open[first]) > 0:
			last := len(open[first]) - 1
			s.forgive(line, open[first][last]+" "+first, strings.ToUpper(first)+" without its name before it")
			open[first] = open[first][:last]
		}
	}
}

func (s *masmSource) find(firstWords ...string) int {
	return slices.IndexFunc(s.lines, func(l masmLine) bool { return slices.Contains(firstWords, l.words.word(0)) })
}

func (s *masmSource) supplyModel() {
	const model = ".model small"
	i := s.find(".model", "model", ".stack", ".data", ".code")
	if i < 0 {
		return
	}
	switch line := &s.lines[i]; {
	case !strings.HasSuffix(line.words.word(0), "model"):
		s.forgive(line, model+"\n"+line.assembled, "no .MODEL")
	case len(line.words) == 1:
		s.forgive(line, model, ".MODEL without a model")
	}
}

// supplyAssume takes the first segment with a variable in it for the data's.
func (s *masmSource) supplyAssume() {
	if s.find("assume", ".model", "model", ".code") >= 0 {
		return
	}
	var segment, data string
	for i := range s.lines {
		line := &s.lines[i]
		switch second := line.words.word(1); {
		case second == "segment":
			segment = line.words[0]
			s.forgive(line, line.assembled+"\nassume cs:"+segment, "a segment with no ASSUME")
		case data == "" && segment != "" && slices.Contains(dataDirectives, second):
			data = segment
			line.assembled = "assume ds:" + data + "\n" + line.assembled
		}
	}
}
