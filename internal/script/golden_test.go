package script_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/result"
	"com86/internal/script"
	"com86/scenario"
)

// withGolden has the golden file want.txt.
func withGolden(content string, update bool) script.PlayOptions {
	return script.PlayOptions{Update: update, Written: &script.Written{Golden: map[string][]byte{"want.txt": []byte(content)}}}
}

func updating() script.PlayOptions {
	return script.PlayOptions{Update: true, Written: new(script.Written)}
}

func checking(updated script.PlayOptions) script.PlayOptions {
	return script.PlayOptions{Written: updated.Written}
}

func TestAnUpdateRecordsWhatACheckWaitsFor(t *testing.T) {
	for _, check := range []string{"expect screen want.txt", "expect output file want.txt"} {
		for _, options := range []script.PlayOptions{updating(), withGolden("other", true)} {
			for range 2 {
				require.NoError(t, playOn(t, prints(".", ".", "Done"), "s.scn", check, options))
				assert.True(t, bytes.HasPrefix(options.Written.Golden["want.txt"], []byte("..Done\n")), check)
				assert.Equal(t, 1, options.Written.Updates, "a file that passes is kept")
			}
			assert.Error(t, playOn(t, prints(".", "."), "s.scn", check, checking(options)))
		}
	}
}

func TestNowPinsAGoldenScreenToAMoment(t *testing.T) {
	const text = "expect screen want.txt now"
	options := updating()
	require.NoError(t, playOn(t, prints("a", "b"), "s.scn", text, options))
	assert.True(t, bytes.HasPrefix(options.Written.Golden["want.txt"], []byte("a\n")))
	assert.Error(t, playOn(t, prints("", "a"), "s.scn", text, checking(options)), "a tick late")
}

func TestAGoldenScreenNamesItsRow(t *testing.T) {
	const text = "expect screen want.txt"
	require.ErrorContains(t, play(t, newRecorder(), text), "--update writes it")
	screen := newRecorder().seen.Frame.Text()
	require.NoError(t, playOn(t, newRecorder(), "s.scn", text, withGolden(strings.ReplaceAll(screen, "\n", "  \n")+"\n", false)))
	assert.ErrorContains(t, playOn(t, newRecorder(), "s.scn", text, withGolden(strings.ReplaceAll(screen, "win", "won"), false)), "row 6 differs")
}

func TestGoldenOutputIsAllOfIt(t *testing.T) {
	const text = "expect output file want.txt"
	options := withGolden("a  \nb\nc\nd\n\n", false)
	require.NoError(t, playOn(t, prints("a\r\nb\r\n", "c\r\nd"), "s.scn", text, options))
	require.ErrorContains(t, playOn(t, prints("a\r\nb\r\nc\r\nd\r\n", "e"), "s.scn", text, options), "+    5  e")
	assert.ErrorContains(t, playOn(t, prints("a\r\nc\r\nD"), "s.scn", text, options),
		"- wanted, + found:\n       1  a\n  -       b\n       2  c\n  -       d\n  +    3  D\n")
}

func TestGoldenFilesAreExactUnlessText(t *testing.T) {
	const text = "expect file data/out.txt want.txt"
	options := updating()
	require.NoError(t, playOn(t, newRecorder(), "s.scn", text, options))
	assert.Equal(t, "one\r\ncaf\x82\r\n", string(options.Written.Golden["want.txt"]))
	require.NoError(t, playOn(t, newRecorder(), "s.scn", text, checking(options)))
	for golden, want := range map[string]string{
		"one\ncafé\n": "add `text` to the line", "two\r\ncaf\x82\r\n": "-       two", "one\x00": "wanted 6F 6E 65 00", "": "+    1  one",
	} {
		require.ErrorContains(t, playOn(t, newRecorder(), "s.scn", text, withGolden(golden, false)), want)
		err := playOn(t, newRecorder(), "s.scn", text+" text", withGolden(golden, false))
		assert.Equal(t, golden == "one\ncafé\n", err == nil, "%q as text", golden)
	}
	assert.ErrorContains(t, playOn(t, newRecorder(), "s.scn", "expect file NONE.TXT want.txt", updating()), "no file NONE.TXT")
}

func TestGoldenImagesSeeOnePixelAndThePalette(t *testing.T) {
	const text = "expect image won.png"
	r, options := newRecorder(), updating()
	r.seen.Frame = picture("", 0, 0, 0)
	require.NoError(t, playOn(t, r, "s.scn", text, options))
	options = checking(options)
	require.NoError(t, playOn(t, r, "s.scn", text, options))
	require.ErrorContains(t, playOn(t, newRecorder(), "s.scn", text, options), "is 320 by 200, but the screen is 640 by 400")

	r.seen.Frame.SetPixels(nil, []byte{0, 0, 1})
	require.ErrorContains(t, playOn(t, r, "s.scn", text, options), "64000 of 64000 pixels")

	r.seen.Frame = picture("", 319, 199, 1)
	var failure *result.Finding
	require.ErrorAs(t, playOn(t, r, "s.scn", text, options), &failure)
	assert.Equal(t, []scenario.Place{{Col: 39, Row: 24, IsPixel: true, X: 319, Y: 199}}, failure.Places)
}

func TestTwoLinesCannotWantDifferentThingsInOneFile(t *testing.T) {
	const text = "key a\nexpect screen want.txt now\nkey b\nexpect screen want.txt now"
	require.NoError(t, playOn(t, prints("a", ""), "s.scn", text, updating()), "agreeing is fine")
	assert.ErrorContains(t, playOn(t, prints("a", "b"), "s.scn", text, updating()), "this line and line 2 want different things")
}

func TestAScreenshotIsTheScreen(t *testing.T) {
	options := updating()
	require.NoError(t, playOn(t, newRecorder(), "s.scn", "expect running\nscreenshot won.png", options))
	shot, err := png.Decode(bytes.NewReader(options.Written.Pictures["won.png"]))
	require.NoError(t, err)
	assert.Equal(t, color.RGBA{0, 0, 0xAA, 0xFF}, shot.At(13*8, 6*16), "the blue behind a space")
}

func TestARecordingShowsEachScreenInTurn(t *testing.T) {
	m, options := prints("A", "B"), updating()
	m.future = append(m.future, func(m *inspectable) { m.seen.Frame = picture("", 0, 0, 63) })
	require.NoError(t, playOn(t, m, "s.scn", "record demo.gif\ntype \"ab\"\nkey c\nexpect mode 13h", options))
	animation, err := gif.DecodeAll(bytes.NewReader(options.Written.Pictures["demo.gif"]))
	require.NoError(t, err)
	assert.Equal(t, []int{60, 12, 60, 200}, animation.Delay)
	assert.True(t, animation.Image[2].Rect.In(image.Rect(8, 0, 16, 16)), "only the B is new")

	screen := image.NewRGBA(image.Rect(0, 0, 640, 400))
	for _, part := range animation.Image {
		draw.Draw(screen, part.Rect, part, part.Rect.Min, draw.Src)
	}
	assert.Equal(t, color.RGBA{0xFF, 0, 0, 0xFF}, screen.At(1, 1))
	assert.Equal(t, color.RGBA{A: 0xFF}, screen.At(12*8, 6*16), "the text has gone")
}

func TestARecordingHasALimit(t *testing.T) {
	m := newRecorder()
	for i := range 1300 {
		m.future = append(m.future, func(m *inspectable) { m.seen.Frame.Print(0, 0, fmt.Sprint(i), 7) })
	}
	err := play(t, m, "record a.gif\nexpect running\nkey"+strings.Repeat(" a", 1300))
	assert.ErrorContains(t, err, "s.scn:1: record a.gif\n  the screen changes more than 1200 times")
}
