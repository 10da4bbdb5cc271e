package dos_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/dos"
	"com86/emu/internal/drive"
)

func TestFilesAsInMSDOS(t *testing.T) {
	for name, c := range map[string]struct{ program, notes string }{
		"read only": {`try 4301h, "a", 1 | try 3D01h, "a" | try 3C00h, "a" | try 4100h, "a" | try 3D00h, "a"
			try 4301h, "a", 10h | try 4301h, "a", 0 | try 4100h, "a"`, "0 5 5 5 0 5 0 0"},
		"writing sets the archive bit": {`on 4301h, "a" | on 3D01h, "a" | on 4300h, "a" | note cx | do 4400h, 5 | note dx
			do 4000h, 5, 1 | on 4300h, "a" | note cx | do 4400h, 5 | note dx`, "0 42 20 2"},
		"hidden":                          {`on 3C00h, "h", 2 | try 4E00h, "h" | try 4E00h, "h", 2 | note [95h] | try 4E00h, "*.*", 8`, "12 0 22 12"},
		"no plain file over a hidden one": {`on 3C00h, "h", 2 | try 3C00h, "h" | try 3C00h, "h", 2`, "5 0"},
		"spaces are part of a name":       {`try 3D00h, " a" | try 3D00h, "a  " | try 3C00h, "x y" | try 3D00h, "xy" | try 3D00h, "x y"`, "2 0 0 2 0"},
		"a name that is amiss":            {`try 3D00h, "a,b" | try 3D00h, "a,b\c" | try 3D00h, "a.b.c"`, "2 3 2"},
		"a full path has no star":         {`mov si, star | mov di, buffer | do 6000h | note [buffer+3], [buffer+9] | ret | star: db "a*", 0`, "3F41 3F3F"},
		"the size is listed on closing": {`%macro size 0 | on 4E00h, "n" | note [9Ah] | %endmacro | on 3C00h, "n" | do 4000h, 5, 5000 | do 4200h, 5 | size
			on 3D00h, "n" | do 3F00h, 6, 9, buffer | note ax | do 6A00h, 5 | size | do 4202h, 5 | do 4000h, 5, 1 | size | do 3E00h, 5 | size`, "0 0 1388 1388 1389"},
		"no dots at root":  {`on 4E00h, "*.*", 10h | note [9Eh]`, "44"},
		"no path above it": {`try 3D00h, "..\a" | try 3D00h, "d\..\a" | try 3D00h, "*" | try 3C00h, "?" | try 3D03h, "a"`, "3 0 2 3 C"},
		"a time that is set stays": {`on 3D01h, "a" | do 5701h, 5, 1234h, 2345h | do 4000h, 5, 1 | do 3E00h, 5 | on 4E00h, "a" | note [96h], [98h]
			on 3D01h, "a" | do 4000h, 5, 1 | do 5700h, 5 | note cx, dx`, "1234 2345 0 2821"},
		"the clock dates a file": {`do 2B00h, 0, 1991, 060Bh | do 2D00h, 0, 0C1Eh, 0A32h | on 3C00h, "n" | do 5700h, 5 | note cx, dx
			do 2B00h, 0, 1991, 021Dh | note ax | do 2D00h, 0, 1800h | note ax`, "63C5 16CB 2BFF 2DFF"},
		"seeking before the start": {`on 3D02h, "a" | do 4201h, 5, -1, -2 | note dx, ax | do 3F00h, 5, 9, buffer | note ax | do 4000h, 5, 1 | note ax
			do 4201h, 5, 0, 3 | note ax | do 4203h, 5 | outcome`, "FFFF FFFE 0 0 1 1"},
		"the end of input": {`on 3D00h, "a" | do 4600h, 5, 0 | do 0C08h | note ax | do 4202h | do 0B00h | note ax | do 0600h, 0, 0, 0FFh | note ax`, "C74 B00 600"},
		"NUL is empty":     {`on 3D00h, "d\nul.x" | do 3F00h, 5, 9, buffer | note ax | try 3900h, "con"`, "0 5"},
		"a full disk": {`on 3D01h, "a" | do 4200h, 5, 3FFh, -5 | do 4000h, 5, 9 | outcome | note ax | do 3600h | note bx
			do 4200h, 5 | do 4000h, 5 | do 3600h | note bx, dx`, "0 1 0 7FFF 8000"},
		"the handle table grows":          {`do 4A00h, 1000h | do 6700h, 30 | more: do 4500h, 1 | jc full | mov si, ax | jmp more | full: note ax, si`, "4 1D"},
		"a search survives its next file": {`on 3C00h, "b" | on 3C00h, "c" | on 4E00h, "*" | on 4100h, "b" | do 4F00h | note [9Eh] | do 4F00h | outcome`, "43 12"},
		"and an overwritten name":         {`on 3C00h, "b" | on 4E00h, "*" | mov word [9Eh], "z$" | do 4F00h | note [9Eh]`, "42"},
		"a block runs on past its segment": {`on 3D00h, "a" | mov si, 5000h | mov ds, si | do 3F00h, 5, 4, -2
			mov si, 6000h | mov ds, si | note [0]`, "7478"},
	} {
		r := start(t, msDOS, c.program)
		r.install(t, "A", []byte("text"))
		r.install(t, `D\B`, []byte("more"))
		assert.Equal(t, c.notes, r.finish(t, ""), name)
	}
}

func TestADriveHasRoomForSoManyFiles(t *testing.T) {
	r := start(t, msDOS, `try 3C00h, "last" | try 3C00h, "more" | try 3900h, "more" | do 3E00h, 5 | on 4100h, "last" | try 3900h, "more"`)
	for i := range drive.MaxEntries - 1 {
		r.install(t, fmt.Sprint(i), nil)
	}
	assert.Equal(t, "0 5 5 0", r.finish(t, ""))
}

func TestADeletedFileKeepsItsSpaceUntilItIsClosed(t *testing.T) {
	r := start(t, msDOS, `on 3D00h, "a" | do 4500h, 5 | on 4100h, "a" | do 3E00h, 5 | do 3600h | note bx | do 3E00h, 6 | do 3600h | note bx`)
	r.install(t, "A", make([]byte, 4096))
	assert.Equal(t, "7FFE 8000", r.finish(t, ""))
	assert.Equal(t, drive.Hash{}, r.Drive.Hash())
}

func TestRedirection(t *testing.T) {
	var output []byte
	redirected := func(input string) dos.Config {
		output = nil
		return dos.Config{Stdin: strings.NewReader(input), Redirected: func(char byte) { output = append(output, char) }}
	}
	r := start(t, redirected("one\r\ntwo\r\n"), `do 4400h, 0 | note dx | do 4400h, 1 | note dx | do 4400h, 2 | note dx | mov byte [buffer], 9
		more: do 0B00h | test al, al | jz end | do 0A00h, 0, 0, buffer | note [buffer+1] | cmp byte [buffer+2], "t" | jne more
		do 0800h | jmp more | end: do 4202h, 1 | note ax | do 4000h, 0, 1 | outcome | do 3F00h, 1, 1 | outcome`)
	assert.Equal(t, "2 2 80D3 6F03 7403 8 5 5", r.finish(t, ""))
	assert.Equal(t, "one\rtwo\r", string(output))
	assert.Empty(t, r.row(0))

	assert.ErrorIs(t, start(t, redirected(""), `do 0800h`).run(""), bios.ErrNoInput)
	assert.ErrorContains(t, start(t, redirected(""), `do 4200h, 1, 0, 7`).run(""), "seeking in redirected output")
	r = start(t, redirected("12345"), `do 4202h, 0`)
	id, err := r.Drive.Create(drive.Root, "BIG", 0, drive.Stamp{})
	require.NoError(t, err)
	require.NoError(t, r.Drive.Resize(id, drive.Capacity-4))
	assert.ErrorContains(t, r.run(""), "does not fit on the drive, whose limit is 64 MiB")
}

// FuzzCalls makes calls with any registers, on any paths, with any damage to DOS's tables.
func FuzzCalls(f *testing.F) {
	f.Add([]byte("\x3C\x00\x00\x00\x00\x00\x40\x00\x05\x09\x00\x00\x4E\x00\x00\x10\x04\x00\x4F\x00\x00\x00\x00\x00"), "a\x00d\x00*.*\x00d\\..\\b\x00", true)
	f.Add([]byte("\x3D\x02\x00\x00\x00\x00\x41\x00\x00\x00\x00\x00\x3F\x00\x05\x09\x00\x38\x4B\x00\x00\x00\x00\x00"), "a\x00", false)
	f.Fuzz(func(t *testing.T, calls []byte, memory string, ibm bool) {
		r := load(t, dos.Config{IBM: ibm}, dos.Command{Image: []byte{0xC3}})
		r.install(t, "A", []byte("MZ is no program"))
		r.install(t, `D\B`, []byte{0xC3})
		c := r.CPU
		c.Write(0x50000, []byte(memory))
		for call := range slices.Chunk(calls[:min(len(calls), 600)/6*6], 6) {
			c.SetReg8(cpu.AH, call[0]%0x72)
			c.SetReg8(cpu.AL, call[1])
			c.SetReg(cpu.BX, uint16(call[2]))
			c.SetReg(cpu.CX, uint16(int8(call[3])))
			for _, offset := range []cpu.Reg16{cpu.DX, cpu.SI} {
				c.SetReg(offset, uint16(call[4]))
			}
			c.SetReg(cpu.DI, uint16(call[2]))
			c.SetReg(cpu.DS, 0x5000)
			c.SetReg(cpu.ES, 0x5000)
			if call[5] != 0 {
				c.Poke(cpu.Address{Segment: 0x90, Offset: uint16(call[5])}, call[1]) // among the open files
			}
			r.pc.PushKey(bios.Key(call[3])<<8 | bios.Key(call[4]))
			_ = r.Serve(0x21) // any error will do
			require.LessOrEqual(t, r.Drive.Free(), drive.Capacity)
			require.GreaterOrEqual(t, r.Drive.Free(), 0)
		}
	})
}
