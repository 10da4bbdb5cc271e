package cpu_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"com86/emu/cpu"
	"com86/internal/testkit"
)

// The vectors are SingleStepTests/8086, recorded from a real chip.
type vector struct {
	Name           string
	Number         int `json:"test_num"`
	Initial, Final struct {
		Regs map[string]uint16
		RAM  [][2]uint32
	}
}

type opcodeMetadata struct {
	Mask *uint16 `json:"flags-mask"`
	Reg  map[string]opcodeMetadata
}

var registersByName = map[string]cpu.Reg16{
	"ax": cpu.AX, "cx": cpu.CX, "dx": cpu.DX, "bx": cpu.BX, "sp": cpu.SP, "bp": cpu.BP, "si": cpu.SI, "di": cpu.DI,
	"es": cpu.ES, "cs": cpu.CS, "ss": cpu.SS, "ds": cpu.DS,
}

var stringOpcode = regexp.MustCompile(`^A[4-7A-F]$`)

func readJSON[T any](t *testing.T, path string) (value T) {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	var reader io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		reader, err = gzip.NewReader(file)
		require.NoError(t, err)
	}
	require.NoError(t, json.NewDecoder(reader).Decode(&value))
	return value
}

func TestHardware(t *testing.T) {
	dir := os.Getenv("COM86_CPU_TESTS")
	if dir == "" {
		testkit.Missing(t, "COM86_CPU_TESTS, a folder of hardware vectors,")
	}
	if _, err := os.Stat(dir); err != nil && !filepath.IsAbs(dir) {
		dir = filepath.Join("..", "..", dir) // go test runs in the package's folder
	}
	metadata := readJSON[struct{ Opcodes map[string]opcodeMetadata }](t, filepath.Join(dir, "metadata.json"))
	files, err := filepath.Glob(filepath.Join(dir, "[0-9A-F][0-9A-F].*json*"))
	require.NoError(t, err)
	require.NotEmpty(t, files, "no vectors in %s", dir)

	var total atomic.Int64
	t.Cleanup(func() { t.Logf("%d vectors in %d files", total.Load(), len(files)) })
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			name := strings.Split(filepath.Base(file), ".")
			about := metadata.Opcodes[name[0]]
			if about.Reg != nil {
				about = about.Reg[name[1]]
			}
			defined := uint16(0xFFFF)
			if about.Mask != nil {
				defined = *about.Mask
			}
			c := cpu.New(cpu.Silicon8086)
			blank := c.Snapshot()
			vectors := readJSON[[]vector](t, file)
			require.NotEmpty(t, vectors)
			for _, v := range vectors {
				c.Restore(blank)
				v.check(t, c, defined, stringOpcode.MatchString(name[0]))
			}
			total.Add(int64(len(vectors)))
		})
	}
}

func (v *vector) check(t *testing.T, c *cpu.CPU, defined uint16, isString bool) {
	name := fmt.Sprintf("#%d %s", v.Number, v.Name)
	set := func(registers map[string]uint16, ram [][2]uint32) {
		for name, r := range registersByName {
			c.SetReg(r, registers[name])
		}
		c.IP = registers["ip"]
		c.SetFlags(registers["flags"])
		for _, cell := range ram {
			c.Write(cell[0], []byte{byte(cell[1])})
		}
	}
	want := maps.Clone(v.Initial.Regs)
	maps.Copy(want, v.Final.Regs)
	set(v.Initial.Regs, v.Initial.RAM)

	// A repeated instruction takes a step for each iteration. Giving it as many as
	// the chip made lets it take the same bulk path that programs do.
	steps := 1
	if isString {
		steps = max(1, int(v.Initial.Regs["cx"]-want["cx"]))
	}
	require.NoError(t, c.Run(steps), name)

	got := map[string]uint16{"ip": c.IP, "flags": c.Flags()&defined | want["flags"]&^defined}
	for name, r := range registersByName {
		got[name] = c.Reg(r)
	}
	require.Equal(t, want, got, name)

	masks := map[uint32]byte{}
	if defined != 0xFFFF && want["sp"] == v.Initial.Regs["sp"]-6 && want["cs"] != v.Initial.Regs["cs"] {
		// A divide fault has pushed the undefined flags.
		masks[cpu.Address{Segment: want["ss"], Offset: want["sp"] + 4}.Linear()] = byte(^defined)
		masks[cpu.Address{Segment: want["ss"], Offset: want["sp"] + 5}.Linear()] = byte(^defined >> 8)
	}
	for _, cell := range v.Final.RAM {
		var got [1]byte
		c.Read(cell[0], got[:])
		require.Zero(t, (got[0]^byte(cell[1]))&^masks[cell[0]], "%s: at %05X got %02X, want %02X", name, cell[0], got[0], cell[1])
	}

	// No other byte may have changed: undoing the listed ones must leave a blank machine.
	for _, cell := range append(v.Initial.RAM, v.Final.RAM...) {
		c.Write(cell[0], []byte{0})
	}
	after := c.Fingerprint()
	control := c.Snapshot()
	c.Restore(control.WithoutMemory())
	require.Equal(t, c.Fingerprint(), after, "%s wrote to an address that the chip did not", name)
}
