package assembler

import (
	"strings"

	"com86/internal/hostfs"
)

// IncludedNames lists the sources that a source's include lines name, as they are
// written, for NASM and MASM alike. It is empty if the file cannot be read.
func IncludedNames(path string) (names []string) {
	text, err := (&reader{host: new(hostfs.Host), main: path}).text(path)
	if err != nil {
		return nil
	}
	for line := range strings.Lines(text) {
		directive := strings.TrimPrefix(strings.TrimSpace(line), "%")
		if match := masmInclude().FindStringSubmatch(directive); match != nil {
			names = append(names, match[1])
		}
	}
	return names
}
