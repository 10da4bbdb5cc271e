package dosbox_test

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"com86/dosbox"
	"com86/emu"
	"com86/internal/script"
	"com86/internal/testkit"
	"com86/scenario"
)

// harness lets a test call services and note registers. At the end it shows the
// notes in hexadecimal from row 14 of the visible page, and exits.
const harness = `
%macro do 2-5 0,0,0
	mov ax, %2
	mov bx, %3
	mov cx, %4
	mov dx, %5
	int %1
%endmacro
%macro note 1-*
%rep %0
	push %1
	call record
%rotate 1
%endrep
%endmacro
%macro flag 1
	pushf
	pop word [cs:scratch]
	and word [cs:scratch], %1
	note word [cs:scratch]
%endmacro
%macro look 0
	mov ah, 0
	int 16h
%endmacro
	jmp main
record: pop word [cs:back]
	xchg di, [cs:next]
	pop word [cs:di]
	lea di, [di+2]
	xchg di, [cs:next]
	jmp [cs:back]
finish: xor ax, ax
	mov ds, ax
	mov di, [44Eh]
	add di, 14*80
	cmp byte [449h], 2
	jb .narrow
	add di, 14*80
.narrow: push cs
	pop ds
	mov ax, 0B800h
	mov es, ax
	mov si, notes
	cld
.word: cmp si, [next]
	je .done
	lodsw
	xchg ax, dx
	mov ch, 4
.digit: mov cl, 4
	rol dx, cl
	mov ax, 0F0Fh
	and al, dl
	cmp al, 10
	sbb al, 69h
	das
	stosw
	dec ch
	jnz .digit
	add di, 2
	jmp .word
.done: mov ax, 4C2Ah
	int 21h
back: dw 0
scratch: dw 0
next: dw notes
notes: times 400 db 0
buffer: times 40 db 0
text: db "one", 9, "two", 7, 8, "!", 13, 10, 1, 176, "$"
pairs: db "A", 1Eh, "B", 2Fh, 13, 0, 10, 0, "C", 4Fh
main:
`

// Each case is a program, with | for a line break, and the script lines that drive it.
var serviceCases = map[string]struct{ program, input string }{
	"entry registers": {program: `note ax, bx, cx, si, di, bp | mov ax, sp | note ax | mov ax, cs | sub dx, ax | note dx | flag 0FD5h`},
	"PSP and environment": {program: `note word [0], word [50h], word [5Ch], word [5Eh], word [64h], word [66h], word [6Ch], word [6Eh]
		mov si, 80h | .tail: lodsw | note ax | cmp si, 94h | jb .tail
		mov es, [2Ch] | xor di, di | .env: mov ax, [es:di] | note ax | add di, 2 | cmp di, 8 | jb .env | note word [2]`},
	"exit by RET":     {program: `ret`},
	"exit by INT 20h": {program: `mov al, 3 | int 20h`},
	"exit by 00h":     {program: `do 21h, 0003h`},
	"video modes": {program: `%assign m 0 | %rep 4 | do 10h, m | do 10h, 0F00h | note ax, bx | do 10h, 0300h | note cx, dx
		do 21h, 0900h, 0, 0, text | xor ax, ax | mov es, ax | note word [es:44Ah], word [es:44Ch], word [es:463h] | look
		%assign m m+1 | %endrep | do 10h, 0E41h | do 10h, 0083h`, input: "key a a a a"},
	"cursor": {program: `do 10h, 0200h, 0, 0, 0507h | look | do 10h, 0100h, 0, 2000h | do 10h, 0300h | note cx, dx | look
		do 10h, 0100h, 0, 0007h | look | do 10h, 0100h, 0, 0100h | look | do 10h, 0100h, 0, 0607h | do 10h, 0200h, 0, 0, 1900h | look
		do 10h, 0200h, 0100h, 0, 0203h | do 10h, 0300h, 0100h | note dx`, input: "key a a a a a"},
	"characters": {program: `do 10h, 0200h, 0, 0, 014Eh | do 10h, 0941h, 001Eh, 5 | do 10h, 0A42h, 004Fh, 3 | do 10h, 0800h | note ax
		do 10h, 0943h, 0070h, 0 | do 10h, 0B00h, 0001h`},
	"teletype": {program: `mov si, text | .c: lodsb | mov ah, 0Eh | xor bx, bx | int 10h | cmp al, "$" | jne .c | look
		do 10h, 0600h, 1E00h, 0, 184Fh | do 10h, 0200h, 0, 0, 184Eh | do 10h, 0E41h | do 10h, 0E42h | do 10h, 0E43h | do 10h, 0E0Ah`, input: "key a"},
	"scrolling": {program: `mov cx, 900 | .c: mov al, cl | and al, 3Fh | add al, 40h | mov ah, 0Eh | int 10h | loop .c
		do 10h, 0602h, 2F00h, 0105h, 0814h | look | do 10h, 0703h, 4F00h, 0220h, 0A30h | look | do 10h, 0700h, 1700h, 0040h, 0360h | look
		do 10h, 0602h, 5700h, 0, 0103h | do 10h, 0601h, 6700h, 0505h, 0101h`, input: "key a a a"},
	"strings": {program: `mov bp, text | do 10h, 1300h, 001Fh, 3, 024Eh | do 10h, 0300h | note dx | do 10h, 1301h, 002Fh, 3, 0505h
		do 10h, 0300h | note dx | mov bp, pairs | do 10h, 1303h, 0, 5, 0802h`},
	"pages": {program: `do 10h, 0200h, 0200h, 0, 0303h | do 10h, 0958h, 024Fh, 4 | look | do 10h, 0502h | do 10h, 0F00h | note bx
		do 10h, 0E41h, 0200h | do 21h, 0200h, 0, 0, "d"`, input: "key a"},
	"CRTC": {program: `mov ax, 0B800h | mov es, ax | mov word [es:320], 1F58h | mov dx, 3D4h | mov ax, 500Dh | out dx, ax
		mov ax, 0F0Fh | out dx, ax | mov ax, 010Eh | out dx, ax | inc dx | in al, dx | note ax
		mov dx, 3DAh
		.a: in al, dx | test al, 8 | jnz .a | .b: in al, dx | test al, 8 | jz .b | .c: in al, dx | test al, 1 | jnz .c`},
	"keyboard": {program: `do 16h, 0100h | flag 40h | do 16h, 0500h, 0, 1E61h | note ax | do 16h, 1100h | note ax | flag 40h
		do 16h, 0200h | note ax | do 16h, 1200h | note ax | %rep 3 | do 16h, 0 | note ax | %endrep | do 16h, 1000h | note ax
		.poll: do 16h, 0100h | jz .poll | note ax | look | %rep 16 | do 16h, 0500h, 0, 1E61h | %endrep | note ax`,
		input: "key Up F11 Ctrl+C F12 é"},
	"console": {program: `do 21h, 0200h, 0, 0, "x" | note ax | do 21h, 0600h, 0, 0, "y" | note ax | do 21h, 0900h, 0, 0, text
		do 21h, 0100h | note ax | do 21h, 0700h | note ax | do 21h, 0800h | note ax | do 21h, 0800h | note ax
		do 21h, 0B00h | note ax | do 21h, 0600h, 0, 0, 0FFh | note ax | flag 40h
		.p: do 21h, 0B00h | test al, al | jz .p | note ax | do 21h, 0C08h | note ax | do 21h, 0C01h | .q: do 21h, 0600h, 0, 0, 0FFh | jz .q | note ax`,
		input: "key a b F1 c d x e"},
	"line editing": {program: `mov byte [buffer], 5 | do 21h, 0A00h, 0, 0, buffer | note word [buffer], word [buffer+2], word [buffer+4], word [buffer+6]`,
		input: "key Backspace a b Backspace c d e Enter"},
	"handles": {program: `do 21h, 4000h, 1, 3, text | note ax | flag 1 | do 21h, 4000h, 2, 3, text | do 21h, 4000h, 9, 3, text | note ax | flag 1
		do 21h, 3F00h, 0, 3, buffer | note ax, word [buffer] | do 21h, 3F00h, 0, 9, buffer | note ax, word [buffer]
		do 21h, 4400h, 1 | note dx | do 21h, 4400h, 12 | note ax | flag 1 | do 21h, 4500h, 1 | note ax | flag 1
		do 21h, 4000h, 5, 3, text | do 21h, 3E00h, 5 | flag 1 | do 21h, 3E00h, 5 | note ax | flag 1
		mov word [buffer], "NO" | mov byte [buffer+2], 0 | do 21h, 3D00h, 0, 0, buffer | note ax | flag 1
		do 21h, 5900h, 0, -1 | note ax, bx, cx | do 21h, 3E00h, 9 | do 21h, 5900h | note ax, bx`, input: "key w x y z Enter"},
	"version and equipment": {program: `do 21h, 3000h | note ax, bx, cx | int 12h | note ax | int 11h | and ax, 34h | note ax`},
	"memory": {program: `do 21h, 4800h, 100h | note ax | flag 1 | do 21h, 4A00h, 1000h | flag 1 | do 21h, 4800h, 100h | flag 1
		mov es, ax | mov bx, cs | sub ax, bx | note ax | do 21h, 4800h, 10h | do 21h, 4A00h, 200h | note ax, bx | flag 1
		do 21h, 4900h | flag 1 | do 21h, 4800h, 80h | mov bx, es | sub ax, bx | note ax
		mov ax, 5000h | mov es, ax | do 21h, 4900h | note ax | flag 1`},
	"clock": {program: `look | do 1Ah, 0 | note cx, dx | do 21h, 2C00h | note cx | do 1Ah, 0100h, 0, 1, 2 | look | do 1Ah, 0 | note cx, dx
		do 15h, 8600h, 0, 000Fh, 4240h | flag 1 | do 1Ah, 0 | note dx | xchg bx, dx | add bx, 5 | .w: mov ah, 0 | int 1Ah | cmp dx, bx | jb .w | note dx
		hlt | hlt | xor ax, ax | mov es, ax | note word [es:46Ch] | mov ax, [es:46Ch] | .s: cmp ax, [es:46Ch] | je .s | note word [es:46Ch]
		do 21h, 2A00h | cmp cx, 1980 | flag 1 | in al, 40h | in al, 40h | in al, 40h | in al, 40h`,
		input: "clock 100000\nkey a\nwait 7\nkey b"},
	"hooks that chain": {program: `do 21h, 3508h | mov [.old], bx | mov [.old+2], es | do 21h, 2508h, 0, 0, .timer | do 21h, 251Ch, 0, 0, .user
		do 21h, 2560h, 0, 0, .user | int 60h | look | note word [buffer], word [buffer+2] | jmp finish
		.timer: inc word [cs:buffer] | jmp far [cs:.old] | .user: inc word [cs:buffer+2] | iret | .old: dd 0`, input: "wait 10\nkey a"},
	"mouse": {program: `do 33h, 0 | note ax, bx | do 33h, 3 | note bx | do 33h, 1 | look | do 33h, 2 | do 33h, 2 | do 33h, 1 | look
		do 33h, 4, 0, 80, 48 | do 33h, 3 | note cx, dx
		.d: do 33h, 3 | test bx, bx | jz .d | note bx, cx, dx | .u: do 33h, 3 | test bx, bx | jnz .u
		do 33h, 7, 0, 64, 160 | do 33h, 8, 0, 16, 32 | .r: do 33h, 5, 1 | test bx, bx | jz .r | note ax, bx, cx, dx | do 33h, 5, 0 | note bx, cx, dx`,
		input: "key a a\nclick 12 6\nclick right 70 20"},
	"mouse without a reset": {program: `do 33h, 1 | .p: do 33h, 5 | test bx, bx | jz .p | note bx, cx, dx | do 33h, 2`, input: "click 79 24"},
	"line ends": {program: `do 21h, 0900h, 0, 0, .text | do 21h, 4000h, 1, 3, .text | do 21h, 0200h, 0, 0, 10 | do 21h, 0600h, 0, 0, "z"
		do 21h, 0600h, 0, 0, 10 | do 10h, 0E41h | do 10h, 0E0Ah | do 21h, 0100h | do 21h, 0100h | do 21h, 0100h | do 21h, 0200h, 0, 0, 10 | jmp finish
		.text: db "a", 10, "b", 10, 13, "c", 13, 10, 10, "d", 0, "e$"`, input: "key x Backspace Enter"},
	"colours under DOS output": {program: `do 10h, 0600h, 1E00h, 0, 184Fh | do 21h, 0900h, 0, 0, text | do 10h, 0200h, 0, 0, 1800h | do 21h, 0900h, 0, 0, text`},
	"poke and buzz":            {program: `look | note word [5Ch] | in al, 61h | and ax, 3 | note ax`, input: "poke 0x5D 7E\nbuzz\nkey a"},
	"186": {program: `cpu 186 | push -2 | pop ax | note ax | imul bx, ax, 300 | note bx | shl bx, 4 | note bx | mov cl, 33 | sar bx, cl | note bx
		rol word [text], 3 | note word [text] | pusha | mov si, sp | note word [si], word [si+6] | xor ax, ax | popa | note ax
		mov bp, sp | enter 6, 2 | mov ax, sp | note ax, bp, word [bp-4] | leave | mov ax, sp | note ax
		mov word [buffer+2], 9 | mov ax, 5 | bound ax, [buffer]`},
}

// lockstep sends each event to both machines, and compares what they show.
type lockstep struct {
	t *testing.T
	scenario.Machine
	theirs scenario.Machine
}

func (l lockstep) Send(event scenario.Event) error {
	require.NoError(l.t, l.Machine.Send(event))
	require.NoError(l.t, l.theirs.Send(event))
	ours, theirs := l.Observe(), new(*l.theirs.Observe())
	switch path.Base(l.t.Name()) { // docs/dosbox.md lists these two
	case "the_mouse_in_graphics":
		theirs.Pointer.X |= ours.Pointer.X & 1
	case "duplicates":
		theirs.Bells = ours.Bells
	}
	if difference := script.Compare(theirs, ours); difference != nil {
		l.t.Fatalf("after %v: %s\nDOSBox:\n%sinterpreter:\n%s", event, difference.Summary, theirs.Frame.Text(), ours.Frame.Text())
	}
	return nil
}

func compareWithDOSBox(t *testing.T, image []byte, lines string) {
	args := []string{"c:file.txt", `x"&|<>é`}
	machine, err := emu.New(t.Context(), image, emu.Options{Args: args, Setup: scenario.Setup{CPU: "186"}})
	require.NoError(t, err)
	require.NoError(t, playScript(t, lockstep{t, machine, start(t, image, dosbox.Options{Args: args})}, lines))
}

func TestServicesAgreeWithDOSBox(t *testing.T) {
	for name, c := range serviceCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			image := testkit.COM(t, harness+strings.ReplaceAll(c.program, "|", "\n")+"\njmp finish")
			code := "42"
			if strings.HasPrefix(name, "exit") {
				code = "0"
			}
			compareWithDOSBox(t, image, "resume\n"+c.input+"\nexpect exit "+code)
		})
	}
}

func TestEXEAgreesWithDOSBox(t *testing.T) {
	compareWithDOSBox(t, testkit.SampleEXE(t), "expect \"far data\"\nexpect exit 7")
}
