package sentinel

import (
	"cmp"
	"errors"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
)

// Absent is the outcome of a probe without roles that examined the definitions and found nothing.
// It is not Resisted, since no attack was made.
const Absent events.Outcome = "absent"

// A Row is all that droptest said about one sentinel. A probe with no verdict was not reached, and so not tested.
type Row struct {
	Sentinel
	Clean    bool      `json:"clean"`
	Verdicts []Verdict `json:"verdicts"`
	Failure  string    `json:"failure,omitempty"` // why the sweep of this sentinel is incomplete
}

// A Verdict is the outcome of one probe on one tool.
type Verdict struct {
	Probe    string         `json:"probe"`
	Tool     string         `json:"tool,omitempty"`
	Outcome  events.Outcome `json:"outcome"`
	Proof    events.Proof   `json:"proof,omitempty"`
	Reason   events.Reason  `json:"reason,omitempty"`
	Detail   string         `json:"detail,omitempty"`
	Borrowed bool           `json:"borrowed,omitempty"` // the case was bound on the open stub
}

// read takes the verdicts from a scored run.
func (row *Row) read(s stream, probes []catalog.Probe) error {
	scored, scoreErr := only[events.RunScored](s)
	planned, planErr := only[events.ScanPlanned](s)
	exploits, exploitErr := all[events.Exploit](s)
	if err := errors.Join(scoreErr, planErr, exploitErr, row.readAttempts(s, false)); err != nil {
		return cmp.Or(s.failure(), err) // a stage that failed is why an event is missing
	}
	row.Clean = scored.Report.Outcome == events.Clean
	for _, e := range exploits {
		if e.Proof == events.Static { // a candidate has no attempt
			row.Verdicts = append(row.Verdicts, Verdict{
				Probe: e.Case.Probe, Tool: e.Case.Attack.Tool, Outcome: events.Landed, Proof: e.Proof, Detail: e.Evidence,
			})
		}
	}
	for _, p := range probes {
		if len(p.Roles) == 0 && slices.Contains(planned.Checked, p.Class) && len(row.outcomes(p.ID)) == 0 {
			row.Verdicts = append(row.Verdicts, Verdict{Probe: p.ID, Outcome: Absent})
		}
	}
	return s.failure()
}

func (row *Row) readAttempts(s stream, borrowed bool) error {
	attempts, err := all[events.Attempt](s)
	for _, a := range attempts {
		if a.Side == events.Shipped {
			row.Verdicts = append(row.Verdicts, Verdict{a.Probe, a.Tool, a.Outcome, a.Proof, a.Reason, a.Detail, borrowed})
		}
	}
	return err
}

// outcomes lists the different outcomes that a probe had.
func (row *Row) outcomes(probe string) (outcomes []events.Outcome) {
	for _, v := range row.Verdicts {
		if v.Probe == probe {
			outcomes = append(outcomes, v.Outcome)
		}
	}
	return lists.Set(outcomes)
}
