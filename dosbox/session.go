package dosbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"com86/scenario"
)

// Session is a headless DOSBox with one program loaded. It implements
// [scenario.Machine], and must be closed.
type Session struct {
	ctx               context.Context
	process           *process
	commands, reports *os.File
	timeout           time.Duration
	report            report
	observation       scenario.Observation
}

// Start launches DOSBox. The program is loaded, and starts with the first event.
func Start(ctx context.Context, image []byte, options Options) (*Session, error) {
	tail, err := scenario.CommandTail(options.Args)
	if err != nil {
		return nil, err
	}
	launcher, err := buildLauncher(tail, options.Mouse)
	if err != nil {
		return nil, err
	}
	s := &Session{ctx: ctx, timeout: cmp.Or(options.Timeout, 30*time.Second)}
	files := map[string][]byte{launcherFile: launcher, programFile: image, commandFile: nil, reportFile: nil}
	s.process, err = launch(ctx, headlessConfig, launcherFile, files, "SDL_VIDEODRIVER=dummy", "SDL_AUDIODRIVER=dummy")
	if err != nil {
		return nil, err
	}
	if s.commands, err = os.OpenFile(s.process.path(commandFile), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		s.reports, err = os.Open(s.process.path(reportFile))
	}
	if err == nil {
		const startUp = 30 * time.Second
		err = s.receive(max(s.timeout, startUp))
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close ends DOSBox and removes its folder.
func (s *Session) Close() error {
	var errs []error
	for _, file := range []*os.File{s.commands, s.reports} {
		if file != nil {
			errs = append(errs, file.Close())
		}
	}
	return errors.Join(append(errs, s.process.close())...)
}

// Observe describes the machine. Tones have neither pitch nor length.
func (s *Session) Observe() *scenario.Observation { return &s.observation }

// Send delivers an event, and returns when the program waits for the next or has exited.
func (s *Session) Send(event scenario.Event) error {
	o := &s.observation
	if event.AwaitsProgram() {
		for deadline := time.Now().Add(s.timeout); o.State == scenario.Busy; {
			if time.Now().After(deadline) {
				return s.timedOut()
			}
			if err := s.Send(scenario.Resume()); err != nil {
				return err
			}
		}
		if o.State == scenario.Exited {
			return fmt.Errorf("the program has already exited, with code %d", o.ExitCode)
		}
	}
	wasWaiting := s.report[reportState] == byte(scenario.Waiting)
	if err := s.write(commandFor(event)); err != nil {
		return err
	}
	if err := s.receive(s.timeout); err != nil {
		return err
	}
	// The launcher is sure that a program waits only once resuming it has changed nothing.
	if sure := event.Kind == scenario.ResumeEvent && wasWaiting && s.report[reportChanged] == 0; o.State == scenario.Waiting && !sure {
		o.State = scenario.Polling
	}
	return nil
}

// Replay plays each path on a fresh start of the program, without waiting for
// one answer before it sends the next event. It calls visit after the start,
// with event -1, and after each event. The program must ask for input after each.
func (s *Session) Replay(paths [][]scenario.Event, visit func(path, event int, o *scenario.Observation) error) error {
	var commands []command
	for _, path := range paths {
		commands = append(commands, restart, commandFor(scenario.Resume()))
		for _, event := range path {
			commands = append(commands, commandFor(event))
		}
	}
	if err := s.write(commands...); err != nil {
		return err
	}
	for i, path := range paths {
		for event := -2; event < len(path); event++ {
			err := s.receive(s.timeout)
			if err == nil && event >= -1 {
				err = visit(i, event, &s.observation)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Session) write(commands ...command) error {
	var data []byte
	for _, c := range commands {
		data = append(data, c[:]...)
	}
	_, err := s.commands.Write(data)
	return err
}

// receive waits for the next report.
func (s *Session) receive(timeout time.Duration) error {
	start := time.Now()
	for have := 0; have < reportSize; {
		n, err := s.reports.Read(s.report[have:])
		if have += n; n > 0 {
			continue
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
		waited := time.Since(start)
		if waited > timeout {
			return s.timedOut()
		}
		select {
		case <-s.process.ended:
			return s.process.endedEarly(s.ctx)
		case <-time.After(min(100*time.Microsecond+waited/8, 5*time.Millisecond)):
		}
	}
	return s.report.decode(&s.observation)
}

func (s *Session) timedOut() error {
	return fmt.Errorf("time-out: in DOSBox, the program neither asked for input nor ended within %v", s.timeout)
}
