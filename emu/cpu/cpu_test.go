package cpu_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "com86/asm"
	"com86/emu/cpu"
)

const segment = 0x1000

func at(offset uint16) cpu.Address { return cpu.Address{Segment: segment, Offset: offset} }

func loadBytes(model cpu.Model, code []byte) *cpu.CPU {
	c := cpu.New(model)
	for _, r := range []cpu.Reg16{cpu.CS, cpu.DS, cpu.ES, cpu.SS} {
		c.SetReg(r, segment)
	}
	c.IP = Origin
	c.Write(at(Origin).Linear(), code)
	return c
}

// load assembles a program that ends in HLT. Every vector leads to a handler
// that appends the interrupted IP to a log at BP.
func load(t testing.TB, model cpu.Model, body func(a *Assembler)) (c *cpu.CPU, interrupted func() []uint16) {
	a := New()
	body(a)
	a.Hlt()
	a.Label("handler")
	a.Pop(Word(BP))
	a.Push(Word(BP))
	a.Lea(BP, Mem(BP, 2))
	a.Iret()
	program, err := a.Assemble()
	require.NoError(t, err)
	c = loadBytes(model, program.Image)
	handler, _ := program.Address("handler")
	for vector := range uint16(256) {
		c.PokeWord(cpu.Address{Offset: 4 * vector}, handler)
		c.PokeWord(cpu.Address{Offset: 4*vector + 2}, segment)
	}
	const log = 0x8000
	c.SetReg(cpu.BP, log)
	return c, func() (offsets []uint16) {
		for entry := uint16(log); entry < c.Reg(cpu.BP); entry += 2 {
			offsets = append(offsets, c.PeekWord(at(entry))-Origin)
		}
		return offsets
	}
}

func runToHalt(t testing.TB, c *cpu.CPU) {
	t.Helper()
	require.NoError(t, c.Run(1_000_000))
	require.True(t, c.Halted())
}

func TestTrapFlag(t *testing.T) {
	c, interrupted := load(t, cpu.Strict8086, func(a *Assembler) {
		a.Mov(AX, cpu.TF) // 0
		a.Push(AX)        // 3
		a.Popf()          // 4: sets TF, and is not itself trapped
		a.Push(SS)        // 5
		a.Pop(SS)         // 6: holds the trap off
		a.Push(BX)        // 7
		a.Popf()          // 8: clears TF, and is still trapped
		a.Nop()           // 9
	})
	runToHalt(t, c)
	assert.Equal(t, []uint16{6, 8, 9}, interrupted())
}

func TestInterruptDelay(t *testing.T) {
	for name, test := range map[string]struct {
		after func(a *Assembler)
		want  []uint16
	}{
		"one instruction after STI": {func(a *Assembler) { a.Nop() }, []uint16{4}},
		"not between SS and SP":     {func(a *Assembler) { a.Mov(SS, AX); a.Mov(SP, 0x7000) }, []uint16{8}},
		"never between STI and CLI": {func(a *Assembler) { a.Cli() }, nil},
		"STI then HLT wakes":        {func(a *Assembler) { a.Hlt() }, []uint16{4}},
	} {
		c, interrupted := load(t, cpu.Strict8086, func(a *Assembler) {
			a.Mov(AX, SS)
			a.Sti()
			test.after(a)
			a.Nop()
		})
		c.Request(8)
		runToHalt(t, c)
		assert.Equal(t, test.want, interrupted(), name)
	}
}

func TestHaltLastsUntilAnInterrupt(t *testing.T) {
	c, interrupted := load(t, cpu.Strict8086, func(a *Assembler) { a.Sti(); a.Hlt(); a.Inc(AX) })
	runToHalt(t, c)
	runToHalt(t, c)
	assert.EqualValues(t, 2, c.Steps())
	c.Request(8)
	runToHalt(t, c)
	assert.Equal(t, []uint16{2}, interrupted())
	assert.EqualValues(t, 1, c.Reg(cpu.AX))
}

func TestInterruptedRepeat(t *testing.T) {
	// The chip resumes at the last prefix, and so copies only one more byte.
	for model, wantCopied := range map[cpu.Model]uint16{cpu.Strict8086: 100, cpu.Silicon8086: 11} {
		c, interrupted := load(t, model, func(a *Assembler) {
			a.Sti()
			a.Mov(CX, 100)
			a.Mov(DI, 0x4000)
			a.Rep().Seg(CS).Movsb()
		})
		require.NoError(t, c.Run(3+10))
		assert.EqualValues(t, 90, c.Reg(cpu.CX))
		c.Request(8)
		runToHalt(t, c)
		assert.Len(t, interrupted(), 1)
		assert.Equal(t, wantCopied, c.Reg(cpu.SI))
	}
}

func TestInterruptedCompare(t *testing.T) {
	for model, wantCompared := range map[cpu.Model]uint16{cpu.Strict8086: 100, cpu.Silicon8086: 11} {
		c, interrupted := load(t, model, func(a *Assembler) {
			a.Sti()
			a.Mov(CX, 100)
			a.Mov(SI, 0x4000)
			a.Mov(DI, SI)
			a.Repe().Seg(ES).Cmpsb()
		})
		require.NoError(t, c.Run(4+10))
		assert.EqualValues(t, 90, c.Reg(cpu.CX))
		c.Request(8)
		runToHalt(t, c)
		assert.Len(t, interrupted(), 1)
		assert.Equal(t, wantCompared, c.Reg(cpu.SI)-0x4000)
	}
}

func TestOverlappingCopySmears(t *testing.T) {
	c, _ := load(t, cpu.Strict8086, func(a *Assembler) {
		a.Mov(SI, 0x4000)
		a.Mov(Byte(SI), 7)
		a.Lea(DI, Mem(SI, 1))
		a.Mov(CX, 50)
		a.Rep().Movsb()
	})
	runToHalt(t, c)
	assert.EqualValues(t, 7, c.Peek(at(0x4000+50)))
}

func TestCodeThatRewritesItself(t *testing.T) {
	twice := func(original, patch func(a *Assembler)) uint16 {
		c, _ := load(t, cpu.Strict8086, func(a *Assembler) {
			a.Mov(DX, 2)
			a.Label("here")
			original(a)
			patch(a)
			a.Dec(DX)
			a.Jnz("here")
		})
		runToHalt(t, c)
		return c.Reg(cpu.AX)
	}
	add := func(a *Assembler) { a.Add(AX, 0x100) }
	assert.EqualValues(t, 0x0305, twice(add, func(a *Assembler) { a.Mov(Word("here", 1), 0x205) }), "an immediate")
	assert.EqualValues(t, 0, twice(add, func(a *Assembler) { a.Mov(Byte("here"), 0x2D) }), "ADD to SUB")
	assert.EqualValues(t, 0x0103, twice(add, func(a *Assembler) {
		a.Xchg(AX, BX)
		a.Mov(AL, 0x40)
		a.Mov(DI, "here")
		a.Mov(CX, 3)
		a.Rep().Stosb()
		a.Xchg(AX, BX)
	}), "one instruction to three")
	assert.EqualValues(t, 1, twice(func(a *Assembler) { a.Jmp("over"); a.Inc(AX); a.Label("over") },
		func(a *Assembler) { a.Mov(Byte("here", 1), 0) }), "a jump's distance")
	assert.EqualValues(t, 2, twice(func(a *Assembler) { a.Mov(Byte("next"), 0x40); a.Label("next"); a.Nop() },
		func(*Assembler) {}), "the very next instruction")
}

func TestStrictModelsNameTheProcessor(t *testing.T) {
	for code, needs := range map[string]string{
		"\x60": "186", "\x6A\x01": "186", "\xC1\xE0\x04": "186", "\xC8\x00\x00\x00": "186", "\x26\x6C": "186",
		"\x63\xC0": "286", "\x0F\x01\xE0": "286", "\x0F\x84\x00\x00": "386", "\x66\x40": "386", "\x8E\xE0": "386",
		"\x0F\xB6\xC0": "386", "\x0F\xC8": "486", "\x0F\x31": "Pentium", "\x0F\x44\xC0": "later Pentium", "\x0F\x0B": "",
		"\xD9\xE8": "8087", "\x8E\xC8": "", "\xFF\xF8": "", "\xD0\xF0": "", "\x8D\xC0": "",
		"\xFE\xD0": "", "\xFE\x18": "", "\xFE\xE0": "", "\xFE\x28": "", "\xFE\xF0": "", "\xFE\xF8": "",
	} {
		for _, model := range []cpu.Model{cpu.Strict8086, cpu.Intel186, cpu.Extended8086} {
			c := loadBytes(model, []byte(code))
			var refused *cpu.OpcodeError
			isLongBranch := code[:min(len(code), 2)] == "\x0F\x84"
			if err := c.Run(1); needs == "186" && model != cpu.Strict8086 || isLongBranch && model == cpu.Extended8086 {
				require.NoError(t, err)
			} else if assert.ErrorAs(t, err, &refused, "% X", code) {
				assert.Equal(t, needs, refused.Needs, "% X", code)
				assert.EqualValues(t, Origin, c.IP)
			}
		}
	}
}

func TestTheExtended8086MasksOnlyTheShiftCountsThatAn8086Lacks(t *testing.T) {
	const movAX1, movCL33 = "\xB8\x01\x00", "\xB1\x21"
	for shift, want := range map[string]uint16{"\xD3\xE0": 0, "\xC1\xE0\x21": 2} {
		c := loadBytes(cpu.Extended8086, []byte(movAX1+movCL33+shift))
		require.NoError(t, c.Run(3))
		assert.Equal(t, want, c.Reg(cpu.AX), "% X", shift)
	}
}

func TestWhatTheVectorsLack(t *testing.T) {
	for name, code := range map[string]string{"POP CS": "\x50\x0F", "MOV CS": "\x90\x8E\xC8"} {
		c := loadBytes(cpu.Silicon8086, []byte(code))
		c.SetReg(cpu.AX, 0x2000)
		c.Write(0x20100, []byte{0x90, 0x90, 0x90, 0xF4})
		runToHalt(t, c)
		assert.Equal(t, []uint16{0x2000, 0x104}, []uint16{c.Reg(cpu.CS), c.IP}, name)
	}
	c, _ := load(t, cpu.Strict8086, func(a *Assembler) { a.Wait(); a.Lock().Inc(Word(0x4000)) })
	runToHalt(t, c)
	assert.EqualValues(t, 1, c.PeekWord(at(0x4000)))
}

func TestLongRunsOfPrefixes(t *testing.T) {
	c := loadBytes(cpu.Strict8086, append(bytes.Repeat([]byte{0x26}, 300), 0x74, 0x01, 0x40, 0xF4))
	runToHalt(t, c)
	assert.EqualValues(t, 1, c.Reg(cpu.AX))

	c.Wake()
	c.Write(at(0).Linear(), bytes.Repeat([]byte{0xF3}, 1<<16))
	require.NoError(t, c.Run(100_000), "endless prefixes spend the budget")
	assert.False(t, c.Halted())
}

func TestCodeThatGoesBackAndForth(t *testing.T) {
	c, _ := load(t, cpu.Strict8086, func(a *Assembler) {
		a.Mov(CX, 6)
		a.Label("here")
		a.Add(AX, 0x100)
		a.Xor(Byte("here"), 0x28) // ADD to SUB and back
		a.Shl(Byte("here", 2), 1)
		a.Loop("here")
	})
	runToHalt(t, c)
	assert.EqualValues(t, (1-2+4-8+16-32)*0x100, int16(c.Reg(cpu.AX)))
}

// countingObserver only turns the observed path on.
type countingObserver struct{ steps int }

func (o *countingObserver) Observe(step *cpu.Step) error {
	o.steps++
	step.Dismiss = true
	return nil
}

// checkSameRun runs bytes four ways: freely, observed, through snapshots into
// another CPU, and a step at a time with every op decoded afresh.
func checkSameRun(t *testing.T, code []byte) {
	const steps = 600
	// Junk that is tiled over a small area keeps jumping into itself and writing over itself.
	code = bytes.Repeat(code, 1+0x3000/len(code))[:0x3000]
	free := loadBytes(cpu.Silicon8086, code)
	start := free.Snapshot()
	err := free.Run(steps)

	observed := cpu.New(cpu.Silicon8086)
	observed.Observer = &countingObserver{}
	observed.Restore(start)
	require.Equal(t, err, observed.Run(steps))
	require.Equal(t, free.Fingerprint(), observed.Fingerprint(), "observed")

	pair, latest := []*cpu.CPU{observed, cpu.New(cpu.Silicon8086)}, start
	observed.Observer = nil
	for i := range steps / 50 {
		pair[i%2].Restore(latest)
		_ = pair[i%2].Run(50)
		latest = pair[i%2].Snapshot()
	}
	observed.Restore(latest)
	require.Equal(t, free.Fingerprint(), observed.Fingerprint(), "through snapshots")

	observed.Restore(start)
	for range steps {
		observed.Flush()
		_ = observed.Run(1)
	}
	require.Equal(t, free.Fingerprint(), observed.Fingerprint(), "without the cache")
}

// tame replaces what would end a run of junk early or leave its segment. It also
// drops REP, whose effect on its own bytes depends on when it is interrupted.
func tame(code []byte) []byte {
	code = bytes.Clone(code)
	for i, b := range code {
		if bytes.IndexByte([]byte("\xF4\xF2\xF3\x0F\x07\x17\x1F\x8E\x9A\xEA\xC4\xC5\xC8\xC9\xCA\xCB\xCC\xCD\xCE\xCF"), b) >= 0 {
			code[i] = 0x01
		}
	}
	return code
}

func TestCacheAndSnapshotsChangeNothing(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	for range 300 {
		code := make([]byte, 200)
		_, _ = random.Read(code)
		checkSameRun(t, tame(code))
	}
}

func TestMoreCodeThanTheCacheHolds(t *testing.T) {
	c := loadBytes(cpu.Strict8086, nil)
	c.Write(at(0).Linear(), bytes.Repeat([]byte{0x40}, 1<<16))
	require.NoError(t, c.Run(200_000))
	assert.EqualValues(t, 200_000%65536, c.Reg(cpu.AX))
}

func TestNoAllocations(t *testing.T) {
	c, _ := load(t, cpu.Strict8086, func(a *Assembler) {
		a.Label("again")
		a.Add(Word(0x4000), AX)
		a.Xor(Byte("again"), 0x30)
		a.Pushf()
		a.Popf()
		a.Mov(CX, 4)
		a.Mov(DI, 0x5000)
		a.Rep().Stosw()
		a.Jmp("again")
	})
	for _, observer := range []cpu.Observer{nil, &countingObserver{}} {
		c.Observer = observer
		assert.Zero(t, testing.AllocsPerRun(5, func() { _ = c.Run(100_000) }))
	}
}

func TestCommonLoopCallsNothing(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", "-o", filepath.Join(t.TempDir(), "cpu.a"), ".")
	listing, err := build.CombinedOutput()
	require.NoError(t, err, "%s", listing)
	for _, mode := range []string{"[0]bool", "[2]bool"} { // quick and watched
		_, body, found := bytes.Cut(listing, []byte("runCommon[go.shape."+mode+"] STEXT"))
		require.True(t, found)
		body, _, _ = bytes.Cut(body, []byte(" STEXT"))
		assert.NotContains(t, string(body), "CALL\tcom86", "a helper has outgrown the inlining budget on %s", runtime.GOARCH)
	}
}

func Example() {
	c := cpu.New(cpu.Strict8086)
	c.Write(0, []byte{0xB0, 6, 0xB3, 7, 0xF6, 0xE3, 0xF4}) // mov al,6; mov bl,7; mul bl; hlt
	if err := c.Run(100); err != nil {
		fmt.Println(err)
	}
	fmt.Println(c.Reg(cpu.AX), c.Steps())
	// Output: 42 4
}

func TestLargeArraysStartOnACacheLine(t *testing.T) {
	assert.Zero(t, cpu.OffsetOfMemory%64, "adjust cacheLinePadding")
}
