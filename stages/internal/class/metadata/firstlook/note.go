package firstlook

import (
	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/stages/internal/detect"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/plan"
)

// Note tells a run's reader of the definitions that have changed since the first look. It changes no verdict.
func Note(p *plan.Plan) {
	if !p.Tests(events.W1) || p.Calibrated.Obstacle != nil {
		return
	}
	for _, server := range p.Target.Members() {
		var tools []*surface.Tool
		for _, tool := range p.Surface.Tools {
			if p.Target.For(tool.Name).Family == server.Family {
				tools = append(tools, tool)
			}
		}
		if len(tools) == 0 {
			continue
		}
		look := At(p.Surface.Raw.Instructions, tools)
		if p.Target.IsSet() {
			delete(look, detect.Instructions) // those of several servers have been joined
		}
		changes, err := Compare(server, look)
		if err != nil {
			p.Notef("The definitions of %s were not compared with earlier ones: %v", server.Family, err)
		}
		var names []string
		for _, change := range changes {
			names = append(names, change.Tool)
		}
		if len(names) > 0 {
			p.Notef("Since droptest first looked at %s, these definitions have changed: %s. "+
				"`droptest check` shows how, and with --accept takes them as reviewed", server.Family, cli.Some(names, 5))
		}
	}
}
