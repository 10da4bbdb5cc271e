// Package buildfiles tells the files of an earlier build from a user's own.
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
	"com86/asm/disasm"
	"com86/internal/exe"
	"com86/internal/hostfs"
	"com86/internal/text"
)

var listingStart = regexp.MustCompile(`\A( {20};.*\n|\n)*0100  .*\.go:\d+\n`)

// goLine ends each row of a listing that has an instruction or data.
var goLine = regexp.MustCompile(`(?m) \S+\.go:\d+$`)

// Outputs are a program's [asm.Program.Files]. The earlier build's map vouches for its
// .COM, and its listing and .ASM for each other, so that none is replaced once it has been edited.
func Outputs(stem string, program *asm.Program) (outputs []hostfs.Output) {
	earlier := func(extension string) string { return read(stem + extension) }
	isOurs := map[string]func(old []byte) bool{
		".MAP": isMap, ".COM": isMapped(stem),
		".LST": func(old []byte) bool {
			listing, source := text.Decode(old), earlier(".ASM")
			return listingStart.MatchString(listing) && (source == "" || isListed(source, listing))
		},
		".ASM": func(old []byte) bool { return isListed(text.Decode(old), earlier(".LST")) },
	}
	files := program.Files(stem)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		outputs = append(outputs, output(path, files[path], isOurs[path[len(stem):]]))
	}
	return outputs
}

// OfSource are the program, the listing and the map of a source. The listing's first line vouches for the rest.
func OfSource(stem string, image []byte, symbols *disasm.Map) []hostfs.Output {
	extension := ".COM"
	if exe.HasSignature(image) {
		extension = ".EXE"
	}
	if symbols == nil {
		symbols = disasm.NewMap(image, nil, nil)
	}
	withHeading := func(rows string) string {
		return fmt.Sprintf("; com86 listing %08X\n%s", crc32.ChecksumIEEE([]byte(rows)), rows)
	}
	isListing := func(old []byte) bool {
		_, rows, _ := strings.Cut(text.Decode(old), "\n")
		return text.Decode(old) == withHeading(rows)
	}
	return []hostfs.Output{
		output(stem+extension, image, isMapped(stem)),
		output(stem+".LST", []byte(withHeading(symbols.Listing(image))), isListing),
		output(stem+".MAP", []byte(symbols.Text()), isMap),
	}
}

func output(path string, data []byte, isOurs func(old []byte) bool) hostfs.Output {
	return hostfs.Output{Path: path, Data: data, Kind: hostfs.Kind{Name: "an unedited part of an earlier build by com86", Replaces: isOurs}}
}

func read(path string) string {
	data, _ := new(hostfs.Host).ReadFile(path, 16<<20) // what cannot be read vouches for nothing
	return text.Decode(data)
}

func isMap(old []byte) bool { return bytes.HasPrefix(old, []byte("com86 map ")) }

func isMapped(stem string) func(old []byte) bool {
	return func(old []byte) bool {
		return strings.Contains(read(stem+".MAP"), fmt.Sprintf("\nimage %d %08X\n", len(old), crc32.ChecksumIEEE(old)))
	}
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
