// Package template makes the text that is typed to a program that reads lines.
//
// A template is text with holes: {0..65535} is a number, {red|green} a choice,
// and {text 20} up to twenty printable characters.
package template

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
)

// MaxSize is the size of a template that has too many fillings to count.
const MaxSize = 1 << 40

// Template is a parsed template.
type Template struct {
	holes    []hole
	literals []string // around and between the holes
}

// Filling has a value for each hole.
type Filling []string

// Text is what is typed for a filling, in code page 437, with \n for Enter.
func (t *Template) Text(filling Filling) string {
	var typed strings.Builder
	for i, value := range filling {
		typed.WriteString(t.literals[i])
		typed.WriteString(value)
	}
	typed.WriteString(t.literals[len(filling)])
	return typed.String()
}

// Size counts the fillings, up to [MaxSize].
func (t *Template) Size() int64 {
	size := int64(1)
	for _, h := range t.holes {
		if h.size() > MaxSize/size {
			return MaxSize
		}
		size *= h.size()
	}
	return size
}

// Nth numbers the fillings from zero. Neighbours lie far apart, so that a search
// that is cut short has still seen the whole range.
func (t *Template) Nth(n int64) Filling {
	const prime = 1_000_003
	size := t.Size()
	if size%prime != 0 {
		n = n * prime % size // a permutation, since the two have no common factor
	}
	filling := make(Filling, len(t.holes))
	for i, h := range t.holes {
		filling[i] = h.nth(n % h.size())
		n /= h.size()
	}
	return filling
}

// Boundaries fills the holes with their boundary values: in all combinations
// where those are few, and otherwise in all holes at once and in each alone.
func (t *Template) Boundaries() []Filling {
	const few = 4096
	fillings := []Filling{{}}
	for _, h := range t.holes {
		values := h.boundaries()
		if len(fillings)*len(values) > few {
			return t.separateBoundaries()
		}
		var longer []Filling
		for _, filling := range fillings {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(filling), value))
			}
		}
		fillings = longer
	}
	return fillings
}

func (t *Template) separateBoundaries() (fillings []Filling) {
	values := make([][]string, len(t.holes))
	most := 0
	for i, h := range t.holes {
		values[i] = h.boundaries()
		most = max(most, len(values[i]))
	}
	for rank := range most {
		filling := make(Filling, len(t.holes))
		for i := range filling {
			filling[i] = values[i][min(rank, len(values[i])-1)]
		}
		fillings = append(fillings, filling)
	}
	plain := fillings[min(1, most-1)] // the first has the zeros and empty lines, which would mask bugs in the other holes
	for i := range t.holes {
		for _, value := range values[i] {
			fillings = append(fillings, plain.with(i, value))
		}
	}
	return fillings
}

// Random draws a filling. The hint is a number that may mean something to the program.
func (t *Template) Random(r *rand.Rand, hint int64) Filling {
	filling := make(Filling, len(t.holes))
	for i, h := range t.holes {
		filling[i] = h.random(r, hint)
	}
	return filling
}

// Vary returns a filling that differs from another in one hole at most.
func (t *Template) Vary(r *rand.Rand, filling Filling, hint int64) Filling {
	if len(filling) == 0 {
		return filling
	}
	i := r.IntN(len(filling))
	other := r.IntN(len(filling))
	words, isText := t.holes[i].(text)
	switch kind := r.IntN(8); {
	case kind == 0:
		values := t.holes[i].boundaries()
		return filling.with(i, values[r.IntN(len(values))])
	case kind == 1 && interchangeable(t.holes[i], t.holes[other]):
		return filling.with(i, filling[other])
	case isText:
		return filling.with(i, words.vary(r, filling[i]))
	}
	return filling.with(i, t.holes[i].random(r, hint))
}

func interchangeable(a, b hole) bool {
	_, isChoice := a.(choice) // a slice, which == would refuse
	return !isChoice && a == b
}

// Simpler lists fillings that are simpler than another: hole by hole, the simplest value first.
func (t *Template) Simpler(filling Filling) iter.Seq[Filling] {
	return func(yield func(Filling) bool) {
		for i, h := range t.holes {
			for _, value := range h.simpler(filling[i]) {
				if !yield(filling.with(i, value)) || !yield(t.withAll(filling, i, value)) {
					return
				}
			}
		}
	}
}

// withAll changes a hole together with those that equal it, for a fault that needs them equal.
func (t *Template) withAll(filling Filling, hole int, value string) Filling {
	changed := filling.with(hole, value)
	for i := range filling {
		if filling[i] == filling[hole] && interchangeable(t.holes[i], t.holes[hole]) {
			changed[i] = value
		}
	}
	return changed
}

func (f Filling) with(hole int, value string) Filling {
	changed := slices.Clone(f)
	changed[hole] = value
	return changed
}
