package emu_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "com86/asm"
	"com86/asm/disasm"
	"com86/emu"
	"com86/internal/testkit"
	"com86/scenario"
)

var sanitized = emu.Options{Setup: scenario.Setup{Sanitize: true}}

func TestSanitizerFindsPlantedBugs(t *testing.T) {
	const showPointer = "mov ax, 1 | int 33h | "
	for program, want := range map[string]string{
		"mov al, [2000h]":                              "uninitialised memory at 0192:2000",
		"mov [2000h], al | mov ax, [2000h]":            "uninitialised",
		"mov si, 2000h | mov di, 3000h | rep movsb":    "uninitialised",
		"mov bx, 2000h | xlatb":                        "uninitialised",
		"mov dx, 2000h | mov ah, 9 | int 21h":          "uninitialised",
		"sub sp, 2 | pop ax":                           "uninitialised",
		"push ax | mov bp, sp | pop ax | mov ax, [bp]": "dead stack",
		"mov bp, sp | mov [bp-2], ax | mov ax, [bp-2]": "dead stack",
		"x: call x":                              "stack has grown into code or data",
		"mov [0FF00h], ax | x: push ax | loop x": "stack has grown into code or data, at 0192:FF00",
		"mov sp, top | x: push ax | jmp x | dw 1,2 | times 8 dw 0 | top:":            "stack has grown into code or data, at 0192:0108",
		"xor ax, ax | mov es, ax | mov [es:600h], al":                                "write outside the program's memory",
		"xor ax, ax | mov es, ax | mov [es:0], al":                                   "vector table",
		"mov ax, 0A000h | mov es, ax | stosb":                                        "write outside",
		"mov bx, 1000h | mov ah, 4Ah | int 21h | mov ax, 5000h | mov es, ax | stosb": "write outside",
		"jmp 2000h": "executing memory that was never written",
		showPointer + "mov ax, 0B800h | mov es, ax | mov [es:0], al": "mouse pointer is visible",
		showPointer + "mov ah, 2 | mov dl, 'x' | int 21h":            "mouse pointer is visible",
		"mov al, 3 | out 61h, al":                                    "speaker on",
		"mov ax, 251Ch | int 21h":                                    "vector 1Ch still hooked",
	} {
		stop := runToStop(t, newMachine(t, com(t, program+"| ret"), sanitized))
		assert.Equal(t, emu.Finding, stop.Cause, program)
		assert.Contains(t, stop.Reason, want, program)
	}
}

// An instruction that has run cleanly once is checked by a quicker route.
func TestSanitizerFindsBugsOnALaterRound(t *testing.T) {
	const video = "mov ax, 0B800h | mov es, ax | xor di, di | "
	for program, want := range map[string]string{
		"x: lodsb | jmp x":                                                               "uninitialised",
		"x: mov ax, [si] | inc si | jmp x":                                               "uninitialised",
		"x: inc word [bx+80h] | mov bh, 20h | jmp x":                                     "uninitialised",
		video + "x: mov cx, 4 | rep movsb | xor di, di | jmp x":                          "uninitialised",
		"mov bp, sp | mov [bp-2], ax | x: mov ax, [bp] | dec bp | dec bp | jmp x":        "dead stack",
		video + "x: stosb | mov ax, 1 | int 33h | jmp x":                                 "pointer is visible",
		video + "x: mov cx, 2 | rep stosb | mov ax, 1 | int 33h | jmp x":                 "pointer is visible",
		"xor ax, ax | x: mov [es:60h], al | mov es, ax | jmp x":                          "vector table",
		"mov bx, 2000h | x: mov [4000h], al | mov ah, 4Ah | int 21h | shr bx, 1 | jmp x": "write outside",
		"mov bx, 80h | x: mov word [bx], 1 | mov bx, 0FFFCh | push ax | pop ax | jmp x":  "grown into code or data",
	} {
		options := sanitized
		options.MaxSteps = 10_000
		assert.Contains(t, runToStop(t, newMachine(t, com(t, program), options)).Reason, want, program)
	}
}

func TestSanitizerLeavesSoundProgramsAlone(t *testing.T) {
	const exit = "| mov ax, 4C00h | int 21h |"
	for _, program := range []string{
		"push bp | mov bp, sp | sub sp, 8 | mov [bp-8], ax | mov ax, [bp-8] | mov sp, bp | pop bp | times 8 push ax" + exit,
		"mov sp, top | call f" + exit + "f: times 9 push ax | times 9 pop ax | ret | times 16 db 'stack' | top:",
		"push ax | mov bp, sp | mov sp, top | push ax | mov sp, bp | pop ax | push ax | push ax" + exit + "times 32 dw 0 | top:",
		"mov ax, 3000h | mov ss, ax | mov sp, 0 | push ax | hlt | pop ax" + exit,
		"mov byte [2000h], 1 | mov si, 2000h | lea di, [si+1] | rep movsb | mov al, [20FFh]" + exit,
		"mov ax, cs | add ax, 100h | mov sp, 40h | mov ss, ax | add sp, 0B000h | push ax | cmp byte [100h], 0" + exit,
		"std | mov di, 2100h | rep stosb | mov al, [2002h]" + exit,
		"mov bx, 1000h | mov ah, 4Ah | int 21h | mov ah, 48h | int 21h | mov es, ax | mov [es:9], al | mov al, [es:9]" + exit,
		"mov byte [2000h], 9 | mov dx, 2000h | mov cx, 0D0Dh | mov ah, 5 | int 16h | mov ah, 0Ah | int 21h | mov ax, [2001h]" + exit,
		"mov es, [2Ch] | mov al, [es:0] | mov al, [80h] | mov ax, 40h | mov es, ax | or byte [es:17h], 0" + exit,
		"mov ax, 351Ch | int 21h | mov dx, h | mov ah, 25h | int 21h | hlt | push es | pop ds | mov dx, bx | int 21h" + exit + "h: iret",
		"cpu 186 | enter 4, 0 | mov [bp-4], ax | pusha | popa | leave | ret",
	} {
		play(t, newMachine(t, com(t, program), sanitizedAs("186")), "expect exit 0")
	}
	play(t, newMachine(t, testkit.SampleEXE(t), sanitized), "expect exit 7")
}

func sanitizedAs(cpu string) emu.Options {
	return emu.Options{Setup: scenario.Setup{Sanitize: true, CPU: cpu}}
}

func TestFindingsGiveLabelAndGoLine(t *testing.T) {
	for want, bug := range map[string]func(a *Assembler){
		`uninitialised memory at 0192:0105 \(count\).* main\+1 \(emu/sanitizer_test.go:\d+\): inc word \[count\]`: func(a *Assembler) { a.Inc(a.WordVar("count")) },
		`executing data, at 0192:0101 main\+1 \(emu/sanitizer_test.go:\d+\): inc ax`:                              func(a *Assembler) { a.Db(0x40) },
		`stack has grown into code or data, at 0192:011A \(buffer\+22\)`: func(a *Assembler) {
			a.ByteArray("buffer", 24)
			a.Call("main")
		},
	} {
		a := New()
		a.Proc("main", func() { a.Nop(); bug(a) })
		program, err := a.Assemble()
		require.NoError(t, err)
		options := sanitized
		options.Symbols, err = disasm.ParseMap(program.Map())
		require.NoError(t, err)
		assert.Regexp(t, want, runToStop(t, newMachine(t, program.Image, options)).Error())
	}
}

func TestJunkExposesLuck(t *testing.T) {
	for _, program := range []string{"mov al, bh", "mov al, [2000h]", "mov ax, cs | sub ax, 192h"} {
		image := com(t, program+"| mov ah, 4Ch | int 21h")
		play(t, newMachine(t, image, emu.Options{}), "expect exit 0")
		junk := newMachine(t, image, emu.Options{Setup: scenario.Setup{Junk: true}})
		require.NoError(t, junk.Send(scenario.Resume()))
		assert.NotZero(t, junk.Observe().ExitCode, program)
	}
}

func TestCGAExposesRelianceOnAVGA(t *testing.T) {
	cga := emu.Options{Setup: scenario.Setup{Sanitize: true, CGA: true}}
	shape := func(top string) []byte { return com(t, "mov ah, 1 | mov cx, "+top+"07h | int 10h | ret") }
	play(t, newMachine(t, shape("60"), sanitized), "expect cursor hidden")
	play(t, newMachine(t, shape("60"), cga), "expect cursor at 0 0")
	play(t, newMachine(t, shape("20"), cga), "expect cursor hidden")

	write := func(at string) []byte { return com(t, "mov ax, 0B800h | mov es, ax | mov [es:"+at+"], ax | ret") }
	play(t, newMachine(t, write("3FFFh"), sanitized), "expect exit 0")
	play(t, newMachine(t, write("3FFEh"), cga), "expect exit 0")
	assert.Contains(t, runToStop(t, newMachine(t, write("3FFFh"), cga)).Reason, "past a CGA's 16 KiB")
}

// carelessLoop repeats a few instructions whose addresses drift, and so often goes wrong only in a later round.
func carelessLoop(random *rand.Rand) string {
	instructions := []string{
		"lodsb", "lodsw", "stosb", "stosw", "rep stosw", "rep movsb", "mov cx, 3", "mov cl, 40", "std", "cld",
		"mov ax, [si]", "mov [di], ax", "add [di], al", "inc word [si]", "xchg [di], al", "mov ax, [bp]", "mov [bp-2], ax",
		"mov [bp-1], al | mov al, [bp] | dec bp",
		"inc si", "dec di", "add di, 0FFh", "sub si, 7", "dec bp", "mov bp, sp", "mov si, di",
		"push ax", "pop ax", "push ax | pop dx", "call f", "dec sp", "inc sp", "int 11h", "int 3",
		"div cl", "dec cl", "xor dx, dx | div cx", "aam", "mul cl", "cmp di, 0F00h | jb $+3 | pop ax",
		"mov ax, 0B800h | mov es, ax", "mov ax, 1 | int 33h",
	}
	program := "mov si, data | mov di, si | mov bp, sp | mov cx, 9 | x:"
	for range 2 + random.IntN(5) {
		program += instructions[random.IntN(len(instructions))] + "|"
	}
	return program + "jmp x | f: ret | data: times 200 db 1"
}

func TestTheQuickRouteFindsWhatTheFullCheckFinds(t *testing.T) {
	const steps = 3000
	random := rand.New(rand.NewPCG(1, 2))
	late := 0
	for i := range 300 {
		program := carelessLoop(random)
		image := com(t, program)
		options := emu.Options{Setup: scenario.Setup{Sanitize: true, Lenient: i%2 == 0}}
		quick, full := newMachine(t, image, options), newMachine(t, image, options)
		full.AddObserver(&counter{})
		_, quickErr := quick.Step(steps)
		_, fullErr := full.Step(steps)
		require.Equal(t, fmt.Sprint(fullErr), fmt.Sprint(quickErr), program)
		require.Equal(t, full.Position(), quick.Position(), program)
		require.Equal(t, full.Fingerprint(), quick.Fingerprint(), program)
		if fullErr != nil && full.Position() > 50 {
			late++
		}
	}
	assert.Greater(t, late, 30, "too few programs went wrong late")
}
