package prompt

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/debugger"
	"com86/internal/run"
	"com86/internal/testkit"
)

// printsAndSpins is: mov ax, 0E41h; int 10h; inc bx; jmp back to the INC.
var printsAndSpins = []byte{0xB8, 0x41, 0x0E, 0xCD, 0x10, 0x43, 0xEB, 0xFD}

func newSession(t *testing.T, out io.Writer, maxSteps uint64) *Session {
	t.Helper()
	d, err := debugger.New(run.Spec{Program: run.Program{Image: printsAndSpins}}, nil, maxSteps)
	require.NoError(t, err)
	t.Cleanup(d.Close)
	return New(d, out)
}

func TestCommandsSayWhatTheyFind(t *testing.T) {
	for commands, want := range map[string]string{
		"step":                         "changed: AX=0E41\n0192:0103: int 0x10  [INT 10h 0Eh: teletype]",
		"\uFEFFS 2 # two\r\nback\r\nr": "AX=0E41 BX=0000",
		"step 2\nscreen":               "│A ",
		"mem 100 3":                    "0192:0100  B8 41 0E ",
		"mem es:100 3":                 "0192:0100  B8 41 0E ",
		"mem [0192:0100] 3":            "0192:0100  B8 41 0E ",
		"mem es:[256] 3":               "0192:0100  B8 41 0E ",
		"watch 100 9":                  "now B8,41,0E,CD,10,43,EB,FD,...",
		"print 100 2":                  "100 = 41B8 (16824)",
		"list":                         "=> 0192:0100  B8410E ",
		"watch cell 0 0\ncontinue":     "watch 1, cell 0 0: 0720 -> 0741",
		"break 105\ndelete\nbreak":     "there are no breakpoints",
		"continue":                     "step budget",
		"stpe":                         "did you mean step?",
		"step 0":                       "must be a number from 1",
		"regs ax":                      "the form is `regs`",
		"who cell 1":                   "the form is `who ",
		"who pixel 1 1":                "has no pixels",
		"break int 21 zz":              "hexadecimal bytes",
		"break start":                  "no map",
		"delete 4":                     "no breakpoint or watch 4",
		"key Entre":                    "error: ",
		"\x1b[2J":                      `"\x1b[2J"`,
	} {
		var out strings.Builder
		require.NoError(t, newSession(t, &out, 1000).Run(t.Context(), FromPipe(strings.NewReader(commands)), nil))
		assert.Contains(t, out.String(), want, commands)
		assert.NotContains(t, out.String(), "\x1b")
	}
}

const withAFrame = `.model small, c
.stack 100h
.data
list  dw 1, 2, 3
both  label word
lo    db 0
hi    db 0
pair  db 0, 0
speed sword -5
.code
inner proc a:word, b:word, third:word, fourth:word
      local acc:word
      mov acc, 7
      mov list+4, 256
      mov byte ptr list+3, 2
      mov both, 100h
      mov word ptr pair, 201h
      xor si, si
      stc
next: nop
here: ret
inner endp
main  proc
      mov ax, @data
      mov ds, ax
      invoke inner, 10, 20, 30, 40
next: mov ax, 4C00h
      int 21h
main  endp
end main`

func TestEveryCommandReadsAnAddressAsTheSourceDoes(t *testing.T) {
	spec, err := new(run.Loader).Open(t.Context(), testkit.WriteFile(t, t.TempDir(), "t.asm", []byte(withAFrame)), nil)
	require.NoError(t, err)
	const atNext = "break :20\ncontinue\ndelete\n"
	for commands, want := range map[string]string{
		"watch list+4 if list+4 == 256\ncontinue":     `list\+4: 0003 -> 0100`,
		"watch both if both == 100h\ncontinue":        `both: 0000 -> 0100`,
		"break next\ncontinue":                        `at 2 places(?s).*t.asm:20`,
		"break speed":                                 "`watch speed` stops",
		atNext:                                        `\[list\+2\]=0202,0100 \[hi\]=01 \[pair\]=01,02\n`,
		atNext + "print list[2]":                      `= 0202 \(514\)`,
		atNext + "print byte ptr list[si+5]":          `= 01 `,
		atNext + "print both":                         `= 0100 \(256\)`,
		atNext + "who list+2":                         `written by\n.*t.asm:15`,
		atNext + "print word [bp+10]":                 `= 0028 \(40\)`,
		atNext + "print [si+bp+0Ah] 2":                `= 0028 \(40\)`,
		atNext + "who word -2[bp]":                    `written by\n.*t.asm:13`,
		atNext + "set word 4[bp] 99\np word bp+4":     `= 0063 \(99\)`,
		atNext + "set both 5\nprint lo":               `= 05 `,
		atNext + "set dword list speed\nprint list+2": `= FFFF `,
		atNext + "print [bp+1A]":                      `error: .*write hexadecimal as 1Ah`,
		atNext + "print acc":                          `error: the program has no label "acc"`,
		atNext + "set a 99":                           `error: the program has no label "a"`,
		atNext + "set list+6 9":                       `error: list has room for 0 bytes`,
		atNext + "set list-2 9":                       `error: list has room for 0 bytes`,
		atNext + "set word lo 5":                      `error: lo has room for 1 byte `,

		atNext + "break :21 if speed < 1 and signed cf > 0 and word [si+bp+4] == 10\ncontinue": `breakpoint 2, :21`,
		atNext + "break :21 if speed > 0 or cf < 0\ncontinue":                                  `exited`,
	} {
		d, err := debugger.New(spec, nil, 0)
		require.NoError(t, err)
		var out strings.Builder
		require.NoError(t, New(d, &out).Run(t.Context(), FromPipe(strings.NewReader(commands)), nil))
		assert.Regexp(t, want, out.String(), commands)
		d.Close()
	}
}

func TestTheScreenHasColourOnlyIfAsked(t *testing.T) {
	var out strings.Builder
	s := newSession(t, &out, 0)
	s.Colour = true
	s.Do(t.Context(), "step 2")
	s.Do(t.Context(), "screen")
	assert.Contains(t, out.String(), "\x1b[38;2;170;170;170;48;2;0;0;0mA ")
}

func TestAnInterruptEndsOnlyTheCommand(t *testing.T) {
	var out strings.Builder
	interrupts := make(chan os.Signal)
	go func() { interrupts <- os.Interrupt }()
	require.NoError(t, newSession(t, &out, 1<<60).Run(t.Context(), FromPipe(strings.NewReader("continue\nregs\nquit\nhelp")), interrupts))
	assert.Regexp(t, `(?s)\ninterrupted\n.*CF=0\n$`, out.String())
}

func TestAShortFirstCommandIsNotHeldBack(t *testing.T) {
	in, out := io.Pipe()
	go func() { _, _ = io.WriteString(out, "c\n") }()
	line, err := FromPipe(in).Next(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "c", line)
}

func FuzzCommands(f *testing.F) {
	for _, seed := range []string{"step 3\nback\nwho ax", "b int 10 0e\nc\nrewind", "mem es:di+1 9\nl :3", "watch cell 0 0\ntype \"a\"\nwho [sp]", "b 102 if al == '#'\nset ax 1\nv"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, commands string) {
		s := newSession(t, io.Discard, 1000)
		require.NoError(t, s.Run(t.Context(), FromPipe(strings.NewReader(commands[:min(len(commands), 200)])), nil))
	})
}

func TestAVariableIsPrintedByItsDeclaredType(t *testing.T) {
	path := testkit.WriteFile(t, t.TempDir(), "a.asm", []byte("org 100h\nret\nlist dw 500, -4\npair db 1, 2"))
	spec, err := new(run.Loader).Open(t.Context(), path, nil)
	require.NoError(t, err)
	d, err := debugger.New(spec, nil, 100)
	require.NoError(t, err)
	var out strings.Builder
	t.Cleanup(d.Close)
	require.NoError(t, New(d, &out).Run(t.Context(), FromPipe(strings.NewReader("print list\nprint pair")), nil))
	assert.Contains(t, out.String(), "list = 2 elements of 2 bytes\n  +0    01F4 (500)\n  +2    FFFC (65532, -4)\n")
	assert.Contains(t, out.String(), "pair = 2 bytes\n")
}

func TestAValueIsSetAtABreakpointWithACondition(t *testing.T) {
	path := testkit.WriteFile(t, t.TempDir(), "a.asm", []byte("org 100h\nmov cx, 9\nagain: add [total], cx\nloop again\nret\ntotal dw 0\ntext db 'hello$'"))
	spec, err := new(run.Loader).Open(t.Context(), path, nil)
	require.NoError(t, err)
	d, err := debugger.New(spec, nil, 1000)
	require.NoError(t, err)
	t.Cleanup(d.Close)
	var out strings.Builder
	const commands = "break again if cx == 2 # near the end\nc\nset total -3\nset text 'a  # '\nwho total\nc\nvars\nbreak again if\nset ax"
	require.NoError(t, New(d, &out).Run(t.Context(), FromPipe(strings.NewReader(commands)), nil))
	for _, want := range []string{"\n  if cx == 2\n", "changed: [total]=FFFD\n", "set total -3", "total  dw 0\ntext   db \"a  # $\"\n", "is missing at the end", "the form is `set"} {
		assert.Contains(t, out.String(), want)
	}
}
