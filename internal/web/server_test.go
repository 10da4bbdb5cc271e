package web

import (
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/result"
	"com86/internal/run"
	"com86/internal/testkit"
)

// client stands in for the page.
type client struct {
	*testing.T
	server   *Server
	replies  chan reply
	statuses chan statusEvent
	lastID   int
}

// connect takes each file's name, and then its lines, separated by |.
func connect(t *testing.T, namesAndLines ...string) *client {
	c := &client{T: t, replies: make(chan reply, 16), statuses: make(chan statusEvent, 1024)}
	c.server = NewServer(func(message, _ []byte) {
		var r reply
		var status statusEvent
		assert.NoError(t, json.Unmarshal(message, &r))
		assert.NoError(t, json.Unmarshal(message, &status))
		switch status.Event {
		case "":
			c.replies <- r
		case "status":
			c.statuses <- status
		}
	})
	var files []File
	for i := 0; i < len(namesAndLines); i += 2 {
		files = append(files, File{namesAndLines[i], []byte(strings.ReplaceAll(namesAndLines[i+1], "|", "\n"))})
	}
	ask[none](c, "write", changes{Put: files})
	t.Cleanup(func() { ask[none](c, "close", none{}) })
	return c
}

func (c *client) send(method string, params any) (id int) {
	encoded, err := json.Marshal(params)
	require.NoError(c, err)
	c.lastID++
	message, err := json.Marshal(envelope{c.lastID, method, encoded})
	require.NoError(c, err)
	c.server.Receive(message)
	return c.lastID
}

// await drops the replies to other requests.
func (c *client) await(id int) reply {
	for {
		if r := <-c.replies; r.ID == id {
			return r
		}
	}
}

func resultOf[Result any](c *client, id int) (result Result) {
	c.Helper()
	r := c.await(id)
	require.Empty(c, r.Error)
	require.NoError(c, json.Unmarshal(r.Result, &result))
	return result
}

func ask[Result any](c *client, method string, params any) Result {
	c.Helper()
	return resultOf[Result](c, c.send(method, params))
}

func (c *client) refusal(method string, params any) string {
	return c.await(c.send(method, params)).Error
}

func (c *client) start(program string) { ask[state](c, "start", toTest{Program: program}) }

func (c *client) move(kind string, breakpoints ...breakpoint) state {
	return ask[state](c, "move", toMove{Kind: kind, Breakpoints: breakpoints, FullSpeed: true})
}

// play runs the program, and acts once that listens.
func (c *client) play(actions ...action) state {
	running := c.send("move", toMove{Kind: "run", FullSpeed: true})
	for !(<-c.statuses).Listening {
	}
	c.send("act", actions)
	return resultOf[state](c, running)
}

func typed(keys ...string) (actions []action) {
	for _, key := range keys {
		actions = append(actions, action{Kind: "down", Key: key, Code: key}, action{Kind: "up", Code: key})
	}
	return actions
}

func TestAScriptHasTheVerdictThatItHasOnTheHost(t *testing.T) {
	const folder = "../../examples/homework"
	var files []File
	require.NoError(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if data, err := os.ReadFile(folder + "/" + name); err == nil {
			files = append(files, File{name, data})
		}
		return err
	}))
	c := connect(t)
	ask[none](c, "write", changes{Put: files})
	statuses := map[result.Status]int{}
	for _, file := range files {
		for _, name := range []string{"tests/large.scn", "tests/seven.scn"} {
			if !isProgram(file.Name) || strings.Contains(file.Name, "endless") {
				continue
			}
			want, loader := result.Broken, new(run.Loader)
			s, spec, err := loader.Script(folder + "/" + name)
			require.NoError(t, err)
			if spec.Program, err = loader.Program(t.Context(), file.Name, folder+"/"+file.Name, spec.Build()); err == nil {
				played, err := spec.Play(t.Context(), s, run.PlayOptions{})
				require.NoError(t, err)
				want = played.Status
			}
			statuses[want]++
			assert.Equal(t, want, ask[verdict](c, "test", toTest{Script: name, Program: file.Name, Forced: true}).Status, "%s on %s", name, file.Name)
		}
	}
	assert.Len(t, statuses, 3, "some pass, some fail, and one does not build")
}

func TestThePagesProgramStandsInOnlyForAnExercisesSolution(t *testing.T) {
	c := connect(t, "good.asm", "org 100h|mov ax, 4C01h|int 21h", "mine.asm", "org 100h|ret",
		"t/own.scn", "program ..\\GOOD.ASM|expect exit 1", "t/gone.scn", "program solution.asm|points 2.5|expect exit 0")
	test := func(script string, isExercise bool) verdict {
		return ask[verdict](c, "test", toTest{Script: script, Program: "mine.asm", Settings: Settings{IsExercise: isExercise}})
	}
	assert.Equal(t, verdict{Program: "good.asm", Status: result.Passed, Points: 1, Possible: 1}, test("t/own.scn", true))
	assert.Equal(t, verdict{Program: "mine.asm", Status: result.Passed, Points: 2.5, Possible: 2.5}, test("t/gone.scn", true))
	mistyped := test("t/gone.scn", false)
	assert.Equal(t, result.Broken, mistyped.Status)
	assert.Contains(t, mistyped.Reason, "it names solution.asm, which the project does not have")
}

func TestARunHasTheDriveOfTheProgramsScript(t *testing.T) {
	c := connect(t, "lab/a.asm", "org 100h|mov ax, 3D00h|mov dx, name|int 21h|mov ah, 4Ch|int 21h|name db 'IN.TXT', 0",
		"tests/a.scn", "program ../lab/a.asm|drive data|expect exit 5", "tests/data/in.txt", "1")
	c.start("lab/a.asm")
	assert.Equal(t, "Exited with code 5", c.move("run").Status, "the first free handle")
	assert.Contains(t, ask[string](c, "record", none{}), "drive ../tests/data\n")
}

func TestNothingOfTheHostCanBeRead(t *testing.T) {
	secret := testkit.WriteFile(t, t.TempDir(), "secret.inc", []byte("ret"))
	c := connect(t, "a.asm", `%include "`+secret+`"`, "b.asm", `incbin "server.go"`, "c.asm", "ret",
		"drive.scn", "program c.asm|drive ..|expect exit 0", "golden.scn", "program c.asm|expect output file "+secret)
	for _, each := range ask[[]checked](c, "check", toCheck{Files: []string{"a.asm", "b.asm", "drive.scn", "golden.scn"}}) {
		assert.NotEmpty(t, each.Problems)
	}
}

func TestAProblemHasItsPlaceInTheProject(t *testing.T) {
	c := connect(t, "lab/a.asm", `org 100h|%include "lib/b.inc"`, "lab/lib/b.inc", "|db '😀', nowhere", "a.scn", "program lab/a.asm|tpye 5|expect exit 0")
	all := ask[[]checked](c, "check", toCheck{Files: []string{"lab/a.asm", "a.scn"}})
	assert.Contains(t, all[0].Problems, problem{line{"lab/lib/b.inc", 2}, 9, 16, "error", "nowhere is not defined"})
	assert.Equal(t, []string{"lab/lib/b.inc"}, all[0].Parts)
	assert.Equal(t, line{"a.scn", 2}, all[1].Problems[0].line)
}

func TestARecordingPassesWhereverThePlayWasLeft(t *testing.T) {
	c := connect(t, "lab/echo.asm", "org 100h|again: mov ah, 1|int 21h|cmp al, 27|jne again|ret")
	c.start("lab/echo.asm")
	assert.Equal(t, "Exited with code 0", c.play(typed("Shift", "A", "é", "Up", "Esc")...).Status)
	for _, last := range []string{"expect exit 0", "expect running", "expect running"} {
		script := ask[string](c, "record", none{})
		assert.Contains(t, script, "key A\nkey é\n")
		assert.True(t, strings.HasSuffix(script, last+"\n"), script)
		ask[none](c, "write", changes{Put: []File{{"lab/echo.scn", []byte(script)}}})
		assert.Equal(t, result.Passed, ask[verdict](c, "test", toTest{Script: "lab/echo.scn"}).Status, script)
		c.move("back")
		c.move("back")
	}
	ask[state](c, "set", toSet{"al 1"})
	assert.Contains(t, c.refusal("record", none{}), "cannot repeat the values that you have set")
}

func TestAProgramReadsTheFilesBesideItAndWritesOnlyItsOwn(t *testing.T) {
	c := connect(t, "a.asm", "org 100h|mov ax, 3D02h|mov dx, name|int 21h|xchg bx, ax|mov ah, 40h|mov cx, 1|int 21h|mov ax, 3D00h|mov dx, other|int 21h|ret|name db 'N.TXT', 0|other db 'GONE', 0",
		"n.txt", "abc")
	c.start("a.asm")
	assert.Equal(t, []string{"N.TXT"}, c.move("run").Written)
	assert.Equal(t, []File{{"N.TXT", []byte("Nbc")}}, ask[[]File](c, "written", none{}))
	assert.Equal(t, "abc", ask[editable](c, "text", target{File: "n.txt"}).Text)
	assert.Contains(t, ask[history](c, "history", none{}).Diagnoses[0].Text, "looked for GONE in vain")
}

func TestOverPassesAWholeMacro(t *testing.T) {
	c := connect(t, "a.asm", "include 'emu8086.inc'|org 100h|nop|PRINT 'hello'|mov ax, 1|ret")
	c.start("a.asm")
	for c.move("into").Code[0].Line != 4 {
	}
	now := c.move("over")
	assert.Equal(t, []any{5, "hello"}, []any{now.Code[0].Line, now.Output})
}

func TestABreakpointWhoseConditionIsWrongStopsAndSaysSo(t *testing.T) {
	c := connect(t, "a.asm", "org 100h|nop|ret", "b.asm", "ret")
	c.start("a.asm")
	now := c.move("run", breakpoint{line{"b.asm", 1}, ""}, breakpoint{line{"a.asm", 3}, "gone == 1"})
	assert.Equal(t, "At a breakpoint", now.Status)
	require.Len(t, now.Warnings, 1)
	assert.Contains(t, now.Warnings[0].Text, "always stops")
}

func TestALaterRequestInterruptsAnEndlessOne(t *testing.T) {
	c := connect(t, "a.asm", "org 100h|again: inc ax|adc bx, ax|rol bx, 1|adc cx, bx|jmp again", "a.scn", "program a.asm|expect exit 0")
	testing := c.send("test", toTest{Script: "a.scn"})
	c.send("stopTests", none{})
	assert.True(t, c.await(testing).Interrupted)

	c.start("a.asm")
	c.send("move", toMove{Kind: "run", FullSpeed: true})
	<-c.statuses
	assert.Equal(t, "Paused", ask[state](c, "look", toLook{}).Status)
}

func TestWhatIsNoRequestIsAnswered(t *testing.T) {
	c := connect(t)
	assert.Contains(t, c.refusal("format", none{}), "no request")
	assert.Contains(t, c.refusal("move", toMove{Kind: "into"}), "no program has been started")
	assert.Contains(t, c.refusal("write", changes{Put: []File{{Name: "../a"}}}), "cannot be a file's name")
	assert.Contains(t, c.refusal("start", toTest{Program: "a.asm"}), "a.asm")
}

func TestAFlagIsSetThoughAVariableHasItsName(t *testing.T) {
	c := connect(t, "a.asm", "org 100h|ret|cf: db 7")
	isCarry := func(flag value) bool { return flag.Name == "CF" }
	flags := ask[state](c, "start", toTest{Program: "a.asm"}).Flags
	now := ask[state](c, "set", map[string]string{"assignment": flags[slices.IndexFunc(flags, isCarry)].Assign + " 1"})
	assert.Equal(t, "1", now.Flags[slices.IndexFunc(now.Flags, isCarry)].Text)
	assert.Equal(t, "7", now.Variables[0].Items[0].Text)
}
