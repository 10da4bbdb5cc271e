package emu

import (
	"bytes"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/scenario"
)

// loopSample is enough steps for an inner loop of 65,536 rounds to end.
const loopSample = 2_000_000

// findLoop looks at a program that has spent its budget, and finds the outermost
// loop that it is going round, unless it soon ends or waits. The machine stays as it is.
func (m *Machine) findLoop() *loopWatcher {
	start, budget, granted := m.Snapshot(), m.budget-min(m.budget, m.Steps()), m.granted
	options := m.options
	m.options.Stdout, m.options.Stderr, m.options.OnTick = nil, nil, nil
	watcher := &loopWatcher{cpu: m.cpu}
	defer m.replaceObservers(watcher)()
	defer func() {
		m.Restore(start)
		m.options = options
		m.budget, m.granted = m.Steps()+budget, granted
	}()
	m.SetBudget(loopSample)
	var err error
	for err == nil && m.State() == scenario.Busy {
		err = m.Send(scenario.Resume())
	}
	if !hasCause(err, BudgetSpent) {
		return &loopWatcher{}
	}
	return watcher
}

// loopWatcher keeps the backward jump with the least on the stack, and of those the longest.
type loopWatcher struct {
	cpu         *cpu.CPU
	first, last cpu.Address
	stack       uint16
	found       bool

	// repeats says that the program has come round to a state that it was in before.
	repeats bool
	// keepsCount says that CX has been the same in two rounds running.
	keepsCount bool
	count      uint16
	rounds     int
	// The state is kept at each round that is a power of two, so that a cycle of any length meets it.
	registers loopRegisters
	data      []byte
}

type loopRegisters [9]uint16

func (w *loopWatcher) Observe(step *cpu.Step) error {
	to := w.cpu.Here()
	touchesMemory := step.Pushed > 0 || step.Popped > 0 || step.Write.Size > 0 || step.Reads[0].Size > 0 && to == step.At
	backwards := to.Segment == step.At.Segment && to.Offset <= step.At.Offset
	step.Dismiss = !step.Branch
	if !backwards || touchesMemory || step.Length == 0 || bios.InROM(step.At) {
		return nil
	}
	stack := step.Stack.Offset - 1 // an SP of zero is the segment's end
	longer := step.At.Offset-to.Offset > w.last.Offset-w.first.Offset
	if !w.found || stack > w.stack || stack == w.stack && longer {
		*w = loopWatcher{cpu: w.cpu, first: to, last: step.At, stack: stack, found: true}
	}
	if step.At == w.last && !w.repeats {
		step.Dismiss = false
		w.compareRound()
	}
	return nil
}

func (w *loopWatcher) compareRound() {
	var registers loopRegisters
	for i, r := range [...]cpu.Reg16{cpu.AX, cpu.BX, cpu.CX, cpu.DX, cpu.SI, cpu.DI, cpu.BP, cpu.DS, cpu.ES} {
		registers[i] = w.cpu.Reg(r)
	}
	if w.data != nil && registers == w.registers {
		w.repeats = bytes.Equal(w.data, w.dataSegment())
		w.data = nil // a counter in memory would have every round pay for this
	}
	w.keepsCount = w.keepsCount || w.rounds > 0 && w.cpu.Reg(cpu.CX) == w.count
	w.count = w.cpu.Reg(cpu.CX)
	w.rounds++
	if w.rounds&(w.rounds-1) == 0 {
		w.registers = registers
		w.data = w.dataSegment()
	}
}

// dataSegment leaves out the dead stack, which every tick of the clock writes.
func (w *loopWatcher) dataSegment() []byte {
	const deadStack = 64
	start := cpu.Address{Segment: w.cpu.Reg(cpu.DS)}
	data := make([]byte, 0x10000)
	w.cpu.Read(start.Linear(), data)
	top := w.cpu.Pointer(cpu.SS, cpu.SP)
	if end := top.Linear() - start.Linear(); end >= deadStack && end <= uint32(len(data)) {
		clear(data[end-deadStack : end])
	}
	return data
}
