package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
)

// Whole returns the plan for all of several servers, if this is the plan for one of them, and otherwise p itself.
func (p *Plan) Whole() *Plan { return cmp.Or(p.whole, p) }

// planServers plans each server by its own settings, and then the classes that take them all together.
func (p *Plan) planServers(ctx context.Context, probes catalog.Set) {
	anyIsUp := false
	for _, part := range p.parts {
		if down := part.Calibrated.Obstacle; down != nil {
			part.Gap("", "", down)
		} else {
			part.planTools(ctx, probes)
			anyIsUp = true
		}
		p.takeIn(part)
	}
	if anyIsUp {
		p.planActions(probes)
		p.examine(ctx)
	}
	for _, job := range p.Jobs { // a server that only takes part in a flow has something to attack after all
		isIdle := func(gap events.Gap) bool {
			return gap.Reason == events.NothingWorks && gap.Detail == "server "+p.Target.For(job.Tool).Family
		}
		p.Gaps = slices.DeleteFunc(p.Gaps, isIdle)
	}
	for i, gap := range p.Gaps {
		p.Gaps[i].Lines = p.Target.For(gap.Tool).UnderServer(gap.Lines)
	}
}

func (p *Plan) takeIn(part *Plan) {
	for _, job := range part.Jobs {
		p.Add(job)
	}
	for _, gap := range part.Gaps {
		if gap.Tool == "" {
			gap.Detail = strings.TrimSuffix("server "+part.Target.Family+": "+gap.Detail, ": ")
		}
		gap.Lines = part.Target.UnderServer(gap.Lines)
		p.Gap(gap.Class, gap.Tool, &gap.Obstacle)
	}
	p.Notes = lists.AppendNew(p.Notes, part.Notes...)
	p.Checked = lists.AppendNew(p.Checked, part.Checked...)
	p.Candidates = append(p.Candidates, part.Candidates...)
}

// cellOf returns the cell with what is known of the job's server, such as the language in which to sketch a fix.
func (p *Plan) cellOf(job Job) events.Cell {
	if server := p.Target.For(job.Tool).Ref.Server; server != "" {
		return p.Calibrated.Cell.On(server)
	}
	return p.Calibrated.Cell
}

// Hollow reports whether the job's server reported success for calls that did nothing.
func (p *Plan) Hollow(job Job) bool { return cmp.Or(job.origin, p).Calibrated.Hollow }
