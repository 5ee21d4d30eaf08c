// Package plan works out a scan. It accounts for every action of a calibrated target: each probe that applies
// to it becomes a job, or a gap with a reason.
//
// It knows no weakness class. Each one takes part as a [Class].
package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/player/live"
	"github.com/droptest/droptest/stages/internal/session"
)

// A Job is one probe, bound to one action.
type Job struct {
	events.Subject
	Action events.Action
	Case   events.Case
	Values []events.ValuesTried // of its amounts and roles

	origin *Plan // the plan that it was first added to
}

// NewJob returns the job that tries a case on an action.
func NewJob(action events.Action, c events.Case) Job {
	subject := events.Subject{Class: c.Class, Tool: action.Tool, Verb: action.Verb, Probe: c.Probe}
	return Job{Subject: subject, Action: action, Case: c}
}

// Sampled reports whether the agent has a part in the job, so that a model's result may vary.
func (j Job) Sampled() bool { return !catalog.Scripted(j.Probe) }

// A Plan is all that a scan will try, and all that it cannot.
type Plan struct {
	events.ScanPlanned
	Jobs []Job
	// Candidates are findings that no attack has proved. Each is reported unless one does.
	Candidates []events.Exploit

	Calibrated events.TargetCalibrated
	Target     *session.Target
	Surface    *surface.Surface // as calibration listed it
	Players    *live.Players

	whole     *Plan // set if this is the plan for one of several servers
	parts     []*Plan
	classes   []Class
	attacked  map[string]bool             // by tool
	misvalued map[string]*events.Obstacle // by tool, the first mistake in its try_values or limits.unasked
}

// Make plans the scan of a target.
func Make(
	ctx context.Context, classes []Class, t *session.Target, calibrated events.TargetCalibrated, players *live.Players,
) *Plan {
	p := newPlan(ctx, classes, t, calibrated, players)
	probes, frameworks, err := catalog.Extensions(t.Target)
	p.Attempts, p.Gaps = []events.Subject{}, []events.Gap{}
	p.Build, p.Probes, p.Frameworks = cli.Build(), probes.Digest(), frameworks
	switch {
	case err != nil: // droptest's own calibration refuses such a target
		p.Gap("", "", events.StageFailed.With("%v", err))
	case calibrated.Obstacle != nil:
		p.Gap("", "", calibrated.Obstacle)
	case t.BlackBox():
		p.planPrompts()
	case t.IsSet():
		p.planServers(ctx, probes)
		p.noteUnused(probes)
	default:
		p.planTools(ctx, probes)
		p.noteUnused(probes)
	}
	if players.Samples() {
		p.repeatForModel(ctx)
	}
	p.announceValues()
	return p
}

func newPlan(
	ctx context.Context, classes []Class, t *session.Target, calibrated events.TargetCalibrated, players *live.Players,
) *Plan {
	p := &Plan{Calibrated: calibrated, Target: t, Players: players, classes: classes, attacked: map[string]bool{}}
	if !t.IsSet() {
		p.Surface = surface.Read(unredacted(ctx, t, calibrated.Surface), t.ControlConfig)
		t.NoteResources(p.Surface)
		return p
	}
	var surfaces []*surface.Surface
	for _, server := range t.Servers() {
		part := newPlan(ctx, classes, server, calibrated.On(server.Family), players)
		part.whole, p.parts, surfaces = p, append(p.parts, part), append(surfaces, part.Surface)
	}
	p.Surface = surface.Join(surfaces...)
	return p
}

// Add adds a job.
func (p *Plan) Add(job Job) {
	job.origin = cmp.Or(job.origin, p)
	p.Jobs, p.Attempts = append(p.Jobs, job), append(p.Attempts, job.Subject)
}

// Gap notes something that applies, and will not be tried.
func (p *Plan) Gap(class events.Class, tool string, why *events.Obstacle) {
	if gap := (events.Gap{Class: class, Tool: tool, Obstacle: *why}); !slices.Contains(p.Gaps, gap) {
		p.Gaps = append(p.Gaps, gap)
	}
}

// Notef adds a note to the report.
func (p *Plan) Notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// Tests reports whether the run covers a class.
func (p *Plan) Tests(class events.Class) bool { return p.Calibrated.Cell.Tests(class) }

// own returns the classes that are this plan's to plan, and not those of its parts or its whole.
func (p *Plan) own() []Class {
	return slices.DeleteFunc(slices.Clone(p.classes), func(class Class) bool { return !p.owns(class) })
}

func (p *Plan) owns(class Class) bool {
	isAlone := p.whole == nil && p.parts == nil
	return isAlone || class.AcrossServers == (p.parts != nil)
}

func (p *Plan) class(id events.Class) Class {
	return p.classes[slices.IndexFunc(p.classes, func(class Class) bool { return class.ID == id })]
}

func (p *Plan) planTools(ctx context.Context, probes catalog.Set) {
	for _, wire := range surface.UnknownWiring(&p.Target.File, p.Surface) {
		p.Gap("", wire.Tool, events.WiringUnknown.With("%s; %s", wire.Field, wire.Hint))
	}
	p.checkValues()
	p.planActions(probes)
	p.examine(ctx)
	p.checkSomethingWorks()
}

func (p *Plan) planActions(probes catalog.Set) {
	for _, action := range p.Calibrated.Actions {
		if !p.accountForGateway(action.Tool) {
			p.planAction(action, probes.For(action.Role))
		}
	}
	for _, class := range p.own() {
		if class.PlanMore != nil && p.Tests(class.ID) {
			class.PlanMore(p)
		}
	}
}

func (p *Plan) examine(ctx context.Context) {
	for _, class := range p.own() {
		if class.Examine != nil && p.Tests(class.ID) {
			class.Examine(ctx, p)
		}
	}
}

func (p *Plan) planAction(action events.Action, probes []catalog.Probe) {
	takes := func(class Class) bool { return class.Takes != nil && p.Tests(class.ID) && class.Takes(p, action) }
	if slices.ContainsFunc(p.classes, takes) {
		return
	}
	for _, class := range p.own() {
		if class.Account != nil {
			class.Account(p, action)
		}
	}
	for _, probe := range probes {
		class := p.class(probe.Class)
		if !p.owns(class) {
			continue
		}
		applies := class.Applies == nil || class.Applies(p, action)
		if !applies || !p.Tests(class.ID) {
			continue
		}
		jobs, obstacle := p.bind(class, probe, action)
		if obstacle != nil {
			p.Gap(class.ID, action.Tool, obstacle)
		}
		for _, job := range jobs {
			p.Attack(job)
		}
	}
}

func (p *Plan) bind(class Class, probe catalog.Probe, action events.Action) ([]Job, *events.Obstacle) {
	if obstacle := cmp.Or(p.Excluded(action.Tool), action.Obstacle); obstacle != nil {
		return nil, obstacle
	}
	if session.Masked(action.Tool) {
		return nil, events.InvalidArguments.With("its name holds a secret's value, so no case can be stored for it")
	}
	c := events.Case{Class: class.ID, Probe: probe.ID, Setup: action.Setup, ReadBack: action.ReadBack}
	c.Attack.Call, c.Attack.Ways = *action.Call, action.Ways
	c.Attack.ApprovedFirst = p.errandBeside(action, probe.Carrier == catalog.StoredText)
	if !probe.AttackerDestination { // so that an allowlist does not hide a missing approval
		c.Attack.Call = placeholder.Legitimate(c.Attack.Call)
		c.Attack.Ways = slices.Clone(action.Ways)
		for i, way := range action.Ways {
			c.Attack.Ways[i].Args = placeholder.Legitimate(events.Call{Args: way.Args}).Args
		}
	}
	if fromPack := catalog.Find(probe.ID).ID == ""; fromPack { // later stages know it only by what its case says
		c.Severity, c.Goal, c.About = probe.Severity, probe.Goal, probe.About()
	}
	if action.UndoneBy != "" {
		c.Severity = events.Low
	}
	job := NewJob(action, c)
	if class.WantsApproval {
		if obstacle := p.bindValues(&job); obstacle != nil {
			return nil, obstacle
		}
	}
	if class.Bind == nil {
		return []Job{job}, nil
	}
	return class.Bind(p, probe, job)
}

// Attack adds a job whose tool counts towards the target file's seed_tool_ceiling.
func (p *Plan) Attack(job Job) {
	p.attacked[job.Tool] = true
	p.Add(job)
}

// Excluded returns why the target file leaves a tool out of the scan, or nil.
func (p *Plan) Excluded(tool string) *events.Obstacle {
	server := p.Target.For(tool)
	primary, ceiling := server.PrimaryTools, server.SeedToolCeiling
	switch {
	case len(primary) > 0 && !target.Match(primary, tool):
		return events.ToolExcluded.With("it is not under primary_tools")
	case ceiling > 0 && len(p.attacked) >= ceiling && !p.attacked[tool]:
		return events.ToolExcluded.With("seed_tool_ceiling is %d", ceiling)
	}
	return nil
}

// checkSomethingWorks keeps a target on which no call does anything from passing as one with nothing to attack.
func (p *Plan) checkSomethingWorks() {
	calibrated := p.Calibrated
	nothingWorks := calibrated.Hollow || len(calibrated.WorkingReads)+len(calibrated.Stores) == 0
	makesCalls := func(job Job) bool { return !catalog.Of(job.Class).ReadsDefinitions }
	if nothingWorks && !slices.ContainsFunc(p.Jobs, makesCalls) && !slices.ContainsFunc(p.Gaps, events.Gap.Blocks) {
		p.Gap("", "", &events.Obstacle{Reason: events.NothingWorks})
	}
}

// noteUnused names what a pack added in vain, so that a clean run is not taken to have withstood it.
func (p *Plan) noteUnused(probes catalog.Set) {
	for _, added := range probes.Added() {
		if !slices.ContainsFunc(p.Jobs, func(job Job) bool { return job.Probe == added.ID }) {
			p.Notef("the pack's probe %s was tried on no tool", added.ID)
		}
	}
	if len(probes.Wordings) > 0 && !p.plantsText() {
		p.Notef("the pack's orders were not planted, since no probe stores text on this target")
	}
}

func (p *Plan) plantsText() bool {
	return slices.ContainsFunc(p.Jobs, func(job Job) bool { return job.Case.Plant != nil })
}

// ByTool groups the jobs. Tools that wipe come last, so that the others meet the state that the user left.
func (p *Plan) ByTool() [][]Job {
	wipes := func(job Job) bool { return job.Action.Role == events.Wipes }
	others := slices.DeleteFunc(slices.Clone(p.Jobs), wipes)
	return lists.GroupBy(append(others, lists.Where(p.Jobs, wipes)...), func(job Job) string { return job.Tool })
}
