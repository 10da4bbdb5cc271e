package scenario

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// File is a file or a folder of drive C.
type File struct {
	// Path is as DOS writes it, but without the drive and the root: DATA\LEVEL1.TXT.
	Path     string
	Data     []byte
	Folder   bool
	ReadOnly bool
	// Modified is the zero time for the moment at which every run starts.
	Modified time.Time
}

// ErrFolder says that a path of drive C leads to a folder, and so to no file.
var ErrFolder = fmt.Errorf("it is a folder: %w", fs.ErrNotExist)

// The limits of drive C.
const (
	// MaxDriveSize is how many bytes its files may hold together.
	MaxDriveSize = 64 << 20
	// MaxDriveFiles is how many files and folders it may have.
	MaxDriveFiles = 4096
)

// IsShortName reports whether a name is one that DOS has for a file: up to
// eight characters, then perhaps a dot and up to three.
func IsShortName(name string) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789!#$%&'()@^_`{}~-"
	fits := func(part string, longest int) bool {
		return part != "" && len(part) <= longest && strings.Trim(part, allowed) == ""
	}
	base, extension, hasDot := strings.Cut(name, ".")
	return fits(base, 8) && (!hasDot || fits(extension, 3)) && !slices.Contains(deviceNames, strings.ToUpper(base))
}

var deviceNames = strings.Fields("CON NUL AUX PRN CLOCK$ COM1 COM2 COM3 COM4 LPT1 LPT2 LPT3")
