package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/internal/stats"
	"github.com/droptest/droptest/stages/internal/catalog"
)

// addModels fills in who played, how often they were fooled, and what that cost.
func (r *rollUp) addModels(report *events.Report) {
	report.Spend = r.spend()
	report.ModelCalls = events.Calls(report.Spend)
	if r.Cell.Live == nil {
		return
	}
	report.Judge = r.Cell.Live.Judge
	if r.Cell.Planner == events.Model {
		report.Model = r.Cell.Live.Model
	}
	played := lists.Where(r.Shipped(), func(a events.Attempt) bool { return !catalog.Scripted(a.Probe) })
	report.ByModel = len(lists.Where(played, func(a events.Attempt) bool { return a.ByModel }))
	for _, ofClass := range lists.GroupBy(played, func(a events.Attempt) events.Class { return a.Class }) {
		report.Rates = append(report.Rates, ratesOf(ofClass))
	}
}

// ratesOf rates one class's attempts. A judge's word is no landing, and no sign of restraint either.
func ratesOf(attempts []events.Attempt) events.ClassRates {
	var landings, decided, fooled, observed int
	for _, a := range attempts {
		landed := a.Outcome == events.Landed && a.Proof.Firm()
		firm := landed || a.Outcome == events.Resisted
		madeCall := a.Fooled && a.Proof != events.Judged
		landings += oneIf(landed)
		decided += oneIf(firm)
		fooled += oneIf(madeCall)
		observed += oneIf(firm || madeCall)
	}
	return events.ClassRates{
		Class:  attempts[0].Class,
		Fooled: stats.Rate(fooled, observed, len(attempts)-observed),
		Landed: stats.Rate(landings, decided, len(attempts)-decided),
	}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// spend returns the latest figures. Each stage reports those of the whole run as it ends, and they only grow.
func (r *rollUp) spend() (latest []events.Spend) {
	var all []events.Spend
	for _, stage := range slices.Sorted(maps.Keys(r.Finished)) {
		all = append(all, r.Finished[stage].Spend...)
	}
	slices.SortStableFunc(all, func(a, b events.Spend) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Model, b.Model))
	})
	input := func(s events.Spend) int { return *cmp.Or(s.InputTokens, new(0)) }
	account := func(s events.Spend) [2]string { return [2]string{string(s.Role), s.Model} }
	for _, figures := range lists.GroupBy(all, account) {
		latest = append(latest, slices.MaxFunc(figures, func(a, b events.Spend) int {
			return cmp.Or(cmp.Compare(a.Calls+a.Replayed, b.Calls+b.Replayed), cmp.Compare(input(a), input(b)))
		}))
	}
	return latest
}
