package asm

import (
	"fmt"
	"regexp"
)

// symbol is a label. A local one is named "procedure.label".
type symbol struct {
	name  string
	local bool
	item  *item
}

var labelName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Label names the next byte. Inside a procedure the name is local: it hides a
// global one, and the rest of the program knows it as "procedure.name".
func (a *Assembler) Label(name string) { a.define(a.add(labelItem), name, a.scope) }

// Proc writes a procedure: a global label, and a body whose labels are local.
func (a *Assembler) Proc(name string, body func()) {
	it := a.add(labelItem)
	a.define(it, name, "")
	outer := a.scope
	if outer != "" {
		a.fail(it, fmt.Errorf("procedure %q is inside procedure %q", name, outer))
	}
	a.scope = name
	if body != nil {
		body()
	}
	a.scope = outer
}

// Unique returns a label name that no other call returns, for use in macros.
func (a *Assembler) Unique(stem string) string {
	if a.stems == nil {
		a.stems = map[string]int{}
	}
	a.stems[stem]++
	return fmt.Sprintf("%s_%d", stem, a.stems[stem])
}

func (a *Assembler) define(it *item, name, scope string) {
	if !labelName.MatchString(name) {
		a.fail(it, fmt.Errorf("label %q: use letters, digits and _, and no digit first", name))
	}
	it.symbol = &symbol{name: name, item: it}
	if scope != "" {
		it.symbol.name = scope + "." + name
		it.symbol.local = true
	}
	if first, ok := a.symbols[it.symbol.name]; ok {
		a.fail(it, fmt.Errorf("duplicate label %q, first defined at %v", name, first.item.source))
		return
	}
	if a.symbols == nil {
		a.symbols = map[string]*symbol{}
	}
	a.symbols[it.symbol.name] = it.symbol
}

func (a *Assembler) bindLabels(it *item) {
	for i := range it.operands {
		v := &it.operands[i].value
		if v.symbolic() {
			v.plusSymbol = a.lookUp(it, v.label, v.global)
		}
		if v.minus != "" {
			v.minusSymbol = a.lookUp(it, v.minus, v.global)
		}
	}
}

func (a *Assembler) lookUp(user *item, name string, global bool) *symbol {
	if s, ok := a.symbols[user.scope+"."+name]; ok && !global {
		return s
	}
	s, ok := a.symbols[name]
	if !ok {
		a.fail(user, fmt.Errorf("undefined label %q", name))
	}
	return s
}
