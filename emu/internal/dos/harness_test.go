package dos_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/bios/biostest"
	"com86/emu/internal/dos"
	"com86/emu/internal/drive"
	"com86/internal/testkit"
)

// These tests hold what DOSBox cannot confirm, because it does otherwise than
// MS-DOS or not at all. Their values come from the source of MS-DOS 4.0.

// harness is DOS on a BIOS, with no machine and no time.
type harness struct {
	*dos.DOS
	pc    *biostest.PC
	notes []string // of the program, by INT 60h
}

var msDOS = dos.Config{IBM: true}

const macros = `
%macro do 1-4 0,0,0
	mov ax, %1
	mov bx, %2
	mov cx, %3
	mov dx, %4
	int 21h
%endmacro
%macro on 2-3 0         ; calls a function on a path, with CX
	jmp %%over
%%path: db %2, 0
%%over: do %1, 0, %3, %%path
%endmacro
%macro note 1-*
%rep %0
	mov bp, %1
	int 60h
%rotate 1
%endrep
%endmacro
%macro outcome 0        ; notes the error, or zero
	sbb bp, bp
	and bp, ax
	int 60h
%endmacro
%macro try 2-3 0
	on %1, %2, %3
	outcome
%endmacro
buffer equ 2000h
`

// assemble takes | for a line break.
func assemble(t *testing.T, program string) []byte {
	return testkit.COM(t, macros+strings.ReplaceAll(program, "|", "\n")+"\ndo 4C00h")
}

func load(t *testing.T, config dos.Config, command dos.Command) *harness {
	pc := biostest.New(bios.Config{IBM: config.IBM})
	r := &harness{DOS: dos.New(pc.BIOS, &dos.State{}, config), pc: pc}
	command.Name = "P.COM"
	if command.Environment == nil {
		command.Environment = []byte("A=1\x00\x00")
	}
	require.NoError(t, r.Start(command))
	return r
}

func start(t *testing.T, config dos.Config, program string) *harness {
	return load(t, config, dos.Command{Image: assemble(t, program)})
}

func (r *harness) install(t *testing.T, path string, data []byte) {
	require.NoError(t, r.Install(path, drive.Archive, drive.Stamp{}, data))
}

// run types a key whenever the program waits. A key is a character, or a zero and a scan code.
func (r *harness) run(keys string) error {
	for !r.Exited {
		err := r.runToService()
		if !errors.Is(err, bios.ErrNoInput) || keys == "" {
			if err != nil {
				return err
			}
			continue
		}
		key, size := bios.Key(0x0100|uint16(keys[0])), 1
		if keys[0] == 0 {
			key, size = bios.Key(keys[1])<<8, 2
		}
		r.pc.PushKey(key)
		keys = keys[size:]
		r.CPU.IP-- // back onto the HLT
	}
	return nil
}

func (r *harness) runToService() error {
	const vectorNote, steps = 0x60, 100_000
	c := r.CPU
	if err := c.Run(steps); err != nil {
		return err
	}
	vector, inROM := bios.StubAt(cpu.Address{Segment: c.Reg(cpu.CS), Offset: c.IP - 1})
	if !c.Halted() || !inROM {
		return errors.New("the program has gone astray")
	}
	c.Wake()
	switch {
	case vector == vectorNote:
		r.notes = append(r.notes, fmt.Sprintf("%X", c.Reg(cpu.BP)))
		return nil
	case dos.Serves(vector):
		return r.Serve(vector)
	}
	return r.pc.Serve(vector)
}

// finish runs the program to its end, and gives its notes.
func (r *harness) finish(t *testing.T, keys string) string {
	require.NoError(t, r.run(keys))
	return strings.Join(r.notes, " ")
}

func (r *harness) printed() string { return string(r.pc.Stdout) }

// row is the text on a row of the screen.
func (r *harness) row(number int) string {
	var text []byte
	for col := range 80 {
		text = append(text, r.CPU.Peek(cpu.Address{Segment: 0xB800, Offset: uint16(160*number + 2*col)}))
	}
	return strings.TrimRight(string(text), " ")
}
