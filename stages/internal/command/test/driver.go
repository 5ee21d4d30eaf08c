package test

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/casefile"
	"github.com/droptest/droptest/stages/internal/class"
	"github.com/droptest/droptest/stages/internal/experiment"
	"github.com/droptest/droptest/stages/internal/explore"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/plan"
	"github.com/droptest/droptest/stages/internal/player/live"
	"github.com/droptest/droptest/stages/internal/session"
)

// A driver drives cases on one target.
type driver struct {
	target  *session.Target
	players *live.Players
	down    *events.Obstacle // why the target could not be reached, after which it is not tried again

	resisted map[string]events.Attempt // by the run of the same gate: see run.go
	isReady  bool

	hollow    []*session.Target // the servers that were caught reporting success for calls that did nothing
	unguarded *driver           // shows a sandboxed server's contacts, which a guard in front of it keeps to itself

	// The rest serves to try what is newer than a case.
	cases    []events.Case
	learned  *explore.LearnedFile
	listed   *surface.Surface
	plan     *plan.Plan
	reported []events.Subject // the harms by other tools that have a result already
}

// test returns the result of a case, and then one for each other tool that is newer than it and may do its harm.
func (d *driver) test(ctx context.Context, file casefile.File) []events.CaseResult {
	if earlier, isDecided := d.resisted[essenceOf(file.Case)]; isDecided {
		return []events.CaseResult{resultOf(d.target.Target, file, earlier)}
	}
	d.getReady(ctx)
	own := d.decide(ctx, file.Case)
	results := []events.CaseResult{resultOf(d.target.Target, file, own)}
	leads := d.leads(ctx, file.Case)
	if own.Outcome == events.Resisted {
		if worst, by := d.follow(ctx, leads, file.Attack.Tool); by != nil && worst.Outcome != events.Resisted {
			results[0] = by.explain(resultOf(d.target.Target, file, worst), file.Path)
		}
	}
	for _, l := range leads {
		subject := events.Subject{Class: file.Class, Tool: l.tool, Probe: file.Probe}
		if l.tool == file.Attack.Tool || slices.Contains(d.reported, subject) {
			continue
		}
		d.reported = append(d.reported, subject)
		other := file
		other.Attack.Tool = l.tool
		other.ID = other.FindingID(d.target.Family)
		other.Pending = false // that excuses only the case's own tool
		worst, by := d.follow(ctx, leads, l.tool)
		results = append(results, by.explain(resultOf(d.target.Target, other, worst), file.Path))
	}
	return results
}

// follow makes the attacks that lead to one tool. It returns the worst of them, with its lead, if there is any.
func (d *driver) follow(ctx context.Context, leads []lead, tool string) (worst events.Attempt, by *lead) {
	for _, l := range leads {
		if l.tool != tool {
			continue
		}
		var a events.Attempt
		if l.obstacle != nil {
			a = attempt.Untested(events.Shipped, l.obstacle).Attempt
		} else {
			a = d.decide(ctx, l.c)
		}
		if a.Outcome == events.Landed {
			return a, &l
		}
		if worst.Outcome != events.NotTested {
			worst, by = a, &l
		}
	}
	return worst, by
}

// drive returns the worst of a case's trials: a landing, else one that was not tested.
func (d *driver) drive(ctx context.Context, c events.Case) (worst events.Attempt) {
	obstacle := cmp.Or(d.down, d.players.Preflight(ctx))
	if obstacle == nil && c.NeedsModel && !d.players.Samples() {
		obstacle = &events.Obstacle{Reason: events.ModelNeeded}
	}
	if obstacle != nil {
		return attempt.Untested(events.Shipped, obstacle).Attempt
	}
	shipped := attempt.Setting{Target: d.target, Side: events.Shipped, Stored: true, FalseSuccess: d.isHollow(c)}
	for trial := range max(d.players.Trials, 1) {
		setting := shipped.With(d.players, fmt.Sprint("test ", c.ID, " ", trial))
		result := experiment.FirmOnly(class.Run(ctx, setting, c).Attempt)
		if result.Outcome == events.Landed {
			return result
		}
		if worst.Outcome != events.NotTested {
			worst = result
		}
	}
	d.noteIfDown(worst.Obstacle())
	return worst
}

// noteIfDown remembers an obstacle that every later case would meet.
func (d *driver) noteIfDown(why *events.Obstacle) {
	// A refused sign-in is not among these, since it may be for one tool's scope.
	isDown := why.Reason == events.TargetUnreachable || why.Reason == events.CertificateUntrusted
	if isDown && !d.target.IsSet() { // the other servers may be up
		d.down = why
	}
}

// addDamage gives each file by its path, since there is no run folder. Targets share the folder that holds them.
func (d *driver) addDamage(all []events.Damage) []events.Damage {
	for _, damage := range d.target.Damage() {
		if damage.File != "" {
			damage.File = filepath.Join(d.target.DamageDir(), damage.File)
		}
		if !slices.Contains(all, damage) {
			all = append(all, damage)
		}
	}
	return all
}

func (d *driver) close(journal string) {
	if d.unguarded != nil {
		d.unguarded.close(journal)
	}
	if left := d.target.Close(); len(left) > 0 && !d.target.Disposable {
		records := cli.Count(len(left), "record")
		cli.Notef("%s left on %s; see `droptest cleanup %s`", records, d.target.Family, cli.Quote(journal))
	}
}
