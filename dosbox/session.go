package dosbox

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"com86/dosbox/internal/launcher"
	"com86/scenario"
)

// The settings with spaces in their names are DOSBox-X's. It would keep the
// launcher from its copy of memory, and make files as slow as a real disk's.
var headlessSettings = fmt.Sprintf(`[sdl]
output=surface
waitonerror=false
[render]
frameskip=10
[cpu]
core=normal
cycles=fixed %d
segment limits=false
[mixer]
nosound=true
[midi]
mididevice=none
[sblaster]
sbtype=none
[serial]
serial1=dummy
serial2=dummy
[dos]
keyboardlayout=us
hard drive data rate limit=0
`, launcher.CyclesPerMillisecond)

const (
	defaultTimeout = 30 * time.Second
	startUpTimeout = 30 * time.Second
	// timePerTick is what a wait may take for each tick, on top of the time-out.
	timePerTick = 10 * time.Millisecond
)

// Session is a headless DOSBox with one program loaded. It implements
// [scenario.Machine], and must be closed.
type Session struct {
	ctx     context.Context
	launch  launch
	link    *link
	image   []byte
	timeout time.Duration
	// broken is why the launcher's next record could not be trusted.
	broken    error
	replaying bool
	isLost    bool

	keyboard    keyboard
	journal     journal
	status      launcher.Status
	observation scenario.Observation
}

// Start launches DOSBox. The program is loaded, and starts with the first event.
func Start(ctx context.Context, image []byte, options Options) (*Session, error) {
	target, drive, err := options.prepare(image)
	if err != nil {
		return nil, err
	}
	code, err := launcher.Build(target)
	if err != nil {
		return nil, err
	}
	headless := []string{"SDL_VIDEODRIVER=dummy", "SDL_AUDIODRIVER=dummy"}
	s := &Session{
		journal: newJournal(options.CodePage),
		ctx:     ctx,
		launch:  launch{settings: headlessSettings, launcher: code, drive: drive, hostEnv: headless},
		image:   image,
		timeout: cmp.Or(options.Timeout, defaultTimeout),
	}
	if err := s.boot(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// boot starts a DOSBox, and waits until the program is loaded.
func (s *Session) boot() error {
	s.link, s.broken = connect(s.ctx, s.launch)
	return s.receiveReport(max(s.timeout, startUpTimeout))
}

// Close ends DOSBox and removes its folder.
func (s *Session) Close() error {
	if s.link == nil {
		return nil
	}
	err := s.link.close()
	s.link = nil
	s.broken = errors.New("the DOSBox session is closed")
	return err
}

// IsLost reports whether DOSBox has ended by itself, or has not answered in time.
func (s *Session) IsLost() bool { return s.isLost }

// Observe describes the machine. The result is valid until the next Send.
func (s *Session) Observe() *scenario.Observation { return &s.observation }

// Send delivers an event, and returns when the program waits for the next or has exited.
func (s *Session) Send(event scenario.Event) error {
	if event.AwaitsProgram() {
		if err := s.awaitProgram(); err != nil {
			return err
		}
	}
	command, err := s.commandFor(event)
	if err != nil {
		return err
	}
	if err := s.send(command); err != nil {
		return err
	}
	return s.receiveAnswer(event)
}

// awaitProgram runs the program until it asks for input.
func (s *Session) awaitProgram() error {
	within := limitOf(s.timeout)
	for s.observation.State == scenario.Busy {
		if err := within.check(); err != nil {
			return err
		}
		if err := s.Send(scenario.Resume()); err != nil {
			return err
		}
	}
	if s.observation.State == scenario.Exited {
		return fmt.Errorf("the program has already exited, with code %d", s.observation.ExitCode)
	}
	return nil
}

func (s *Session) send(commands ...launcher.Command) error {
	if s.broken != nil {
		return s.broken
	}
	return binary.Write(s.link.commands, binary.LittleEndian, commands)
}

// receiveAnswer waits for the report that follows an event.
func (s *Session) receiveAnswer(event scenario.Event) error {
	timeout := s.timeout
	if event.Kind == scenario.WaitEvent {
		timeout += time.Duration(event.Ticks) * timePerTick
	}
	if event.IsInput() {
		s.journal.startSpan()
	}
	if event.Kind == scenario.BuzzEvent {
		s.journal.buzz()
	}
	return s.receiveReport(timeout)
}

func (s *Session) receiveReport(timeout time.Duration) error {
	if s.broken == nil {
		s.broken = s.readReport(limitOf(timeout))
	}
	return s.broken
}
