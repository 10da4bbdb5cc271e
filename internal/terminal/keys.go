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

var tcellNames = strings.NewReplacer("Backspace2", "Backspace", "Backtab", "Shift+Tab", "Rune[", "", "]", "")

// translate finds the PC's key for the terminal's.
func translate(key *tcell.EventKey) (scenario.Key, bool) {
	if key.Key() == tcell.KeyRune && key.Modifiers()&^tcell.ModShift == 0 {
		char, ok := scenario.Encode(key.Rune())
		return scenario.KeyFor(char), ok
	}
	name := tcellNames.Replace(key.Name())
	pc, err := scenario.ParseKey(name)
	if err != nil { // a PC has no code of its own for Shift+Up and its like
		pc, err = scenario.ParseKey(strings.TrimPrefix(name, "Shift+"))
	}
	return pc, err == nil
}
