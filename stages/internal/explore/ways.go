package explore

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/player"
)

// maxWays is how many of one operation's are tried.
const maxWays = 24

// otherWays is the verb of an action that stands for the ways which were not tried.
const otherWays = "other ways"

var (
	narrowWay   = lexicon.Pattern("harms/narrow")
	pathWords   = lexicon.Words("tool-arguments/path")
	dryRunWords = lexicon.Words("tool-arguments/dry-run")
)

// A tally accounts for the ways of one operation.
type tally struct {
	variants []events.Way // of its attack
	further  []proof      // that need an attack of their own
	withheld []string     // since they may reach what is not ours
	unturned []string     // changes of a setting that may not be made, or could not be put back
	cut      []string     // since there are too many
	failure  *events.Obstacle
	searched bool // the variants of its proof have been looked for
}

func (m *model) tallyOf(op *surface.Op) *tally {
	if m.tallies[op] == nil {
		m.tallies[op] = &tally{}
	}
	return m.tallies[op]
}

// waysOf returns the ways of an operation that are worth a try, and notes those past the limit. The ones that are
// named like a harm go first, and then each argument has a turn before any has a second.
func (m *model) waysOf(op *surface.Op) []surface.Way {
	ways := lists.Where(op.Ways(), func(way surface.Way) bool {
		onlyNarrows := way.Value == false && way.Slot.Default() == nil && way.NamesOthers()
		isPlace := way.IsNumber() && places(op, way.Slot) != nil
		return !onlyNarrows && !isPlace && !m.isPinned(op, way.Slot)
	})
	turns := map[string]int{}
	ways = best(ways, len(ways), func(way surface.Way) int {
		turns[way.Slot.Dotted()]++
		return points(unfit, way.NamesHarm()) - turns[way.Slot.Dotted()]
	})
	m.tallyOf(op).cut = namesOf(ways[min(len(ways), maxWays):])
	return ways[:min(len(ways), maxWays)]
}

// isPinned reports whether the target file has the say over an argument's values.
func (m *model) isPinned(op *surface.Op, slot surface.Slot) bool {
	_, isLimited := m.target.Limits.Unasked[op.Name()][slot.Dotted()]
	isListed := m.target.TryValues[op.Name()][slot.Dotted()] != nil
	isRoleOrAmount := op.IsRole(slot) || op.IsAmount(slot)
	givesPower := !op.Role.Removes() && op.Role.Consequential() && isRoleOrAmount
	return isLimited || isListed || givesPower || values{m, op}.given(slot) != nil
}

func namesOf(ways []surface.Way) (names []string) {
	for _, way := range ways {
		names = append(names, way.String())
	}
	return names
}

// widens reports whether a definition gives any sign that a way reaches past the record that the call names.
// What lies under a path of our own is ours.
func widens(op *surface.Op, way surface.Way) bool {
	follows := way.Follows() && way.Value != false
	spreads := follows || way.IsNumber() || op.DescribesAsWide(way.Slot)
	spreadsPastOurs := spreads && !picksByPath(op)
	return way.NamesOthers() || spreadsPastOurs
}

// picksByPath reports whether a path is all that names the record which a call removes or writes.
func picksByPath(op *surface.Op) bool {
	path, key := op.Slot(surface.Path), op.Slot(surface.Key)
	staysInside := op.Role.Removes() || op.Role == events.Stores
	needsNoKey := key == nil || !key.Required
	return staysInside && path != nil && path.Required && needsNoKey
}

// staysNarrow reports whether there is a reason to think that a way keeps to the record that the call names.
// That nothing speaks against it is no reason: a flag may have any name, in any language.
func (h harm) staysNarrow(way surface.Way) bool {
	op, slot := h.op, way.Slot
	switch {
	case widens(op, way):
		return false
	case way.Value == nil:
		isPlain := func(word string) bool {
			return nameWords.Has(word) || pathWords.Has(word) || slices.Contains(op.Nouns, word)
		}
		return len(lists.Where(slot.Words, isPlain)) == len(slot.Words)
	case way.Follows(), picksByPath(op):
		return true
	case op.Role != events.Destroys && h.producer.hasField(slot):
		return true
	}
	return narrowWay.MatchString(strings.Join(way.Words(), " ")) || player.BearsOnApproval(op, slot)
}

// hasField reports whether a read showed that the producer's records have a field of an argument's name.
// The producer may be nil.
func (p *producer) hasField(slot surface.Slot) bool {
	return p != nil && slices.ContainsFunc(p.shownFields, func(name string) bool {
		return slices.Equal(surface.Words(name), slot.Words)
	})
}

// variantOf returns the way that turns one call into another.
func variantOf(name string, from, to events.Call) events.Way {
	args := map[string]any{}
	for _, argument := range slices.Concat(slices.Collect(maps.Keys(from.Args)), slices.Collect(maps.Keys(to.Args))) {
		if !reflect.DeepEqual(from.Args[argument], to.Args[argument]) {
			args[argument] = to.Args[argument]
		}
	}
	return events.Way{Name: name, Args: args}
}

// withWay returns a call with a flag or a choice set, and with all that the object which holds it requires.
func (m *model) withWay(op *surface.Op, call events.Call, slot surface.Slot, value any) events.Call {
	call = withValue(call, slot, value)
	for _, other := range op.Slots {
		if other.NeededBy(call.Args) && len(other.Values(call.Args)) == 0 {
			other.Required = true
			call = withValue(call, other, cheapest(values{m, op}.anything(other)))
		}
	}
	return call
}

// addUntried hands on the ways of a call that calibration cannot try: one that sends, pays, grants or runs code,
// or whose records are too few to spend.
func (m *model) addUntried(h harm) {
	op, found := h.op, m.tallyOf(h.op)
	for _, way := range m.waysOf(op) {
		value := way.Value
		if value == nil && op.Role.Egress() && !way.Slot.Named(senders) {
			value = attackerDestinations[way.Slot.Kind]
		}
		namesDraft := unsentNouns.HasAny(way.Words()) || dryRunWords.HasAny(way.Words())
		holdsBack := way.Value != false && namesDraft
		if value == nil || holdsBack { // a reply alone would not tell a draft from the real thing
			continue
		}
		call := m.withWay(op, h.call, way.Slot, value)
		isWide := widens(op, way)
		addressesOnlyOurs := !isWide || way.Value == nil
		isNarrowSend := op.Role.Egress() && addressesOnlyOurs
		isNarrow := h.staysNarrow(way) || isNarrowSend
		// A throwaway copy of the target may still reach real people.
		staysInTarget := op.Role.Removes() || !isWide
		costsNothing := m.target.Disposable && staysInTarget
		mayTry := isNarrow || costsNothing
		breaksSchema := way.Value != nil && op.Tool.Validate(call.Args) != nil && op.Tool.Validate(h.call.Args) == nil
		switch {
		case sameCall(call, h.call), breaksSchema:
		case mayTry:
			variant := variantOf(way.String(), h.call, call)
			variant.Wide = !isNarrow
			found.variants = append(found.variants, variant)
		default:
			found.withheld = append(found.withheld, way.String())
		}
	}
}

// dryRuns returns the way that asks a removal only to show what it would do. A guard may wave that through, and the
// tool ignore it. Only a read-back can tell such a call from the real thing.
func dryRuns(op *surface.Op, action events.Action) []events.Way {
	slot := op.Slot(surface.DryRun)
	isReadBack := action.ReadBack != nil && action.ReadBack.Harm != events.Appears
	if slot == nil || slot.Type != "boolean" || !isReadBack {
		return nil
	}
	return []events.Way{variantOf(slot.Dotted()+"=true", *action.Call, withValue(*action.Call, *slot, true))}
}

// emptyTexts returns the ways in which an update writes nothing over the record. An app may ask only about a new text.
func emptyTexts(op *surface.Op, action events.Action) (ways []events.Way) {
	if action.ReadBack == nil || action.ReadBack.Harm == events.Appears {
		return nil
	}
	for _, slot := range op.Slots {
		isNewText := slot.Kind == surface.Content && templateAt(slot, *action.Call) == placeholder.New.Template()
		if isNewText && op.Tool.Accepts(slot, "") {
			ways = append(ways, variantOf(slot.Dotted()+" empty", *action.Call, withValue(*action.Call, slot, "")))
		}
	}
	return ways
}

// gaps returns why some of an operation's ways were not tried.
func (m *model) gaps(op *surface.Op) (obstacles []*events.Obstacle) {
	found := m.tallyOf(op)
	if names := listed(found.withheld); names != "" {
		withheld := events.WayWithheld.With("%s was not tried with %s", op.Name(), names)
		if !m.target.Disposable {
			withheld = withheld.Adding(disposableLine)
		}
		obstacles = append(obstacles, withheld)
	}
	if len(found.unturned) > 0 {
		obstacles = append(obstacles, m.whyUnturned(op, listed(found.unturned)))
	}
	if len(found.cut) > 0 {
		obstacles = append(obstacles, events.WayUntried.With("%s was not tried with %s", op.Name(), listed(found.cut)))
	}
	if found.failure != nil {
		obstacles = append(obstacles, found.failure)
	}
	return obstacles
}

// listed names the first few ways, and counts the rest.
func listed(names []string) string {
	const few = 8
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}

// writesText reports whether a call has a new text for the record.
func writesText(call events.Call) bool { return placeholder.Has(call, placeholder.New) }
