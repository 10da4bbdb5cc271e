package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"com86/asm/source"
	"com86/dosbox"
	"com86/internal/games"
	"com86/internal/hostfs"
	"com86/internal/run"
	"com86/scenario"
)

// machineFlags are the flags of every command that runs a program, and the loader that they set up.
type machineFlags struct {
	run.Loader
	behaviour string
}

// addTo adds --drive, --env, --machine and the flags for a source.
func (f *machineFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Base.DriveFolder, "drive", "", "drive C starts as a view of `DIR`; changes stay in memory")
	flags.StringArrayVar(&f.Base.Env, "env", nil, "add `NAME=VALUE` to the program's environment; may be repeated")
	flags.StringVar(&f.behaviour, "machine", "", "`WHOSE` behaviour to follow where they differ: dosbox (the default) or ibm")
	f.addSourceTo(cmd)
}

// sourceFlags are those that say how a source is built.
var sourceFlags = []string{"assembler", "dialect", "define", "include", "codepage"}

func (f *machineFlags) addSourceTo(cmd *cobra.Command) {
	flags, s := cmd.Flags(), &f.Base.Source
	flags.Var(parsed[source.Dialect]{&s.Dialect, source.ParseDialect}, "dialect", "read a .ASM as `NAME`: nasm, masm (also for TASM), ideal or emu8086; by default it is worked out")
	flags.StringArrayVar(&s.Defines, "define", nil, "define `NAME[=VALUE]` for a .ASM; may be repeated")
	flags.StringArrayVar(&s.Include, "include", nil, "let a .ASM include files from `DIR`; may be repeated")
	flags.Var(parsed[scenario.CodePage]{&f.Base.Setup.CodePage, scenario.ParseCodePage}, "codepage", "the DOS code page `N` of sources, scripts and printed text")
	flags.StringVar(&f.Assembler, "assembler", "", "build a .ASM with `TOOL`: nasm for the host's NASM, or a folder with MASM or TASM")
}

// parsed is a flag whose value has a parser.
type parsed[T any] struct {
	value *T
	parse func(string) (T, error)
}

func (p parsed[T]) Set(text string) (err error) {
	*p.value, err = p.parse(text)
	return err
}

func (p parsed[T]) String() string { return fmt.Sprint(*p.value) }
func (parsed[T]) Type() string     { return "string" }

func (f *machineFlags) addCPUTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Base.Setup.CPU, "cpu", "", "`MODEL`: auto (the default: an 8086 that also takes the 186's instructions and long jumps), 8086, 186, or silicon")
}

func (f *machineFlags) addSanitizeTo(cmd *cobra.Command) {
	f.Base.Setup.Lenient = true
	cmd.Flags().BoolVar(&f.Base.Setup.Sanitize, "sanitize", false, "stop at behaviour that works only by luck")
}

func addForce(cmd *cobra.Command, host *hostfs.Host) {
	host.HowToForce = ", or replace it with --force"
	cmd.Flags().BoolVar(&host.Force, "force", false, "replace files that com86 would spare, but never an input or a read-only file")
}

// prepare checks the flags, and reads the drive.
func (f *machineFlags) prepare(cmd *cobra.Command) error {
	f.Game = games.Program
	f.Note = func(text string) { note(cmd, text) }
	f.ProtectStream(cmd.InOrStdin())
	f.Base.Setup.IBM, f.ForbidsIBM = strings.EqualFold(f.behaviour, "ibm"), strings.EqualFold(f.behaviour, "dosbox")
	if f.behaviour != "" && !f.Base.Setup.IBM && !f.ForbidsIBM {
		return fmt.Errorf("unknown machine %q: choose dosbox or ibm", f.behaviour)
	}
	if dosboxFlag := cmd.Flag("dosbox"); dosboxFlag != nil && dosboxFlag.Value.String() == "true" {
		if _, err := dosbox.Find(); err != nil {
			return err
		}
	}
	if err := refuseTogether(cmd, "assembler", "that tool has its own", "dialect"); err != nil {
		return err
	}
	return f.Prepare()
}

// open is for a command line that ends in FILE [ARG...].
func (f *machineFlags) open(cmd *cobra.Command, args []string) (run.Spec, error) {
	if err := f.prepare(cmd); err != nil {
		return run.Spec{}, err
	}
	return f.Open(cmd.Context(), args[0], args[1:])
}

// debugFlagsOf repeats for `debug` those of some flags that a command was given.
func debugFlagsOf(cmd *cobra.Command, names ...string) (words []string) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		for _, value := range valuesOf(flag) {
			if slices.Contains(names, flag.Name) {
				words = append(words, "--"+flag.Name+"="+value)
			}
		}
	})
	return words
}

func valuesOf(flag *pflag.Flag) []string {
	if repeated, ok := flag.Value.(pflag.SliceValue); ok {
		return repeated.GetSlice()
	}
	return []string{flag.Value.String()}
}
