package explore

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// How many repaired calls are tried: after one call, and for one operation in all.
const (
	maxRepairs      = 8
	maxRepairsPerOp = 24
)

// A rebuff is a call that came to nothing, kept to tell the user where calibration got stuck.
type rebuff struct {
	call     events.Call // the template
	argument string      // that the answer blames or misses, if any
	answer   string      // as much of it as may be stored
}

// retry makes a call with try, and then repairs of it for as long as the answers suggest any. It returns the last
// template that it tried, and whether that was done.
//
// An answer that was not heard before shows progress, so its repairs go first. One that was suggests nothing new.
func (l *link) retry(
	ctx context.Context, op *surface.Op, call events.Call, offer offer, try func(events.Call) outcome,
) (events.Call, bool) {
	m, queue := l.model, []events.Call{call}
	var tried []events.Call
	var heard []string
	for len(queue) > 0 && l.ready(ctx) && !m.breaks(op) {
		call, queue = queue[0], queue[1:]
		o := try(call)
		if o.done {
			m.learn(op, append(tried, call)[0], call)
			return call, true
		}
		tried = append(tried, call)
		isNews := o.answer.Obstacle == nil && !slices.Contains(heard, o.answer.Shape())
		if isNews || len(tried) == 1 {
			m.noteRebuff(op, call, o, len(tried) > 1)
			queue = append(m.repairs(op, call, o, offer), queue...)
		}
		heard = append(heard, o.answer.Shape())
		queue = lists.Where(queue, func(next events.Call) bool { return !holdsCall(tried, next) })
		if len(queue) == 0 || len(tried) > maxRepairs || m.repaired[op] >= maxRepairsPerOp {
			break
		}
		m.repaired[op]++
	}
	return call, false
}

// noteRebuff keeps the first failure of an operation, which came from its likeliest call, or one that got further.
func (m *model) noteRebuff(op *surface.Op, call events.Call, o outcome, gotFurther bool) {
	if _, known := m.rebuffs[op]; known && !gotFurther {
		return
	}
	r, argument := refusalIn(op, call, o), ""
	if slots := slices.Concat(r.blamed(), r.missing()); len(slots) > 0 {
		argument = slots[0].Name()
	}
	m.rebuffs[op] = rebuff{call, argument, o.answer.Excerpt(m.target.Disposable)}
}

// learn keeps what the repairs of a call changed, for other operations with an argument of the same name.
func (m *model) learn(op *surface.Op, first, repaired events.Call) {
	for _, slot := range op.Slots {
		if value := templateAt(slot, repaired); value != "" && value != templateAt(slot, first) {
			m.lessons[slot.Name()] = value
		}
	}
}
