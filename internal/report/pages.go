package report

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"com86/internal/display"
	"com86/internal/hostfs"
	"com86/internal/result"
)

// Pages gives each student a page, with nothing of anybody else's.
func Pages(o *result.Outcome) (pages []hostfs.Output, err error) {
	covered := coverageByProgram(o)
	for i, name := range PageNames(each(o.Marks, result.Mark.Name)) {
		own := &result.Outcome{Command: o.Command, Marks: o.Marks[i : i+1]}
		for _, r := range o.Marks[i].Results {
			if c, measured := covered[r.Program]; measured {
				own.Coverage = append(own.Coverage, c)
			}
		}
		data, err := HTML.Render(own)
		if err != nil {
			return nil, err
		}
		pages = append(pages, hostfs.Output{Path: name, Data: data, Kind: HTML.Kind})
	}
	return pages, nil
}

func coverageByProgram(o *result.Outcome) map[string]result.Covered {
	covered := map[string]result.Covered{}
	for _, c := range o.Coverage {
		covered[c.Program] = c
	}
	return covered
}

var notInFileName = regexp.MustCompile(`[<>:"/\\|?*]|^[. ]|^(?i:con|prn|aux|nul|com\d|lpt\d)\b`)

// PageNames are the files for some students. They suit any system, and differ in more than letter case.
func PageNames(students []string) (names []string) {
	const longest = 50 // characters, of up to four bytes
	taken := map[string]bool{}
	for _, student := range students {
		stem := notInFileName.ReplaceAllStringFunc(display.Name(filepath.Base(student)), func(bad string) string {
			return "_" + strings.Trim(bad, `<>:"/\|?*. `)
		})
		name := fmt.Sprintf("%.*s.html", longest, stem)
		for number := 2; taken[strings.ToLower(name)]; number++ {
			name = fmt.Sprintf("%.*s.%d.html", longest, stem, number)
		}
		taken[strings.ToLower(name)], names = true, append(names, name)
	}
	return names
}
