package dosbox_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/dosbox"
	"com86/internal/testkit"
	"com86/scenario"
)

var endless = []byte{0x40, 0xEB, 0xFD} // inc ax, and again

func start(t *testing.T, image []byte, options dosbox.Options) *dosbox.Session {
	t.Helper()
	testkit.Need(t, "dosbox")
	session, err := dosbox.Start(t.Context(), image, options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, session.Close()) })
	return session
}

func TestWaitingAgreesWithDOSBox(t *testing.T) {
	for name, c := range testkit.Cases(t, "waiting") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			require.NoError(t, playScript(t, start(t, c.Image, dosbox.Options{}), c.Script))
		})
	}
}

func TestEndlessProgramTimesOut(t *testing.T) {
	session := start(t, endless, dosbox.Options{Timeout: 200 * time.Millisecond})
	assert.ErrorContains(t, session.Send(scenario.Resume()), "time-out")
}

func TestWhatCannotBeFollowedIsNamed(t *testing.T) {
	for message, program := range map[string]string{
		"video mode 12h":           "mov ax, 12h | int 10h | call21 0800h",
		"size or layout":           "mov ax, 1112h | xor bx, bx | int 10h | call21 0800h",
		"interrupts disabled":      "cli | hlt",
		"cannot follow opcode 0F":  "db 0Fh, 22h, 0C0h ; mov cr0, eax",
		"divide error":             "xor bx, bx | div bx",
		"the divisor is zero":      "aam 0",
		"keyboard buffer is full":  "again: mov ah, 1 | int 16h | jmp again",
		"has already exited, with": "ret",
	} {
		t.Run(message, func(t *testing.T) {
			t.Parallel()
			assert.ErrorContains(t, playScript(t, start(t, assemble(t, program), dosbox.Options{}), "type \"more than sixteen keys\"\nexpect running"), message)
		})
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	testkit.Need(t, "dosbox")
	dir := awkwardTemp(t)
	for message, options := range map[string]dosbox.Options{
		"machine ibm":         {IBM: true},
		"NAME=VALUE":          {Env: []string{"LEVEL"}},
		"drive C cannot have": {Drive: []scenario.File{{Path: `..\..\OUT.TXT`}}},
	} {
		_, err := dosbox.Start(t.Context(), endless, options)
		require.ErrorContains(t, err, message)
		require.ErrorContains(t, dosbox.Play(t.Context(), endless, options), message)
	}
	assertEmpty(t, dir)
}

func TestProgramCannotMountAFolder(t *testing.T) {
	t.Parallel()
	session := start(t, assemble(t, `mov sp, 1000h | call21 4A00h, 100h | mov [block+4], cs | call21 4B00h, block, 0, shell
		call21 0E00h, 0, 0, 3 | call21 1900h | mov ah, 4Ch | int 21h
		shell: db "Z:\COMMAND.COM", 0 | tail: db 20, " /C mount d launcher", 13 | block: dw 0, tail, 0, 0, 0, 0, 0`), dosbox.Options{})
	sendAll(t, session, scenario.Resume())
	assert.Contains(t, session.Observe().Frame.Text(), "not permitted in secure mode")
	assert.Equal(t, 2, session.Observe().ExitCode, "the current drive is still C")
}

func TestPlayStartsTheProgramAndEndsWithIt(t *testing.T) {
	testkit.Need(t, "dosbox")
	t.Setenv("SDL_VIDEODRIVER", "dummy")
	t.Setenv("SDL_AUDIODRIVER", "dummy")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	endsIfFileOpens := assemble(t, `call21 3D00h, 0, 0, name | jc $ | ret | name: db "A.TXT", 0`)
	assert.NoError(t, dosbox.Play(ctx, endsIfFileOpens, dosbox.Options{Drive: []scenario.File{{Path: "A.TXT"}}}))
}

// awkwardTemp makes the temporary folder one whose name would break a config.
func awkwardTemp(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "é 'a long name'\nmount d .")
	if runtime.GOOS == "windows" {
		dir = filepath.Join(t.TempDir(), "é 'a long name'")
	}
	require.NoError(t, os.Mkdir(dir, 0o700))
	t.Setenv("TMPDIR", dir)
	return dir
}

func assertEmpty(t *testing.T, dir string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestCancellingLeavesNothing(t *testing.T) {
	testkit.Need(t, "dosbox")
	dir := awkwardTemp(t)
	ctx, cancel := context.WithCancel(t.Context())
	session, err := dosbox.Start(ctx, endless, dosbox.Options{})
	require.NoError(t, err)
	cancel()
	require.ErrorIs(t, session.Send(scenario.Resume()), context.Canceled)
	require.NoError(t, session.Close())
	assertEmpty(t, dir)
}

func TestDOSBoxThatSaysNothingIsNoPass(t *testing.T) {
	testkit.Need(t, "true")
	dir := awkwardTemp(t)
	t.Setenv("COM86_DOSBOX", "true")
	_, err := dosbox.Start(t.Context(), endless, dosbox.Options{})
	require.ErrorContains(t, err, "DOSBox ended before")
	require.ErrorContains(t, dosbox.Play(t.Context(), endless, dosbox.Options{}), "DOSBox ended before")
	assertEmpty(t, dir)
}

func TestStagingIsFoundAndGetsItsOwnSettings(t *testing.T) {
	testkit.Need(t, "sh")
	dir := t.TempDir()
	const fake = `#!/bin/sh
[ "$1" = --version ] && echo "dosbox-staging, version 0.82.2" && exit
while read -r line; do [ "$line" = automount=false ] && echo "$line $* driver=$SDL_VIDEODRIVER"; done < dosbox.conf
`
	require.NoError(t, os.WriteFile(filepath.Join(dir, "dosbox-staging"), []byte(fake), 0o755))
	t.Setenv("COM86_DOSBOX", "")
	t.Setenv("PATH", dir)
	_, err := dosbox.Start(t.Context(), endless, dosbox.Options{})
	require.ErrorContains(t, err, "automount=false -conf dosbox.conf -noconsole --noprimaryconf")
	assert.NotContains(t, err.Error(), "dummy")
}

func TestMissingDOSBox(t *testing.T) {
	t.Setenv("COM86_DOSBOX", "no-such-dosbox")
	_, err := dosbox.Start(t.Context(), endless, dosbox.Options{})
	assert.ErrorIs(t, err, dosbox.ErrNotInstalled)
}
