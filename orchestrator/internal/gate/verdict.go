package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lists"
)

// Judge holds a run and the committed cases to the gate. The arguments give `droptest test` the run's target.
func (g *Gate) Judge(ctx context.Context, r *Run, targetArgs []string) error {
	results, err := g.drive(ctx, targetArgs)
	if err != nil {
		return err
	}
	if g.baseline != nil {
		g.newGaps = g.baseline.newGaps(r)
	} else {
		g.newGaps = g.excusedGaps(r)
	}
	v := g.verdict(r, results)
	cli.Print(os.Stdout, v.lines)
	return v.err()
}

// A verdict lists what stands between a run and a green gate.
type verdict struct {
	lines             events.Lines
	failed, undecided int
}

// fail records a fault, with how to resolve it. One that is not firm leaves the gate undecided.
func (v *verdict) fail(firm bool, what, resolve string) {
	if firm {
		v.failed++
		v.lines.Addf(events.Bad, "%s", what)
	} else {
		v.undecided++
		v.lines.Addf(events.Unsure, "%s", what)
	}
	v.lines.Addf(events.Plain, "  %s", resolve)
}

func (v *verdict) err() error {
	switch {
	case v.failed > 0:
		return cli.Findings
	case v.undecided > 0:
		return cli.NotTested
	}
	return nil
}

func (g *Gate) verdict(r *Run, results []events.CaseResult) *verdict {
	v := &verdict{lines: events.Lines{{}}}
	if g.baseline != nil {
		g.compare(v, r)
	} else if !r.cleanApartFrom(g.newGaps) {
		v.fail(r.report.Outcome == events.Findings, "NOT CLEAN  see the run's summary above",
			fmt.Sprintf("Resolve what it lists, or start from today's state: `%s`", g.command("--baseline")))
	}
	for _, c := range g.newGaps {
		v.lines.Addf(events.Unsure, "NEW GAP  %s", r.describeGap(c))
		v.lines.Addf(events.Plain, "  The gate was made with other probes, so this does not fail it.")
	}
	for _, c := range results {
		switch c.Status {
		case events.CaseFailed:
			v.fail(true, fmt.Sprintf("FAIL  %s: %s", c.ID, c.Detail),
				cmp.Or(c.Note, "Fix the server until "+c.File+" passes."))
		case events.CaseNotTested:
			v.fail(false, fmt.Sprintf("NOT TESTED  %s: %s", c.ID, c.Detail), c.Note)
		case events.CaseFixed:
			v.lines.Addf(events.Good, "FIXED  %s", c.ID)
			v.lines.Addf(events.Plain, "  Promote it, or the weakness can return unnoticed: `%s`", g.command())
		case events.CaseAccepted:
			v.lines.Addf(events.Unsure, "ACCEPTED  %s: %s", c.ID, c.Note)
		}
	}
	switch driven := cli.Count(len(results), "case"); {
	case v.err() != nil:
		v.lines.Addf(events.Bad, "The gate is red: %d failed, %d undecided; %s driven.", v.failed, v.undecided, driven)
	case len(r.Findings)+len(r.NotTested) > 0:
		standard := "the baseline"
		if g.baseline == nil {
			standard = "when it was made"
		}
		v.lines.Addf(events.Good, "The gate is green: nothing is worse than %s; %s driven.", standard, driven)
		v.lines.Addf(events.Unsure, "The target is not clean: %s still open, %d not tested.",
			cli.Count(len(r.Findings), "known finding"), len(r.NotTested))
	default:
		v.lines.Addf(events.Good, "The gate is green; %s driven.", driven)
	}
	return v
}

func (g *Gate) compare(v *verdict, r *Run) {
	for _, f := range lists.Where(r.Findings, func(f Known) bool { return !g.baseline.knows(f) }) {
		v.fail(f.Proved, "NEW FINDING  "+f.ID,
			fmt.Sprintf("Fix it, list it under `accept` in %s, or leave it for later: `%s`",
				g.TargetPath(), g.command("--pend", f.ID)))
	}
	for _, t := range lists.Where(r.Tools, func(t Tool) bool { return !slices.Contains(g.baseline.Tools, t) }) {
		change := "NEW TOOL  "
		if g.baseline.lists(t.Name) {
			change = "CHANGED TOOL  "
		}
		v.fail(true, change+t.Name,
			fmt.Sprintf("Read its definition, then record that: `%s`", g.command("--review="+cli.Quote(t.Name))))
	}
	for _, c := range g.baseline.lost(r) {
		if !slices.Contains(g.newGaps, c) {
			v.fail(false, "LOST COVERAGE  "+r.describeGap(c),
				fmt.Sprintf("Make it testable, or do without: `%s`", g.command("--waive="+cli.Quote(c.name()))))
		}
	}
}

func (r *Run) describeGap(c Cell) string {
	return strings.TrimSpace(string(c.Class)+" "+c.Tool) + ": " + redact.Line(r.whyUntested(c), 200)
}
