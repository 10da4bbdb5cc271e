package conform_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "com86/asm"
	"com86/conform"
	"com86/emu"
	"com86/internal/script"
	"com86/scenario"
)

// dial models a program that shows a digit from 0 to 3, which + turns.
type dial struct {
	mode        byte
	bells, slow int
}

func (dial) Start() int { return 0 }

func (d dial) Screen(n int, f *scenario.Frame) {
	f.Mode = d.mode
	clear(f.Cells[2*f.Width()*scenario.Rows:])
	f.Print(0, 0, fmt.Sprint(n), 0x07)
}

func (d dial) Steps(n int) []conform.Step[int] {
	turn := conform.OnKey(scenario.KeyFor('+'), (n+1)%4).AsMove(1)
	turn.Bells, turn.Ticks = d.bells, d.slow
	return []conform.Step[int]{turn}
}

// program runs extra at each turn.
func (d dial) program(t *testing.T, extra func(a *Assembler)) conform.Program {
	a := New()
	digit := a.ByteVar("digit")
	a.Mov(AX, int(d.mode))
	a.Int(0x10)
	a.Mov(AX, 0xB800)
	a.Mov(ES, AX)
	a.Mov(digit, '0')
	a.Label("show")
	a.Mov(AL, digit)
	a.Mov(Mem(ES, 0), AL)
	a.Xor(AX, AX)
	a.Int(0x16)
	a.Cmp(AL, '+')
	a.Jne("show")
	extra(a)
	a.Inc(digit)
	a.And(digit, '3')
	a.Jmp("show")
	built, err := a.Assemble()
	require.NoError(t, err)
	return conform.Program{Name: "DIAL.COM", Image: built.Image}
}

var plainDial = dial{mode: 3}

func nothing(*Assembler) {}

func service(number, ax, cx, dx int) func(*Assembler) {
	return func(a *Assembler) {
		a.Mov(AX, ax)
		a.Mov(BX, 0)
		a.Mov(CX, cx)
		a.Mov(DX, dx)
		a.Int(number)
	}
}

var (
	ring   = service(0x10, 0x0E07, 0, 0)
	dawdle = service(0x15, 0x8600, 2, 0)
)

func verified(t *testing.T, program conform.Program, model dial, options conform.VerifyOptions) *conform.Verification[int] {
	result, err := conform.Verify(t.Context(), program, model, options)
	require.NoError(t, err)
	return result
}

func TestVerifyGivesOneResultOnAnyNumberOfWorkers(t *testing.T) {
	var first *conform.Verification[int]
	for _, workers := range []int{1, 3} {
		result := verified(t, plainDial.program(t, nothing), plainDial, conform.VerifyOptions{Options: conform.Options{Workers: workers}})
		require.Nil(t, result.Failure)
		result.Took = 0
		if first == nil {
			first = result
		}
		assert.Equal(t, first, result)
	}
	assert.Contains(t, first.String(), "4 positions, 4 moves")
	assert.Contains(t, first.String(), "machine ibm")
	assert.Empty(t, first.Unchecked)
	assert.Len(t, first.Graph, 4)
}

func TestAModelSaysWhatIsMeant(t *testing.T) {
	for name, c := range map[string]struct {
		extra   func(*Assembler)
		model   dial
		options conform.VerifyOptions
	}{
		"a bell":           {extra: ring, model: dial{mode: 3, bells: 1}},
		"a slow step":      {extra: dawdle, model: dial{mode: 3, slow: 3}},
		"slow replies":     {dawdle, plainDial, conform.VerifyOptions{ReplyTicks: 3}},
		"a flush":          {service(0x21, 0x0C00, 0, 0), plainDial, conform.VerifyOptions{Skip: conform.Skip{TypeAhead: true}}},
		"no blinking":      {service(0x10, 0x1003, 0, 0), plainDial, conform.VerifyOptions{Skip: conform.Skip{Tweaks: true}}},
		"a narrowed range": {service(0x33, 7, 0, 400), plainDial, conform.VerifyOptions{Skip: conform.Skip{Pointer: true}, Machines: []scenario.Setup{}}},
	} {
		t.Run(name, func(t *testing.T) {
			program := plainDial.program(t, c.extra)
			assert.NotNil(t, verified(t, program, plainDial, conform.VerifyOptions{}).Failure)

			result := verified(t, program, c.model, c.options)
			require.Nil(t, result.Failure, "%v", result.Failure)
			assert.Equal(t, c.options.Skip != conform.Skip{}, strings.Contains(result.String(), "NOT CHECKED"))

			report, err := conform.Explore(t.Context(), program, plainDial, conform.Options{})
			require.NoError(t, err)
			assert.Equal(t, name == "a flush", report.Failure == nil, "Explore has the same judge, but types nothing ahead")
		})
	}
}

func TestVerifyInFortyColumns(t *testing.T) {
	narrow := dial{mode: 1}
	assert.Nil(t, verified(t, narrow.program(t, nothing), narrow, conform.VerifyOptions{}).Failure)
}

func TestACounterexampleAsksForTheSameMachine(t *testing.T) {
	dir := t.TempDir()
	options := conform.Options{Args: []string{"/x"}, Env: []string{"LEVEL=3"}, Drive: dir}
	failure := verified(t, plainDial.program(t, ring), plainDial, conform.VerifyOptions{Options: options}).Failure
	require.NotNil(t, failure)
	parsed, err := script.Open(failure.Script)
	require.NoError(t, err)
	assert.Equal(t, options, conform.Options{Args: parsed.Args, Env: parsed.Env, Drive: parsed.Drive})
}

// secondMachine replays in the interpreter, with a program of its own.
type secondMachine struct {
	ctx   context.Context
	image []byte
	// unseenBits are those of the pointer's place that its driver leaves out.
	unseenBits int
}

func (secondMachine) Close() error { return nil }

func (s secondMachine) Replay(paths [][]scenario.Event, visit func(path, event int, o *scenario.Observation) error) error {
	for i, path := range paths {
		machine, err := emu.New(s.ctx, s.image, emu.Options{})
		for j, event := range append([]scenario.Event{scenario.Resume()}, path...) {
			if err == nil {
				err = machine.Send(event)
			}
			if err == nil {
				seen := *machine.Observe()
				seen.Pointer.X &^= s.unseenBits
				seen.Pointer.Y &^= s.unseenBits
				err = visit(i, j-1, &seen)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func TestReplay(t *testing.T) {
	program := plainDial.program(t, nothing)
	unseenBits := 0
	against := func(other conform.Program, err error) *conform.Verification[int] {
		return verified(t, program, plainDial, conform.VerifyOptions{
			Replay: func(ctx context.Context, _ conform.Subject) (conform.Replayer, error) {
				return secondMachine{ctx, other.Image, unseenBits}, err
			},
		})
	}
	same := against(program, nil)
	require.Nil(t, same.Failure)
	assert.Greater(t, same.Replay.Frames, 400)
	assert.Regexp(t, `(?s)with --dosbox:.*type "\+"\nexpect bells 0\n`, against(plainDial.program(t, ring), nil).Failure.Error())
	assert.Equal(t, "no DOSBox\n", against(program, errors.New("no DOSBox")).Failure.Error())
	unseenBits = 7
	assert.Nil(t, against(program, nil).Failure, "the pointer, rounded to a character")
	unseenBits = 15
	assert.Contains(t, against(program, nil).Failure.Error(), "mouse pointer")
}

func TestMutation(t *testing.T) {
	harmless := func(a *Assembler) { a.Mov(AX, 0x1234) }
	program := plainDial.program(t, harmless)
	options := conform.VerifyOptions{Options: conform.Options{MaxStates: 50, MaxSteps: 10_000}, Mutants: 60, Machines: []scenario.Setup{}}
	mutation := verified(t, program, plainDial, options).Mutation
	assert.Equal(t, 60, mutation.Tried)
	assert.Greater(t, mutation.Caught(), 40)
	assert.Contains(t, fmt.Sprint(mutation.Survivors), "mov ax, 0x1234  ->  mov ")
}

type emptyModel struct{ dial }

func (emptyModel) Steps(int) []conform.Step[int] { return nil }

func TestVerifyRefusesWhatWouldProveNothing(t *testing.T) {
	program := plainDial.program(t, nothing)
	_, err := conform.Verify(t.Context(), program, emptyModel{plainDial}, conform.VerifyOptions{})
	require.ErrorContains(t, err, "nothing to verify")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = conform.Verify(ctx, program, plainDial, conform.VerifyOptions{})
	require.ErrorIs(t, err, context.Canceled)
}

func TestVerifyNoticesWhatIsDoneToThePC(t *testing.T) {
	inBIOSData := func(change func(a *Assembler)) func(*Assembler) {
		return func(a *Assembler) {
			a.Push(DS)
			a.Xor(AX, AX)
			a.Mov(DS, AX)
			change(a)
			a.Pop(DS)
		}
	}
	createFile := func(a *Assembler) {
		a.Mov(Word(0x80), 'X')
		service(0x21, 0x3C00, 0, 0x80)(a)
		a.Xchg(AX, BX)
		a.Mov(AH, 0x3E)
		a.Int(0x21)
	}
	ringAtRightEdge := func(a *Assembler) {
		service(0x33, 3, 0, 0)(a)
		a.Cmp(CX, 632)
		a.Jb("inside")
		ring(a)
		a.Label("inside")
	}
	for _, c := range []struct {
		extra  func(*Assembler)
		reason string
	}{
		{service(0x1A, 0x0100, 0, 0), "set the time or the date"},
		{inBIOSData(func(a *Assembler) { a.Mov(Word(0x46C), AX) }), "set the time or the date"},
		{inBIOSData(func(a *Assembler) { a.Or(Byte(0x417), 0x40) }), "switched a lock key"},
		{createFile, "written the file X"},
		{ringAtRightEdge, "bell"},
	} {
		program := plainDial.program(t, c.extra)
		failure := verified(t, program, plainDial, conform.VerifyOptions{}).Failure
		require.NotNil(t, failure, c.reason)
		assert.Contains(t, failure.Reason, c.reason)
		script := failure.Script
		assert.Error(t, playSaved(t, script, conform.Subject{Program: program}), failure.Script)
		assert.NoError(t, playSaved(t, script, conform.Subject{Program: plainDial.program(t, nothing)}), failure.Script)
	}
	writing := verified(t, plainDial.program(t, createFile), plainDial, conform.VerifyOptions{Skip: conform.Skip{Files: true}})
	require.Nil(t, writing.Failure)
	assert.Equal(t, []string{"that no file is changed"}, writing.Unchecked)
}

func TestAProgramRunsUnderItsOwnName(t *testing.T) {
	program := plainDial.program(t, func(a *Assembler) {
		a.Push(DX)
		a.Mov(DX, "self")
		a.Mov(AX, 0x4300)
		a.Int(0x21)
		a.Pop(DX)
		a.Jnc("found")
		ring(a)
		a.Jmp("found")
		a.Label("self")
		a.Db("SELF.COM", 0)
		a.Label("found")
	})
	program.Name = "build/self.com"
	assert.Nil(t, verified(t, program, plainDial, conform.VerifyOptions{}).Failure)
	program.Name = "OTHER.COM"
	assert.NotNil(t, verified(t, program, plainDial, conform.VerifyOptions{}).Failure)
}
