//go:build bench

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A cost is what a command took, in seconds. Own, server and model are CPU time, and do not overlap.
type cost struct {
	wall, own, server, model float64
	launches, calls          int // calls are counted only by this program's own servers
}

func (c cost) String() string {
	text := fmt.Sprintf("%.2f s of wall time; CPU: own %.2f s, model and bench %.2f s, server %.2f s in %d launches",
		c.wall, c.own, c.model, c.server, c.launches)
	if c.calls > 0 {
		text += fmt.Sprintf(" and %d calls", c.calls)
	}
	return text
}

// serverName is what every server's process is called: install.sh makes the links.
const serverName = "bench-server"

// A server finds the server log in logVariable, and may add a callLine to it for each tool call.
const logVariable, callLine = "BENCH_LOG", "call"

// timed returns a command line that runs a server, and logs its launch and then its CPU time. The shell outlasts
// a polite signal to do so. If it is killed, the server falls to this process, and reap counts it.
func (b *bench) timed(server ...string) []string {
	script := `trap : TERM INT HUP; echo launch >>"$0"; ` +
		logVariable + `="$0" "$@"; status=$?; times >>"$0"; exit $status`
	return append([]string{"/bin/bash", "--norc", "-c", script, b.serverLog()}, server...)
}

func (b *bench) serverLog() string { return filepath.Join(b.work, "server-times") }

// environment has none of the user's keys, and a home of its own.
func (b *bench) environment() []string {
	return []string{"HOME=" + b.work, "LANG=C.UTF-8", "DROPTEST_PROFILE=" + os.Getenv("DROPTEST_PROFILE"),
		"PATH=" + strings.Join([]string{b.path("bin"), b.path("node22", "bin"), b.work, os.Getenv("PATH")}, ":")}
}

// meter runs a command to its end, and returns the cost of its whole tree. Any other exit status is an error.
func (b *bench) meter(env []string, status int, argv ...string) (cost, error) {
	log, err := os.Create(b.fresh(filepath.Base(argv[0]) + ".log"))
	if err != nil {
		return cost{}, err
	}
	defer func() { _ = log.Close() }()
	if err := os.WriteFile(b.serverLog(), nil, 0o600); err != nil {
		return cost{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = b.work, append(b.environment(), env...), log, log

	start, self, children := time.Now(), cpu(unix.RUSAGE_SELF), cpu(unix.RUSAGE_CHILDREN)
	err = cmd.Run()
	c := cost{wall: time.Since(start).Seconds(), model: cpu(unix.RUSAGE_SELF) - self}
	orphaned, reapErr := reap()
	if cmd.ProcessState.ExitCode() != status {
		cause := cmp.Or(err, errors.New("exit status 0"))
		return c, fmt.Errorf("%s: want exit %d: %w; see %s", filepath.Base(argv[0]), status, cause, log.Name())
	}
	times, err := os.ReadFile(b.serverLog())
	c.launches, c.calls = strings.Count(string(times), "launch"), strings.Count(string(times), callLine)
	c.server = orphaned
	for field := range strings.FieldsSeq(string(times)) {
		if d, err := time.ParseDuration(field); err == nil {
			c.server += d.Seconds()
		}
	}
	c.own = cpu(unix.RUSAGE_CHILDREN) - children - c.server
	return c, errors.Join(err, reapErr)
}

func cpu(who int) float64 {
	var usage unix.Rusage
	_ = unix.Getrusage(who, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// adoptOrphans makes a process that outlives its parent fall to this one, so that its CPU time is not lost.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// reap waits for the processes that a command left, and returns the CPU time of the servers among them.
func reap() (server float64, err error) {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		left := childrenOf(os.Getpid())
		if len(left) == 0 {
			return server, nil
		}
		for _, p := range left {
			before := cpu(unix.RUSAGE_CHILDREN)
			if _, err := syscall.Wait4(p.pid, nil, syscall.WNOHANG, nil); err != nil {
				return server, err
			}
			if p.name == serverName || p.name == "bash" {
				server += cpu(unix.RUSAGE_CHILDREN) - before
			}
		}
	}
	return server, fmt.Errorf("processes were left running: %v", childrenOf(os.Getpid()))
}

// middle runs a measurement n times, and returns the one with the median wall time.
func middle(n int, measure func() (cost, error)) (cost, error) {
	costs := make([]cost, n)
	for i := range costs {
		var err error
		if costs[i], err = measure(); err != nil {
			return cost{}, err
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[n/2], nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
