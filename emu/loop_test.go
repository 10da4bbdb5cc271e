package emu_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/scenario"
)

const (
	readsClock = "mov ax, 40h | mov ds, ax | "
	hooksTimer = "mov dx, tick | mov ax, 251Ch | int 21h | "
)

func TestARunThatRepeatsItselfEndsEarly(t *testing.T) {
	for _, program := range []string{
		"l: nop | jmp l",
		"l: inc ax | jmp l",
		"l: inc word [v] | jmp l | v: dw 0",
		"l: mov cx, 5 | mov ah, 9 | mov dx, text | int 21h | loop l | text: db 'again', 13, 10, '$'",
		"l: mov dx, 9 | a: mov cx, 5000 | b: loop b | dec dx | jnz a | call p | jmp l | p: push ax | pop ax | ret",
		"mov ax, 5000h | mov ss, ax | r: call r",
		"cli | " + readsClock + "mov ax, [6Ch] | l: cmp ax, [6Ch] | je l | ret",
		hooksTimer + "cli | l: cmp byte [v], 0 | je l | ret | tick: inc byte [cs:v] | iret | v: db 0",
	} {
		m := newMachine(t, com(t, program), emu.Options{MaxSteps: 1e9})
		stop := runToStop(t, m)
		assert.Equal(t, emu.BudgetSpent, stop.Cause, program)
		assert.True(t, stop.Endless, program)
		assert.Less(t, m.Steps(), uint64(1e9/100), program)
	}
}

func TestARunThatCanBeFreedGoesOn(t *testing.T) {
	for _, program := range []string{
		readsClock + "l: cmp word [6Ch], 60 | jb l | ret",
		"l: mov ah, 0 | int 1Ah | cmp dx, 60 | mov dx, 0 | jb l | ret",
		hooksTimer + "l: cmp byte [v], 60 | jb l | ret | tick: inc byte [cs:v] | iret | v: db 0",
		"cli | l: mov al, 0 | out 43h, al | in al, 40h | mov ah, al | in al, 40h | nop | cmp ax, 0A00h | mov ax, 0 | jne l | ret",
		"l: add word [v], 1 | adc word [v+2], 0 | cmp word [v+2], 20 | jne l | ret | v: dd 0",
		// The counter lies just under the stack, where the timer's interrupts do not reach.
		"mov sp, v+20 | l: add word [v], 1 | adc word [v+2], 0 | cmp word [v+2], 20 | jne l | int 20h | v: times 20 db 0",
		// Only the screen changes.
		"l: mov ax, 0E0Ah | int 10h | xor cx, cx | d: loop d | mov ah, 3 | int 10h | cmp dh, 24 | mov dx, 0 | jne l | ret",
	} {
		m := newMachine(t, com(t, program), emu.Options{MaxSteps: 1e8})
		for m.State() != scenario.Exited {
			require.NoError(t, m.Send(scenario.Resume()), program)
		}
	}
}

func TestAnEndlessRunGoesOnWhereItWouldNotSpendItsBudget(t *testing.T) {
	image := com(t, "l: nop | jmp l")
	play(t, newMachine(t, image, emu.Options{}), "wait 30\nexpect running")
	play(t, newMachine(t, image, emu.Options{}), "freeze 2000000\nexpect running")

	m := newMachine(t, image, emu.Options{MaxSteps: math.MaxUint64})
	_, err := m.Step(2_000_000)
	assert.NoError(t, err)
}

func TestWhereAnEndlessRunEndsDoesNotDependOnHowItIsCut(t *testing.T) {
	image := com(t, "l: inc al | jmp l")
	whole, cut := newMachine(t, image, emu.Options{}), newMachine(t, image, emu.Options{})
	require.True(t, runToStop(t, whole).Endless)
	for err := error(nil); err == nil; {
		_, err = cut.Step(999)
	}
	assert.Equal(t, whole.Position(), cut.Position())
}
