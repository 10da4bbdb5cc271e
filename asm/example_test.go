package asm_test

import (
	"fmt"

	. "com86/asm"
)

func Example() {
	a := New()
	a.Mov(DX, "greeting")
	a.Mov(AH, 9)
	a.Int(0x21)
	a.Ret()
	a.Label("greeting")
	a.Db("Hi$")

	program, err := a.Assemble()
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("% X\n", program.Image)
	// Output: BA 08 01 B4 09 CD 21 C3 48 69 24
}

func ExampleErrorList() {
	a := New()
	a.Mov(AX, BL)
	a.Jmp("done")
	_, err := a.Assemble()
	fmt.Println(err)
	// Output:
	// asm/example_test.go:29: mov: mismatched operand sizes: a word and a byte
	// asm/example_test.go:30: jmp: undefined label "done"
}
