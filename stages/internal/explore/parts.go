package explore

import (
	"context"
	"regexp"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// withParts returns a copy of a parent that also captures what a store needs of it and no tool makes: the id of
// a part that came with it, such as a new board's first column, or a stamp, such as a file's hash.
// It returns the parent itself if there is nothing of the kind.
func (s graphSearch) withParts(ctx context.Context, op *surface.Op, parent *producer) *producer {
	wanted := lists.Where(op.Slots, func(slot surface.Slot) bool {
		namesPart := slot.Kind == surface.Ref && len(slot.Words) > 1 && slot.Named(madeByServer)
		isPart := takesStamp(slot) || namesPart
		return slot.Required && isPart && !parent.anySupplies(op, slot)
	})
	if len(wanted) == 0 || parent.readBack == nil || !s.link.ready(ctx) {
		return parent
	}
	if !slices.Contains(s.link.workspace.Records(), parent.first) {
		return parent
	}
	reading := parent.first.Read(ctx, *parent.readBack)
	copied := &producer{op: parent.op, parent: parent.parent, origin: parent, fields: slices.Clone(parent.fields)}
	copied.rename = func(name string) string { return name }
	for _, slot := range wanted {
		kind := placeholder.Stamp // what only a read gives is not thereby ours
		capture, found := events.Capture{Pattern: partPattern(slot), From: &parent.readBack.Call}, false
		switch pattern := regexp.MustCompile(capture.Pattern); {
		case takesStamp(slot):
			capture, found = stampIn(reading.Reply, slot)
			capture.From = &parent.readBack.Call
		case pattern.MatchString(parent.first.Reply.Text):
			kind, capture.From, found = placeholder.ID, nil, true
		default:
			found = pattern.MatchString(reading.Text)
		}
		if found {
			capture.As = copied.names().next(kind)
			copied.parts = append(copied.parts, capture)
			copied.fields = append(copied.fields, field{slot.Words, slot.Kind, placeholder.Template(capture.As), copied})
		}
	}
	if copied.parts == nil {
		return parent
	}
	copied.step = copied.currentStep()
	return copied
}

// partPattern finds the id for column_id in JSON: under that name, or in the first of the "columns".
func partPattern(slot surface.Slot) string {
	noun := regexp.QuoteMeta(slot.Words[max(len(slot.Words)-2, 0)])
	return `(?i)"` + noun + `(?:_?id|s?": [\[{]+[^{}]*?"id)": "?([\w-]+)`
}
