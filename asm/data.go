package asm

import (
	"fmt"

	"com86/asm/internal/x86"
)

// Db emits bytes. Here a string is text, which is converted to code page 437,
// and a []byte is emitted as it is.
func (a *Assembler) Db(values ...Operand) {
	it := a.data("db")
	for _, v := range values {
		switch v := v.(type) {
		case string:
			for _, r := range v {
				a.addDatum(it, r)
			}
		case []byte:
			for _, b := range v {
				a.addDatum(it, b)
			}
		default:
			a.addDatum(it, v)
		}
	}
}

// Dw emits words. A string is the address of a label.
func (a *Assembler) Dw(values ...Operand) {
	it := a.data("dw")
	it.ofWords = true
	for _, v := range values {
		a.addDatum(it, v)
	}
}

// Fill emits count copies of a byte.
func (a *Assembler) Fill(count int, value Operand) {
	it := a.data("times")
	a.addDatum(it, value)
	a.setCount(it, count, 0)
}

// Align emits NOP bytes until the address is a multiple of a power of two.
func (a *Assembler) Align(boundary int) {
	it := a.add(alignItem)
	it.mnemonic = "align"
	a.setCount(it, boundary, 1)
	it.Align = it.count
	if boundary&(boundary-1) != 0 {
		a.fail(it, fmt.Errorf("%d is not a power of two", boundary))
	}
}

// ByteVar declares a byte variable. Variables are global, lie after the end of
// the file in the order of their declaration, and hold junk until the program writes them.
func (a *Assembler) ByteVar(name string) Memory { return a.variable(name, x86.Byte, 1) }

// WordVar declares a word variable; see [Assembler.ByteVar].
func (a *Assembler) WordVar(name string) Memory { return a.variable(name, x86.Word, 1) }

// ByteArray declares count bytes; see [Assembler.ByteVar].
func (a *Assembler) ByteArray(name string, count int) Memory {
	return a.variable(name, x86.Byte, count)
}

// WordArray declares count words; see [Assembler.ByteVar].
func (a *Assembler) WordArray(name string, count int) Memory {
	return a.variable(name, x86.Word, count)
}

func (a *Assembler) variable(name string, w x86.Width, count int) Memory {
	it := a.newItem(variableItem)
	a.define(it, name, "")
	a.setCount(it, count, 1)
	it.count *= int(w)
	it.ofWords = w == x86.Word
	a.variables = append(a.variables, it)
	return Memory{w, []Operand{name}}
}

// Room is the number of bytes from an address to the end of its variable. It is known
// for a variable that has been declared, with or without a number added.
func (a *Assembler) Room(at Memory) (bytes int, known bool) {
	address, err := at.parse()
	symbol := a.symbols[address.value.label]
	if err != nil || address.Base != 0 || address.value.minus != "" || symbol == nil || symbol.item.kind != variableItem {
		return 0, false
	}
	return max(symbol.item.count-address.value.offset, 0), true
}

func (a *Assembler) data(directive string) *item {
	it := a.add(dataItem)
	it.mnemonic, it.count = directive, 1
	return it
}

func (a *Assembler) addDatum(it *item, datum Operand) {
	v, err := toValue(datum)
	if err != nil {
		a.fail(it, err)
	}
	it.operands = append(it.operands, immediate(v))
}

func (a *Assembler) setCount(it *item, count, least int) {
	if count < least || count > MaxSize {
		a.fail(it, fmt.Errorf("count %d is out of range: from %d up to the %d bytes of a .COM", count, least, MaxSize))
		return
	}
	it.count = count
}
