package masm

import (
	"slices"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

type procedure struct {
	name     scan.Token
	typ      *dataType
	language string
	uses     []string
	// parameters has the type of each. The sizes are in bytes.
	parameters               []*dataType
	parameterSize, localSize int
	// A manual one sets up BP by itself, as TASM expects with no language.
	manual, begun bool
	// isVariadic allows more arguments than there are parameters.
	isVariadic bool
}

// pushesInOrder is for the languages in which the last argument lies nearest.
func (p *procedure) pushesInOrder() bool {
	return p.language == "pascal" || p.language == "basic" || p.language == "fortran"
}

func (p *procedure) popsArguments() bool { return p.pushesInOrder() || p.language == "stdcall" }

func (p *procedure) hasFrame() bool { return !p.manual && p.parameterSize+p.localSize > 0 }

// heading reads what follows PROC or PROTO, up to the parameters.
func (m *assembler) heading(name scan.Token, c *scan.Cursor) *procedure {
	p := &procedure{name: name, typ: m.model.codeType(), language: m.model.language}
	for c.Ahead(1).Key != ":" || c.Ahead(2).Kind == scan.End {
		switch key := c.Peek().Key; {
		case key == "near" || key == "far":
			p.typ = types[key]
		case slices.Contains(languages, key):
			p.language = key
		case key == "uses":
			c.Next()
			p.readUses(c)
			continue
		case key == ":" && c.Ahead(1).Kind == scan.End, key == "public", key == "private", key == "export", key == ",":
		default:
			return p
		}
		c.Next()
	}
	return p
}

func (p *procedure) readUses(c *scan.Cursor) {
	for isRegister(c.Peek()) {
		p.uses = append(p.uses, c.Next().Key)
		if isRegister(c.Ahead(1)) {
			c.Take(",")
		}
	}
}

func (m *assembler) proc(name scan.Token, c *scan.Cursor) {
	m.needSegment(true)
	p := m.heading(name, c)
	m.procedures = append(m.procedures, p)
	m.procedureCount++
	s := m.declare(name.Key, name, fixedSymbol)
	m.placeSymbol(s, p.typ)
	m.RefuseLater(c.Peek())
	m.parameters(p, c)
	s.procedure = p
}

func (m *assembler) proto(name scan.Token, c *scan.Cursor) {
	p := m.heading(name, c)
	p.declare(m.stackVariables(c))
	m.externals[name.Key] = p.typ
	m.prototypes[name.Key] = p
}

func (m *assembler) endp(name scan.Token, c *scan.Cursor) {
	last := len(m.procedures) - 1
	if last < 0 {
		m.loosely(c.Last.Span, "this ENDP has no PROC")
		return
	}
	if open := m.procedures[last].name; name.Key != "" && name.Key != open.Key {
		m.doubtfully(name.Span, "the procedure that is open is %s, not %s; is its ENDP missing?", open.Text, name.Text)
	}
	m.procedures = m.procedures[:last]
}

// stackVariable is a parameter or a local variable. It takes a whole number of words.
type stackVariable struct {
	name        scan.Token
	typ         *dataType
	count, size int
	isVararg    bool
}

func (p *procedure) declare(parameters []stackVariable) {
	for _, v := range parameters {
		if p.isVariadic = v.isVararg; !v.isVararg {
			p.parameters = append(p.parameters, v.typ)
		}
	}
}

func (m *assembler) stackVariables(c *scan.Cursor) (variables []stackVariable) {
	for !c.Done() && c.Peek().Key != "=" && c.Peek().Key != "returns" {
		v, count := stackVariable{typ: wordType}, int64(1)
		if c.Peek().Key != ":" {
			v.name = m.ExpectName(c, "a variable's name")
		}
		if c.Take("[") {
			count = m.constant(c)
			m.Expect(c, "]")
		}
		if c.Take(":") {
			if v.isVararg = c.Take("vararg"); !v.isVararg {
				v.typ = m.typeName(c)
			}
		}
		if c.Take(":") {
			count = m.constant(c)
		}
		if count < 0 || count > segmentSize || count*int64(v.typ.size) > segmentSize {
			m.Failf(c.Last.Span, "this does not fit on the stack")
		}
		v.count, v.size = int(count), (int(count)*v.typ.size+1)&^1
		if variables = append(variables, v); !c.Take(",") {
			break
		}
	}
	return variables
}

func (m *assembler) defineOnStack(v stackVariable, offset int) {
	if v.name.Kind == scan.Name {
		m.set(m.declareScoped(v.name), value{n: int64(offset), base: x86.BP, typ: v.typ, count: v.count, first: firstItem{count: v.count}})
	}
}

func (m *assembler) parameters(p *procedure, c *scan.Cursor) {
	variables := m.stackVariables(c)
	p.declare(variables)
	if p.pushesInOrder() {
		slices.Reverse(variables)
	}
	for _, v := range variables {
		m.defineOnStack(v, 2+p.typ.size+p.parameterSize) // above BP and the return address
		p.parameterSize += v.size
	}
	m.nameSize(p, c, p.parameterSize)
}

// nameSize reads TASM's "= name", which gets the size of a list.
func (m *assembler) nameSize(p *procedure, c *scan.Cursor, size int) {
	if c.Take("=") {
		m.set(m.declareScoped(m.ExpectName(c, "a name for the size")), value{n: int64(size)})
		p.manual = p.manual || p.language == ""
	}
	if c.Take("returns") {
		for _, v := range m.stackVariables(c) {
			m.defineOnStack(v, 2+p.typ.size+size)
			size += v.size
		}
	}
}

func (m *assembler) currentProcedure(word scan.Token) *procedure {
	if len(m.procedures) == 0 {
		m.Failf(word.Span, "%s belongs right after PROC or MACRO", word.Text)
	}
	return m.procedures[len(m.procedures)-1]
}

func (m *assembler) arg(c *scan.Cursor) {
	p := m.currentProcedure(c.Last)
	p.manual = p.language == "" || p.language == "nolanguage"
	m.parameters(p, c)
}

func (m *assembler) local(c *scan.Cursor) {
	if c.Take("@@") { // TASM takes it for LOCALS
		return
	}
	p := m.currentProcedure(c.Last)
	if p.begun && p.hasFrame() {
		m.Failf(c.Last.Span, "LOCAL belongs before the procedure's first instruction")
	}
	for _, v := range m.stackVariables(c) {
		p.localSize += v.size
		m.defineOnStack(v, -p.localSize)
	}
	m.nameSize(p, c, p.localSize)
}

func (m *assembler) uses(c *scan.Cursor) { m.currentProcedure(c.Last).readUses(c) }

// isOwnPrologue recognises the first instruction of a procedure that sets up BP by itself.
func (m *assembler) isOwnPrologue(mnemonic string, c *scan.Cursor) bool {
	last := len(m.procedures) - 1
	return last >= 0 && !m.procedures[last].begun && m.procedures[last].language == "" && (mnemonic == "enter" || mnemonic == "push" && c.Peek().Key == "bp")
}

// prologue comes before a procedure's first instruction or label.
func (m *assembler) prologue() {
	if len(m.procedures) == 0 || m.procedures[len(m.procedures)-1].begun {
		return
	}
	p := m.procedures[len(m.procedures)-1]
	if p.begun = true; m.noPrologue {
		return
	}
	if p.hasFrame() {
		m.generate("push bp\nmov bp, sp")
	}
	if p.hasFrame() && p.localSize > 0 {
		m.generate("sub sp, %d", p.localSize)
	}
	if m.ideal && p.language == "" && p.uses != nil {
		m.Warnf(scan.Span{}, "TASM saves the registers of USES only with a language; write one, as in `model small, c`")
		p.uses = nil
	}
	for _, name := range p.uses {
		m.generate("push %s", name)
	}
}

// ret undoes the prologue, and makes the return near or far.
func (m *assembler) ret(in *object.Instruction) {
	if len(m.procedures) == 0 {
		return
	}
	p := m.procedures[len(m.procedures)-1]
	if p.typ == farType {
		in.Mnemonic = "retf"
	}
	if m.noEpilogue {
		return
	}
	for _, name := range slices.Backward(p.uses) {
		m.generate("pop %s", name)
	}
	if p.hasFrame() && p.localSize > 0 {
		m.generate("mov sp, bp")
	}
	if p.hasFrame() {
		m.generate("pop bp")
	}
	if len(in.Operands) == 0 && p.popsArguments() && p.parameterSize > 0 {
		in.Operands = []object.Operand{m.operand(value{n: int64(p.parameterSize)}, "", false)}
	}
}
