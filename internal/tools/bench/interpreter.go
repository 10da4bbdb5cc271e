package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"com86/asm/source"
	"com86/dosbox"
)

//go:embed workloads
var sources embed.FS

var (
	// The mean is taken over these. Each source says what it should print.
	workloads      = []string{"sieve", "crc", "minimax", "strsort", "digits", "frames"}
	besideTheMean  = []string{"rewrite", "files", "pixels"}
	expectedOutput = regexp.MustCompile(`Expected output: (\w+)`)
	dosboxCores    = []string{"normal", "dynamic"}
)

func (b bench) interpreter(ctx context.Context) error {
	var err error
	seconds := map[string][]float64{}
	for _, name := range slices.Concat([]string{"hello"}, workloads, besideTheMean) {
		seconds[name], err = b.measure(ctx, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}

	startUp := seconds["hello"]
	fmt.Println("| Workload | com86 | DOSBox normal | DOSBox dynamic | against normal | against dynamic |\n|---|---|---|---|---|---|")
	row := func(name string) (normal, dynamic float64) {
		t := seconds[name]
		ours, normal, dynamic := t[0], t[1]-startUp[1], t[2]-startUp[2]
		fmt.Printf("| %s | %.2f s | %.2f s | %.2f s | %.1fx | %.2fx |\n", name, ours, normal, dynamic, normal/ours, dynamic/ours)
		return normal / ours, dynamic / ours
	}
	meanNormal, meanDynamic := 1.0, 1.0
	for _, name := range workloads {
		normal, dynamic := row(name)
		meanNormal *= math.Pow(normal, 1/float64(len(workloads)))
		meanDynamic *= math.Pow(dynamic, 1/float64(len(workloads)))
	}
	fmt.Printf("| geometric mean | | | | %.1fx | %.2fx |\n", meanNormal, meanDynamic)
	for _, name := range besideTheMean {
		row(name)
	}
	fmt.Printf("\nhello, CPU time of the whole process: com86 %.1f ms, DOSBox %.0f ms: %.0fx\n", 1000*startUp[0], 1000*startUp[1], startUp[1]/startUp[0])
	return nil
}

// assemble makes a workload WORK.COM, and says what it should print.
func (b bench) assemble(ctx context.Context, name string) (want string, err error) {
	program, err := source.Assemble(ctx, sources, "workloads/"+name+".asm", source.Options{})
	if err != nil {
		return "", err
	}
	text, err := sources.ReadFile("workloads/" + name + ".asm")
	if err := errors.Join(err, os.WriteFile(filepath.Join(b.dir, "WORK.COM"), program.Image, 0o600)); err != nil {
		return "", err
	}
	return string(expectedOutput.FindSubmatch(text)[1]) + "\r\n", nil
}

// measure returns the CPU time of com86 and of each of DOSBox's cores, in seconds.
func (b bench) measure(ctx context.Context, name string) ([]float64, error) {
	want, err := b.assemble(ctx, name)
	if err != nil {
		return nil, err
	}
	return medianRace(rounds, func() ([]float64, error) { return b.raceDOSBox(ctx, want) })
}

const dosboxConfig = `[cpu]
core=%s
cycles=fixed 2000000
[mixer]
nosound=true
[midi]
mididevice=none
[autoexec]
mount c .
c:
WORK.COM > OUT.TXT
exit
`

func (b bench) raceDOSBox(ctx context.Context, want string) ([]float64, error) {
	var ours strings.Builder
	commands := []*exec.Cmd{onOneCore(ctx, b.dir, b.com86, "run", "WORK.COM")}
	commands[0].Stdout = &ours
	for _, core := range dosboxCores {
		cmd, err := b.inDOSBox(ctx, core)
		if err != nil {
			return nil, err
		}
		commands = append(commands, cmd)
	}
	seconds, err := race(commands...)
	if err != nil {
		return nil, err
	}
	printed := []string{ours.String()}
	for _, core := range dosboxCores {
		output, err := os.ReadFile(filepath.Join(b.dir, core, "OUT.TXT"))
		if err != nil {
			return nil, err
		}
		printed = append(printed, string(output))
	}
	if slices.ContainsFunc(printed, func(got string) bool { return got != want }) {
		return nil, fmt.Errorf("com86 and DOSBox printed %q, not %q", printed, want)
	}
	return seconds, nil
}

// inDOSBox readies WORK.COM for one of DOSBox's cores, in a folder of that name.
func (b bench) inDOSBox(ctx context.Context, core string) (*exec.Cmd, error) {
	binary, err := dosbox.Find()
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(filepath.Join(b.dir, "WORK.COM"))
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(b.dir, core)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	for name, content := range map[string][]byte{"dosbox.conf": fmt.Appendf(nil, dosboxConfig, core), "WORK.COM": program, "OUT.TXT": nil} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return nil, err
		}
	}
	cmd := onOneCore(ctx, dir, binary, "-conf", "dosbox.conf")
	cmd.Env = append(os.Environ(), "SDL_VIDEODRIVER=dummy", "SDL_AUDIODRIVER=dummy")
	return cmd, nil
}
