package dosbox

import (
	"errors"

	"com86/dosbox/internal/launcher"
	"com86/scenario"
)

// Replay plays each path on a fresh start of the program, without waiting for
// one answer before it sends the next event. It calls visit after the start,
// with event -1, and after each event. The program must ask for input after each.
func (s *Session) Replay(paths [][]scenario.Event, visit func(path, event int, o *scenario.Observation) error) error {
	for i, path := range paths {
		if err := s.restart(); err != nil {
			return err
		}
		err := s.replayPath(path, func(event int) error { return visit(i, event, &s.observation) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) replayPath(path []scenario.Event, visit func(event int) error) error {
	events := append([]scenario.Event{scenario.Resume()}, path...)
	commands := make([]launcher.Command, len(events))
	for i, event := range events {
		var err error
		commands[i], err = s.commandFor(event)
		if err != nil {
			return err
		}
	}
	if err := s.send(commands...); err != nil {
		return err
	}
	s.replaying = true
	for i, event := range events {
		if err := s.receiveAnswer(event); err != nil {
			return err
		}
		s.replaying = i < len(path)
		if err := visit(i - 1); err != nil {
			s.broken = errors.New("the replay was given up")
			return err
		}
	}
	return nil
}

// restart loads the program afresh. If it may have left a trace, such as a file
// or a child program, that takes a new DOSBox.
func (s *Session) restart() error {
	s.keyboard = keyboard{}
	s.journal = newJournal(s.journal.output.CodePage)
	if s.status.Tainted != 0 {
		if err := s.Close(); err != nil {
			return err
		}
		return s.boot()
	}
	if err := s.send(launcher.Command{Op: launcher.Restart}); err != nil {
		return err
	}
	return s.receiveReport(s.timeout)
}
