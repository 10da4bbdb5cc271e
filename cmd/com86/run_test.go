package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"com86/internal/testkit"
)

func TestRunIsAFilter(t *testing.T) {
	dir := t.TempDir()
	cat := program(t, dir, "CAT.COM", `again: mov ah, 3Fh | xor bx, bx | mov cx, 5 | mov dx, 2000h | int 21h
		xchg ax, cx | jcxz end | mov ah, 40h | inc bx | int 21h | jmp again | end: mov ax, 4C03h | int 21h`)
	assert.Equal(t, outcome{3, "año ?\r\n←[2J\r\nend", ""}, com86(t, "\uFEFFaño €\n\x1b[2J\r\nend", "run", cat))
	assert.Equal(t, outcome{3, "\xFF\x1b\n\x00", ""}, com86(t, "\xFF\x1b\n\x00", "run", "--raw", cat))

	greet := testkit.WriteFile(t, dir, "GREET.COM", testkit.NASM(t, string(read(t, "../../examples/greet/greet.asm"))))
	assert.Equal(t, outcome{0, "Name? Ada\r\nHello, Ada", ""}, com86(t, "Ada\n", "run", "--sanitize", greet, "--not-ours"))
	assert.Equal(t, outcome{0, "Name? Ada\nHello, Ada\n", ""}, com86(t, "Adx\ba\n", "run", "--screen", greet))
	assert.Equal(t, outcome{7, "far data", ""}, com86(t, "", "run", testkit.WriteFile(t, dir, "NAMED.COM", testkit.SampleEXE(t))))
}

func TestRunFeedsEveryKindOfWait(t *testing.T) {
	for name, c := range map[string]struct {
		stdin string
		code  int
	}{
		"a flush does not eat the next key": {"A", 65}, "a loop that counts while it polls": {"B", 66},
		"work that looks for Esc now and then": {"", 5}, "a time-out passes only in a wait": {"", 0},
	} {
		file := testkit.WriteFile(t, t.TempDir(), "P.COM", testkit.COM(t, testkit.WaitingCases[name].Program))
		assert.Equal(t, outcome{code: c.code}, com86(t, c.stdin, "run", file), name)
	}
}

func TestRunSaysWhyItStopped(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "spin.map", []byte("Real Virtual Name\n  100  100  forever\n"))
	got := com86(t, "", "run", "--max-steps", "1000", program(t, dir, "SPIN.COM", "jmp $"))
	assert.Equal(t, exitBudgetSpent, got.code)
	assert.Contains(t, got.stderr, "jmp short forever")

	got = com86(t, "14253", "run", "--screen", "duel")
	assert.Equal(t, exitStopped, got.code)
	assert.Contains(t, got.stderr, "waiting for input that has ended")
	assert.Contains(t, got.stdout, "Red wins")

	later := program(t, dir, "186.COM", "cpu 186 | push 0 | ret")
	assert.Contains(t, com86(t, "", "run", later).stderr, `"push 0" needs a 186`)
	assert.Contains(t, com86(t, "", "run", "--cpu", "186", "--trace", later).stderr, "SP=FFFC")
}
