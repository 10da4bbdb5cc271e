// Package terminal plays a program in the user's terminal, in real time.
//
// The machine gets the same events that a script would give it, with its
// virtual clock held to the wall's. That is why a recording replays exactly.
package terminal

import (
	"context"
	"errors"
	"time"

	"github.com/gdamore/tcell/v2"

	"com86/emu"
	"com86/scenario"
)

const tickTime = 24 * time.Hour / scenario.TicksPerDay

var errLeft = errors.New("the player has left")

// Session is one play.
type Session struct {
	Recording Recording

	ctx      context.Context
	machine  *emu.Machine
	view     view
	incoming chan tcell.Event
	queue    []scenario.Event
	buttons  tcell.ButtonMask
	nextTick time.Time
	beeped   bool // for the tone that is sounding
}

// New loads a program.
func New(ctx context.Context, image []byte, options emu.Options) (*Session, error) {
	s := &Session{ctx: ctx}
	options.OnTick, options.MaxSteps = s.pace, 1<<62 // a player can always leave
	var err error
	s.machine, err = emu.New(ctx, image, options)
	return s, err
}

// Observe describes the machine.
func (s *Session) Observe() *scenario.Observation { return s.machine.Observe() }

// Play runs until the program ends or the player leaves. It takes over an
// uninitialised screen, and restores it whatever happens.
func (s *Session) Play(screen tcell.Screen) error {
	if err := screen.Init(); err != nil {
		return err
	}
	defer screen.Fini()
	screen.EnableMouse(tcell.MouseButtonEvents)
	s.view, s.incoming, s.nextTick = view{screen: screen}, make(chan tcell.Event, 64), time.Now()
	done := make(chan struct{})
	defer close(done)
	go screen.ChannelEvents(s.incoming, done)

	if err := s.loop(); !errors.Is(err, errLeft) {
		return err
	}
	return nil
}

func (s *Session) loop() error {
	for m := s.machine; m.State() != scenario.Exited; {
		before := *m.Observe()
		if s.view.show(&before.Frame); m.State() == scenario.Waiting {
			if err := s.listen(true); err != nil {
				return err
			}
		}
		event := scenario.Wait(1)
		if len(s.queue) > 0 && (m.State() == scenario.Waiting || m.State() == scenario.Polling && !m.KeyPending()) {
			event, s.queue = s.queue[0], s.queue[1:]
		}
		if err := m.Send(event); err != nil {
			return err
		}
		s.Recording.add(event, &before, m.Observe())
		if event.Kind != scenario.WaitEvent {
			s.beeped = false
		}
	}
	return nil
}

// pace holds a tick back until its time has come.
func (s *Session) pace() error {
	o := s.machine.Observe()
	s.view.show(&o.Frame)
	sounding := len(o.Tones) > 0 && o.Tones[len(o.Tones)-1].Ticks == scenario.Sounding
	if sounding && !s.beeped {
		_ = s.view.screen.Beep() // a terminal without a bell is no reason to stop
	}
	s.beeped = sounding
	err := s.listen(false)
	if s.nextTick = s.nextTick.Add(tickTime); time.Since(s.nextTick) > time.Second {
		s.nextTick = time.Now() // after a suspension, there is no catching up
	}
	return err
}

// listen takes the terminal's events until the next tick is due, or, if
// impatient, until one is for the program.
func (s *Session) listen(impatient bool) error {
	due := time.After(time.Until(s.nextTick))
	for !impatient || len(s.queue) == 0 {
		select {
		case <-due:
			return nil
		case <-s.ctx.Done():
			return s.ctx.Err()
		case event := <-s.incoming:
			if err := s.take(event); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Session) take(event tcell.Event) error {
	switch event := event.(type) {
	case nil, *tcell.EventError: // the terminal has gone
		return errLeft
	case *tcell.EventResize:
		s.view.shown = nil
		s.view.screen.Sync()
	case *tcell.EventKey:
		if leaves(event) {
			return errLeft
		}
		if key, ok := translate(event); ok {
			s.queue = append(s.queue, scenario.Press(key))
		}
	case *tcell.EventMouse:
		pressed := event.Buttons() &^ s.buttons & (tcell.ButtonPrimary | tcell.ButtonSecondary)
		s.buttons = event.Buttons()
		if col, row := event.Position(); pressed != 0 && col < scenario.Cols && row < scenario.Rows {
			click := scenario.Click(col, row)
			click.Right = pressed == tcell.ButtonSecondary
			s.queue = append(s.queue, click)
		}
	}
	return nil
}
