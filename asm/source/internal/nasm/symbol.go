package nasm

import (
	"maps"
	"strings"

	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

type symbol struct {
	// own is its place, if it is a label.
	own object.Label
	// value counts from its label, if it has one, and so moves with it.
	value value
	pass  int
	line  *scan.Line
}

func (s *symbol) current() value {
	v := s.value
	if v.label != nil {
		v.n += int64(v.label.Address())
	}
	return v
}

func isLocal(name string) bool { return strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "..") }

func (n *assembler) fullName(t scan.Token) string {
	name := strings.TrimPrefix(t.Text, "$")
	if isLocal(name) {
		return n.scope + name
	}
	return name
}

func (n *assembler) lookUp(t scan.Token) value {
	name := n.fullName(t)
	s := n.symbols[name]
	switch {
	case s != nil && n.Knows(s.pass) && s.value.unknown && s.pass < n.Pass && n.Pass > 2 && n.First(s):
		n.Errorf(t.Span, "%s has no value, since its definition at %s has none", t.Text, s.line.Place())
	case s != nil && n.Knows(s.pass):
		return s.current()
	case n.externs[name]:
		n.Errorf(t.Span, "%s is EXTERN, but a flat binary is not linked; %%include the source that has it", t.Text)
	case n.isSection(name):
		n.Errorf(t.Span, "a flat binary has no segments to name; this source is for `nasm -fobj` and a linker")
	default:
		t.Text = name
		n.Undefined(t, maps.Keys(n.symbols))
	}
	return value{unknown: true}
}

// declare gives the symbol that is about to be defined, or nil if it is already. That
// is an error, unless it has the same value again.
func (n *assembler) declare(t scan.Token, v value) *symbol {
	name := n.fullName(t)
	s := n.symbols[name]
	if s == nil {
		s = &symbol{}
		n.symbols[name] = s
	}
	if s.pass == n.Pass {
		if s.current().n != v.n && !v.unknown {
			n.Redefined(t, s.line)
		}
		return nil
	}
	if !n.Knows(s.pass) {
		n.Unsettle()
	}
	s.pass, s.line = n.Pass, n.Line
	return s
}

func (n *assembler) defineValue(t scan.Token, v value) {
	s := n.declare(t, v)
	if s == nil {
		return
	}
	if v.label != nil && (v.weight != 1 || v.unknown) {
		v.label = nil
	} else if v.label != nil {
		v.n -= int64(v.label.Address())
	}
	n.Define(!s.value.equals(v))
	s.value = v
}

// equals takes $$ for the same each time.
func (v value) equals(other value) bool {
	if v.label != nil && other.label != nil && *v.label == *other.label {
		other.label = v.label
	}
	return v == other
}

func (n *assembler) defineLabel(t scan.Token) {
	here := value{n: int64(n.Section.Start + n.Section.Here)}
	if name := n.fullName(t); !strings.HasPrefix(t.Text, ".") {
		defer func() { n.scope = name }()
	}
	if n.Section.Fixed {
		n.defineValue(t, here)
		return
	}
	s := n.declare(t, here)
	if s == nil {
		return
	}
	if name := n.fullName(t); !strings.HasPrefix(name, "..@") { // those are a macro's own
		s.own.Name = name
	}
	n.Place(&s.own)
	n.Define(false)
	s.value = value{weight: 1, label: &s.own}
}
