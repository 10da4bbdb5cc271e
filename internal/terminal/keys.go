package terminal

import (
	"strings"

	"github.com/gdamore/tcell/v2"

	"com86/scenario"
)

// LeaveKey ends any program. DOS programs have next to no use for it.
const LeaveKey = "Ctrl+]"

func leaves(key *tcell.EventKey) bool {
	return key.Key() == tcell.KeyCtrlRightSq || key.Key() == tcell.KeyGS ||
		key.Key() == tcell.KeyRune && key.Modifiers()&tcell.ModCtrl != 0 && (key.Rune() == ']' || key.Rune() == '5')
}

var tcellNames = strings.NewReplacer("Backspace2", "Backspace", "Backtab", "Shift+Tab")

// translate finds the PC's key for the terminal's.
func translate(key *tcell.EventKey, page scenario.CodePage) (scenario.Key, bool) {
	if key.Key() == tcell.KeyRune && key.Modifiers()&^tcell.ModShift == 0 {
		char, ok := page.Encode(key.Rune())
		return scenario.KeyFor(char), ok
	}
	name := tcellNames.Replace(key.Name())
	if modifiers, _, isRune := strings.Cut(name, "Rune["); isRune {
		name = modifiers + string(key.Rune())
	}
	if key.Key() == tcell.KeyRune && key.Rune() == ' ' {
		name = strings.TrimSuffix(name, " ") + "Space"
	}
	pc, err := scenario.ParseKey(name)
	// A PC has no code for Shift+Alt+X, and its keypad would make Shift+Up a digit.
	if err != nil || key.Key() != tcell.KeyRune && pc.Char() != 0 {
		pc, err = scenario.ParseKey(strings.TrimPrefix(name, "Shift+"))
	}
	return pc, err == nil
}
