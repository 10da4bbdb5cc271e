package conform_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/conform"
)

func TestADialogueThatScrollsCloses(t *testing.T) {
	const dialogue = `ask: mov dx, prompt / mov ah, 9 / int 21h / mov ah, 1 / int 21h / %s / jne ask / ret
	prompt:	db 13, 10, "Again? $"`
	report := pair{dialogue, "cmp al, 'n'", "sub al, 'n'"}.compare(t, conform.SearchOptions{})
	assert.Equal(t, conform.Proved, report.Verdict, report.Unclosed)
	assert.Equal(t, conform.Proved, huntSource(t, fmt.Sprintf(dialogue, "cmp al, 'n'"), conform.SearchOptions{}).Verdict)
}

func TestScratchDoesNotKeepStatesApart(t *testing.T) {
	const remembers = "ask: " + awaitKey + "mov [latest], ax / mov cl, 3 / mov si, ax / rol si, cl / jmp ask / latest: dw 0"
	report := huntSource(t, remembers, conform.SearchOptions{MaxInputs: 100_000})
	assert.Equal(t, conform.Proved, report.Verdict, report.Unclosed)
	assert.Less(t, report.States, 10, "and not one for each key")
}

// stores each swap two bits of AL with those that a register, a variable, the screen or the cursor has kept.
var stores = []string{
	"xchg al, bl", "xchg al, bh", "xchg ax, bp", "xchg al, [cell]", "xchg al, [es:0] / xchg al, [es:2] / xchg al, [es:4] / and al, 3",
	"push ax / mov ah, 3 / push bx / xor bx, bx / int 10h / pop bx / pop ax / xchg al, dl / push ax / push bx / xor bx, bx / mov ah, 2 / int 10h / pop bx / pop ax",
}

// overwrites make a store hold nothing from one key to the next.
var overwrites = []string{"mov bl, al", "mov bh, al", "mov bp, ax", "mov [cell], al", "mov [es:0], al", "inc ax / and al, 3"}

func TestAStateThatLeavesThingsOutHasTheSameVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(21, 2))
	pieces := slices.Concat(stores, overwrites)
	// Each key also leaves itself in SI, which nothing reads.
	subject := func(code []string, then string) conform.Subject {
		return subjectOf(t, inText+"xor bx, bx / xor bp, bp / ask: "+awaitKey+"mov si, ax / and ax, 3 / mov di, ax / "+
			strings.Join(code, " / ")+" / mov ah, 0 / "+then+" / jmp ask / cell: db 0")
	}
	// What the stores give back must be rare together with the key, or the first key would show it.
	const crashes, rings = "xchg ax, di / mov ah, al / xor ax, di / xor ax, 0102h / mov cx, ax / cwd / div cx", "xor ax, di / cmp al, 3 / jne ask / mov ax, 0E07h / int 10h"
	var sound, faulty, smaller int
	for n := range 36 {
		older := []string{pieces[n%len(pieces)]}
		for range n / len(pieces) {
			older = append(older, pieces[random.IntN(len(pieces))])
		}
		newer := slices.Insert(slices.Clone(older), random.IntN(len(older)+1), pieces[random.IntN(len(pieces))])
		for _, subjects := range [][]conform.Subject{{subject(older, crashes)}, {subject(older, rings), subject(newer, rings)}} {
			options := conform.SearchOptions{Keys: keysOf("01234567")}
			whole, err := conform.Close(t.Context(), options, 0, subjects...)
			require.NoError(t, err)
			require.True(t, whole.Closed)
			part, err := conform.Close(t.Context(), options, max(whole.States/2, 4), subjects...)
			require.NoError(t, err)
			if part.Closed {
				assert.Equal(t, whole.Faulty, part.Faulty, "%q %q", older, newer)
			}
			if whole.Faulty {
				faulty++
			} else if sound++; part.Closed && part.States < whole.States {
				smaller++
			}
		}
	}
	assert.Greater(t, min(sound, faulty, smaller), 10, "too few of some kind for the test to mean much")
}
