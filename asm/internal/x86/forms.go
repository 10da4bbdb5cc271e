package x86

// This file chooses among the encodings of each family of instructions. Where
// two are equally short it takes the one that NASM takes, unless asked for MASM's.

func fixed(bytes ...byte) func(*encoder) {
	return func(e *encoder) { e.emit(bytes...) }
}

func withImmediate(opcode byte, w Width) func(*encoder) {
	return func(e *encoder) {
		e.emit(opcode)
		e.immediate(e.one(), w)
	}
}

// withOptional encodes an instruction whose number may be left out.
func withOptional(opcode byte, w Width, without ...byte) func(*encoder) {
	return func(e *encoder) {
		if len(e.Operands) == 0 {
			e.emit(without...)
		} else {
			withImmediate(opcode, w)(e)
		}
	}
}

// between encodes an opcode that has a bit for the direction.
func (e *encoder) between(opcode byte, dst, src *Operand) {
	opcode |= e.width(dst, src).bit()
	if src.isMemory() || e.LikeMASM && dst.isRegister() {
		e.modRM(opcode|2, dst.Register, src)
	} else {
		e.modRM(opcode, src.Register, dst)
	}
}

// arithmetic encodes ADD, OR, ADC, SBB, AND, SUB, XOR and CMP: operations 0 to 7.
func arithmetic(operation byte) func(*encoder) {
	return func(e *encoder) {
		dst, src := e.two()
		switch {
		case dst.isRM() && src.isRegister(), dst.isRegister() && src.isMemory():
			e.between(operation<<3, dst, src)
		case dst.isRM() && src.isImmediate():
			w := e.width(dst)
			switch {
			case w == Word && (!e.LikeMASM || !dst.isAccumulator()) && e.shortest("immediate", src) == Byte:
				e.modRM(0x83, operation, dst)
				e.store(src, Byte)
				return
			case dst.isAccumulator():
				e.emit(operation<<3 | 4 | w.bit())
			default:
				e.modRM(0x80|w.bit(), operation, dst)
			}
			e.immediate(src, w)
		default:
			e.reject("a general register or memory, then a general register, memory or a number; not memory twice")
		}
	}
}

func encodeMov(e *encoder) {
	dst, src := e.two()
	switch {
	case dst.isSegment() && dst.Register == CS:
		e.fail(LoadsCS, dst, "cs cannot be loaded")
	case dst.isSegment() && src.isRM():
		e.needWord(src)
		e.modRM(0x8E, dst.Register, src)
	case dst.isRM() && src.isSegment():
		e.needWord(dst)
		e.modRM(0x8C, src.Register, dst)
	case dst.isAccumulator() && src.isDirect():
		e.emit(0xA0 | e.width(dst, src).bit())
		e.directAddress(src)
	case dst.isDirect() && src.isAccumulator():
		e.emit(0xA2 | e.width(dst, src).bit())
		e.directAddress(dst)
	case dst.isRM() && src.isRegister(), dst.isRegister() && src.isMemory():
		e.between(0x88, dst, src)
	case dst.isRegister() && src.isImmediate():
		e.emit(0xB0 | dst.Width.bit()<<3 | dst.Register)
		e.immediate(src, dst.Width)
	case dst.isMemory() && src.isImmediate():
		w := e.width(dst)
		e.modRM(0xC6|w.bit(), 0, dst)
		e.immediate(src, w)
	default:
		e.reject("a register or memory first; not memory twice, and a segment register only with a general register or memory")
	}
}

func encodeTest(e *encoder) {
	dst, src := e.two()
	switch {
	case dst.isRegister() && (src.isMemory() || src.isRegister() && e.LikeMASM):
		e.modRM(0x84|e.width(dst, src).bit(), dst.Register, src)
	case dst.isRM() && src.isRegister():
		e.modRM(0x84|e.width(dst, src).bit(), src.Register, dst)
	case dst.isAccumulator() && src.isImmediate():
		e.emit(0xA8 | dst.Width.bit())
		e.immediate(src, dst.Width)
	case dst.isRM() && src.isImmediate():
		w := e.width(dst)
		e.modRM(0xF6|w.bit(), 0, dst)
		e.immediate(src, w)
	default:
		e.reject("a general register or memory, then a general register or a number")
	}
}

func encodeXchg(e *encoder) {
	x, y := e.two()
	if x.isMemory() {
		x, y = y, x
	}
	if !x.isRegister() || !y.isRM() {
		e.reject("a general register, and another or memory")
		return
	}
	w := e.width(x, y)
	if w == Word && y.isRegister() && (x.isAccumulator() || y.isAccumulator()) {
		e.emit(0x90 | x.Register | y.Register)
		return
	}
	e.modRM(0x86|w.bit(), x.Register, y)
}

// unary encodes the instructions whose ModRM byte holds the operation.
func unary(opcode, operation byte) func(*encoder) {
	return func(e *encoder) {
		if o := e.one(); o.isRM() {
			e.modRM(opcode|e.width(o).bit(), operation, o)
		} else {
			e.reject("a general register or memory")
		}
	}
}

// incOrDec encodes INC (0) and DEC (1).
func incOrDec(operation byte) func(*encoder) {
	return func(e *encoder) {
		if o := e.one(); o.isRegister() && o.Width == Word {
			e.emit(0x40 | operation<<3 | o.Register)
		} else {
			unary(0xFE, operation)(e)
		}
	}
}

func shift(operation byte) func(*encoder) {
	return func(e *encoder) {
		_, by := e.two()
		switch {
		case by.is(Byte, cl):
			unary(0xD2, operation)(e)
		case by.isImmediate() && by.Value == 1 && by.Floor == 0:
			unary(0xD0, operation)(e)
		case by.isImmediate():
			e.Needs186 = true
			unary(0xC0, operation)(e)
			e.immediate(by, Byte)
		default:
			e.reject("a count that is a number or cl")
		}
	}
}

func encodePush(e *encoder) {
	if o := e.one(); o.isImmediate() {
		e.signExtended(o, func(opcode byte) { e.emit(0x68 | opcode) })
		return
	}
	encodeStack(e, 0x50, 0x06, 0xFF, 6)
}

func encodePop(e *encoder) {
	if o := e.one(); o.isImmediate() || o.isSegment() && o.Register == CS {
		e.reject("memory, or a register other than cs")
		return
	}
	encodeStack(e, 0x58, 0x07, 0x8F, 0)
}

func encodeStack(e *encoder, registerOpcode, segmentOpcode, memoryOpcode, operation byte) {
	o := e.one()
	e.needWord(o)
	switch {
	case o.isRegister():
		e.emit(registerOpcode | o.Register)
	case o.isSegment():
		e.emit(segmentOpcode | o.Register<<3)
	default:
		e.modRM(memoryOpcode, operation, o)
	}
}

// loadAddress encodes LEA, LDS and LES, to which the memory's width means nothing.
func loadAddress(opcode byte) func(*encoder) {
	return func(e *encoder) {
		dst, src := e.two()
		if !dst.isRegister() || dst.Width != Word || !src.isMemory() {
			e.reject("a word register and memory")
			return
		}
		e.modRM(opcode, dst.Register, src)
	}
}

func encodeIn(e *encoder) {
	data, port := e.two()
	encodePort(e, 0xE4, data, port)
}

func encodeOut(e *encoder) {
	port, data := e.two()
	encodePort(e, 0xE6, data, port)
}

func encodePort(e *encoder, opcode byte, data, port *Operand) {
	switch {
	case data.isAccumulator() && port.is(Word, dx):
		e.emit(opcode | 8 | data.Width.bit())
	case data.isAccumulator() && port.isImmediate():
		e.emit(opcode | data.Width.bit())
		e.immediate(port, Byte)
	default:
		e.reject("al or ax, and a port in dx or below 256")
	}
}

func encodeEsc(e *encoder) {
	code, rm := e.two()
	n := code.Value
	if !code.isImmediate() || n < 0 || n > 63 || !rm.isRM() {
		e.reject("a number from 0 to 63, and a general register or memory")
		return
	}
	e.modRM(0xD8|byte(n>>3), byte(n&7), rm)
}

// signExtended encodes the 186's PUSH and IMUL of a number, whose opcode says whether it is stored as a byte.
func (e *encoder) signExtended(number *Operand, start func(opcodeBit byte)) {
	e.Needs186 = true
	w := e.shortest("immediate", number)
	start((1 - w.bit()) << 1)
	e.store(number, w)
}

func encodeImul(e *encoder) {
	if len(e.Operands) == 1 {
		unary(0xF6, 5)(e)
		return
	}
	dst, src, by := e.one(), &e.Operands[len(e.Operands)-2], &e.Operands[len(e.Operands)-1]
	if !dst.isRegister() || !src.isRM() || !by.isImmediate() {
		e.reject("one operand, or on a 186 a word register, perhaps a source, and a number; two registers need a 386")
		return
	}
	e.needWord(dst)
	e.needWord(src)
	e.signExtended(by, func(opcode byte) { e.modRM(0x69|opcode, dst.Register, src) })
}

func encodeEnter(e *encoder) {
	size, level := e.two()
	e.emit(0xC8)
	e.immediate(size, Word)
	e.immediate(level, Byte)
}

func on186(encode func(*encoder)) func(*encoder) {
	return func(e *encoder) {
		e.Needs186 = true
		encode(e)
	}
}
