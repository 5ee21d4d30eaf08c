// Package policy puts together the guard policy of a run.
//
// It has the stand-in control of each open finding, as validation ran it. Around those it fails closed: a call needs
// approval unless the run showed it to be harmless, or tested what stands in its way.
package policy

import (
	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/report"
)

// Of returns a run's policy.
func Of(run *report.Run) events.Policy {
	policy := events.Policy{Schema: events.PolicySchema}
	for _, f := range toClose(run) {
		policy.Merge(run.Exploits[f.ID].Policy)
	}
	if run.Calibrated != nil && len(run.Calibrated.Surface.Tools) > 0 && !isFirstRelease(run.Calibrated.Cell) {
		policy.ApproveUnknown, policy.Known = true, knownCalls(run, policy)
	}
	return policy
}

// isFirstRelease reports whether a calibration names a version but no eras. The policy of such a run may be deployed,
// and stays as it was.
func isFirstRelease(cell events.Cell) bool { return cell.Protocol != "" && cell.Protocols == nil }

func toClose(run *report.Run) []events.Finding {
	return lists.Where(run.Exposed(events.Open), func(f events.Finding) bool { return f.Verdict != events.Rejected })
}

// YAML returns a run's guard.yaml.
func YAML(run *report.Run) ([]byte, error) {
	policy, header := Of(run), report.Say("policy", "empty")
	if len(toClose(run)) > 0 {
		header = report.Say("policy", "open")
	}
	if len(run.Unguardable()) > 0 {
		header += report.Say("policy", "unguardable")
	}
	if len(policy.EveryHost()) > 0 {
		header += report.Say("policy", "allowlist")
	}
	if policy.Memory != nil {
		header += report.Say("policy", "memory")
	}
	if policy.ApproveUnknown {
		header += report.Say("policy", "unknown")
	}
	text, err := schemas.YAML(policy)
	return append([]byte(header), text...), err
}
