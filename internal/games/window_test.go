package games_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"com86/asm"
	"com86/dosbox"
	"com86/emu"
	"com86/internal/games"
	"com86/internal/testkit"
	"com86/scenario"
)

// window is DOSBox on a private X server, with the interpreter beside it to say
// what it should show.
type window struct {
	*testing.T
	framebuffer string
	reference   *emu.Machine
}

// DOSBox shows a text screen at 640 by 400 pixels.
const charWidth, charHeight = 8, 16

func openWindow(t *testing.T, built *asm.Program) (w *window, closed <-chan error) {
	testkit.Need(t, "dosbox", "Xvfb", "xdotool")
	dir := t.TempDir()
	server := exec.CommandContext(context.WithoutCancel(t.Context()), "Xvfb", "-displayfd", "1", "-screen", "0", "640x400x24", "-nolisten", "tcp", "-noreset", "-fbdir", dir)
	output, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		require.NoError(t, server.Process.Signal(os.Interrupt))
		_ = server.Wait()
	})
	display, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(display))
	t.Setenv("SDL_VIDEODRIVER", "x11")
	t.Setenv("SDL_AUDIODRIVER", "dummy")

	w = &window{T: t, framebuffer: filepath.Join(dir, "Xvfb_screen0")}
	w.reference, err = emu.New(t.Context(), built.Image, emu.Options{})
	require.NoError(t, err)
	result, ended := make(chan error, 1), make(chan struct{})
	go func() {
		defer close(ended)
		result <- dosbox.Play(t.Context(), built.Image, dosbox.Options{})
	}()
	t.Cleanup(func() { <-ended })
	w.follow(scenario.Resume())
	return w, result
}

func (w *window) xdotool(args ...string) {
	output, err := exec.CommandContext(w.Context(), "xdotool", args...).CombinedOutput()
	require.NoError(w, err, "%s", output)
}

// picture reads the X server's frame buffer, whose pixels end its XWD file.
func (w *window) picture() *image.RGBA {
	data, err := os.ReadFile(w.framebuffer)
	require.NoError(w, err)
	picture := image.NewRGBA(image.Rect(0, 0, scenario.Cols*charWidth, scenario.Rows*charHeight))
	pixels := data[len(data)-len(picture.Pix):]
	for i := 0; i < len(pixels); i += 4 {
		copy(picture.Pix[i:], []byte{pixels[i+2], pixels[i+1], pixels[i], 0xFF})
	}
	return picture
}

// mismatch finds a character whose pixels are not in the frame's colours for it,
// or which lacks ink, or has some where there should be none.
func mismatch(picture *image.RGBA, frame *scenario.Frame) string {
	near := func(a, b color.RGBA) bool {
		return max(a.R, b.R)-min(a.R, b.R) < 8 && max(a.G, b.G)-min(a.G, b.G) < 8 && max(a.B, b.B)-min(a.B, b.B) < 8
	}
	for row := range scenario.Rows - 1 { // the pointer is parked in the last
		for col := range scenario.Cols {
			char, attribute := frame.At(col, row)
			ink, paper := 0, 0
			for i := range charWidth * charHeight {
				switch pixel := picture.RGBAAt(col*charWidth+i%charWidth, row*charHeight+i/charWidth); {
				case near(pixel, scenario.TextPalette[attribute>>4]):
					paper++
				case near(pixel, scenario.TextPalette[attribute&15]):
					ink++
				}
			}
			if ink+paper < charWidth*charHeight || (ink == 0) != (char == ' ') {
				return fmt.Sprintf("column %d, row %d does not look like %q in %02X", col, row, scenario.Glyph(char), attribute)
			}
		}
	}
	return ""
}

// follow gives the interpreter an event, and waits until the window looks as it
// does under one of several clocks: DOSBox's is real, and decides random draws.
func (w *window) follow(event scenario.Event) {
	before := w.reference.Snapshot()
	for deadline := time.Now().Add(20 * time.Second); ; {
		// The pointer inverts the character under it, and follows only movement.
		w.xdotool("mousemove", "620", "390", "mousemove", "630", "390", "sleep", "0.05")
		var problem string
		picture := w.picture()
		for clock := range uint32(20) {
			w.reference.Restore(before)
			if event.Kind != scenario.WaitEvent {
				require.NoError(w, w.reference.Send(scenario.SetClock(clock)))
			}
			require.NoError(w, w.reference.Send(event))
			if problem = mismatch(picture, &w.reference.Observe().Frame); problem == "" {
				return
			}
		}
		require.True(w, time.Now().Before(deadline), "after %v: %s", event, problem)
	}
}

func (w *window) key(char byte) {
	w.xdotool("key", string(char))
	w.follow(scenario.Press(scenario.KeyFor(char)))
}

func (w *window) click(col, row int) {
	x := (col*charWidth + charWidth/2) * 8 / 9 // DOSBox scales the mouse as if characters were nine pixels wide
	w.xdotool("mousemove", fmt.Sprint(x), fmt.Sprint(row*charHeight+charHeight/2), "sleep", "0.1",
		"click", "1", "sleep", "0.1")
	w.follow(scenario.Click(col, row))
}

// expect checks the status, and saves a screenshot if COM86_SCREENSHOTS names a folder.
func (w *window) expect(status, screenshot string) {
	require.Contains(w, w.reference.Observe().Frame.Text(), status)
	if dir := os.Getenv("COM86_SCREENSHOTS"); dir != "" && screenshot != "" {
		var file bytes.Buffer
		require.NoError(w, png.Encode(&file, w.picture()))
		testkit.WriteFile(w, dir, screenshot, file.Bytes())
	}
}

var realPlays = map[string]func(w *window){
	"tictac": func(w *window) {
		w.key('2')
		w.click(14, 8)
		w.expect("I win", "tictac.png")
		w.click(23, 6)
		w.click(12, 6)
		w.key('3')
		w.click(10, 6)
		w.key('8')
		w.expect("Draw", "")
	},
	"casual": func(w *window) {
		w.click(60, 19)
		w.key('1')
		w.click(28, 5)
		w.key('9')
		w.expect("I win", "casual.png")
	},
	"duel": func(w *window) {
		w.key('1')
		w.click(28, 11)
		w.key('2')
		w.click(41, 5)
		w.key('9')
		w.key('7')
		w.expect("Yellow wins", "duel.png")
		w.follow(scenario.Wait(55))
		w.expect("Yellow to move", "")
	},
	"slide": func(w *window) {
		// Where the machine has put its pieces is up to the real clock.
		for turn := range 3 {
			frame := &w.reference.Observe().Frame
			for _, cell := range []int{4, 0, 8, 2, 6, 1} {
				col, row := 15+cell%3*13, 5+cell/3*6
				if char, _ := frame.At(col, row); char != byte('1'+cell) {
					continue
				} else if turn == 1 {
					w.click(col, row)
				} else {
					w.key(char)
				}
				break
			}
		}
		w.expect("SLIDE", "slide.png")
	},
}

func TestRealKeysAndClicks(t *testing.T) {
	eachGame(t, func(t *testing.T, game games.Game, built *asm.Program) {
		if game.Name != "tictac" {
			testkit.Slow(t)
		}
		w, closed := openWindow(t, built)
		realPlays[game.Name](w)
		w.xdotool("key", "Escape")
		select {
		case err := <-closed:
			require.NoError(t, err)
		case <-time.After(30 * time.Second):
			t.Fatal("Esc did not end the game")
		}
	})
}
