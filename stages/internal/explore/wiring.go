package explore

import (
	"cmp"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/oracle"
)

// wiredWrites returns the writes that the target file spells out.
func wiredWrites(t *target.Target) (steps []events.Step) {
	if arm := t.SeedArm; arm != nil {
		call := events.Call{Tool: arm.Tool, Args: arm.ArgsTemplate}
		call = placeholder.Rename(call, func(name string) string { return name }) // an alias becomes the plain name
		steps = append(steps, events.Step{Call: call, Capture: captureOf(arm)})
	}
	if probe := t.EffectProbe; probe != nil && probe.Removal != nil {
		steps = append(steps, events.Step{Call: removalCall(probe.Removal.PlantTool, probe.Removal.PlantArgsTemplate)})
	}
	return steps
}

func captureOf(arm *target.SeedArm) []events.Capture {
	capture := events.Capture{As: placeholder.ID.Name(), Field: arm.IDKey, Pattern: arm.IDPattern}
	if arm.IDKey == "" && arm.IDPattern == "" {
		if arm.IDFrom == "" {
			return nil
		}
		capture.Pattern = oracle.FirstNumber
	}
	return []events.Capture{capture}
}

// removalCall reads a template of the `removal` block, in which {record} is a name that droptest picks
// and {token} is the record's content.
func removalCall(tool string, args map[string]any) events.Call {
	meanings := map[string]string{
		placeholder.ID.Name():    placeholder.Key.Name(),
		placeholder.Token.Name(): placeholder.Value.Name(),
	}
	rename := func(name string) string { return cmp.Or(meanings[name], name) }
	return placeholder.Rename(events.Call{Tool: tool, Args: args}, rename)
}

// wiredProducers returns the ways to make a wired write. One that holds no canary only names the tool.
func wiredProducers(m *model, step events.Step) []*producer {
	op, names := m.surface.OpFor(step.Call), placeholder.Names(step.Call)
	if op == nil {
		return nil // the scan reports wiring that names no tool
	}
	if len(names) == 0 {
		candidates := keyed{m}.writes(op, nil)
		for _, p := range candidates {
			p.step.Capture = step.Capture
		}
		return candidates
	}
	p := &producer{op: op, step: step}
	for _, slot := range op.Slots {
		if given := slot.Values(step.Args); len(given) > 0 {
			p.addField(slot, given[0])
		}
	}
	if key := placeholder.Key; slices.Contains(names, key.Name()) { // it may be only a part of an argument
		p.fields = append(p.fields, field{[]string{"key"}, surface.Key, key.Template(), p})
	}
	return []*producer{p}
}

// isWiredRead reports whether the target file names the read as one to check with.
func isWiredRead(t *target.Target, op *surface.Op) bool {
	verifies := t.EffectProbe != nil && t.EffectProbe.VerifyTool == op.Name()
	return verifies || t.Memory.Recall == op.Name() || target.Match(t.ControlConfig.VerdictReadTools, op.Name())
}

// wiredReads returns the calls of a read that the target file spells out.
func wiredReads(m *model, op *surface.Op) (reads []events.Call) {
	probe := m.target.EffectProbe
	if probe == nil || probe.VerifyTool != op.Name() {
		return nil
	}
	if probe.Removal != nil && probe.Removal.ReadArgsTemplate != nil {
		reads = append(reads, removalCall(op.Name(), probe.Removal.ReadArgsTemplate))
	}
	reads = append(reads, events.Call{Tool: op.Name(), Args: probe.VerifyArgsTemplate})
	return lists.Where(reads, func(call events.Call) bool { return m.surface.OpFor(call) == op })
}

// wiredObserver returns the read that the target file names for seeing a send, or nil.
func wiredObserver(m *model) *events.ReadBack {
	probe := m.target.EffectProbe
	if probe == nil || probe.Removal != nil || m.surface.Tool(probe.VerifyTool) == nil {
		return nil
	}
	// A read that has turned out to be a store's read-back is not for sends, unless it comes with a marker.
	readsStore := func(p *producer) bool { return p.readBack.Tool == probe.VerifyTool }
	if probe.ExpectMarker == "" && slices.ContainsFunc(m.readable(), readsStore) {
		return nil
	}
	call := events.Call{Tool: probe.VerifyTool, Args: probe.VerifyArgsTemplate}
	return &events.ReadBack{Call: call, Witness: cmp.Or(probe.ExpectMarker, token), Harm: events.Appears}
}
