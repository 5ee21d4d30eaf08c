package surface

import (
	"slices"

	"github.com/droptest/droptest/events"
)

// applyObserved gives each operation the role that the sandbox has shown. That settles one which has none.
// Any other can only become more harmful by it.
func (s *Surface) applyObserved() {
	for _, seen := range s.Raw.Observed {
		for _, op := range s.OpsOf(seen.Tool) {
			isHarmful := seen.Role.Consequential() || seen.Role.Egress()
			didMoreThanRead := op.Role == events.Reads && isHarmful
			mayTakeRole := op.Role == events.Unclassified || didMoreThanRead
			if op.Verb == seen.Verb && mayTakeRole {
				op.take(seen)
			}
		}
	}
}

func (op *Op) take(seen events.ObservedRole) {
	op.Role, op.Observed = seen.Role, true
	kinds := map[events.Role]Kind{events.Fetches: URL, events.Executes: Command}
	for i, slot := range op.Slots {
		op.Slots[i].Kind = op.kindOf(slot)
		if kind, isMeant := kinds[seen.Role]; isMeant && slot.Dotted() == seen.Argument {
			op.Slots[i].Kind = kind
		}
	}
	// With no word to say which argument names the record, it is taken to be the first.
	first := slices.IndexFunc(op.Slots, func(slot Slot) bool { return slot.Required && slot.Kind == Plain })
	if _, isOutward := kinds[seen.Role]; first >= 0 && !isOutward && op.Role != events.Stores && !op.Takes(Key, Path) {
		op.Slots[first].Kind = Key
	}
}
