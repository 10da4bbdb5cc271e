package scenario

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// action is what a line does when played.
type action = func(*player) error

var verbs = map[string]func(*Script, *arguments) action{
	"type": func(_ *Script, a *arguments) action {
		var events []Event
		for _, r := range a.text() {
			char, _ := Encode(r) // text has checked
			events = append(events, Press(KeyFor(char)))
		}
		return send(events...)
	},
	"key":    func(_ *Script, a *arguments) action { return parseKeys(a, Press) },
	"queue":  func(_ *Script, a *arguments) action { return parseKeys(a, Queue) },
	"click":  parseClick,
	"park":   func(*Script, *arguments) action { return send(Park()) },
	"resume": func(*Script, *arguments) action { return send(Resume()) },
	"clock": func(_ *Script, a *arguments) action {
		return send(SetClock(uint32(a.number("the tick count", TicksPerDay-1))))
	},
	"poke": func(_ *Script, a *arguments) action {
		return send(Poke(uint16(a.number("the offset", 0xFFFF)), a.hexByte()))
	},
	"buzz":   func(*Script, *arguments) action { return send(Buzz()) },
	"wait":   parseWait,
	"expect": parseExpect,
	"screenshot": func(s *Script, a *arguments) action {
		name := a.next("the file name").text
		if !strings.HasSuffix(strings.ToLower(name), ".png") {
			a.fail(fmt.Errorf("%q must end in .png", name))
		}
		return func(p *player) error { return p.screenshot(s.Locate(name)) }
	},
}

func send(events ...Event) action {
	return func(p *player) error {
		for _, event := range events {
			if err := p.send(event); err != nil {
				return err
			}
		}
		return nil
	}
}

func parseKeys(a *arguments, event func(Key) Event) action {
	var events []Event
	for len(events) == 0 || a.more() {
		key, err := ParseKey(a.next("the key's name").text)
		if err != nil {
			a.fail(err)
		}
		events = append(events, event(key))
	}
	return send(events...)
}

func parseClick(_ *Script, a *arguments) action {
	right := a.keyword("right")
	var event Event
	if a.keyword("pixel") {
		event = ClickPixel(a.number("x", Cols*CellPixels-1), a.number("y", Rows*CellPixels-1))
	} else {
		event = Click(a.position())
	}
	event.Right = right
	return send(event)
}

func parseWait(_ *Script, a *arguments) action {
	const secondsPerDay = 24 * 60 * 60
	text := strings.ToLower(a.next("the time").text)
	number, inSeconds := strings.CutSuffix(text, "s")
	if !inSeconds {
		return send(Wait(uint32(a.parseNumber(text, "the number of ticks", TicksPerDay))))
	}
	number, inMilliseconds := strings.CutSuffix(number, "m")
	seconds, err := strconv.ParseFloat(number, 64)
	if inMilliseconds {
		seconds /= 1000
	}
	if valid := err == nil && seconds >= 0 && seconds <= secondsPerDay; !valid {
		a.fail(errors.New("the time must be ticks (55), seconds (3s) or milliseconds (500ms), and at most a day"))
		return nil
	}
	return send(Wait(uint32(math.Round(seconds * TicksPerDay / secondsPerDay))))
}
