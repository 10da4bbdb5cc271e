package debugger

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/emu/cpu"
	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/script"
	"com86/internal/testkit"
	"com86/scenario"
)

// job is what to debug.
type job struct {
	run.Spec
	inputs   *script.Script
	maxSteps uint64
}

// build assembles lines, separated by | or by line ends. The script may be empty.
func build(tb testing.TB, lines, inputs string) (target job) {
	tb.Helper()
	source := testkit.WriteFile(tb, tb.TempDir(), "t.asm", []byte("org 100h\n"+strings.ReplaceAll(lines, "|", "\n")))
	var err error
	target.Spec, err = new(run.Loader).Open(tb.Context(), source, nil)
	require.NoError(tb, err)
	if inputs != "" {
		target.inputs, err = script.Parse("t.scn", strings.ReplaceAll(inputs, "|", "\n"))
		require.NoError(tb, err)
	}
	return target
}

func printedBy(m *emu.Machine) string {
	output, _ := m.Output().Since(0)
	return script.OutputText(output)
}

func open(tb testing.TB, target job) *Debugger {
	tb.Helper()
	d, err := New(target.Spec, target.inputs, target.maxSteps)
	require.NoError(tb, err)
	tb.Cleanup(d.Close)
	return d
}

func start(tb testing.TB, lines string) *Debugger {
	tb.Helper()
	return open(tb, build(tb, lines, ""))
}

// must is for a result whose failure is not what the test is about.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func (d *Debugger) breakAt(place string) { d.Add(Point{At: must(d.Code(place))}) }
func (d *Debugger) watch(name string)    { d.Add(Point{Watched: must(d.Data(name))}) }

func (d *Debugger) give(ctx context.Context, line string) *Stop {
	return must(d.Send(ctx, must(script.ParseEvents(line))))
}

func labels(locations []result.Location) (names []string) {
	for _, l := range locations {
		names = append(names, l.Label)
	}
	return names
}

func TestAServiceAndARepeatAreOneStepEach(t *testing.T) {
	d := start(t, "mov ax, 0E41h|a: int 10h|b: mov cx, 0FFFFh|c: repne lodsb|d: jmp d")
	at := d.Step(t.Context(), 1).At
	assert.Equal(t, "INT 10h 0Eh: teletype", at.Service)
	stop := d.Step(t.Context(), 1)
	assert.Equal(t, "b", stop.At.Label)
	assert.Equal(t, "A", string(stop.Changes.Printed))
	assert.Equal(t, "d", d.Step(t.Context(), 2).At.Label, "although the timer interrupts the REP")
	assert.Equal(t, "c", must(d.Back(t.Context(), 1)).At.Label)
	assert.Equal(t, uint16(0xFFFF), d.Registers().CX)
	assert.Equal(t, AtStart, must(d.Back(t.Context(), 4)).Reason)
}

func TestNextAndFinishHeedRecursion(t *testing.T) {
	d := start(t, "mov cx, 3|top: call f|end: ret|f: dec cx|jz out_|inner: call f|out_: ret")
	assert.Equal(t, "end", d.Next(t.Context(), 2).At.Label)
	must(d.Rewind(t.Context()))
	assert.Equal(t, "inner", d.Step(t.Context(), 4).At.Label)
	assert.Equal(t, "out_", d.Next(t.Context(), 1).At.Label)
	assert.Equal(t, []string{"out_", "top"}, labels(must(d.Stack(t.Context()))))
	must(d.Back(t.Context(), 2))
	assert.Equal(t, []string{"out_", "inner", "inner", "top"}, labels(must(d.Stack(t.Context()))))
	must(d.Finish(t.Context()))
	must(d.Finish(t.Context()))
	assert.Equal(t, "end", must(d.Finish(t.Context())).At.Label)
	_, err := d.Finish(t.Context())
	assert.ErrorContains(t, err, "no call")
}

func TestTheStackHasOnlyCallsInProgress(t *testing.T) {
	d := start(t, "call a|after: mov ax, after|push ax|b: call c|a: ret|c: call drop|drop: pop ax|push cx|here: jmp here")
	d.breakAt("here")
	d.Continue(t.Context())
	assert.Equal(t, []string{"here", "b"}, labels(must(d.Stack(t.Context()))))
}

func TestBreakpointsStopBothWays(t *testing.T) {
	d := start(t, "mov bx, 3|again: mov cx, 0FFFFh|fill: rep lodsb|dec bx|jnz again|ret")
	d.breakAt("t.asm:4")
	for _, want := range []uint16{3, 2, 1} {
		stop := d.Continue(t.Context())
		require.Len(t, stop.Hits, 1)
		assert.Equal(t, []uint16{want, 0xFFFF}, []uint16{d.Registers().BX, d.Registers().CX})
	}
	assert.Equal(t, Exited, d.Continue(t.Context()).Reason)
	for _, want := range []uint16{1, 2, 3} {
		assert.Equal(t, "fill", must(d.Rewind(t.Context())).At.Label)
		assert.Equal(t, []uint16{want, 0xFFFF}, []uint16{d.Registers().BX, d.Registers().CX})
	}
	assert.Equal(t, AtStart, must(d.Rewind(t.Context())).Reason)
}

const hookTimer = "mov ax, 2508h|mov dx, tick|int 21h|"

func TestABreakpointOnAHandlerStopsInsideIt(t *testing.T) {
	d := start(t, hookTimer+"spin: inc bx|jmp spin|tick: mov al, 20h|out 20h, al|iret")
	d.breakAt("tick")
	assert.Equal(t, "tick", d.Continue(t.Context()).At.Label)
	stack := must(d.Stack(t.Context()))
	require.Len(t, stack, 2)
	assert.Equal(t, "interrupted by INT 08h: timer interrupt", stack[1].Service)
	require.NoError(t, d.Delete(1))
	d.Add(Point{Service: &Service{Vector: 8}})
	assert.Equal(t, "tick", d.Continue(t.Context()).At.Label)
	assert.Equal(t, uint64(2), d.machine.Ticks())
}

func TestAServiceBreakpointHeedsTheFunction(t *testing.T) {
	d := start(t, "mov ah, 2|int 21h|mov ah, 9|mov dx, text|print: int 21h|ret|text: db 'hi$'")
	d.Add(Point{Service: &Service{0x21, 9, true}})
	assert.Equal(t, "print", d.Continue(t.Context()).At.Label)
	stop := d.Continue(t.Context())
	assert.Equal(t, Exited, stop.Reason)
	assert.Equal(t, "hi", string(stop.Changes.Printed))
	assert.Equal(t, "print", must(d.Rewind(t.Context())).At.Label)
}

func TestAWatchSeesInstructionsAndServices(t *testing.T) {
	d := open(t, build(t, `mov word [v], 0|xor cx, cx|again: mov di, v|mov al, 7|fill: rep stosb|after: mov cl, 2|dec byte [n]|jnz again
		mov ah, 3Fh|xor bx, bx|mov dx, v|read: int 21h|done: ret|v: dw 0|n: db 2`, `type "ab"|key Enter|expect exit 0`))
	d.watch("v")
	stop := d.Continue(t.Context())
	assert.Equal(t, "after", stop.At.Label)
	assert.Equal(t, []byte{7, 7}, stop.Hits[0].New)
	stop = d.Continue(t.Context())
	assert.Equal(t, "done", stop.At.Label)
	assert.Equal(t, []string{"\a\a", "ab"}, []string{string(stop.Hits[0].Old), string(stop.Hits[0].New)})
	assert.Equal(t, "read", must(d.WhoWrote(t.Context(), must(d.Data("v")))).Label)
	assert.Equal(t, "read", must(d.Rewind(t.Context())).At.Label)
	assert.Equal(t, "fill", must(d.Rewind(t.Context())).At.Label)
}

func TestAStopSaysWhatHasChanged(t *testing.T) {
	d := start(t, "inc byte [total+1]|mov word [text+1], 'xy'|push cx|ret|total: dw 5|text: db 'abcd'")
	var changes []string
	for _, change := range d.Step(t.Context(), 3).Changes.Memory {
		changes = append(changes, d.Label(change.At), string(change.New))
	}
	assert.Equal(t, []string{"total", "\x05\x01", "text+1", "xy"}, changes)
}

func TestNextGoesOverAChildProgram(t *testing.T) {
	target := build(t, `mov sp, 1000h|mov ah, 4Ah|mov bx, 100h|int 21h|mov ax, 4B00h|mov dx, name|mov bx, block
		run: int 21h|after: nop|ret|name: db "C.COM", 0|block: times 14 db 0`, "")
	target.Drive = []scenario.File{{Path: "C.COM", Data: []byte{0x90, 0xC3}}}
	d := open(t, target)
	assert.Equal(t, "after", d.Next(t.Context(), 8).At.Label)
	assert.Equal(t, []string{"after"}, labels(must(d.Stack(t.Context()))))
	must(d.Back(t.Context(), 2))
	assert.Equal(t, []string{"", "run"}, labels(must(d.Stack(t.Context()))), "the child has no labels")
	assert.Equal(t, "after", must(d.Finish(t.Context())).At.Label)
}

func TestAFaultCanBeApproachedAndLeft(t *testing.T) {
	for _, bad := range []string{"db 0FFh, 0FFh", "div cx", "int 13h", "mov ax, [8000h]"} {
		target := build(t, "xor cx, cx|bad: "+bad, "")
		target.Setup.Sanitize = true
		d := open(t, target)
		assert.Equal(t, Arrived, d.Step(t.Context(), 1).Reason, bad)
		assert.Equal(t, Faulted, d.Step(t.Context(), 1).Reason, bad)
		assert.Equal(t, Faulted, d.Continue(t.Context()).Reason, bad)
		stop := must(d.Back(t.Context(), 1))
		assert.Equal(t, []string{"bad"}, labels([]result.Location{stop.At}), bad)
		must(d.Back(t.Context(), 1))
		d.breakAt("bad")
		assert.Len(t, d.Continue(t.Context()).Hits, 1, bad)
		assert.Equal(t, Faulted, d.Continue(t.Context()).Reason, bad)
	}
}

func TestWhoFindsAWriteThatChangedNothing(t *testing.T) {
	d := start(t, "mov byte [v], 1|mov ax, 5|call f|cmp ax, [v]|push ax|mov ah, 0|jmp $|f: mov byte [v], 1|g: mov al, 5|ret|v: db 0|w: db 0")
	d.Step(t.Context(), 9)
	before := d.machine.Fingerprint()
	writer := must(d.WhoWrote(t.Context(), must(d.Data("v"))))
	assert.Equal(t, "f", writer.Label)
	require.Len(t, writer.Callers, 1)
	assert.Equal(t, "t.asm:4", writer.Callers[0].Source)
	assert.Nil(t, must(d.WhoWrote(t.Context(), must(d.Data("w")))))
	for name, want := range map[string]string{"al": "mov al, 5", "AX": "mov ah, 0", "zf": "cmp ax, [v]", "sp": "push ax"} {
		register, _ := scenario.FindRegister(name)
		assert.Contains(t, must(d.WhoSet(t.Context(), register)).Text, want)
	}
	assert.Equal(t, before, d.machine.Fingerprint())
}

func TestWhoDrewFollowsScrollingAndColour(t *testing.T) {
	d := start(t, `mov ah, 2|mov dx, 1800h|xor bx, bx|int 10h|mov ax, 0E41h|letter: int 10h
		mov ax, 0B800h|mov es, ax|colour: mov byte [es:24*160+1], 4|mov cx, 3000|idle: loop idle
		mov ax, 0E0Ah|int 10h|last: int 10h|ret`)
	d.Continue(t.Context())
	drawing := must(d.WhoDrew(t.Context(), scenario.Place{Row: 22}))
	assert.Equal(t, []string{"letter", "colour"}, []string{drawing.Writer.Label, drawing.Colour.Label})
	assert.True(t, drawing.Writer.Scrolled)
	assert.Equal(t, "last", must(d.WhoDrew(t.Context(), scenario.Place{Row: 24})).Writer.Label)
	_, err := d.WhoDrew(t.Context(), scenario.Place{Col: 80})
	assert.ErrorContains(t, err, "79 24")
}

func TestInvestigateFindsAPixel(t *testing.T) {
	target := build(t, "mov ax, 13h|int 10h|mov ax, 0A000h|mov es, ax|plot: mov byte [es:50*320+20], 4|mov ah, 0|int 16h",
		"expect pixel 20 50 0E")
	clue := Investigate(t.Context(), target.Spec, target.inputs)
	assert.Equal(t, "pixel 20 50", clue.Place)
	assert.Equal(t, "plot", clue.Writer.Label)
}

func TestWhoNamesAnInput(t *testing.T) {
	d := open(t, build(t, "mov ah, 0|int 16h|db 0, 0", "poke 0x105 07|expect exit 0"))
	d.Continue(t.Context())
	assert.Equal(t, "poke 0x0105 07", must(d.WhoWrote(t.Context(), cpu.Span{Address: d.machine.Address(0x105), Size: 1})).Input)
}

const echo = "again: mov ah, 1|int 21h|got: cmp al, 'q'|jne again|ret"

func TestNewInputReplacesOnlyWhatWasUndone(t *testing.T) {
	d := start(t, echo)
	d.breakAt("got")
	d.give(t.Context(), `type "ab"`)
	assert.False(t, d.give(t.Context(), "key c").ReplacedInput, "b has yet to come")
	d.Continue(t.Context())
	assert.Equal(t, "abc", printedBy(d.machine))
	must(d.Rewind(t.Context()))
	assert.True(t, d.give(t.Context(), "key x").ReplacedInput)
	assert.Equal(t, NeedsInput, d.Continue(t.Context()).Reason)
	assert.Equal(t, "abx", printedBy(d.machine))
	require.NoError(t, d.Delete(1))
	assert.Equal(t, Refused, d.give(t.Context(), `type "qrs"`).Reason)
	assert.Equal(t, Exited, d.Continue(t.Context()).Reason)
}

func TestAScriptFailsAgainOnTheWayForwards(t *testing.T) {
	d := open(t, build(t, echo, `key a|expect "a"|key b|expect "z"|key c`))
	for range 2 {
		stop := d.Continue(t.Context())
		assert.Equal(t, ScriptEnded, stop.Reason)
		require.ErrorContains(t, stop.Failure, "t.scn:4")
		d.give(t.Context(), "key d")
		assert.Equal(t, "abd", printedBy(d.machine)[:3])
		must(d.Rewind(t.Context()))
	}
}

func TestAnEndlessRunCanBeEnded(t *testing.T) {
	target := build(t, "spin: inc ax|jmp spin", "")
	target.maxSteps = 100_000
	d := open(t, target)
	assert.Equal(t, BudgetSpent, d.Continue(t.Context()).Reason)
	assert.Equal(t, BudgetSpent, d.Continue(t.Context()).Reason)
	position := d.machine.Position()
	assert.Greater(t, position, uint64(190_000))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Equal(t, Interrupted, d.Continue(cancelled).Reason)
	_, err := d.Back(cancelled, 1)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, position, d.machine.Position())
}

func TestAddresses(t *testing.T) {
	d := start(t, "mov si, 5|ret|face: dw 1, 2")
	d.Step(t.Context(), 1)
	base := d.machine.Address(0)
	for text, want := range map[string]cpu.Span{
		"face": {Address: base.Plus(0x104), Size: 4}, "FACE+10": {Address: base.Plus(0x10E)}, "0xface": {Address: base.Plus(0xFACE)},
		"[face+si]": {Address: base.Plus(0x109)}, "B800:10h": {Address: cpu.Address{Segment: 0xB800, Offset: 16}}, "es:si-1": {Address: base.Plus(4)},
		"T.ASM:3": {Address: base.Plus(0x103)}, ":1": {Address: base.Plus(0x100)},
	} {
		assert.Equal(t, want, must(d.Data(text)), text)
	}
	for text, want := range map[string]string{"fake": "did you mean face", "12345": "16 bits", "1+": "must follow", "ds:": "missing", "u.asm:1": "t.asm", "t.asm:9": "no code"} {
		_, err := d.Data(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestCheckpointsThinOutWithDistance(t *testing.T) {
	all := checkpoints{{}}
	const last = 10_000
	for position := uint64(1); position <= last; position++ {
		all.add(&moment{position: position}, position-1)
	}
	require.Len(t, all, mostCheckpoints)
	for _, distance := range []uint64{1, 10, 100, 1000, 9000} {
		target := last - distance
		assert.LessOrEqual(t, target-all.before(target, false).position, 1+distance/4)
	}
}

func TestCommandQuotesForTheShell(t *testing.T) {
	assert.Equal(t, `com86 debug '--env=A=b c' './-it'\''s.scn'`, Command("-it's.scn", "--env=A=b c"))
}

func TestAPixelIsNotBlamedOnItsNeighbourInTheByte(t *testing.T) {
	for _, setUp := range []string{"mov ax, 4 | int 10h | mov ax, 0B800h", "mov ax, 12h | int 10h | mov ax, 0A000h"} {
		d := start(t, setUp+"| mov es, ax | or byte [es:0], 0C0h | or byte [es:0], 03h | mov ax, 0C01h | mov cx, 2 | xor dx, dx | xor bx, bx | int 10h | mov ah, 0 | int 16h")
		d.Add(must(d.WatchOf(scenario.Place{IsPixel: true, X: 2})))
		stop := d.Continue(t.Context())
		require.Len(t, stop.Hits, 1)
		assert.Equal(t, []byte{1}, stop.Hits[0].New)
		for x, want := range map[int]string{0: "0C0h", 2: "int 10h"} {
			assert.Contains(t, must(d.WhoDrew(t.Context(), scenario.Place{IsPixel: true, X: x})).Writer.Text, want, setUp)
		}
	}
}
