package script_test

import (
	"fmt"
	"testing"

	"com86/internal/script"

	"github.com/stretchr/testify/assert"
)

func TestTheScreenHoldsThePicturesOfControlCodes(t *testing.T) {
	for _, picture := range "•◘○◙♪" {
		text := fmt.Sprintf("A%cB", picture)
		shows, lacks := newRecorder(), newRecorder()
		shows.seen.Frame.Print(0, 0, text, 7)
		lacks.seen.Frame.Print(0, 0, "A", 7)
		lacks.seen.Frame.Print(0, 1, "B", 7)
		for _, check := range []string{"expect", "expect line", "expect at 0 0"} {
			line := check + ` "` + text + `"`
			assert.NoError(t, play(t, shows, line), line)
			assert.Error(t, play(t, lacks, line), line)
		}
		absent := `expect not "` + text + `"`
		assert.ErrorContains(t, play(t, shows, absent), "is on the screen", absent)
		assert.NoError(t, play(t, lacks, absent), absent)
	}
}

func TestInTheOutputAPictureIsItsControlCode(t *testing.T) {
	assert.NoError(t, play(t, newInspectable("A\tB\r\nC"), `expect output "A○B◙C"`))
	for _, picture := range "•◘♪" {
		_, err := script.Parse("test.scn", fmt.Sprintf(`expect output not "%c"`, picture))
		assert.ErrorContains(t, err, "no character to find")
	}
}
