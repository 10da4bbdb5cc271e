package emu

import (
	"hash/maphash"
	"reflect"
	"unsafe"
)

// hash is a [Fingerprint] in a form that the compiler keeps in registers.
type hash struct{ low, high uint64 }

func (h hash) mix(other hash) hash { return hash{h.low ^ other.low, h.high ^ other.high} }

// hasher hashes a value as one run of bytes, which is several times quicker than [maphash.Comparable]'s
// way of field by field. Each has seeds of its own, so that no two cancel out when their hashes are mixed.
type hasher[T comparable] struct {
	low, high maphash.Seed
	// ignored are the offsets of the bytes in which equal values may differ: padding, and a string's address.
	ignored []uintptr
	strings []uintptr
}

// newHasher panics for a type that holds a float or an interface, whose bytes do not say which values are equal.
func newHasher[T comparable]() *hasher[T] {
	h := &hasher[T]{low: maphash.MakeSeed(), high: maphash.MakeSeed()}
	var end uintptr
	ignoreUpTo := func(offset uintptr) {
		for ; end < offset; end++ {
			h.ignored = append(h.ignored, end)
		}
	}
	var walk func(t reflect.Type, offset uintptr)
	walk = func(t reflect.Type, offset uintptr) {
		switch kind := t.Kind(); {
		case kind == reflect.Struct:
			for field := range t.Fields() {
				walk(field.Type, offset+field.Offset)
			}
		case kind == reflect.Array:
			for i := range uintptr(t.Len()) {
				walk(t.Elem(), offset+i*t.Elem().Size())
			}
		case kind == reflect.String: // an address and then a length, which says where one string's text ends
			h.strings = append(h.strings, offset)
			walk(reflect.TypeFor[int](), offset+unsafe.Sizeof(uintptr(0)))
		case kind <= reflect.Uintptr || kind == reflect.Pointer:
			ignoreUpTo(offset)
			end += t.Size()
		default:
			panic("emu: a machine's state cannot hold a " + t.String())
		}
	}
	walk(reflect.TypeFor[T](), 0)
	ignoreUpTo(reflect.TypeFor[T]().Size())
	return h
}

// appendBytes appends the same bytes for two values just if they are equal.
func (h *hasher[T]) appendBytes(to []byte, value *T) []byte {
	start := len(to)
	to = append(to, bitsOf(value)...)
	for _, offset := range h.ignored {
		to[start+int(offset)] = 0
	}
	for _, offset := range h.strings {
		to = append(to, *(*string)(unsafe.Add(unsafe.Pointer(value), offset))...)
	}
	return to
}

// lastHash hashes a value anew only when it has changed.
type lastHash[T comparable] struct {
	value T
	hash  hash
	room  []byte
}

func (last *lastHash[T]) of(h *hasher[T], value *T) hash {
	if !sameBits(&last.value, value) || last.hash == (hash{}) {
		last.value = *value
		last.room = h.appendBytes(last.room[:0], &last.value)
		last.hash = hash{maphash.Bytes(h.low, last.room), maphash.Bytes(h.high, last.room)}
	}
	return last.hash
}

// sameBits is several times quicker than == on a struct of many small fields. It
// can miss that two values are equal, but never takes different ones for the same.
func sameBits[T comparable](a, b *T) bool { return bitsOf(a) == bitsOf(b) }

// bitsOf is valid until the value changes.
func bitsOf[T any](value *T) string {
	return unsafe.String((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}
