package scan

import "context"

// The limits that the manual states.
const (
	MaxLines      = 500_000
	MaxLineLength = 256 << 10
	// MaxNesting is for includes, macros and brackets together.
	MaxNesting  = 200
	MaxPasses   = 50
	MaxMessages = 100
	// MaxExpansion is for the text that macros and repeats make in one pass, and MaxWork for all that
	// is read in all passes. Both are in bytes, and each line counts for lineCost more.
	MaxExpansion = 16 << 20
	MaxWork      = 128 << 20
	lineCost     = 16
)

// Budget ends an assembly that goes past a limit, or whose context has ended.
type Budget struct {
	Log
	Context context.Context
	// OverLimit says that a limit on work has ended the assembly.
	OverLimit bool

	expansion, work, depth, calls int
}

// BeginPass forgets the messages and the expansions of the last pass.
func (b *Budget) BeginPass() {
	b.Reset()
	b.expansion, b.depth = 0, 0
}

// Visit makes a line the current one.
func (b *Budget) Visit(line *Line) {
	b.Line = line
	b.CheckLength(len(line.Text))
	b.Work(len(line.Text))
}

// CheckLength refuses a line that has become too long.
func (b *Budget) CheckLength(length int) {
	if length > MaxLineLength {
		b.Fatalf(Span{}, "this line is, or grows to be, longer than %d KiB, which is the limit", MaxLineLength>>10)
	}
}

// Work counts a line's worth of bytes that are read or searched.
func (b *Budget) Work(bytes int) {
	if b.work += bytes + lineCost; b.work > MaxWork {
		b.OverLimit = true
		b.Fatalf(Span{}, "all passes over the source together read more than %d MiB, which is the limit", MaxWork>>20)
	}
	if b.calls++; b.calls%4096 == 0 && b.Context.Err() != nil {
		b.Fatalf(Span{}, "%v", b.Context.Err())
	}
}

// Expand counts a line's worth of bytes that a macro or a repeat makes.
func (b *Budget) Expand(bytes int) {
	if b.expansion += bytes + lineCost; b.expansion > MaxExpansion {
		b.OverLimit = true
		b.Fatalf(Span{}, "macros and repeats make more than %d MiB of text, which is the limit; does this one end?", MaxExpansion>>20)
	}
	b.Work(bytes)
}

// Enter goes one level deeper, until [Budget.Leave].
func (b *Budget) Enter() {
	if b.depth++; b.depth > MaxNesting {
		b.Fatalf(Span{}, "includes, macros and brackets go more than %d deep, which is the limit; does one lead back to itself?", MaxNesting)
	}
}

// Leave ends what [Budget.Enter] has begun.
func (b *Budget) Leave() { b.depth-- }

// Size is what some lines count for.
func Size(lines []*Line) (size int) {
	for _, line := range lines {
		size += len(line.Text) + lineCost
	}
	return size
}
