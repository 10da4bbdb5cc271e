package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"com86/internal/games"
)

// file is one file of an archive.
type file struct {
	name       string // with forward slashes
	content    []byte
	executable bool
}

// sharedFiles are those that every archive has: the licence, the manual, the examples and the games.
func sharedFiles() ([]file, error) {
	var files []file
	module := os.DirFS(".")
	add := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(module, name)
		files = append(files, file{name: name, content: content})
		return err
	}
	for _, root := range []string{"LICENSE", "README.md", "docs", "examples", "scenario/font/README.md"} {
		if err := fs.WalkDir(module, root, add); err != nil {
			return nil, err
		}
	}
	for _, game := range games.All() {
		built, err := game.Build()
		if err != nil {
			return nil, err
		}
		files = append(files,
			file{name: "games/" + game.FileName(".COM"), content: built.Image},
			file{name: "games/" + game.FileName(".MAP"), content: []byte(built.Map())},
			file{name: "games/" + game.FileName(".LST"), content: []byte(built.Listing())},
			file{name: "games/" + game.FileName(".ASM"), content: []byte(built.NASM())})
	}
	return files, nil
}

// platformFiles are the static binary, and the licences of what is linked into it.
func platformFiles(ctx context.Context, p platform, version string) ([]file, error) {
	dir, err := os.MkdirTemp("", "com86-dist")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	name := "com86"
	if p.os == "windows" {
		name += ".exe"
	}
	output := filepath.Join(dir, name)
	_, err = p.goTool(ctx, "build", "-trimpath", "-ldflags", "-s -w -funcalign=64 -X main.version="+version, "-o", output, "./cmd/com86")
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(output)
	if err != nil {
		return nil, err
	}
	notices, err := licences(ctx, p)
	if err != nil {
		return nil, err
	}
	return append([]file{{name: name, content: binary, executable: true}}, notices...), nil
}

func licences(ctx context.Context, p platform) ([]file, error) {
	const otherModule = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	listing, err := p.goTool(ctx, "list", "-deps", "-f", otherModule, "./cmd/com86")
	if err != nil {
		return nil, err
	}
	var files []file
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(listing))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		names, err := fs.Glob(os.DirFS(dir), "LICENSE*")
		if err != nil || len(names) == 0 {
			return nil, fmt.Errorf("%s has no LICENSE file to pass on", module)
		}
		for _, name := range names {
			content, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: path.Join("licenses", module, name), content: content})
		}
	}
	return files, nil
}

func (p platform) goTool(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s for %s/%s: %w", args[0], p.os, p.arch, err)
	}
	return string(output), nil
}
