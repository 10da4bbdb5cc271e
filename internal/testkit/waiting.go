package testkit

// WaitingCases are the ways in which programs wait, each with a script that must
// pass in the interpreter and in DOSBox alike.
var WaitingCases = map[string]struct{ Program, Script string }{
	"more keys than the BIOS buffer holds": {
		"again: mov ah, 1\nint 21h\ncmp al, 13\njne again\nret",
		"type \"abcdefghijklmnopqrstuvwxyz\"\nexpect \"abcdefghijklmnopqrstuvwxyz\"\nexpect waiting\nkey Enter\nexpect exit 0",
	},
	"a flush does not eat the next key": {
		"flush: mov ah, 1\nint 16h\njz ask\nmov ah, 0\nint 16h\njmp flush\nask: mov ah, 0\nint 16h\nmov ah, 4Ch\nint 21h",
		"key A\nexpect exit 65",
	},
	"a loop that counts while it polls": {
		"spin: inc word [2000h]\nmov ah, 1\nint 16h\njz spin\nmov ah, 4Ch\nint 21h",
		"key B\nexpect exit 66",
	},
	"a loop that changes another byte each time that it polls": {
		"spin: mov bx, [8000h]\ninc byte [bx+2000h]\ninc bx\nand bh, 3Fh\nmov [8000h], bx\nxor bx, bx\nmov ax, 100h\nint 16h\njz spin\nmov ah, 4Ch\nint 21h",
		"key B\nexpect exit 66",
	},
	"work that looks for Esc now and then": {
		"mov word [2000h], 3000\nwork: mov ah, 1\nint 16h\ndec word [2000h]\njnz work\nmov ax, 4C05h\nint 21h",
		"expect exit 5",
	},
	"a delay is skipped": {
		"delay: mov ah, 0\nint 1Ah\ncmp dx, 100\njb delay\nmov ax, 0E21h\nint 10h\nmov ah, 0\nint 16h",
		"expect \"!\"\nexpect waiting",
	},
	"a time-out passes only in a wait": {
		"ask: mov ah, 1\nint 16h\nmov ah, 0\nint 1Ah\ncmp dx, 1020\njb ask\nret",
		"clock 1000\nwait 19\nexpect running\nwait 1\nexpect exit 0",
	},
	"an animation is seen in mid-run": {
		"frame: hlt\nmov ax, 0E2Eh\nint 10h\njmp frame",
		"wait 3\nexpect not \"....\"\nexpect \"...\"\nwait 2\nexpect not \"......\"\nexpect \".....\"",
	},
	"a check sees what shows only during a delay": {
		`mov cx, 20
		frame: hlt
		mov ah, 1
		int 16h
		loop frame
		mov ax, 0E21h
		int 10h
		mov cx, 10
		delay: hlt
		loop delay
		mov ax, 3
		int 10h
		mov ah, 0
		int 16h`,
		"expect \"!\"\nexpect waiting\nexpect not \"!\"",
	},
	"a flush at the end of a game in real time does not eat a key": {
		`mov cx, 20
		frame: hlt
		mov ah, 1
		int 16h
		loop frame
		mov cx, 30
		delay: hlt
		loop delay
		flush: mov ah, 1
		int 16h
		pushf
		mov ah, 0
		int 16h
		popf
		jnz flush
		mov ah, 4Ch
		int 21h`,
		"wait 30\nkey C\nexpect exit 67",
	},
	"a game in real time gets a key each frame": {
		`frame: mov ah, 0
		int 1Ah
		mov bx, dx
		same: mov ah, 0
		int 1Ah
		cmp dx, bx
		je same
		mov ah, 1
		int 16h
		mov al, '.'
		jz draw
		mov ah, 0
		int 16h
		draw: mov ah, 0Eh
		xor bx, bx
		int 10h
		jmp frame`,
		"type \"ab\"\nwait 2\nkey c\nexpect at 0 0 \"...ab..c\"",
	},
}
