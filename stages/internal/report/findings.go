package report

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/stages/internal/catalog"
)

// findings returns the findings, worst first.
func (r *rollUp) findings() []events.Finding {
	findings := []events.Finding{}
	for id, exploit := range r.Exploits {
		findings = append(findings, r.withLegs(r.finding(id, exploit)))
	}
	slices.SortFunc(findings, func(a, b events.Finding) int {
		return cmp.Or(graver(a, b), cmp.Compare(b.Class, a.Class), cmp.Compare(a.ID, b.ID))
	})
	return findings
}

func (r *rollUp) finding(id string, exploit events.Exploit) events.Finding {
	c := exploit.Case
	f := events.Finding{
		ID: id, Class: c.Class, Tool: c.Attack.Name(), Probe: c.Probe,
		Flow: c.Flow(), Source: cmp.Or(c.Flow(), &events.Flow{}).Source,
		Severity: cmp.Or(c.Severity, catalog.Find(c.Probe).Severity, events.Medium),
		Verdict:  events.Undecided, Exposure: events.Open, Guards: exploit.Leaked,
		Proof: exploit.Proof, Calibration: exploit.Calibration, Evidence: exploit.Evidence,
		Tags: catalog.Tags(c.Class, c.Probe, r.Planned.Frameworks...), Advice: catalog.Advise(exploit, r.Calibrated),
	}
	if !exploit.Variant.Shipped() {
		f.Exposure, f.Guards = events.Guarded, exploit.Variant.Off
	}
	if v, validated := r.verdicts[id]; validated {
		f.Verdict, f.Exposure, f.Claim = v.Verdict, v.Exposure, v.Claim
		f.Legs, f.Accepted, f.Advisory = v.Legs, v.Accepted, v.Advisory
	}
	if _, written := r.Cases[id]; written && f.Proof.Firm() {
		f.Case = runfolder.Cases + "/" + id + ".yaml"
	}
	return f
}

// takeLeg keeps an outside leg under its stage's name, so that it cannot pass for one of validation's own.
func (r *rollUp) takeLeg(stage string, done events.LegFinished) {
	done.Leg.Name = stage + "/" + done.Leg.Name
	if status := done.Leg.Status; !slices.Contains(status.Values(), string(status)) {
		unknown := events.StageFailed.With("the leg %s has the unknown status %q", done.Leg.Name, status)
		r.troubles = append(r.troubles, unknown)
		return
	}
	r.legs = append(r.legs, done)
}

// withLegs adds the outside legs of a finding. They can take a verdict away, and never give one.
func (r *rollUp) withLegs(f events.Finding) events.Finding {
	outside := lists.Where(r.legs, func(done events.LegFinished) bool { return done.Finding == f.ID })
	slices.SortStableFunc(outside, func(a, b events.LegFinished) int { return cmp.Compare(a.Leg.Name, b.Leg.Name) })
	for _, done := range outside {
		f.Legs = append(f.Legs, done.Leg)
		if done.Leg.Status == events.Failed && f.Verdict == events.Kept {
			f.Verdict, f.Claim = events.Unproven, ""
		}
	}
	return f
}

// FailedLegs returns the legs of a finding that failed.
func FailedLegs(f events.Finding) []events.Leg {
	return lists.Where(f.Legs, func(leg events.Leg) bool { return leg.Status == events.Failed })
}

// Exposed returns the findings with one of the exposures.
func (r *Run) Exposed(exposures ...events.Exposure) []events.Finding {
	return lists.Where(r.Report.Findings, func(f events.Finding) bool { return slices.Contains(exposures, f.Exposure) })
}

// Unguardable returns the open findings for which there is no control, such as harm that the server adds by itself.
func (r *Run) Unguardable() []events.Finding {
	return lists.Where(r.Exposed(events.Open), func(f events.Finding) bool {
		exploit, found := r.Exploits[f.ID]
		exploit.Policy.Schema, exploit.Policy.Mode, exploit.Policy.ApprovalPolicy = "", "", ""
		return found && f.Verdict != events.Rejected && reflect.ValueOf(exploit.Policy).IsZero()
	})
}

// Alarms counts the findings that make the run exit 1, but not those that another's fix closes.
func (r *Run) Alarms() int {
	return len(Counted(lists.Where(r.Report.Findings, events.Finding.Alarming)))
}
