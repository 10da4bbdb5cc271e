package games

import (
	"strings"

	"com86/conform"
	"com86/scenario"
)

// model turns a game's rules into the steps that all four games share.
type model[G comparable] struct {
	*rules[G]
	noMouse bool // clicks do nothing
	sweeps  bool // try every key and every place, where the rules say
}

func (m model[G]) Start() state[G] { return state[G]{game: m.first} }

func (m model[G]) Screen(s state[G], frame *scenario.Frame) {
	if !s.quit {
		m.draw(s.game, frame)
		frame.Cursor, frame.PointerShown = scenario.Cursor{}, !m.noMouse
	}
	if s.fault != "" {
		m.drawFault(s.fault, frame)
	}
}

// stepper collects the steps from one position.
type stepper[G comparable] struct {
	model[G]
	from     G
	outcomes [9][]outcome[G]
	steps    []conform.Step[state[G]]
	events   []scenario.Event // backs the steps' events, to save allocations
}

func (m model[G]) Steps(from state[G]) []conform.Step[state[G]] {
	s := stepper[G]{model: m, from: from.game, steps: make([]conform.Step[state[G]], 0, 48), events: make([]scenario.Event, 0, 80)}
	// Samples rotate with the position, the same way on every run.
	pick := rotation(from.game)

	// Steps that change nothing come first and together, to share one drawing
	// of the expected screen.
	s.key(scenario.KeyFor(pick.ignoredChar(m.restartKeys)))
	s.key(extendedKey(pick.below(extendedKeys)))
	gap := m.layout.cell(pick.below(9))
	s.click(scenario.Click(gap.col+gap.width, gap.row+pick.below(gap.height)))
	s.click(m.layout.outside(&pick))
	right := m.layout.cell(pick.below(9)).clickSomewhere(&pick)
	right.Right = true
	s.click(right)

	for cell := range 9 {
		s.outcomes[cell] = m.play(from.game, cell, pick+sampler(cell))
		for _, o := range s.outcomes[cell] {
			s.choose(cell, o, scenario.Press(cellKey(cell)))
		}
		s.click(m.layout.cell(cell).clickSomewhere(&pick))
	}
	for _, char := range []byte(string("nN"[pick.below(2)]) + m.restartKeys) {
		s.key(scenario.KeyFor(char))
	}
	s.click(m.layout.button.clickSomewhere(&pick))
	s.key(scenario.Esc)
	s.typeAhead(pick.below(9))
	if m.sweeps && (m.small || from.game == m.first || from.game == m.restart(m.first)) {
		s.sweep(&pick)
	}
	if m.extra != nil {
		return m.extra(from.game, s.steps)
	}
	return s.steps
}

func cellKey(cell int) scenario.Key { return scenario.KeyFor(byte('1' + cell)) }

func (s *stepper[G]) add(next G, events ...scenario.Event) *conform.Step[state[G]] {
	start := len(s.events)
	s.events = append(s.events, events...)
	s.steps = append(s.steps, conform.Step[state[G]]{
		Events: s.events[start:len(s.events):len(s.events)], Next: state[G]{game: next},
		KeepsClock: s.timed != nil && s.timed(next),
	})
	return &s.steps[len(s.steps)-1]
}

func (s *stepper[G]) choose(cell int, o outcome[G], event scenario.Event) {
	events := []scenario.Event{scenario.SetClock(o.clock), event}
	if o.clock == 0 {
		events = events[1:]
	}
	step := s.add(o.next, events...)
	if step.Tones = o.tones; o.next != s.from {
		step.Move = cell + 1
	}
}

// key adds the step for any key.
func (s *stepper[G]) key(key scenario.Key) {
	event := scenario.Press(key)
	switch char := key.Char(); {
	case char >= '1' && char <= '9':
		s.choose(int(char-'1'), s.outcomes[char-'1'][0], event)
	case char == 'n' || char == 'N' || strings.IndexByte(s.restartKeys, char) >= 0:
		s.add(s.restart(s.from), event)
	case char == scenario.Esc.Char():
		step := s.add(s.from, event)
		step.Next, step.Exits = state[G]{quit: true}, true
	default:
		s.add(s.from, event)
	}
}

// click adds the step for any click.
func (s *stepper[G]) click(event scenario.Event) {
	cell, onCell := s.layout.cellAt(event)
	switch heard := !s.noMouse && !event.Right; {
	case heard && onCell:
		s.choose(cell, s.outcomes[cell][len(s.outcomes[cell])-1], event)
	case heard && s.layout.button.contains(event):
		s.add(s.restart(s.from), event)
	default:
		s.add(s.from, event)
	}
}

// typeAhead has an extended key, a cell and an ignored key all in the buffer
// before the program sees the first.
func (s *stepper[G]) typeAhead(cell int) {
	o := s.outcomes[cell][0]
	events := []scenario.Event{
		scenario.SetClock(o.clock), scenario.Queue(extendedKey(int(cellKey(cell).Char()))),
		scenario.Queue(cellKey(cell)), scenario.Press(scenario.KeyFor(' ')),
	}
	if o.clock == 0 {
		events = events[1:]
	}
	s.add(o.next, events...).Tones = o.tones
}

// extendedKeys counts the scan codes of keys that have no character.
const extendedKeys = 0xA6

func extendedKey(index int) scenario.Key { return scenario.Key(index+1) << 8 }

func (s *stepper[G]) sweep(pick *sampler) {
	silenced := s.add(s.from, scenario.Buzz(), scenario.Press(scenario.Esc))
	silenced.Next, silenced.Exits, silenced.Leaf = state[G]{quit: true}, true, true
	silenced.Tones = []scenario.Tone{{Hz: scenario.BuzzHz}}
	for char := range 256 {
		s.key(scenario.KeyFor(byte(char)))
	}
	for i := range extendedKeys {
		s.key(extendedKey(i))
	}
	for row := range scenario.Rows {
		for col := range scenario.Cols {
			s.click(rect{col, row, 1, 1}.clickSomewhere(pick))
		}
	}
	// A pixel either side of each edge of everything that can be clicked.
	for _, r := range s.layout.targets() {
		left, top := r.col*scenario.CellPixels, r.row*scenario.CellPixels
		right, bottom := left+r.width*scenario.CellPixels, top+r.height*scenario.CellPixels
		for _, x := range []int{left - 1, left, right - 1, right} {
			for _, y := range []int{top - 1, top, bottom - 1, bottom} {
				s.click(scenario.ClickPixel(x, y))
			}
		}
	}
}
