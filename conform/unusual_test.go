package conform_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform"
	"com86/internal/result"
	"com86/internal/testkit"
	"com86/scenario"
)

// withHandler runs some code while a vector is hooked.
func withHandler(vector, code, handler string) string {
	return fmt.Sprintf(`mov ax, 35%[1]sh / int 21h / push es / push bx / mov ax, 25%[1]sh / mov dx, hook / int 21h / %[2]s
		pop dx / pop ds / mov ax, 25%[1]sh / int 21h / ret / hook: %[3]s / iret / seen: db 0 / done: db 0`, vector, code, handler)
}

// onScanCodes prints a variable at Esc. The handler has the code in AL.
func onScanCodes(handler string) string {
	return withHandler("09", "idle: hlt / cmp byte [done], 0 / je idle / mov al, [seen] / add al, '0' / int 29h",
		"push ax / in al, 60h / cmp al, 1 / jne other / mov byte [cs:done], 1 / other: "+handler+" / over: mov al, 20h / out 20h, al / pop ax")
}

const untilKey = "again: mov ah, 1 / int 16h / jnz quit / "

func TestUnusualInputsAreTried(t *testing.T) {
	for want, c := range map[string]pair{
		"tick ": {withHandler("1C", awaitKey+"mov cx, 50 / xor ax, ax / count: inc ax / loop count / int 29h", "%s"), "nop", "mov cx, 5"},
		"queue 1; queue 1; queue 1; type": {"top: " + awaitKey + "cmp al, 27 / je quit / mov cl, 0 / more: inc cx / mov ah, 1 / int 16h / jz show / " + awaitKey +
			"jmp more / show: and cl, %s / mov ax, 0A30h / add al, cl / mov cx, 1 / int 10h / jmp top / quit: ret", "15", "3"},
		"hold Space; type \" \"": {onScanCodes("cmp al, 39h / jne up / %s byte [cs:seen], 1 / up: cmp al, 0B9h / jne over / mov byte [cs:seen], 0"), "mov", "xor"},
		"clock 1573039; wait 1":  {awaitKey + "mov ah, 0 / int 1Ah / and al, %s / add al, '0' / int 29h / ret", "1", "0"},
		"click right":            {untilKey + "mov ax, 3 / int 33h / xor cx, cx / xor dx, dx / cmp bl, 3 / jne again / mov al, '%s' / int 29h / quit: ret", "A", "B"},
		"release click": {untilKey + "mov ax, 6 / xor bx, bx / int 33h / dec bx / jnz again / mov si, cx / mov ax, 5 / int 33h / " +
			"cmp si, cx / je quit / mov al, '%s' / int 29h / quit: ret", "A", "B"},
		"click pixel 203 51": {untilKey + "mov ax, 5 / xor bx, bx / int 33h / dec bx / jnz again / sub cx, 203 / sub dx, 51 / or cx, dx / " +
			"jnz quit / mov al, '%s' / int 29h / quit: ret", "A", "B"},
		"stuff 1":            {"times 9 hlt / mov ax, %s / int 21h / int 29h / ret", "0C08h", "0808h"},
		"dirty; expect":      {"%s / mov al, 'A' / int 29h / ret", "mov ax, 3 / int 10h", "nop"},
		"dirty; type":        {awaitKey + "%s / mov ax, 0B800h / mov es, ax / mov al, [3000h] / mov [es:0], al / ret", "mov byte [3000h], 0", "nop"},
		"mouse none; expect": {"xor ax, ax / int 33h / %s / mov al, 'M' / int 29h / quit: ret", "inc ax / jz fine / mov al, 'N' / int 29h / ret / fine:", "nop"},
	} {
		t.Run(want, func(t *testing.T) {
			assert.Contains(t, bodyOf(onlyFinding(t, c.compare(t, conform.SearchOptions{})).Script), want)
			c.newer = c.older
			assert.NotEqual(t, conform.Found, c.compare(t, conform.SearchOptions{MaxInputs: 200_000}).Verdict)
		})
	}
}

func TestThreeKeysAreHeldTogether(t *testing.T) {
	const notes = "mov ah, 1 / cmp al, 48h / je down / mov ah, 2 / cmp al, 4Bh / je down / mov ah, 4 / cmp al, 39h / je down / " +
		"shl al, 1 / jnc over / and byte [cs:seen], 8 / jmp over / down: or [cs:seen], ah / cmp byte [cs:seen], 7 / jne over / mov word [cs:seen], %s"
	assert.Regexp(t, `(hold \w+; ){3}`, bodyOf(onlyFinding(t, pair{onScanCodes(notes), "108h", "109h"}.compare(t, conform.SearchOptions{})).Script))
}

func TestATickThatFindsTheProgramsAtOtherPointsIsNoDifference(t *testing.T) {
	source := withHandler("1C", awaitKey+"mov byte [seen], '0' / %s / mov al, [seen] / int 29h", "mov byte [cs:seen], '1'")
	assert.Equal(t, conform.Proved, pair{source, "times 9 nop", "nop"}.compare(t, conform.SearchOptions{}).Verdict)

	source = withHandler("1C", awaitKey+"mov byte [seen], '0' / nop / mov al, [seen] / int 29h", "mov byte [cs:seen], '%s'")
	report := pair{source, "1", "2"}.compare(t, conform.SearchOptions{})
	require.Equal(t, conform.Undecided, report.Verdict)
	assert.Contains(t, report.Unclosed[0], "when a tick interrupts it")
}

func TestVerifyInterruptsAReply(t *testing.T) {
	const hooks = "jmp start / hook: %s / iret / start: mov ax, 251Ch / mov dx, hook / int 21h / mov al, 0"
	const throws = "mov ah, 0 / mov cx, 0 / nop / xchg ax, cx / and al, 1"
	assert.Nil(t, verifyDie(t, dieProgram(t, fmt.Sprintf(hooks, "nop"), throws), die{}, conform.Skip{}))
	failure := verifyDie(t, dieProgram(t, fmt.Sprintf(hooks, "mov cx, 1"), throws), die{}, conform.Skip{})
	require.NotNil(t, failure)
	assert.Contains(t, failure.Script.String(), "\ntick ")
}

func TestWhatAProgramLeavesBehindIsCompared(t *testing.T) {
	const inLowMemory = "xor ax, ax / mov es, ax / "
	for want, source := range map[string]string{
		"keyboard disabled":         "mov al, 0ADh / out 64h, al",
		"mouse handler not removed": "mov ax, 0Ch / mov cx, 2 / int 33h",
		"BIOS data overwritten":     inLowMemory + "mov byte [es:482h], 20h",
		"(BIOS data overwritten)":   inLowMemory + "mov byte [es:44Ah], 81",
		"DOS overwritten":           inLowMemory + "mov [es:1000h], ax",
		"memory blocks overwritten": "mov ax, cs / dec ax / mov es, ax / mov byte [es:0], 0",
		"another display page":      "mov ax, 0503h / int 10h",
		"another colour (00)":       "mov ax, 0600h / mov bh, 0 / xor cx, cx / mov dx, 184Fh / int 10h",
		"left keys":                 "mov ah, 5 / mov cx, 1C0Dh / int 16h",
		"repeats false":             "mov al, 30h / out 43h, al / mov al, 0 / out 40h, al / out 40h, al",
	} {
		assert.Contains(t, onlyFinding(t, pair{"mov ax, 3 / int 10h / %s / ret", "nop", source}.compare(t, conform.SearchOptions{})).Reason, want)
	}
}

func TestWhatTheSamplesLeaveOpenIsNoProof(t *testing.T) {
	const beeps = "mov al, 0B6h / out 43h, al / mov ax, %s / out 42h, al / mov al, ah / out 42h, al / mov al, 3 / out 61h, al / " +
		"xor cx, cx / mov ah, 86h / int 15h / mov al, 0 / out 61h, al / ret"
	assert.Equal(t, conform.Proved, pair{"mov dx, 50000 / " + beeps, "2711", "2716"}.compare(t, conform.SearchOptions{}).Verdict, "440 Hz and 439 Hz")
	assert.Equal(t, conform.Found, pair{"mov dx, 50000 / " + beeps, "2711", "2750"}.compare(t, conform.SearchOptions{}).Verdict)

	for want, report := range map[string]*conform.SearchReport{
		"a sound is much shorter": pair{fmt.Sprintf("mov dx, %%s / "+beeps, "2711"), "50000", "1"}.compare(t, conform.SearchOptions{}),
		"gone only one way":       pair{"cmp word [82h], 'no' / jne quit / mov al, '%s' / int 29h / quit: ret", "A", "B"}.compare(t, conform.SearchOptions{}),
		"waits for more":          huntSource(t, awaitKey+"cmp al, '5' / jne quit / "+awaitKey+"quit: ret", conform.SearchOptions{Input: "{0..9}"}),
	} {
		require.Equal(t, conform.Undecided, report.Verdict, want)
		assert.Contains(t, report.Unclosed[0], want)
	}
}

func TestAnExitIsFoundInAGameThatNeverRests(t *testing.T) {
	const game = "mov ax, 0B800h / mov es, ax / frame: mov ah, 0 / int 1Ah / cmp dx, bp / je frame / mov bp, dx / inc word [es:0] / " +
		"mov ah, 1 / int 16h / jz frame / " + awaitKey + "%s / jmp frame / quit: ret"
	f := onlyFinding(t, pair{game, "nop", "cmp al, 27 / je quit"}.compare(t, conform.SearchOptions{MaxInputs: 20_000}))
	assert.Equal(t, result.Difference, f.Kind)
	assert.Contains(t, f.Events, scenario.Press(scenario.Esc))
}

func TestTheMomentAtWhichAProgramIsPausedIsNoDifference(t *testing.T) {
	testkit.Slow(t)
	const moves = inPixels + "xor di, di / frame: " + retrace + "mov byte [es:di], 0 / %s / inc di / and di, 7 / mov byte [es:di], 15 / " +
		"mov ah, 1 / int 16h / jz frame / " + awaitKey + "ret"
	paddle := inPixels + "mov di, 5 / " + withHandler("09", "mov ax, 0A000h / mov es, ax / frame: hlt / mov byte [es:di], 0 / %s / mov byte [es:di], 15 / cmp byte [seen], 1 / jne frame",
		"push ax / in al, 60h / mov [cs:seen], al / mov al, 20h / out 20h, al / pop ax")
	for name, c := range map[string]pair{
		"an animation that comes round": {moves, "nop / nop", ""},
		"a key that is held for longer": {paddle, "cmp byte [seen], 1Eh / jne .b / cmp di, 0 / je .b / dec di / .b: cmp byte [seen], 30h / jne .c / cmp di, 10 / je .c / inc di / .c:",
			"mov bx, di / cmp byte [seen], 1Eh / jne .b / dec bx / .b: cmp byte [seen], 30h / jne .a / inc bx / .a: cmp bx, 10 / ja .c / mov di, bx / .c:"},
	} {
		assert.Empty(t, c.compare(t, conform.SearchOptions{Keys: keysOf("ab"), MaxInputs: 5000}).Findings, name)
	}
	hooks := "%s / " + withHandler("1C", awaitKey+"nop", "push ds / push ax / mov ax, 0B800h / mov ds, ax / xor byte [0], 10 / pop ax / pop ds")
	assert.Equal(t, conform.Proved, pair{hooks, "times 4 nop", ""}.compare(t, conform.SearchOptions{Keys: keysOf("a")}).Verdict)
}

func TestWhenASoundComesIsCompared(t *testing.T) {
	const pitch, on = "mov al, 0B6h / out 43h, al / mov al, 0 / out 42h, al / mov al, 5 / out 42h, al / ", "mov al, 3 / out 61h, al / "
	const lasts = "hlt / hlt / mov al, 0 / out 61h, al / "
	const beep, bell = pitch + on + lasts, "mov al, 7 / int 29h / "
	rest := func(ticks int) string { return fmt.Sprintf("times %d hlt / ", ticks) }
	for _, c := range []pair{
		{"%s ret", beep + rest(2) + beep + rest(6), beep + rest(6) + beep + rest(2)},
		{"%s ret", beep + rest(6) + beep + rest(2), beep + rest(2) + beep + rest(6)},
		{"%s ret", bell + rest(40), rest(40) + bell},
	} {
		assert.Contains(t, onlyFinding(t, c.compare(t, conform.SearchOptions{})).Reason, "a sound comes at tick")
	}
	assert.Equal(t, conform.Proved, pair{"%s" + lasts + "ret", pitch + on, on + pitch}.compare(t, conform.SearchOptions{}).Verdict)

	const clicks = "mov al, 0 / mov bx, 40 / click: xor al, 2 / out 61h, al / mov cx, %s / loop $ / dec bx / jnz click / ret"
	assert.Equal(t, conform.Undecided, pair{clicks, "600", "6000"}.compare(t, conform.SearchOptions{}).Verdict)
}

func TestAHandlerThatStopsTheClockDiffers(t *testing.T) {
	source := withHandler("08", awaitKey+"nop", "%s") + " / old: dd 0"
	const notes = "mov ax, 3508h / int 21h / mov [old], bx / mov [old+2], es / "
	f := onlyFinding(t, pair{notes + source, "jmp far [cs:old]", "push ax / mov al, 20h / out 20h, al / pop ax"}.compare(t, conform.SearchOptions{}))
	assert.Contains(t, f.Reason, "clock loses")
}

func TestHuntTriesAMachineWithoutAMouse(t *testing.T) {
	f := onlyFinding(t, huntSource(t, "xor ax, ax / int 33h / inc ax / jz quit / div bl / quit: ret", conform.SearchOptions{Allow: []result.Kind{result.Sanitizer}}))
	assert.Contains(t, bodyOf(f.Script), "mouse none")
}

func TestProgramsThatTakeNoKeysClose(t *testing.T) {
	for _, source := range []string{"again: mov ax, 3 / int 33h / dec bx / js again / ret", "again: in al, 60h / dec al / jnz again / ret"} {
		assert.Equal(t, conform.Proved, huntSource(t, source, conform.SearchOptions{Keys: keysOf("abcd\x1b")}).Verdict, source)
	}
}
