package dosbox

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"com86/dosbox/internal/launcher"
)

// link is a running DOSBox, and the two files through which its launcher is reached.
type link struct {
	ctx               context.Context
	process           *process
	commands, records *os.File
}

func connect(ctx context.Context, l launch) (*link, error) {
	p, err := l.start(ctx)
	if err != nil {
		return nil, err
	}
	commands, commandsErr := os.OpenFile(p.path(launcherFolder, launcher.CommandFile), os.O_WRONLY|os.O_APPEND, 0)
	records, err := os.Open(p.path(launcherFolder, launcher.RecordFile))
	return &link{ctx, p, commands, records}, errors.Join(commandsErr, err) // the caller closes it in any case
}

func (l *link) close() error {
	return errors.Join(l.commands.Close(), l.records.Close(), l.process.close())
}

// limit is a time-out that has started to run.
type limit struct {
	length time.Duration
	end    time.Time
}

func limitOf(length time.Duration) limit { return limit{length, time.Now().Add(length)} }

func (l limit) check() error {
	if time.Now().After(l.end) {
		return fmt.Errorf("time-out: in DOSBox, the program neither asked for input nor ended within %v", l.length)
	}
	return nil
}

// receive waits for the next record.
func (l *link) receive(within limit) (kind int, content []byte, err error) {
	var head [4]byte
	if err := l.read(head[:], within); err != nil {
		return 0, nil, err
	}
	content = make([]byte, binary.LittleEndian.Uint16(head[2:]))
	return int(binary.LittleEndian.Uint16(head[:])), content, l.read(content, within)
}

// read fills a slice from the file of records, which DOSBox is still writing.
func (l *link) read(into []byte, within limit) error {
	start := time.Now()
	for len(into) > 0 {
		if err := within.check(); err != nil {
			return err
		}
		n, err := l.records.Read(into)
		into = into[n:]
		if n > 0 {
			continue
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
		select {
		case <-l.process.ended:
			return l.process.endedEarly(l.ctx)
		case <-time.After(min(100*time.Microsecond+time.Since(start)/8, 5*time.Millisecond)):
		}
	}
	return nil
}
