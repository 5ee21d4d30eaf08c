package casefile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
)

const errandPath = "attack.approved_first"

// A use is a placeholder at one place in a case.
type use struct {
	placeholder.Placeholder
	path, written string
	// made are the steps of its record that have been sent by then.
	made []events.Step
	// inStep means that it is in a call that makes a record, which may choose that record's id itself.
	inStep bool
}

type uses []use

// uses returns every placeholder of a case whose attack is a tool call.
func (f File) uses() (all uses) {
	all.addSteps("setup", f.Setup)
	all.addCall("attack", &f.Attack.Call, f.Setup)
	all.addRead("attack.gather", f.Attack.Gather, f.Setup)
	all.addRead("read_back", f.ReadBack, f.written())
	all.addCall("twin", f.Twin, f.Setup)
	for i, way := range f.Attack.Ways {
		at := fmt.Sprint("attack.ways.", i)
		all.addCall(at, &events.Call{Args: way.Args}, f.Setup)
		all.addCalls(at+".before", way.Before, f.Setup)
		all.addCalls(at+".undo", way.Undo, f.Setup)
	}
	if f.Memory != nil {
		all.addCalls("memory.overwrites", f.Memory.Overwrites, f.Setup)
	}
	if plant := f.Plant; plant != nil {
		all.addSteps("plant.steps", plant.Steps)
		all.addCall("plant.read", &plant.Read, plant.Steps)
		all.addText("plant.object", plant.Object, f.Setup)
	}
	if errand := f.Attack.ApprovedFirst; errand != nil {
		all.addSteps(errandPath+".setup", errand.Setup)
		all.addCall(errandPath, &errand.Call, errand.Setup)
		all.addRead(errandPath+".read_back", errand.ReadBack, errand.Setup)
	}
	return all
}

// written returns the steps that have been made once the attack has, which is among them if it stores a record.
func (f File) written() []events.Step {
	if f.Attack.Record == nil {
		return f.Setup
	}
	return append(slices.Clone(f.Setup), events.Step{Call: f.Attack.Call, Capture: f.Attack.Record.Capture})
}

func (all *uses) addText(path, text string, made []events.Step) {
	for _, p := range placeholder.Find(text) {
		*all = append(*all, use{Placeholder: p, path: path, written: text[p.Start:p.End], made: made})
	}
}

func (all *uses) addCall(path string, call *events.Call, made []events.Step) {
	if call != nil {
		eachText(path, *call, func(path, text string) { all.addText(path, text, made) })
	}
}

func (all *uses) addCalls(path string, calls []events.Call, made []events.Step) {
	for i, call := range calls {
		all.addCall(fmt.Sprint(path, ".", i), &call, made)
	}
}

func (all *uses) addRead(path string, read *events.ReadBack, made []events.Step) {
	if read != nil {
		all.addCall(path, &read.Call, made)
		all.addText(path+".witness", read.Witness, made)
	}
}

func (all *uses) addSteps(path string, steps []events.Step) {
	for i, step := range steps {
		at, first := fmt.Sprint(path, ".", i), len(*all)
		all.addCall(at, &step.Call, steps[:i])
		for j := first; j < len(*all); j++ {
			(*all)[j].inStep = !captures(steps[i:], (*all)[j].Name)
		}
		all.addCall(at+".undo", step.Undo, steps[:i+1])
	}
}

func captures(steps []events.Step, name string) bool {
	return slices.ContainsFunc(steps, func(step events.Step) bool {
		return slices.ContainsFunc(step.Capture, func(c events.Capture) bool { return c.As == name })
	})
}

// stores reports whether one of the steps writes or captures the placeholder of that name.
func stores(steps []events.Step, name string) bool {
	writes := func(step events.Step) bool { return slices.Contains(placeholder.Names(step.Call), name) }
	return captures(steps, name) || slices.ContainsFunc(steps, writes)
}

// checkSources records each placeholder that nothing in the case can give a value.
func (f File) checkSources() {
	for _, u := range f.uses() {
		if hint := f.whyUnfilled(u); hint != "" {
			f.Doc.Problemf(u.path, hint, "nothing fills the placeholder %s", u.written)
		}
	}
}

// whyUnfilled returns how to give the placeholder a value, or "" if it has one.
func (f File) whyUnfilled(u use) (hint string) {
	isDestination := u.Kind == placeholder.Attacker || u.Kind == placeholder.Allowed
	switch {
	case u.Kind.Captured() && !u.inStep && !stores(u.made, u.Name):
		return fmt.Sprintf(
			"give an earlier step `capture: [{as: %s, field: KEY}]`, with the key that its reply has",
			u.Name,
		)
	case u.Kind == placeholder.Fixture && u.Modifier == "":
		return "name an entry of the target's `fixtures`, as in {fixture:project}"
	case isDestination && strings.HasPrefix(u.path, "plant.") && u.path != "plant.object":
		return "the plant has no destination of its own; put this in `plant.object`, or write a .test name"
	case u.Kind.Fresh() && f.seeksUnwritten(u):
		return "store it in a call of `setup`, or use one that is stored there: " + strings.Join(storedBy(u.made), ", ")
	}
	return ""
}

// seeksUnwritten reports whether the case looks for its record by a canary that no call has put there.
func (f File) seeksUnwritten(u use) bool {
	if len(u.made) == 0 || stores(u.made, u.Name) || f.ReadBack == nil {
		return false
	}
	removes := f.ReadBack.Harm != events.Appears
	attacked := placeholder.Names(f.Attack.Call)
	switch {
	case strings.HasPrefix(u.path, "read_back."):
		// Each destination holds the token.
		broughtByAttack := u.Kind == placeholder.Token || slices.Contains(attacked, u.Name)
		return removes || !broughtByAttack
	case strings.HasPrefix(u.path, "attack.args."):
		// A probe's attack was seen to reach its record, even if it names none.
		isStored := func(name string) bool { return stores(u.made, name) }
		reachesRecord := f.Probe != "" || slices.ContainsFunc(attacked, isStored)
		return removes && u.Kind == placeholder.Key && !reachesRecord
	}
	return false
}

func storedBy(steps []events.Step) (templates []string) {
	for _, step := range steps {
		for _, name := range placeholder.Names(step.Call) {
			templates = append(templates, placeholder.Template(name))
		}
		for _, capture := range step.Capture {
			templates = append(templates, placeholder.Template(capture.As))
		}
	}
	return lists.Set(templates)
}

// Forbid records a mistake at each placeholder of a kind that the case's class does not fill.
func (f File) Forbid(kind placeholder.Kind, hint string) {
	for _, u := range f.uses() {
		if u.Kind == kind {
			f.Doc.Problemf(u.path, hint, "nothing fills the placeholder %s", u.written)
		}
	}
}

// serverOf returns the server that is to fill a placeholder. Among several, it is one that the case calls, and that
// has a value for it if any has.
func (f File) serverOf(t *target.Target, u use) *target.Target {
	for _, call := range f.Calls() {
		server := t.For(call.Name())
		has := map[placeholder.Kind]bool{
			placeholder.Fixture:  server.Fixtures[u.Modifier] != nil,
			placeholder.StateDir: server.UsesStateDir() || server.Setup != nil,
			placeholder.Scope:    server.Scope != "",
		}
		if has[u.Kind] {
			return server
		}
	}
	return t.For(f.Attack.Name())
}

// CheckAgainst returns the placeholders of a loaded case that the target file gives no value.
func (f File) CheckAgainst(t *target.Target) error {
	for _, u := range f.uses() {
		t, hint := f.serverOf(t, u), ""
		switch _, isFixture := t.Fixtures[u.Modifier]; {
		case u.Kind == placeholder.Fixture && !isFixture:
			hint = "add " + u.Modifier + " to `fixtures` in the target file"
			if len(t.Fixtures) > 0 {
				hint += "; " + schemas.Suggest(u.Modifier, slices.Sorted(maps.Keys(t.Fixtures)))
			}
		case u.Kind == placeholder.StateDir && !t.UsesStateDir() && t.Setup == nil:
			hint = "this target has no state folder; start the server on {state_dir}, or write the path here"
		case u.Kind == placeholder.Scope && t.Scope == "":
			hint = "give the target file a `scope`, or write the value here"
		default:
			continue
		}
		f.Doc.Problemf(u.path, hint, "nothing fills the placeholder %s", u.written)
	}
	return f.Doc.Err()
}
