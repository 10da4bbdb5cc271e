package emu

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"com86/asm/disasm"
	"com86/scenario"
)

// ScriptMaxSteps is the default step budget of one script.
const ScriptMaxSteps = 1_000_000_000

// ReadProgram reads a program file and checks that it can be loaded.
func ReadProgram(path string) ([]byte, error) {
	image, err := scenario.ReadFile(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	if err := Check(image); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return image, nil
}

// ReadMap reads the .MAP file beside a program, in any letter case. If there is
// none, both results are nil. A map that was made for other bytes is an error.
func ReadMap(programPath string, image []byte) (*disasm.Map, error) {
	path := scenario.AnyCase(strings.TrimSuffix(programPath, filepath.Ext(programPath)) + ".MAP")
	text, err := scenario.ReadFile(path, MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	symbols, err := disasm.ParseMap(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !symbols.Describes(image) {
		return nil, fmt.Errorf("%s: it was made for another build of %s", path, filepath.Base(programPath))
	}
	return symbols, nil
}

// RunScript plays a .scn file, and is meant for Go tests. It runs the given
// image or, if that is nil, the file that the script names.
func RunScript(ctx context.Context, path string, image []byte) error {
	script, err := scenario.Load(path)
	if err != nil {
		return err
	}
	options := Options{Setup: script.Setup, Args: script.Args, MaxSteps: ScriptMaxSteps}
	if image == nil {
		if script.Program == "" {
			return fmt.Errorf("%s: the script has no program line", path)
		}
		file := script.Locate(script.Program)
		if image, err = ReadProgram(file); err != nil {
			return err
		}
		options.Symbols, _ = ReadMap(file, image) // labels are a help, not a need
	}
	machine, err := New(ctx, image, options)
	if err != nil {
		return err
	}
	return script.Play(machine, scenario.PlayOptions{})
}
