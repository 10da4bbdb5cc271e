package debugger

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"com86/emu"
	"com86/scenario"
)

// workloads are the bodies of a loop, with about how many steps each takes.
var workloads = []struct {
	name, body string
	steps      int
}{
	{"arithmetic", "mov cx, 16384|inner: add ax, cx|xor bx, ax|shr bx, 1|loop inner", 4 << 14},
	{"calls", "mov cx, 16384|inner: call routine|loop inner", 6 << 14},
	{"rewrite64K", "mov cx, 32768|inner: inc ax|stosw|loop inner|inc ax", 3 << 15},
	{"fill64K", "mov cx, 32768|inc ax|rep stosw", 1 << 15},
}

func workload(b *testing.B, body string, rounds int) job {
	return build(b, fmt.Sprintf(`mov ax, 4000h|mov es, ax|mov bp, %d|outer: %s|dec bp|jnz outer|done: ret
		routine: push ax|add [sum], cx|pop ax|ret|align 256|sum: dw 0`, rounds, body), "")
}

// BenchmarkContinue reports the speed of `continue` to a breakpoint, as a share of `run`'s.
func BenchmarkContinue(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			target := workload(b, w.body, 200_000_000/w.steps)
			var plain, debugged time.Duration
			for b.Loop() {
				machine, err := target.Start(b.Context(), emu.Options{})
				require.NoError(b, err)
				d := open(b, target)
				d.breakAt("done")
				start := time.Now()
				require.NoError(b, machine.Send(scenario.Resume()))
				plain += time.Since(start)
				start = time.Now()
				require.Len(b, d.Continue(b.Context()).Hits, 1)
				debugged += time.Since(start)
			}
			b.ReportMetric(plain.Seconds()/debugged.Seconds(), "of-run's-speed")
		})
	}
}

// BenchmarkBack times `back` after 1,000 million steps. It also reports the first, which has
// no checkpoint near it, and all the memory that the process has taken from the system.
func BenchmarkBack(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			d := open(b, workload(b, w.body, 1+1_000_000_000/w.steps))
			require.Equal(b, Exited, d.Continue(b.Context()).Reason)
			require.GreaterOrEqual(b, d.machine.Position(), uint64(1_000_000_000))
			start := time.Now()
			must(d.Back(b.Context(), 1))
			first := time.Since(start)
			for b.Loop() {
				must(d.Back(b.Context(), 1))
			}
			b.ReportMetric(first.Seconds()*1000, "first-ms")
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/(1<<20), "MiB")
		})
	}
}

// BenchmarkCommands shows that a command costs no more for those that came before it.
func BenchmarkCommands(b *testing.B) {
	commands := map[string]func(*Debugger){
		"step":     func(d *Debugger) { d.Step(b.Context(), 1) },
		"next":     func(d *Debugger) { d.Next(b.Context(), 1) },
		"continue": func(d *Debugger) { d.Continue(b.Context()) },
		"back":     func(d *Debugger) { d.Step(b.Context(), 2); must(d.Back(b.Context(), 1)) },
		"stack":    func(d *Debugger) { d.Step(b.Context(), 1); must(d.Stack(b.Context())) },
	}
	target := workload(b, workloads[1].body, 100)
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		for _, count := range []int{2000, 20_000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					d := open(b, target)
					d.breakAt("routine")
					for range count {
						commands[name](d)
					}
				}
			})
		}
	}
}
