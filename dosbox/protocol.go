package dosbox

import (
	"encoding/binary"
	"errors"
	"fmt"

	"com86/scenario"
)

// The launcher reads commands from one file and answers each with a report in
// another. Both are in the folder that DOSBox has as drive C.
const (
	launcherFile = "LAUNCH.COM"
	programFile  = "PROGRAM.COM" // DOS, too, knows an .EXE by its content
	commandFile  = "COMMANDS"
	reportFile   = "REPORTS"
)

// command is an event as the launcher reads it: a kind, a flag and two words.
type command [6]byte

const (
	commandKind, commandFlag, commandLow, commandHigh = 0, 1, 2, 4

	// kindRestart, which is no event's kind, loads the program afresh.
	kindRestart = 0xFF
)

var restart = command{kindRestart}

func commandFor(event scenario.Event) command {
	c := command{byte(event.Kind)}
	value := event.Ticks
	switch event.Kind {
	case scenario.ResumeEvent:
		value = event.Patience()
	case scenario.KeyEvent, scenario.QueueEvent:
		value = uint32(event.Key)
	case scenario.ClickEvent:
		if value = uint32(event.Y)<<16 | uint32(event.X); event.Right {
			c[commandFlag] = 1
		}
	case scenario.PokeEvent:
		value = uint32(event.Value)<<16 | uint32(event.Offset)
	case scenario.ClockEvent:
		value %= scenario.TicksPerDay
	}
	binary.LittleEndian.PutUint32(c[commandLow:], value)
	return c
}

// A report is a header, at these offsets, and then the screen.
const (
	reportState    = iota // a scenario.State, or one of those below
	reportExitCode        // or the error with which EXEC failed
	reportMode
	reportHidden  // the mouse pointer, unless zero
	reportSounded // since the last key, click or wait
	reportChanged // zero if resuming the program changed nothing
	reportKeysFull
	reportCRTC // its registers 0Ah to 0Fh

	crtcRegisters = 6
	headerSize    = reportCRTC + crtcRegisters
	screenSize    = 2 * scenario.Cols * scenario.Rows
	reportSize    = headerSize + screenSize

	stateNotLoaded = 0xEE
)

type report [reportSize]byte

func (r *report) decode(o *scenario.Observation) error {
	switch mode := r[reportMode]; {
	case r[reportState] == stateNotLoaded:
		return fmt.Errorf("DOSBox could not load the program: DOS error %d", r[reportExitCode])
	case r[reportState] > byte(scenario.Exited):
		return errors.New("the launcher's report is corrupt: the program may have overwritten it")
	case mode > 3:
		return fmt.Errorf("unsupported service: video mode %02Xh; only text modes 0 to 3 can be observed", mode)
	case r[reportKeysFull] != 0:
		return errors.New("the keyboard buffer is full: the program is not taking its keys")
	}
	*o = scenario.Observation{State: scenario.State(r[reportState])}
	if o.State == scenario.Exited {
		o.ExitCode = int(r[reportExitCode])
	}
	if r[reportSounded] != 0 {
		o.Tones = []scenario.Tone{{}}
	}
	f := &o.Frame
	f.Mode, f.PointerShown = r[reportMode], r[reportHidden] == 0
	cells := f.Width() * scenario.Rows
	copy(f.Cells[:2*cells], r[headerSize:])

	const cursorOff, scanLine = 0x20, 0x1F
	crtc := r[reportCRTC:]
	top, bottom := crtc[0], crtc[1]
	at := int(binary.BigEndian.Uint16(crtc[4:])) - int(binary.BigEndian.Uint16(crtc[2:]))
	if top&cursorOff == 0 && top&scanLine <= bottom&scanLine && at >= 0 && at < cells {
		f.Cursor = scenario.Cursor{Shown: true, Col: at % f.Width(), Row: at / f.Width()}
	}
	return nil
}
