package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"com86/internal/display"
	"com86/internal/result"
)

var verdicts = map[result.Status]string{result.Passed: "ok   ", result.Failed: "FAIL ", result.NoProof: "?    ", result.Broken: "ERROR "}

// Script is the result of a script for a terminal, without its warnings.
func Script(r result.Result, withProgram bool) string {
	name := r.Script.Name
	if withProgram && r.Program != "" {
		name += " on " + r.Program
	}
	text := verdicts[r.Status] + display.Name(name) + "\n"
	for _, path := range r.Updated {
		text += "     updated " + display.Name(path) + "\n"
	}
	return text + Quoted(explanation(r))
}

// explanation is what there is to tell a program's author about the result of a script.
func explanation(r result.Result) string {
	if len(r.Findings) > 0 {
		return strings.TrimSuffix(r.Findings[0].Error(), "\n")
	}
	return r.Problem
}

// withWarnings is an explanation for a reader who sees nothing else.
func withWarnings(r result.Result) string {
	if r.Status == result.Passed {
		return ""
	}
	return strings.TrimSpace(explanation(r) + "\n" + r.Warnings)
}

// message is the start of the explanation: what has gone wrong.
func message(r result.Result) string {
	if len(r.Findings) > 0 {
		return r.Findings[0].Summary()
	}
	return r.Problem
}

// Quoted indents each line that a file's name or a program's words would
// make look like the line of a result.
func Quoted(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		first, _, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " ")
		if first == "ok" || first == "FAIL" || first == "ERROR" || strings.Contains(line, " passed, ") {
			out.WriteString("  ")
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

// Search is the result of verify, compare or explore for a terminal. Unless it is verbose, it leaves out what was tried.
func Search(r result.Result, verbose bool) string {
	text := verdicts[r.Status] + display.Name(r.Program) + ": "
	if r.Proof != nil && r.Proof.Failure != nil {
		return text + r.Proof.Failure.Error()
	}
	text += headline(r) + "\n" + facts(r, verbose).String()
	for i, f := range r.Findings {
		text += "\n"
		if f.Kind != result.Difference {
			text += fmt.Sprintf("%d. %s: ", i+1, f.Kind)
		}
		text += strings.TrimPrefix(f.Error(), string(f.Kind)+": ") // the sanitizer names itself
		if len(f.Script.Golden) > 0 && len(r.Search.Saved) == 0 {
			text += "The script needs a golden file, which --scripts DIR writes with it.\n"
		}
	}
	return text
}

// headline is the verdict of a search in words, with what it took.
func headline(r result.Result) string {
	switch {
	case r.Status == result.Broken:
		return r.Problem
	case r.Proof != nil && r.Status == result.Passed:
		return display.Name(r.File) + " is proved to follow the rules: " + r.Proof.Counts()
	case r.Proof != nil:
		return fmt.Sprintf("%s has failed the check (%d bytes)", display.Name(r.File), r.Proof.Size)
	}
	s, old := r.Search, display.Name(r.Search.Old)
	words := map[result.Verdict]string{
		result.Proved:    "proved free of " + lookedFor(s.Allowed),
		result.Found:     display.Count(len(r.Findings), "finding"),
		result.Undecided: "nothing found, but that is no proof",
	}
	if old != "" {
		words = map[result.Verdict]string{
			result.Proved:    "proved the same as " + old,
			result.Found:     "differs from " + old,
			result.Undecided: "no difference from " + old + " found, but that is no proof",
		}
	}
	effort := fmt.Sprintf("%s, %.1f s", display.Count(s.Inputs, "input"), r.Took.Seconds())
	if s.States > 0 {
		effort = display.Count(s.States, "state") + ", " + effort
	}
	return words[s.Verdict] + " (" + effort + ")"
}

func lookedFor(allowed []result.Kind) string {
	var names []string
	for i, kind := range [...]result.Kind{result.Crash, result.Hang, result.Sanitizer} {
		if !slices.Contains(allowed, kind) {
			names = append(names, [...]string{"crashes", "hangs", "sanitizer findings"}[i])
		}
	}
	return strings.Replace(strings.Join(names, " and "), "crashes and hangs and", "crashes, hangs and", 1)
}

var compared = map[string]string{
	"all":     "pictures, pauses, sounds, the pointer, printed text, files, exit codes, and every other effect on the PC",
	"screen":  "only what can be seen",
	"output":  "only printed text, files and exit codes",
	"numbers": "only the numbers printed",
}

// facts say what the verdict of a search rests on.
func facts(r result.Result, verbose bool) (all result.Facts) {
	s := r.Search
	if r.Proof != nil && r.Status == result.Passed {
		return r.Proof.Facts(verbose)
	} else if s == nil {
		return nil
	}
	if s.Old == "" || s.Verdict != result.Found {
		if s.Verdict != result.Found || verbose {
			all.Add("no proof", s.Unclosed...)
		}
		if verbose {
			all.Add("inputs", s.Tried...)
			all.Add("given", s.Given...)
		} else {
			all.Add("inputs", s.Limits...)
			all.AddList("sampled", s.Sampled)
		}
		if s.Old != "" && (verbose || s.Judge != "all") {
			all.Add("compared", compared[s.Judge])
		}
		if verbose || s.Coverage.Executed < s.Coverage.Instructions {
			all.Add("coverage", s.Coverage.String())
		}
	}
	if len(s.Saved) == 1 {
		all.Add("scripts", s.Saved[0])
	} else if len(s.Saved) > 1 {
		all.Add("scripts", fmt.Sprintf("%d failing and %d passing, in %s", len(r.Findings), len(s.Suite), filepath.Dir(s.Saved[0])))
	}
	return all
}
