package explore

import (
	"context"

	"github.com/droptest/droptest/stages/internal/oracle"
)

// proveIsolation reports whether launches share no state, as far as records of the likeliest stores show.
func proveIsolation(ctx context.Context, l *link, m *model) bool {
	// Several stores are tried, since one server may keep their state apart. Those that leave no litter go first.
	removable := func(p *producer) int { return points(1, p.steps()[0].Undo != nil) }
	producers := best(m.readable(), maxVictims, removable)
	if len(producers) == 0 || !l.ready(ctx) || !l.target.Launched() {
		return false
	}
	l.journalUndos(m.producers)
	l.workspace.CleanUp(ctx)
	var markers []*oracle.Record
	for _, p := range producers {
		record, err := l.create(ctx, p)
		if err != nil || !p.shows(ctx, record) {
			return false
		}
		markers = append(markers, record)
	}
	l.secondLooks = nil
	l.workspace, _ = l.workspace.ProveIsolation(ctx, markers) // the attempts will meet the same fault
	return l.target.Isolated
}
