package emu_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/internal/testkit"
	"com86/scenario"
)

// shell does one action for each key, and then forgets all about it. Whatever
// an action leaves behind is therefore in the machine, not in the program.
const shell = `
	jmp short forget
arguments: times 4 dw 0         ; at 102h
results: times 5 dw 0           ; at 10Ah
slot:	times 8 nop             ; at 114h
	mov [cs:results], ax
	mov [cs:results+2], bx
	mov [cs:results+4], cx
	mov [cs:results+6], dx
	pushf
	pop word [cs:results+8]
	mov ah, 0               ; a stop here, so that the results can be read
	int 16h
forget:	mov ax, cs
	mov ds, ax
	mov es, ax
	mov sp, 2100h
	mov di, arguments
	mov cx, 9
	xor ax, ax
	rep stosw
	mov al, 90h
	mov cl, 8
	rep stosb
	mov di, 2000h           ; the buffer and the stack
	mov cl, 80h
	xor ax, ax
	rep stosw
	mov word [2000h], 'A'
	xor bx, bx
	xor dx, dx
	mov si, 2000h
	mov di, si
	mov bp, si
	int 16h
	mov ax, [arguments]
	mov bx, [arguments+2]
	mov cx, [arguments+4]
	mov dx, [arguments+6]
	jmp slot`

// action is a few instructions for the shell's slot, with AX, BX, CX and DX for them.
type action struct {
	code      string
	registers [4]uint16
}

func (a action) load(m *emu.Machine) {
	for i, value := range a.registers {
		m.CPU().PokeWord(m.Address(uint16(0x102+2*i)), value)
	}
	m.CPU().Write(m.Address(0x114).Linear(), []byte(a.code))
	m.SetBudget(200_000)
}

// do tells all that can be seen of an action. A machine that does not come back
// from it is put back as it was.
func (a action) do(m *emu.Machine) (seen string, returned bool) {
	before := m.Snapshot()
	a.load(m)
	err := m.Send(scenario.Press(' '))
	var results [10]byte
	m.CPU().Read(m.Address(0x10A).Linear(), results[:])
	o := m.Observe()
	seen = fmt.Sprintf("%X %04X gives %X %v %v %d %d", a.code, a.registers, results, o.State, o.Tones, o.Bells, o.Elapsed)
	if binary.LittleEndian.Uint16(results[8:]) == 0 || err != nil || m.Send(scenario.Press(' ')) != nil {
		m.Restore(before)
		return seen, false
	}
	return fmt.Sprintf("%s %X", seen, m.Fingerprint()), true
}

// everyAction finds the ports and services by trying all, so that a new one is covered unasked.
func everyAction(m *emu.Machine, random *rand.Rand) (actions []action) {
	const in, out, interrupt, countToRetrace = "\xEC", "\xEE", "\xCD", "\x41\xEC\xA8\x08\x74\xFA"
	start := m.Snapshot()
	try := func(a action) {
		if _, returned := a.do(m); returned {
			actions = append(actions, a)
		}
		m.Restore(start)
	}
	small := func() uint16 { return uint16(random.IntN(4)) }
	try(action{countToRetrace, [4]uint16{3: 0x3DA}})
	for port := range uint16(0x400) {
		try(action{in, [4]uint16{3: port}})
		try(action{out, [4]uint16{0: uint16(random.IntN(256)), 3: port}})
	}
	for _, vector := range []string{"\x10", "\x15", "\x16", "\x1A", "\x21", "\x2F"} {
		for function := range uint16(0x90) {
			try(action{interrupt + vector, [4]uint16{function<<8 | small(), small(), 1 + small(), 0x2000}})
		}
	}
	for subfunction := range uint16(0x38) {
		try(action{interrupt + "\x10", [4]uint16{0x1000 | subfunction, small()<<8 | small(), 1 + small(), 0x2000}})
		try(action{interrupt + "\x10", [4]uint16{0x1100 | subfunction, small() << 8, 1 + small(), 0x2000}})
		try(action{interrupt + "\x10", [4]uint16{0x1200 | small(), subfunction}})
	}
	// Values that a random one would seldom be: mode 13h, commands for the keyboard and the timer, the calendar's hour.
	try(action{interrupt + "\x10", [4]uint16{0x0013}})
	for _, command := range [][2]uint16{{0x60, 0xED}, {0x64, 0xAE}, {0x43, 0x00}, {0x43, 0x30}, {0x43, 0x54}, {0x43, 0x90}, {0x70, 0x04}} {
		try(action{out, [4]uint16{0: command[1], 3: command[0]}})
	}
	for function := range uint16(0x30) {
		try(action{interrupt + "\x33", [4]uint16{function, small(), 100 * small(), 50 * small()}})
	}
	return actions
}

func TestEqualFingerprintsHaveEqualFutures(t *testing.T) {
	image := testkit.COM(t, shell)
	started := func() *emu.Machine {
		m := newMachine(t, image, emu.Options{Stdin: strings.NewReader(strings.Repeat("0123456789", 99))})
		require.NoError(t, m.Send(scenario.Resume()))
		return m
	}
	random := rand.New(rand.NewPCG(10, 1))
	actions := everyAction(started(), random)
	require.Greater(t, len(actions), 60)

	// The harmless ones come first, so that what they read is what the past has left.
	var probes []action
	m := started()
	for _, keepsState := range []bool{true, false} {
		for _, a := range actions {
			before, start := m.Fingerprint(), m.Snapshot()
			a.do(m)
			if (m.Fingerprint() == before) == keepsState {
				probes = append(probes, a)
			}
			m.Restore(start)
		}
	}
	future := func(m *emu.Machine) (seen []string) {
		for _, probe := range probes {
			text, _ := probe.do(m)
			seen = append(seen, text)
		}
		m.Recycle()
		return seen
	}

	futures := map[emu.Fingerprint][]string{}
	repeats := 0
	for _, past := range actions {
		m := started()
		past.do(m)
		m.SetBudget(1_000_000)
		_ = m.Send(scenario.Wait(uint32(random.IntN(4)))) // with the timer masked, this may stop it
		action{}.do(m)
		require.NoError(t, m.Send(scenario.SetClock(0)))
		fingerprint, restored := m.Fingerprint(), started()
		restored.Restore(m.Snapshot())
		seen := future(m)
		if known, ok := futures[fingerprint]; ok {
			require.Equal(t, known, seen, "after %X", past)
			repeats++
		} else {
			require.Equal(t, seen, future(restored), "restored after %X", past)
			futures[fingerprint] = seen
		}
	}
	assert.Greater(t, repeats, 20, "too few pasts met for the test to mean much")
	assert.Greater(t, len(futures), 20)
}

func TestRetraceDoesNotRememberAWait(t *testing.T) {
	image := com(t, "mov ah, 0 | int 16h | xor cx, cx | mov dx, 3DAh | x: inc cx | in al, dx | test al, 8 | jz x | mov al, ch | mov ah, 4Ch | int 21h")
	for ticks := range 4 {
		play(t, newMachine(t, image, emu.Options{}), fmt.Sprintf("resume\nwait %d\nkey r\nexpect exit 14", ticks))
	}
}

func TestRestoreRewindsInputAndOutput(t *testing.T) {
	image := com(t, `x: mov ah, 0 | int 16h | mov ah, 3Fh | xor bx, bx | mov cx, 3 | mov dx, 2000h | int 21h
		xchg cx, ax | mov ah, 40h | inc bx | int 21h | jmp x`)
	m := newMachine(t, image, emu.Options{Stdin: bytes.NewBufferString("abcdefgh")})
	printed := func(m *emu.Machine, keys int) string {
		for range keys {
			require.NoError(t, m.Send(scenario.Press(' ')))
		}
		output, err := m.Output().Since(0)
		require.NoError(t, err)
		var codes []byte
		for _, char := range output {
			codes = append(codes, char.Code)
		}
		return string(codes)
	}
	assert.Equal(t, "abc", printed(m, 1))
	midway := m.Snapshot()
	assert.Equal(t, "abcdefgh", printed(m, 3))
	m.Restore(midway)
	assert.Equal(t, "abcdef", printed(m, 1))
	other := newMachine(t, image, emu.Options{Stdin: bytes.NewBufferString("abcdefgh")})
	other.Restore(midway)
	assert.Equal(t, "abcdefgh", printed(other, 2))
}
