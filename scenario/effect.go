package scenario

// Effect is something that a program can do which no [Observation] holds.
type Effect uint8

// The effects. docs/scripts.md describes each.
const (
	SpeakerEffect Effect = iota
	SoundCardEffect
	SerialEffect
	DeviceEffect
	StderrEffect
	FileDatesEffect
	ScreenEffect
	FontEffect
	BlinkEffect
	ColoursEffect
	VideoEffect
	CursorEffect
	PointerEffect
	LocksEffect
	KeyboardEffect
	ClockEffect
	TimerEffect
	InterruptsEffect
	VectorsEffect
	ResidentEffect
	DOSEffect
	SystemEffect
	KeysEffect
	PromptEffect
	effectCount
)

// Effects has a value for each effect, in ASCII. It is empty for one that the program has not had.
type Effects [effectCount]string

// EffectNames are those that a script uses.
var EffectNames = Effects{
	"speaker", "sound-card", "serial", "device", "stderr", "file-dates", "screen", "font", "blink", "colours", "video", "cursor",
	"pointer", "locks", "keyboard", "clock", "timer", "interrupts", "vectors", "resident", "dos", "system", "keys", "prompt",
}

var deeds = Effects{
	"clicked the speaker", "written to a sound card", "sent to a serial port", "written to a printer or AUX", "written to standard error",
	"set the date of a file", "switched the screen off", "loaded a font", "switched blinking off", "changed the colours of text",
	"reprogrammed the video card", "changed the cursor's shape", "set the pointer's shape, speed or page", "switched a lock key",
	"set the keyboard's lights or its rate of repeat", "set the time or the date", "changed the speed of the clock", "left an interrupt off",
	"left an interrupt hooked", "stayed in memory", "left DOS with other settings", "left the PC out of order", "left keys for DOS to take", "left DOS's prompt another colour",
}

func (e Effect) String() string { return EffectNames[e] }

// Deed says what a program has done to have the effect, as in "loaded a font".
func (e Effect) Deed() string { return deeds[e] }

// Tweak is the first deed that `expect untweaked` objects to, or empty. That check allows the effects that ordinary programs have.
func (all *Effects) Tweak() string {
	for i, value := range all {
		switch effect := Effect(i); effect {
		case DeviceEffect, StderrEffect, FileDatesEffect, CursorEffect, DOSEffect, SystemEffect, KeysEffect, PromptEffect:
		default:
			if value != "" {
				return effect.Deed()
			}
		}
	}
	return ""
}
