package buildleg

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/proc"
	"github.com/droptest/droptest/stages/internal/casefile"
)

// How long the process may take to clean up after an interrupt.
const cleanUpLimit = 20 * time.Second

// A Process is another process of this executable, which knows a case only from its file. It starts when it is first
// needed, and keeps its launch from one case to the next. The zero value is ready, and safe for concurrent use.
type Process struct {
	mu      sync.Mutex
	cmd     *exec.Cmd // nil while none runs
	stop    context.CancelFunc
	stdin   io.WriteCloser
	results *json.Decoder
	stderr  bytes.Buffer
	left    []events.Leftover
}

func (p *Process) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	life, stop := context.WithCancel(context.Background())
	cmd := exec.CommandContext(life, self, "build-leg")
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	p.stderr.Reset()
	cmd.Stderr, cmd.WaitDelay = &p.stderr, cleanUpLimit
	cmd.Cancel = func() error {
		proc.Terminate(cmd.Process)
		return stdin.Close()
	}
	proc.Tether(cmd)
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		stop()
		return err
	}
	p.cmd, p.stop, p.stdin, p.results = cmd, stop, stdin, json.NewDecoder(stdout)
	return nil
}

// send passes a request on, without its case.
func (p *Process) send(request Request) error {
	if p.cmd == nil {
		if err := p.start(); err != nil {
			return err
		}
	}
	request.Exploit.Case = events.Case{}
	return json.NewEncoder(p.stdin).Encode(request)
}

// Drive writes the request's case to a file, and returns the leg that the process makes of it.
func (p *Process) Drive(ctx context.Context, request Request) (events.Leg, error) {
	dir, err := os.MkdirTemp("", "droptest-case-")
	if err != nil {
		return events.Leg{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	request.Path = filepath.Join(dir, "case.yaml")
	if err := casefile.Write(request.Path, request.Exploit.Case); err != nil {
		return events.Leg{}, err
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	var result Result
	if err = p.send(request); p.cmd == nil {
		return events.Leg{}, err
	}
	spare := context.AfterFunc(ctx, p.stop)
	if err == nil {
		err = p.results.Decode(&result)
	}
	if wasSpared := spare(); err == nil && wasSpared && !result.Interrupted {
		return result.Leg, nil
	}
	state := p.end()
	switch {
	case ctx.Err() != nil:
		return result.Leg, ctx.Err()
	case result.Interrupted, stoppedFromOutside(state):
		return result.Leg, cli.Interrupted // as if the stage itself had been, which is then started again
	}
	return result.Leg, fmt.Errorf("the build leg of %s: %w: %s", request.Exploit.Case.ID, err, p.stderr.Bytes())
}

// Close ends the process, and returns what it has left on the target.
func (p *Process) Close() []events.Leftover {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cmd != nil {
		p.end()
	}
	return p.left
}

func (p *Process) end() *os.ProcessState {
	_ = p.stdin.Close()
	var last Result
	_ = p.results.Decode(&last) // the journal has what a process that died has left
	p.left = append(p.left, last.Left...)
	_ = p.cmd.Wait() // its state says how it ended
	p.stop()
	state := p.cmd.ProcessState
	p.cmd = nil
	return state
}

func stoppedFromOutside(state *os.ProcessState) bool {
	if state == nil {
		return false
	}
	return proc.Killed(state) || state.ExitCode() == int(cli.Interrupted)
}
