package nasm

import (
	"cmp"
	"slices"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/object"
	"com86/asm/source/internal/scan"
)

// value is a sum of a number, of labels, and of registers with their factors.
type value struct {
	n int64
	// weight is how often n has the address of a section in it. Only with none is it a mere number.
	weight int64
	// label is one of those that were added.
	label *object.Label
	// factors are for the word registers, by their numbers.
	factors [8]int8
	unknown bool
}

func (v value) hasRegisters() bool { return v.factors != [8]int8{} }

func addressOf(l *object.Label) value {
	if l.Section.Fixed {
		return value{n: int64(l.Address())}
	}
	return value{n: int64(l.Address()), weight: 1, label: l}
}

func (v value) times(factor int64) value {
	v.n, v.weight = v.n*factor, v.weight*factor
	for i := range v.factors {
		v.factors[i] *= int8(factor)
	}
	return v
}

func (v value) plus(other value) value {
	if v.weight <= 0 {
		v.label = other.label
	}
	v.n, v.weight, v.unknown = v.n+other.n, v.weight+other.weight, v.unknown || other.unknown
	for i := range v.factors {
		v.factors[i] += other.factors[i]
	}
	if v.weight == 0 {
		v.label = nil
	}
	return v
}

func precedence(operator string) int {
	switch operator {
	case "||":
		return 1
	case "^^":
		return 2
	case "&&":
		return 3
	case "=", "==", "!=", "<>", "<", "<=", ">", ">=", "<=>":
		return 4
	case "|":
		return 5
	case "^":
		return 6
	case "&":
		return 7
	case "<<", ">>", "<<<", ">>>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "//", "%", "%%":
		return 10
	}
	return 0
}

func (n *assembler) expression(c *scan.Cursor) value {
	n.Enter()
	defer n.Leave()
	v := n.binary(c, 1)
	if !c.Take("?") {
		return v
	}
	yes := n.expression(c)
	n.Expect(c, ":")
	if no := n.expression(c); v.n == 0 {
		yes = no
	}
	yes.unknown = yes.unknown || v.unknown
	return yes
}

// constant reads an expression with no register in it.
func (n *assembler) constant(c *scan.Cursor) value {
	first := c.Peek()
	v := n.expression(c)
	if v.hasRegisters() {
		n.Failf(c.Since(first), "a register has no value until the program runs, and a number is needed here")
	}
	if v.unknown {
		v.n = 0
	}
	return v
}

func (n *assembler) binary(c *scan.Cursor, least int) value {
	first := c.Peek()
	v := n.unary(c)
	for precedence(c.Peek().Key) >= least {
		operator := c.Next()
		if next := c.Peek(); operator.Key == "//" && next.Kind == scan.Name && n.symbols[n.fullName(next)] == nil {
			n.Unexpected(operator, "a comma or the end of the line")
		}
		other := n.binary(c, precedence(operator.Key)+1)
		v = n.apply(operator.Key, v, other, c.Since(first))
	}
	return v
}

func (n *assembler) apply(operator string, x, y value, at scan.Span) value {
	isNumber := func(v value) bool { return v.weight == 0 && !v.hasRegisters() }
	switch unknown := x.unknown || y.unknown; {
	case operator == "+":
		return x.plus(y)
	case operator == "-":
		return x.plus(y.times(-1))
	case operator == "*" && isNumber(y) && !unknown:
		return x.times(y.n)
	case operator == "*" && isNumber(x) && !unknown:
		return y.times(x.n)
	case unknown:
		return value{unknown: true}
	case x.hasRegisters() || y.hasRegisters():
		n.BadAddress(at)
	case y.n == 0 && (operator[0] == '/' || operator[0] == '%'):
		n.Errorf(at, "this divides by zero")
		return value{unknown: true}
	}
	return value{n: calculate(operator, x.n, y.n)}
}

func calculate(operator string, x, y int64) int64 {
	switch shift := y & 63; operator {
	case "*":
		return x * y
	case "/":
		return int64(uint64(x) / uint64(y))
	case "%":
		return int64(uint64(x) % uint64(y))
	case "//":
		return x / y
	case "%%":
		return x % y
	case "<<", "<<<":
		return x << shift
	case ">>":
		return int64(uint64(x) >> shift)
	case ">>>":
		return x >> shift
	case "&":
		return x & y
	case "|":
		return x | y
	case "^":
		return x ^ y
	case "<=>":
		return int64(cmp.Compare(x, y))
	case "||":
		return truth(x != 0 || y != 0)
	case "&&":
		return truth(x != 0 && y != 0)
	case "^^":
		return truth((x != 0) != (y != 0))
	}
	return truth(map[string]bool{"=": x == y, "==": x == y, "!=": x != y, "<>": x != y, "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y}[operator])
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func (n *assembler) unary(c *scan.Cursor) value {
	operator := c.Peek()
	if !slices.Contains([]string{"-", "+", "~", "!"}, operator.Key) {
		return n.primary(c)
	}
	c.Next()
	n.Enter()
	defer n.Leave()
	v := n.unary(c)
	switch operator.Key {
	case "-":
		return v.times(-1)
	case "~":
		return n.apply("^", v, value{n: -1}, c.Since(operator))
	case "!":
		return n.apply("=", v, value{}, c.Since(operator))
	}
	return v
}

func (n *assembler) primary(c *scan.Cursor) (v value) {
	switch t := c.Next(); {
	case t.Kind == scan.Number:
		v.n = n.number(t)
	case t.Kind == scan.String:
		text := n.bytesOf(t)
		for i := range min(len(text), 8) {
			v.n |= int64(text[i]) << (8 * i)
		}
	case t.Kind == scan.Name:
		return n.name(c, t)
	case t.Key == "(":
		v = n.expression(c)
		n.Expect(c, ")")
	case t.Key == "$":
		return addressOf(n.Here())
	case t.Key == "$$":
		return addressOf(&object.Label{Section: n.Section})
	case t.Key == "%!":
		n.Failf(t.Span, noEnvironment)
	case t.Key == "%" && (c.Peek().Kind == scan.Name || c.Peek().Key == "("):
		n.Failf(t.To(c.Peek().Span), "com86 has no %%%s here. If NASM has, %s", c.Peek().Text, object.UseNASM)
	default:
		n.Unexpected(t, "a value")
	}
	return v
}

func (n *assembler) name(c *scan.Cursor, t scan.Token) (v value) {
	register, isRegister := object.Register(t.Key)
	switch {
	case isRegister && (register.Kind != x86.Register || register.Width != x86.Word):
		n.BadAddress(t.Span)
	case isRegister:
		v.factors[register.Register] = 1
		return v
	case t.Key == "seg":
		n.Failf(t.Span, "a flat binary has no segments to name; all of a .COM is in CS")
	case t.Key == "offset" && c.Peek().Kind == scan.Name:
		n.Failf(t.Span, "NASM has no OFFSET, since a name alone is its address; leave it out")
	case t.Key == "ptr" && (c.Peek().Kind == scan.Name || c.Peek().Key == "["):
		n.Failf(t.Span, "NASM has no PTR; leave it out, as in `byte [bx]`")
	}
	return n.lookUp(t)
}
