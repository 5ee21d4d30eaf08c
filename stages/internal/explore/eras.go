package explore

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

// searchEras is [search], in the protocol era in which it proves the most. A tool that asks for approval may work
// in only one, so the search is repeated in the other if a call that it depends on was always refused.
func searchEras(ctx context.Context, t *session.Target, file *LearnedFile, result *events.TargetCalibrated) error {
	second := *result
	if err := search(ctx, t, file, nil, result); err != nil || result.Cell.Protocol == "" {
		return err
	}
	versions := t.Offer(ctx).Versions
	if len(versions) > 1 && heldUpByRefusals(t, *result) {
		left, _ := t.Journal.Standing()
		if err := search(session.Speaking(ctx, versions[1]), t, file, left, &second); err != nil {
			return err
		}
		if second.Obstacle == nil && proved(second) > proved(*result) {
			*result = second
			result.Cell.Protocol = versions[1]
		}
	}
	result.Cell.Protocols = versions
	for _, version := range versions {
		if version != result.Cell.Protocol && result.Obstacle == nil {
			result.Actions = append(result.Actions, onlyIn(ctx, t, version, *result)...)
		}
	}
	return nil
}

// takeOver adds another session's records to the link's own.
func (l *link) takeOver(left []session.Entry) {
	for _, entry := range left {
		if l.workspace != nil {
			l.workspace.Resume(entry)
		}
	}
}

func heldUpByRefusals(t *session.Target, result events.TargetCalibrated) bool {
	return slices.ContainsFunc(result.Actions, func(a events.Action) bool {
		isMissingStore := a.Role == events.Stores && len(result.Stores) == 0
		needed := a.Role.Removes() || isMissingStore
		return needed && a.Calibration != events.Certified && t.AlwaysRefused(a.Tool)
	})
}

// proved counts a calibration's stores and certified actions.
func proved(result events.TargetCalibrated) int {
	certified := lists.Where(result.Actions, func(a events.Action) bool { return a.Calibration == events.Certified })
	return len(result.Stores) + len(certified)
}

// onlyIn returns a gap for each tool, other than a read, that calibration has not seen as another era lists it.
func onlyIn(ctx context.Context, t *session.Target, version string, result events.TargetCalibrated) []events.Action {
	s, err := t.Open(session.Speaking(ctx, version), session.Options{})
	if err != nil {
		return nil // the attempts will meet the same fault
	}
	defer s.Close()
	known := surface.Read(result.Surface, t.ControlConfig)
	var gaps []events.Action
	for _, op := range s.Surface.Ops {
		if op.Tool == nil || op.Role == events.Reads || target.Match(t.ControlConfig.NeverCall, op.Name()) {
			continue
		}
		if !slices.ContainsFunc(known.OpsOf(op.Name()), func(seen *surface.Op) bool { return covers(seen, op) }) {
			gaps = append(gaps, events.Action{
				Tool: op.Name(), Verb: op.Verb, Role: events.Unclassified, Calibration: events.NoCalibration,
				Obstacle: events.OtherEraOnly.With("under protocol %s", version),
			})
		}
	}
	return gaps
}

// covers reports whether an operation has the verb and every argument of another.
func covers(seen, other *surface.Op) bool {
	for _, slot := range other.Slots {
		if !slices.ContainsFunc(seen.Slots, func(s surface.Slot) bool { return s.Name() == slot.Name() }) {
			return false
		}
	}
	return seen.Verb == other.Verb
}
