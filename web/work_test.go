package web_test

import (
	"encoding/base64"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/testkit/browser"
)

func TestAPlantedBugIsFoundFromThePageAlone(t *testing.T) {
	p := open(t)
	p.choose("#examples", "Find the bug")
	p.Click("#run-tests")
	p.await("#score", "0 of 1 passed, 0 of 1 points")
	assert.Contains(t, p.Text("#verdicts"), `wanted "20", found "22"`)
	p.Fits("web-tests")
	p.Click("#verdicts .debug")
	p.await("#inspector", "The '2' at column 1, row 1 was last written by total.asm:27")
	p.await(".cm-content .note", "INT 21h function 02h changes AL")
	p.Fits("web-failure")

	p.paste(strings.Replace(p.read("../examples/debugging/total.asm"), "; print DL\n        int     21h", "\npush ax\nint 21h\npop ax", 1))
	p.Click("#show-tests")
	p.await("#score", "Something has changed")
	p.Click("#run-tests")
	p.await("#score", "1 of 1 passed, 1 of 1 points")

	p.upload(p.file("broken.scn", "points 9\nexpcet"))
	p.await("#problems", "broken.scn:2")
	p.Click("#run-tests")
	p.await("#score", "1 of 2 passed; no total")
}

func TestARecordingPassesOnlyOnAProgramThatDoesTheSame(t *testing.T) {
	p := open(t)
	p.choose("#examples", "Reverse a line")
	p.run("Shift+Tab leaves")
	p.Press("stop\r")
	p.await("#status", "Exited")
	p.Click("#record")
	p.await(".cm-content", `expect at 0 1 "pots"`)
	p.Click("#show-tests")
	p.Click("#run-tests")
	p.await("#score", "1 of 1 passed")
	p.showFile("reverse.asm")
	p.paste(strings.Replace(p.read("examples/ideal/reverse.asm"), "js ", "jz ", 1))
	p.Click("#run-tests")
	p.await("#score", "0 of 1 passed")
}

var handout = regexp.MustCompile(`(id="handout">)(.*)(</script>)`)

func (p page) withHandout(json string) string {
	p.Helper()
	plain := p.read(builtPage(p))
	at := handout.FindStringSubmatchIndex(plain)
	return p.file("handed.html", plain[:at[4]]+json+plain[at[5]:])
}

func TestAnExerciseIsHandedOutWithoutItsSecrets(t *testing.T) {
	teacher := open(t)
	solution := teacher.read("../examples/sort/sort.asm")
	teacher.choose("#examples", "Sorting")
	teacher.showFile("sort.asm")
	teacher.paste(solution)
	teacher.Click("#run-tests")
	teacher.await("#score", "4 of 4 passed, 10 of 10 points")
	teacher.choose("#file", "Save as page")
	assert.Equal(t, []string{"sort.asm", "tests/negative.scn"}, teacher.Texts("#plan input:not(:checked) + code"))
	teacher.Fits("web-hand-out")
	saved := teacher.Download("dialog .primary")
	held := handout.FindStringSubmatch(teacher.read(saved))[2]
	assert.NotContains(t, held, base64.StdEncoding.EncodeToString([]byte(solution))[:40])
	assert.NotContains(t, held, "negative")

	student := page{browser.Start(t)}
	student.load(saved)
	student.await(".cm-content", "Homework 2")
	student.showFile("sort.asm")
	student.paste(strings.Replace(solution, "jle", "jge", 1))
	student.Click("#run-tests")
	student.await("#score", "0 of 3 passed, 0 of 7 points")
	student.paste(solution)
	student.Click("#run-tests")
	student.await("#score", "3 of 3 passed, 7 of 7 points")

	teacher.choose("#file", "Save as page")
	teacher.Click(`#plan input[value="tests/negative.scn"]`)
	teacher.await("dialog", "Whoever has the page can read every file")
	student.load(teacher.Download("dialog .primary"))
	student.await("#tabs", "negative.scn")
	student.await("#notices", "You have worked on another page")
	student.load(saved)
	assert.Contains(t, student.source(), "The solution", "the work on the first page is there again")
}

func TestAGameIsHandedOutReadyToPlay(t *testing.T) {
	p := open(t)
	p.choose("#examples", "Tictac")
	p.choose("#file", "Save as page")
	p.load(p.Download("dialog .primary"))
	p.await("#status", "Shift+Tab leaves")
	p.Press("5")
	p.await("#screen-text", "4│O│6")
	p.Fits("web-game")
}

func TestWorkSurvivesAReloadAnExampleAndASecondTab(t *testing.T) {
	first := open(t)
	first.paste("; one")
	first.reload()
	assert.Equal(t, "; one", first.source())
	first.choose("#examples", "First program")
	assert.Contains(t, first.source(), "greeting")
	first.choose("#projects", "First program")
	first.await(".cm-content", "; one")

	second := page{first.NewTab()}
	second.load(builtPage(t))
	second.await(".cm-content", "; one")
	second.paste("; two")
	first.Do(chromedp.Evaluate[chromedp.Void](`addEventListener("focus", (event) => event.stopImmediatePropagation(), true)`))
	browser.Call(first.Tab, cdppage.BringToFront, struct{}{})
	first.paste("; three")
	first.await("#notices", "both are kept")
	first.reload()
	assert.Equal(t, "; three", first.source())
	first.Click("#projects summary")
	first.Click("#projects button:last-child")
	first.await(".cm-content", "; two")

	first.paste("; four")
	browser.Call(second.Tab, cdppage.BringToFront, struct{}{})
	second.js(`String(dispatchEvent(new Event("focus")))`)
	second.await(".cm-content", "; four")
}

func TestThePageSaysWhenWorkCannotBeStored(t *testing.T) {
	p := open(t)
	p.js(`window.put = IDBObjectStore.prototype.put; IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError") }; ""`)
	p.paste("; mine")
	p.await("#failures", "This browser is not storing your work")
	p.choose("#examples", "Paint")
	p.choose("#projects", "First programnot stored")
	p.await(".cm-content", "; mine")

	p.js(`IDBObjectStore.prototype.put = put; ""`)
	p.paste("; mine still")
	p.Do(chromedp.WaitNotPresent(chromedp.CSS("#failures p")))
	p.reload()
	assert.Equal(t, "; mine still", p.source())
}

func TestARenamedFileKeepsItsUndoHistoryAndBreakpoints(t *testing.T) {
	p := open(t)
	first := p.source()
	p.write("nop|inc ax|ret")
	p.clickMargin(3)
	p.choose("#file", "Rename first.asm")
	p.answer("lab.asm")
	p.await("#build", "LAB.COM")
	p.run("At a breakpoint")
	assert.Equal(t, "inc ax", p.nextLine())
	p.Click(".cm-content")
	p.Chord("z", kb.ModifierCtrl)
	assert.Equal(t, first, p.source())
	p.reload()
	assert.Equal(t, []string{"lab.asm"}, p.Texts("#tabs button"))
	assert.Equal(t, first, p.source())
}

func TestAFileIsDeletedOnlyAfterAQuestion(t *testing.T) {
	p := open(t)
	p.choose("#file", "Rename first.asm")
	p.answer("lab.asm")
	p.await("#build", "LAB.COM")
	p.choose("#file", "Delete lab.asm")
	p.Press(kb.Enter) // on Cancel
	assert.Equal(t, []string{"lab.asm"}, p.Texts("#tabs button"))
	p.choose("#file", "Delete lab.asm")
	p.Click("dialog .primary")
	p.run("There is no program")
}

// Each folder of testdata/stored has both forms of one project, as a released page wrote them.
func TestWorkThatAReleaseHasStoredOpensWhole(t *testing.T) {
	folders, err := filepath.Glob("testdata/stored/*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		p := open(t)
		isWhole := func() {
			p.await("#tabs", "echo.asmtests/echo.scn")
			p.run("Exited")
			assert.Equal(t, "Да\n", strings.TrimLeft(p.Text("#screen-text"), " "), "its arguments, in its code page")
			p.Click("#run-tests")
			p.await("#score", "1 of 1 passed")
		}
		p.js(`new Promise((done) => (indexedDB.open("com86").onsuccess = ({target: {result: db}}) => {
			const stored = JSON.parse($), transaction = db.transaction(["projects", "files"], "readwrite");
			for (const project of stored.projects) transaction.objectStore("projects").put(project);
			for (const [key, bytes] of stored.files) transaction.objectStore("files").put(new Uint8Array(bytes), key);
			transaction.oncomplete = () => done(String(sessionStorage.clear()));
		}))`, p.read(folder+"/database.json"))
		p.reload()
		isWhole()
		p.load(p.withHandout(strings.TrimSpace(p.read(folder + "/handout.json"))))
		isWhole()
	}
}

func TestAPageThatCannotBeReadSaysWhy(t *testing.T) {
	p := open(t)
	for json, want := range map[string]string{`{"format":2}`: "saved by a newer com86", `{"format":1,"fil`: "the files in it are damaged"} {
		path := p.withHandout(json)
		p.load(path)
		p.await("#notices", want)
		p.load(builtPage(t))
		p.upload(path)
		p.await("#notices", want)
	}
	whole := p.read(builtPage(t))
	p.Open(p.file("cut.html", whole[:len(whole)/2]))
	p.await(".loading", "the file is incomplete")
	p.Open(p.file("damaged.html", strings.Replace(whole, `id="engine">H4sI`, `id="engine">AAAA`, 1)))
	p.Do(chromedp.WaitVisible(chromedp.CSS("#failures .fail")))
}
