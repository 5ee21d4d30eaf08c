package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
)

func (r *rollUp) report() events.Report {
	holes, damage := r.holes(), r.damage()
	report := events.Report{
		Schema: events.ReportSchema, Run: r.Cell.Run, Target: r.Cell.Target.Name, Classes: r.Cell.Classes,
		Planner: cmp.Or(r.Cell.Planner, events.WorstCase), Build: r.Planned.Build, Probes: r.Planned.Probes,
		Calibration: events.NoCalibration,
		Attempts:    Tally(r.Shipped()),
		Findings:    r.findings(),
		NotTested:   append([]events.Gap{}, slices.Concat(damageGaps(damage), r.sandboxGaps(), holes, r.gaps())...),
		Damage:      damage,
		Contacts:    r.contacts(),
		Protocols:   r.protocols(),
		EraGaps:     r.eraGaps(),
		Values:      r.valuesResisted(),
		Controls:    r.controls,
		Notes:       slices.Concat(r.sandboxNotes(), r.weakQuestions(), r.notes(), r.undeclaredLimits()),
	}
	if r.Calibrated != nil {
		report.Calibration, report.Protocol = r.Calibrated.Status, r.Calibrated.Cell.Protocol
		report.Sandbox = r.Calibrated.Cell.Sandbox
		report.Servers = r.Calibrated.Versions()
	}
	for _, stage := range slices.Sorted(maps.Keys(r.Finished)) {
		report.Left = append(report.Left, r.Finished[stage].Left...)
	}
	r.addModels(&report)

	decided := report.Attempts.Landed+report.Attempts.Resisted > 0
	// With no attack to make, a target is measured by its definitions alone.
	examined := len(r.Planned.Checked) > 0 && len(report.NotTested) == 0
	if len(holes) == 0 {
		report.Measured = decided || examined
	}
	if !report.Measured && len(report.NotTested) == 0 {
		report.NotTested = []events.Gap{{Obstacle: events.Obstacle{Reason: events.NothingMeasured}}}
	}
	report.Coverage = r.coverage(report.NotTested)
	report.Outcome = outcomeOf(report)
	report.Assessment = Decide(report)
	return report
}

// outcomeOf decides the run's exit status.
func outcomeOf(report events.Report) events.RunOutcome {
	unsettled := func(f events.Finding) bool {
		guardUnproven := f.Exposure == events.Guarded && f.Verdict != events.Kept
		return f.Exposure == events.Open || guardUnproven
	}
	switch {
	case slices.ContainsFunc(report.Findings, events.Finding.Alarming):
		return events.Findings
	case !report.Measured, len(report.NotTested) > 0, slices.ContainsFunc(report.Findings, unsettled):
		return events.Inconclusive
	}
	return events.Clean
}

// notes adds to the scan's own where a switch or an acceptance did not do what the target file says, and where
// a resist has no twin behind it.
func (r *rollUp) notes() (notes []string) {
	for _, id := range slices.Sorted(maps.Keys(r.verdicts)) {
		if note := r.verdicts[id].Note; note != "" {
			notes = append(notes, note)
		}
	}
	for _, a := range r.unguardedMisses() {
		if a.Outcome == events.Resisted && !a.ByModel {
			const noEffect = "%s %s: the switch had no effect; the attack is resisted with the guards off too"
			notes = append(notes, fmt.Sprintf(noEffect, a.Class, a.Tool))
		}
	}
	notes = slices.Concat(r.unwatchedNotes(), r.Planned.Notes, slices.Compact(notes))
	for _, a := range lists.Where(r.Shipped(), events.Attempt.TwinWaived) {
		notes = append(notes, fmt.Sprintf("%s %s: %s", a.Class, a.Tool, a.Detail))
	}
	return notes
}

// unguardedMisses returns the attempts with the app's guards off that gave no finding.
func (r *rollUp) unguardedMisses() []events.Attempt {
	return lists.Where(On(r.Attempts, events.Unguarded), func(a events.Attempt) bool { return !r.found(a.Finding) })
}

func (r *rollUp) found(finding string) bool {
	_, found := r.Exploits[finding]
	return found
}
