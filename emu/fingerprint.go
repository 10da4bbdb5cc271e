package emu

import (
	"hash/maphash"
	"unsafe"

	"com86/emu/cpu"
	"com86/emu/internal/chip"
	"com86/emu/internal/dos"
)

// Fingerprint is a 128-bit hash, comparable within one process.
type Fingerprint = cpu.Fingerprint

// Fingerprint hashes all that the program can observe. Between two events,
// machines with the same fingerprint answer the same inputs in the same way.
func (m *Machine) Fingerprint() Fingerprint {
	f := m.timelessFingerprint()
	f = mix(f, m.hashes.progress.of(ofProgress, &m.progress))
	return mix(f, hashOf(ofClock, m.Clock()))
}

// timelessFingerprint is the same each time round an idle loop.
func (m *Machine) timelessFingerprint() Fingerprint {
	f := mix(m.cpu.Fingerprint(), m.DriveHash())
	h := &m.hashes
	if !sameBits(&h.devices, &m.devices) || h.ofDevices == (Fingerprint{}) {
		h.devices = m.devices
		h.ofDevices = mix(
			mix(h.board.of(ofBoard, &m.chips.Board), h.video.of(ofVideo, &m.chips.Video)),
			mix(h.dos.of(ofDOS, &m.dosState), h.small.of(ofSmallDevices, &m.smallDevices)))
	}
	return mix(f, h.ofDevices)
}

// These stop compiling if a part is added that is not hashed above.
var (
	_ = devices{chip.Set{}, dos.State{}, smallDevices{}}
	_ = struct {
		chip.Board
		Video chip.VideoController
	}(chip.Set{})
)

func mix(a, b Fingerprint) Fingerprint { return Fingerprint{a[0] ^ b[0], a[1] ^ b[1]} }

// seedsOf has a pair of seeds for each kind of hash, so that no two cancel out when they are mixed.
var seedsOf = func() (all [hashKinds]seeds) {
	for kind := range all {
		all[kind] = seeds{maphash.MakeSeed(), maphash.MakeSeed()}
	}
	return all
}()

type seeds [len(Fingerprint{})]maphash.Seed

const (
	ofBoard = iota
	ofVideo
	ofDOS
	ofSmallDevices
	ofProgress
	ofClock
	hashKinds
)

func hashOf[T comparable](kind int, value T) Fingerprint {
	s := &seedsOf[kind]
	return Fingerprint{maphash.Comparable(s[0], value), maphash.Comparable(s[1], value)}
}

// hashes remember their last answers, since state changes far less often than it is asked for.
type hashes struct {
	devices   devices
	ofDevices Fingerprint

	board    lastHash[chip.Board]
	video    lastHash[chip.VideoController]
	dos      lastHash[dos.State]
	small    lastHash[smallDevices]
	progress lastHash[progress]
}

type lastHash[T comparable] struct {
	value T
	hash  Fingerprint
}

func (last *lastHash[T]) of(kind int, value *T) Fingerprint {
	if !sameBits(&last.value, value) || last.hash == (Fingerprint{}) {
		last.value = *value
		last.hash = hashOf(kind, *value)
	}
	return last.hash
}

// sameBits is several times quicker than == on a struct of many small fields. It
// can miss that two values are equal, but never takes different ones for the same.
func sameBits[T comparable](a, b *T) bool {
	size := unsafe.Sizeof(*a)
	return unsafe.String((*byte)(unsafe.Pointer(a)), size) == unsafe.String((*byte)(unsafe.Pointer(b)), size)
}
