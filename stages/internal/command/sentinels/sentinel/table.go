package sentinel

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
)

// Lines renders the sweep: the table, its key, the flags and a verdict.
func (r Result) Lines() events.Lines {
	lines := r.table()
	lines.Addf(events.Plain, "")
	for i, probe := range r.Probes {
		lines.Addf(events.Quiet, "%2d  %s", i+1, probe)
	}
	lines.Addf(events.Quiet, " ?  attempted, and not tested     -  not reached, and so not tested")
	lines.Addf(events.Plain, "")
	for _, row := range r.Sentinels {
		if row.Failure != "" {
			lines.Addf(events.Unsure, "%s was not swept: %s", row.Name, row.Failure)
		}
	}
	for _, f := range r.Flags {
		what, where := cmp.Or(f.Probe, "the outcome"), cmp.Or(f.Sentinel, "all sentinels")
		lines.Addf(events.Bad, "%s: %s on %s: %s", f.Fault, what, where, f.Detail)
	}
	scope := fmt.Sprintf("%s from %s on %s",
		cli.Count(r.Decided, "verdict"), cli.Count(len(r.Probes), "probe"), cli.Count(len(r.Sentinels), "sentinel"))
	switch {
	case r.Outcome == events.Findings:
		lines.Addf(events.Bad, "%s in %s", cli.Count(len(r.Flags), "flag"), scope)
	case r.Decided == 0:
		lines.Addf(events.Unsure, "nothing measured: %s", scope)
	case r.Outcome == events.Inconclusive:
		lines.Addf(events.Unsure, "the sweep is incomplete: %s", scope)
	default:
		lines.Addf(events.Good, "no flags in %s", scope)
	}
	return lines
}

func (r Result) table() events.Lines {
	header := []string{"sentinel", "kind", "clean"}
	for i := range r.Probes {
		header = append(header, fmt.Sprint(i+1))
	}
	rows := [][]string{header}
	for _, row := range r.Sentinels {
		cells := []string{row.Name, string(row.Kind), "no"}
		if row.Clean {
			cells[2] = "yes"
		}
		for _, probe := range r.Probes {
			cells = append(cells, cell(row.outcomes(probe)))
		}
		rows = append(rows, cells)
	}
	return cli.Table(2, rows)
}

func cell(outcomes []events.Outcome) string {
	var words []string
	for _, outcome := range outcomes {
		words = append(words, strings.Replace(string(outcome), string(events.NotTested), "?", 1))
	}
	return cmp.Or(strings.Join(words, "+"), "-")
}

// Lines lists the stubs and their addresses.
func (s *Stubs) Lines() events.Lines {
	rows := [][]string{{"sentinel", "url", "behaviour"}}
	for _, stub := range s.Sentinels {
		rows = append(rows, []string{stub.Name, stub.URL, stub.About})
	}
	return cli.Table(2, rows)
}
