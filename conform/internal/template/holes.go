package template

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// hole is a set of values, each as it is typed.
type hole interface {
	// size counts the values, up to MaxSize.
	size() int64
	nth(n int64) string
	// boundaries are the values at which programs tend to break, simplest first.
	boundaries() []string
	// random draws a value. The hint is a number that may mean something to the program.
	random(r *rand.Rand, hint int64) string
	// simpler lists values to try in place of one, simplest first.
	simpler(value string) []string
}

// choice is {red|green}.
type choice []string

func (c choice) size() int64                         { return int64(len(c)) }
func (c choice) nth(n int64) string                  { return c[n] }
func (c choice) boundaries() []string                { return c }
func (c choice) random(r *rand.Rand, _ int64) string { return c[r.IntN(len(c))] }
func (c choice) simpler(value string) []string       { return c[:slices.Index(c, value)] }

// numbers is {0..255}.
type numbers struct{ low, high int64 }

// limits are where a number gains a digit, or outgrows a register.
var limits = []int64{0, 1, 2, 9, 10, 99, 100, 127, 128, 255, 256, 999, 1000, 9999, 10000, 32767, 32768, 65535, 65536,
	1<<31 - 1, 1 << 31, 1<<32 - 1, 1 << 32}

func (h numbers) size() int64        { return h.high - h.low + 1 }
func (h numbers) nth(n int64) string { return decimal(h.low + n) }
func (h numbers) has(n int64) bool   { return h.low <= n && n <= h.high }

func (h numbers) boundaries() []string {
	candidates := []int64{h.low, h.low + 1, h.high - 1, h.high, -129, -32769}
	for _, limit := range limits {
		candidates = append(candidates, limit, -limit)
	}
	return h.sorted(candidates)
}

func (h numbers) random(r *rand.Rand, hint int64) string {
	var n int64
	switch r.IntN(4) {
	case 0:
		n = hint + r.Int64N(3) - 1
	case 1:
		n = r.Int64N(2 << r.IntN(16)) // short numbers are as likely as long ones
	default:
		n = h.low + r.Int64N(h.size())
	}
	if !h.has(n) {
		n = h.low + r.Int64N(h.size())
	}
	return decimal(n)
}

func (h numbers) simpler(value string) []string {
	n, _ := strconv.ParseInt(value, 10, 64) // the hole wrote it
	candidates := append([]int64{h.low, h.high, -n, n / 10, n % 256}, limits...)
	for small := range int64(20) {
		candidates = append(candidates, small)
	}
	for distance := n / 2; distance != 0; distance /= 2 {
		candidates = append(candidates, n-distance)
	}
	return h.sorted(slices.DeleteFunc(candidates, func(c int64) bool { return bySimplicity(c, n) >= 0 }))
}

// sorted writes those of the candidates that are in the range, simplest first.
func (h numbers) sorted(candidates []int64) (values []string) {
	slices.SortFunc(candidates, bySimplicity)
	for _, n := range slices.Compact(candidates) {
		if h.has(n) {
			values = append(values, decimal(n))
		}
	}
	return values
}

// bySimplicity orders numbers 0, 1, -1, 2, -2.
func bySimplicity(a, b int64) int {
	return cmp.Or(cmp.Compare(max(a, -a), max(b, -b)), cmp.Compare(b, a))
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

// text is {text 20}: up to so many printable characters. Its boundaries also
// hold lines that are too long.
type text int

const printable = '~' - ' ' + 1

func (h text) size() int64 {
	size := int64(1)
	for range h {
		size = min(size*printable+1, MaxSize)
	}
	return size
}

func (h text) nth(n int64) string {
	var chars []byte
	for ; n > 0; n = (n - 1) / printable {
		chars = append(chars, byte(' '+(n-1)%printable))
	}
	return string(chars)
}

func (h text) boundaries() []string {
	const pastAnyBuffer = 260 // DOS counts a line's length in a byte
	values := []string{"", "a", "z", "A", "Z", "0", "9", " ", "$", "-", "@", "[", "`", "{", "~"}
	for _, sample := range []string{"ab", "aba", "a b", "Hello, World 42"} {
		values = append(values, sample[:min(len(sample), int(h))])
	}
	for _, length := range []int{int(h) - 1, int(h), int(h) + 1, int(h) + pastAnyBuffer} {
		values = append(values, strings.Repeat("a", length), strings.Repeat("9", length))
	}
	return values
}

var alphabets = []string{"ab", "0123456789", "abcdefghijklmnopqrstuvwxyz ", "aeiouAEIOUxyzXYZ019 .,-"}

func (h text) random(r *rand.Rand, _ int64) string {
	chars := make([]byte, r.IntN(int(h)+1))
	alphabet := alphabets[r.IntN(len(alphabets))]
	anyCharacter := r.IntN(3) == 0
	for i := range chars {
		chars[i] = alphabet[r.IntN(len(alphabet))]
		if anyCharacter {
			chars[i] = byte(' ' + r.IntN(printable))
		}
	}
	return string(chars)
}

// vary changes one character, or adds one, so that a word can be found letter by letter.
func (h text) vary(r *rand.Rand, value string) string {
	char := string(rune(' ' + r.IntN(printable)))
	at := r.IntN(len(value) + 1)
	switch {
	case at < len(value):
		return value[:at] + char + value[at+1:]
	case at < int(h):
		return value + char
	}
	return value[:at-1]
}

func (h text) simpler(value string) (values []string) {
	for cut := len(value); cut > 0; cut /= 2 {
		for at := 0; at+cut <= len(value); at += cut {
			values = append(values, value[:at]+value[at+cut:])
		}
	}
	for at := range len(value) {
		if value[at] != 'a' {
			values = append(values, value[:at]+"a"+value[at+1:])
		}
	}
	return slices.Compact(values)
}
