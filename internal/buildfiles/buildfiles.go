// Package buildfiles tells the four files of an earlier build from a user's own.
package buildfiles

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"

	"com86/asm"
	"com86/internal/hostfs"
)

var listingStart = regexp.MustCompile(`\A( {20};.*\n|\n)*0100  .*\.go:\d+\n`)

// goLine ends each row of a listing that has an instruction or data.
var goLine = regexp.MustCompile(`(?m) \S+\.go:\d+$`)

// Outputs are a program's [asm.Program.Files]. The earlier build's map vouches for its
// .COM, and its listing and .ASM for each other, so that none is replaced once it has been edited.
func Outputs(stem string, program *asm.Program) (outputs []hostfs.Output) {
	earlier := func(extension string) string {
		data, _ := new(hostfs.Host).ReadFile(stem+extension, 16<<20) // what cannot be read vouches for nothing
		return hostfs.Decode(data)
	}
	isOurs := map[string]func(old []byte) bool{
		".MAP": func(old []byte) bool { return bytes.HasPrefix(old, []byte("com86 map ")) },
		".LST": func(old []byte) bool {
			listing, source := hostfs.Decode(old), earlier(".ASM")
			return listingStart.MatchString(listing) && (source == "" || isListed(source, listing))
		},
		".COM": func(old []byte) bool {
			return strings.Contains(earlier(".MAP"), fmt.Sprintf("\nimage %d %08X\n", len(old), crc32.ChecksumIEEE(old)))
		},
		".ASM": func(old []byte) bool { return isListed(hostfs.Decode(old), earlier(".LST")) },
	}
	files := program.Files(stem)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		kind := hostfs.Kind{Name: "an unedited part of an earlier build by com86", Replaces: isOurs[path[len(stem):]]}
		outputs = append(outputs, hostfs.Output{Path: path, Data: files[path], Kind: kind})
	}
	return outputs
}

// isListed reports whether a source has just the lines of a listing.
func isListed(source, listing string) bool {
	const textColumn = 20
	var listed, written []string
	for row := range strings.Lines(listing) {
		if text := strings.TrimSpace(goLine.ReplaceAllString(row[min(textColumn, len(row)):], "")); text != "" {
			listed = append(listed, text)
		}
	}
	for line := range strings.Lines(source) {
		if text := strings.TrimSpace(line); text != "" && text != "absolute $" {
			written = append(written, text)
		}
	}
	return slices.Equal(written, append([]string{"; Assemble with: nasm -fbin", "cpu 8086", "org 0x100"}, listed...))
}
