// Command counter writes COUNTER.COM, a one-digit tally: + and - count, and Esc
// exits with the digit as the exit code. Its tests show the three ways to check
// a program.
package main

import (
	"log"
	"os"

	. "com86/asm"
)

func build() (*Program, error) {
	a := New()
	digit := a.ByteVar("digit")
	a.Proc("main", func() {
		a.Mov(digit, '0')
		a.Label("show")
		a.Mov(DX, "prompt")
		a.Mov(AH, 0x09)
		a.Int(0x21)
		a.Mov(DL, digit)
		a.Mov(AH, 0x02)
		a.Int(0x21)

		a.Xor(AX, AX)
		a.Note("also evens out the flags, so that equal counts are equal machines")
		a.Int(0x16)
		a.Cmp(AL, 0x1B)
		a.Je("quit")
		a.Inc(DL)
		a.Cmp(AL, '+')
		a.Je("count")
		a.Sub(DL, 2)
		a.Cmp(AL, '-')
		a.Jne("show")
		a.Label("count")
		a.Cmp(DL, '0')
		a.Jb("show")
		a.Cmp(DL, '9')
		a.Ja("show")
		a.Mov(digit, DL)
		a.Jmp("show")

		a.Label("quit")
		a.Mov(AL, digit)
		a.Sub(AL, '0')
		a.Mov(AH, 0x4C)
		a.Int(0x21)
	})
	a.Label("prompt")
	a.Db("\rCount: $")
	return a.Assemble()
}

func main() {
	program, err := build()
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("COUNTER.COM", program.Image, 0o666); err != nil {
		log.Fatal(err)
	}
}
