package emu

import (
	"fmt"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/internal/display"
	"com86/scenario"
)

// goal is where a [scenario.Call] or a [scenario.Until] pauses. It never changes, so that snapshots can share it.
type goal struct {
	at          cpu.Address
	label       string
	isCall, far bool
	// stack is that of a call, with its arguments and without its return address.
	stack cpu.Address
}

// inside is the state of the events that reach inside the program.
type inside struct {
	suspended  *suspended
	isPrepared bool // for a call that has not begun
	goal       *goal
	// depth counts the calls that the called procedure has in progress.
	depth int32
	// isLeaving says that the program has yet to run the instruction at which it was paused.
	isLeaving bool
}

func (g *goal) missed() string {
	if g.isCall {
		return display.Name(g.label) + " has not returned: "
	}
	return display.Name(g.label) + " has not been reached: "
}

func (m *Machine) aimAt(g *goal) {
	m.inside = inside{suspended: m.suspended, goal: g, isLeaving: m.cpu.Here().Linear() == g.at.Linear()}
	m.idle = idleDetector{freeHalts: freeHalts}
	m.settle()
}

// InCall reports whether a [scenario.Call] has yet to return.
func (m *Machine) InCall() bool { return m.goal != nil && m.goal.isCall }

// unfinished is the [*Stop] for a program that is short of its goal, or else nil.
func (m *Machine) unfinished() error {
	switch {
	case m.goal == nil:
		return nil
	case m.dos.Exited:
		return m.stopped(GoalMissed, fmt.Sprint("the program has exited, with code ", m.dos.ExitCode))
	case m.Parked():
		return m.stopped(GoalMissed, "the program jumps to itself")
	case m.State() == scenario.Busy:
		return m.stopped(InputEnded, "the program is still in a delay after a minute")
	}
	return m.stopped(InputEnded, "the program is waiting for input")
}

// goalWatcher is the observer that pauses the processor at a goal.
type goalWatcher struct {
	machine *Machine
	goal    *goal
	remove  func()
	// by is the instruction that has ended the way there, for better or worse.
	by    cpu.Address
	ended bool
}

// syncGoal makes sure that the goal is watched, whichever snapshot has been restored.
func (m *Machine) syncGoal() {
	w := &m.goalWatcher
	if w.goal == m.goal {
		return
	}
	if w.goal != nil {
		w.remove()
	}
	if *w = (goalWatcher{machine: m, goal: m.goal}); m.goal != nil {
		w.remove = m.AddObserver(w)
	}
}

func (w *goalWatcher) Observe(step *cpu.Step) error {
	m, target := w.machine, w.goal.at.Linear()
	c, next := m.cpu, step.At.Plus(int(step.Length))
	flow, isThere := cpu.Interrupts, c.Here().Linear() == target && !c.Halted()
	if step.Length > 0 {
		flow = c.OpcodeAt(step.At).Flow()
	}
	if w.goal.isCall {
		step.Dismiss = flow == cpu.GoesOn
		w.ended = isThere && flow != cpu.GoesOn || w.returnsAstray(flow)
	} else {
		branchesThere := step.Branch && c.BranchTarget(step).Linear() == target
		step.Dismiss = flow == cpu.GoesOn && !isThere && !branchesThere && next.Linear() != target && step.At.Linear() != target
		m.isLeaving = m.isLeaving && (step.At.Linear() != target || step.Length == 0 || c.Unfinished(step))
		w.ended = isThere && !m.isLeaving
	}
	if w.by = step.At; w.ended {
		c.Pause()
	}
	return nil
}

// returnsAstray finds a RET of the called procedure itself that goes where no label is. With a label it is a jump.
func (w *goalWatcher) returnsAstray(flow cpu.Flow) bool {
	m := w.machine
	switch {
	case flow == cpu.CallsNear || flow == cpu.CallsFar:
		m.depth++
	case flow == cpu.Returns && m.depth > 0:
		m.depth--
	case flow == cpu.Returns:
		to := m.cpu.Here()
		line, hasLine := m.options.Symbols.Line(m.mapOffset(to.Linear()))
		return !bios.InROM(to) && (to.Offset == 0 || !m.isLabelled(to) || hasLine && line.IsData())
	}
	return false
}

// arrive pauses the machine, unless the procedure has left its stack unbalanced.
func (m *Machine) arrive() error {
	g, by := m.goal, m.goalWatcher.by
	m.goalWatcher.ended = false
	if g.isCall {
		if problem := m.imbalance(by); problem != "" {
			return m.stopped(GoalMissed, problem)
		}
		m.jump(by) // the return address is no place to show
	}
	m.goal, m.idle.verdict = nil, scenario.Paused
	m.syncGoal()
	return nil
}

// imbalance allows a procedure to remove all of its arguments, or none.
func (m *Machine) imbalance(by cpu.Address) string {
	const nearReturn, farReturn = 0xC2, 0xCA // each with and without a number
	g, now, opcode := m.goal, m.caller.Pointer(cpu.SS, cpu.SP), m.cpu.OpcodeAt(by).First&^1
	removed, arguments := int16(now.Offset-g.stack.Offset), m.suspended.stack.Offset-g.stack.Offset
	switch isBack := m.cpu.Here() == g.at; {
	case g.far && opcode == nearReturn:
		return "it is called far, so it must end with RETF"
	case !g.far && opcode == farReturn:
		return "it is called near, so it must end with a plain RET; `call far` calls it far"
	case !isBack:
		return "its RET does not find the return address, so the stack is unbalanced or overwritten"
	case now.Segment != g.stack.Segment:
		return "it has changed SS"
	case now != g.stack && now != m.suspended.stack:
		return fmt.Sprintf("it leaves the stack unbalanced, by removing %d bytes where its arguments have %d", removed, arguments)
	}
	return ""
}
