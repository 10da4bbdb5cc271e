package games_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm"
	"com86/conform"
	"com86/emu/emutest"
	"com86/internal/games"
	"com86/internal/result"
	"com86/internal/testkit"
)

// The places at which a game's NASM source is damaged: before the first line that matches.
const (
	atStart    = `(?m)^ +mov ax, 0x3533`
	whenIdle   = `(?m)^ +hlt\n +jmp short .await`
	onKey      = `(?m)^ +cmp al, 0x1B`               // which is in AL
	onPoll     = `(?m)^ +dec bx\n +jns short .click` // with the count of clicks in BX
	onCell     = `(?m)^ +cbw\n +xchg ax, bx`
	afterReply = `(?m)^ +mov bl, byte \[oponente\]` // tictac's
	afterMove  = `(?m)^ +call reply`                // casual's
)

// damageMacros are the words in which damage is written. A test that does not
// hold skips the rest.
const damageMacros = `
%macro only 3
	cmp %1, %3
	j%-2 spared
%endmacro
%macro deep 0 ; casual, with X in cells 1, 6 and 8
	only byte [marks], e, 1
	only byte [marks+5], e, 1
	only byte [marks+7], e, 1
%endmacro
%macro clock 0 ; into CX:DX
	mov dx, [es:0x6C]
	mov cx, [es:0x6E]
%endmacro
%macro buffered 0 ; the count of keys, into CX
	mov cx, [es:0x1C]
	sub cx, [es:0x1A]
	and cx, 31
	shr cx, 1
%endmacro
%macro flush 0
	push word [es:0x1C]
	pop word [es:0x1A]
%endmacro
%macro counting 0 ; the changes of the clock, in the word ticks
	clock
	only dx, ne, [seen]
	mov [seen], dx
	inc word [ticks]
%endmacro
%define quit int 0x20
`

// damaged assembles a game with a call to some lines, which semicolons separate.
// They may use AX to DX, and ES is the BIOS's data.
func damaged(t *testing.T, built *asm.Program, where, lines string) []byte {
	source := built.NASM()
	at := regexp.MustCompile(where).FindStringIndex(source)
	require.NotNil(t, at, where)
	source = source[:at[0]] + "call damage\n" + source[at[0]:]
	routine := `damage: pushf;push ax;push bx;push cx;push dx;push es;mov es, [bios_data];` + lines +
		`;spared: pop es;pop dx;pop cx;pop bx;pop ax;popf;ret;` +
		`bios_data: dw 0x40;ticks: dw 0;seen: dw 0;absolute $`
	source = strings.Replace(source, "absolute $", strings.ReplaceAll(routine, ";", "\n"), 1)
	source = strings.NewReplacer(" short .", " .", " short new_game", " new_game").Replace(source)
	return testkit.Assemble(t, damageMacros+source)
}

func build(t *testing.T, name string) (games.Game, *asm.Program) {
	game, err := games.Find(name)
	require.NoError(t, err)
	built, err := game.Build()
	require.NoError(t, err)
	return game, built
}

func verify(t *testing.T, game games.Game, image []byte) *conform.Proof {
	result, err := game.Verify(t.Context(), conform.Program{Name: "BROKEN.COM", Image: image}, conform.VerifyOptions{})
	require.NoError(t, err)
	return result
}

// assertCaught also holds the counterexample to its word.
func assertCaught(t *testing.T, game games.Game, sound, broken []byte, reason string) {
	failure := verify(t, game, broken).Failure
	require.NotNil(t, failure)
	require.NotEqual(t, result.Unclosed, failure.Kind, failure.Reason)
	assert.Contains(t, failure.Reason, reason)
	t.Log(failure.Reason, "\n", failure.Script)
	script := testkit.WriteFile(t, t.TempDir(), "again.scn", []byte(failure.Script.String()))
	var failed *result.Finding
	assert.ErrorAs(t, emutest.RunScript(t.Context(), script, broken), &failed, failure.Script)
	assert.NoError(t, emutest.RunScript(t.Context(), script, sound), failure.Script)
}

const exits = "has exited"

var damages = []struct{ name, game, where, lines, reason string }{
	{"ends by itself", "tictac", whenIdle, "clock;only dx, ae, 2;quit", exits},
	{"ends at any time but zero", "tictac", onCell, "mov ah, 0;int 0x1A;or dx, cx;jz spared;quit", exits},
	{"freezes", "tictac", onCell, "mov ah, 0x86;mov cx, 0x100;xor dx, dx;int 0x15", "the reply took"},
	{"drops keys typed ahead", "tictac", afterReply, "more: mov ah, 1;int 0x16;jz spared;mov ah, 0;int 0x16;jmp more", ""},
	{"beeps", "tictac", onCell, "mov ax, 0x0E07;int 0x10", "bell"},
	{"holds the pointer", "tictac", whenIdle, "mov ax, 4;mov cx, 320;mov dx, 100;call mouse", "pointer at"},

	{"parks", "tictac", onKey, "only al, e, 'q';jmp $", ""},
	{"hesitates", "tictac", onCell, "mov ah, 0x86;mov cx, 1;xor dx, dx;int 0x15", "the reply took 1"},
	{"counts to itself", "tictac", onCell, "mov bx, 9;outer: loop $;dec bx;jnz outer", "budget"},
	{"keeps the BIOS busy", "tictac", onCell,
		"call hide_pointer;mov bx, 0x07FF;more: mov ax, 0x0600;mov cx, 0x0D00;mov dx, 0x184F;times 4 int 0x10;dec bl;jnz more;call show_pointer", "budget"},
	{"polls for a while", "tictac", onCell, "mov cx, 99;more: mov ah, 1;int 0x16;hlt;loop more", "does not come to rest"},
	{"colours the border", "tictac", onCell, "mov ah, 0x0B;mov bx, 4;int 0x10", "border"},
	{"hides grey text", "tictac", onCell, "mov ax, 0x1000;mov bx, 7;int 0x10", "colours of text"},
	{"turns black to red", "tictac", onCell, "mov dx, 0x3C8;mov al, 0;out dx, al;inc dx;mov al, 9;times 3 out dx, al", "colours of text"},
	{"stops blinking", "tictac", onCell, "mov ax, 0x1003;xor bx, bx;int 0x10", "blinking"},
	{"blanks a VGA", "tictac", onCell, "mov dx, 0x3C4;mov ax, 0x2001;out dx, ax", "screen off"},
	{"blanks a CGA", "tictac", onCell, "mov dx, 0x3D8;mov al, 0x21;out dx, al", "screen off"},
	{"loads a font", "tictac", onCell, "mov ax, 0x1102;xor bx, bx;int 0x10", "font"},
	{"clicks the speaker", "tictac", onCell, "mov al, 2;out 0x61, al;mov al, 0;out 0x61, al", "speaker"},
	{"makes the pointer invisible", "tictac", onCell, "mov ax, 10;xor bx, bx;mov cx, 0xFFFF;xor dx, dx;call mouse", "pointer's shape"},
	{"narrows the pointer's range", "tictac", onCell, "mov ax, 7;xor cx, cx;mov dx, 638;call mouse", "confined"},
	{"moves the pointer home on one key", "tictac", onKey, "only al, e, 'q';mov ax, 4;mov cx, 320;mov dx, 100;call mouse", "pointer at"},
	{"beeps as it ends", "tictac", onKey, "only al, e, 27;mov ax, 0x0E07;int 0x10", "bell"},
	{"ends at one tick of the day", "tictac", whenIdle, "clock;only dx, e, 12345;only cx, e, 17;quit", exits},
	{"ends at half past five", "tictac", onCell, "mov ah, 0x2C;int 0x21;only ch, e, 17;only cl, e, 30;quit", exits},
	{"ends after midnight", "tictac", onCell, "mov ah, 0;int 0x1A;only al, ne, 0;quit", exits},
	{"does not start at noon", "tictac", atStart, "clock;only cx, e, 12;quit", exits},
	{"flashes after a while", "tictac", whenIdle, "counting;only word [ticks], e, 5000;mov ah, 0x0B;mov bx, 4;int 0x10", "border"},
	{"ends a while after a key", "tictac", onPoll,
		"clock;mov al, [oponente];cmp al, [ticks];je same;mov [ticks], al;mov [seen], dx;same: only al, ne, 0;sub dx, [seen];only dx, e, 4321;quit", exits},
	{"ends for one count of the timer in four", "tictac", onCell, "in al, 0x40;in al, 0x40;and al, 0xC0;only al, e, 0x40;quit", exits},
	{"starts in one year only", "tictac", atStart, "mov ah, 0x2A;int 0x21;only cx, ne, 2000;quit", exits},
	{"shows a mark for a moment", "tictac", onCell, "mov ah, 0x0B;mov bx, 4;int 0x10;mov dx, 0x3DA;beam: in al, dx;test al, 8;jz beam;mov ah, 0x0B;xor bx, bx;int 0x10", "border"},
	{"drops the third key", "tictac", onKey, "buffered;only cx, e, 2;flush", ""},
	{"drops a full buffer", "tictac", onKey, "buffered;only cx, e, 14;flush", ""},
	{"drops a click made meanwhile", "tictac", afterReply, "mov ax, 5;xor bx, bx;call mouse", ""},
	{"ends at three clicks", "tictac", onPoll, "only bx, e, 3;quit", exits},
	{"relies on AX after the BIOS", "tictac", onCell, "mov ax, 0x0500;int 0x10;only ah, ne, 5;quit", exits},

	{"deep: a beep", "casual", onCell, "deep;mov ax, 0x0E07;int 0x10", "bell"},
	{"deep: keys typed ahead", "casual", afterMove, "deep;flush", ""},
	{"deep: then an hour", "casual", whenIdle, "deep;clock;only cx, e, 17;quit", exits},
	{"deep: after a tick", "casual", whenIdle, "clock;only dx, e, 777;deep;quit", exits},
	{"deep: then a key", "casual", onKey, "deep;only al, e, 'q';quit", exits},
	{"deep: after a key", "casual", onKey, "only al, e, 'q';deep;quit", exits},
	{"deep: then a full buffer", "casual", onKey, "deep;buffered;only cx, e, 14;flush", ""},
	{"deep: after a full buffer", "casual", onKey, "buffered;only cx, e, 14;deep;flush", ""},
	{"deep: after three clicks", "casual", onPoll, "only bx, e, 3;deep;quit", exits},
	{"deep: then no mouse", "casual", onKey, "deep;only word [mouse_vector], e, 0;quit", exits},
	{"deep: after no mouse", "casual", onKey, "only word [mouse_vector], e, 0;deep;quit", exits},

	{"restarts early in the evening", "duel", whenIdle, "only byte [state], a, 2;clock;only cx, e, 20;sub dx, [ended];only dx, e, 9;sub word [ended], 9", "wanted"},
	{"flashes before the restart", "duel", whenIdle,
		"only byte [state], a, 2;clock;sub dx, [ended];xor bx, bx;cmp dx, 20;jne set;inc bx;set: mov ah, 0x0B;int 0x10", "border"},
}

func TestDamageIsCaughtAndReproduced(t *testing.T) {
	for _, damage := range damages {
		t.Run(damage.name, func(t *testing.T) {
			if damage.game != "tictac" {
				testkit.Slow(t)
			}
			game, built := build(t, damage.game)
			assertCaught(t, game, built.Image, damaged(t, built, damage.where, damage.lines), damage.reason)
		})
	}
}

func TestDroppingTwoClicksIsCaught(t *testing.T) {
	game, built := build(t, "tictac")
	assertCaught(t, game, built.Image, testkit.Assemble(t, strings.Replace(built.NASM(), "jns short .click", "jz short .click", 1)), "")
}

func TestHarmlessChangesPass(t *testing.T) {
	game, built := build(t, "tictac")
	for _, where := range []string{whenIdle, onKey} {
		result := verify(t, game, damaged(t, built, where, "clock"))
		require.Nil(t, result.Failure)
		assert.Contains(t, strings.Join(result.Sampled, "\n"), "steps that look at the clock")
	}
}

func TestTheTableErrorIsCheckedWithoutAMapOrSaidNotToBe(t *testing.T) {
	game, built := build(t, "tictac")
	misspelt := strings.Replace(string(built.Image), "Table error", "Tablo errar", 1)
	assertCaught(t, game, built.Image, []byte(misspelt), `found "o erra"`)

	table, _ := built.Address("table")
	twice := misspelt + string(built.Image[table-0x100:][:4])
	result := verify(t, game, []byte(twice))
	require.Nil(t, result.Failure)
	assert.Contains(t, result.String(), `NOT CHECKED "Table error"`)
}

func TestWhatKeepsChangingIsNamed(t *testing.T) {
	game, built := build(t, "tictac")
	for want, broken := range map[string][]byte{
		"the register BP":        damaged(t, built, onKey, "inc bp"),
		"offset":                 damaged(t, built, onKey, "inc word [ticks]"),
		"the depth of the stack": testkit.Assemble(t, strings.Replace(built.NASM(), "jmp near .await", "call .await", 1)),
	} {
		failure := verify(t, game, broken).Failure
		require.NotNil(t, failure)
		assert.True(t, failure.Kind == result.Unclosed)
		assert.Contains(t, failure.Reason, want)
	}
}
