package emu

import "fmt"

const (
	portInterruptCommand = 0x20
	portInterruptMask    = 0x21
	portTimer0           = 0x40
	portTimer2           = 0x42
	portTimerControl     = 0x43
	portSpeaker          = 0x61
	portCRTCIndex        = 0x3D4
	portCRTCData         = 0x3D5
	portVideoStatus      = 0x3DA
)

// ports connects the CPU's IN and OUT to the devices.
type ports struct{ *Machine }

func (m ports) In(port uint16) (byte, error) {
	switch port {
	case portInterruptMask:
		if m.timer.masked {
			return m.timer.otherMask | 1, nil
		}
		return m.timer.otherMask, nil
	case portTimer0:
		return m.timer.channel.read(m.timerCount()), nil
	case portSpeaker:
		return m.speaker.control, nil
	case portCRTCIndex:
		return m.crtc.index, nil
	case portCRTCData:
		return m.crtc.read(), nil
	case portVideoStatus:
		return m.crtc.status(m.ticks*clocksPerTick + uint64(clocksPerTick-m.tickLeft+m.intoSlice())), nil
	}
	return 0, m.stopped(Unsupported, fmt.Sprintf("unsupported service: IN from port %02Xh", port))
}

func (m ports) Out(port uint16, value byte) error {
	switch port {
	case portInterruptCommand:
		if endOfInterrupt := value&0x38 == 0x20; endOfInterrupt {
			m.timer.inService = false
		}
	case portInterruptMask:
		m.timer.masked, m.timer.otherMask = value&1 != 0, value&^1
	case portTimer0:
		m.timer.channel.write(value)
	case portTimer2:
		m.changeSpeaker(func(s *speaker) { s.channel.write(value) })
	case portTimerControl:
		switch value >> 6 {
		case 0:
			m.timer.channel.control(value, m.timerCount())
		case 2:
			m.speaker.channel.control(value, 0)
		}
	case portSpeaker:
		m.changeSpeaker(func(s *speaker) { s.control = value & 0x0F })
	case portCRTCIndex:
		m.crtc.index = value
	case portCRTCData:
		m.crtc.write(value)
	default:
		return m.stopped(Unsupported, fmt.Sprintf("unsupported service: OUT to port %02Xh", port))
	}
	return nil
}

// intoSlice is the time that has passed within the CPU's current run.
func (m *Machine) intoSlice() uint32 { return uint32(m.cpu.Steps() - m.sliceStart) }

func (m *Machine) timerCount() uint16 { return uint16(m.timerLeft - min(m.timerLeft, m.intoSlice())) }

// timerChannel is the programming interface of one channel of the 8253.
type timerChannel struct {
	reload    uint16
	access    byte // 1 low byte, 2 high byte, otherwise low then high
	low       byte // written, and waiting for its high byte
	writeHigh bool
	readHigh  bool
	latched   bool
	latch     uint16
}

func (t *timerChannel) period() uint32 { return uint32(t.reload-1) + 1 }

func (t *timerChannel) control(value byte, count uint16) {
	if access := value >> 4 & 3; access != 0 {
		*t = timerChannel{reload: t.reload, access: access % 3}
	} else if !t.latched {
		t.latched, t.latch, t.readHigh = true, count, false
	}
}

func (t *timerChannel) write(value byte) {
	switch {
	case t.access != 0:
		t.reload = uint16(value) << (8 * (t.access - 1))
	case t.writeHigh:
		t.reload, t.low, t.writeHigh = uint16(value)<<8|uint16(t.low), 0, false
	default:
		t.low, t.writeHigh = value, true
	}
}

func (t *timerChannel) read(count uint16) byte {
	if t.latched {
		count = t.latch
	}
	if t.access == 2 || t.readHigh {
		count >>= 8
	}
	if t.readHigh = t.access == 0 && !t.readHigh; !t.readHigh {
		t.latched, t.latch = false, 0
	}
	return byte(count)
}
