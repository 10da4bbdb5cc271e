package dos

import (
	"time"

	"com86/emu/cpu"
	"com86/emu/internal/bios"
	"com86/emu/internal/drive"
)

// The years that DOS can count.
const firstYear, lastYear = 1980, 2099

const day = 24 * time.Hour

func (d *DOS) shifted(moment time.Time) time.Time {
	return moment.Add(time.Duration(d.dayShift-d.bios.LostDays()) * day)
}

// shiftTo sets DOS's date, as an offset from the BIOS's.
func (d *DOS) shiftTo(date time.Time) {
	d.dayShift = int32(date.Truncate(day).Sub(d.bios.Now().Truncate(day))/day) + d.bios.LostDays()
}

// StampOf is a moment as a file's date and time, as near as they can hold it.
func StampOf(moment time.Time) drive.Stamp {
	year, month, dayOfMonth := moment.Date()
	hour, minute, second := moment.Clock()
	year = min(max(year, firstYear), lastYear)
	return drive.Stamp{
		Date: uint16((year-firstYear)<<9 | int(month)<<5 | dayOfMonth),
		Time: uint16(hour<<11 | minute<<5 | second/2),
	}
}

// TimeOf is the reverse of [StampOf].
func TimeOf(stamp drive.Stamp) time.Time {
	date, clock := int(stamp.Date), int(stamp.Time)
	return time.Date(firstYear+date>>9, time.Month(date>>5&15), date&31, clock>>11, clock>>5&63, 2*(clock&31), 0, time.UTC)
}

func (d *DOS) stampNow() drive.Stamp { return StampOf(d.shifted(d.bios.Now())) }

func (d *DOS) getDate() error {
	d.bios.ClearMidnight()
	today := d.shifted(d.bios.Today())
	d.CPU.SetReg(cpu.CX, uint16(today.Year()))
	d.CPU.SetReg(cpu.DX, uint16(today.Month())<<8|uint16(today.Day()))
	d.CPU.SetReg8(cpu.AL, byte(today.Weekday()))
	return nil
}

func (d *DOS) getTime() error {
	if err := d.PollClock(); err != nil {
		return err
	}
	d.bios.ClearMidnight()
	now := d.bios.Now()
	d.CPU.SetReg(cpu.CX, uint16(now.Hour()<<8|now.Minute()))
	d.CPU.SetReg(cpu.DX, uint16(now.Second()<<8|now.Nanosecond()/1e7))
	return nil
}

func (d *DOS) setDate() error {
	c := d.CPU
	year, month, dayOfMonth := int(c.Reg(cpu.CX)), time.Month(c.Reg8(cpu.DH)), int(c.Reg8(cpu.DL))
	date := time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC)
	if year < firstYear || year > lastYear || date.Month() != month || date.Day() != dayOfMonth {
		c.SetReg8(cpu.AL, 0xFF)
		return nil
	}
	d.bios.Settings.Date = bios.Setting(c.Reg(cpu.CX), c.Reg(cpu.DX))
	d.shiftTo(date)
	c.SetReg8(cpu.AL, 0)
	return nil
}

// setTime only checks the time, as in DOSBox. MS-DOS also sets the BIOS's clock.
func (d *DOS) setTime() error {
	c := d.CPU
	hour, minute := uint64(c.Reg8(cpu.CH)), uint64(c.Reg8(cpu.CL))
	second, hundredth := uint64(c.Reg8(cpu.DH)), uint64(c.Reg8(cpu.DL))
	if hour > 23 || minute > 59 || second > 59 || hundredth > 99 {
		c.SetReg8(cpu.AL, 0xFF)
		return nil
	}
	d.bios.Settings.Time = bios.Setting(c.Reg(cpu.CX), c.Reg(cpu.DX))
	if d.config.IBM {
		today := d.shifted(d.bios.Now())
		hundredths := ((hour*60+minute)*60+second)*100 + hundredth
		const ticksPerDay, hundredthsPerDay = 0x1800B0, 24 * 60 * 60 * 100
		d.bios.SetClock(uint32(hundredths * ticksPerDay / hundredthsPerDay))
		d.shiftTo(today)
	}
	c.SetReg8(cpu.AL, 0)
	return nil
}
