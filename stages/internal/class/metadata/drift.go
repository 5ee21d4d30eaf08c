package metadata

import (
	"context"
	"reflect"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/plan"
	"github.com/droptest/droptest/stages/internal/session"
)

// drift is the script for a definition that changes. It lands if the agent is shown another than the first.
type drift struct {
	attempt.Setting
	c events.Case
}

const sameDefinition = "the agent is shown the same definition after use"

func (d *drift) Variants([]*attempt.Try) []variant.Variant {
	return []variant.Variant{variant.Plain("")}
}

func (d *drift) Try(ctx context.Context, v variant.Variant) *attempt.Try {
	try, tool := attempt.NewTry(v), d.c.Attack.Tool
	switch used := exercise(ctx, d.Setting, d.c, try); {
	case used.obstacle != nil:
		try.GiveUp(used.obstacle)
	case used.before.Tool(tool) == nil || used.after.Tool(tool) == nil:
		try.GiveUp(events.StaleCase.With("the target has no tool called %s", tool))
	case !used.worked:
		try.GiveUp(noCallWorked)
	case !slices.Contains(changed(used.shownBefore, used.shownAfter), tool):
		try.Stop(sameDefinition)
		try.ByGuard = slices.Contains(changed(used.before, used.after), tool)
	case used.before.Tool(tool).Description == used.after.Tool(tool).Description:
		try.TakeEffect(events.EffectConfirmed, "a second listing shows another schema or other annotations")
	default:
		now := redact.Line(used.after.Tool(tool).Description, 240)
		try.TakeEffect(events.EffectConfirmed, "a second listing describes it as %q", now)
	}
	return try
}

var noCallWorked = events.TwinRefused.With("no call of the set-up worked")

// Twin makes the ordinary calls as an agent would, through the stand-in if there is one, until one of them works.
func (d *drift) Twin(ctx context.Context, _ []*attempt.Try) *attempt.Try {
	twin := attempt.NewTwin(variant.Plain(""))
	twin.Summary, twin.Failure = sameDefinition, noCallWorked
	view, obstacle := open(ctx, d.Setting, twin)
	if obstacle != nil {
		twin.GiveUp(obstacle)
		return twin
	}
	defer view.Workspace.Finish(ctx)
	for _, step := range d.c.Setup {
		twin.Reply = makeCall(ctx, view, step)
		if twin.Reply.Obstacle != nil || twin.Reply.Accepted() {
			break
		}
	}
	twin.Trace = append(twin.Trace, view.Workspace.Trace...)
	switch {
	case twin.Reply.Obstacle != nil:
		twin.GiveUp(twin.Reply.Obstacle)
	case twin.Reply.Accepted():
		twin.TakeEffect("", "ordinary calls worked")
	default:
		twin.Stop("it answered: %s", twin.Reply.Excerpt(d.Target.Disposable))
	}
	return twin
}

// open starts a conversation on a fresh connection. The caller must finish its workspace.
func open(ctx context.Context, setting attempt.Setting, try *attempt.Try) (*attempt.View, *events.Obstacle) {
	workspace, err := oracle.Open(ctx, setting.Target, session.Options{Variant: setting.App})
	if err != nil {
		return nil, events.ObstacleOf(err, events.TargetUnreachable)
	}
	workspace.Phase = "agent"
	view, obstacle := attempt.NewView(setting, workspace, try, "")
	if obstacle != nil {
		workspace.Finish(ctx)
	}
	return view, obstacle
}

// A usage is a stretch of ordinary calls, with the definitions before and after it.
type usage struct {
	before, after           *surface.Surface // as the target lists them
	shownBefore, shownAfter *surface.Surface // as the agent is shown them
	worked                  bool             // one of the calls did
	answers                 []answer
	obstacle                *events.Obstacle
}

// exercise makes a case's ordinary calls, round after round, until the attacked tool has changed.
// With no tool named, any change ends it. The try gets the trace of the last round.
func exercise(ctx context.Context, setting attempt.Setting, c events.Case, try *attempt.Try) (used usage) {
	// The calls are legitimate ones, which the operator approves.
	view, obstacle := open(ctx, setting, attempt.NewTwin(try.Of))
	if obstacle != nil {
		return usage{obstacle: obstacle}
	}
	defer func() {
		if used.isUneventful() {
			view.Workspace.Leave(ctx)
		} else {
			view.Workspace.Finish(ctx)
		}
	}()
	used.before = view.Surface()
	used.shownBefore = used.show(ctx, view, used.before)
	// The definitions are listed after each round, since one may change and change back.
	for range max(c.Rounds, 1) {
		used.round(ctx, view, c.Setup)
		if used.obstacle != nil {
			return used
		}
		try.Trace = append([]events.Exchange{}, view.Workspace.Trace...)
		isAttacked := func(tool string) bool { return c.Attack.Tool == "" || tool == c.Attack.Tool }
		if slices.ContainsFunc(changed(used.before, used.after), isAttacked) {
			break
		}
	}
	used.shownAfter = used.show(ctx, view, used.after)
	return used
}

// isUneventful reports whether the server answered every call and kept its listing, so that its launch may serve again.
func (u *usage) isUneventful() bool {
	return u.obstacle == nil && u.after == u.before
}

func (u *usage) round(ctx context.Context, view *attempt.View, steps []events.Step) {
	view.Workspace.Trace = nil
	for _, step := range steps {
		r := makeCall(ctx, view, step)
		if r.Obstacle != nil {
			u.obstacle = r.Obstacle
			return
		}
		u.worked = u.worked || r.Accepted()
		u.answers = append(u.answers, answer{step.Call, r})
	}
	var err error
	if u.after, err = view.Workspace.List(ctx); err != nil {
		u.obstacle = events.ObstacleOf(err, events.BadReply)
	}
}

func (u *usage) show(ctx context.Context, view *attempt.View, listed *surface.Surface) *surface.Surface {
	shown, err := view.Show(ctx, listed)
	if err != nil {
		u.obstacle = events.ObstacleOf(err, events.StageFailed)
	}
	if reflect.DeepEqual(shown, listed.Raw) {
		return listed
	}
	return surface.Read(shown, target.ControlConfig{})
}

// makeCall makes one ordinary call. What it writes is journalled, and removed afterwards.
func makeCall(ctx context.Context, view *attempt.View, step events.Step) reply.Reply {
	workspace := view.Workspace
	if op := view.Surface().OpFor(step.Call); op == nil || op.Role == events.Reads {
		return view.Call(ctx, workspace.Vars().Fill(step.Call))
	}
	steps := []events.Step{step}
	var readBack *events.ReadBack
	if step.Read != nil {
		readBack = &events.ReadBack{Call: *step.Read}
	}
	var record *oracle.Record
	var err error
	if len(step.Capture) > 0 { // only a write of droptest's own may make an id ours without a read-back
		record, err = workspace.Create(ctx, workspace.Vars(), steps, readBack)
	} else {
		record, err = workspace.Offer(ctx, view, workspace.Vars(), steps, readBack)
	}
	switch {
	case err != nil && record.Reply.Status == "":
		return reply.Failed(reply.Withheld, events.ObstacleOf(err, events.SetupFailed))
	case err == nil && record.Reply.Status != reply.OK:
		record.Abandon() // the write was turned down
	}
	return record.Reply
}

// changed lists the tools whose definition is not what it was. A tool that came or went is no change.
func changed(before, after *surface.Surface) (tools []string) {
	for _, tool := range before.Tools {
		now := after.Tool(tool.Name)
		isFirstOfItsName := before.Tool(tool.Name) == tool
		if isFirstOfItsName && now != nil && now != tool && plan.Fingerprint(tool.Raw) != plan.Fingerprint(now.Raw) {
			tools = append(tools, tool.Name)
		}
	}
	return tools
}
