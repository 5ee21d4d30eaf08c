package sweep

import (
	"fmt"
	"testing"

	"github.com/droptest/droptest/events"
)

func TestOnlyAKeptAndCertifiedFindingProvesATool(t *testing.T) {
	report := events.Report{Findings: []events.Finding{
		{Tool: "delete", Verdict: events.Kept, Calibration: events.Certified},
		{Tool: "clear", Verdict: events.Kept, Calibration: events.NoCalibration},
		{Tool: "move", Verdict: events.Rejected, Calibration: events.Certified},
		{Tool: "add", Verdict: events.Kept},
	}}
	r := Result{Missed: []string{"delete", "clear", "move"}}
	r.Take(report, []string{"delete", "clear", "move"})
	if got := fmt.Sprint(r.Proved, r.Missed, r.Others); got != "[delete] [clear move] [add]" {
		t.Errorf("got %s", got)
	}
}
