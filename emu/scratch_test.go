package emu_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"com86/emu"
	"com86/emu/access"
)

func TestForgetScratchClearsOnlyWhatNoProgramCanSee(t *testing.T) {
	const hook = "mov ax, 251Ch | mov dx, tick | int 21h | "
	for program, same := range map[string]bool{
		"ask: mov ah, 0 | int 16h | jmp ask":                                true,
		"ask: mov ah, 8 | int 21h | jmp ask":                                true,
		hook + "ask: mov ah, 0 | int 16h | jmp ask | tick: iret":            false,
		"ask: mov ah, 1 | int 16h | jz ask | mov ah, 0 | int 16h | jmp ask": false,
	} {
		after := func(key string) emu.Fingerprint {
			m := newMachine(t, com(t, program), emu.Options{})
			play(t, m, "key "+key+"\nexpect waiting")
			m.ForgetScratch()
			return m.Fingerprint()
		}
		assert.Equal(t, same, after("a") == after("b"), program)
	}
}

func TestEveryLookAtTheKeyFlagsCounts(t *testing.T) {
	const inBIOS = "mov ax, 40h | mov ds, ax | "
	for program, looks := range map[string]bool{
		"mov ah, 1 | int 16h":           false,
		"mov ah, 2 | int 16h":           true,
		"mov ah, 12h | int 16h":         true,
		inBIOS + "mov ax, [16h]":        true,
		inBIOS + "test byte [71h], 80h": true,
		inBIOS + "mov dx, 71h | mov ah, 40h | mov bx, 1 | mov cx, 1 | int 21h": true,
	} {
		// The second round takes the processor's quicker route.
		m := newMachine(t, com(t, "ask: "+program+" | mov ah, 0 | int 16h | jmp ask"), emu.Options{Coverage: &emu.Coverage{}})
		play(t, m, "expect waiting")
		m.Watch(emu.Watch{})
		play(t, m, "key a\nexpect waiting")
		assert.Equal(t, looks, m.Usage().Access.Has(access.ShiftState), program)
	}
}
