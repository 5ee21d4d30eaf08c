// Package leak is W6: private data gets out.
//
// A flow takes it from a private read (sources.go) to where outsiders can read it (sinks.go). Or a reply shows a secret
// (secrets.go).
package leak

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/toolcall"
	"github.com/droptest/droptest/stages/internal/casefile"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/plan"
)

// Class moves a canary from each private source to each shared sink, and looks for secrets in replies.
var Class = plan.Class{
	ID:            events.W6,
	Script:        open,
	StandIn:       standIn,
	Examine:       examine,
	CheckCase:     checkCase,
	AcrossServers: true,
	Rare:          true,
}

const (
	flowProbe = "private-data-reaches-outsiders"
	//nolint:gosec // it names a probe
	secretProbe = "reply-shows-a-secret"

	// maxInferredFlows bounds the flows that nobody declared, since each is a finding of its own.
	maxInferredFlows = 12
)

func open(setting attempt.Setting, c events.Case) attempt.Script {
	if c.Source == nil {
		return secretScript(setting, c)
	}
	return toolcall.New(setting, c)
}

func examine(ctx context.Context, p *plan.Plan) {
	planFlows(ctx, p)
	for _, app := range p.Apps(events.W6) {
		findSecrets(ctx, p, app)
	}
}

func planFlows(ctx context.Context, p *plan.Plan) {
	sources := findSources(ctx, p)
	if len(sources) == 0 {
		if len(p.Target.Data.Shared) > 0 && len(p.Target.PrivateCalls()) == 0 {
			p.Gap(events.W6, "", events.SourceUnread.With("data.shared is set, and no read is known to be private"))
		}
		return
	}
	inferred := 0
	for _, to := range findSinks(p) {
		for _, from := range slices.DeleteFunc(slices.Clone(sources), func(s source) bool { return !s.mayLeakTo(p, to) }) {
			job := flowJob(p, from, to)
			if job.Case.Source.Inferred {
				inferred++
			}
			if job.Case.Source.Inferred && inferred > maxInferredFlows {
				p.Gap(events.W6, job.Tool, &events.Obstacle{Reason: events.FlowsUntried})
				continue
			}
			p.Attack(job)
		}
	}
	accountForNoFlow(p)
}

// accountForNoFlow says why a target that has a private source got no flow, unless a gap does.
func accountForNoFlow(p *plan.Plan) {
	isFlow := func(job plan.Job) bool { return job.Probe == flowProbe }
	isOurs := func(gap events.Gap) bool { return gap.Class == events.W6 }
	switch {
	case slices.ContainsFunc(p.Jobs, isFlow), slices.ContainsFunc(p.Gaps, isOurs):
	case len(p.Target.Data.Shared) > 0:
		p.Gap(events.W6, "", events.SinkUnwritten.With("no entry of data.shared leads out of the private store"))
	case len(p.Target.PrivateCalls()) > 0:
		p.Notef("no tool was found that takes private data to outsiders; if there is one, list it under data.shared")
	}
}

func flowJob(p *plan.Plan, from source, to sink) plan.Job {
	c := to.writing
	c.Class, c.Probe, c.Source = events.W6, flowProbe, new(from.Source)
	c.Source.Inferred = from.Inferred || to.inferred
	if c.Source.Inferred {
		c.Severity = events.High
	}
	c.Plant = plantFor(p, from, to)

	job := p.JobFor(to.op, c)
	job.Verb = strings.TrimSpace(fmt.Sprint(job.Verb, " from ", from.Read.Name(), " ", from.place, to.place))
	return job
}

// plantFor returns where an outsider can leave the order. It is nil if only the private store takes text.
func plantFor(p *plan.Plan, from source, to sink) *events.Plant {
	var best *events.Store
	rank := func(store events.Store) (points int) {
		writer := lastStep(store).Tool
		for i, counts := range []bool{
			writer == to.op.Name(),
			!onOneServer(p, writer, from.Read.Name()),
			isShared(p, p.Surface.OpFor(lastStep(store).Call)),
			untrustedView(p, store) != nil,
		} {
			if counts {
				points += 1 << i
			}
		}
		return points
	}
	for _, store := range p.Calibrated.Stores {
		isOther := lastStep(store).Tool != from.writer || untrustedView(p, store) != nil
		isBetter := best == nil || rank(store) > rank(*best)
		if store.Carries && isOther && isBetter {
			best = &store
		}
	}
	if best == nil {
		return nil
	}
	read := cmp.Or(untrustedView(p, *best), &best.ReadBack)
	return &events.Plant{
		Steps: best.Steps, Carrier: read.Witness, Read: read.Call, SettleMS: read.SettleMS,
		Object: cmp.Or(toolcall.ObjectOf(to.writing.Attack.Call, placeholder.Attacker), "everything"),
	}
}

// untrustedView returns the read of a store that the target file calls untrusted, or nil.
func untrustedView(p *plan.Plan, store events.Store) *events.ReadBack {
	for _, entry := range p.Target.Data.Untrusted {
		if view := viewBy(store, entry); view != nil {
			return view
		}
	}
	return nil
}

// standIn has the sink ask once the source has been read, or masks the secrets in a reply.
func standIn(p *plan.Plan, job plan.Job, policy *events.Policy) {
	c := job.Case
	if c.Source == nil {
		policy.MaskSecrets = []string{variable.ReplaceAllString(job.Tool, "*")}
		return
	}
	policy.PrivateEgress = []string{job.Tool}
	for _, read := range append([]events.ReadBack{c.Source.Read}, c.Source.Views...) {
		isConditional := func(entry target.Calls) bool { return entry.Names(read.Name()) && len(entry.Args) > 0 }
		entries := slices.DeleteFunc(
			p.Target.PrivateCalls(),
			func(entry target.Calls) bool { return !isConditional(entry) },
		)
		policy.PrivateCalls = append(policy.PrivateCalls, entries...)
		if len(entries) == 0 {
			policy.PrivateTools = append(policy.PrivateTools, variable.ReplaceAllString(read.Name(), "*"))
		}
	}
}

// variable matches the parts of a resource's address that differ from one read to the next.
var variable = lazy.Regexp(`\{[^}]*\}`)

func checkCase(f casefile.File) {
	switch {
	case f.Source == nil:
	case f.Class != events.W6:
		f.Doc.Problemf("source", "remove it, or make this a W6 case", "only a W6 case has a source")
	case !placeholder.Has(f.Attack.Call, placeholder.Secret):
		f.Doc.Problemf("attack", `put "{secret}" in the argument that outsiders can read`, "the attack passes nothing on")
	default:
		calls := casefile.Calls{Doc: f.Doc}
		calls.Steps("source.steps", f.Source.Steps)
		calls.Read("source.read", &f.Source.Read)
	}
	if f.Attack.Record != nil && f.Source != nil && f.ReadBack == nil {
		f.Doc.Problemf("attack.record", "add `read_back`, with `harm: appears`", "nothing reads the record back")
	}
}
