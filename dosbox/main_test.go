package dosbox_test

import (
	"flag"
	"testing"
)

// TestMain runs more tests at once than there are cores, unless -parallel is given. DOSBox
// starts by spinning for 0.6 s of wall time, which costs no more for a dozen than for one.
func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	m.Run()
}
