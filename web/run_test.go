package web_test

import (
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"com86/internal/testkit/browser"
)

func TestEveryKindOfScreenIsDrawn(t *testing.T) {
	p := open(t)
	for mode, want := range map[string]string{"4": "255,85,255", "6": "0,0,0", "0Dh": "0,170,0", "10h": "0,170,0", "12h": "0,170,0", "13h": "0,170,0"} {
		p.write("mov ax, " + mode + "|int 10h|xor bx, bx|mov dx, 40|row: mov cx, 40|dot: mov ax, 0C02h|int 10h|loop dot|dec dx|jnz row|ret")
		p.run("Exited")
		assert.Equal(t, []string{want, "0,0,0"}, []string{p.colourAt(0.03, 0.04), p.colourAt(0.5, 0.5)}, "mode %s", mode)
	}
	p.write("mov ax, 1112h|xor bx, bx|int 10h|push 0B800h|pop es|mov word [es:49*160+158], 4F20h|ret")
	p.run("Exited")
	assert.Equal(t, []string{"170,0,0", "0,0,0"}, []string{p.colourAt(0.995, 0.99), p.colourAt(0.995, 0.97)}, "the last of 50 rows")
}

func TestTheMouseAndTheSpeakerWork(t *testing.T) {
	p := open(t)
	p.js(`{
		window.pitches = [];
		const set = AudioParam.prototype.setValueAtTime;
		AudioParam.prototype.setValueAtTime = function (value, at) { if (value > 1) pitches.push(value); return set.call(this, value, at); };
		"";
	}`)
	p.choose("#examples", "Paint")
	p.run("Waiting for input")
	x, y := p.at("#screen", 0.5, 100.5/200)
	p.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)), chromedp.WaitReady(chromedp.CSS(".sounding")))
	p.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x, y, chromedp.ButtonLeft), chromedp.WaitNotPresent(chromedp.CSS(".sounding")))
	assert.Equal(t, "255,255,0", p.colourAt(0.505, 0.51))
	assert.Equal(t, "426", p.js("[...new Set(pitches)].join()"), "1,193,182 / (1,200 + 16 × 100)")
}

func TestAGameThatTakesTheKeyboardsInterruptSeesAKeyGoDownAndUp(t *testing.T) {
	p := open(t)
	p.write("mov ax, 2509h|mov dx, key|int 21h|idle: hlt|jmp idle|key: push ax|in al, 60h|rol al, 1|and al, 1|add al, '0'|int 29h|mov al, 20h|out 20h, al|pop ax|iret")
	p.run("Shift+Tab leaves")
	key := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Key: "a", Code: "KeyA"}
	browser.Call(p.Tab, input.DispatchKeyEvent, key)
	p.await("#screen-text", "0")
	assert.Equal(t, "0\n", p.Text("#screen-text"))
	p.Click(".cm-content") // which lets go of it
	p.await("#screen-text", "01")
}

func TestAnEndlessLoopCanBePausedAndEditedAtAnySpeed(t *testing.T) {
	p := open(t)
	for range 2 {
		p.write("cli|again: inc ax|jmp again")
		p.run("Running")
		p.Click("#full-speed")
		p.run("Paused")
		assert.Regexp(t, "again", p.nextLine())
		p.run("Running")
		p.write("mistake here")
		p.await("#problems", "first.asm:2")
		p.Click("#stop")
	}
}

func TestAStopShowsItsDiagnosisAtTheLine(t *testing.T) {
	p := open(t)
	p.write("mov ax, 1000|mov bl, 2|div bl|ret")
	p.run("Stopped: divide error")
	p.await(".line-next ~ .note", "mistake divide overflow")
	assert.Equal(t, "div bl", p.nextLine())
	p.Fits("web-stop")
}

func TestStepsGoEveryWay(t *testing.T) {
	p := open(t)
	p.clickMargin(5)
	p.run("At a breakpoint")
	assert.Equal(t, "start: mov dx, greeting", p.nextLine(), "also on the first instruction")
	p.clickMargin(11)
	p.run("At a breakpoint")
	for _, step := range [][2]string{
		{"#into", "print: mov ah, 2 ; DOS: print the character in DL"}, {"#out", "mov dl, ' '"}, {"#over", "call print"},
		{"#over", "dec byte [count]"}, {"#into", "jnz again"},
	} {
		p.Click(step[0])
		assert.Equal(t, step[1], p.nextLine())
	}
	assert.Equal(t, []string{"4"}, p.Texts("#variables .changed"))
	p.Click("#back")
	p.Click("#back")
	assert.Equal(t, []string{"ret", "5"}, []string{p.nextLine(), p.Text(value("count"))})
	assert.Equal(t, []string{"first.asm:22 ", "first.asm:13 call print"}, p.Texts("#calls div"))
	assert.Equal(t, []string{"0116"}, p.Texts("#stack .value"))
	p.Click("#rewind")
	assert.Equal(t, "step 5 of 15", p.Text("#place"))

	fromX, y := p.at("#timeline", 0.34, 0.5)
	toX, _ := p.at("#timeline", 1, 0.5)
	p.Do(chromedp.DragAndDropXY(fromX, y, toX, y))
	p.await("#place", "step 15 of 15")
	assert.Equal(t, "jnz again", p.nextLine())
	p.Fits("web-debug")
}

func TestAClickGoesToTheLineThatWrote(t *testing.T) {
	p := open(t)
	p.run("Exited")
	p.clickCell(2, 1)
	p.await("#inspector", "The '4' at column 2, row 1 was last written by first.asm:21")
	assert.Equal(t, []string{"from first.asm:11 call print "}, p.Texts("#inspector .caller"))
	p.Click("#go-back")
	assert.Equal(t, []string{"int 21h", "34", "Hello from the 8086!\n5\n"}, []string{p.nextLine(), p.Text(value("DL")), p.Text("#screen-text")})
	p.Click(value("DL"))
	p.await(".line-writer", "add     dl, '0'")
	p.Click("#show-memory")
	p.Click("#address")
	p.Press("count\r")
	p.Click(value("0192:013D"))
	p.await(".line-writer", "dec     byte [count]")
}

func TestAValueIsChangedAtABreakpointWithACondition(t *testing.T) {
	p := open(t)
	p.clickMargin(9, chromedp.ButtonRight)
	p.answer("cuont == 3")
	p.await("dialog [role=alert]", "cuont")
	p.Chord("a", kb.ModifierCtrl)
	p.answer("count == 3")
	p.Do(chromedp.WaitReady(chromedp.CSS(".breakpoint.conditional")))
	p.run("since count == 3")
	p.Click(value("count"))
	p.Click("#new-value")
	p.Press("300\r")
	p.await("#inspector [role=alert]", "holds -128 to 255")
	p.Chord("a", kb.ModifierCtrl)
	p.Press("1\r")
	p.run("Exited")
	assert.Contains(t, p.Text("#screen-text"), "5 4 1\n")
}

func TestAKeyTakesOverFromTheInputThatWasUndone(t *testing.T) {
	p := open(t)
	p.write("again: mov ah, 1|int 21h|cmp al, 13|jne again|ret")
	p.run("Shift+Tab leaves")
	p.Press("ab")
	p.Do(chromedp.Sleep(5 * time.Second)) // which the replay takes too
	p.Press("c\r")
	p.await("#status", "Exited")
	p.Click("#rewind")
	p.run("Repeating the same input")
	p.await("#screen-text", "ab")
	p.Press("x\r")
	p.await("#status", "Exited")
	assert.Equal(t, "abx\n", p.Text("#screen-text"))
}

func TestTheKeyboardAloneWillDo(t *testing.T) {
	p := open(t)
	focused := func() string { return p.js("document.activeElement.id") }
	p.Press(kb.Tab, kb.Tab, kb.Tab, kb.Enter, kb.ArrowDown, kb.ArrowDown, kb.ArrowDown, kb.Enter)
	p.await("#tabs", "reverse.asm")
	p.Chord(kb.Enter, kb.ModifierCtrl)
	p.await("#status", "Shift+Tab leaves")
	p.Press("a", kb.Tab, kb.Backspace, "b")
	assert.Equal(t, "keyboard", focused(), "Tab is the program's")
	p.Chord(kb.Tab, kb.ModifierShift)
	assert.Equal(t, "screen", focused())
	p.Press("z", kb.Enter, "c\r")
	p.await("#screen-text", "\ncba")
	p.await("#status", "Exited")
	p.Press(kb.ArrowDown, kb.Enter)
	p.await("#inspector", "The 'c' at column 0, row 1")
	p.Chord(kb.F7, kb.ModifierShift)
	assert.Equal(t, "int 21h", p.nextLine())

	for i := 0; p.js(`String(document.activeElement.matches(".cm-content"))`) != "true" && i < 20; i++ {
		p.Chord(kb.Tab, kb.ModifierShift)
	}
	p.Press(kb.F9)
	assert.Len(t, p.Texts(".breakpoint"), 1)
	p.Press(kb.Escape, kb.Tab)
	assert.Equal(t, "condition", focused())
}

func TestAGameIsPlayedOnAPhoneInTheDark(t *testing.T) {
	p := open(t)
	light := p.js("getComputedStyle(document.body).backgroundColor")
	browser.Call(p.Tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
	assert.NotEqual(t, light, p.js("getComputedStyle(document.body).backgroundColor"))
	p.choose("#examples", "Gaps")
	p.Do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch), chromedp.Tap(chromedp.CSS("#run")))
	p.await("#screen-text", "Space to fly")
	p.Do(chromedp.Tap(chromedp.CSS(".touch-keys [aria-label=Space]")))
	p.await("#screen-text", "Crash!")
	p.Do(chromedp.Tap(chromedp.CSS(".touch-keys [aria-label=Esc]")))
	p.await("#status", "Exited")
	p.Fits("web-dark")
}

func TestQuickClicksLeaveThePageAndTheEngineAgreed(t *testing.T) {
	p := open(t)
	p.choose("#examples", "Gaps")
	p.js(`(async () => {
		const buttons = ["#run", "#restart", "#stop", "#rewind", "#back", "#into", "#over", "#full-speed", "#registers .value", "#go-back"];
		for (let i = 0, seed = 1; i < 600; i++) {
			seed = (seed * 16807) % 2147483647;
			document.querySelector(buttons[seed % buttons.length])?.click();
			if (seed % 3 === 0) await new Promise((done) => setTimeout(done, seed % 17));
		}
		return "";
	})()`)
	p.Click("#restart")
	p.await("#status", "At the start")
	p.Click("#into")
	assert.Regexp(t, "^int 0x10", p.nextLine())
	assert.Empty(t, p.Texts(".notice, #inspector"))
}

func TestThePageIsBusyUntilMemoryHasCome(t *testing.T) {
	p := open(t)
	p.run("Exited")
	p.Click("#show-memory")
	p.js(`{
		const post = Worker.prototype.postMessage;
		Worker.prototype.postMessage = function (request) { setTimeout(() => post.call(this, request), 300); };
		"";
	}`)
	p.Click("#address")
	p.Press("count\r")
	assert.Equal(t, "0192:0130", p.js(`document.querySelector("#memory .value").dataset.name`))
	p.Press("x\r")
	assert.Contains(t, p.Text("#notices"), "countx")
}
