package asm_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "com86/asm"
	"com86/internal/testkit"
)

func everyDirective(a *Assembler) {
	count, cells := a.WordVar("count"), a.ByteArray("byte", 9)
	a.WordArray("history", 6)
	a.Comment("two\nlines \\")
	a.Proc("ax", func() {
		a.Label("next")
		a.Inc(count)
		a.Note("one more")
		a.Mov(cells.At(BX, 1), '█')
		a.Lock().Seg(CS).Rep().Movsb()
		a.Seg(ES).Xlatb()
		a.Seg(ES).Inc(Byte(BX))
		a.Push(Mem(BX))
		a.Jmp(Mem(BX))
		a.Lea(SI, cells)
		a.Esc(0x1C, BX)
		a.Jmp("next")
	})
	a.Proc("loop", func() {
		a.Label("next")
		a.Jmp(Short("next"))
		a.Jmp("ax.next")
		a.Call(0x1234)
		a.Mov(CX, Diff("history", "ax"))
		a.JmpFar(Ptr(0, "loop"))
	})
	a.Label("section")
	a.Db("Año ☺ \"q\" and some longer text, so that it needs two lines", -1, []byte{0xFF}, Diff("section", "loop"))
	a.Align(512)
	a.Dw("section", Addr("loop").Plus(-2), 0xFFFF, 'é')
	a.Fill(3, '-')
	a.Db()
	a.Dw()
}

func TestNASMSourceGivesTheSameFile(t *testing.T) {
	program := assemble(t, everyDirective)
	assert.Equal(t, testkit.NASM(t, program.NASM()), program.Image)
}

func TestDataAndVariables(t *testing.T) {
	program := assemble(t, everyDirective)
	assert.Contains(t, string(program.Image), "A\xA4o \x01 ")
	assert.Equal(t, []byte{0xFF, 0xFF, 0x82, 0, '-', '-', '-'}, program.Image[0x104:])
	for name, want := range map[string]int{"ax.next": 0x100, "count": 0x20B, "byte": 0x20D, "history": 0x216} {
		address, found := program.Address(name)
		assert.True(t, found)
		assert.EqualValues(t, want, address, name)
	}
	_, found := program.Address("next")
	assert.False(t, found)
}

func TestListingAndMap(t *testing.T) {
	program := assemble(t, everyDirective)
	assert.Regexp(t, `0100  FF060B02 +inc word \[count\] +; one more +asm/program_test.go:21\n`, program.Listing())
	assert.Regexp(t, `symbol 0100 +30 code ax\n`, program.Map())
	assert.Regexp(t, `symbol \w+ +\d+ data section db\n`, program.Map())
	assert.Regexp(t, `symbol 020D +9 var  byte db\nsymbol 0216 +12 var  history dw\n`, program.Map())
	assert.Regexp(t, `\$byte: +resb 9\nhistory: +resw 6\n`, program.NASM())
	assert.Regexp(t, `line   0100 +4 code asm/program_test.go:21\n`, program.Map())
}

func TestErrorsComeTogetherWithTheirLines(t *testing.T) {
	a := New()
	var want [][2]string
	expect := func(message string, mistake func()) {
		_, _, line, _ := runtime.Caller(1)
		want = append(want, [2]string{fmt.Sprint("asm/program_test.go:", line), message})
		mistake()
	}
	macro := func() {
		a.Helper()
		a.Mov(AL, 999)
	}
	a.Label("start")
	expect(`undefined label "nowhere"`, func() { a.Jmp("nowhere") })
	expect(`duplicate label "start"`, func() { a.Label("start") })
	expect(`label "9 lives"`, func() { a.Label("9 lives") })
	expect("mismatched operand sizes", func() { a.Mov(AX, BL) })
	expect("mismatched operand size", func() { a.Push(AL) })
	expect("unknown operand size", func() { a.Inc(Mem(BX)) })
	expect("immediate 256 is out of range for a byte", func() { a.Add(AL, 256) })
	expect("immediate -32769 is out of range", func() { a.Add(BX, -32769) })
	expect("immediate 65536 is out of range", func() { a.Add(BX, 65536) })
	expect("displacement 65536 is out of range", func() { a.Mov(AL, Mem(BX, 65536)) })
	expect("immediate 999", func() { macro() })
	expect("impossible address [bx+bp]", func() { a.Mov(AX, Mem(BX, BP)) })
	expect("impossible address [ax]", func() { a.Mov(AX, Mem(AX)) })
	expect("'€' (U+20AC) is not in code page 437", func() { a.Db("5 €") })
	expect("needs an 80186", func() { a.Shl(AX, 4) })
	expect("needs an 80186", func() { a.Push(1) })
	expect("not memory twice", func() { a.Mov(Word(BX), Word(SI)) })
	expect("cs cannot be loaded", func() { a.Mov(CS, AX) })
	expect("a float64 cannot be used", func() { a.Mov(AX, 1.5) })
	expect("a <nil> cannot be used", func() { a.Mov(AX, nil) })
	expect("no such register", func() { a.Inc(Reg16(9)) })
	expect("rep repeats only", func() { a.Rep().Nop() })
	expect("a prefix must be followed", func() { a.Rep().Label("x") })
	expect("one segment override", func() { a.Seg(ES).Inc(Byte(CS, BX)) })
	expect("count -1 is out of range", func() { a.Fill(-1, 0) })
	expect("3 is not a power of two", func() { a.Align(3) })
	a.Label("back")
	a.Fill(127, 0)
	expect("the distance to back is -129 bytes", func() { a.Loop("back") })
	expect("the distance to back is -131 bytes", func() { a.Jcxz("back") })
	expect("the distance to back is -133 bytes", func() { a.Jz(Short("back")) })
	expect("a .COM holds at most 65280", func() { a.Fill(65200, 0) })

	_, err := a.Assemble()
	var list ErrorList
	require.ErrorAs(t, err, &list)
	require.Len(t, list, len(want), "%v", err)
	for i, e := range list {
		assert.Equal(t, want[i][0], e.Source.String())
		assert.Contains(t, e.Message, want[i][1])
	}
}

func TestLargestProgram(t *testing.T) {
	assert.Len(t, assemble(t, func(a *Assembler) { a.Fill(MaxSize, 0) }).Image, 65280)
	a := New()
	a.Fill(MaxSize, 0)
	a.ByteVar("one_more")
	_, err := a.Assemble()
	assert.ErrorContains(t, err, "takes 65281 bytes")
}
