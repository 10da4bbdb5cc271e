package marking

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"com86/internal/assembler"
	"com86/internal/hostfs"
)

// owner is what the name of an entry at the top of a class tells.
type owner struct {
	// key is the same for all of one student's entries.
	key, name, id string
	// file is as in a [part].
	file               string
	isFromSite, isLate bool
	// upload is Canvas's number for the file.
	upload string
}

var (
	// Moodle has NAME_ID_assignsubmission_file, as a folder or before each file's name. A group may have no id.
	moodleName = regexp.MustCompile(`(?s)^(.+?)(?:_(\d+))?_assignsubmission_([a-z]+)_?(.*)$`)
	// Canvas has NAME_ID_UPLOAD_FILE, perhaps with LATE before the id, and NAME_ID_text.html for what was typed in.
	canvasName = regexp.MustCompile(`(?s)^(?:(.+?)_)??((?:LATE|late)_)?(\d+|anon_[[:alnum:]]+)_(?:(\d+)_(.+)|((?:text|link)\.html))$`)
)

func ownerOf(e hostfs.Entry) owner {
	name := norm.NFC.String(e.Name)
	if m := moodleName.FindStringSubmatch(name); m != nil {
		o := owner{key: m[1] + "/" + m[2], name: m[1], id: m[2], file: m[4], isFromSite: true}
		if m[3] != "file" && o.file == "" { // such as what was typed in
			o.file = m[3]
		}
		return o
	}
	if m := canvasName.FindStringSubmatch(name); m != nil && m[1] == strings.ToLower(m[1]) && (m[1] != "" || strings.HasPrefix(m[3], "anon")) {
		return owner{key: m[1] + "/" + m[3], name: cmp.Or(m[1], m[3]), id: m[3], file: m[5] + m[6], isFromSite: true, isLate: m[2] != "", upload: m[4]}
	}
	return plainOwner(e)
}

func plainOwner(e hostfs.Entry) owner {
	const longestExtension = len(".docx")
	o := owner{key: e.Name, name: e.Name, file: e.Name}
	switch extension := path.Ext(withoutTXT(e.Name)); {
	case e.IsFolder || e.IsBroken: // a link that leads nowhere is still somebody's
		o.file = ""
	case len(extension) <= longestExtension && strings.Trim(extension, ".0123456789") != "":
		o.key = strings.TrimSuffix(withoutTXT(e.Name), extension)
	}
	if isZip(e.Name) && !e.IsFolder {
		o.name = o.key
	}
	return o
}

// ownersOf does not take lab_1_2_ann.asm and lab_1_2_bob.asm for one student's: Canvas gives no two files the same number.
func ownersOf(entries []hostfs.Entry) []owner {
	owners, uses := make([]owner, len(entries)), map[string]int{}
	for i, e := range entries {
		if owners[i] = ownerOf(e); !e.IsFolder {
			uses[owners[i].upload]++
		}
	}
	for i, o := range owners {
		if o.upload != "" && uses[o.upload] > 1 {
			owners[i] = plainOwner(entries[i])
		}
	}
	return owners
}

// isClutter recognises what editors, version control, Windows and a Mac's archives leave behind.
func isClutter(e hostfs.Entry) bool {
	isStudent := moodleName.MatchString(e.Name) && !strings.HasPrefix(e.Name, "._") // a dot can stand for a missing first name
	return e.IsHidden() && !isStudent || slices.Contains([]string{"__macosx", "thumbs.db", "desktop.ini"}, strings.ToLower(e.Name))
}

func isZip(name string) bool     { return hostfs.HasExtension(name, ".zip") }
func isBinary(name string) bool  { return hostfs.HasExtension(name, ".com", ".exe") }
func isProgram(name string) bool { return assembler.IsSource(withoutTXT(name)) || isBinary(name) }

// withoutTXT undoes what Notepad does to a source's name.
func withoutTXT(name string) string {
	if bare := strings.TrimSuffix(original(name), path.Ext(name)); hostfs.HasExtension(name, ".txt") && hostfs.HasExtension(bare, ".asm", ".inc", ".mac") {
		return bare
	}
	return name
}

var copyNumber = regexp.MustCompile(`(?:-\d{1,2}| ?\(\d{1,2}\))(\.\w+)$`)

// original undoes what a site or a browser does to the name of a second copy: sum-1.asm, sum (1).asm.
func original(name string) string { return copyNumber.ReplaceAllString(name, "$1") }

// fileName is the last part of a path with either slash, in lower case.
func fileName(name string) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
}

func stem(name string) string { return hostfs.Stem(fileName(name)) }
