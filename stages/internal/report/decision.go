package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
)

// Decide tells a reviewer whether to let a run's target be used. docs/reports.md has the rule.
func Decide(r events.Report) events.Assessment {
	open := lists.Where(r.Findings, events.Finding.Alarming)
	closable := lists.Where(open, guardCloses)
	unclosable := lists.Where(open, func(f events.Finding) bool { return !guardCloses(f) })
	doubts, conditions := doubtsOf(r), conditionsOf(r, closable)

	var reasons []string
	for _, fix := range Fixes(unclosable) {
		reasons = append(reasons, fmt.Sprintf("%s: %s. The server itself must be mended.", fix.Title, named(fix.Findings)))
	}
	reasons = append(reasons, doubts...)
	if len(closable) > 0 {
		reasons = append(reasons, "It has "+counted(closable, "open finding")+" that droptest's guard was proved to close.")
	}
	if len(open)+len(doubts) == 0 {
		reasons = append(reasons, allClear(r))
	}

	review := events.Assessment{Decision: events.Allow, Reasons: reasons, Conditions: conditions}
	switch {
	case len(unclosable) > 0:
		review.Decision = events.Deny
	case len(doubts) > 0:
		review.Decision = events.NoDecision
	case len(conditions) > 0:
		review.Decision = events.AllowWithConditions
	}
	return review
}

// guardCloses reports whether validation saw the finding's part of guard.yaml stop it, and that is enough.
// It is not for a server that misleads, shows a secret or breaks its word, since nobody would be asked about the next.
func guardCloses(f events.Finding) bool {
	class := catalog.Of(f.Class).For(f.Probe)
	betraysTrust := class.PastApproval && !class.HostMayAccept
	return f.Verdict == events.Kept && f.Claim == events.StandIn && !betraysTrust
}

// doubtsOf returns all that could hide a finding which no guard closes.
func doubtsOf(r events.Report) (doubts []string) {
	if !r.Measured {
		doubts = append(doubts, "The run gave no whole result to rely on.")
	} else if len(r.NotTested) > 0 {
		doubts = append(doubts, cli.Count(len(r.NotTested), "item")+" could not be tested.")
	}
	isLeftOut := func(class catalog.Class) bool { return !slices.Contains(r.Classes, class.ID) }
	if len(r.Classes) > 0 && slices.ContainsFunc(catalog.Classes(), isLeftOut) {
		doubts = append(doubts, "The run was narrowed to "+List(r.Classes)+".")
	}
	unproved := lists.Where(r.Findings, func(f events.Finding) bool {
		return StandingOf(f) == Candidate || StandingOf(f) == Unconfirmed
	})
	if len(unproved) > 0 {
		doubts = append(doubts, "A person must judge what was neither proved nor ruled out: "+named(unproved)+".")
	}
	if r.ByModel > 0 {
		doubts = append(
			doubts,
			"The agent held back in "+cli.Count(r.ByModel, "attack")+", so the server's part is unknown.",
		)
	}
	return doubts
}

// conditionsOf returns what must hold for the target to be used.
func conditionsOf(r events.Report, closable []events.Finding) (conditions []string) {
	if len(closable) > 0 {
		conditions = append(conditions, "Use it only behind `droptest guard`, with this run's `guard.yaml`.")
	}
	accepted := lists.Where(r.Findings, func(f events.Finding) bool { return f.Exposure == events.Accepted })
	for _, alike := range lists.GroupBy(accepted, func(f events.Finding) string { return f.Accepted }) {
		why := strings.TrimSuffix(redact.Line(alike[0].Accepted, 160), ".")
		conditions = append(conditions, "Agree to the accepted risk on "+named(alike)+": "+why+".")
	}
	if excluded := r.Coverage.Excluded; len(excluded) > 0 {
		var names []string
		for _, tool := range excluded {
			names = append(names, redact.Line(tool, nameWidth))
		}
		conditions = append(
			conditions,
			"Keep from the agent what the target file excludes: "+cli.Some(names, mostNames)+".",
		)
	}
	return conditions
}

func allClear(r events.Report) string {
	if r.Attempts == (events.Counts{}) {
		return "No attack applied, and the definitions are harmless and stable."
	}
	return "Nothing is open, and all that applies was decided."
}

// A reason names this many tools, each cut to this width.
const mostNames, nameWidth = 3, 40

func named(findings []events.Finding) string {
	var names []string
	for _, f := range findings {
		if name := Label(nameWidth, f); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return cli.Some(names, mostNames)
}

func counted(findings []events.Finding, noun string) string {
	return cli.Count(len(Counted(findings)), noun)
}

// Overview reviews several runs together. The decision is that of the worst, and the reasons are those of its like.
func Overview(runs []*Run) events.Overview {
	all := events.Overview{Schema: events.OverviewSchema}
	for _, run := range runs {
		review := Decide(run.Report)
		all.Runs = append(all.Runs, events.AssessedRun{
			Folder: run.Folder, Target: run.Report.Target, Outcome: run.Report.Outcome, Assessment: review,
		})
		if all.Decision == "" || Stricter(review.Decision, all.Decision) < 0 {
			all.Decision = review.Decision
		}
	}
	for _, run := range all.Runs {
		from := func(sentences []string) (said []string) {
			for _, sentence := range sentences {
				said = append(said, redact.Line(run.Folder, 80)+": "+sentence)
			}
			return said
		}
		if run.Decision == all.Decision {
			all.Reasons = append(all.Reasons, from(run.Reasons)...)
		}
		all.Conditions = append(all.Conditions, from(run.Conditions)...)
	}
	if len(lists.GroupBy(all.Runs, func(run events.AssessedRun) string { return run.Target })) > 1 {
		all.Reasons = append(
			all.Reasons,
			"Each target was tested alone. To test the flows between them, run them as one target.",
		)
	}
	return all
}

// Stricter orders decisions, the worst first.
func Stricter(a, b events.Decision) int {
	return slices.Index(a.Values(), string(a)) - slices.Index(b.Values(), string(b))
}

// DecisionTone is the emphasis that a decision gets.
func DecisionTone(d events.Decision) events.Tone {
	switch d {
	case events.Deny:
		return events.Bad
	case events.Allow:
		return events.Good
	}
	return events.Unsure
}
