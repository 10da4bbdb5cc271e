package dosbox_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/dosbox"
	"com86/emu"
	"com86/internal/script"
	"com86/internal/testkit"
	"com86/scenario"
)

const enterGraphics = "mov ax, 13h | int 10h | mov ax, 0A000h | mov es, ax |"

func TestPicturesAgreeWithDOSBox(t *testing.T) {
	for name, program := range map[string]string{
		"pixels and text": `xor di, di | mov cx, 64000 | next: mov ax, di | xor al, ah | stosb | loop next
			call21 0900h, 0, 0, text | mov ax, 0E01h | mov bx, 2Ch | int 10h | jmp $ | text: db "Hello", 0DBh, 0E1h, "$"`,
		"a palette by OUTSB, and a mask": `cpu 186 | mov dx, 3C8h | mov al, 9 | out dx, al | inc dx | mov si, colours | mov cx, 6 | rep outsb
			cs outsb | outsb | outsb | mov dx, 3C6h | mov al, 0Fh | out dx, al | jmp $ | colours: db 1, 2, 3, 4, 5, 6, 7, 8, 9`,
		"a start address that wraps": `mov word [es:0], 0F0Fh | mov word [es:0FFFEh], 0404h | mov dx, 3D4h | mov ax, 200Ch | out dx, ax | jmp $`,
		"a pause in the middle of a colour": `mov dx, 3C8h | mov al, 5 | out dx, al | inc dx | mov al, 11 | out dx, al
			mov ah, 0 | int 16h | mov al, 22 | times 5 out dx, al | jmp $`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			image := assemble(t, enterGraphics+program)
			machine, err := emu.New(t.Context(), image, emu.Options{Setup: scenario.Setup{CPU: "186"}})
			require.NoError(t, err)
			session := start(t, image, dosbox.Options{})
			typeText(t, machine, "a")
			typeText(t, session, "a")
			require.Len(t, session.Observe().Frame.Pixels, 320*200)
			assert.Nil(t, script.Compare(session.Observe(), machine.Observe()))
		})
	}
}

// The pauses are DOSBox's time to draw frames, which goes by the wall clock.
func TestAPictureIsWholeAfterAMomentOfText(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	session := start(t, assemble(t, `again: call21 0800h |`+enterGraphics+`xor di, di | mov cx, 320 | mov al, 1 | rep stosb
		call21 0800h | mov ax, 3 | int 10h | jmp again`), dosbox.Options{})
	for round := range 300 {
		typeText(t, session, "g")
		time.Sleep(15 * time.Millisecond)
		sendAll(t, session, scenario.Resume())
		require.Equal(t, 320, strings.Count(session.Observe().Frame.Pixels, "\x01"), "round %d", round)
		typeText(t, session, "t")
		time.Sleep(time.Duration(round%8) * time.Millisecond)
	}
}

func TestBorderPointerAndTime(t *testing.T) {
	t.Parallel()
	session := start(t, assemble(t, `mov ax, 0B00h | mov bx, 0Ch | int 10h | mov ax, 7 | mov cx, 8 | mov dx, 100 | int 33h
		call21 0800h | hlt | hlt | hlt | mov bp, bell | mov ax, 1300h | mov cx, 1 | int 10h | call21 0800h | bell: db 7`), dosbox.Options{})
	typeText(t, session, "a")
	o := session.Observe()
	assert.EqualValues(t, 0x0C, o.Frame.Border)
	assert.Equal(t, scenario.Pointer{X: 100, Y: 100, Left: 8, Right: 100, Bottom: 199}, o.Pointer)
	assert.Equal(t, []int{3, 1}, []int{o.Elapsed, o.Bells})
	sendAll(t, session, scenario.Wait(7))
	assert.Equal(t, []int{7, 0}, []int{o.Elapsed, o.Bells})
}
