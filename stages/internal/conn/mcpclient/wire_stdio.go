package mcpclient

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/proc"
)

const (
	exitGrace = 500 * time.Millisecond // after its stdin closes
	killGrace = 2 * time.Second        // after SIGTERM
)

// A process is the wire to a stdio server. droptest owns it because the MCP library would hand it the whole
// environment, block on a full pipe, and leave its children running.
type process struct {
	cmd     *exec.Cmd
	stdin   *os.File
	writing sync.Mutex
	timeout time.Duration
	to      Receiver
	noise   tail // the end of stderr, and stdout lines that are not JSON

	exited chan struct{}
	closed atomic.Bool
	killed atomic.Bool // by someone else, as was seen on closing
}

// A processError says how a server ended, and what it last printed.
type processError string

func (e processError) Error() string { return string(e) }

// StartWire starts a stdio server. A write to it may block for as long as timeout.
func StartWire(cmd *exec.Cmd, timeout time.Duration, to Receiver) (Wire, error) {
	inRead, inWrite, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = inRead.Close() }()
	p := &process{cmd: cmd, stdin: inWrite, timeout: timeout, to: to, exited: make(chan struct{})}
	stdout, stdoutWriter := io.Pipe()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inRead, stdoutWriter, cmp.Or[io.Writer](cmd.Stderr, &p.noise)
	cmd.WaitDelay = exitGrace // a grandchild may hold the pipes open
	proc.Tether(cmd)
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, inWrite.Close())
	}
	go p.read(stdout)
	go func() {
		_ = cmd.Wait() // the status is read from ProcessState
		proc.Kill(cmd.Process)
		close(p.exited)
		_ = stdoutWriter.Close()
	}()
	return p, nil
}

// read passes on lines that may be messages. It drains stdout to the end, so the server never blocks on it.
func (p *process) read(stdout io.Reader) {
	lines := bufio.NewReaderSize(stdout, 64<<10)
	for goesOn := true; goesOn && !p.closed.Load(); {
		goesOn = p.readNext(lines)
	}
	go p.lose("it closed its output")
	_, _ = io.Copy(io.Discard, stdout)
}

// readNext acts on one line, and reports whether another may follow.
func (p *process) readNext(lines *bufio.Reader) bool {
	line, err := readLine(lines)
	to, survives := p.to.(survivor)
	switch text := bytes.TrimSpace(line); {
	case p.closed.Load():
	case errors.Is(err, errTooLong) && survives:
		to.tooLong(skim(line, lines))
		return true
	case errors.Is(err, errTooLong):
		fmt.Fprintf(&p.noise, "\ndroptest: %v", err)
	case bytes.HasPrefix(text, []byte("{")):
		p.to.Receive(text)
	default:
		_, _ = p.noise.Write(line)
	}
	return err == nil
}

func (p *process) lose(otherwise string) {
	words, _ := p.lastWords()
	p.to.Lost(processError(cmp.Or(words, otherwise)))
}

// Send gives up if the server has stopped reading.
func (p *process) Send(message []byte, _ func(error)) {
	p.writing.Lock()
	_ = p.stdin.SetWriteDeadline(time.Now().Add(p.timeout)) // not supported on Windows
	_, err := p.stdin.Write(append(slices.Clip(message), '\n'))
	p.writing.Unlock()
	if err != nil { // half a line may have gone, so nothing more can follow
		p.lose("it has stopped reading")
	}
}

func (p *process) Agreed(string) {}

// Close closes stdin so that the server can save its state, and then ends its whole process group.
func (p *process) Close() {
	p.closed.Store(true)
	_ = p.stdin.Close()
	if p.wait(exitGrace) {
		p.killed.Store(proc.Killed(p.cmd.ProcessState))
		return
	}
	proc.Terminate(p.cmd.Process)
	if !p.wait(killGrace) {
		proc.Kill(p.cmd.Process)
		p.wait(killGrace)
	}
}

func (p *process) wait(limit time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// lastWords says how the server ended, if it has, and what it printed.
func (p *process) lastWords() (account string, ended bool) {
	var words []string
	ended = p.wait(100 * time.Millisecond)
	if ended {
		words = append(words, fmt.Sprintf("it ended with %v", p.cmd.ProcessState))
	}
	if noise := p.noise.String(); noise != "" {
		words = append(words, "its last output: "+noise)
	}
	return strings.Join(words, "; "), ended
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data...)
	t.data = t.data[max(len(t.data)-8192, 0):]
	return len(data), nil
}

// String redacts before it cuts, so that no half of a secret is left.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := []rune(redact.Line(string(t.data), 8192))
	return string(text[max(len(text)-300, 0):])
}
