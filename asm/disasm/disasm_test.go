package disasm_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/asm/disasm"
	"com86/internal/testkit"
)

func roundTrip(t *testing.T, file []byte, symbols *disasm.Map) string {
	t.Helper()
	var written strings.Builder
	require.NoError(t, disasm.WriteSource(&written, file, symbols))
	source := written.String()
	again := testkit.NASM(t, source)
	for i := range min(len(file), len(again)) {
		if file[i] != again[i] {
			t.Fatalf("at %04X: % X became % X", i+0x100, file[max(i-4, 0):min(i+6, len(file))], again[max(i-4, 0):min(i+6, len(again))])
		}
	}
	require.Len(t, again, len(file))
	return source
}

func parse(t *testing.T, text string) *disasm.Map {
	t.Helper()
	symbols, err := disasm.ParseMap(text)
	require.NoError(t, err)
	return symbols
}

func TestEveryOpcodeAndModRMRoundTrips(t *testing.T) {
	allCode := parse(t, "com86 map 1\nline 0100 65280 code all.go:1")
	random := rand.New(rand.NewPCG(1, 2))
	boundaries := []byte{0, 0, 1, 0x7F, 0x80, 0xFF, 0xFF}
	prefixes := [][]byte{{0x26}, {0x3E}, {0xF0}, {0xF2}, {0xF3}, {0xF3, 0x2E}, {0x2E, 0xF3}, {0xF0, 0x36}}
	var file []byte
	for n := range 2 << 16 {
		var code []byte
		if n>>16 == 1 {
			code = append(code, prefixes[random.IntN(len(prefixes))]...)
		}
		code = append(code, byte(n>>8), byte(n))
		for range 4 {
			code = append(code, boundaries[random.IntN(len(boundaries))])
		}
		file = append(file, disasm.Decode(code, 0, nil).Bytes...)
		if len(file) > 65000 || n == 2<<16-1 {
			roundTrip(t, file, allCode)
			file = nil
		}
	}
}

func TestAnyFileRoundTrips(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, size := range []int{0, 1, 2, 3, 30, 100, 1000, 5000, 65280, 70000} {
		file := make([]byte, size)
		_, _ = random.Read(file)
		roundTrip(t, file, nil)
		roundTrip(t, append([]byte("MZ"), file...), nil)
	}
}

func TestSourceIsReadable(t *testing.T) {
	source := roundTrip(t, testkit.COM(t, `
		again: mov al, [value]
		db 0x8B, 0xC3
		db 0xC1, 0xE0, 4
		jnz again
		mov ax, 4C00h
		int 21h
		handler: inc word [cs:bx-2]
		iret
		db "Hello, world$"
		value: times 40 db 0`), nil)
	for _, want := range []string{
		`loc_0100:\n +mov al, \[data_0121\]`, `db 0x8B, 0xC3 +; 0103  mov ax, bx`, `db 0xC1, 0xE0, 0x04 +; 0105  shl ax, 4`,
		`jne short loc_0100`, `inc word \[cs:bx-2\]`, `db "Hello, world\$"`, `data_0121:\n +times 40 db 0x00`,
	} {
		assert.Regexp(t, want, source)
	}
}

func TestAwkwardSymbolsStillRoundTrip(t *testing.T) {
	text := "com86 map 1\n"
	names := strings.Fields("ax loop rep section byte dword xmm0 r8 a.b a.b 1x .dot db absolute __FILE__ main resb nop align st0")
	for i, name := range names {
		text += fmt.Sprintf("symbol %04X 1 code %s\n", 0xFE+2*i, name)
	}
	var file []byte
	for i := range 10 {
		file = append(file, 0xA1, byte(4*i), 1)
	}
	assert.Contains(t, roundTrip(t, file, parse(t, text)), "[main]")
}

func TestDecodeWhatX86asmMisprints(t *testing.T) {
	for code, want := range map[string]string{
		"\xA1\x00\x00": "mov ax, [0]", "\xE9\x75\xFE": "jmp near 0xE78", "\xEA\x01\x00\x00\xF0": "jmp 0xF000:1",
		"\xF3\xA6": "repe cmpsb", "\x2E\xD7": "cs xlatb", "\xD6": "salc", "\x82\xC0\x01": "add al, 1", "\xB8\x01": "db 0xB8",
	} {
		assert.Equal(t, want, disasm.Decode([]byte(code), 0x1000, nil).Text)
	}
}

func TestMaps(t *testing.T) {
	ours := parse(t, "com86 map 1\nimage 1 D202EF8D\nsymbol 0100 4 code main\nline 0100 2 code a b/c.go:7\n")
	assert.Equal(t, "main+3", ours.Label(0x103))
	assert.Empty(t, ours.Label(0x104))
	line, _ := ours.Line(0x101)
	assert.Equal(t, "a b/c.go:7", line.Name)
	assert.True(t, ours.Describes([]byte{0}))
	assert.False(t, ours.Describes([]byte{1}))

	typed := parse(t, "com86 map 2\nsymbol 0100 2 data dw db\nsymbol 0102 4 var score dw\nsymbol 0106 2 var dw\n")
	assert.Equal(t, []disasm.Region{
		{Address: 0x100, Size: 2, Unit: 1, Kind: disasm.Data, Name: "dw"},
		{Address: 0x102, Size: 4, Unit: 2, Kind: disasm.Variable, Name: "score"},
		{Address: 0x106, Size: 2, Kind: disasm.Variable, Name: "dw"},
	}, typed.Symbols)

	assert.Equal(t, "start.next+1", parse(t, "Real  Virtual  Name\n   103   103  start.next\n").Label(0x104))
	assert.Equal(t, "_main", parse(t, "  Address  Publics by Value\n 0002:0010       _main\n").Label(0x30))

	for text, want := range map[string]string{
		"": "no symbols", "com86 map 3": "newer com86", "com86 map 1\nsymbol zz 1 code a": "line 2",
		"com86 map 1\nsymbol 1 1 code \x1b[2J": "control character", "com86 map 1\nline 1 1 odd a": "unknown kind",
	} {
		_, err := disasm.ParseMap(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzSource(f *testing.F) {
	f.Add([]byte("\xEB\x01\xB8\xF3\x2E\xA4\xC3text and more"), "com86 map 1\nsymbol 0102 2 code a\nline 0100 9 code a.go:1")
	f.Add([]byte("MZ\x0F\x66\xC5"), " 0000:0101  start")
	f.Fuzz(func(t *testing.T, file []byte, mapText string) {
		symbols, _ := disasm.ParseMap(mapText)
		roundTrip(t, file, symbols)
	})
}

func FuzzParseMap(f *testing.F) {
	f.Add("com86 map 2\nimage 1 0\nsymbol 0100 4 code main\nsymbol 0104 2 var score dw\nline 0100 2 data c.go:7")
	f.Add("MZ\r 00000H 00011H 00012H _TEXT CODE\r100 100 108 00000008 progbits .text\r")
	f.Add("   103   103  start.next\n 0002:0010  _main")
	f.Fuzz(func(t *testing.T, text string) {
		if symbols, err := disasm.ParseMap(text); err == nil {
			symbols.Describes([]byte(text))
			for _, symbol := range symbols.Symbols {
				assert.NotEmpty(t, symbols.Label(symbol.Address))
			}
		}
	})
}

func ExampleWriteSource() {
	if err := disasm.WriteSource(os.Stdout, []byte{0x40, 0x75, 0xFD, 0xC3}, nil); err != nil {
		fmt.Println(err)
	}
	// Output:
	//         cpu 8086
	//         org 0x100
	//
	// loc_0100:
	//         inc ax                                  ; 0100  40
	//         jne short loc_0100                      ; 0101  75FD
	//         ret                                     ; 0103  C3
}
