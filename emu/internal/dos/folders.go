package dos

import (
	"strings"

	"com86/emu/cpu"
	"com86/emu/internal/drive"
)

func (d *DOS) getDrive() error {
	d.CPU.SetReg8(cpu.AL, driveC)
	return nil
}

// selectDrive stays on C, as DOS does when it is asked for a drive that is not there.
func (d *DOS) selectDrive() error {
	d.CPU.SetReg8(cpu.AL, lastDrive)
	return nil
}

func (d *DOS) getFreeSpace() error {
	const sectorSize, sectorsInCluster = 512, 4
	const clusterSize = sectorSize * sectorsInCluster
	c := d.CPU
	if !isOurDrive(c.Reg8(cpu.DL)) {
		c.SetReg(cpu.AX, 0xFFFF)
		return nil
	}
	c.SetReg(cpu.AX, sectorsInCluster)
	c.SetReg(cpu.BX, uint16(d.Drive.Free()/clusterSize))
	c.SetReg(cpu.CX, sectorSize)
	c.SetReg(cpu.DX, drive.Capacity/clusterSize)
	return nil
}

func (d *DOS) makeFolder() error {
	p, err := d.locate(d.Pointer(cpu.DS, cpu.DX))
	switch {
	case err != nil || p.hasWildcards() || p.endsInSlash || len(p.path) > longestFolderPath:
		return errPathNotFound
	case p.exists || p.device != noDevice:
		return errAccessDenied
	}
	if _, err := d.Drive.Create(p.folder, p.name, drive.Folder, d.stampNow()); err != nil {
		return errAccessDenied
	}
	return nil
}

func (d *DOS) existingFolder() (drive.ID, error) {
	p, err := d.existing(d.Pointer(cpu.DS, cpu.DX))
	if err != nil || !p.entry.IsFolder() || len(p.path) > longestFolderPath {
		return 0, errPathNotFound
	}
	return p.entry.ID, nil
}

func (d *DOS) removeFolder() error {
	folder, err := d.existingFolder()
	switch {
	case err != nil:
		return err
	case folder == d.folder:
		return errCurrentFolder
	}
	for range d.Drive.Children(folder, "") { // the root is refused here, since it holds the current folder
		return errAccessDenied
	}
	d.Drive.Remove(folder)
	return nil
}

func (d *DOS) changeFolder() error {
	folder, err := d.existingFolder()
	if err == nil {
		d.folder = folder
	}
	return err
}

func (d *DOS) getFolder() error {
	if !isOurDrive(d.CPU.Reg8(cpu.DL)) {
		return errInvalidDrive
	}
	d.storeString(d.Pointer(cpu.DS, cpu.SI), strings.Join(d.pathOf(d.folder), `\`))
	d.CPU.SetReg(cpu.AX, 0x0100) // on which some libraries rely
	return nil
}
