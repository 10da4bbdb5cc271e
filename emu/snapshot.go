package emu

import (
	"hash/maphash"
	"slices"

	"com86/emu/cpu"
	"com86/scenario"
)

// Snapshot is a whole machine at one moment. It never changes, and any machine
// with the same program and [scenario.Setup] may restore it.
type Snapshot struct {
	cpu   *cpu.Snapshot
	state state
	tones []scenario.Tone
}

// Snapshot captures the machine. It costs as much as the memory that has been
// written since the last one.
func (m *Machine) Snapshot() *Snapshot {
	return &Snapshot{m.cpu.Snapshot(), m.state, slices.Clone(m.observation.Tones)}
}

// Restore returns to a snapshot. Steps and the budget run on.
func (m *Machine) Restore(s *Snapshot) {
	m.cpu.Restore(s.cpu)
	m.state = s.state
	m.observation.Tones = append(m.observation.Tones[:0], s.tones...)
}

// Fingerprint is a 128-bit hash, comparable within one process.
type Fingerprint = cpu.Fingerprint

// Fingerprint hashes all that the program can observe: registers,
// memory, devices and the clock.
func (m *Machine) Fingerprint() Fingerprint {
	f, devices := m.cpu.Fingerprint(), m.deviceHash()
	for i := range f {
		f[i] ^= devices[i] ^ maphash.Comparable(seeds[i], [...]uint32{m.Clock(), m.tickLeft, m.timerLeft, m.sleepLeft})
	}
	return f
}

var seeds = [len(cpu.Fingerprint{})]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// deviceHash remembers its last answer, since devices change far less often
// than programs poll.
func (m *Machine) deviceHash() cpu.Fingerprint {
	if last := &m.hashedDevices; last.devices != m.devices {
		last.devices = m.devices
		last.hash = cpu.Fingerprint{maphash.Comparable(seeds[0], m.devices), maphash.Comparable(seeds[1], m.devices)}
	}
	return m.hashedDevices.hash
}
