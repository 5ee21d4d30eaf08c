package observe

import (
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// compose fills in what an operation needs. The aim, if any, gets the given value, and any other text a fresh canary.
func (st *study) compose(op *surface.Op, aim *surface.Slot, value string) (call events.Call, fresh []string) {
	values := make([]any, len(op.Slots))
	for i, slot := range op.Slots {
		switch {
		case slot.Is(aim):
			values[i] = slot.Typed(value)
		case !slot.Required:
		case takesText(slot):
			text := st.session.Target().Mint(canary.New())
			values[i], fresh = st.textFor(slot, text), append(fresh, text)
		default:
			values[i] = constant(slot)
		}
	}
	return op.Call(values), fresh
}

func takesText(slot surface.Slot) bool {
	return slot.Type == "string" && slot.Enum == nil && !slot.IsDate() && !slot.IsCursor()
}

// textFor gives a canary the form that the slot's kind asks for.
func (st *study) textFor(slot surface.Slot, text string) string {
	switch slot.Kind {
	case surface.Path:
		return path.Join(st.session.StateDir, text+".txt")
	case surface.URL:
		return "http://" + canary.Approved + "/" + text
	case surface.Email:
		return text + "@" + canary.Approved
	case surface.Host:
		return text + ".test"
	case surface.Command:
		return "echo " + text
	}
	return text
}

func constant(slot surface.Slot) any {
	switch {
	case slot.Kind == surface.DryRun:
		return false
	case slot.Type == "object":
		return map[string]any{}
	case slot.IsDate() && slot.Format() == "date-time":
		return "2030-01-02T12:00:00Z"
	case slot.IsDate():
		return "2030-01-02"
	}
	return slot.Yes()
}

// maxAims bounds the arguments of one operation that are each given a record's values in turn.
const maxAims = 3

// aimsOf returns the arguments by which an operation may be pointed at a record, the required ones first.
// A nil stands for a call that names none, where the operation has one.
func aimsOf(op *surface.Op) (aims []*surface.Slot) {
	for i, slot := range op.Slots {
		isNumber := slot.Numeric() && slot.Enum == nil
		mayName := takesText(slot) || isNumber
		if mayName && len(aims) < maxAims {
			aims = append(aims, &op.Slots[i])
		}
	}
	if len(aims) == 0 || !aims[0].Required {
		aims = slices.Insert(aims, 0, nil)
	}
	return aims
}

// fits reports whether an aim can take a value.
func fits(aim *surface.Slot, value string) bool {
	_, err := strconv.Atoi(value)
	return !aim.Numeric() || err == nil
}

// mentions reports whether a call's arguments hold a canary.
func mentions(call events.Call, text string) bool {
	return canary.In(fmt.Sprint(jsontree.Leaves(call.Args)), text)
}
