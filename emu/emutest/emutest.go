// Package emutest runs a folder of scripts from go test, each as a subtest.
//
//	var update = flag.Bool("update", false, "write the golden files")
//
//	func TestScripts(t *testing.T) {
//		emutest.Run(t, emutest.Params{Dir: "testdata", Update: *update})
//	}
package emutest

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"com86/emu"
	"com86/internal/display"
	"com86/internal/games"
	"com86/internal/result"
	"com86/internal/run"
)

// Params say which scripts to run, and how.
type Params struct {
	// Dir is searched for .scn files, with the folders below it. The default is testdata.
	Dir string
	// Image is the program for every script. If it is nil, each runs the one that it
	// names, as `com86 test` does.
	Image []byte
	// Options are the machine's, such as Sanitize or the Symbols of Image. What
	// they ask for stands, and each script's settings fill in the rest.
	Options emu.Options
	// Update writes the golden files that are missing or do not match, for the scripts that then pass.
	Update bool
}

// Run plays the scripts one after another. A subtest has the name of its
// script's path below the folder, without the extension. A folder with no
// scripts fails the test.
func Run(t *testing.T, params Params) {
	t.Helper()
	loader := params.loader()
	loader.Note = func(text string) { t.Log(text) }
	dir := loader.Find(cmp.Or(params.Dir, "testdata"))
	paths, err := loader.FindScripts(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		_, _, _ = loader.Script(path) // so that no script replaces another's input; its subtest has any error
	}
	var plays []*run.Played
	for _, path := range paths {
		t.Run(testName(dir, path), func(t *testing.T) {
			t.Helper()
			played, err := params.play(t.Context(), loader, path)
			if played != nil && params.Update {
				plays = append(plays, played)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
	loader.SaveGolden(plays)
	for _, played := range plays {
		for _, path := range played.Updated {
			t.Log("updated", display.Name(path))
		}
		if played.Status == result.Broken {
			t.Error(played.Problem)
		}
	}
}

// RunScript plays one script on an image or, if that is nil, on the program that
// the script names. A line that does not hold is the error.
func RunScript(ctx context.Context, path string, image []byte) error {
	params := Params{Image: image}
	_, err := params.play(ctx, params.loader(), path)
	return err
}

func (p Params) loader() *run.Loader {
	o := p.Options
	program := run.Program{Image: p.Image}
	return &run.Loader{Base: run.Spec{Program: program, Setup: o.Setup, Args: o.Args, Env: o.Env, Drive: o.Drive}, Update: p.Update, Game: games.Program}
}

func (p Params) play(ctx context.Context, loader *run.Loader, path string) (*run.Played, error) {
	loaded, spec, err := loader.OpenScript(ctx, path)
	if err != nil {
		return nil, err
	}
	spec.Program.Symbols = cmp.Or(p.Options.Symbols, spec.Program.Symbols)
	p.Options.Symbols.InferLayout(spec.Program.Image)
	p.Options.Diagnosable = true
	played, err := spec.Play(ctx, loaded, run.PlayOptions{Machine: p.Options, Update: p.Update})
	if err != nil {
		return nil, err
	}
	err = loader.SavePictures(played, "")
	for _, failure := range played.Findings {
		err = errors.Join(failure, err)
	}
	return played, err
}

func testName(dir, path string) string {
	name, err := filepath.Rel(dir, path)
	if err != nil || name == "." {
		name = filepath.Base(path)
	}
	return filepath.ToSlash(strings.TrimSuffix(name, filepath.Ext(name)))
}
