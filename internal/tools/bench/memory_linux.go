package main

import (
	"fmt"
	"os"
	"syscall"
)

func peakMemory(process *os.ProcessState) string {
	return fmt.Sprintf("%d MiB", process.SysUsage().(*syscall.Rusage).Maxrss/1024)
}
