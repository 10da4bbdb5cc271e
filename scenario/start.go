package scenario

import (
	"fmt"
	"path/filepath"
	"strings"
)

// MaxEnvironment is the size limit of a program's environment, in bytes.
const MaxEnvironment = 32_000

// Environment gives the variables with which a program starts: DOSBox's PATH
// and COMSPEC, and then the given NAME=VALUE strings. As with DOS's SET, names
// become capitals, and a later value replaces an earlier one. The result is in
// code page 437, with a zero after each variable and one more at the end.
func Environment(variables []string) ([]byte, error) {
	names := []string{"PATH", "COMSPEC"}
	values := map[string]string{"PATH": `Z:\`, "COMSPEC": `Z:\COMMAND.COM`}
	for _, variable := range variables {
		name, value, found := strings.Cut(variable, "=")
		if !found || name == "" {
			return nil, fmt.Errorf("a variable of the environment is NAME=VALUE, not %q", variable)
		}
		name = strings.ToUpper(name)
		if _, known := values[name]; !known {
			names = append(names, name)
		}
		values[name] = value
	}
	var block []byte
	for _, name := range names {
		for _, r := range name + "=" + values[name] {
			b, ok := Encode(r)
			if !ok || b == 0 {
				return nil, fmt.Errorf("the environment cannot hold %q: it is text in code page 437", r)
			}
			block = append(block, b)
		}
		block = append(block, 0)
	}
	block = append(block, 0)
	if len(block) > MaxEnvironment {
		return nil, fmt.Errorf("the environment is %d bytes; the limit is %d", len(block), MaxEnvironment)
	}
	return block, nil
}

// ProgramName is the name that a program's file has in the root of drive C: its
// own in capitals, cut to 8.3 characters, or PROGRAM.COM if DOS has no such name.
func ProgramName(file string) string {
	const longestBase, longestExtension = 8, 3
	base, extension, _ := strings.Cut(filepath.Base(file), ".")
	name := base[:min(len(base), longestBase)]
	if extension != "" {
		name += "." + extension[:min(len(extension), longestExtension)]
	}
	if !IsShortName(name) {
		return "PROGRAM.COM"
	}
	return strings.ToUpper(name)
}
