package emu

import (
	"slices"

	"com86/emu/cpu"
)

// serviceObserver is an observer that is also told of each BIOS or DOS service,
// just before it is performed. A service that has to wait is performed again.
type serviceObserver interface {
	cpu.Observer
	ObserveService(vector byte) error
}

// observers is the processor's one observer, which tells all the others.
type observers struct {
	list       []*cpu.Observer // pointers, so that each can be found again
	ofServices []serviceObserver
}

// AddObserver has an observer told of every step, beside any others and the
// sanitizer. It may set [cpu.Step.Dismiss] for an instruction that it has no more
// interest in, and the machine runs faster once all have.
func (m *Machine) AddObserver(observer cpu.Observer) (remove func()) {
	o := &m.observers
	if len(o.list) == 0 {
		var watcher cpu.Observer = dataWatcher{m}
		o.list = append(o.list, &watcher)
	}
	o.list = append(o.list, &observer)
	m.observersChanged()
	return func() {
		o.list = slices.DeleteFunc(slices.Clone(o.list), func(each *cpu.Observer) bool { return each == &observer })
		if len(o.list) == 1 {
			o.list = nil
		}
		m.observersChanged()
	}
}

// replaceObservers puts one observer in the place of all, the sanitizer included.
func (m *Machine) replaceObservers(observer cpu.Observer) (undo func()) {
	m.endStretch()
	goalWatcher := m.goalWatcher
	m.goalWatcher.goal = nil
	all, sanitizer, removeIdleObserver := m.observers, m.sanitizer, m.removeIdleObserver
	m.observers, m.sanitizer, m.removeIdleObserver = observers{}, nil, nil
	m.cpu.Trusted = cpu.Trusted{Unwatched: unwatchedMemory}
	m.AddObserver(observer)
	return func() {
		m.observers, m.sanitizer, m.removeIdleObserver, m.goalWatcher = all, sanitizer, removeIdleObserver, goalWatcher
		m.observersChanged()
	}
}

func (m *Machine) observersChanged() {
	o := &m.observers
	o.ofServices = nil
	for _, each := range o.list {
		if observer, ok := (*each).(serviceObserver); ok {
			o.ofServices = append(o.ofServices, observer)
		}
	}
	m.cpu.Trusted.AnyMemory = len(o.list) > 0 && m.sanitizer == nil
	m.cpu.ResetDismissals()
	m.cpu.Observer = nil
	if len(o.list) > 0 {
		m.cpu.Observer = o
	}
}

func (o *observers) Observe(step *cpu.Step) error {
	dismiss := true
	for _, observer := range o.list {
		step.Dismiss = false
		if err := (*observer).Observe(step); err != nil {
			step.Dismiss = false
			return err
		}
		dismiss = dismiss && step.Dismiss
	}
	step.Dismiss = dismiss
	return nil
}

func (m *Machine) addBuiltInObservers() {
	if m.options.Coverage != nil {
		m.AddObserver(m.newCoverageRecorder())
	}
	if m.options.Trace != nil {
		m.AddObserver(tracer{m})
	}
	if m.options.Sanitize {
		m.startSanitizer()
	}
}
