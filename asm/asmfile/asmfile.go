// Package asmfile saves an assembled program. It stands apart from package asm,
// which only computes.
package asmfile

import (
	"com86/asm"
	"com86/internal/buildfiles"
	"com86/internal/hostfs"
)

// Write writes a program's [asm.Program.Files], all four or none, and makes their
// folder if need be. It replaces only an earlier build that has not been edited.
func Write(stem string, program *asm.Program) error {
	_, err := new(hostfs.Host).Write(buildfiles.Outputs(stem, program)...)
	return err
}
