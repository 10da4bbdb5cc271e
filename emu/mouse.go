package emu

import (
	"fmt"

	"com86/emu/cpu"
	"com86/scenario"
)

// mouse is the driver behind INT 33h, in its 640 by 200 coordinates.
type mouse struct {
	x, y              axis
	hidden            uint16 // the pointer shows at zero
	buttons           uint16
	presses, releases [2]buttonLog
	watched           bool // the program has looked at a button that is down
}

type axis struct{ position, low, high int16 }

func (a *axis) moveTo(position int16) { a.position = min(max(position, a.low), a.high) }

func (a *axis) limit(from, to int16) {
	a.low, a.high = min(from, to), max(from, to)
	a.moveTo(a.position)
}

// buttonLog counts events since it was last read, and has the place of the latest.
type buttonLog struct {
	count uint16
	x, y  int16
}

const (
	mouseWidth  = scenario.Cols * scenario.CellPixels
	mouseHeight = scenario.Rows * scenario.CellPixels
)

func (ms *mouse) reset() {
	*ms = mouse{x: axis{high: mouseWidth - 1}, y: axis{high: mouseHeight - 1}, hidden: 1}
	ms.park()
}

func (ms *mouse) park() {
	ms.x.moveTo(mouseWidth / 2)
	ms.y.moveTo(mouseHeight / 2)
	ms.presses, ms.releases = [2]buttonLog{}, [2]buttonLog{}
}

func buttonOf(click scenario.Event) int {
	if click.Right {
		return 1
	}
	return 0
}

func (ms *mouse) log(l *buttonLog) { *l = buttonLog{l.count + 1, ms.x.position, ms.y.position} }

func (ms *mouse) press(click scenario.Event, columns int) {
	ms.x.moveTo(int16(int(click.X) * scenario.Cols / columns))
	ms.y.moveTo(int16(click.Y))
	ms.buttons = 1 << buttonOf(click)
	ms.log(&ms.presses[buttonOf(click)])
}

// release reports whether the program could tell.
func (ms *mouse) release(click scenario.Event) (watched bool) {
	watched, ms.watched, ms.buttons = ms.watched, false, 0
	ms.log(&ms.releases[buttonOf(click)])
	return watched
}

// mouseService is INT 33h.
func (m *Machine) mouseService() {
	c, ms := m.cpu, &m.mouse
	cx, dx := int16(c.Reg(cpu.CX)), int16(c.Reg(cpu.DX))
	report := func(bx uint16, x, y int16) {
		c.SetReg(cpu.BX, bx)
		c.SetReg(cpu.CX, uint16(x))
		c.SetReg(cpu.DX, uint16(y))
	}
	switch function := c.Reg(cpu.AX); function {
	case 0x00:
		ms.reset()
		c.SetReg(cpu.AX, 0xFFFF)
		c.SetReg(cpu.BX, 3) // buttons, as DOSBox reports
	case 0x01:
		ms.hidden -= min(ms.hidden, 1)
	case 0x02:
		ms.hidden++
	case 0x03:
		if ms.watched = ms.buttons != 0; !m.pauseAtPoll() {
			report(ms.buttons, ms.x.position, ms.y.position)
		}
	case 0x04:
		ms.x.moveTo(cx)
		ms.y.moveTo(dx)
	case 0x05, 0x06:
		log := &ms.presses[min(c.Reg(cpu.BX), 1)]
		if function == 0x06 {
			log, ms.watched = &ms.releases[min(c.Reg(cpu.BX), 1)], ms.buttons != 0
		}
		if log.count > 0 {
			m.idle.tookInput()
		} else if m.pauseAtPoll() {
			return
		}
		c.SetReg(cpu.AX, ms.buttons)
		report(log.count, log.x, log.y)
		log.count = 0
	case 0x07:
		ms.x.limit(cx, dx)
	case 0x08:
		ms.y.limit(cx, dx)
	default:
		m.fail(Unsupported, fmt.Sprintf("unsupported service: INT 33h function %02Xh", function))
	}
}
