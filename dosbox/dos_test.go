package dosbox_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"com86/internal/testkit"
)

// dosHarness adds to the harness what calls of DOS need.
const dosHarness = `
%macro path 2           ; points a register at a string
	jmp %%over
%%text: db %2, 0
%%over: mov %1, %%text
%endmacro
%macro on 2-4 0,0       ; calls a function on a path, with BX and CX
	path dx, %2
	do 21h, %1, %3, %4, dx
%endmacro
%macro outcome 0        ; notes the error, or zero
	sbb si, si
	and si, ax
	note si
%endmacro
%macro try 2-4 0,0
	on %1, %2, %3, %4
	outcome
%endmacro
%macro dump 2           ; notes some words
%assign i 0
%rep %2
	note word [%1+2*i]
%assign i i+1
%endrep
%endmacro
%macro make 1-3 3,text  ; writes a file
	on 3C00h, %1
	do 21h, 4000h, 5, %2, %3
	do 21h, 3E00h, 5
%endmacro
%macro move 2
	path di, %2
	try 5600h, %1
%endmacro
%macro list 2           ; prints what a search finds, and notes how it ends
	on 4E00h, %1, 0, %2
%%next: jc %%end
	mov ax, [9Ah]
	test byte [95h], 10h
	jz %%file
	mov ax, -1      ; DOSBox gives a folder the host's size
%%file:	note ax
	mov si, 9Eh
	call say
	do 21h, 4F00h
	jmp %%next
%%end:	note ax
%endmacro
%macro shrink 0
	mov sp, 3FFEh
	do 21h, 4A00h, 400h
%endmacro
%macro run 2
	mov [block+4], cs
	mov [block+8], cs
	mov [block+12], cs
	try %1, %2, block
%endmacro
%macro largest 0
	do 21h, 4800h, 0FFFFh
%endmacro
	jmp start
say:	lodsb           ; prints the string at SI, and a space
	test al, al
	jz .end
	int 29h
	jmp say
.end:	mov al, ' '
	int 29h
	ret
block:	dw 0, .tail, 0, .fcb, 0, .fcb, 0, 0, 0, 0, 0
.tail:	db 3, " hi", 13
.fcb:	db 0, "FCB     TXT", 0, 0, 0, 0
start:
`

// Each case is a program, with | for a line break, and the script lines that drive it.
var dosCases = map[string]struct{ program, input string }{
	"drives": {program: `do 21h, 1900h | note ax | do 21h, 0E00h, 0, 0, 2 | note ax | do 21h, 0E00h, 0, 0, 9 | do 21h, 1900h | note ax
		do 21h, 0D00h | do 21h, 3600h | note cx | cmp bx, 1000 | flag 1 | do 21h, 3600h, 0, 0, 9 | note ax
		do 21h, 4408h | note ax | do 21h, 4409h, 3 | and dx, 1000h | note dx | do 21h, 4408h, 9 | outcome | do 21h, 440Eh | outcome`},
	"settings": {program: `do 21h, 3300h | note dx | do 21h, 3301h, 0, 0, 1 | do 21h, 3302h | note dx | do 21h, 3300h, 0, 0, 7 | note dx
		do 21h, 3305h | note dx | do 21h, 3306h | note bx, dx | do 21h, 2E01h | do 21h, 5400h | note ax | do 21h, 3700h | note ax, dx
		do 21h, 6601h | outcome | do 21h, 3400h | mov al, [es:bx] | note ax | do 21h, 6300h | mov bx, [si] | push cs | pop ds | note ax, bx
		clc | do 21h, 7160h | flag 1 | note ax | do 21h, 5C00h | outcome`},
	"country": {program: `do 21h, 3800h, 0, 0, buffer | flag 1 | note bx | dump buffer, 9 | note word [buffer+22]
		mov al, 90h | call far [buffer+18] | note ax
		mov di, 3000h | do 21h, 6501h, -1, 50, -1 | note cx | dump 3001h, 2 | dump 3007h, 9 | do 21h, 6501h, -1, 4, -1 | flag 1`},
	"characters of the country": {program: `%macro table 2 | push cs | pop es | mov di, 3000h | do 21h, %1, -1, 9, -1 | flag 1 | mov ch, [di] | note cx
		les si, [3001h] | note word [es:si], word [es:si+2], word [es:si+%2] | %endmacro | table 6502h, 128 | table 6505h, 22 | table 6506h, 256 | table 6507h, 0
		do 21h, 6520h, 0, 0, "q" | note dx | do 21h, 6521h, 0, 2, text | dump text, 4 | mov byte [text+6], 0 | do 21h, 6522h, 0, 0, text | dump text, 8`},
	"registers that a call leaves": {program: `do 21h, 3001h | note bx | stc | do 21h, 4D00h | flag 1 | do 16h, 0FFFFh | note ax
		mov word [buffer], "\" | do 21h, 3B77h, 0, 0, buffer | note ax | mov byte [buffer], 5 | do 21h, 0C0Ah, 0, 0, buffer | note ax`, input: "key Enter"},
	"other interrupts": {program: `do 29h, "a" | do 29h, 10 | do 29h, 9 | do 29h, "b" | note ax | do 2Ah, 0 | note ax | int 28h
		do 2Fh, 1680h | note ax | do 2Fh, 1600h | note ax | do 2Fh, 0C000h | note ax
		do 21h, 3510h | mov [.old], bx | mov [.old+2], es | do 21h, 2510h, 0, 0, .hook | do 29h, "c", 5 | note ax | jmp finish
		.hook: inc ax | jmp far [cs:.old] | .old: dd 0`},
	"colours in mode 13h": {program: `do 10h, 13h | do 29h, "a", 28h | do 21h, 0200h, 5, 0, "b" | do 21h, 0100h, 5 | look | do 10h, 3`, input: "key c d"},
	"ANSI sequences": {program: `do 21h, 0900h, 0, 0, .a | look | do 21h, 0900h, 0, 0, .b | look | do 21h, 0900h, 0, 0, .c | jmp finish
		.a: db "gone", 27, "[44m", 27, "[2Jtop", 27, "[3;5H", 27, "[1;31mred", 9, 27, "[s", 27, "[5;42;36mblink", 27, "[7mreversed", 27, "[mplain$"
		.b: db 27, "[2Bdown", 27, "[Aup", 27, "[99C", 27, "[3D<", 27, "[u", 27, "[2C", 27, "[45m", 27, "[K", 27, "[6fsix", 27, "[;9Hnine", 27, "[2H", 27, "[M$"
		.c: db 27, "[?25l", 27, "xy", 27, "[=7h", 27, "[99;1Hlast", 10, "scrolled", 27, "[0m", 10, "$"`, input: "key a a"},
	"date and time": {program: `do 21h, 2B00h, 0, 1994, 021Ch | note ax | do 21h, 2A00h | note ax, cx, dx | do 21h, 2B01h, 0, "DE", "SQ" | note ax
		do 21h, 2B00h, 0, 1994, 0D01h | note ax | do 21h, 2D00h, 0, 0102h | note ax`},
	"transfer area": {program: `do 21h, 2F00h | mov ax, es | mov cx, cs | sub ax, cx | note ax, bx | do 21h, 1A00h, 0, 0, buffer | do 21h, 2F00h | note bx`},
	"parsing names": {program: `%macro parse 2 | path si, %2 | mov bp, si | mov di, buffer | do 21h, %1 | sub si, bp | note ax, si | dump buffer, 6 | %endmacro
		parse 2900h, " c:name.ext/x" | parse 2901h, ", c:a*.?z rest" | parse 290Eh, "other" | parse 2900h, "+x" | parse 290Ch, ".c"
		path si, "q:x" | do 21h, 2900h | note ax`},
	"PSPs": {program: `mov bp, cs | do 21h, 5100h | sub bx, bp | note bx | lea dx, [bp+800h] | mov es, dx | do 21h, 2600h, 0, 0, dx
		note word [es:0], word [es:18h], word [es:32h], word [es:80h], word [40h] | do 21h, 5000h, es | do 21h, 6200h | sub bx, bp | note bx
		do 21h, 0200h, 0, 0, "x" | do 21h, 5000h, bp | lea dx, [bp+900h] | mov si, 7000h | do 21h, 5500h, 0, 0, dx | do 21h, 5100h | mov es, bx
		mov ax, [es:16h] | sub ax, bp | sub bx, bp | note ax, bx, word [es:2] | do 21h, 5000h, bp`},
	"memory chain": {program: `do 21h, 5200h | mov ax, [es:bx-2] | mov bx, cs | .next: mov es, ax | inc ax | cmp ax, bx | je .ours
		add ax, [es:3] | jmp .next | .ours: sub bx, [es:1] | note bx | dump es:8, 3`},
	"allocation strategies": {program: `shrink | do 21h, 5800h | note ax | do 21h, 4800h, 200h | mov es, ax | do 21h, 4800h, 200h | do 21h, 4800h, 100h | mov bp, ax
		do 21h, 4800h, 200h | do 21h, 4900h | mov es, bp | do 21h, 4900h | do 21h, 5801h, 1 | do 21h, 4800h, 80h | sub ax, bp | note ax
		do 21h, 5801h, 2 | do 21h, 4800h, 80h | note ax | do 21h, 5800h | note ax | do 21h, 5801h, 0`},
	"reading and writing": {program: `on 3C00h, "a.tmp" | note ax | do 21h, 4000h, 5, 12, text | note ax | do 21h, 4200h, 5, 0, 4 | note ax, dx
		do 21h, 3F00h, 5, 40, buffer | note ax | dump buffer, 4 | do 21h, 3F00h, 5, 40, buffer | note ax | do 21h, 4406h, 5 | note ax
		do 21h, 4201h, 5, -1, -7 | note ax | do 21h, 4406h, 5 | note ax | do 21h, 4407h, 5 | note ax | do 21h, 4000h, 5, 0 | do 21h, 4202h, 5 | note ax
		do 21h, 4200h, 5, 1, 2 | do 21h, 4000h, 5, 2, text | do 21h, 4202h, 5, -1, -4 | note ax, dx | do 21h, 3F00h, 5, 9, buffer | note ax | dump buffer, 2
		do 21h, 4200h, 5, -1, -1 | note ax, dx | do 21h, 4400h, 5 | note dx | do 21h, 4401h, 5 | outcome | do 21h, 6800h, 5 | outcome
		do 21h, 3E00h, 5 | on 3C00h, "A.TMP" | do 21h, 4202h, 5 | note ax | do 21h, 4200h, 9 | outcome`},
	"opening": {program: `make "a.tmp" | try 3D00h, "absent" | try 3D00h, "absent\a" | do 21h, 5900h | note ax, bx | try 3D00h, "q:a.tmp"
		try 3D00h, "" | try 3D00h, ` + "`a.tmp\\r`" + ` | try 3C00h, "absent\a" | try 5B00h, "a.tmp" | try 3D00h, "a.tmp\b"
		try 3D00h, "c:/./A.tmpx" | do 21h, 4000h, 5, 1, text | outcome | try 3D41h, "..\a.tmp" | do 21h, 3F00h, 6, 1, buffer | outcome
		try 5B00h, "long-name.text" | try 3D00h, "LONG-NAM.TEX" | .more: on 3D00h, "a.tmp" | note ax | jnc .more`},
	"names that are amiss": {program: `make "a.tmp" | on 3900h, "d" | try 3D00h, " a.tmp" | try 3C00h, " b" | try 4E00h, " *.*" | try 3D00h, "a .t mp"
		try 3D00h, "a.b.c" | try 3D00h, "a.b.c\x" | try 3C00h, "c++.txt" | list "c+?.*", 0 | try 3C00h, "a,b" | try 3C00h, ` + "`\\x82`" + ` | try 3C00h, ` + "`\\xA0`" + `
		try 3900h, "e\" | try 3900h, "e/" | list "d\", 10h | try 3C00h, "d" | try 4100h, "d" | try 4100h, "x\y" | try 4100h, "q:y" | try 4300h, "x\y" | try 4300h, "x,y"
		move "x\y", "z" | move "a.tmp", "x\y" | on 4300h, "d" | note cx | do 21h, 4600h, 1, 1 | outcome`},
	"the label": {program: `list "x", 8 | list "c:\", 8 | list "c_*", 9 | list "b*", 9 | on 4E00h, "*.*", 0, 3Fh | note word [95h], word [9Eh]`},
	"a file that is still open": {program: `%macro size 0 | on 4E00h, "a.tmp" | note word [9Ah] | %endmacro
		on 3C00h, "a.tmp" | do 21h, 4000h, 5, 5, text | size | on 3D00h, "a.tmp" | do 21h, 3F00h, 6, 9, buffer | note ax | do 21h, 4202h, 6 | note ax | do 21h, 3E00h, 6
		do 21h, 4201h, 5 | size | do 21h, 3E00h, 5 | on 3C00h, "a.tmp" | do 21h, 4000h, 5, 5000, 0 | size | do 21h, 3E00h, 5 | size`},
	"calls that do nothing": {program: `do 21h, 1855h | note ax | do 21h, 6155h | note ax | stc | do 21h, 7303h | flag 1 | note ax | do 21h, 0DC55h | note ax
		clc | do 21h, 6900h | flag 1`},
	"short reads of the keyboard": {program: `%macro read 1 | do 21h, 3F00h, 0, %1, buffer | note ax, word [buffer] | %endmacro
		read 1 | read 1 | read 1 | read 2 | read 2 | read 3 | do 21h, 0800h | note ax | do 21h, 0800h | note ax`, input: "key y Enter Backspace a Backspace b c d Enter Enter F11"},
	"extended opening": {program: `%macro open 2 | path si, %2 | do 21h, 6C00h, 2, 0, %1 | note ax, cx | flag 1 | %endmacro
		open 01h, "x" | open 10h, "x" | open 11h, "x" | open 12h, "x" | open 03h, "x"
		mov word [buffer], "\" | do 21h, 5A00h, 0, 0, buffer | note ax | do 21h, 3D00h, 0, 0, buffer | note ax`},
	"duplicates": {program: `on 3C00h, "a.tmp" | do 21h, 4500h, 5 | note ax | do 21h, 4000h, 6, 3, text | do 21h, 3E00h, 6 | do 21h, 4201h, 5 | note ax
		do 21h, 4500h, 1 | do 21h, 4600h, 5, 1 | outcome | do 21h, 0900h, 0, 0, text | do 21h, 0200h, 0, 0, "x" | do 21h, 0600h, 0, 0, "y"
		do 21h, 4600h, 6, 1 | do 21h, 4201h, 5 | note ax | do 21h, 4600h, 9, 1 | outcome | do 21h, 4200h, 5 | do 21h, 4600h, 5, 0
		do 21h, 0B00h | note ax | do 21h, 0100h | note ax | do 21h, 0800h | note ax | do 21h, 0600h, 0, 0, 0FFh | note ax | flag 40h
		mov byte [buffer], 20 | do 21h, 0A00h, 0, 0, buffer | dump buffer, 5`},
	"handle table": {program: `dump 18h, 3 | note word [32h], word [34h] | mov byte [19h], 0FFh | do 21h, 0900h, 0, 0, text | do 21h, 4000h, 1, 1, text | outcome
		mov byte [20h], 1 | do 21h, 4000h, 8, 3, text | note ax | mov byte [20h], 0FFh | mov byte [19h], 1
		shrink | do 21h, 6700h, 30 | outcome | mov bp, 25 | .more: do 21h, 4500h, 1 | dec bp | jnz .more | note ax`},
	"devices": {program: `on 3D02h, "con" | do 21h, 4000h, 5, 3, text | do 21h, 3F00h, 5, 9, buffer | note ax | do 21h, 4400h, 5 | note dx | do 21h, 4201h, 5, 0, 7 | note ax
		on 3C00h, "\NUL.TXT" | note ax | on 3D02h, "nul" | do 21h, 4000h, 7, 3, text | note ax
		do 21h, 4400h, 7 | note dx | try 3D00h, "absent\nul" | do 21h, 4401h, 5, 0, 100h | outcome`, input: "key a Enter"},
	"deleting and renaming": {program: `make "a.tmp" | make "b.tmp" | move "a.tmp", "b.tmp" | move "absent", "c.tmp" | move "a.tmp", "c.tmp" | try 3D00h, "a.tmp"
		on 3D00h, "c.tmp" | try 4100h, "c.tmp" | do 21h, 3F00h, 5, 9, buffer | note ax | try 4100h, "c.tmp" | try 4300h, "c.tmp"
		try 4300h, "b.tmp" | note cx | try 4301h, "b.tmp", 0, 20h | try 4302h, "b.tmp" | do 21h, 5700h, 5 | flag 1 | do 21h, 5700h, 9 | flag 1`},
	"folders": {program: `try 3900h, "d" | try 3900h, "d" | try 3900h, "x\y" | try 3900h, "d\e" | try 3B00h, "d\e" | try 3B00h, "absent"
		mov si, buffer | do 21h, 4700h | note ax | call say | do 21h, 4700h, 0, 0, 9 | outcome | make "..\f" | try 3A00h, "\d\e" | try 3A00h, "\d"
		path si, "../g.txt" | mov di, buffer | do 21h, 6000h | mov si, di | call say | try 3B00h, "\" | try 3D00h, "d" | try 4300h, "d" | and cx, 10h | note cx
		try 3B00h, "d\f" | move "d\f", "f" | try 3A00h, "d\e" | try 3A00h, "d" | try 3A00h, "d"`},
	"searching": {program: `on 3900h, "d" | list "*", 10h | on 3B00h, "d" | make "b.txt", 1 | make "ab.txt", 2 | make "a", 3 | make "c.dat", 4 | on 3900h, "sub"
		list "*.*", 0 | list "*.*", 10h | list "?.txt", 0 | list "a*", 0 | list "\d\a?.*", 0 | list "absent", 0 | list "x\*.*", 0 | list "nul", 0
		on 4E00h, "*.txt" | .next: do 21h, 4100h, 0, 0, 9Eh | outcome | do 21h, 4F00h | jnc .next | list "*.*", 0`},
	"children": {program: `make "child.com", .end-.child, .child | run 4B00h, "child.com" | shrink | largest | mov bp, bx | on 3D00h, "child.com" | on 3D80h, "child.com"
		mov di, 1234h | run 4B00h, "child.com" | mov ax, sp | note ax, di | do 21h, 4D00h | note ax | do 21h, 4201h, 5 | note ax | largest | sub bx, bp | note bx
		do 21h, 3523h | cmp bx, 100h | flag 40h | run 4B00h, "absent.com" | jmp finish
		.child: mov si, 81h | .tail: lodsb | int 29h | cmp al, "i" | jne .tail | mov al, [5Dh] | int 29h | do 21h, 2523h, 0, 0, 100h
		do 21h, 4200h, 5, 0, 3 | do 21h, 4200h, 6 | sbb al, al | add al, "1" | int 29h
		mov ds, [2Ch] | xor si, si | .scan: inc si | cmp word [si], 0 | jne .scan | add si, 4 | .name: lodsb | int 29h | test al, al | jnz .name
		do 21h, 4C07h | .end:`},
	"a child that waits": {program: `make "child.com", .end-.child, .child | shrink | run 4B00h, "child.com" | do 21h, 4D00h | note ax | jmp finish
		.child: do 21h, 0100h | ret | .end:`, input: "key a"},
	"overlays and loading alone": {program: `make "o.exe", .end-.exe, .exe | shrink | do 21h, 4800h, 100h | mov [buffer], ax | mov word [buffer+2], 1000h
		try 4B03h, "o.exe", buffer | mov es, [buffer] | dump es:0, 2 | push cs | pop es
		run 4B01h, "o.exe" | do 21h, 5100h | mov ax, [block+20] | sub ax, bx | note ax, word [block+18], word [block+14] | do 21h, 5000h, cs | jmp finish
		.exe: db "MZ" | dw 36, 1, 1, 2, 20h, 20h, 0, 100h, 0, 2, 0, 1Ch, 0, 2, 0 | dw 1111h, 0222h | .end:`},
	"staying resident": {program: `make "a.com", .old-.new, .new | make "b.com", .end-.old, .old | shrink | largest | mov bp, bx
		run 4B00h, "a.com" | do 21h, 4D00h | note ax | int 60h | note ax | largest | sub bp, bx | cmp bp, 20h | flag 1 | cmp bp, 40h | flag 1
		run 4B00h, "b.com" | do 21h, 4D00h | note ax | int 60h | note ax | jmp finish
		.new: do 21h, 2560h, 0, 0, 100h+.hook-.new | do 21h, 3105h, 0, 0, 20h | .hook: mov ax, 4321h | iret | .old: mov dx, 200h | int 27h | .end:`},
}

func TestDOSAgreesWithDOSBox(t *testing.T) {
	for name, c := range dosCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			image := testkit.COM(t, harness+dosHarness+strings.ReplaceAll(c.program, "|", "\n")+"\njmp finish")
			compareWithDOSBox(t, image, "resume\n"+c.input+"\nexpect exit 42")
		})
	}
}

func TestLoaderAgreesWithDOSBox(t *testing.T) {
	// It notes its last word, where its memory ends, and whether it lies at that end.
	module := testkit.Assemble(t, `cpu 8086`+"\norg 0\n"+harness+strings.ReplaceAll(`mov ax, [2] | mov bx, ds | mov cx, ax | sub cx, bx | cmp ax, 9000h | jb .part | mov cx, ax
		.part: mov bx, cs | sub ax, bx | cmp ax, 100h | flag 1 | note cx, word [cs:.last] | jmp finish | times 1100-($-$$) db 0 | .last: dw 1234h`, "|", "\n"))
	const lastPage = (32 + 1102) % 512
	for name, c := range map[string]struct{ lastPage, least, most uint16 }{
		"whole pages":                 {4, 0x100, 0x200},
		"short by less than one page": {lastPage + 300, 0x100, 0x200},
		"loaded high":                 {lastPage, 0, 0},
		"no most":                     {lastPage, 0x100, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			header := [16]uint16{'Z'<<8 | 'M', c.lastPage, 3, 0, 2, c.least, c.most, 0, 1400, 0, 0, 0, 0x1C}
			image, err := binary.Append(nil, binary.LittleEndian, header)
			require.NoError(t, err)
			compareWithDOSBox(t, append(image, module...), "expect exit 42")
		})
	}
}
