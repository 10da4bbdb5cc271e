package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Condition is comparisons, joined by `and` and `or`. A nil one always holds.
type Condition struct {
	symbols *Symbols
	text    string
	// It holds if all the comparisons of one alternative do.
	alternatives [][]comparison
}

type comparison struct {
	left, right operand
	isSigned    bool
	// wanted has the results of [cmp.Compare] for which it holds.
	wanted []int
}

var relations = map[string][]int{"==": {0}, "=": {0}, "!=": {-1, 1}, "<>": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}

// ParseCondition reads one such as `cx == 3 and total > 100`.
func (s *Symbols) ParseCondition(text string) (*Condition, error) {
	t, err := tokenize(text)
	if err != nil {
		return nil, err
	}
	c := &Condition{symbols: s, text: strings.TrimSpace(text)}
	var all []comparison
	for {
		one, err := s.parseComparison(&t)
		if err != nil {
			return nil, err
		}
		if all = append(all, one); t.take("and", "&&") != "" {
			continue
		}
		c.alternatives, all = append(c.alternatives, all), nil
		if len(t) == 0 {
			return c, nil
		} else if t.take("or", "||") == "" {
			return nil, fmt.Errorf("only `and` or `or` can follow a comparison, not %.40q", t[0])
		}
	}
}

func (s *Symbols) parseComparison(t *tokens) (c comparison, err error) {
	c.isSigned = t.take("signed") != ""
	if c.left, err = s.parseOperand(t); err != nil {
		return c, err
	}
	if c.wanted = relations[t.take("==", "=", "!=", "<>", "<", "<=", ">", ">=")]; c.wanted == nil {
		return c, fmt.Errorf("one of == != < <= > >= must follow %s, as in cx == 3", c.left.text)
	}
	if c.right, err = s.parseOperand(t); err != nil {
		return c, err
	}
	if c.left.bits == 0 { // so that any number is on the right
		c.left, c.right, c.wanted = c.right, c.left, slices.Clone(c.wanted)
		for i := range c.wanted {
			c.wanted[i] = -c.wanted[i]
		}
	}
	c.isSigned = c.isSigned || c.left.isSigned() || c.right.isSigned()
	switch {
	case c.left.bits == 0:
		return c, errors.New("a comparison needs a register, a variable or a place in memory; write the byte at an address as [1A0h]")
	case c.right.bits > 0:
		return c, nil
	}
	// Without a sign, `< 0` could never hold, and `>= 0` never fail.
	asksForSign := c.right.number == 0 && slices.Contains(c.wanted, 0) == slices.Contains(c.wanted, 1)
	c.isSigned = c.isSigned || c.right.number < 0 || asksForSign
	return c, checkFit(c.right.number, c.left)
}

func (c *Condition) String() string { return c.text }

func (c *Condition) holds() bool {
	return c == nil || slices.ContainsFunc(c.alternatives, func(all []comparison) bool {
		return !slices.ContainsFunc(all, c.fails)
	})
}

func (c *Condition) fails(one comparison) bool {
	value := func(o operand) int64 {
		number, bits := c.symbols.valueOf(o), cmp.Or(o.bits, one.left.bits)
		if one.isSigned && bits > 1 { // a flag has no sign
			return signExtend(number, bits)
		}
		return number
	}
	return !slices.Contains(one.wanted, cmp.Compare(value(one.left), value(one.right)))
}
