package emu

import (
	"com86/emu/cpu"
	"com86/emu/internal/chip"
	"com86/emu/internal/dos"
)

// Fingerprint is a 128-bit hash, comparable within one process.
type Fingerprint = cpu.Fingerprint

// Fingerprint hashes all that the program can observe. Between two events,
// machines with the same fingerprint answer the same inputs in the same way.
func (m *Machine) Fingerprint() Fingerprint {
	sum := m.timelessHash().mix(m.hashes.progress.of(ofProgress, &m.progress)).mix(m.hashes.clock.of(ofClock, new(m.Clock())))
	return Fingerprint{sum.low, sum.high}
}

// timelessHash is the same each time round an idle loop.
func (m *Machine) timelessHash() hash {
	h := &m.hashes
	processor, drive := m.cpu.Fingerprint(), m.dos.Drive.Hash()
	if !sameBits(&h.devices, &m.devices) || h.sum == (hash{}) {
		sum := h.board.of(ofBoard, &m.chips.Board)
		sum = sum.mix(h.video.of(ofVideo, &m.chips.Video))
		sum = sum.mix(h.dos.of(ofDOS, &m.dosState))
		h.devices, h.sum = m.devices, sum.mix(h.small.of(ofSmallDevices, &m.smallDevices))
	}
	return h.sum.mix(hash{processor[0] ^ drive[0], processor[1] ^ drive[1]})
}

// These stop compiling if a part is added that is not hashed above.
var (
	_ = devices{chip.Set{}, dos.State{}, smallDevices{}}
	_ = struct {
		chip.Board
		Video chip.VideoController
	}(chip.Set{})
)

// hashes remember their last answers, since state changes far less often than it is asked for.
type hashes struct {
	devices  devices // as they were when they had the sum
	sum      hash    // of the board, the video, DOS and the small ones
	board    lastHash[chip.Board]
	video    lastHash[chip.VideoController]
	screen   lastHash[chip.VideoController] // for [Machine.ScreenHash]
	dos      lastHash[dos.State]
	small    lastHash[smallDevices]
	progress lastHash[progress]
	clock    lastHash[uint32]
}

var (
	ofBoard        = newHasher[chip.Board]()
	ofVideo        = newHasher[chip.VideoController]()
	ofDOS          = newHasher[dos.State]()
	ofSmallDevices = newHasher[smallDevices]()
	ofProgress     = newHasher[progress]()
	ofClock        = newHasher[uint32]()
)
