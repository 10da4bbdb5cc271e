package launcher

import . "com86/asm"

const (
	portInterrupts  = 0x20
	portMask        = 0x21
	portTimer       = 0x40
	portKeyData     = 0x60
	portKeyStatus   = 0x64
	portSecondMask  = 0xA1
	portDACRead     = 0x3C7
	portDACWrite    = 0x3C8
	portDACData     = 0x3C9
	portVideoStatus = 0x3DA

	timerLine, keyLine = 0x01, 0x02 // bits of the mask
)

// trappedPorts have the procedures that read port DX into AL, and write AL to it.
var trappedPorts = []struct {
	number      int
	read, write string
}{
	{portVideoStatus, "read_video_status", "write_real"},
	{portDACData, "read_dac_data", "write_dac_data"},
	{portDACWrite, "read_real", "write_dac_index"},
	{portDACRead, "read_real", "write_dac_index"},
	{portKeyData, "read_key_data", "write_key_data"},
	{portKeyStatus, "read_key_status", "ignore"},
	{PortSpeaker, "read_speaker", "write_sound"},
	{PortTone, "read_tone_count", "write_sound"},
	{portTimer, "read_timer", "write_timer"},
	{PortTimerControl, "read_real", "write_timer_control"},
	{portMask, "read_mask", "write_mask"},
	{portSecondMask, "read_real", "ignore"},
}

func (a launcher) ports() {
	a.trap()
	a.Comment("Reads port DX into AL.")
	a.Proc("read_port", func() {
		for _, port := range trappedPorts {
			a.branch(DX, when{port.number, port.read})
		}
	})
	a.Proc("read_real", func() {
		a.openPorts()
		a.In(AL, DX)
		a.trapPorts()
	})
	a.Proc("ignore", func() {
		a.Ret()
	})
	a.Comment("Writes AL to port DX.")
	a.Proc("write_port", func() {
		a.branch(DX, when{portInterrupts, "end_interrupt"})
		for _, port := range trappedPorts {
			a.branch(DX, when{port.number, port.write})
		}
	})
	a.Proc("write_real", func() {
		a.openPorts()
		a.Out(DX, AL)
		a.trapPorts()
		a.Ret()
	})

	a.Comment("The program has a mask of its own, since the real one must let only the heartbeat by.")
	a.ByteVar("mask")
	a.Proc("read_mask", func() {
		a.Mov(AL, Byte("mask"))
		a.Ret()
	})
	a.Proc("write_mask", func() {
		a.Mov(Byte("mask"), AL)
		a.Ret()
	})
	a.Proc("reset_ports", func() {
		const usualMask = 0xF8
		a.Mov(Byte("mask"), usualMask)
		a.And(interruptPortTraps, 0xFF&^interruptPortBit)
		a.Mov(Byte("timer_access"), lowThenHigh)
		a.Mov(Byte("timer_control"), squareWave)
		a.Mov(DX, PortSpeaker)
		a.Mov(AL, 0)
		a.Jmp("write_real")
	})
	a.timerPorts()
	a.endService()
}
