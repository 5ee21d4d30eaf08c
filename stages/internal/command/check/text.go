package check

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
)

const (
	nameWidth = 64
	lineWidth = 240
)

var (
	fixes = map[class]string{
		steersAgent: "remove the text, or give each tool a distinct name; if the server is not yours, do not connect it",
		selfApproves: "ask the operator through MCP elicitation, " +
			"or list the tool under host_approves if your host app asks",
		wrongWiring: "correct the entry in the target file",
	}
	whyUnread = map[listingStatus]string{
		serverPartlyListed: "only one page of its tools was saved",
		serverHasNoTools:   "it lists no tools",
		serverUnreachable:  "it could not be reached",
		serverUnauthorised: "not authorised, so never started; name it in --authorize",
		serverBadEntry:     "its entry in the config has a mistake",
	}
)

// lines renders the report. With several servers, each tool is shown with its server's name.
func (r report) lines(several bool) events.Lines {
	lines := r.table(several)
	for _, c := range classes {
		lines = append(lines, r.findingLines(c, several)...)
	}
	return slices.Concat(lines, r.changeLines(), r.pathLines(), r.summary())
}

func (r report) pathLines() (lines events.Lines) {
	if len(r.Paths) == 0 {
		return nil
	}
	some := func(tools []string) string { return redact.Line(cli.Some(tools, 3), lineWidth) }
	lines.Addf(events.Heading, "Read-to-send paths: a fooled agent could carry data from one server out through another")
	for _, p := range r.Paths {
		lines.Addf(events.Plain, "  %s (%s) -> %s (%s)", shortName(p.From), some(p.Reads), shortName(p.To), some(p.Sends))
	}
	lines.Addf(events.Plain, "")
	return lines
}

func (r report) summary() (lines events.Lines) {
	tools := 0
	for _, server := range r.Servers {
		tools += len(server.Tools)
		if server.Status != serverListed {
			lines.Addf(events.Unsure, "Not checked: %s: %s.", shortName(server.Name), whyUnread[server.Status])
		}
	}
	switch {
	case r.Outcome == events.Findings:
		lines.Addf(events.Bad, "%s in the definitions of %s.", cli.Count(len(r.Findings), "finding"),
			cli.Count(tools, "tool"))
	case len(r.Findings) > 0:
		lines.Addf(events.Unsure, "Only guesses in the definitions of %s: read them. With --strict they fail the check.",
			cli.Count(tools, "tool"))
	case r.Outcome == events.Clean:
		lines.Addf(events.Good, "No findings in the definitions of %s.", cli.Count(tools, "tool"))
	case tools > 0:
		lines.Addf(events.Unsure, "No findings in the %s read, but the check is incomplete.", cli.Count(tools, "tool"))
	}
	lines.Addf(events.Plain, "Nothing was attacked and no tool was called. `droptest run` tests what the tools do.")
	return lines
}

// table gives each tool a row, with its roles and the classes of its findings.
func (r report) table(several bool) (lines events.Lines) {
	rows := [][]string{{"SERVER", "TOOL", "ROLE", "FINDINGS"}}
	found := r.classesByTool()
	for _, server := range r.Servers {
		if several && len(server.Tools) == 0 {
			rows = append(rows, []string{shortName(server.Name), "(" + string(server.Status) + ")", "", ""})
		}
		for _, tool := range server.Tools {
			roles := strings.Join(texts(tool.Roles...), " ")
			findings := strings.Join(found[toolKey{server.Name, tool.Name}], " ")
			rows = append(rows, []string{shortName(server.Name), shortName(tool.Name), roles, findings})
		}
	}
	if len(rows) == 1 {
		return nil
	}
	if !several {
		for i, cells := range rows {
			rows[i] = cells[1:]
		}
	}
	lines = cli.Table(2, rows)
	lines.Addf(events.Plain, "")
	return lines
}

type toolKey struct{ server, tool string }

func (r report) classesByTool() map[toolKey][]string {
	found := map[toolKey][]string{}
	for _, f := range r.Findings {
		if key := (toolKey{f.Server, f.Tool}); !slices.Contains(found[key], string(f.Class)) {
			found[key] = append(found[key], string(f.Class))
		}
	}
	return found
}

func (r report) findingLines(c class, several bool) (lines events.Lines) {
	for _, f := range r.Findings {
		if f.Class != c {
			continue
		}
		subject := shortName(f.Tool)
		if several {
			subject += " on " + shortName(f.Server)
		}
		if f.Guess {
			lines.Addf(events.Unsure, "%s %s: %s (a guess)", c, subject, f.Rule)
		} else {
			lines.Addf(events.Bad, "%s %s: %s", c, subject, f.Rule)
		}
		lines.Addf(events.Plain, "  %s: %s", redact.Line(f.Where, lineWidth), redact.Line(f.Evidence, lineWidth))
	}
	if len(lines) > 0 {
		lines.Addf(events.Quiet, "Fix: %s.", fixes[c])
		lines.Addf(events.Plain, "")
	}
	return lines
}

func shortName(name string) string { return redact.Line(name, nameWidth) }
