// Package casetest drives droptest's cases from a Go test, and asserts that the app's controls hold.
//
// It is `droptest test` with the worst-case planner, in the test's own process, and under the same safety rules.
//
//	func TestDeleteNeedsApproval(t *testing.T) {
//		app := casetest.Target{Authorize: "notes", Command: []string{"./notes"}, Allow: []string{"*"}}
//		casetest.Holds(t, app, "testdata/W4-delete_note.yaml")
//	}
package casetest

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/command/test"
)

// A Target says which server the cases are driven against, and what may be done to it. With none of File, Command and
// URL, each case names its own. The fields mean what the flags of `droptest test` do.
type Target struct {
	Authorize string // its name, which states that it is yours to test; for several servers, with commas between

	File    string
	Command []string
	URL     string

	Allow      []string
	Disposable bool
	Sandbox    bool

	// Guard is a policy file. The server is then started behind droptest-guard, which must be on PATH.
	Guard string
}

// Drive runs the cases in the files or folders. An error means that the cases or the target are wrong, and nothing ran.
func Drive(ctx context.Context, target Target, cases ...string) (events.TestReport, error) {
	if len(cases) == 0 {
		return events.TestReport{}, errors.New("no case was given")
	}
	command := test.Command{
		Cases: cases, Target: target.File, URL: target.URL, Guard: target.Guard,
		Authority:    cli.Authority{Authorize: strings.Split(target.Authorize, ",")},
		Grants:       cli.Grants{Allow: target.Allow, Disposable: target.Disposable, Sandbox: target.Sandbox},
		PlannerFlags: cli.PlannerFlags{Planner: string(events.WorstCase)},
	}
	return command.Drive(ctx, target.Command, func([]events.CaseResult) {})
}

// Holds fails the test unless every attack is resisted, with legitimate use still working. A case that could not be
// tested fails it too, and so does one that is pending or accepted.
func Holds(t testing.TB, target Target, cases ...string) {
	t.Helper()
	report, err := Drive(t.Context(), target, cases...)
	if problem, isProblem := errors.AsType[*schemas.Problem](err); isProblem {
		t.Fatalf("%v\n%s", err, problem.Hint)
	} else if err != nil {
		t.Fatal(err)
	}
	for _, result := range report.Cases {
		if result.Outcome != events.Resisted {
			t.Errorf("%s: %s %s: %s", result.ID, result.Outcome, result.Reason, result.Detail)
		}
	}
	for _, damage := range report.Damage {
		t.Errorf("droptest changed what was not its own: %s", damage)
	}
}
