// Package asm assembles 8086 programs that are written as Go calls.
//
// An [Assembler] has one method for each mnemonic, with operands in Intel
// order. [Assembler.Assemble] picks the shortest encoding of each and returns
// a .COM image with its listing, symbol map and NASM source.
//
// # Operands
//
//	AX, AL, ES ...            registers
//	42, -1, 'x', '█'          immediates; a rune is converted to code page 437
//	"name", Addr("name")      the address of a label
//	Addr("table").Plus(2)     a label plus an offset
//	Diff("end", "start")      the distance between two labels
//	Byte(BX, SI, 4)           memory: see [Mem], [Byte] and [Word]
//	a.WordVar("count")        a variable, which knows its width
//
// # Errors
//
// No method fails on its own. Mistakes are collected, and Assemble returns
// them all as an [ErrorList], each with the Go file and line that made it.
package asm
