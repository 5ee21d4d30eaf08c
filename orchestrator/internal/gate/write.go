package gate

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
)

const (
	targetHeader   = "# The target that the gate tests. Grants, `accept` and `host_approves` go here.\n"
	baselineHeader = "# What later runs are held to. Change it with `droptest gate --pend`, `--review` or `--waive`.\n"
)

// Write puts the gate into the repository, or brings it up to date, and then judges the run by it.
func (g *Gate) Write(ctx context.Context, r *Run) error {
	results, err := g.writeFiles(ctx, r)
	cli.Print(os.Stdout, g.describeFiles())
	if err != nil {
		return err
	}
	v := g.verdict(r, results)
	if r.report.Planner != events.WorstCase && !g.target.BlackBox() {
		v.lines.Addf(events.Unsure, "The wrapper and the workflows use the worst case, which may find more. "+
			"Run `%s` before you commit.", g.command("--check"))
	}
	if exists(g.abs(g.in(modelCases))) {
		v.lines.Addf(events.Quiet, "Only `droptest test %s`, with a model or agent, drives the cases in that folder.",
			cli.Quote(g.near(g.in(modelCases))))
	}
	cli.Print(os.Stdout, append(v.lines, g.nextSteps()...))
	if g.OpenPR {
		if err := g.openPR(ctx, r.report.Run); err != nil {
			return err
		}
	}
	return v.err()
}

func (g *Gate) writeFiles(ctx context.Context, r *Run) (results []events.CaseResult, err error) {
	committed, joined := g.baseline, g.Pend
	switch {
	case committed != nil:
		g.newGaps = committed.newGaps(r)
		if g.baseline, err = committed.upgraded(r).amended(r, g.Options); err != nil {
			return nil, err
		}
	case g.Baseline:
		g.baseline = &r.Baseline
		for _, f := range r.Findings {
			joined = append(joined, f.ID)
		}
	default:
		g.newGaps = g.excusedGaps(r)
	}
	// The record comes first: a gate that was killed with a target file and no record would pass for an old one.
	runPasses := g.verdict(r, nil).err() == nil
	if err := g.writeCoverage(r, runPasses); err != nil {
		return nil, err
	}
	authority := g.target.AuthorityList()
	err = errors.Join(g.writeAttachments(), g.writeLearned(r), g.writeTarget(),
		g.put(g.in(authorizeName), []byte(authority+"\n")), g.writeCases(r, joined), g.writeResisted(r))
	for _, finding := range joined {
		err = errors.Join(err, g.pendFallen(r, finding))
	}
	if err != nil {
		return nil, err
	}
	if err := g.renewSurfaces(r, runPasses); err != nil {
		return nil, err
	}
	// The cases find the target as they will in a clone, which shows that the files work together.
	if results, err = g.drive(ctx, []string{"--authorize=" + authority}); err != nil {
		return nil, err
	}
	if err := g.promote(results); err != nil {
		return nil, err
	}
	if g.baseline != nil {
		err = g.writeBaseline(committed, g.baseline.tightened(r, results))
	}
	return results, errors.Join(err, g.writeTemplates())
}

func (g *Gate) writeTarget() error {
	name, ref := g.in(targetName), g.target.Ref
	if ref.File == g.abs(name) && !ref.Grants() && !ref.HostApproves {
		g.note(name, unchanged, "")
		return nil
	}
	err := g.putYAML(name, targetHeader, g.portable)
	if g.isKept(name) {
		g.note(name, kept, "it has your edits, and CI tests it instead of the target and grants given now")
	}
	return err
}

// writeBaseline builds on the committed baseline, so the entries that a person changed live on. Comments would not,
// so a file that has gained some is left alone.
func (g *Gate) writeBaseline(committed, next *Baseline) error {
	name := g.in(baselineName)
	g.baseline = next
	if committed != nil && schemas.Digest(committed) == schemas.Digest(next) {
		g.note(name, unchanged, "")
		return nil
	}
	text, err := schemas.YAML(next)
	if err != nil {
		return err
	}
	text = stamp("#", append([]byte(baselineHeader), text...))
	if committed == nil {
		return g.put(name, text)
	}
	old, err := schemas.ReadFile(g.near(name))
	if err != nil {
		return err
	}
	if body, intact := unstamp(old); !intact && comment.MatchString(strings.TrimPrefix(string(body), baselineHeader)) {
		g.baseline = committed
		g.note(name, kept, "it is out of date, and rewriting it would lose your comments; remove them and run again")
		return nil
	}
	return g.save(name, text, updated)
}

var comment = lazy.Regexp(`(?m)(^|\s)#`)

func (g *Gate) isKept(name string) bool {
	return slices.ContainsFunc(g.written, func(e entry) bool { return e.name == name && e.action == kept })
}
