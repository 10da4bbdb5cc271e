package source_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm/source"
)

func TestTheDialectIsWorkedOut(t *testing.T) {
	const small = ".model small | .code | go: "
	for _, c := range []struct {
		text         string
		prefer, want source.Dialect
		warning      string
	}{
		{"org 100h | mov dx, text | ret | text: db 'hi$' | last:", "", source.NASM, ""},
		{"org 100h | mov dx, text | mov ah, 4Ch | int 21h | text db 'hi$'", source.Emu8086, source.NASM, ""},
		{"[org 100h] | mov ax, n | ret | n dw 5", source.Emu8086, source.NASM, ""},
		{"org 100h | mov ax, n | ret | n dw 5", "", source.NASM, "a.asm:2: warning: this takes an address as a number, as with NASM; emu8086 would use what is in memory"},
		{"org 100h | mov ax, n | ret | n dw 5", source.Emu8086, source.Emu8086, "a.asm:2: warning: this uses what is in memory"},
		{"org 100h | mov ax, 1", "", source.NASM, "a.asm:2: warning: the program runs on past this line"},
		{"org 100h | mov ax, 1 | hlt", "", source.Emu8086, "a.asm:3: warning: the program ends here"},
		{"org 100h | mov ax, 1 | hlt", source.NASM, source.NASM, "a.asm:3: warning: the program runs on"},
		{"org 100h | mov [bx], 5 | ret", "", source.Emu8086, "a.asm:2: warning: the source is read as emu8086's, since to NASM nothing says"},
		{"org 100h | mov dx, offset text | ret | text db 'hi$'", source.NASM, source.Emu8086, ""},
		{small + "shl ax, 4 | mov ax, 4C00h | int 21h | end go", "", source.MASM, ""},
		{small + "mov ah, 2 | int 21h | end go", "", source.MASM, "a.asm:4: warning: the program runs on past this line"},
		{small + "mov al, [5] | ret | end go", "", source.Emu8086, "a.asm:3: warning: this uses what is in memory"},
		{small + "mov al, [5] | ret | end go", source.MASM, source.MASM, "a.asm:3: warning: this takes an address as a number"},
		{small + "assume ds:nothing | hlt | end go", "", source.MASM, "a.asm:4: warning: the program runs on"},
		{small + "mov [bx], 5 | ret | end go", source.MASM, source.Emu8086, ""},
		{"model small | codeseg | go: mov [bx], 5 | ret | end go", "", source.MASM, "TASM takes a word"},
		{small + "mov dl, offset go | ret | end go", "", source.Emu8086, "use a word register"},
		{"ideal | model small | codeseg | go: ret | end go", "", source.Ideal, ""},
	} {
		p, err := assemble(t, source.Options{Prefer: c.prefer}, c.text)
		require.NoError(t, err, c.text)
		assert.Equal(t, c.want, p.Dialect, c.text)
		if c.warning == "" {
			assert.Empty(t, source.Format(p.Warnings), c.text)
		}
		assert.Contains(t, source.Format(p.Warnings), c.warning, c.text)
	}
}

func TestOtherPeoplesDialectsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"format MZ | entry text:go | segment text | go: ret":         "for FASM",
		"INCLUDE Irvine32.inc | .code | main PROC | exit | END main": "Irvine's library",
		".386 | .model flat, stdcall | .code | mov eax, 1 | end":     "32-bit",
		"bits 32 | mov eax, 1":                                  "32-bit",
		"section .text | global _start | mov eax, 1 | int 0x80": "for Linux",
		".globl main | main: movl $1, %eax":                     "GNU",
		"segment data | segment code | ..start: mov ax, data":   "nasm -fobj",
	} {
		assert.Contains(t, onlyError(t, "", text).Text, want)
	}
	_, err := assemble(t, source.Options{Dialect: "fasm"}, "ret")
	assert.ErrorContains(t, err, "choose nasm, masm")
}
