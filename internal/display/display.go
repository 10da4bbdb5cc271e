// Package display prepares names, counts and a program's text for a person to read.
package display

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Text replaces control characters other than newline and tab with escapes, so
// that a file's content cannot steer a terminal.
func Text(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || strconv.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

var lineEscaper = strings.NewReplacer("\n", `\n`, "\t", `\t`)

// Name is [Text] for what must stay on its line, so that a file's name cannot
// forge a line of a report.
func Name(name string) string { return lineEscaper.Replace(Text(name)) }

// Line makes text fit into one line of a report.
func Line(text string) string {
	const longest = 160
	return Text(fmt.Sprintf("%.*s", longest, strings.Join(strings.Fields(text), " ")))
}

// Clip shortens a line that would flood a report.
func Clip(line string) string {
	if clipped := fmt.Sprintf("%.200s", line); len(clipped) < len(line) {
		return clipped + "…"
	}
	return line
}

var english = message.NewPrinter(language.English)

// Number writes a count with commas.
func Number(n int) string { return english.Sprint(n) }

// Count is a [Number] with a noun, in the plural unless the number is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List joins the first few of some names, and says how many more there are.
func List(names []string, most int) string {
	text := strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return Name(text)
}
