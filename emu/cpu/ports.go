package cpu

// A word goes over two consecutive byte ports.

func (c *CPU) readPort(port uint16, w width) (value uint32, err error) {
	if c.Ports == nil {
		return 0xFFFF, nil
	}
	for i := range w.bytes() {
		b, err := c.Ports.In(port + i)
		if err != nil {
			return 0, err
		}
		value |= uint32(b) << (8 * i)
	}
	return value, nil
}

func (c *CPU) writePort(port uint16, w width, value uint32) error {
	if c.Ports == nil {
		return nil
	}
	for i := range w.bytes() {
		if err := c.Ports.Out(port+i, byte(value>>(8*i))); err != nil {
			return err
		}
	}
	return nil
}
