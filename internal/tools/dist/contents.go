package main

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"com86/internal/games"
)

// files are the contents of an archive, by paths with forward slashes.
type files map[string][]byte

// sharedFiles are those that every archive has: the licence, the manual, the examples and the games.
func sharedFiles() (files, error) {
	shared := files{}
	add := func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			shared[name], err = os.ReadFile(name)
		}
		return err
	}
	for _, root := range []string{"LICENSE", "README.md", "CHANGELOG.md", "docs", "examples", "scenario/font/README.md"} {
		if err := fs.WalkDir(os.DirFS("."), root, add); err != nil {
			return nil, err
		}
	}
	for _, game := range games.All() {
		built, err := game.Build()
		if err != nil {
			return nil, err
		}
		maps.Copy(shared, built.Files("games/"+game.FileName("")))
	}
	return shared, nil
}

// platformFiles are the static binary, and the licences of what is linked into it.
func platformFiles(ctx context.Context, p platform, version string) (files, error) {
	own, err := licences(ctx, p)
	if err != nil {
		return nil, err
	}
	output := filepath.Join("build", p.os+"_"+p.arch, p.binary())
	_, err = p.goTool(ctx, "build", "-trimpath", "-ldflags", "-s -w -funcalign=64 -X main.version="+version, "-o", output, "./cmd/com86")
	if err == nil {
		own[p.binary()], err = os.ReadFile(output)
	}
	return own, err
}

func (p platform) binary() string {
	if p.os == "windows" {
		return "com86.exe"
	}
	return "com86"
}

func licences(ctx context.Context, p platform) (files, error) {
	const otherModule = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	listing, err := p.goTool(ctx, "list", "-deps", "-f", otherModule, "./cmd/com86")
	if err != nil {
		return nil, err
	}
	found := files{}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(listing))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		names, err := fs.Glob(os.DirFS(dir), "LICENSE*")
		if err != nil || len(names) == 0 {
			return nil, fmt.Errorf("%s has no LICENSE file to pass on", module)
		}
		for _, name := range names {
			if found[path.Join("licenses", module, name)], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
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
