package emu_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"com86/emu"
)

func TestTweaksOfTheClockTheKeyboardAndMemory(t *testing.T) {
	const (
		setsClock = "set the time or the date"
		biosData  = "xor ax, ax | mov ds, ax | "
		fastTimer = "mov al, 36h | out 43h, al | mov al, 0 | out 40h, al | mov al, 80h | out 40h, al"
		usual     = "mov al, 36h | out 43h, al | mov al, 0 | out 40h, al | out 40h, al"
	)
	for _, c := range []struct{ source, want string }{
		{"mov ah, 1 | xor cx, cx | xor dx, dx | int 1Ah", setsClock},
		{"mov ah, 2Bh | mov cx, 2000 | mov dx, 101h | int 21h", setsClock},
		{"mov ah, 2Dh | xor cx, cx | xor dx, dx | int 21h", setsClock},
		{biosData + "mov word [46Ch], 99", setsClock},
		{biosData + "mov word [46Ch], 99 | hlt | hlt", setsClock},
		{biosData + "xor byte [417h], 20h", "switched a lock key"},
		{"mov ax, 305h | xor bx, bx | int 16h", "set the keyboard's lights or its rate of repeat"},
		{fastTimer, "changed the speed of the clock"},
		{"mov al, 1 | out 21h, al", "left an interrupt off"},
		{"mov al, 2 | out 21h, al", "left an interrupt off"},
		{"mov ax, 3100h | mov dx, 20h | int 21h", "stayed in memory"},
		{"mov ax, 251Ch | mov dx, 100h | int 21h", "left an interrupt hooked"},
		{"hlt | hlt | mov ah, 0 | int 1Ah", ""},
		{"mov ah, 2Bh | xor cx, cx | int 21h", ""}, // refused, as when probing for DESQview
		{fastTimer + " | " + usual, ""},
	} {
		m := newMachine(t, com(t, "mov ah, 0 | int 16h | "+c.source+" | mov al, 0"+exitWithAL), emu.Options{})
		play(t, m, "key CapsLock\nkey Ins\nexpect exit 0")
		assert.Equal(t, c.want, m.Tweak(), c.source)
	}
}
