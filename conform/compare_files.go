package conform

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"com86/internal/script"
	"com86/scenario"
)

// compareFiles compares all that either program has made, changed or deleted on its drive.
func compareFiles(older, newer *side) *fault {
	f := compareEachFile(older, newer)
	if f != nil {
		f.checks = append(f.checks, script.ExpectEffect(script.DriveSum, older.machine.DriveSum()))
	}
	return f
}

func compareEachFile(older, newer *side) *fault {
	if older.machine.DriveHash() == older.judgedDrive && newer.machine.DriveHash() == newer.judgedDrive {
		return nil
	}
	const onlyOne = "%s leaves %s on the drive, and %s does not"
	wanted, found := older.touchedFiles(), newer.touchedFiles()
	paths := slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(found))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		want, got := older.fileAt(path, wanted), newer.fileAt(path, found)
		switch {
		case want == nil && got == nil:
		case want == nil:
			return differs(fmt.Sprintf(onlyOne, newer.label, path, older.label), script.Expect("file %s missing", scenario.Quote(path)))
		case got == nil || got.Folder != want.Folder:
			return differs(fmt.Sprintf(onlyOne, older.label, path, newer.label), fileCheck(*want))
		case !bytes.Equal(want.Data, got.Data):
			at := commonPrefix(want.Data, got.Data)
			reason := fmt.Sprintf("the file %s from offset %d: wanted %s, found %s", path, at, excerpt(want.Data[at:]), excerpt(got.Data[at:]))
			return differs(reason, fileCheck(*want))
		}
	}
	if want, got := older.machine.DriveSum(), newer.machine.DriveSum(); want != got && slices.EqualFunc(older.machine.ChangedFiles(), newer.machine.ChangedFiles(), samePath) {
		return differs("the files have other attributes")
	}
	return nil
}

func samePath(a, b scenario.File) bool { return a.Path == b.Path }

// touchedFiles has nil for those that are gone.
func (s *side) touchedFiles() map[string]*scenario.File {
	files := map[string]*scenario.File{}
	for _, path := range s.machine.DeletedFiles() {
		files[path] = nil
	}
	for _, file := range s.machine.ChangedFiles() {
		files[file.Path] = &file
	}
	return files
}

// fileAt is nil if there is nothing at a path.
func (s *side) fileAt(path string, touched map[string]*scenario.File) *scenario.File {
	if file, found := touched[path]; found {
		return file
	}
	if data, err := s.machine.ReadFile(path); err == nil {
		return &scenario.File{Path: path, Data: data}
	}
	if i := slices.IndexFunc(s.Drive, func(f scenario.File) bool { return f.Path == path }); i >= 0 {
		return &s.Drive[i] // a folder
	}
	return nil
}

func fileCheck(file scenario.File) script.Check {
	if file.Folder {
		return script.Expect("running") // no check looks at a folder
	}
	return script.Expect("file %s", scenario.Quote(file.Path)).WithGolden(".dat", file.Data)
}

func excerpt(data []byte) string {
	const most = 24
	if len(data) == 0 {
		return "the end"
	}
	return fmt.Sprintf("%+q", data[:min(len(data), most)])
}
