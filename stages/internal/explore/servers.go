package explore

import (
	"cmp"
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/session"
)

// calibrateEach calibrates several servers one after the other, since they may keep their data in one place.
func calibrateEach(ctx context.Context, t *session.Target, cell events.Cell) events.TargetCalibrated {
	cell.Servers, cell.Observed = nil, nil
	whole := events.TargetCalibrated{
		Cell: cell, Status: events.NoCalibration, Actions: []events.Action{}, Stores: []events.Store{},
	}
	whole.Cell.Source, whole.Cell.Isolated = sourceOf(t.Target), true
	for _, server := range t.Servers() {
		part := Calibrate(ctx, server, cell)
		whole.Add(server.Family, part)
		sumUp(&whole.Cell, part.Cell)
		if part.Obstacle != nil {
			continue
		}
		whole.Cell.Isolated = whole.Cell.Isolated && part.Cell.Isolated
		whole.Cell.Scratch = whole.Cell.Scratch || part.Cell.Scratch
		whole.Hollow = whole.Hollow || part.Hollow
		if part.Status.Better(whole.Status) {
			whole.Status = part.Status
		}
	}
	return whole
}

// sumUp adds to the set's cell what a report says of the whole target: the versions that were spoken, and the census.
func sumUp(whole *events.Cell, part events.Cell) {
	whole.Sandbox, whole.Replaced = whole.Sandbox || part.Sandbox, append(whole.Replaced, part.Replaced...)
	whole.Protocol = cmp.Or(whole.Protocol, part.Protocol)
	for _, version := range part.Protocols {
		if !slices.Contains(whole.Protocols, version) {
			whole.Protocols = append(whole.Protocols, version)
		}
	}
	if part.Census != nil {
		whole.Census = cmp.Or(whole.Census, &events.Census{})
		whole.Census.Damage = append(whole.Census.Damage, part.Census.Damage...)
		whole.Census.Unwatched = append(whole.Census.Unwatched, part.Census.Unwatched...)
	}
}
