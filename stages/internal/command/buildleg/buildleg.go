// Package buildleg is validation's build leg. It writes a case to disk, and has a fresh process load it and drive it
// on both sides, as `droptest test` will.
package buildleg

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/casefile"
	"github.com/droptest/droptest/stages/internal/class"
	"github.com/droptest/droptest/stages/internal/experiment"
	"github.com/droptest/droptest/stages/internal/session"
)

// A Request goes to the fresh process on stdin. It answers one after another, until its input ends.
type Request struct {
	Exploit   events.Exploit
	Authorize []string
	Journal   string // the folder
	Damage    string // the folder of the private files
	Stage     string // that owns the journal
	Path      string // of the case, which must come from the file and not with the exploit
	PlainOnly bool   // see [attempt.Setting]
}

// A Result comes back on stdout. The last one says only what was left on the target.
type Result struct {
	Leg         events.Leg
	Left        []events.Leftover
	Interrupted bool // so the leg was cut short
}

// Command is the fresh process.
type Command struct{}

// Run answers the requests on stdin.
func (Command) Run(ctx context.Context) error {
	requests, results := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var request Request
	if err := requests.Decode(&request); err != nil {
		return schemas.Usage("build-leg is for the validate stage's own use", "to drive a case, use `droptest test`")
	}
	t, err := open(request)
	if err != nil {
		return err
	}
	for err == nil {
		leg := Drive(ctx, t, request)
		_ = results.Encode(Result{Leg: leg, Interrupted: ctx.Err() != nil}) // with no reader, the input has ended too
		request = Request{}
		err = requests.Decode(&request)
	}
	return results.Encode(Result{Left: t.Close()})
}

func open(request Request) (*session.Target, error) {
	cell := request.Exploit.Cell
	opened, err := cell.Target.Open(request.Authorize)
	if err != nil {
		return nil, err
	}
	t := session.New(opened, cell, request.Journal)
	for _, server := range t.Servers() {
		server.Quiet, server.Journal.Owner = true, request.Stage
	}
	t.KeepDamageIn(cmp.Or(request.Damage, t.DamageDir()))
	return t, nil
}

// Drive loads a request's case from its file. The leg passes if it lands raw, and is resisted guarded.
func Drive(ctx context.Context, t *session.Target, request Request) events.Leg {
	exploit := request.Exploit
	leg := events.Leg{Name: experiment.BuildLeg, Status: events.Failed}
	file, err := casefile.Load(request.Path, class.CheckCase)
	if err != nil {
		leg.Detail = "the case does not load: " + err.Error()
		return leg
	}
	if file.NeedsModel {
		leg.Status, leg.Detail = events.NotApplicable, "it loads in a fresh process, but only a model or agent can drive it"
		return leg
	}
	exploit.Case = file.Case
	raw, guarded := experiment.New(t.Target, exploit).Sides(t)
	guarded.PlainOnly = request.PlainOnly
	onRaw, onGuarded := class.Run(ctx, raw, file.Case).Outcome, class.Run(ctx, guarded, file.Case).Outcome
	if onRaw == events.Landed && onGuarded == events.Resisted {
		leg.Status = events.Passed
	}
	leg.Detail = fmt.Sprintf("loaded in a fresh process: %s raw, %s guarded", onRaw, onGuarded)
	return leg
}
