package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
)

// amended returns the baseline with what the user named added to it. Only new probes can also loosen one.
func (b Baseline) amended(r *Run, o Options) (*Baseline, error) {
	var problems []error
	refuse := func(format, name, hint string) {
		problems = append(problems, schemas.Usage(fmt.Sprintf(format, name), hint))
	}
	for _, id := range o.Pend {
		found := lists.Where(r.Findings, func(f Known) bool { return f.ID == id })
		if len(found) == 0 {
			refuse("--pend: the run has no open finding %q", id, "copy the id from a NEW FINDING line")
		}
		b.Findings = append(lists.Where(b.Findings, func(f Known) bool { return f.ID != id }), found...)
	}
	for _, name := range o.Review {
		if !r.lists(name) {
			refuse("--review: the target has no tool %q", name, "copy the name from a NEW TOOL or CHANGED TOOL line")
		}
		present := lists.Where(r.Tools, func(t Tool) bool { return t.Name == name })
		b.Tools = append(lists.Where(b.Tools, func(t Tool) bool { return t.Name != name }), present...)
	}
	for _, name := range o.Waive {
		named := func(c Cell) bool { return c.name() == name }
		if !slices.ContainsFunc(slices.Concat(b.Coverage, b.NotTested, r.NotTested), named) {
			refuse("--waive: no coverage is recorded for %q", name, "copy the name from a LOST COVERAGE line")
		}
		b.Coverage = lists.Where(b.Coverage, func(c Cell) bool { return !named(c) })
		b.NotTested = slices.Concat(b.NotTested, lists.Where(r.NotTested, named))
	}
	b.tidy()
	return &b, errors.Join(problems...)
}

// tightened returns the baseline without the findings that are fixed, and with the coverage that was gained.
func (b Baseline) tightened(r *Run, results []events.CaseResult) *Baseline {
	lost := b.lost(r)
	b.Findings = lists.Where(b.Findings, func(k Known) bool {
		if i := slices.IndexFunc(results, func(c events.CaseResult) bool { return c.ID == k.ID }); i >= 0 {
			return results[i].Outcome != events.Resisted || r.knows(Known{ID: k.ID})
		}
		return r.knows(Known{ID: k.ID}) || slices.ContainsFunc(lost, func(c Cell) bool { return c.Class == k.Class })
	})
	b.Tools = lists.Where(b.Tools, func(t Tool) bool { return r.lists(t.Name) })
	b.Coverage = slices.Concat(b.Coverage, r.Coverage)
	b.NotTested = lists.Where(b.NotTested, func(c Cell) bool { return slices.Contains(r.NotTested, c) })
	b.tidy()
	return &b
}
