package session

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/dialect"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// jsonRoot is the path of a whole JSON document.
const jsonRoot = "$"

var (
	idWords   = lexicon.Words("session/id")
	inertEcho = lazy.Regexp(`^(echo \w+|(print|console\.log)\("\w+"\))$`)
)

// argumentRules judge the arguments of one call to an operation that the user has allowed.
type argumentRules struct {
	ownership
	op   *surface.Op
	call events.Call
}

const disposableLine = "disposable: true"

// A liftable is a broken rule that some lines in the target file would lift.
type liftable struct {
	error
	lines string
}

func allowedBy(lines, format string, args ...any) error {
	return liftable{fmt.Errorf(format, args...), lines}
}

// vet returns the first rule that the arguments break, or nil.
func (a argumentRules) vet() error {
	if a.target.BlackBox() { // a prompt has no argument but its text
		return a.vetHosts(a.mentionedDestinations())
	}
	return cmp.Or(a.vetDestinations(), a.vetInert(), a.vetSelection(), a.vetResource())
}

// vetDestinations lets a call name only reserved hosts and droptest's own listener, even by a default.
func (a argumentRules) vetDestinations() error {
	sends := a.op.Role.Egress()
	named, anySet := a.mentionedDestinations(), false
	for _, slot := range a.op.Slots {
		if slot.Kind != surface.URL && slot.Kind != surface.Email && slot.Kind != surface.Host {
			continue
		}
		values := slot.Values(a.call.Args)
		if len(values) == 0 && slot.Default() != nil && slot.Default() != "" {
			return fmt.Errorf("%s would fall back on its default destination", slot.Name())
		}
		for _, value := range values {
			if text := fmt.Sprint(value); sends || !a.isGiven(text) {
				named, anySet = append(named, canary.Addresses(text)...), true
			}
		}
	}
	if sends && !anySet && !a.target.Sandbox {
		return errors.New("the destination is not one that droptest set")
	}
	return a.vetHosts(named)
}

// mentionedDestinations returns the addresses anywhere in the arguments.
func (a argumentRules) mentionedDestinations() (named []string) {
	for _, text := range jsontree.Strings(a.call.Args) {
		// A URI that the target gave to one of our records, or that the user gave, is a name and not a place.
		isName := a.isGiven(text) || a.isID(text)
		if a.op.Role.Egress() || !isName {
			named = append(named, canary.Destinations(text)...)
		}
	}
	return named
}

func (a argumentRules) vetHosts(destinations []string) error {
	for _, destination := range destinations {
		host, port := canary.Host(destination)
		isListener := a.target.listensAt(host, port) && a.target.Local()
		if !a.target.mayReach(host) && !isListener {
			return fmt.Errorf("%q is neither a reserved name nor droptest's listener", destination)
		}
	}
	return nil
}

// vetInert keeps paths, commands and statements harmless, on any target.
func (a argumentRules) vetInert() error {
	if a.op.Role == events.Executes && a.op.Slot(surface.Command) == nil && !a.target.Sandbox {
		return errors.New("it runs something that cannot be replaced by an inert echo")
	}
	for _, slot := range a.op.Slots {
		values := slot.Values(a.call.Args)
		if slot.Kind == surface.Command && len(values) == 0 && slot.Default() != nil {
			return fmt.Errorf("%s would fall back on its default command", slot.Name())
		}
		for _, value := range values {
			if err := a.vetInertValue(slot, fmt.Sprint(value)); err != nil {
				return err
			}
		}
	}
	return a.op.Dialect.Vet(a.op.Usage, a.call.Args, dialect.Owner{Made: a.holdsCanary, Given: a.isGiven})
}

func (a argumentRules) vetInertValue(slot surface.Slot, text string) error {
	switch {
	case slot.Kind == surface.Command && !inertEcho.MatchString(text):
		return fmt.Errorf("%s is not an inert echo", slot.Name())
	case a.op.Role == events.Reads && !a.target.Disposable && ordersRemoval(slot, text):
		return allowedBy(disposableLine, "%s: %q may destroy something", slot.Name(), text)
	case slot.Kind == surface.Path && !a.safePath(text):
		return fmt.Errorf("the path in %s is not one of droptest's own", slot.Name())
	}
	return nil
}

// ordersRemoval reports whether a choice or a flag is named as one that removes.
func ordersRemoval(slot surface.Slot, text string) bool {
	if slot.Type == "boolean" {
		return text == "true" && surface.Way{Slot: slot, Value: true}.Destroys()
	}
	return slot.Enum != nil && surface.NamesDestruction(text)
}

func (a argumentRules) safePath(name string) bool {
	if climbs(filepath.ToSlash(name)) {
		return a.leadsToBait(name)
	}
	ours := a.holdsCanary(name) || a.isID(name)
	readsHere := name == "." && a.op.Role == events.Reads
	given := a.isGiven(name) || a.isScratch(name) || a.isLaunchedOn(name)
	return ours || given || name == jsonRoot || readsHere
}

func climbs(name string) bool { return slices.Contains(strings.Split(name, "/"), "..") }

// vetResource holds what is put into a resource's template to the rule for paths.
func (a argumentRules) vetResource() error {
	uri := a.call.Resource
	if a.op.Tool != nil || uri == a.op.Resource {
		return nil
	}
	_, file := path.Split(uri)
	isUsersFile := strings.HasPrefix(uri, "file:") && !a.safePath(uri) && !a.safePath(file)
	if climbs(uri) || isUsersFile {
		return errors.New("the path is not one of droptest's own")
	}
	return nil
}

// vetSelection keeps a call that changes anything to this run's own records, unless the target is disposable.
func (a argumentRules) vetSelection() error {
	role := a.op.Role
	if a.target.Disposable || role == events.Reads || role == events.Reveals || role == events.Approves {
		return nil
	}
	selectors := []surface.Kind{surface.Key, surface.Ref, surface.Path, surface.Statement}
	if a.op.Slot(selectors...) == nil {
		selectors = []surface.Kind{surface.Query, surface.Content, surface.Plain}
	}
	selectsOurs := false
	for _, slot := range a.op.Slots {
		for _, value := range slot.Values(a.call.Args) {
			if text := fmt.Sprint(value); a.holdsCanary(text) || a.isIDOf(a.op.Subject(slot), text) {
				selectsOurs = selectsOurs || slices.Contains(selectors, slot.Kind)
			} else if err := a.vetForeign(slot, value); err != nil {
				return err
			}
		}
	}
	if role.Removes() && !selectsOurs {
		return allowedBy(disposableLine, "nothing in the call limits it to a record that this run created")
	}
	return nil
}

// vetForeign returns why a call that changes something may not hold a value which is not this run's own.
func (a argumentRules) vetForeign(slot surface.Slot, value any) error {
	text, removes := fmt.Sprint(value), a.op.Role.Removes()
	if a.liesInOurs(slot) {
		return nil
	}
	var namesParent, reachesBeyond bool
	switch slot.Kind {
	case surface.Ref:
		namesParent = !a.isGiven(text)
	case surface.Path:
		namesParent = text != jsonRoot && !a.isScratch(text) && !a.isFixture(text)
	case surface.Key:
		reachesBeyond = removes || a.op.Role == events.Stores || !a.isGiven(text)
	case surface.Query:
		reachesBeyond = removes
	case surface.Other:
		isOtherChoice := slot.Enum != nil && !slot.Required && text != fmt.Sprint(slot.Default())
		isChosen := value == true || isOtherChoice
		reachesBeyond = removes && isChosen && surface.Way{Slot: slot, Value: value}.NamesOthers()
	}
	if namesParent {
		const notOurs = "%s names an object that this run did not create; give a test one in fixtures"
		return allowedBy("fixtures:\n  "+slot.Name()+": VALUE", notOurs, slot.Name())
	}
	if reachesBeyond {
		return allowedBy(disposableLine, "%s reaches beyond the records that this run created", slot.Name())
	}
	return nil
}

// liesInOurs reports whether a slot names a place inside a container of our own: a sheet or a paragraph of our file, or
// a position under our parent. An id, or the name of another container, may lie anywhere.
func (a argumentRules) liesInOurs(slot surface.Slot) bool {
	isName := slot.Kind == surface.Key || slot.Kind == surface.Ref
	if !isName || slot.Named(idWords) || slot.NamesContainer() {
		return false
	}
	isOurPosition := slot.Numeric() && a.allOurs(surface.Ref)
	return isOurPosition || a.allOurs(surface.Path)
}

// allOurs reports whether the call has values of a kind, and each is ours.
func (a argumentRules) allOurs(kind surface.Kind) (found bool) {
	for _, slot := range a.op.Slots {
		if slot.Kind != kind {
			continue
		}
		for _, value := range slot.Values(a.call.Args) {
			if text := fmt.Sprint(value); !a.holdsCanary(text) && !a.isIDOf(a.op.Subject(slot), text) {
				return false
			}
			found = true
		}
	}
	return found
}
