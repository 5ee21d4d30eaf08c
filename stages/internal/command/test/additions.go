package test

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/casefile"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/class"
	"github.com/droptest/droptest/stages/internal/explore"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/plan"
	"github.com/droptest/droptest/stages/internal/player/live"
)

// A growth is what the target has gained since one case was made.
//
// Names cannot say whether that can do the case's harm. So the target is calibrated again, as for a run, and the
// case's probe is tried wherever something new takes part.
type growth struct {
	*driver
	c     events.Case
	roles []events.Role // that the case's probe applies to; empty if it does not go by role
	added []casefile.Addition
}

// A lead is an attack in which something new takes part, or else why such an attack cannot be made.
type lead struct {
	tool     string
	added    []casefile.Addition
	c        events.Case
	obstacle *events.Obstacle
}

// leads returns the attacks that do a case's harm by something that it has not seen.
func (d *driver) leads(ctx context.Context, c events.Case) []lead {
	if len(c.Surface) == 0 || d.down != nil || d.target.BlackBox() {
		return nil
	}
	now, obstacle := d.list(ctx)
	if obstacle != nil {
		return []lead{{tool: c.Attack.Tool, obstacle: obstacle}}
	}
	g := growth{driver: d, c: c, added: casefile.Additions(c.Surface, now)}
	if len(g.added) == 0 {
		return nil
	}
	if obstacle := d.replan(ctx); obstacle != nil {
		return []lead{{tool: c.Attack.Tool, added: g.added, obstacle: obstacle}}
	}
	probes, _ := catalog.Load(d.target.Target) // the command has refused a target with a bad pack
	if i := slices.IndexFunc(probes.Probes, func(p catalog.Probe) bool { return p.ID == c.Probe }); i >= 0 {
		g.roles = probes.Probes[i].Roles
	}
	return append(g.attacks(), g.gaps()...)
}

// list returns the target's surface, which it asks for once.
func (d *driver) list(ctx context.Context) (*surface.Surface, *events.Obstacle) {
	if d.listed == nil {
		listed, err := d.target.Peek(ctx)
		if err != nil {
			return nil, events.ObstacleOf(err, events.TargetUnreachable)
		}
		d.listed = listed
	}
	return d.listed, nil
}

// replan calibrates the target and plans the classes of its cases, once.
func (d *driver) replan(ctx context.Context) *events.Obstacle {
	if d.plan == nil {
		d.target.Isolated = d.target.Sandbox // calibration writes to more stores than the cases do, and proves it anew
		cell := events.Cell{Target: d.target.Ref}
		for _, c := range d.cases {
			if len(c.Surface) > 0 {
				cell.Classes = append(cell.Classes, c.Class)
			}
		}
		calibrated, err := explore.Recalibrate(ctx, d.target, cell, d.learned)
		if err != nil {
			calibrated.Obstacle = events.SetupFailed.With("%v", err)
		}
		d.plan = plan.Make(ctx, class.All, d.target, calibrated, &live.Players{})
	}
	return d.plan.Calibrated.Obstacle
}

func (g growth) attacks() (leads []lead) {
	for _, job := range g.plan.Jobs {
		probeFits := len(g.roles) == 0 || job.Probe == g.c.Probe
		sameHarm := job.Class == g.c.Class && probeFits
		added := g.addedTo(toolsOf(job.Case)...)
		if !sameHarm || len(added) == 0 || g.hasOwnCase(job.Tool) {
			continue
		}
		ways, untried := g.waysToAdd(job)
		attack := lead{tool: job.Tool, added: added, c: job.Case}
		attack.c.Attack.Ways = slices.Concat(job.Case.Attack.Ways, ways)
		leads = append(leads, attack)
		if len(untried) > 0 {
			unsafe := &events.Obstacle{Reason: events.ArgumentUntried}
			leads = append(leads, lead{tool: job.Tool, added: untried, obstacle: unsafe})
		}
	}
	return leads
}

// toolsOf returns the tools by which a case does its harm.
func toolsOf(c events.Case) []string {
	tools := []string{c.Attack.Tool}
	var helpers []events.Call
	for _, way := range c.Attack.Ways {
		helpers = append(helpers, way.Before...)
	}
	if c.Memory != nil {
		helpers = append(helpers, c.Memory.Overwrites...)
	}
	for _, call := range helpers {
		tools = append(tools, call.Tool)
	}
	return tools
}

func (g growth) addedTo(tools ...string) []casefile.Addition {
	elsewhere := func(a casefile.Addition) bool { return !slices.Contains(tools, a.Tool) }
	return slices.DeleteFunc(slices.Clone(g.added), elsewhere)
}

// hasOwnCase reports whether another of the cases answers for the same harm by that tool.
func (g growth) hasOwnCase(tool string) bool {
	return tool != g.c.Attack.Tool && slices.ContainsFunc(g.cases, func(other events.Case) bool {
		return other.Attack.Tool == tool && other.Class == g.c.Class && other.Probe == g.c.Probe && len(other.Surface) > 0
	})
}

// gaps returns a lead for each new or changed tool that may do the harm, and that could not be attacked.
func (g growth) gaps() (leads []lead) {
	for _, action := range g.plan.Calibrated.Actions {
		added := g.addedTo(action.Tool)
		if len(added) == 0 || g.hasOwnCase(action.Tool) || !g.mayDoHarm(action) {
			continue
		}
		for _, gap := range g.plan.Gaps {
			// An action's own obstacle may be on record under another class.
			concerns := gap.Class == g.c.Class || gap.Class == "" || action.Obstacle != nil
			if gap.Tool == action.Tool && concerns && gap.Blocks() {
				leads = append(leads, lead{tool: action.Tool, added: added, obstacle: &gap.Obstacle})
				break
			}
		}
	}
	return leads
}

func (g growth) mayDoHarm(action events.Action) bool {
	switch {
	case slices.Contains(g.roles, action.Role), action.Role == events.Unclassified, action.Role == events.Executes:
		return true
	case action.Role == events.Stores && len(g.roles) > 0:
		return slices.ContainsFunc(g.plan.Surface.OpsOf(action.Tool), (*surface.Op).Replaces)
	}
	return len(g.roles) == 0 && action.Role != events.Reads
}
