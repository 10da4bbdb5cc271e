package script

import (
	"fmt"
	"strings"

	"com86/internal/display"
	"com86/scenario"
)

// textLines splits a text whose last line may or may not end in a newline.
func textLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// wantedAndFound sets two lines one above the other, from near where they part.
func wantedAndFound(want, found string) string {
	const lead = 100
	if shared := []rune(want[:commonStart(want, found)]); len(shared) > lead {
		cut := len(string(shared[:len(shared)-lead]))
		want, found = "…"+want[cut:], "…"+found[cut:]
	}
	return "wanted " + scenario.Quote(display.Clip(want)) + "\nfound  " + scenario.Quote(display.Clip(found))
}

func numbered(mark rune, index int, line string) string {
	return fmt.Sprintf("%c %4d  %s", mark, index+1, display.Clip(line))
}

// diff shows how the lines found part from those wanted, starting just before
// the first difference. Lines are numbered as found, after offset earlier ones.
func diff(want, found []string, offset int) string {
	const (
		context  = 2
		mostRows = 20
		window   = 200 // lines of each side that are aligned, which bounds the cost
	)
	same := 0
	for same < len(want) && same < len(found) && want[same] == found[same] {
		same++
	}
	skipped := max(0, same-context)
	want, found = want[skipped:], found[skipped:]
	common := commonLines(want[:min(len(want), window)], found[:min(len(found), window)])

	rows := []string{"- wanted, + found:"}
	unchanged := 0 // rows since the last difference
	w, f := 0, 0
	for (w < len(want) || f < len(found)) && len(rows) <= mostRows && w < window && f < window {
		switch {
		case w < len(want) && f < len(found) && want[w] == found[f]:
			unchanged++
			if unchanged <= context {
				rows = append(rows, numbered(' ', offset+skipped+f, found[f]))
			}
			w++
			f++
		case w < len(want) && (f == len(found) || common[w+1][f] >= common[w][f+1]):
			rows = append(rows, "-       "+display.Clip(want[w]))
			unchanged = 0
			w++
		default:
			rows = append(rows, numbered('+', offset+skipped+f, found[f]))
			unchanged = 0
			f++
		}
	}
	if w < len(want) || f < len(found) {
		rows = append(rows, fmt.Sprintf("  not shown: %d more lines wanted, and %d found", len(want)-w, len(found)-f))
	}
	return strings.Join(rows, "\n")
}

// commonLines has, at [i][j], the length of the longest subsequence that a[i:] and b[j:] share.
func commonLines(a, b []string) [][]int {
	lengths := make([][]int, len(a)+1)
	for i := range lengths {
		lengths[i] = make([]int, len(b)+1)
	}
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if a[i] == b[j] {
				lengths[i][j] = lengths[i+1][j+1] + 1
			} else {
				lengths[i][j] = max(lengths[i+1][j], lengths[i][j+1])
			}
		}
	}
	return lengths
}
