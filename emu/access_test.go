package emu_test

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/emu/access"
	"com86/internal/testkit"
	"com86/scenario"
)

func TestServicesAndPortsDoNoMoreThanTheyDeclare(t *testing.T) {
	m := newMachine(t, testkit.COM(t, shell), emu.Options{})
	require.NoError(t, m.Send(scenario.Resume()))
	actions := everyAction(m, rand.New(rand.NewPCG(21, 1)))
	require.NoError(t, m.Send(scenario.SetTimer(0)))
	start := m.Snapshot()

	outside := func() string {
		var screen emu.Screen
		m.ReadScreen(&screen)
		o := m.Observe()
		return fmt.Sprint(crc32.ChecksumIEEE(screen.Memory), screen.Palette, screen.Border, screen.Cursor, m.Effects(), m.DriveHash(), m.Output().Len(), o.Tones, o.Bells, o.Pointer)
	}
	// take does an action after a change, and returns the registers and the buffer that it leaves.
	take := func(a action, change func()) (answer string, acted bool, used access.Set) {
		m.Restore(start)
		a.load(m)
		require.NoError(t, m.Send(scenario.Queue(' ')))
		change()
		before := outside()
		m.Watch(emu.Watch{})
		_ = m.Send(scenario.Resume()) // a stop is an answer too
		var results [10]byte
		var buffer [0x80]byte
		m.CPU().Read(m.Address(0x10A).Linear(), results[:])
		m.CPU().Read(m.Address(0x2000).Linear(), buffer[:])
		return fmt.Sprint(results, buffer), outside() != before, m.Usage().Access
	}
	send := func(event scenario.Event) func() { return func() { require.NoError(t, m.Send(event)) } }
	changes := map[access.Set]func(){
		access.Clock:                   send(scenario.SetClock(0xC1234)),
		access.Date:                    send(scenario.SetDate(1987, 6, 5)),
		access.Timer | access.Beam:     send(scenario.SetTimer(15401)),
		access.ShiftState:              send(scenario.SetShift(0x43)),
		access.Pointer | access.Clicks: send(scenario.QueueClick(scenario.Click(3, 4))),
		access.Screen:                  func() { m.CPU().Write(0xB8000, []byte("x\x1E")) },
	}
	mattered, effects := map[access.Set]bool{}, 0
	for _, a := range actions {
		usual, acted, used := take(a, func() {})
		if acted {
			effects++
			assert.True(t, used.Has(access.Effects), "%X %04X has an effect, and declares none", a.code, a.registers)
		}
		for source, change := range changes {
			if answer, _, _ := take(a, change); answer != usual {
				mattered[source] = true
				assert.True(t, used.Has(source), "%X %04X reads the source %b, and does not declare it", a.code, a.registers, source)
			}
		}
	}
	assert.Len(t, mattered, len(changes), "each source must be read by something, or the test means little")
	assert.Greater(t, effects, 30)
}
