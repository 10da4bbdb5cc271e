package dosbox

import (
	"context"
	"errors"
	"os"

	. "com86/asm"
	"com86/scenario"
)

const startedFile = "STARTED"

// Play runs a program in a DOSBox window, until it ends or the window is closed.
func Play(ctx context.Context, image []byte, args []string) error {
	tail, err := scenario.CommandTail(args)
	if err != nil {
		return err
	}
	starter, err := buildStarter(tail)
	if err != nil {
		return err
	}
	p, err := launch(ctx, windowConfig, launcherFile, map[string][]byte{launcherFile: starter, programFile: image})
	if err != nil {
		return err
	}
	<-p.ended
	if _, statErr := os.Stat(p.path(startedFile)); statErr != nil || ctx.Err() != nil {
		err = p.endedEarly(ctx)
	}
	return errors.Join(err, p.close())
}

// buildStarter assembles a program that leaves a sign of life and then runs the
// user's, so that the arguments never pass through DOSBox's shell.
func buildStarter(tail []byte) ([]byte, error) {
	a := New()
	a.ByteArray("stack", stackSize)
	a.ByteVar("end")
	a.Mov(DX, "started_name")
	a.Xor(CX, CX)
	a.Mov(AH, 0x3C)
	a.Int(0x21)
	a.Xchg(AX, BX)
	a.Mov(AH, 0x3E)
	a.Int(0x21)
	prepareExec(a)
	a.Mov(DX, "program_name")
	a.Mov(BX, "exec_block")
	a.Mov(AX, 0x4B00)
	a.Int(0x21)
	a.Mov(AX, 0x4C00)
	a.Int(0x21)
	a.Label("started_name")
	a.Db(startedFile, 0)
	execData(a, tail)
	program, err := a.Assemble()
	if err != nil {
		return nil, err
	}
	return program.Image, nil
}
