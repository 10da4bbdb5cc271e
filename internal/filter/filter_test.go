package filter_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/internal/filter"
	"com86/internal/run"
	"com86/internal/testkit"
)

// cat copies handle 0 to handle 1, and each piece's first byte to handle 2.
const cat = `again: mov ah, 3Fh | xor bx, bx | mov cx, 5 | mov dx, 2000h | int 21h | xchg ax, cx | jcxz end
	mov ah, 40h | inc bx | int 21h | mov ah, 40h | inc bx | mov cx, 1 | int 21h | jmp again | end: ret`

func pipe(ctx context.Context, t *testing.T, program string, options emu.Options, in io.Reader) (printed string, err error) {
	var both bytes.Buffer
	image := testkit.COM(t, strings.ReplaceAll(program, "|", "\n"))
	f, err := filter.New(ctx, run.Spec{Program: run.Program{Image: image}}, options, filter.Streams{In: in, Out: &both, Err: &both})
	require.NoError(t, err)
	_, err = f.Run()
	return both.String(), err
}

func TestAConsoleGivesLinesAndAFileDoesNot(t *testing.T) {
	for redirect, want := range map[bool]string{false: "a\r\naé\r\néc\r\nc", true: "a\r\né\ra\nc\r\n\n"} {
		in := iotest.OneByteReader(strings.NewReader("\uFEFFa\r\né\rc\n"))
		printed, err := pipe(t.Context(), t, cat, emu.Options{Redirect: redirect}, in)
		require.NoError(t, err)
		assert.Equal(t, want, printed)
	}
}

func TestAFailedReadIsNoEndOfInput(t *testing.T) {
	broken := errors.New("broken")
	for _, program := range []string{cat, "mov ah, 0 | int 16h | ret"} {
		_, err := pipe(t.Context(), t, program, emu.Options{}, iotest.ErrReader(broken))
		assert.ErrorIs(t, err, broken)
	}
	_, err := pipe(t.Context(), t, cat, emu.Options{Redirect: true}, iotest.ErrReader(broken))
	assert.ErrorIs(t, err, broken)
}

func TestInputThatNeverComes(t *testing.T) {
	silent, writer := io.Pipe()
	defer func() { assert.NoError(t, writer.Close()) }()

	printed, err := pipe(t.Context(), t, `mov dl, "x" | mov ah, 2 | int 21h | ret`, emu.Options{Redirect: true}, silent)
	require.NoError(t, err)
	assert.Equal(t, "x", printed)
	_, err = pipe(t.Context(), t, "jmp $", emu.Options{}, silent)
	assert.ErrorContains(t, err, "parked")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = pipe(ctx, t, cat, emu.Options{Redirect: true}, silent)
	assert.ErrorIs(t, err, context.Canceled)
}
