package cpu

// cache holds decoded instructions. Consecutive instructions take consecutive
// ops, so that running straight on is an increment, and a relative branch holds
// the number of its target's op.
type cache struct {
	ops      [1 << 16]op // any uint16 is a valid index
	details  [1 << 16]detail
	opAt     [memorySize]uint16 // by linear address
	versions [256]version
}

const (
	fetchOp       = 0 // of kind fetchNeeded, and so what a missed look-up yields
	scratchOp     = 1 // this op and the next hold an instruction that cannot be kept
	firstCachedOp = 3

	longestCached = 15 // bytes
	longestTrace  = 64 // instructions decoded at a time
)

// enter sets IP and returns the op that is decoded for it, or fetchOp.
func (c *CPU) enter(ip uint16) uint16 {
	c.IP = ip
	pc := c.opAt[(c.get16(CS)<<4+uint32(ip))&addressMask]
	if c.ops[pc].ip != ip { // the same bytes, decoded under another CS
		return fetchOp
	}
	return pc
}

// fetch returns an op that is ready to execute the instruction at CS:IP.
func (c *CPU) fetch() uint16 {
	if in := &c.overwritten; in.isSet() && in.op.ip == c.IP {
		c.ops[scratchOp], c.details[scratchOp] = in.op, in.detail
		return scratchOp
	}
	if pc := c.enter(c.IP); c.ops[pc].kind > lookUp {
		return pc
	}
	return c.prepare()
}

func (c *CPU) prepare() uint16 {
	if int(c.used) > len(c.ops)-4*longestTrace {
		c.flush()
	}
	pc := c.enter(c.IP)
	if c.ops[pc].kind == stale && !c.decodeAgain(pc) {
		pc = fetchOp
	}
	if pc == fetchOp {
		pc = c.decodeTrace(c.IP)
	}
	if c.ops[pc].kind == lookUp {
		c.used--
		pc = c.decodeToScratch()
	}
	if o := &c.ops[pc]; o.kind == unlinked {
		ip := c.IP
		o.target = c.enter(o.immediate)
		if o.target == fetchOp {
			o.target = c.decodeTrace(o.immediate)
		}
		o.kind, c.IP = c.details[pc].kind, ip
	}
	return pc
}

// decodeTrace decodes from an offset until control leaves or meets decoded
// code. It yields a lone lookUp if the first instruction cannot be kept.
func (c *CPU) decodeTrace(ip uint16) (first uint16) {
	first = c.used
	for {
		pc := c.used
		c.used++
		address := c.in(CS, ip).low()
		other := c.opAt[address]
		if pc != first && other != fetchOp || pc-first == longestTrace || !c.keepable(ip, c.decode(ip, pc)) {
			c.ops[pc], c.details[pc] = op{kind: lookUp, ip: ip}, detail{cs: c.Reg(CS)}
			return first
		}
		if other != fetchOp {
			c.ops[other].kind = lookUp // writes will no longer find it
		}
		c.opAt[address] = pc
		c.watch(address, &c.ops[pc])
		c.noteCode(pc, address)
		if !c.details[pc].kind.runsOn() {
			return first
		}
		ip = c.ops[pc].next
	}
}

// runsOn reports whether the op after one of this kind may be executed next.
func (k kind) runsOn() bool { return k < jmp || k > ret && k < firstRare }

// keepable reports whether an instruction may be cached. It may not if it has a
// tripwire, nor if it wraps around or has a long run of prefixes, since a write
// to its bytes could then not find its op.
func (c *CPU) keepable(ip uint16, length int) bool {
	return length <= longestCached && int(ip)+length <= 1<<16 && int(c.in(CS, ip).low())+length <= memorySize && !c.isWired(ip)
}

func (c *CPU) decodeToScratch() uint16 {
	c.tripped = c.tripped || c.isWired(c.IP)
	c.extraSteps += uint64(c.decode(c.IP, scratchOp) / longestCached) // endless prefixes are not free
	c.noteRewrite(scratchOp, c.in(CS, c.IP).low())
	c.ops[scratchOp+1] = op{kind: lookUp, ip: c.ops[scratchOp].next}
	if o := &c.ops[scratchOp]; o.kind == unlinked && c.details[scratchOp].kind == jmp {
		c.ops[scratchOp+1].ip = o.immediate
		o.kind, o.target = jmp, scratchOp+1
	}
	return scratchOp
}

// flush forgets every op. A leftover code tag is cleared by the next write to its byte.
func (c *CPU) flush() {
	for pc := uint16(firstCachedOp); pc < c.used; pc++ {
		c.opAt[Address{c.details[pc].cs, c.ops[pc].ip}.Linear()] = fetchOp
	}
	c.used, c.trailStart = firstCachedOp, c.instructions
}
