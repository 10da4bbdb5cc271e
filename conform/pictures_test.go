package conform_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"com86/conform"
	"com86/internal/result"
	"com86/internal/testkit"
)

const (
	inText   = "mov ax, 0B800h / mov es, ax / "
	inPixels = "mov ax, 13h / int 10h / mov ax, 0A000h / mov es, ax / "
	retrace  = "mov dx, 3DAh / .a: in al, dx / test al, 8 / jnz .a / .b: in al, dx / test al, 8 / jz .b / "
)

// pair is two programs that differ in one piece of their source.
type pair struct{ source, older, newer string }

func (p pair) compare(t *testing.T, options conform.SearchOptions) *conform.SearchReport {
	t.Helper()
	return compareSources(t, fmt.Sprintf(p.source, p.older), fmt.Sprintf(p.source, p.newer), options)
}

var quickly = conform.SearchOptions{Keys: keysOf("a\x1b"), MaxInputs: 2000}

func TestPicturesThatAreOverByTheNextInputAreCompared(t *testing.T) {
	const flash = inText + awaitKey + "mov byte [es:0], %s / mov byte [es:0], ' ' / ret"
	for name, p := range map[string]pair{
		"an intro": {inPixels + "mov bp, 20 / frame: xor di, di / pixel: lea ax, [di+bp] / %s / stosb / cmp di, 320 / jb pixel / hlt / dec bp / jnz frame / " +
			"mov ax, 3 / int 10h / ret", "nop", "xor al, al"},
		"one frame":             {inText + "mov cx, 30 / frame: mov al, cl / %s / mov [es:0], al / hlt / loop frame / mov byte [es:0], ' ' / ret", "nop", "cmp cl, 9 / jne $+4 / mov al, 1"},
		"a message":             {flash, "'Y' / hlt / hlt", "'N' / hlt / hlt"},
		"a message of no pause": {flash, "'Y' / times 9 hlt", "'Y'"},
		"a delay by counting":   {flash, "'Y' / xor cx, cx / times 9 loop $", "'N' / xor cx, cx / times 9 loop $"},
		"a fade":                {inPixels + "mov cx, 20 / frame: " + retrace + "mov dx, 3C8h / mov al, 0 / out dx, al / inc dx / mov al, cl / %s / times 3 out dx, al / loop frame / mov ax, 3 / int 10h / ret", "nop", "shr al, 1"},
		"an endless effect":     {inPixels + "again: mov ax, di / add al, ah / %s / stosb / jmp again", "nop", "xor al, al"},
		"a moving texture": {inPixels + "frame: " + retrace + "xor di, di / pixel: lea ax, [di+bx] / stosb / cmp di, 3200 / jb pixel / %s / mov ah, 1 / int 16h / jz frame / ret",
			"inc bx", "dec bx"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, result.Difference, onlyFinding(t, p.compare(t, quickly)).Kind)
		})
	}
}

func TestWhatLooksTheSameIsTheSame(t *testing.T) {
	const cell = inText + "mov word [es:2], %s / " + awaitKey + "ret"
	for name, p := range map[string]pair{
		"a zero for a space":      {cell, "0720h", "0"},
		"a block for a ground":    {cell, "1720h", "01DBh"},
		"a letter of no contrast": {cell, "4420h", "4400h+'x'"},
		"two numbers of a colour": {inPixels + "mov byte [es:5], %s / " + awaitKey + "ret", "15", "31"},
		"another order":           {inPixels + "mov al, 4 / mov cx, 3000 / %s / rep stosb / cld / " + awaitKey + "ret", "xor di, di", "std / mov di, 2999"},
		"less computing":          {inText + "mov bp, 9 / frame: mov cx, %s / loop $ / inc byte [es:0] / hlt / dec bp / jnz frame / ret", "9000", "1"},
	} {
		report := p.compare(t, quickly)
		assert.Equal(t, conform.Proved, report.Verdict, "%s: %v %v", name, report.Unclosed, report.Findings)
	}
}

func TestAFasterAnimationDoesNotDiffer(t *testing.T) {
	testkit.Slow(t)
	p := pair{inPixels + "xor di, di / xor bx, bx / pixel: mov al, bl / %s / stosb / test di, di / jnz pixel / inc bx / in al, 60h / dec al / jnz pixel / ret", "nop", ""}
	report := p.compare(t, quickly)
	assert.Equal(t, conform.Undecided, report.Verdict, report.Findings)
	assert.Regexp(t, `the first \d+ pictures are the same`, report.Unclosed)
}

func TestAnAnimationIsNoHangWhileItChanges(t *testing.T) {
	const frames = inText + "again: %s / mov cx, 5 / nap: hlt / loop nap / jmp again"
	report := huntSource(t, fmt.Sprintf(frames, "inc byte [es:0]"), quickly)
	assert.Equal(t, conform.Undecided, report.Verdict, report.Findings)
	assert.Equal(t, result.Hang, onlyFinding(t, huntSource(t, "mov ah, 86h / mov cx, 100 / int 15h / jmp 100h", quickly)).Kind)
}

func TestAnIntendedFaultCanBeAllowed(t *testing.T) {
	const source = awaitKey + "cmp al, 'a' / jne other / jmp $ / other: xor cx, cx / div cx"
	options := quickly
	options.Allow = []result.Kind{result.Hang}
	assert.Equal(t, result.Crash, onlyFinding(t, huntSource(t, source, options)).Kind)
	options.Allow = append(options.Allow, result.Crash)
	assert.Equal(t, conform.Proved, huntSource(t, source, options).Verdict)
}

func TestTheScreenJudgeSeesNothingElse(t *testing.T) {
	options := quickly
	options.Judge = conform.JudgeScreen
	p := pair{"mov ax, 0E41h / int 10h / %s / int 21h", "mov ax, 4C00h", "mov ax, 0E07h / int 10h / mov dx, 388h / out dx, al / mov ax, 4C01h"}
	assert.Equal(t, conform.Proved, p.compare(t, options).Verdict)
	p.newer = "int 10h / mov ax, 4C00h"
	assert.Equal(t, conform.Found, p.compare(t, options).Verdict)
}

// flashingDie says that a throw takes time, and shows these digits meanwhile.
type flashingDie struct {
	die
	shows []int
}

func (d flashingDie) Steps(n int) []conform.Step[int] {
	steps := d.die.Steps(n)
	steps[0].Ticks, steps[0].Shows = 3, d.shows
	return steps
}

func TestVerifyJudgesThePicturesOfAReply(t *testing.T) {
	program := dieProgram(t, "mov al, 0", "mov byte [es:0], '7' / hlt / hlt / mov al, 0")
	skip := conform.Skip{TypeAhead: true}
	assert.Contains(t, verifyDie(t, program, flashingDie{shows: []int{6}}, skip).Reason, `found "7"`)
	assert.Nil(t, verifyDie(t, program, flashingDie{shows: []int{6, 7}}, skip))
	skip.Pictures = true
	assert.Nil(t, verifyDie(t, program, flashingDie{}, skip))
}
