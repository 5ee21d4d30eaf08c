package gate

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
)

func (g *Gate) describeFiles() (lines events.Lines) {
	lines.Addf(events.Plain, "")
	for _, e := range g.written {
		switch e.action {
		case kept:
			lines.Addf(events.Unsure, "%-9s %s: %s", e.action, g.near(e.name), e.advice)
		case unchanged:
			lines.Addf(events.Quiet, "%-9s %s", e.action, g.near(e.name))
		default:
			lines.Addf(events.Plain, "%-9s %s", e.action, g.near(e.name))
		}
	}
	return lines
}

// nextSteps gives the whole set-up only when a workflow is new.
func (g *Gate) nextSteps() (lines events.Lines) {
	if !slices.ContainsFunc(g.written, func(e entry) bool { return e.action != unchanged && e.action != kept }) {
		lines.Addf(events.Quiet, "No file changed.")
		return lines
	}
	lines.Addf(events.Heading, "Next:")
	if !g.OpenPR {
		lines.Addf(events.Plain, "  Review and commit these files. Keep .droptest/, which holds runs, out of git.")
	}
	if !slices.Contains(g.written, entry{name: g.workflow(false), action: wrote}) {
		return lines
	}
	if g.source == nil {
		lines.Addf(events.Plain, "  Say where GitHub gets droptest: repeat this with --source OWNER/NAME@COMMIT. "+
			"The variables DROPTEST_REPOSITORY and DROPTEST_COMMIT do too, but not for forks.")
	}
	var secrets []string
	for _, s := range g.secrets() {
		secrets = append(secrets, s.Name())
	}
	if secrets != nil {
		lines.Addf(events.Plain, "  Add the target's variables as repository secrets: %s.", strings.Join(secrets, ", "))
	}
	lines.Addf(events.Plain, "  See that the workflows build or start your server; each has a marked place for that.")
	lines.Addf(events.Plain, "  Run the test, from the repository's root: %s ./%s",
		g.wrapper.run, g.wrapper.subject(g.Dir))
	if g.hasCases() {
		lines.Addf(events.Quiet, "    It drives the known cases. Only the workflow, or `%s`, looks for new findings.",
			g.command("--check"))
	}
	lines.Addf(events.Plain, "  Run what CI runs: %s", g.command("--check"))
	return lines
}
