package debugger

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm"
	"com86/asm/disasm"
	"com86/internal/run"
	"com86/scenario"
)

const withVariables = "done: ret|total: db 200|list: dw 500, -4, 3|text: db 'hello$'"

func TestSetTakesValuesAsASourceWritesThem(t *testing.T) {
	d := start(t, withVariables)
	for _, assignment := range []string{"ax 0FFh", "bl = -1", "cx 101b", "si offset list", "zf 1", "dl 'A'", "list 7, -8", "list+4 0x10", `text "Hi #"`, "word [si] 9", "total dl"} {
		must(d.Set(t.Context(), assignment))
	}
	r := d.Registers()
	assert.Equal(t, []uint16{0xFF, 0xFF, 5, 0x102, 'A', 0x40}, []uint16{r.AX, r.BX, r.CX, r.SI, r.DX & 0xFF, r.Flags & 0x40})
	assert.Equal(t, "total  db 65\nlist   dw 9, 65528 (-8), 16\ntext   db \"Hi #o$\"\n", d.VariablesText())
}

func TestSetRefusesWhatDoesNotFit(t *testing.T) {
	d := start(t, withVariables)
	before := stateOf(d.machine)
	for assignment, want := range map[string]string{
		"al 256": "AL holds -128 to 255, not 256", "cf 2": "CF holds 0 to 1", "ax 1 2": "AX takes one value", "ip 5": "IP cannot be set",
		"list 1 2 3 4": "list has room for 6 bytes from there, but this needs 8", "list+4 1 2": "room for 2 bytes", "list+5 1": "room for 1 byte ",
		"ax ff": "write hexadecimal as 0FFh", "totl 1": "did you mean total",
		"F000:0 1": "is in ROM", "ax": "is missing", "ax 'ab'": "not one character", `text "я"`: "has no 'я'", `text ""`: "is missing",
	} {
		_, err := d.Set(t.Context(), assignment)
		assert.ErrorContains(t, err, want, assignment)
	}
	assert.Equal(t, before, stateOf(d.machine))
	d.Continue(t.Context())
	_, err := d.Set(t.Context(), "ax 1")
	assert.ErrorContains(t, err, "go back first")
}

func TestWhoNamesAValueThatWasSet(t *testing.T) {
	d := start(t, "mov bx, 1|mov byte [total], 1|nop|nop|later: mov bx, 3|"+withVariables)
	bx, _ := scenario.FindRegister("BX")
	d.Step(t.Context(), 2)
	must(d.Set(t.Context(), "bx 2"))
	must(d.Set(t.Context(), "total 2"))
	d.Step(t.Context(), 2)
	assert.Equal(t, "set bx 2", must(d.WhoSet(t.Context(), bx)).Input)
	assert.Equal(t, "set total 2", must(d.WhoWrote(t.Context(), must(d.Data("total")))).Input)
	d.Step(t.Context(), 1)
	assert.Equal(t, "later", must(d.WhoSet(t.Context(), bx)).Label)
}

func TestAnEarlierValueSaysThatItDropsLaterOnes(t *testing.T) {
	d := start(t, "nop|nop|ret")
	d.Step(t.Context(), 1)
	assert.False(t, must(d.Set(t.Context(), "si 4")).DroppedEdits)
	must(d.Back(t.Context(), 1))
	assert.True(t, must(d.Set(t.Context(), "di 1")).DroppedEdits)
}

func TestAScriptIsJudgedAgainAfterAValueIsSet(t *testing.T) {
	d := open(t, build(t, "mov ah, 8|int 21h|mov ah, 8|int 21h|mov dl, 'x'|show: mov ah, 2|int 21h|ret", `type "ab"|expect "y"`))
	require.NotNil(t, d.Continue(t.Context()).Failure)
	d.breakAt("show")
	must(d.Rewind(t.Context()))
	must(d.Set(t.Context(), "dl 'y'"))
	stop := d.Continue(t.Context())
	assert.Equal(t, ScriptEnded, stop.Reason)
	assert.Nil(t, stop.Failure)

	must(d.Rewind(t.Context()))
	must(d.Set(t.Context(), "dl 'z'"))
	assert.NotNil(t, d.Continue(t.Context()).Failure, "the earlier pass does not stand")
}

func TestEveryReplayPassesThroughTheValuesThatWereSet(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 18))
			d := openDense(t, randomTarget(t, random))
			var states []state
			for reason := Arrived; reason == Arrived; reason = d.Step(t.Context(), 1).Reason {
				if random.IntN(25) == 0 {
					must(d.Set(t.Context(), fmt.Sprint([]string{"bp ", "value ", "buffer "}[random.IntN(3)], random.IntN(256))))
				}
				states = append(states, stateOf(d.machine))
			}
			require.NotEmpty(t, d.timeline.edits)
			require.Equal(t, Progress{len(states), len(states), true}, d.Progress())
			for range 40 {
				at, forward := random.IntN(len(states)-20), 1+random.IntN(19)
				must(d.SeekMark(t.Context(), at))
				require.Equal(t, states[at], stateOf(d.machine), "to %d", at)
				d.Step(t.Context(), uint64(forward))
				require.Equal(t, states[at+forward], stateOf(d.machine), "%d on from %d", forward, at)
			}
			assert.Equal(t, ScriptEnded, must(d.SeekMark(t.Context(), len(states))).Reason)
		})
	}
}

func TestAConditionComparesAsItIsWritten(t *testing.T) {
	d := start(t, "mov ax, -2|mov si, list+2|"+withVariables)
	d.Step(t.Context(), 2)
	for text, want := range map[string]bool{
		"ax == -2": true, "ax = 0FFFEh": true, "ax > 5": true, "signed ax > 5": false, "ax < 0": true, "0 > ax": true, "ax >= 0": false, "ax != 0": true,
		"total > 100": true, "list == 500": true, "list+2 < -3": true, "word [si] == -4": true, "[ si ] == 0FCh": true, "text == 'h'": true,
		"list[2] == -4": true, "[si-2] == 0F4h": true, "total[bx][1] == 0F4h": true, "[bx+263] == 200": true,
		"ip == done": true, "si > offset list": true, "zf == 1": false, "al == ah": false,
		"zf == 1 and ax < 0 or total == 200": true, "total == 200 && zf == 1": false,
	} {
		condition, err := d.ParseCondition(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, condition.holds(), text)
	}
	for text, want := range map[string]string{
		"": "is missing", "ax": "must follow AX", "al == 300": "AL holds", "al == ff": "0FFh", "1 == 1": "needs a register", "ax == 1 bx": "only `and` or `or`",
	} {
		_, err := d.ParseCondition(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAGoProgramsVariablesHaveTheirTypes(t *testing.T) {
	a := asm.New()
	score, cells := a.WordVar("score"), a.ByteArray("cells", 2)
	a.Mov(score, 256)
	a.Mov(cells.At(0), 0)
	a.Mov(cells.At(1), 1)
	a.Ret()
	a.Label("alias")
	a.Label("limits")
	a.Dw(512, 7)
	built := must(a.Assemble())
	fromGo := job{Spec: run.Spec{Program: must(run.Assembled("t.com", built))}}
	for _, target := range []job{fromGo, build(t, strings.Replace(built.NASM(), "org 0x100", "", 1), "")} {
		d := open(t, target)
		d.Step(t.Context(), 3)
		assert.Equal(t, "limits  dw 512, 7\nscore   dw 256\ncells   db 0, 1\n", d.VariablesText())
		assert.True(t, must(d.ParseCondition("score != 0 and cells == 0 and limits == 512 and alias+2 == 7")).holds())
		must(d.Set(t.Context(), "score 5"))
		assert.Contains(t, d.VariablesText(), "score   dw 5\n")
	}
}

func TestALabelHidesARegisterOfItsName(t *testing.T) {
	d := start(t, "stc|ret|flags: db 5, 6|CF: dw 300")
	d.Step(t.Context(), 1)
	assert.True(t, must(d.ParseCondition("flags == 5 and FLAGS+1 == 6 and byte [flags] == 5 and cf == 300 and $cf == 1 and $FLAGS > 255")).holds())
	must(d.Set(t.Context(), "flags 9"))
	must(d.Set(t.Context(), "$cf 0"))
	assert.Equal(t, "flags  db 9, 6\nCF     dw 300\n", d.VariablesText())
	assert.Zero(t, d.Registers().Flags&1)
	assert.Equal(t, d.Here().At, must(d.Data("$ip")).Address)
}

func TestATypeThatIsNotKnownIsNotGuessed(t *testing.T) {
	target := build(t, "ret|score: dw 256|lives: db 3|huge: dq 0", "")
	_, err := open(t, target).ParseCondition("huge == 0")
	require.ErrorContains(t, err, "huge has elements of 8 bytes")

	target.Program.Symbols = must(disasm.ParseMap("com86 map 1\nsymbol 0101 2 var score\nsymbol 0103 1 var lives"))
	d := open(t, target)
	_, err = d.ParseCondition("score == 0")
	require.ErrorContains(t, err, "the type of score is not known")
	_, err = d.Set(t.Context(), "score 5")
	require.ErrorContains(t, err, "the type of score is not known")
	assert.True(t, must(d.ParseCondition("word score == 256 and byte score == 0 and lives == 3")).holds())
}

func TestAConditionStopsWhereLookingAtEveryStopWould(t *testing.T) {
	for seed := range uint64(4) {
		target := randomTarget(t, rand.New(rand.NewPCG(seed, 19)))
		plain, conditional := openDense(t, target), openDense(t, target)
		const text = "signed bp < 0 or al > 100"
		for _, d := range []*Debugger{plain, conditional} {
			d.breakAt("flipped")
			d.breakAt("timer")
			d.Add(Point{Service: &Service{Vector: 0x21}})
		}
		for _, point := range conditional.points {
			point.Condition = must(conditional.ParseCondition(text))
		}
		condition := must(plain.ParseCondition(text))
		var wanted []state
		passed := 0
		for plain.Continue(t.Context()).Reason == Arrived {
			if passed++; condition.holds() {
				wanted = append(wanted, stateOf(plain.machine))
			}
		}
		require.Greater(t, passed, len(wanted))
		require.NotEmpty(t, wanted)
		for _, want := range wanted {
			conditional.Continue(t.Context())
			require.Equal(t, want, stateOf(conditional.machine), "seed %d", seed)
		}
		require.Equal(t, ScriptEnded, conditional.Continue(t.Context()).Reason)
		for i := range wanted {
			must(conditional.Rewind(t.Context()))
			require.Equal(t, wanted[len(wanted)-1-i], stateOf(conditional.machine), "seed %d, backwards", seed)
		}
	}
}

func TestAConditionSeesTheFirstInstructionOfAScriptsCall(t *testing.T) {
	d := open(t, build(t, "ret|double: add cx, cx|ret", "set register CX 0001|call double|set register CX 0002|call double|expect register CX 0004"))
	d.Add(Point{At: must(d.Code("double")), Condition: must(d.ParseCondition("cx == 2"))})
	stop := d.Continue(t.Context())
	assert.Len(t, stop.Hits, 1)
	assert.Equal(t, 4, stop.Line.Number)
	assert.Equal(t, uint16(2), d.Registers().CX)
}

func TestAWatchsConditionIsOfTheNewValue(t *testing.T) {
	d := start(t, "again: inc byte [total]|jmp again|"+withVariables)
	d.Add(Point{Watched: must(d.Data("total")), Condition: must(d.ParseCondition("total == 3"))})
	assert.Equal(t, []byte{3}, d.Continue(t.Context()).Hits[0].New)
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{"ax == -2 and word [si+2] < 0", `text "a b", 13`, "es:di 'A'", "signed list+2 >= offset done"} {
		f.Add(seed)
	}
	target := build(f, withVariables, "")
	f.Fuzz(func(t *testing.T, text string) {
		d := open(t, target)
		before := stateOf(d.machine)
		if condition, err := d.ParseCondition(text); err == nil {
			condition.holds()
		}
		if _, err := d.Set(t.Context(), text); err != nil {
			require.Equal(t, before, stateOf(d.machine))
		}
	})
}
