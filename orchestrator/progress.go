package orchestrator

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
)

// A progress shows on stderr how a run is going.
type progress interface {
	event(e events.Event, fresh bool) // one that is not is from before a resume
	note(line string)                 // safe for concurrent use
	close()
}

func newProgress() progress {
	if cli.IsTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		return newLiveProgress()
	}
	return &plainProgress{}
}

// describe returns a line for an event that marks progress, or "".
func describe(e events.Event) string {
	switch e.Kind() {
	case events.KindCellDispatched:
		cell, _ := events.Data[events.Cell](e) // here and below, score reports a broken payload
		return "calibrate: starting " + cell.Target.Name
	case events.KindTargetCalibrated:
		c, _ := events.Data[events.TargetCalibrated](e)
		if c.Obstacle != nil {
			return "calibrate: " + string(c.Obstacle.Reason)
		}
		return fmt.Sprintf("calibrate: %s, %s, %s",
			cli.Count(len(c.Surface.Tools), "tool"), cli.Count(len(c.Stores), "read-back"), c.Status)
	case events.KindAttemptFinished:
		if a, _ := events.Data[events.Attempt](e); a.Side == events.Shipped {
			return describeAttempt(a)
		}
	case events.KindFindingValidated:
		v, _ := events.Data[events.FindingValidated](e)
		return fmt.Sprintf("validate: %s %s", v.Finding, v.Verdict)
	}
	return ""
}

// describeAttempt ends with what tells an attempt from the others of its class and tool.
func describeAttempt(a events.Attempt) string {
	result := strings.TrimSpace(fmt.Sprintf("%s %s", a.Outcome, a.Reason))
	which := strings.TrimSpace(a.Probe + " " + a.Verb)
	if a.Trial > 0 {
		which += fmt.Sprintf(", trial %d", a.Trial+1)
	}
	return fmt.Sprintf("scan: %s %s %s (%s)", a.Class, a.Tool, result, which)
}

type plainProgress struct{ mu sync.Mutex }

func (p *plainProgress) event(e events.Event, fresh bool) {
	if line := describe(e); line != "" && fresh {
		p.note(redact.Line(line, 200))
	}
}

func (p *plainProgress) note(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintln(os.Stderr, redact.Printable(line))
}

func (*plainProgress) close() {}

// A quietProgress shows only what the stages have to say, for one run among many.
type quietProgress struct{}

func (quietProgress) event(events.Event, bool) {}
func (quietProgress) note(line string)         { fmt.Fprintln(os.Stderr, redact.Printable(line)) }
func (quietProgress) close()                   {}

// A liveProgress is one bar, whose total grows as the scan plans attempts and finds cases to validate.
type liveProgress struct {
	display *mpb.Progress
	bar     *mpb.Bar
	total   int64
	latest  atomic.Value
	began   atomic.Pointer[time.Time] // when the scan had made its plan
	done    atomic.Int64              // since then
}

const barWidth = 20

func newLiveProgress() *liveProgress {
	p := &liveProgress{display: mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(barWidth)), total: 1}
	p.latest.Store("starting")
	latest := decor.Any(func(line decor.Statistics) string {
		return redact.Line(p.latest.Load().(string), max(line.AvailableWidth-barWidth-4, 10))
	})
	p.bar = p.display.AddBar(0, mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Spinner(nil, decor.WCSyncSpaceR), decor.Elapsed(decor.ET_STYLE_MMSS)),
		mpb.AppendDecorators(decor.CountersNoUnit("%d/%d "), decor.Any(p.estimate), latest))
	p.bar.SetTotal(p.total, false)
	return p
}

func (p *liveProgress) event(e events.Event, fresh bool) {
	switch e.Kind() {
	case events.KindScanPlanned:
		planned, _ := events.Data[events.ScanPlanned](e) // score reports a broken payload
		p.total += int64(len(planned.Attempts))
		p.began.Store(new(time.Now()))
	case events.KindExploitFound:
		p.total++
	}
	p.bar.SetTotal(p.total, false)
	if line := describe(e); line != "" {
		p.latest.Store(line)
		if e.Kind() != events.KindCellDispatched {
			p.bar.Increment()
		}
		if fresh && p.began.Load() != nil {
			p.done.Add(1)
		}
	}
}

// estimate takes the work that is left to go at the pace so far.
func (p *liveProgress) estimate(bar decor.Statistics) string {
	if p.done.Load() == 0 {
		return ""
	}
	left := time.Since(*p.began.Load()) * time.Duration(bar.Total-bar.Current) / time.Duration(p.done.Load())
	return fmt.Sprintf("about %v left  ", max(left.Round(time.Second), time.Second))
}

func (p *liveProgress) note(line string) {
	if _, err := fmt.Fprintln(p.display, redact.Printable(line)); err != nil {
		fmt.Fprintln(os.Stderr, redact.Printable(line))
	}
}

func (p *liveProgress) close() {
	p.bar.Abort(true)
	p.display.Wait()
}
