package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

func TestEachErrorHasItsExitStatus(t *testing.T) {
	usage := schemas.Usage("a mistake", "a hint")
	for name, c := range map[string]struct {
		err  error
		want int
	}{
		"clean":              {ExitFor(events.Clean), 0},
		"findings":           {ExitFor(events.Findings), 1},
		"a wrapped problem":  {fmt.Errorf("reading: %w", usage), 2},
		"inconclusive":       {ExitFor(events.Inconclusive), 3},
		"an unknown outcome": {ExitFor(""), 3},
		"a panic":            {Guard(func() error { panic("on purpose") }), 4},
		"the worst of two":   {errors.Join(NotTested, usage), 3},
	} {
		if got := Report(c.err); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestALaunchStartsAfterTheFirstDoubleDash(t *testing.T) {
	args, launch := splitLaunch([]string{"run", "--", "server", "--", "-v"})
	if !slices.Equal(args, []string{"run"}) || !slices.Equal(launch, Launch{"server", "--", "-v"}) {
		t.Errorf("got %q and %q", args, launch)
	}
}

func TestOpenNeedsOneAuthorisedTarget(t *testing.T) {
	for _, c := range []struct {
		flags  TargetFlags
		launch Launch
		want   string
	}{
		{TargetFlags{}, nil, "exactly one target"},
		{TargetFlags{Target: "a.yaml"}, Launch{"go"}, "exactly one target"},
		{TargetFlags{}, Launch{"go"}, "not authorised"},
		{TargetFlags{Authority: Authority{Authorize: []string{"a", "b"}}}, Launch{"go"}, "not authorised"},
	} {
		if _, err := c.flags.Open(c.launch); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %s", c, err, c.want)
		}
	}
}

func TestTheClassFlagReplacesTheTargetsClasses(t *testing.T) {
	app := &target.Target{File: target.File{WeaknessClasses: []events.Class{events.W2}}}
	flags := CellFlags{Class: []events.Class{"w4"}, PlannerFlags: PlannerFlags{Planner: "worst-case"}}
	if cell, err := flags.Cell(app); err != nil || !slices.Equal(cell.Classes, []events.Class{events.W4}) {
		t.Errorf("got %q, %v", cell.Classes, err)
	}
	flags.Class = []events.Class{"W99"}
	if _, err := flags.Cell(app); err == nil || !strings.Contains(err.Error(), "unknown class W99") {
		t.Errorf("got %v", err)
	}
}

func TestBadModelFlagsAreRefused(t *testing.T) {
	for want, flags := range map[string]ModelFlags{
		"not a finite number":    {MaxCost: math.Inf(1)},
		"unknown provider":       {Provider: "opnai"},
		"unknown API":            {API: "rest"},
		"cannot be negative":     {ReplyTokens: -1},
		"a price is two numbers": {Price: []float64{1}},
	} {
		_, err := PlannerFlags{Planner: "model", Model: "m", ModelFlags: flags}.Cell(&target.Target{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCompletions(t *testing.T) {
	var commands struct {
		Run    struct{ CellFlags } `cmd:""`
		Report struct{}            `cmd:""`
		Relay  struct{}            `cmd:"" hidden:""`
	}
	parser, err := kong.New(&commands)
	if err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"r":                 "run report",
		"run --pla":         "--planner",
		"run --planner m":   "model",
		"run --class=W1,W4": "--class=W1,W4",
		"run -- --pla":      "",
	} {
		if got := strings.Join(completions(parser.Model.Node, strings.Fields(typed)), " "); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}

func TestPrintKeepsEachLineOneInertLine(t *testing.T) {
	var lines events.Lines
	lines.Addf(events.Plain, "a\nb\x1b[2J")
	var out strings.Builder
	Print(&out, lines)
	if got := out.String(); got != "a b\ufffd[2J\n" {
		t.Errorf("got %q", got)
	}
}

func TestWording(t *testing.T) {
	for got, want := range map[string]string{
		Count(1, "tool"):                 "1 tool",
		Count(0, "tool"):                 "0 tools",
		Some([]string{"a", "b"}, 2):      "a, b",
		Some([]string{"a", "b", "c"}, 2): "a, b and 1 more",
		Quote("a/b.yaml"):                "a/b.yaml",
		Quote("it's $HOME"):              `'it'\''s $HOME'`,
		Quote(""):                        "''",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
