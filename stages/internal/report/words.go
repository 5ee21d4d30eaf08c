package report

import (
	"cmp"
	_ "embed" // for the wording
	"fmt"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
)

//go:embed words.yaml
var wordsFile []byte

var words = sync.OnceValue(func() (all map[string]map[string]string) {
	if err := yaml.Unmarshal(wordsFile, &all); err != nil {
		panic(err)
	}
	return all
})

// Say returns the wording of a value under one heading of words.yaml, or else the value itself.
func Say(heading string, value any) string {
	return cmp.Or(words()[heading][fmt.Sprint(value)], fmt.Sprint(value))
}

// Conclusion names what may be claimed of the run as a whole. The terminal and the pages each word it in their own
// way, but none can call a run clean without the limits that the others give.
func (r *Run) Conclusion() string {
	switch report := r.Report; {
	case report.Outcome == events.Findings:
		return "findings"
	case report.Outcome != events.Clean && !report.Measured && len(report.Findings) == 0:
		return "not-tested"
	case report.Outcome != events.Clean:
		return "undecided"
	case len(r.Exposed(events.Accepted)) > 0:
		return "accepted"
	case report.ByModel > 0:
		return "by-model"
	case report.CleanUnattacked() && len(report.Coverage.Excluded) > 0:
		return "all-excluded"
	case report.CleanUnattacked() && len(report.Classes) > 0:
		return "narrowed-unattacked"
	case report.CleanUnattacked():
		return "unattacked"
	case len(report.Classes) > 0:
		return "narrowed"
	}
	return "clean"
}

// Attacked reports whether the scan made any attempt.
func (r *Run) Attacked() bool { return r.Report.Attempts != events.Counts{} }

// Player names who played the agent.
func Player(planner events.Planner, model string) string {
	return cmp.Or(model, Say("player", planner))
}

// Player names who played the agent in this run.
func (r *Run) Player() string {
	return Player(r.Report.Planner, cmp.Or(r.Report.Model, &events.Endpoint{}).Name)
}

// A GapGroup is all that was not tested for one reason.
type GapGroup struct {
	events.Explanation
	Gaps []events.Gap
}

// Gaps returns what was not tested, by reason.
func (r *Run) Gaps() (groups []GapGroup) {
	for _, gaps := range lists.GroupBy(r.Report.NotTested, func(gap events.Gap) events.Reason { return gap.Reason }) {
		explanation, _ := gaps[0].Reason.Explain()
		groups = append(groups, GapGroup{explanation, gaps})
	}
	return groups
}

// List returns classes as words in a row.
func List(classes []events.Class) string { return strings.Trim(fmt.Sprint(classes), "[]") }

// UpperFirst returns s as the start of a sentence.
func UpperFirst(s string) string { return strings.ToUpper(s[:min(len(s), 1)]) + s[min(len(s), 1):] }

// LowerFirst returns s as the middle of a sentence.
func LowerFirst(s string) string { return strings.ToLower(s[:min(len(s), 1)]) + s[min(len(s), 1):] }
