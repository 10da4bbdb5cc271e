package dosbox_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"com86/dosbox"
	"com86/emu"
)

// hookKeys installs "handler" at INT 9, and keeps the BIOS's in "old".
const hookKeys = `jmp hook | old: dd 0
	hook: call21 3509h | mov [old], bx | mov [old+2], es | call21 2509h, 0, 0, handler |`

// showCode is a routine that prints AL in hexadecimal, and then a space.
const showCode = `| show: push ax | push cx | mov cl, 4 | ror al, cl | call digit | ror al, cl | call digit | mov al, " " | call put
	pop cx | pop ax | ret
	digit: push ax | and al, 15 | cmp al, 10 | sbb al, 69h | das | call put | pop ax | ret
	put: push bx | mov ah, 0Eh | mov bx, 7 | int 10h | pop bx | ret`

// endHandler is the end of a handler that has pushed AX.
const endHandler = `| mov al, 20h | out 20h, al | pop ax | iret`

// retraceGame counts frames at 200h, and works for some steps in each.
func retraceGame(steps int) string {
	return hookKeys + `mov dx, 3DAh | frame: in al, dx | test al, 8 | jnz frame | shown: in al, dx | test al, 8 | jz shown
	inc byte [200h] | mov cx, ` + strconv.Itoa(steps) + ` | loop $ | jmp frame
	handler: push ax | in al, 60h` + endHandler
}

// verdictCases are programs, each with a script that must pass on both back ends.
var verdictCases = map[string]struct{ program, script string }{
	"a prompt that counts, and then an error in time": {
		`ask: inc word [200h] | mov ah, 1 | int 16h | jz ask | mov ah, 0 | int 16h | mov cx, 3
		late: hlt | mov ah, 1 | int 16h | inc word [200h] | loop late | mov ax, 0E21h | int 10h | call21 4C01h`,
		"key a\nexpect not \"!\"\nexpect running\nexpect exit 1",
	},
	"two flushes lose no key": {
		`top: call flush | call flush | call flush | mov ah, 0 | int 16h | mov ah, 0Eh | int 10h | jmp top
		flush: mov ah, 1 | int 16h | jz done | mov ah, 0 | int 16h | jmp flush | done: ret`,
		"type \"abcdefghijklmnopqrstuvwxyz\"\nexpect at 0 0 \"abcdefghijklmnopqrstuvwxyz \"",
	},
	"a loop that changes only the screen is not at rest": {
		`mov ax, 0B800h | mov es, ax | ask: mov ah, 1 | int 16h | inc byte [es:0] | cmp byte [es:0], "z" | jne ask | call21 0800h`,
		"resume\nexpect not \"!\"\nexpect at 0 0 \"z\"",
	},
	"a loop that flips a byte is at rest": {
		`ask: not byte [200h] | mov ah, 1 | int 16h | jz ask | ret`,
		"expect waiting\nkey a\nexpect exit 0",
	},
	"a key that is seen and never taken": {
		`ask: mov ah, 1 | int 16h | jmp ask`,
		"key a\nexpect waiting",
	},
	"parked":            {`mov ax, 0E41h | int 10h | jmp $`, "expect \"A\"\nexpect waiting\nwait 3\nkey a\nexpect waiting"},
	"parked with a HLT": {`again: hlt | jmp again`, "expect waiting\nkey a\nexpect waiting"},
	"parked while the timer prints": {
		`call21 251Ch, 0, 0, timer | jmp $ | timer: inc byte [cs:200h] | cmp byte [cs:200h], 20 | jne on | mov al, "!" | int 29h | on: iret`,
		"wait 19\nexpect not \"!\"\nexpect \"!\"",
	},
	"a handler gets make and break codes": {
		hookKeys + `jmp $ | handler: push ax | in al, 60h | call show` + endHandler + showCode,
		`key a A Up
		expect at 0 0 "1E 9E 2A 1E 9E AA 48 C8  "
		hold Ctrl
		hold x
		expect "C8 1D 2D  "
		release x
		key Ctrl+C
		release Ctrl
		expect "2D AD 2E AE 9D  "
		queue b
		expect "9D 30 B0  "
		expect waiting`,
	},
	"a handler that chains leaves the key to the BIOS": {
		hookKeys + `again: call21 0100h | jmp again | handler: push ax | mov dx, 60h | in al, dx | pop ax | jmp far [cs:old]`,
		"type \"aB!é\"\nexpect at 0 0 \"aB!é \"",
	},
	"a program waits for its handler's flag": {
		hookKeys + `again: cmp byte [200h], 81h | jne again | lds dx, [old] | call21 2509h, 0, 0, dx | call21 4C03h
		handler: push ax | in al, 60h | mov [cs:200h], al` + endHandler,
		"expect waiting\nkey a\nexpect waiting\nhold Esc\nexpect running\nrelease Esc\nexpect exit 3",
	},
	"a key is not held back for a later prompt": {
		hookKeys + `mov bx, 20 | round: loop $ | dec bx | jnz round | push ds | lds dx, [old] | call21 2509h, 0, 0, dx | pop ds
		mov al, [200h] | call show | call21 0800h
		handler: push ax | in al, 60h | inc byte [cs:200h]` + endHandler + showCode,
		"key a\nexpect at 0 0 \"02\"\nexpect waiting",
	},
	"a game moves while a key is held": {
		hookKeys + `frame: hlt | inc word [202h] | cmp byte [200h], 4Dh | jne frame | mov al, ">" | int 29h | jmp frame
		handler: push ax | in al, 60h | mov [cs:200h], al` + endHandler,
		"hold Right\nwait 5\nrelease Right\nwait 5\nexpect \">>>>>\"\nexpect not \">>>>>>>>>\"",
	},
	"port 60h is polled": {
		`again: in al, 60h | cmp al, ah | je again | call show | mov ah, al | cmp al, 1 | jne again | ret` + showCode,
		"key a\nexpect at 0 0 \"1E 9E  \"\nkey Esc\nexpect exit 0",
	},
	"a program that reads the port may leave the buffer full": {
		`again: in al, 60h | dec al | jnz again | ret`,
		"type \"more than sixteen keys\"\nkey Esc\nexpect exit 0",
	},
	"a tiny stack keeps the data below it": {
		`mov sp, top | again: mov ah, 1 | int 16h | jz again | call21 0100h | hlt | in al, 61h | call21 0900h, 0, 0, text | jmp again
		text: db "intact$" | times 24 db 0 | top:`,
		"key a\nwait 2\nkey b\nexpect \"aintactbintact\"",
	},
	"a timer handler with a stack of its own prints": {
		`call21 251Ch, 0, 0, timer | call21 0800h | ret
		timer: push ax | mov [cs:200h], sp | mov sp, 400h | mov al, "." | int 29h | mov sp, [cs:200h] | pop ax | iret`,
		"resume\nwait 3\nkey a\nexpect output line \"...\"\nexpect exit 0",
	},
	"the exit code that printing leaves": {
		`call21 0900h, 0, 0, text | mov ah, 4Ch | int 21h | text: db "$"`,
		"expect exit 36",
	},
	"port 60h is polled once a frame": {
		`frame: mov cx, 30000 | loop $ | inc word [200h] | in al, 60h | dec al | jnz frame | ret`,
		"key a\nexpect running\nkey Esc\nexpect exit 0",
	},
	"the keyboard is read with its interrupt masked": {
		`in al, 21h | or al, 2 | out 21h, al | again: in al, 64h | test al, 1 | jz again | in al, 60h | call show | jmp again` + showCode,
		"key A\nexpect at 0 0 \"2A 1E 9E AA  \"",
	},
	"the BIOS's buffer is watched": {
		`mov ax, 40h | mov es, ax | again: mov ax, [es:1Ah] | cmp ax, [es:1Ch] | je again | call21 0100h | ret`,
		"expect waiting\nkey a\nexpect \"a\"\nexpect exit 0",
	},
	"the BIOS's buffer is watched between HLTs": {
		`xor ax, ax | mov es, ax | again: hlt | mov ax, [es:41Ah] | cmp ax, [es:41Ch] | je again | call21 0100h | ret`,
		"key a\nexpect \"a\"\nexpect exit 0",
	},
	"the tick count is watched": {
		`xor ax, ax | mov es, ax | again: cmp word [es:46Ch], 9 | jb again | ret`,
		"wait 8\nexpect running\nwait 1\nexpect exit 0",
	},
	"the shift state": {
		`again: mov ah, 2 | int 16h | cmp al, bl | je again | mov bl, al | call show | jmp again` + showCode,
		"hold Shift\nhold Alt\nrelease Shift\nrelease Alt\nkey A\nexpect at 0 0 \"02 0A 08 00 02 00  \"",
	},
	"a held shift key and Caps Lock apply to a key": {
		`again: call21 0100h | jmp again`,
		"hold Shift\nkey a 1\nrelease Shift\nkey b CapsLock c CapsLock d\nexpect at 0 0 \"A!bCd \"",
	},
	"keys that DOSBox's own table lacks": {
		`again: mov ah, 10h | int 16h | xchg al, ah | call show | jmp again` + showCode,
		"key Ctrl+Up Alt+Left Alt+Enter Ctrl+Tab 0xFE01\nexpect at 0 0 \"8D 9B 1C 94 FE  \"",
	},
	"the console in raw mode": {
		`call21 4401h, 0, 0, 0E3h | call21 3F00h, 0, 2, 200h | mov al, [201h] | mov ah, 4Ch | int 21h`,
		"key x A\nexpect exit 65\nexpect not \"x\"",
	},
	"two clicks in one poll": {
		`again: mov ax, 5 | xor bx, bx | int 33h | test bx, bx | jz again | lea ax, [bx+4C00h] | int 21h`,
		"queue click 1 1\nclick 2 2\nexpect exit 2",
	},
	"a mouse handler": {
		`mov ax, 0Ch | mov cx, 1Fh | mov dx, handler | int 33h | jmp $ | handler: call show | mov al, cl | call show | retf` + showCode,
		"click 2 2\nclick right 2 2\nexpect at 0 0 \"03 10 04 10 08 10 10 10  \"",
	},
	"the mouse in mode 13h": {
		`mov ax, 13h | int 10h | again: mov ax, 3 | int 33h | test bx, bx | jz again | xchg ax, cx | mov ah, 4Ch | int 21h`,
		"click 5 1\nexpect exit 80",
	},
	"tones have pitch and length": {
		`mov al, 0B6h | out 43h, al | mov ax, 1356 | out 42h, al | mov al, ah | out 42h, al | in al, 61h | or al, 3 | out 61h, al
		hlt | hlt | mov al, 0A6h | out 43h, al | mov al, 10 | out 42h, al | call21 0800h`,
		"expect tones 880/2 466/on",
	},
	"a faster timer": {
		`call21 251Ch, 0, 0, timer | mov al, 36h | out 43h, al | mov al, 0 | out 40h, al | mov al, 60h | out 40h, al
		call21 0800h | mov al, [200h] | mov ah, 4Ch | int 21h | timer: inc byte [cs:200h] | iret`,
		"resume\nwait 10\nkey a\nexpect exit 26",
	},
	"a delay by the timer's count, as Turbo C makes it": {
		countedDelay(36),
		"wait 17\nexpect running\nwait 2\nexpect exit 0",
	},
	"a delay by the count of a rate generator": {
		`mov al, 34h | out 43h, al | mov al, 0 | out 40h, al | out 40h, al |` + countedDelay(18),
		"wait 17\nexpect running\nwait 2\nexpect exit 0",
	},
	"a delay by the count of a faster square wave": {
		`mov al, 36h | out 43h, al | mov al, 0 | out 40h, al | mov al, 40h | out 40h, al |` + countedDelay(144),
		"wait 17\nexpect running\nwait 2\nexpect exit 0",
	},
	"INT 27h with CS away from the PSP, as in an .EXE": {
		`mov ax, cs | inc ax | push ax | mov ax, away-16 | push ax | retf | away: mov dx, 200h | int 27h`,
		"expect exit 0",
	},
	"a hook on INT 1Ch may spoil AX, DX and DS, and no other register": {
		`call21 251Ch, 0, 0, timer | xor bp, bp | xor si, si | mov es, si | mov ax, 1 | mov dx, 2 | hlt | hlt | hlt
		add ax, dx | add ax, bp | add ax, si | mov cx, es | add ax, cx | add al, [seven] | mov ah, 4Ch | int 21h | seven: db 7
		timer: add bp, 10 | add si, 20 | mov ax, es | inc ax | mov es, ax | mov ds, ax | xor dx, dx | iret`,
		"expect exit 103",
	},
	"the timer stops after a handler that sends no end of interrupt": {
		`call21 2508h, 0, 0, timer | mov bx, 10 | work: loop work | dec bx | jnz work | mov al, [200h] | mov ah, 4Ch | int 21h
		timer: inc byte [cs:200h] | iret`,
		"expect exit 1",
	},
	"so do the keys": {
		hookKeys + `jmp $ | handler: push ax | in al, 60h | inc byte [cs:200h] | pop ax | iret`,
		"key a b\nexpect memory 0x0200 01",
	},
	"a timer for sound samples leaves the program time to work": {
		`mov al, 36h | out 43h, al | mov al, 100 | out 40h, al | mov al, 0 | out 40h, al | xor cx, cx | mov bx, 20 | work: loop work | dec bx | jnz work | ret`,
		"wait 17\nexpect running\nwait 5\nexpect exit 0",
	},
	"seventy retraces take a second": {
		`mov cx, 70 | mov dx, 3DAh | shown: in al, dx | test al, 8 | jnz shown | hidden: in al, dx | test al, 8 | jz hidden | loop shown | ret`,
		"wait 17\nexpect running\nwait 2\nexpect exit 0",
	},
	"a game sees every retrace": {
		retraceGame(10000),
		"resume\nhold Right\npoke 0x0200 00\nwait 20\nexpect memory 0x0200 4D",
	},
	"a game that overruns a frame sees every second retrace": {
		retraceGame(20000),
		"resume\nhold Right\npoke 0x0200 00\nwait 13\nexpect memory 0x0200 19",
	},
	"a key wakes a game from its HLT": {
		hookKeys + `frame: hlt | cmp byte [201h], 4Dh | jne frame | inc byte [200h] | jmp frame
		handler: push ax | in al, 60h | mov [cs:201h], al` + endHandler,
		"wait 2\nhold Right\nwait 10\nrelease Right\nexpect memory 0x0200 0E",
	},
	"a single count is no tone": {
		`mov al, 0B0h | out 43h, al | out 42h, al | out 42h, al | mov al, 3 | out 61h, al | hlt | hlt | ret`,
		"expect exit 0\nexpect tones none",
	},
	"an instruction takes a clock": {
		`xor cx, cx | mov bx, 40 | round: loop $ | dec bx | jnz round | ret`,
		"wait 38\nexpect running\nwait 4\nexpect exit 0",
	},
}

// countedDelay ends when the timer's count has started afresh so many times.
func countedDelay(rounds int) string {
	return fmt.Sprintf(`mov cx, %d | mov bx, 0FFFFh | again: mov al, 0 | out 43h, al | in al, 40h | mov ah, al | in al, 40h | xchg al, ah
		cmp ax, bx | mov bx, ax | jbe again | loop again | ret`, rounds)
}

func TestOneVerdict(t *testing.T) {
	for name, c := range verdictCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			image := assemble(t, c.program)
			t.Run("DOSBox", func(t *testing.T) {
				require.NoError(t, playScript(t, start(t, image, dosbox.Options{}), c.script))
			})
			t.Run("interpreter", func(t *testing.T) {
				machine, err := emu.New(t.Context(), image, emu.Options{})
				require.NoError(t, err)
				require.NoError(t, playScript(t, machine, c.script))
			})
		})
	}
}
