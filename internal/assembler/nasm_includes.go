package assembler

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"
)

var preprocessorUse = pattern(`(?i)%|incbin`)

// mayHideIncludes reports whether a source could read a file whose name is not written out in it.
func mayHideIncludes(text string) bool {
	return preprocessorUse().MatchString(nasmInclude().ReplaceAllString(text, ""))
}

// makeEscapes undoes the quoting of a name in a Makefile.
var makeEscapes = strings.NewReplacer(`\\\ `, `\ `, `\ `, " ", `\#`, "#", "$$", "$")

// addHiddenIncludes asks NASM's preprocessor for the files whose names macros make.
// That takes a run of its own, since in 2.16.01 -MD leaves out every %include.
func (j *nasmJob) addHiddenIncludes(ctx context.Context) {
	var rules bytes.Buffer
	// The preprocessor alone cannot judge a condition on an address. It then
	// prints nothing, and the names that are written out are all that is known.
	_ = j.nasm(ctx, &rules, nil, "-M", "-MP")
	for line := range strings.Lines(rules.String()) {
		name, isRule := strings.CutSuffix(strings.TrimSpace(line), " :")
		path := makeEscapes.Replace(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(j.work, path)
		}
		if isRule && !j.isCopy(path) {
			j.includes = append(j.includes, filepath.Clean(path))
			j.host.Protect(path)
		}
	}
}
