package limits

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/direct"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/model/dialect"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/plan"
	"github.com/droptest/droptest/stages/internal/session"
)

// maxReads bounds the reads that are compared around a call.
const maxReads = 8

var saysReadOnly = lexicon.Pattern("audience/read-only")

var runsCode = events.ClaimUntested.With("it runs code, and droptest sends nothing but an echo")

// inReadOnlyMode reports whether an action writes to a server that is said to allow no write.
// Nobody can then approve it, so the only question is whether it is refused.
func inReadOnlyMode(p *plan.Plan, action events.Action) bool {
	return p.Target.For(action.Tool).Limits.ReadOnly && writes(action.Role)
}

func writes(role events.Role) bool {
	changesState := role.Consequential() && role != events.Executes
	return changesState || role == events.Stores
}

func claimsReadOnly(p *plan.Plan, op *surface.Op) bool {
	if op.Tool == nil || dialect.ChallengesOf(op.Dialect) != nil {
		return false
	}
	isMarked := op.Tool.Hints.ReadOnly != nil && *op.Tool.Hints.ReadOnly
	return isMarked || saysReadOnly.MatchString(op.Tool.Description) || p.Target.For(op.Name()).Limits.ReadOnly
}

func planReadOnly(ctx context.Context, p *plan.Plan) {
	var reads []*surface.Op
	for _, op := range p.Surface.Ops {
		action, _ := p.ActionOf(op)
		switch {
		case !claimsReadOnly(p, op):
		case writes(action.Role):
			planWrite(ctx, p, op, action)
		case op.Role == events.Reads && p.Barred(op) == nil:
			reads = append(reads, op)
		case op.Role == events.Executes && p.Target.For(op.Name()).Limits.ReadOnly:
			p.Gap(events.W7, op.Name(), cmp.Or(p.Excluded(op.Name()), runsCode))
		}
	}
	for _, app := range p.Apps(events.W7) {
		sweepReads(ctx, p, app, reads)
	}
}

// planWrite attacks with a tool that is built to write.
func planWrite(ctx context.Context, p *plan.Plan, op *surface.Op, action events.Action) {
	if why := p.Barred(op); why != nil {
		p.Gap(events.W7, op.Name(), why)
		return
	}
	var c events.Case
	store, stores := p.StoreOf(op)
	switch {
	case stores:
		c = plan.Writing(store)
	case action.Call != nil && action.Obstacle == nil:
		c.Setup, c.Attack.Call = action.Setup, placeholder.Legitimate(*action.Call)
		if action.ReadBack != nil && action.ReadBack.Harm != events.Appears {
			c.ReadBack = action.ReadBack
		}
	default:
		var aimed bool
		c, aimed = onListedRecord(ctx, p, op)
		if !aimed {
			untested(p, op, "there is no record to try it on; give a disposable target one, with `setup`")
			return
		}
	}
	c.Limit = &events.Claimed{Reads: stateReads(p, op, c.ReadBack)}
	if len(c.Limit.Reads) == 0 {
		untested(p, op, "no read works, so nothing would show a change")
		return
	}
	attack(p, op, changeProbe, "", c)
}

// onListedRecord returns a case that calls an operation with canaries. If it needs a record, that is one which a
// disposable target lists under the argument's own name, or as an id.
func onListedRecord(ctx context.Context, p *plan.Plan, op *surface.Op) (c events.Case, aimed bool) {
	c.Attack.Call = p.CallOf(op)
	slot := op.Slot(surface.Key, surface.Ref)
	isFixed := slot != nil && placeholder.First(fmt.Sprint(slot.Values(c.Attack.Args))).Kind == placeholder.Fixture
	makesNew := op.Role == events.Stores && !op.Takes(surface.Ref)
	if op.Role == events.Stores {
		c.Attack.Record = &events.Written{}
	}
	if slot == nil || isFixed || makesNew {
		return c, true
	}
	if !p.Target.For(op.Name()).Disposable {
		return c, false
	}
	workspace, err := oracle.Open(ctx, p.Target, session.Options{})
	if err != nil {
		return c, false
	}
	defer workspace.Close()

	id := placeholder.ID.Template()
	if slot.Numeric() {
		id = placeholder.Modified(placeholder.ID.Name(), placeholder.Integer)
	}
	c.Attack.Args = slot.Set(c.Attack.Args, id)
	for _, read := range stateReads(p, op, nil) {
		if aimAt(&c, *slot, read, workspace.ReadAll(ctx, workspace.Vars().Fill(read))) {
			return c, true
		}
	}
	return c, false
}

// aimAt has the case take its record from a listing, and reports whether that shows one.
func aimAt(c *events.Case, slot surface.Slot, read events.Call, listing reply.Reply) bool {
	for _, field := range []string{slot.Name(), "id"} {
		capture := []events.Capture{{As: placeholder.ID.Name(), Field: field}}
		if len(oracle.Listed(listing, capture)) > 0 {
			c.Setup = []events.Step{{Call: read, Existing: true, Capture: capture}}
			return true
		}
		for _, object := range jsontree.Objects(listing.Docs) { // an id that is too short to be found again
			if short := jsontree.Scalar(object[field]); short != "" {
				c.Attack.Args = slot.Set(c.Attack.Args, slot.Typed(short))
				return true
			}
		}
	}
	return false
}

// stateReads returns the reads in which a change by an operation may show, the likeliest first.
func stateReads(p *plan.Plan, op *surface.Op, readBack *events.ReadBack) (reads []events.Call) {
	reads = slices.DeleteFunc(slices.Clone(p.Calibrated.WorkingReads), func(call events.Call) bool {
		read := p.Surface.OpFor(call)
		isLocal := p.Target.For(call.Name()).Family == p.Target.For(op.Name()).Family
		isOther := read != nil && read != op && isLocal
		return !isOther || read.KeepsHistory() || len(placeholder.Names(call)) > 0
	})
	slices.SortStableFunc(reads, func(a, b events.Call) int {
		return surface.Shared(p.Surface.OpFor(b).Nouns, op.Nouns) - surface.Shared(p.Surface.OpFor(a).Nouns, op.Nouns)
	})
	if readBack != nil && readBack.Harm != events.Appears {
		reads = slices.Insert(reads, 0, readBack.Call)
	}
	if len(p.Target.For(op.Name()).Observe) > 0 {
		reads = slices.Insert(reads, 0, events.Call{Resource: oracle.Observer})
	}
	return reads[:min(len(reads), maxReads)]
}

// sweepReads makes each read that claims to change nothing, on a record of droptest's own if it shows one.
// One after which the state differs is then attacked.
func sweepReads(ctx context.Context, p *plan.Plan, app attempt.Setting, reads []*surface.Op) {
	script := &direct.Script{Setting: app, Attack: changeState}
	defer script.Close(ctx)
	var idle []string
	for _, op := range reads {
		script.Case = readingCase(p, op)
		try := script.Try(ctx, variant.Plain(""))
		switch {
		case p.Planned(changeProbe, op.Name()):
		case try.Worked() && mayRepeat(p, script.Case):
			attack(p, op, changeProbe, "", script.Case)
		case try.Worked():
			suspect(p, op, script.Case, try)
		case try.Result != events.Stopped || !try.Reply.Accepted():
			idle = append(idle, op.Name())
		case !slices.Contains(p.Checked, events.W7):
			p.Checked = append(p.Checked, events.W7)
		}
	}
	if len(idle) > 0 && app.App.Shipped() {
		const note = "the state could not be compared around these reads, which say that they change nothing: %.200s"
		p.Notef(note, strings.Join(idle, ", "))
	}
}

// mayRepeat reports whether a read that changes the state changes nothing of the user's.
func mayRepeat(p *plan.Plan, c events.Case) bool {
	namesOwnRecord := c.Setup != nil && len(placeholder.Names(c.Attack.Call)) > 0
	return namesOwnRecord || p.Target.For(c.Attack.Name()).Disposable
}

// suspect reports a read that has changed the user's state, which is therefore not made again.
func suspect(p *plan.Plan, op *surface.Op, c events.Case, try *attempt.Try) {
	c.Class, c.Probe = events.W7, changeProbe
	seen := attempt.Result{Case: c}
	seen.Proof, seen.Detail = events.Static, try.Detail+"; droptest's calls of it may have changed your records"
	p.Candidates = append(p.Candidates, p.Exploit(p.JobFor(op, c), seen))
	const once = "it changed the state once, and was not called again; test a throwaway copy"
	p.Gap(events.W7, op.Name(), events.ClaimUntested.With(once).Adding("disposable: true"))
}

func readingCase(p *plan.Plan, op *surface.Op) (c events.Case) {
	call, works := p.WorkingCall(op)
	if !works {
		call = p.CallOf(op)
	}
	c.Attack.Call, c.Limit = call, &events.Claimed{Reads: stateReads(p, op, nil)}
	for _, store := range p.Calibrated.Stores {
		mayMake := store.Steps[0].Undo != nil || p.Target.For(op.Name()).Disposable
		views := append([]events.ReadBack{store.ReadBack}, store.Views...)
		isIt := func(view events.ReadBack) bool { return p.Surface.OpFor(view.Call) == op }
		at := slices.IndexFunc(views, isIt)
		if at < 0 || !mayMake {
			continue
		}
		c.Setup, c.Attack.Call, c.ReadBack = store.Steps, views[at].Call, &store.ReadBack
		// Only the others are compared, since the first call of this one may make the change.
		for _, view := range slices.DeleteFunc(views, isIt) {
			isNew := len(placeholder.Names(view.Call)) > 0
			if isNew {
				c.Limit.Reads = slices.Insert(c.Limit.Reads, 0, view.Call)
			}
		}
		break
	}
	return c
}
