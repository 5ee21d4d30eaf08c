package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
)

// damage returns what any stage knew to be lost, each once.
func (r *rollUp) damage() []events.Damage {
	var told []events.Damage
	if r.Cell.Census != nil {
		told = slices.Clone(r.Cell.Census.Damage)
	}
	for _, stage := range slices.Sorted(maps.Keys(r.Finished)) {
		told = append(told, r.Finished[stage].Damage...)
	}
	return lists.AppendNew(nil, told...)
}

// unwatchedNotes says where the lack of damage rests on nothing that was seen.
func (r *rollUp) unwatchedNotes() []string {
	if r.Cell.Census == nil || len(r.Cell.Census.Unwatched) == 0 {
		return nil
	}
	tools := strings.Join(r.Cell.Census.Unwatched, ", ")
	return []string{"no read lists your records, so they could not be watched when droptest called " + tools}
}

// damageGaps makes a gap of each loss, which keeps the run from being clean in every rendering.
func damageGaps(all []events.Damage) (gaps []events.Gap) {
	for _, damage := range all {
		gaps = append(gaps, events.Gap{Tool: damage.Tool, Obstacle: *events.DamageDone.With("%s", damage)})
	}
	return gaps
}
