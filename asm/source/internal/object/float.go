package object

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"com86/asm/source/internal/scan"
)

// Float reads a datum such as -1.5e3, if one comes next, and adds it in the 8087's format.
func (a *Assembly) Float(c *scan.Cursor, d *Data, size int) bool {
	sign, skip := "", 0
	if first := c.Peek().Key; first == "-" || first == "+" {
		sign, skip = first, 1
	}
	t := c.Ahead(skip)
	isFloat := strings.Contains(t.Key, ".") || a.LikeNASM && strings.Contains(t.Key, "e") && strings.Trim(t.Key, "0123456789+-") == "e"
	if t.Kind != scan.Number || !isFloat {
		return false
	}
	for range skip + 1 {
		c.Next()
	}
	const longest = 100
	text := sign + strings.ReplaceAll(t.Key, "_", "")
	n, err := strconv.ParseFloat(text, min(8*size, 64))
	switch {
	case size < 4:
		a.Failf(t.Span, "a number with a fraction needs DD, DQ or DT")
	case err != nil || len(text) > longest:
		a.Failf(t.Span, "%.40s is not a number that fits", t.Text)
	case size == 4:
		d.Number(int64(math.Float32bits(float32(n))), size)
	case size == 8:
		d.Number(int64(math.Float64bits(n)), size)
	default:
		extended(d, text, n)
	}
	return true
}

// extended adds the ten bytes of a number, which has more digits than its approximation.
func extended(d *Data, text string, approximation float64) {
	const bias, signBit = 16382, 0x8000
	var mantissa uint64
	exponent := 0
	if approximation != 0 {
		exact, _ := new(big.Float).SetPrec(64).SetString(text) // it has been parsed before
		exponent = exact.Abs(exact).MantExp(exact) + bias
		mantissa, _ = exact.SetMantExp(exact, 64).Uint64()
	}
	if math.Signbit(approximation) {
		exponent |= signBit
	}
	d.Number(int64(mantissa), 8)
	d.Number(int64(exponent), 2)
}
