package masm

import (
	"io/fs"
	"path"
	"slices"

	"com86/asm/source/internal/scan"
	"com86/internal/display"
	"com86/internal/include"
)

// This file finds the sources that have the symbols which another needs.

func (m *assembler) public(c *scan.Cursor) {
	for !c.Done() {
		m.publics[c.Next().Key] = true
	}
}

func (m *assembler) extern(c *scan.Cursor) {
	isAlsoPublic := c.Last.Key == "global" || c.Last.Key == "externdef"
	for more := true; more; more = c.Take(",") {
		if slices.Contains(languages, c.Peek().Key) && c.Ahead(1).Kind == scan.Name {
			c.Next()
		}
		name := m.ExpectName(c, "a symbol's name")
		m.externals[name.Key], m.publics[name.Key] = nil, m.publics[name.Key] || isAlsoPublic
		if c.Take(":") && !c.Take("abs") {
			m.externals[name.Key] = m.typeName(c)
		}
		for c.Peek().Key != "," && !c.Done() { // TASM's count
			c.Next()
		}
	}
}

// external gives a symbol of another module the type that this one has declared. MASM 6 makes every procedure public.
func (m *assembler) external(t scan.Token, declared *dataType) value {
	for _, other := range m.modules {
		s := other.symbols[t.Key]
		if s == nil || !m.Knows(s.pass) || !other.publics[t.Key] && s.procedure == nil || s.kind > counterSymbol {
			continue
		}
		v := s.value
		if declared != nil && v.label != nil {
			v.typ, v.isVariable = declared, declared.isData()
		}
		return v
	}
	type missing string
	if m.unknowns++; !m.Trying() && m.First(missing(t.Key)) {
		m.missing = append(m.missing, t.Key)
		var names []string
		for _, s := range m.providers(t.Key) {
			names = append(names, path.Base(s.path))
		}
		if len(names) > 1 {
			m.Errorf(t.Span, "%s could be that of %s; keep only one of them in the folder", t.Text, display.List(names, 5))
		} else {
			m.Errorf(t.Span, "%s is external, but no other source in the folder, below it or in one of --include has it as PUBLIC, and com86 reads no library", t.Text)
		}
	}
	return value{unknown: true}
}

// sibling is another source, with the names that it offers.
type sibling struct {
	// remoteness is 0 beside the main source, 1 in a folder there, and more in those to include.
	remoteness          int
	path                string
	publics, procedures map[string]bool
}

// providers are the nearest that make a name PUBLIC or, if there is none, have a procedure of that name.
func (m *assembler) providers(key string) (found []sibling) {
	if m.siblings == nil && m.Pass > 1 {
		m.readSiblings()
	}
	m.Work(len(m.siblings))
	for _, offers := range []func(sibling) bool{
		func(s sibling) bool { return s.publics[key] },
		func(s sibling) bool { return s.procedures[key] },
	} {
		if found = slices.DeleteFunc(slices.Clone(m.siblings), func(s sibling) bool { return !offers(s) }); len(found) > 0 {
			nearest := found[0].remoteness
			return slices.DeleteFunc(found, func(s sibling) bool { return s.remoteness > nearest })
		}
	}
	return nil
}

// readSiblings leaves out the sources that have a start of their own, and so are other programs.
func (m *assembler) readSiblings() {
	m.siblings = []sibling{}
	files := scan.Files{Reader: include.Reader{FS: m.Files.FS, Main: m.Files.Main, Folders: m.Files.Folders}}
	own := path.Dir(files.Main)
	for remoteness, pattern := range []string{"*", "*/*"} {
		m.readMatching(&files, own, pattern, remoteness)
	}
	for i, folder := range files.Folders {
		if folder != own {
			m.readMatching(&files, folder, "*", 2+i)
		}
	}
}

func (m *assembler) readMatching(files *scan.Files, folder, pattern string, remoteness int) {
	below, err := fs.Sub(files.FS, folder)
	if err != nil {
		return
	}
	names, _ := fs.Glob(below, pattern+".[aA][sS][mM]") // the pattern is sound, and a folder that cannot be read offers nothing
	for _, name := range names {
		s := sibling{remoteness, path.Join(folder, name), map[string]bool{}, map[string]bool{}}
		if s.path == files.Main || slices.ContainsFunc(m.siblings, func(other sibling) bool { return other.path == s.path }) {
			continue
		}
		m.Work(len(m.siblings))
		if file, err := files.Open(s.path); err == nil && s.read(file) {
			m.Work(scan.Size(file.Lines))
			m.siblings = append(m.siblings, s)
		}
	}
}

// read reports whether the file is a mere module.
func (s sibling) read(file *scan.File) bool {
	for _, line := range file.Lines {
		c := &scan.Cursor{Rest: Split(line.Text[:min(len(line.Text), scan.MaxLineLength)])}
		switch word, second := keywordOf(c), c.Ahead(1); {
		case word == "public":
			for !c.Done() {
				s.publics[c.Next().Key] = true
			}
		case word == "proc":
			s.procedures[second.Key] = true
		case word == "" && second.Kind != scan.End:
			s.procedures[c.Peek().Key] = second.Key == "proc" || s.procedures[c.Peek().Key]
		case word == ".startup" || word == "startupcode" || word == "end" && second.Kind != scan.End:
			return false
		}
	}
	return true
}

// findModules adds those that have what is missing, for the next pass.
func (m *assembler) findModules() {
	for _, key := range m.missing {
		found := m.providers(key)
		if len(found) != 1 || slices.ContainsFunc(m.modules, func(other *module) bool { return other.file.Path == found[0].path }) {
			continue
		}
		file, err := m.Files.Open(found[0].path)
		if err != nil {
			m.Fatalf(scan.Span{}, "%s: %v", display.Name(path.Base(found[0].path)), err)
		}
		m.addModule(file)
		m.Unsettle()
	}
}
