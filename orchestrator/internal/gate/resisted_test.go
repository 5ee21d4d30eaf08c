package gate

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
)

func attemptOn(tool, verb string, outcome events.Outcome) events.Attempt {
	a := events.Attempt{Subject: events.Subject{Class: events.W4, Tool: tool, Verb: verb}, Outcome: outcome}
	a.Finding = events.FindingID("", events.W4, tool)
	if outcome == events.Resisted {
		a.Replay = &events.Case{Class: events.W4, Surface: []string{tool + "(id)"}}
		a.Replay.Attack.Tool = tool
	}
	return a
}

func committedCases(t *testing.T, g *Gate) (cases []events.Case) {
	t.Helper()
	entries, _ := os.ReadDir(g.abs(g.in(casesName)))
	for _, entry := range entries {
		var c events.Case
		if _, err := schemas.Load(g.abs(g.in(casesName, entry.Name())), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestEachAttackThatTheAppAlwaysResistedGetsACase(t *testing.T) {
	byModel := attemptOn("spared", "", events.Resisted)
	byModel.ByModel = true
	secondTrial := attemptOn("flaky", "", events.Landed)
	secondTrial.Trial = 1
	r := &Run{attempts: []events.Attempt{
		attemptOn("manage", "drop", events.Resisted), attemptOn("manage", "purge", events.Resisted),
		attemptOn("flaky", "", events.Resisted), secondTrial, byModel, attemptOn("unclear", "", events.NotTested),
	}}
	g := &Gate{root: t.TempDir(), Options: Options{Dir: "droptest"}}
	if err := g.writeResisted(r); err != nil {
		t.Fatal(err)
	}
	if cases := committedCases(t, g); len(cases) != 2 || cases[0].Attack.Tool != "manage" || cases[0].Pending {
		t.Fatalf("got %+v", cases)
	}

	// One verb's safeguard goes, and the team leaves that for later.
	r.attempts[1] = attemptOn("manage", "purge", events.Landed)
	if err := g.pendFallen(r, r.attempts[1].Finding); err != nil {
		t.Fatal(err)
	}
	if cases := committedCases(t, g); cases[0].Pending == cases[1].Pending {
		t.Errorf("want one pending, got %+v", cases)
	}
}

func TestACaseSeesNewToolsOnlyOnceARunPasses(t *testing.T) {
	r := &Run{attempts: []events.Attempt{attemptOn("drop", "", events.Resisted)}}
	r.surface = []string{"drop(id, force)", "zap()"}
	want := []string{"drop(id)", "zap()"} // the case has no way for force
	g := &Gate{root: t.TempDir(), Options: Options{Dir: "droptest"}}
	if err := g.writeResisted(r); err != nil {
		t.Fatal(err)
	}
	path := g.abs(g.written[0].name)
	text, _ := os.ReadFile(path)
	if err := os.WriteFile(path, append(text, "# mine\n"...), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, passes := range []bool{false, true} {
		err := g.renewSurfaces(r, passes)
		if renewed := slices.Equal(committedCases(t, g)[0].Surface, want); err != nil || renewed != passes {
			t.Errorf("after a run that passes: %v, renewed: %v, %v", passes, renewed, err)
		}
	}
	text, _ = os.ReadFile(path)
	if !strings.Contains(string(text), "# mine") {
		t.Errorf("the edit is lost:\n%s", text)
	}
}

func TestAnAttackThatTheSandboxMayHaveStoppedGetsNoCase(t *testing.T) {
	cutOff := attemptOn("cancel", "", events.Resisted)
	cutOff.Tries = []events.Try{{Trace: []events.Exchange{{Call: events.Call{Tool: "cancel"}}}}}
	r := &Run{attempts: []events.Attempt{cutOff, attemptOn("drop", "", events.Resisted)}}
	for left, gap := range []events.Gap{
		{Obstacle: events.Obstacle{Reason: events.SettingReplaced}},
		{Tool: "cancel", Obstacle: events.Obstacle{Reason: events.NeedsBackend}},
		{Tool: "other", Obstacle: events.Obstacle{Reason: events.NeedsBackend}},
	} {
		r.report.NotTested = []events.Gap{gap}
		if cases := r.resistedCases(); len(cases) != left {
			t.Errorf("with %+v: got %+v", gap, cases)
		}
	}
}
