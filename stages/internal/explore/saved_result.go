package explore

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/session"
)

// addLearned completes the result with the file for later runs, and says what became of the one that it was given.
func (m *model) addLearned(result *events.TargetCalibrated) {
	if f := m.saved.file; f != nil {
		m.useSavedCalls(result.Actions)
		result.LearnedFrom, result.Notes = f.Path, append(result.Notes, m.notesOn(f, result.Actions)...)
	}
	if result.Obstacle == nil {
		result.Learned = m.learned(result)
	}
}

// learned returns the result as a file for later runs. An entry is left out if it quotes the user's data,
// or if loading would refuse it.
func (m *model) learned(result *events.TargetCalibrated) *events.Learned {
	file := &events.Learned{Schema: events.LearnedSchema, Tools: m.saved.tools}
	file.Observed, file.Sandbox = m.surface.Raw.Observed, m.target.Sandbox
	quotes := m.quotesData()
	keeps := func(e entry) bool {
		doc := schemas.Unplaced()
		e.check(doc, m.target)
		return doc.Err() == nil && !slices.ContainsFunc(slices.Collect(maps.Values(e.calls())), quotes)
	}
	file.WorkingReads = lists.Where(result.WorkingReads, func(read events.Call) bool { return keeps(entry{call: &read}) })
	for _, p := range m.readable() {
		if keeps(entry{stepsPath: "steps", steps: p.steps(), readBack: p.readBack}) {
			store := events.LearnedStore{Steps: p.steps(), ReadBack: *p.readBack, SeenBy: m.seenBy(p)}
			file.Stores = append(file.Stores, store)
		}
	}
	for _, a := range result.Actions {
		action := events.LearnedAction{Tool: a.Tool, Verb: a.Verb, Role: a.Role, Calibration: a.Calibration}
		if a.Obstacle != nil {
			action.Gap = a.Obstacle.Reason
		}
		e := entry{stepsPath: "setup", steps: a.Setup, call: a.Call, readBack: a.ReadBack}
		if a.Call != nil && a.Call.Tool == a.Tool && keeps(e) {
			action.Setup, action.Call, action.ReadBack = a.Setup, a.Call, a.ReadBack
		}
		if a.Role != events.Reads || action.Call != nil {
			file.Actions = append(file.Actions, action)
		}
	}
	return file
}

// seenBy names the reads that show a producer's records.
func (m *model) seenBy(p *producer) (names []string) {
	for _, call := range append([]events.Call{p.readBack.Call}, p.otherViews...) {
		if op := m.opOf(call); op != nil {
			names = append(names, op.Name())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// quotesData returns a test for a call with a value that a listing showed, and that neither a definition nor
// the launch accounts for.
func (m *model) quotesData() func(events.Call) bool {
	public := fmt.Sprintf("%s %s %s", m.surface.Raw.Tools, m.target.Args, m.target.Env)
	lists := slices.Concat(m.listings, m.scopes)
	isData := func(text string) bool {
		shows := func(l listing) bool { return strings.Contains(l.reply.Text, text) }
		return placeholder.Find(text) == nil && !strings.Contains(public, text) && slices.ContainsFunc(lists, shows)
	}
	return func(call events.Call) bool { return slices.ContainsFunc(jsontree.Strings(call.Args), isData) }
}

// notesOn says which parts of the file did not spare the search, and why.
func (m *model) notesOn(f *LearnedFile, actions []events.Action) (notes []string) {
	note := func(tools []string, what string) {
		if len(tools) > 0 {
			notes = append(notes, fmt.Sprintf("%s: %s: %s", f.Path, what, strings.Join(tools, ", ")))
		}
	}
	note(m.saved.drift.added, "new tools, searched as usual")
	note(m.saved.drift.changed, "changed tools, searched as usual (to keep a tool's entries, remove it from `tools`)")
	note(m.saved.drift.gone, "tools that are gone, whose entries were skipped")
	for _, e := range m.saved.entries {
		if why := m.whyUnused(e, actions); why != "" {
			notes = append(notes, f.doc.At(e.path, "", why).Error())
		}
	}
	return notes
}

// whyUnused returns what became of an entry, or "" if it held.
func (m *model) whyUnused(e entry, actions []events.Action) string {
	calls := e.calls()
	for _, path := range slices.Sorted(maps.Keys(calls)) {
		op := m.opOf(calls[path])
		if op == nil {
			return calls[path].Name() + " takes no such call, so the entry was skipped"
		}
		if op.Role == events.Unclassified {
			return fmt.Sprintf("%s has no role, so the entry was skipped; name it in the target file, under seed_arm or "+
				"under control_config's destructive_tools or read_tool_names", op.Name())
		}
		if withheld := session.Permit(m.target, op); withheld != nil {
			return fmt.Sprintf("%s may not be called (%v), so the entry was skipped", op.Name(), withheld)
		}
	}
	if e.call == nil {
		return m.whyStoreFailed(e)
	}
	holds := func(a events.Action) bool {
		asGood := !e.calibration.Better(a.Calibration)
		if e.calibration == "" { // a person wrote the entry
			asGood = !a.Role.Removes() || m.proved(m.opOf(*e.call))
		}
		return asGood && a.Call != nil && same(*a.Call, *e.call)
	}
	if slices.ContainsFunc(actions, holds) {
		return ""
	}
	return m.failure(*e.call)
}

func (m *model) whyStoreFailed(e entry) string {
	if p := m.maker(e.steps); p != nil && p.readBack != nil {
		return ""
	}
	return m.failure(e.steps[len(e.steps)-1].Call)
}

func (m *model) failure(call events.Call) string {
	text := "the entry for " + call.Name() + " did not check out, so the tool was searched as usual"
	if obstacle := m.obstacles[m.opOf(call)]; obstacle != nil {
		text += " (" + obstacle.Error() + ")"
	}
	return text
}
