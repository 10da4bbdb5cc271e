package masm

import (
	"cmp"
	"slices"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/scan"
)

// This file has MASM 6's .IF, .WHILE and .REPEAT.

// flowBlock is one that is open. Its labels are for the next branch or round, the test of a loop, and the end.
type flowBlock struct {
	line            *scan.Line
	closer          string
	next, test, end string
}

// condition is a test, or two that are joined by && or ||.
type condition struct {
	operator    string
	left, right *condition
	x, y        value
	negated     bool
}

var (
	unsignedJumps = map[string]string{"==": "je", "!=": "jne", "<": "jb", "<=": "jbe", ">": "ja", ">=": "jae", "&": "jnz"}
	signedJumps   = map[string]string{"<": "jl", "<=": "jle", ">": "jg", ">=": "jge"}
	flagJumps     = map[string]string{"carry?": "jc", "zero?": "jz", "sign?": "js", "overflow?": "jo", "parity?": "jp"}
)

func flowDirectives() map[string]func(*assembler, *scan.Cursor) {
	all := map[string]func(*assembler, *scan.Cursor){
		".if": (*assembler).flowIf, ".elseif": (*assembler).flowElse, ".else": (*assembler).flowElse, ".endif": (*assembler).flowEndIf,
		".while": (*assembler).flowLoop, ".repeat": (*assembler).flowLoop, ".break": (*assembler).flowLeave, ".continue": (*assembler).flowLeave,
		".endw": (*assembler).flowEndLoop, ".until": (*assembler).flowEndLoop, ".untilcxz": (*assembler).flowEndLoop,
	}
	for word, directive := range all {
		all[word] = func(m *assembler, c *scan.Cursor) {
			m.needSegment(true)
			m.prologue()
			directive(m, c)
		}
	}
	return all
}

func (m *assembler) openFlow(closer string) *flowBlock {
	b := &flowBlock{line: m.Line, closer: closer, next: m.newName(), test: m.newName(), end: m.newName()}
	m.flows = append(m.flows, b)
	return b
}

func (m *assembler) innermost(word scan.Token, closer string) *flowBlock {
	if len(m.flows) == 0 {
		m.Failf(word.Span, "this %s has no beginning", word.Text)
	}
	b := m.flows[len(m.flows)-1]
	if b.closer != closer {
		m.Fatalf(word.Span, "the block that begins at %s needs its %s first", b.line.Origin().Place(), b.closer)
	}
	return b
}

func (m *assembler) flowIf(c *scan.Cursor) {
	b := m.openFlow(".ENDIF")
	m.jumpIf(m.condition(c, "||"), false, b.next)
}

func (m *assembler) flowElse(c *scan.Cursor) {
	word := c.Last
	b := m.innermost(word, ".ENDIF")
	m.generate("jmp %s\n%s:", b.end, b.next)
	if b.next = m.newName(); word.Key == ".elseif" {
		m.jumpIf(m.condition(c, "||"), false, b.next)
	}
}

func (m *assembler) flowEndIf(c *scan.Cursor) {
	b := m.innermost(c.Last, ".ENDIF")
	m.flows = m.flows[:len(m.flows)-1]
	m.generate("%s:\n%s:", b.next, b.end)
}

func (m *assembler) flowLoop(c *scan.Cursor) {
	if c.Last.Key == ".repeat" {
		m.generate("%s:", m.openFlow(".UNTIL").next)
		return
	}
	b := m.openFlow(".ENDW")
	m.generate("%s:", b.test)
	m.jumpIf(m.condition(c, "||"), false, b.end)
}

func (m *assembler) flowEndLoop(c *scan.Cursor) {
	word := c.Last
	b := m.innermost(word, map[bool]string{true: ".ENDW", false: ".UNTIL"}[word.Key == ".endw"])
	m.flows = m.flows[:len(m.flows)-1]
	defer m.generate("%s:", b.end)
	if word.Key == ".endw" {
		m.generate("jmp %s", b.test)
		return
	}
	switch m.generate("%s:", b.test); {
	case word.Key == ".until":
		m.jumpIf(m.condition(c, "||"), false, b.next)
	case c.Done():
		m.generate("loop %s", b.next)
	default:
		until := m.condition(c, "||")
		if until.negated || until.operator != "==" && until.operator != "!=" {
			m.Failf(c.Since(word), ".UNTILCXZ takes one comparison, with == or !=")
		}
		m.generateWith("cmp", until.x, until.y)
		m.generate("%s %s", map[string]string{"==": "loopne", "!=": "loope"}[until.operator], b.next)
	}
}

// flowLeave obeys .BREAK and .CONTINUE.
func (m *assembler) flowLeave(c *scan.Cursor) {
	word := c.Last
	for _, b := range slices.Backward(m.flows) {
		if m.Work(0); b.closer == ".ENDIF" {
			continue
		}
		target := map[string]string{".break": b.end, ".continue": b.test}[word.Key]
		if joinDot(c); c.Take(".if") {
			m.jumpIf(m.condition(c, "||"), true, target)
		} else {
			m.generate("jmp %s", target)
		}
		return
	}
	m.Failf(word.Span, "%s must be in a .WHILE or a .REPEAT", word.Text)
}

// condition reads tests that are joined by an operator, or by one that binds more tightly.
func (m *assembler) condition(c *scan.Cursor, operator string) *condition {
	m.Enter()
	defer m.Leave()
	var left *condition
	if operator == "||" {
		left = m.condition(c, "&&")
	} else {
		left = m.test(c)
	}
	if !c.Take(operator) {
		return left
	}
	return &condition{operator: operator, left: left, right: m.condition(c, operator)}
}

func (m *assembler) test(c *scan.Cursor) *condition {
	negated := false
	for c.Take("!") {
		negated = !negated
	}
	t := &condition{}
	switch {
	case flagJumps[c.Peek().Key] != "":
		t.operator = c.Next().Key
	case c.Peek().Key == "(" && m.bracketsCondition(c.Rest):
		c.Next()
		t = m.condition(c, "||")
		m.Expect(c, ")")
	default:
		if t.x, t.operator = m.expression(c), "!="; unsignedJumps[c.Peek().Key] != "" {
			t.operator = c.Next().Key
			t.y = m.expression(c)
		} else if c.Peek().Key == "=" {
			m.Failf(c.Peek().Span, "write == to compare")
		}
	}
	t.negated = t.negated != negated
	return t
}

// bracketsCondition tells (a == b) from the start of (a + b) == c.
func (m *assembler) bracketsCondition(tokens []scan.Token) bool {
	m.Work(len(tokens))
	depth := 0
	for i, t := range tokens {
		if depth += nesting(t.Key, "(", ")"); depth == 0 {
			return i+1 == len(tokens) || slices.Contains([]string{")", "&&", "||"}, tokens[i+1].Key)
		}
	}
	return true
}

// jumpIf goes to a label if a condition has an outcome.
func (m *assembler) jumpIf(t *condition, outcome bool, label string) {
	outcome = outcome != t.negated
	switch {
	case t.left == nil:
		m.jumpOnTest(t, outcome, label)
	case outcome == (t.operator == "||"):
		m.jumpIf(t.left, outcome, label)
		m.jumpIf(t.right, outcome, label)
	default:
		past := m.newName()
		m.jumpIf(t.left, !outcome, past)
		m.jumpIf(t.right, outcome, label)
		m.generate("%s:", past)
	}
}

func (m *assembler) jumpOnTest(t *condition, outcome bool, label string) {
	isNumber := func(v value) bool { return !v.isRegister() && !m.isMemory(v) && !v.unknown }
	jump := flagJumps[t.operator]
	switch {
	case jump != "":
	case isNumber(t.x) && isNumber(t.y):
		word := map[string]string{"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "&": "and"}[t.operator]
		if (m.apply(word, t.x, t.y).n != 0) == outcome {
			m.generate("jmp %s", label)
		}
		return
	default:
		m.generateWith(map[bool]string{true: "test", false: "cmp"}[t.operator == "&"], t.x, t.y)
		if jump = unsignedJumps[t.operator]; t.x.typ != nil && t.x.typ.signed || t.y.typ != nil && t.y.typ.signed {
			jump = cmp.Or(signedJumps[t.operator], jump)
		}
	}
	if !outcome {
		jump = x86.Inverse(jump)
	}
	m.generate("%s %s", jump, label)
}
