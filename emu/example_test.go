package emu_test

import (
	"context"
	"fmt"

	"com86/emu"
	"com86/scenario"
)

func Example() {
	echo := []byte{0xB4, 0x01, 0xCD, 0x21, 0xB4, 0x4C, 0xCD, 0x21} // read a key, and exit with it
	machine, err := emu.New(context.Background(), echo, emu.Options{})
	if err == nil {
		err = machine.Send(scenario.Press(scenario.KeyFor('A')))
	}
	if err != nil {
		fmt.Println(err)
		return
	}
	seen := machine.Observe()
	fmt.Print(seen.Frame.Text(), seen.State, " with ", seen.ExitCode)
	// Output:
	// A
	// finished with 65
}
