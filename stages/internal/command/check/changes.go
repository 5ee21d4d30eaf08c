package check

import (
	"fmt"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/stages/internal/class/metadata/firstlook"
)

// compareWithFirstLook notes what has changed in each live server. If that cannot be known, it fails only a command
// that depends on it.
func (c *Command) compareWithFirstLook(listings []listing) error {
	for i := range listings {
		l := &listings[i]
		if l.target == nil || l.status != serverListed {
			continue
		}
		var err error
		if look := firstlook.At(l.surface.Raw.Instructions, l.surface.Tools); c.Accept {
			err = firstlook.Accept(l.target, look)
		} else {
			l.changes, err = firstlook.Compare(l.target, look)
		}
		if err == nil {
			continue
		}
		err = fmt.Errorf("the definitions of %s cannot be remembered: %w", l.name, err)
		if c.Accept || c.Strict {
			return err
		}
		l.notCompared = redact.Line(err.Error(), 2*lineWidth)
	}
	return nil
}

// strict returns the report in which each guess and each change counts as a finding.
func (r report) strict() report {
	for _, server := range r.Servers {
		for _, change := range server.Changes {
			r.Findings = append(r.Findings, finding{
				Class: steersAgent, Server: server.Name, Tool: change.Tool,
				Rule: "changed-since-first-look", Where: "definition", Evidence: change.String(),
			})
		}
	}
	if len(r.Findings) > 0 {
		r.Outcome = events.Findings
	}
	return r
}

func (r report) changeLines() (lines events.Lines) {
	changed := 0
	for _, server := range r.Servers {
		if server.NotCompared != "" {
			lines.Addf(events.Quiet, "Note: %s.", server.NotCompared)
		}
		for _, change := range server.Changes {
			changed++
			lines.Addf(events.Unsure, "Changed: %s on %s", shortName(change.Tool), shortName(server.Name))
			lines.Addf(events.Plain, "  %s", change)
		}
	}
	if changed > 0 {
		lines.Addf(events.Quiet, "%s changed since the first look. If you expected that, run this again with --accept.",
			cli.Count(changed, "definition"))
		lines.Addf(events.Plain, "")
	}
	return lines
}
