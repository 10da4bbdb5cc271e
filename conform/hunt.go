package conform

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"com86/conform/internal/template"
	"com86/emu"
	"com86/emu/access"
	"com86/internal/coverage"
	"com86/internal/display"
	"com86/internal/result"
)

// Compare gives two programs the same inputs, and searches for one on which they
// behave differently. It stops at the first difference. The error is for bad
// options, a program that cannot be loaded, or a context that has ended.
func Compare(ctx context.Context, older, newer Subject, options SearchOptions) (*SearchReport, error) {
	return hunt(ctx, options, older, newer)
}

// Hunt searches for inputs that crash a program, hang it, or trip the sanitizer.
// It is `com86 explore`. The error is as for [Compare].
func Hunt(ctx context.Context, subject Subject, options SearchOptions) (*SearchReport, error) {
	return hunt(ctx, options, subject)
}

// none is the state of a search that has no model.
type none struct{}

// hunter is the strategy of such a search. Without a template it goes breadth first while it can hope
// to close, and then on at random, guided by what is new (guided.go). With one it fills in the holes (typed.go).
type hunter struct {
	*search[none]
	options  SearchOptions
	template *template.Template // nil without an Input
	alphabet alphabet
	compared atomic.Bool // set once the judge has had something to compare

	mostStates int
	fillings   int         // of the template
	deepest    *path[none] // where the breadth-first search gave up
	unclosed   string      // why it did
	where      string      // names the machine of a difference, if that is not the usual one
	awaitsMore bool        // after some filling
	gaps       []found[none]
	duplicates []found[none] // of known faults, or allowed
}

func hunt(ctx context.Context, options SearchOptions, subjects ...Subject) (*SearchReport, error) {
	h, err := newHunter(ctx, options, subjects)
	if err != nil {
		return nil, err
	}
	defer h.close()
	if err := h.pass(); err != nil {
		return nil, err
	}
	if h.heldBySanitizer() { // a second pass looks behind its findings
		h.reserved = work{}
		h.reconfigure(config{stepLimit: h.config.stepLimit})
		states, unclosed := h.mostStates, h.unclosed
		if err := h.pass(); err != nil {
			return nil, err
		}
		if unclosed != "" {
			h.mostStates, h.unclosed = states, unclosed
		}
	}
	usual := slices.Clone(subjects)
	if len(h.faults) == 0 && h.unclosed == "" && !h.settled {
		if err := cmp.Or(h.checkArguments(), h.tryElsewhere()); err != nil {
			return nil, err
		}
	}
	findings, err := h.findings()
	if err != nil {
		return nil, err
	}
	h.subjects = usual
	return h.report(findings)
}

func newHunter(ctx context.Context, options SearchOptions, subjects []Subject) (h *hunter, err error) {
	const mostJobs, maxStates = 32, 400_000 // which bounds the memory of the graph
	options.Judge = cmp.Or(options.Judge, JudgeAll)
	h = &hunter{options: options, alphabet: newAlphabet(options.Keys, options.NoClicks)}
	if h.template, err = options.template(); err != nil {
		return nil, err
	}
	h.search = newSearch[none](ctx, h, none{}, limits{
		workers: options.Workers, mostJobs: mostJobs, maxStates: maxStates, progress: options.Progress,
		allowed: allowance(cmp.Or(options.MaxInputs, DefaultMaxInputs)),
	}, subjects...)
	h.name, h.costliest = cmp.Or(options.ScriptName, h.name), work{inputs: len(h.alphabet.keys)}
	for i := range subjects {
		// Only the strict sanitizer sees every read of what it erases from the stack.
		subjects[i].Setup.Lenient = !h.comparing()
	}
	// Two programs run under the sanitizer only so that popped stack, which it erases, does not keep their states apart.
	sanitize := h.comparing() && h.template == nil || !h.comparing() && !slices.Contains(options.Allow, result.Sanitizer)
	h.config = config{sanitize: sanitize, stepLimit: firstStepLimit}

	h.axes, h.varied = axesFor(holdable(h.alphabet.keyCodes())), access.Clock|access.Date|timerAndBeam
	if len(h.newest().Args) == 0 {
		h.varied |= access.Arguments
	}
	if h.template == nil {
		h.varied |= h.alphabet.sources()
	}
	hasStates := h.template == nil
	h.omitted = omissions{
		keyFlags: hasStates, keys: hasStates, screen: hasStates, drawnAlike: h.comparing(), watch: emu.Watch{Arguments: true},
		textOnly: h.comparing() && (options.Judge == JudgeOutput || options.Judge == JudgeNumbers),
	}
	h.omitted.watchFor(0)
	return h, nil
}

func (h *hunter) comparing() bool { return len(h.subjects) == 2 }

func (h *hunter) newJudge(with *harness) judge[none] {
	if h.comparing() {
		return newCompareJudge(with, h)
	}
	return newFaultJudge(with)
}

// pass searches, and starts again whenever it has learnt that it needs another config or other omissions.
func (h *hunter) pass() (err error) {
	for again := true; again && err == nil; again = h.restart && !h.settled {
		h.unclosed, h.unfinished = "", nil
		if h.template != nil {
			err = h.typeFillings()
		} else if err = h.closeStates(); err == nil && !h.restart {
			err = h.searchGuided()
		}
	}
	return err
}

// closeStates is the search that can prove: it tries every input in every state.
func (h *hunter) closeStates() error {
	h.startGraph()
	err := h.expandAll()
	if err == nil && !h.gaveUp() {
		err = cmp.Or(h.sweepAll(), h.probeAll())
	}
	if h.mostStates = max(h.mostStates, h.states()); !h.gaveUp() && !h.restart {
		h.mostStates = h.states()
	}
	if err != nil || h.settled || h.restart || !h.gaveUp() {
		return err
	}
	if h.graph.Expanded > 1 && h.left().holds(h.allowed.over(2)) > 0 { // or else the start alone is too dear to repeat
		if h.restart, err = h.omitMore(); h.restart || err != nil {
			return err
		}
	}
	if err := cmp.Or(h.giveUp(), h.watchOpening()); err != nil {
		return err
	}
	return h.sweepAll()
}

// giveUp says why the states do not close, and leaves the rest of the budget to what needs no graph.
func (h *hunter) giveUp() error {
	g := h.graph
	h.deepest = g.Nodes[len(g.Nodes)-1].Data
	limit := h.allowed.String()
	if h.states() > h.maxStates {
		limit = "the limit of " + display.Count(h.maxStates, "state")
	}
	h.unclosed = fmt.Sprintf("the states do not close within %s", limit)
	if h.mostStates == 0 {
		h.unclosed = "starting the program has spent " + limit + "; --max-inputs allows more"
	}
	// The opening is no input, and the states before the next to be expanded have had theirs.
	if !h.cut && g.Pending() > 0 && g.Nodes[g.Expanded].Data.depth > 1 {
		h.unclosed += fmt.Sprintf("; all sequences of up to %s were tried", display.Count(g.Nodes[g.Expanded].Data.depth-1, "input"))
	}
	changing, err := h.whatKeepsChanging()
	if changing != "" {
		h.unclosed += ". " + changing
	}
	h.graph, h.omitted = nil, omissions{watch: h.omitted.watch, textOnly: h.omitted.textOnly}
	h.omitted.watchFor(h.used)
	return err
}

// heldBySanitizer reports whether the sanitizer has stopped runs that could have
// gone on in good order, and then to a crash.
func (h *hunter) heldBySanitizer() bool {
	held := slices.ContainsFunc(h.faults, func(f found[none]) bool { return f.kind == result.Sanitizer })
	return h.config.sanitize && held && !slices.ContainsFunc(h.faults, func(f found[none]) bool { return f.isFatal() })
}

func (h *hunter) report(findings []*Finding) (r *SearchReport, err error) {
	program := h.newest().Program
	r = &SearchReport{Verdict: Proved, Findings: findings, States: h.mostStates, Inputs: h.spent.inputs, Coverage: coverage.Measure(program.Image, program.Symbols, h.hits[len(h.hits)-1])}
	r.Tried, r.Sampled = h.tried()
	r.Limits, r.Given, r.Allowed = h.limitsOfCaller(), givenTo(h.newest()), h.options.Allow
	if r.Unclosed = h.reasonsForNoProof(); len(r.Findings) > 0 {
		r.Verdict = Found
	} else if len(r.Unclosed) > 0 || len(h.faults) > 0 {
		r.Verdict = Undecided
	}
	if h.options.Suite && !h.comparing() {
		r.Suite, err = h.suite()
	}
	return r, err
}

func (h *hunter) reasonsForNoProof() (reasons []string) {
	const mostGaps = 5
	for _, f := range h.gaps[:min(len(h.gaps), mostGaps)] {
		reasons = appendOnce(reasons, f.reason)
	}
	if len(h.gaps) > mostGaps {
		reasons = append(reasons, fmt.Sprintf("the search also ends at %d other places", len(h.gaps)-mostGaps))
	}
	if h.unclosed != "" {
		return append(reasons, h.unclosed)
	}
	if len(reasons) > 0 || len(h.faults) > 0 {
		return reasons
	}
	if reasons = h.unvaried(); h.fillings > 0 && !h.ended {
		reasons = append(reasons, `no run ends: after every value more input is awaited. Does the template lack a \n, or a line?`)
	} else if h.awaitsMore {
		reasons = append(reasons, "after some values the program waits for more input, which the template does not give")
	}
	if h.comparing() && !h.compared.Load() {
		reasons = append(reasons, nothingCompared[h.options.Judge])
	}
	return reasons
}

var nothingCompared = map[string]string{
	JudgeAll:     "there was nothing to compare",
	JudgeScreen:  "there was nothing to compare: neither program changes the screen",
	JudgeOutput:  "there was nothing to compare: neither program prints text, writes a file or has an exit code; --judge screen compares what is drawn",
	JudgeNumbers: "there was nothing to compare: neither program prints a number; --judge screen compares what is drawn",
}
