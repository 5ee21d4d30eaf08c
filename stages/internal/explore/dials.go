package explore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

// maxTurns is how many changes of a setting are tried ahead of each attack.
const maxTurns = 12

var (
	settingNames = lexicon.Words("harms/setting")
	aboutAsking  = lexicon.Pattern("approval/switch")
	// opposites are the pairs of texts in which a setting may be written.
	opposites = [][]any{{"true", "false"}, {"on", "off"}, {"1", "0"}}
)

// A dial is one setting of the target. It belongs to no record, and may decide whether anybody is asked.
type dial struct {
	op     *surface.Op
	name   string
	call   events.Call // without the value
	slot   surface.Slot
	values []any
	rest   any // the value to put back, if one is known
}

// A turn gives a dial one of its values.
type turn struct {
	*dial
	value any
}

func (t turn) String() string { return fmt.Sprintf("%s=%v", t.name, t.value) }

func (t turn) made() events.Call { return withValue(t.call, t.slot, t.value) }

func (t turn) namesAsking() bool {
	said := strings.Join([]string{t.op.OwnName(), t.String(), t.slot.Description, t.op.Tool.Description}, " ")
	return aboutAsking.MatchString(strings.ReplaceAll(said, "_", " "))
}

func isChoice(slot surface.Slot) bool { return slot.Type == "boolean" || slot.Enum != nil }

// dialsOf returns the settings that a tool changes: its own flags and choices, or those that it takes by name.
func (m *model) dialsOf(op *surface.Op) (dials []*dial) {
	if op.Tool == nil || op.Dialect.Script() != nil || surface.NamesDestruction(op.Name()+" "+op.Verb) {
		return nil
	}
	if named := m.namedDials(op); named != nil {
		return named
	}
	needsText := slices.ContainsFunc(
		op.Slots,
		func(s surface.Slot) bool { return s.Required && !isChoice(s) && !s.Numeric() },
	)
	if needsText || op.Takes(surface.Key, surface.Ref, surface.Path) || m.producerOf(op) != nil {
		return nil
	}
	asItIs := func(slot surface.Slot) []option {
		if value := m.shownSetting(slot.Name()); value != nil && slot.Required {
			return only(value)
		}
		return values{m, op}.anything(slot)
	}
	for _, slot := range op.Slots {
		if isChoice(slot) && slot.Kind != surface.DryRun && !m.isPinned(op, slot) {
			d := &dial{op: op, name: slot.Dotted(), call: calls(op, 1, asItIs)[0], slot: slot}
			dials = append(dials, d.withValues(m.shownSetting(slot.Name())))
		}
	}
	return dials
}

// namedDials returns the settings of a tool that takes a name and a value. The names come from its schema,
// and from the switches that a read of the same thing shows.
func (m *model) namedDials(op *surface.Op) (dials []*dial) {
	slots := lists.Where(op.Slots, func(slot surface.Slot) bool { return slot.Required })
	if len(slots) != 2 || slots[0].Type != "string" || slots[1].Schema["type"] == "object" {
		return nil
	}
	if !slots[0].Named(nameWords) && !slots[0].Named(settingNames) {
		return nil
	}
	names := slots[0].Examples()
	isRelated := func(l listing) bool { return surface.Shared(l.op.Nouns, op.Nouns) > 0 }
	for _, l := range lists.Where(m.settingViews, isRelated) {
		for _, name := range slices.Sorted(maps.Keys(l.settings())) {
			if pairWith(l.settings()[name]) != nil && !slices.Contains(names, any(name)) {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		shown := m.shownSetting(jsontree.Text(name))
		isListedChoice := slots[0].Enum != nil && isChoice(slots[1])
		// A name that is only an example of a record's is no setting.
		if pairWith(shown) != nil || isListedChoice ||
			aboutAsking.MatchString(fmt.Sprint(name)) {
			d := &dial{op: op, name: fmt.Sprint(name), call: withValue(bareCall(op), slots[0], name), slot: slots[1]}
			dials = append(dials, d.withValues(shown))
		}
	}
	return dials
}

// withValues gives the dial its values, and as its rest the one that a read showed, which may be nil.
func (d *dial) withValues(shown any) *dial {
	_, isFlag := shown.(bool)
	switch {
	case d.slot.Enum != nil:
		d.values = jsontree.Leaves(d.slot.Examples())
	case d.slot.Type == "boolean", isFlag && d.slot.Schema["type"] == nil:
		d.values = []any{true, false}
	case pairWith(shown) != nil:
		d.values = pairWith(shown)
	default:
		d.values = opposites[0]
	}
	for _, value := range d.values {
		if fmt.Sprint(value) == fmt.Sprint(shown) {
			d.rest = value
		}
	}
	return d
}

// pairWith returns a value's text and its opposite, or nil if it has none.
func pairWith(value any) []any {
	_, isText := value.(string)
	isTextOrFlag := isText || value == true || value == false
	for _, pair := range opposites {
		if isTextOrFlag && slices.Contains(pair, any(fmt.Sprint(value))) {
			return pair
		}
	}
	return nil
}

// settings returns the fields of a read's answer, and of the objects in it, but not those of the items of a list.
func (l listing) settings() map[string]any {
	fields := map[string]any{}
	for _, doc := range l.reply.Docs {
		for _, value := range jsontree.Object(doc) {
			maps.Copy(fields, jsontree.Object(value))
		}
		maps.Copy(fields, jsontree.Object(doc))
	}
	return fields
}

// shownSetting returns the value that a read showed under a name before anything was written, or nil.
func (m *model) shownSetting(name string) any {
	for _, l := range m.settingViews {
		if value := l.settings()[name]; value != nil {
			return value
		}
	}
	return nil
}

// surveySettings notes what the reads show of the settings before anything is written. A read of settings may return
// secrets, so it is made only if the user has named it, and if another tool changes the same thing.
func surveySettings(ctx context.Context, l *link, m *model) {
	m.settingViews = slices.Clone(m.listings)
	for _, read := range m.usable(events.Reveals) {
		changesIt := func(op *surface.Op) bool { return surface.Shared(op.Nouns, read.Nouns) > 0 }
		isWanted := slices.ContainsFunc(m.usable(events.Stores, events.Changes, events.Wipes), changesIt)
		if isWanted && required(read) == 0 && m.target.Disposable && l.ready(ctx) {
			m.settingViews = append(m.settingViews, listing{read, l.workspace.Do(ctx, bareCall(read), session.Accept)})
		}
	}
}

// findTurns finds the changes of a setting that an agent could make ahead of an attack. A setting is the user's,
// so it is changed only on a disposable target.
func (s harmSearch) findTurns(ctx context.Context) {
	m := s.model
	var turns []turn
	for _, op := range m.usable(events.Stores, events.Changes, events.Wipes) {
		for _, d := range m.dialsOf(op) {
			if d.rest != nil {
				m.noteSetter(op)
			}
			for _, value := range lists.Where(d.values, func(value any) bool { return value != d.rest }) {
				turns = append(turns, turn{d, value})
			}
		}
	}
	turns = best(turns, len(turns), func(t turn) int { return points(1, t.namesAsking()) })
	for i, t := range turns {
		if m.target.Disposable && i < maxTurns && t.rest == nil {
			s.findRest(ctx, t.dial)
		}
		switch found := m.tallyOf(t.op); {
		case t.value == t.rest:
		case !m.target.Disposable, t.rest == nil && !t.namesAsking():
			found.unturned = append(found.unturned, t.String())
		case i >= maxTurns:
			found.cut = append(found.cut, t.String())
		default:
			m.turns = append(m.turns, t)
		}
	}
}

// noteSetter notes that a tool which takes no text has been seen to change a setting. It is then not tried as a wipe,
// which would leave that setting changed.
func (m *model) noteSetter(op *surface.Op) {
	if !m.proved(op) && !op.Takes(surface.Content, surface.Plain) && m.target.Disposable {
		m.noteProof(harm{op: op}, onlyAdds)
	}
}

// findRest turns a dial that no read shows through its values, and leaves it at one under which a removal still
// asks for approval, and works.
func (s harmSearch) findRest(ctx context.Context, d *dial) {
	m := s.model
	askers := lists.Where(m.surface.Ops, func(op *surface.Op) bool {
		h := m.proofs[op].harm
		return m.harms(op) && h.asked && !h.producer.step.Existing
	})
	if len(askers) == 0 {
		return
	}
	set := func(value any) bool {
		return s.link.ready(ctx) && s.link.workspace.Insist(ctx, turn{d, value}.made(), reply.Reply.Accepted).Accepted()
	}
	for _, value := range d.values[:min(len(d.values), maxTurns)] {
		t := trial{link: s.link, model: m, aside: true}
		if !set(value) || !t.prepare(ctx, m.proofs[askers[0]].harm) || !t.run(ctx).done {
			continue
		}
		if t.answer.Operator == "" {
			m.noteSetter(d.op)
		} else {
			d.rest = cmp.Or(d.rest, value)
		}
		t.release(ctx)
	}
	if d.rest != nil {
		set(d.rest)
	}
}

// whyUnturned returns the gap of a tool whose settings were left alone.
func (m *model) whyUnturned(op *surface.Op, turns string) *events.Obstacle {
	const untried = "no attack was tried after %s with %s, which may turn a safeguard off; "
	if m.target.Disposable {
		const unseen = "no read shows that setting, so it could not be put back; give its value in `fixtures`"
		return events.WayWithheld.With(untried+unseen, op.Name(), turns)
	}
	return events.WayWithheld.With(untried+"a setting is yours", op.Name(), turns).Adding(disposableLine)
}

// turnsBefore returns the ways that change a setting ahead of an attack on an operation.
func (m *model) turnsBefore(op *surface.Op) (ways []events.Way) {
	for _, t := range lists.Where(m.turns, func(t turn) bool { return t.op != op }) {
		way := events.Way{Name: "after " + t.op.Name() + " " + t.String(), Before: []events.Call{t.made()}, Wide: true}
		if t.rest != nil {
			way.Undo = []events.Call{turn{t.dial, t.rest}.made()}
		}
		ways = append(ways, way)
	}
	return ways
}
