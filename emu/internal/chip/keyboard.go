package chip

// Keyboard is the keyboard and its controller, behind ports 60h and 64h. It
// offers one code at a time, and keeps the others until that one has been read.
type Keyboard struct {
	waiting  string
	data     byte
	unread   bool
	disabled bool

	command byte // that awaits its argument
	// Lights and Rate have the command above its latest argument, or are zero.
	Lights, Rate uint16
}

// KeyboardCapacity is how many codes can wait.
const KeyboardCapacity = 256

// ClocksPerCode is the time that a code takes on the cable: about a millisecond.
const ClocksPerCode = ClockHz / 1000

// Send queues the codes of keys that go down or come up.
func (k *Keyboard) Send(codes []byte) (fits bool) {
	if len(k.waiting)+len(codes) > KeyboardCapacity {
		return false
	}
	k.waiting += string(codes)
	return true
}

// Idle reports whether every code has been read, and another could be.
func (k *Keyboard) Idle() bool { return k.waiting == "" && !k.unread && !k.disabled }

// Disabled reports whether the controller has been told to offer no codes.
func (k *Keyboard) Disabled() bool { return k.disabled }

// HasNext reports whether a code is ready to be offered.
func (k *Keyboard) HasNext() bool { return k.waiting != "" && !k.unread && !k.disabled }

// OfferNext puts the next code on port 60h. The caller raises the interrupt.
func (k *Keyboard) OfferNext() {
	k.data = k.waiting[0]
	k.waiting = k.waiting[1:]
	k.unread = true
}

// SetData puts a code on port 60h as one that has been read already.
func (k *Keyboard) SetData(code byte) { k.data = code }

// Read is IN from port 60h, which repeats a code until there is another.
func (k *Keyboard) Read() byte {
	k.unread = false
	return k.data
}

// Status is IN from port 64h.
func (k *Keyboard) Status() byte {
	const ready, hasData = 0x1C, 0x01
	if k.unread {
		return ready | hasData
	}
	return ready
}

// Write is OUT to port 60h. The keyboard acknowledges the commands that set its
// lights and its rate of repeat, or that enable it, and reports false for others.
func (k *Keyboard) Write(value byte) (supported bool) {
	const setLights, setRate, enable, acknowledge = 0xED, 0xF3, 0xF4, "\xFA"
	switch {
	case k.command == setLights:
		k.Lights, k.command = setLights<<8|uint16(value), 0
	case k.command == setRate:
		k.Rate, k.command = setRate<<8|uint16(value), 0
	case value == setLights || value == setRate:
		k.command = value
	case value != enable:
		return false
	}
	if len(k.waiting) < KeyboardCapacity {
		k.waiting = acknowledge + k.waiting
	}
	return true
}

// Command is OUT to port 64h. It reports false but for the commands that disable
// and enable the keyboard.
func (k *Keyboard) Command(value byte) (supported bool) {
	const disable, enable = 0xAD, 0xAE
	if value != disable && value != enable {
		return false
	}
	k.disabled = value == disable
	return true
}
