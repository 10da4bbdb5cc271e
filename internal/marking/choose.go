package marking

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"com86/internal/assembler"
	"com86/internal/display"
)

// maxOutlined is how many sources are built to find out which is the program.
const maxOutlined = 50

// Wanted is the program that a script names, among those that all the scripts do.
type Wanted struct {
	Name string
	All  []string
	// Labels are those that all the scripts for that program need.
	Labels []string
}

// Outline has each source built, if there are several, to learn which are whole programs. It comes before any choice.
func (f *Folder) Outline(outline func(source string) assembler.Outline) {
	f.outlines = map[string]assembler.Outline{}
	for i := 0; i < len(f.sources) && len(f.sources) > 1 && len(f.sources) <= maxOutlined; i++ {
		f.outlines[f.sources[i]] = outline(f.sources[i])
	}
}

// Choose gives the program for a script. A binary is taken only if no source will do.
func (f *Folder) Choose(wanted Wanted) (string, error) {
	for _, candidates := range [][]string{f.promising(f.wholeSources(), wanted), f.binaries} {
		switch fitting := f.likeliest(wanted.fitting(candidates)); len(fitting) {
		case 0:
		case 1:
			return fitting[0], nil
		default:
			return "", fmt.Errorf("ambiguous: the program could be any of %s", list(fitting))
		}
	}
	return "", fmt.Errorf("no program called %s, only %s", display.Name(fileName(wanted.Name)), list(slices.Concat(f.sources, f.binaries)))
}

// wholeSources leaves out each that another includes or is linked with, unless it has a start of its own.
func (f *Folder) wholeSources() []string {
	parts := f.partsOf(f.sources)
	if wholes := filter(f.sources, func(name string) bool { return !parts[name] || f.outlines[name].NamesStart }); len(wholes) > 0 {
		return wholes
	}
	return f.sources
}

// promising leaves out a source with no code, such as a stub that was never filled in, and one that lacks more of the
// labels than another does. It does so only if that leaves one which fits.
func (f *Folder) promising(sources []string, wanted Wanted) []string {
	if best := filter(sources, func(name string) bool { return !f.outlines[name].IsEmpty }); len(wanted.fitting(best)) > 0 {
		sources = best
	}
	fewest, lacking := len(wanted.Labels), map[string]int{} // only of those that build
	for _, name := range sources {
		if symbols := f.outlines[name].Symbols; symbols != nil {
			lacking[name] = len(filter(wanted.Labels, func(label string) bool { _, found := symbols.Find(label); return !found }))
			fewest = min(fewest, lacking[name])
		}
	}
	if best := filter(sources, func(name string) bool { return lacking[name] <= fewest }); len(wanted.fitting(best)) > 0 {
		return best
	}
	return sources
}

func (f *Folder) partsOf(sources []string) map[string]bool {
	parts := map[string]bool{}
	for _, source := range sources {
		for _, part := range f.outlines[source].Parts {
			parts[f.NameOf(part)] = true
		}
	}
	return parts
}

// fitting are the candidates with the wanted name, or else with that name but for the extension or the
// number of a copy, or else all. One that has the name of another script's program does not stand in.
func (w Wanted) fitting(candidates []string) []string {
	for _, fits := range []func(string) bool{
		func(name string) bool { return fileName(name) == fileName(w.Name) },
		func(name string) bool { return stem(name) == stem(w.Name) },
		func(name string) bool { return stem(original(name)) == stem(w.Name) && !w.isNamed(name) },
		func(name string) bool { return !w.isNamed(name) && !w.isNamed(original(name)) },
	} {
		if fitting := filter(candidates, fits); len(fitting) > 0 {
			return fitting
		}
	}
	return nil
}

func (w Wanted) isNamed(name string) bool {
	return slices.ContainsFunc(w.All, func(other string) bool { return stem(other) == stem(name) })
}

// likeliest breaks a tie as far as the files themselves tell.
func (f *Folder) likeliest(names []string) []string {
	if len(names) < 2 || len(names) > maxOutlined {
		return names
	}
	parts := f.partsOf(names)
	isOlder := func(name string) bool { // as old/sum.asm is beside sum.asm
		return slices.ContainsFunc(names, func(other string) bool { return fileName(other) == fileName(name) && depth(other) < depth(name) })
	}
	for _, isBetter := range []func(string) bool{
		func(name string) bool { return !parts[name] && !isOlder(name) },
		func(name string) bool { return f.outlines[name].NamesStart },
		func(name string) bool { return f.outlines[name].Symbols != nil },
	} {
		if better := filter(names, isBetter); len(better) > 0 {
			names = better
		}
	}
	return filter(names, func(name string) bool { return name == names[0] || !f.areSame(name, names[0]) })
}

func depth(name string) int { return strings.Count(name, "/") }

func (f *Folder) areSame(one, other string) bool {
	x, xErr := fs.ReadFile(f.Tree, one)
	y, yErr := fs.ReadFile(f.Tree, other)
	return xErr == nil && yErr == nil && bytes.Equal(x, y)
}

// Note says which programs have been marked, if a source is no part of them, or if a binary stands in for one. It is empty otherwise.
func (f *Folder) Note(chosen []string, wantsSource bool) string {
	parts := f.partsOf(chosen)
	others := filter(f.sources, func(name string) bool { return !parts[name] && !slices.Contains(chosen, name) })
	switch {
	case len(chosen) == 0:
	case len(others) > 0:
		return fmt.Sprintf("marked %s, and passed over %s", list(chosen), list(others))
	case wantsSource && len(f.sources) == 0:
		return fmt.Sprintf("marked %s, which has no source", list(chosen))
	}
	return ""
}

func filter(names []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !keep(name) })
}
