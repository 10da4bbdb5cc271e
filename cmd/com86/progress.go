package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"com86/internal/display"

	"golang.org/x/term"
)

// progressLine rewrites one line of a terminal, and is silent anywhere else.
type progressLine struct {
	terminal io.Writer
	next     time.Time
	width    int
}

const progressInterval = 100 * time.Millisecond

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func newProgressLine(w io.Writer) *progressLine {
	if !isTerminal(w) {
		w = io.Discard
	}
	return &progressLine{terminal: w, next: time.Now().Add(progressInterval)}
}

func (p *progressLine) show(text string) {
	if now := time.Now(); now.After(p.next) {
		p.next = now.Add(progressInterval)
		p.write(text)
	}
}

// counter shows how far the search of a program has come.
func (p *progressLine) counter(program string) func(states, inputs int) {
	return func(states, inputs int) {
		p.show(fmt.Sprintf("%s: %s, %s", display.Name(program), display.Count(states, "state"), display.Count(inputs, "input")))
	}
}

func (p *progressLine) clear() {
	if p.width > 0 {
		p.write("")
	}
}

func (p *progressLine) write(text string) {
	_, _ = fmt.Fprintf(p.terminal, "\r%-*s\r", p.width, text) // progress is not worth failing for
	p.width = len(text)
}
