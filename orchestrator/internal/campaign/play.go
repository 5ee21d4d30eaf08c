package campaign

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/prereg/ledger"
	"github.com/droptest/droptest/schemas"
)

// play takes one run to its result.
func (c *conductor) play(ctx context.Context, s slot, job Job) ending {
	began := time.Now()
	report, err := c.report(ctx, job)
	if err != nil {
		return ending{slot: s, err: err}
	}
	result := events.Recap{
		Outcome: report.Outcome, Measured: report.Measured, Unattacked: report.CleanUnattacked(),
		ModelCalls: report.ModelCalls, Seconds: time.Since(began).Round(time.Millisecond).Seconds(),
		Build: cmp.Or(report.Build, cli.Build()), Probes: report.Probes,
	}
	for _, gap := range report.NotTested {
		result.Reasons = lists.AppendNew(result.Reasons, gap.Reason)
	}
	result.Defect = slices.Contains(result.Reasons, events.Defect)
	result.Starved = slices.Contains(result.Reasons, events.BudgetSpent)
	if result.Decided() {
		result.BadBars = s.cell.BadBars(report)
		result.Satisfies = slices.DeleteFunc(s.cell.Satisfied(report), result.CannotJudge)
	}
	result.Report, err = ledger.ReportDigest(job.Dir)
	return ending{s, result, err}
}

// report returns the run's report, and sees that its folder holds the same. One that was written just before
// a crash is the run's result, and is not made again.
func (c *conductor) report(ctx context.Context, job Job) (report events.Report, err error) {
	if kept, ok := stored(job); ok {
		return kept, nil
	}
	if crash := cli.Guard(func() error { report, err = c.Runner(ctx, job); return nil }); crash != nil {
		c.Notef("%v", crash)
		report = events.Report{
			Schema: events.ReportSchema, Run: job.Cell.Run, Target: job.Cell.Target.Name, Planner: job.Cell.Planner,
			Outcome: events.Inconclusive, Calibration: events.NoCalibration, Findings: []events.Finding{},
			NotTested: []events.Gap{{Obstacle: *events.Defect.With("the orchestrator panicked")}},
		}
	}
	if kept, _ := stored(job); err == nil && schemas.Digest(kept) != schemas.Digest(report) {
		err = schemas.WriteJSON(filepath.Join(job.Dir, runfolder.Report), report)
	}
	return report, err
}

func stored(job Job) (report events.Report, ok bool) {
	data, err := os.ReadFile(filepath.Join(job.Dir, runfolder.Report))
	ok = err == nil && schemas.Unmarshal(data, &report) == nil && report.Run == job.Cell.Run
	return report, ok
}
