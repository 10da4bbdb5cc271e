package cpu

import "encoding/binary"

// history remembers the latest instructions as they were when they ran. Running
// costs only the trail; the bytes are noted when an op is decoded or changed.
type history struct {
	// trail has a count of instructions above the op that ran then, indexed by
	// that count. It may leave out an op that follows the one before it.
	trail      [512]uint64
	trailStart uint64          // the count of instructions from which trail is valid
	code       [1 << 16]uint64 // the first bytes of each op
	rewrites   [256]rewrite    // the latest, indexed by rewritten
	rewritten  uint64
}

// rewrite is what an op was until a count of instructions.
type rewrite struct {
	code, until uint64
	pc          uint16
}

// longestHistory leaves room in the trail for the jump that led to the oldest instruction.
const longestHistory = 256

func (c *CPU) noteOp(number uint64, pc uint16) {
	c.trail[number%uint64(len(c.trail))] = number<<16 | uint64(pc)
}

// opNumber is the op that ran at a count of instructions.
func (c *CPU) opNumber(number uint64) uint16 {
	for back := range uint64(len(c.trail)) {
		if noted := c.trail[(number-back)%uint64(len(c.trail))]; noted&^0xFFFF == (number-back)<<16 {
			return uint16(noted + back)
		}
	}
	return fetchOp
}

func (c *CPU) noteCode(pc uint16, address uint32) {
	c.code[pc] = binary.LittleEndian.Uint64(c.bytes[address:])
}

func (c *CPU) noteRewrite(pc uint16, address uint32) {
	c.rewrites[uint8(c.rewritten)] = rewrite{c.code[pc], c.instructions, pc}
	c.rewritten++
	c.noteCode(pc, address)
}

// Executed is an instruction that has run.
type Executed struct {
	At Address
	// Code is its first bytes at that time, whatever has overwritten them since.
	Code [8]byte
}

// History lists up to count of the latest instructions, oldest first. It knows at most 256.
func (c *CPU) History(count int) []Executed {
	known := min(c.instructions-c.trailStart, longestHistory, uint64(max(count, 0)))
	executed := make([]Executed, known)
	for i := range executed {
		number := c.instructions - known + uint64(i)
		pc := c.opNumber(number)
		executed[i].At = Address{c.details[pc].cs, c.ops[pc].ip}
		binary.LittleEndian.PutUint64(executed[i].Code[:], c.codeWhenRun(pc, number))
	}
	return executed
}

func (c *CPU) codeWhenRun(pc uint16, number uint64) uint64 {
	code := c.code[pc]
	for back := range min(c.rewritten, uint64(len(c.rewrites))) {
		r := &c.rewrites[uint8(c.rewritten-1-back)]
		if r.until <= number {
			break
		}
		if r.pc == pc {
			code = r.code
		}
	}
	return code
}
