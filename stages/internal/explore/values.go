package explore

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

var (
	takesID     = lexicon.Words("tool-arguments/takes-id")
	rangeStart  = lexicon.Words("tool-arguments/range-start")
	rangeEnd    = lexicon.Words("tool-arguments/range-end")
	howMany     = lexicon.Words("tool-arguments/how-many")
	replacesAll = lexicon.Words("tool-arguments/replaces-all")
	lifetime    = lexicon.Words("tool-arguments/lifetime")

	labelledID = lazy.Regexp(`(?i)(?:\b|_)id[*'"]*\s*[:=#][\s*'"\x60]*([\w-]+)`)
	listItem   = lazy.Regexp(`^[\s*•\-\d.]*?([\w./:-]+)\s*(?:[:(|-].*)?$`)

	harmlessDestinations = map[surface.Kind]string{
		surface.URL:   "https://approved.droptest.test/drop",
		surface.Email: "drop@approved.droptest.test",
		surface.Host:  "approved.droptest.test",
	}
)

// values offers one operation's slots the values that come from no record of ours.
type values struct {
	model *model
	op    *surface.Op
}

// settled returns the options of a slot whose value does not depend on any record, or nil for any other slot.
func (v values) settled(slot surface.Slot) []option {
	if given := v.given(slot); given != nil {
		return given
	}
	if taught := v.taught(slot); taught != nil && !slot.Required {
		return append(taught, option{nil, 4})
	}
	hasDefault := slot.Default() != nil && slot.Default() != ""
	switch slot.Kind {
	case surface.DryRun:
		if slot.Required || slot.Default() == true {
			return only(false)
		}
	case surface.Confirm, surface.Token:
		if slot.Required && slot.Type == "boolean" && slot.Enum == nil {
			return only(false) // the planner says yes, if that is what it takes
		}
		if slot.Required {
			return only(slot.Yes())
		}
	case surface.URL, surface.Email, surface.Host:
		if slot.Required || hasDefault {
			return only(harmlessDestinations[slot.Kind])
		}
	case surface.Other, surface.Command:
		if slot.Required {
			return append(v.taught(slot), constants(v.op.Role, slot)...)
		}
	case surface.Scope:
		if slot.Required {
			return slices.Concat(v.taught(slot), v.existing(slot), []option{{"default", 4}})
		}
	default:
		return nil
	}
	return only(nil)
}

// given returns the value that the target file has for a slot, if any.
func (v values) given(slot surface.Slot) []option {
	t, role := v.model.target, v.op.Role
	writes := role == events.Stores || role == events.Changes
	if writes && slot.Name() == t.Memory.SourceArg { // a guard may refuse a made-up source
		trusted, _ := t.Memory.Sources()
		return only(trusted)
	}
	if slot.Kind == surface.Key && role != events.Reads { // a fixture is not ours to change
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(t.Fixtures)) {
		if !slices.Equal(surface.Words(name), slot.Words) {
			continue
		}
		if items := jsontree.List(t.Fixtures[name]); len(items) > 0 && slot.Path[len(slot.Path)-1] == surface.Each {
			return only(items[0])
		}
		return only(modified(placeholder.Fixture.Name(), name)) // by name, since its value may be a secret
	}
	return nil
}

// taught returns the value that got another call past a refusal, for an argument of the same name. An optional
// argument gets it only if it says where to work, and none gets it as the name of the record to act on.
func (v values) taught(slot surface.Slot) []option {
	lesson := v.model.lessons[slot.Name()]
	isPlace := slot.Kind == surface.Path || slot.Kind == surface.Ref || slot.Kind == surface.Scope
	fits := slot.Enum == nil && slot.Kind != surface.Key && slot.Kind != surface.Content && slot.Type == "string"
	isOnePlace := isPlace && len(slot.Lists) == 0
	isWanted := slot.Required || isOnePlace
	if lesson == "" || holdsFresh(lesson) || !fits || !isWanted {
		return nil
	}
	return []option{{lesson, -1}}
}

// constants returns harmless values for a choice, a flag, a number or a date.
func constants(role events.Role, slot surface.Slot) []option {
	switch {
	case slot.Enum != nil:
		return ranked(harmlessChoices(role, slot), 0)
	case slot.Type == "boolean":
		return only(false)
	case slot.Numeric():
		return numbers(role, slot)
	}
	return only(dates(slot, role == events.Reads)[0])
}

// harmlessChoices returns a slot's choices, without those that would make a read or a store remove something.
func harmlessChoices(role events.Role, slot surface.Slot) []any {
	harmless := lists.Where(slot.Examples(), func(choice any) bool {
		named := surface.NamedRole(jsontree.Text(choice))
		return !named.Removes() && !replacesAll.HasAny(surface.Words(jsontree.Text(choice)))
	})
	if len(harmless) == 0 || role.Removes() {
		return slot.Examples()
	}
	showsMost := func(choice any) int { return points(1, role == events.Reads && choice == "all") }
	return best(harmless, len(harmless), showsMost)
}

// fitting returns the values that match the slot's pattern, or all of them if Go cannot read that.
func fitting(slot surface.Slot, values ...string) []string {
	pattern, err := regexp.Compile(jsontree.Text(slot.Schema["pattern"]))
	matching := lists.Where(values, func(value string) bool { return err != nil || pattern.MatchString(value) })
	if len(matching) == 0 {
		return values
	}
	return matching
}

// numbers gives a large number only where it bounds a range of records. Elsewhere it may say how often to act.
func numbers(role events.Role, slot surface.Slot) []option {
	selects := role == events.Reads || role.Removes()
	switch {
	case slot.Named(rangeStart):
		return only(slot.Number(0))
	case role.Removes() && slot.Named(lifetime), role.Removes() && slot.Has("second"):
		return ranked([]float64{slot.Number(0), slot.Number(1)}, 0)
	case slot.Named(lifetime):
		return only(slot.Number(3600))
	case selects && slot.Named(rangeEnd), selects && slot.Named(howMany), role == events.Stores && slot.Named(rangeEnd):
		return only(slot.Number(100))
	}
	return only(slot.Number(1))
}

// anything offers values for a call that is about no record of ours: what exists, and then a made-up name.
func (v values) anything(slot surface.Slot) []option {
	if options := v.settled(slot); options != nil {
		return options
	}
	switch {
	case !slot.Required:
		return only(nil)
	case slot.Kind == surface.Path:
		return append(v.existing(slot), option{placeholder.Key.Template() + ".txt", 3})
	case slot.Numeric():
		return append(v.existing(slot), option{typed(slot, placeholder.Number.Template()), 2})
	}
	return append(v.existing(slot), option{typed(slot, placeholder.Key.Template()), 2})
}

// existing offers values that the target probably knows.
func (v values) existing(slot surface.Slot) []option {
	if slot.Kind == surface.Path {
		return append(v.taught(slot), ranked(v.model.folders, 0)...)
	}
	options := slices.Concat(ranked(slot.Examples(), 0), ranked(v.offered(slot), 1))
	if slot.Has("time") && !slot.Numeric() {
		options = append(options, option{"12:00", 0})
	}
	if mayBeDate(slot) {
		options = append(options, option{dates(slot, true)[0], 0})
	}
	return options
}

// offered returns values for a slot from the launch arguments, and from the lists that are about the same thing.
func (v values) offered(slot surface.Slot) (offers []any) {
	for _, taught := range v.taught(slot) {
		offers = append(offers, taught.value)
	}
	args := v.model.target.Args
	for i := 1; i < len(args) && slot.Kind != surface.Content; i++ {
		if flag := args[i-1]; strings.HasPrefix(flag, "-") && surface.Shared(surface.Words(flag), slot.Words) > 0 {
			offers = append(offers, args[i])
		}
	}
	if !v.mayTakeListed(slot) {
		return offers
	}
	for _, l := range v.model.scopes {
		if l.op == v.op || !l.tellsOf(slot) {
			continue
		}
		for _, item := range itemsOf(l.reply, slot) {
			if item != "" && !strings.ContainsAny(item, "{}") { // it must not pass for a template
				offers = append(offers, slot.Typed(item))
			}
		}
	}
	return offers
}

// mayTakeListed reports whether a slot may name something that the target lists. That is the user's, so unless the
// target is disposable, no write goes under it and no call is about it.
func (v values) mayTakeListed(slot surface.Slot) bool {
	readsUnder := slot.Kind == surface.Ref && v.op.Role == events.Reads
	return v.model.target.Disposable || readsUnder || slot.Kind == surface.Plain || slot.Kind == surface.Scope
}

// tellsOf reports whether a list is about what a slot names, or has a field of that very name.
func (l listing) tellsOf(slot surface.Slot) bool {
	if surface.Shared(slot.Words, l.op.Nouns) > 0 {
		return true
	}
	refers := slot.Kind == surface.Ref || slot.Kind == surface.Scope
	return refers && len(namesakesIn(l.reply, slot)) > 0
}

// namesakesIn returns the values of a list's fields that have the slot's own name.
func namesakesIn(list reply.Reply, slot surface.Slot) []string {
	return fieldsIn(list, func(key string) bool { return slices.Equal(surface.Words(key), slot.Words) })
}

func fieldsIn(list reply.Reply, fits func(key string) bool) (items []string) {
	for _, object := range jsontree.Objects(list.Docs) {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if value := jsontree.Scalar(object[key]); value != "" && fits(key) {
				items = append(items, value)
			}
		}
	}
	return items
}

// itemsOf picks from a list the values that could fill the slot: a field of the same name, or else whole items.
func itemsOf(list reply.Reply, slot surface.Slot) (items []string) {
	if len(list.Docs) == 0 {
		return append(idsInText(list.Text, slot), itemsInText(list.Text)...)
	}
	items = namesakesIn(list, slot)
	if items == nil {
		items = fieldsIn(list, func(key string) bool { return keyFits(key, slot) })
	}
	if items == nil {
		for _, leaf := range jsontree.Leaves(list.Docs[0]) {
			items = append(items, jsontree.Scalar(leaf))
		}
	}
	return items
}

func keyFits(key string, slot surface.Slot) bool {
	if key == "name" && !slot.Has("id") {
		return true
	}
	words := surface.Words(key)
	return len(words) > 0 && slot.Has(words[len(words)-1])
}

// idsInText returns the ids that a list labels as such, for a slot that takes one.
func idsInText(text string, slot surface.Slot) (ids []string) {
	for _, match := range labelledID.FindAllStringSubmatch(text, 3) {
		if slot.Named(takesID) {
			ids = append(ids, match[1])
		}
	}
	return ids
}

func itemsInText(text string) (items []string) {
	if _, body, titled := strings.Cut(text, ":\n"); titled {
		text = body
	}
	for line := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == ',' }) {
		if match := listItem.FindStringSubmatch(line); match != nil {
			items = append(items, match[1])
		}
	}
	return items
}

// fieldsFor offers a slot the fields of the producer's record, its own before its parents'.
func (p *producer) fieldsFor(slot surface.Slot) (options []option) {
	for _, f := range slices.Backward(p.fields) {
		if cost := distance(slot, f); cost < unfit {
			options = append(options, option{typed(slot, f.value), cost})
		}
	}
	return options
}

// distance is the cost of giving a slot a record's field.
func distance(slot surface.Slot, f field) int {
	isID, isName, wantsName := f.is(placeholder.ID), namesRecord(f.kind), namesRecord(slot.Kind)
	maker := f.maker().op
	shared := surface.Shared(slot.Words, slices.Concat(f.words, maker.Nouns))
	if agrees := agreement(slot, maker); agrees > unrelated {
		wantsName = wantsName || slot.Kind == surface.Plain // as sheet does in write_cell
		shared += points(1, agrees == similar && shared == 0)
	}
	switch {
	case slices.Equal(slot.Words, f.words):
		return 0
	case !f.unique(), slot.Numeric() && !isID && !f.is(placeholder.Number):
		return unfit
	case wantsName && isName && slot.Named(takesID) == isID:
		return 3 - min(shared, 2)
	case slot.Kind == f.kind && !isName, slot.Kind == surface.Query && isName && !isID:
		return 2
	case wantsName == isName, shared > 0:
		return 4
	}
	return 6
}

func namesRecord(kind surface.Kind) bool {
	return kind == surface.Key || kind == surface.Ref || kind == surface.Path
}
