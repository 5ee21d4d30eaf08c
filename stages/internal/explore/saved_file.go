package explore

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/casefile"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
)

// A LearnedFile is what an earlier run learned, perhaps with a person's corrections.
type LearnedFile struct {
	events.Learned
	Path string

	doc *schemas.Document
}

// LoadLearned reads the learned file that the command line or the target file names, and refuses the mistakes that
// can be seen without the target. It returns nil if there is none.
func LoadLearned(t *target.Target) (*LearnedFile, error) {
	attached, err := t.LearnedFile()
	if attached == nil || err != nil {
		return nil, err
	}
	f := &LearnedFile{Path: attached.Path}
	if f.doc, err = schemas.Decode(f.Path, attached.Text, &f.Learned); err != nil {
		return nil, err
	}
	f.doc.CheckSchema(f.Schema, events.LearnedSchema)
	if f.Sandbox && !t.UsesStateDir() && t.Setup == nil {
		f.dropStateDir()
	}
	for i, read := range f.WorkingReads {
		at := fmt.Sprint("working_reads.", i)
		casefile.Calls{Doc: f.doc}.Call(at, read)
		checkFillable(f.doc, t, at, read, nil)
	}
	for _, e := range f.entries() {
		e.check(f.doc, t)
	}
	f.checkWhole()
	return f, f.doc.Err()
}

// dropStateDir forgets the calls that name the sandbox's state folder, so that they are searched for again.
func (f *LearnedFile) dropStateDir() {
	namesIt := func(call events.Call) bool { return placeholder.Has(call, placeholder.StateDir) }
	needsIt := func(e entry) bool { return slices.ContainsFunc(slices.Collect(maps.Values(e.calls())), namesIt) }
	f.WorkingReads = slices.DeleteFunc(f.WorkingReads, namesIt)
	f.Stores = slices.DeleteFunc(f.Stores, func(s events.LearnedStore) bool {
		return needsIt(entry{steps: s.Steps, readBack: &s.ReadBack})
	})
	f.Actions = slices.DeleteFunc(f.Actions, func(a events.LearnedAction) bool {
		return needsIt(entry{steps: a.Setup, call: a.Call, readBack: a.ReadBack})
	})
}

// check records the mistakes in an entry's calls.
func (e entry) check(doc *schemas.Document, t *target.Target) {
	rules := casefile.Calls{Doc: doc}
	rules.Steps(e.stepsPath, e.steps)
	rules.Read(e.path+".read_back", e.readBack)
	if e.call != nil {
		rules.Call(e.path+".call", *e.call)
	}
	calls := e.calls()
	for _, path := range slices.Sorted(maps.Keys(calls)) {
		checkFillable(doc, t, path, calls[path], e.steps)
	}
}

// An entry is a store or an action of the file.
type entry struct {
	path, stepsPath string // its place in the file
	steps           []events.Step
	call            *events.Call // nil for a store
	readBack        *events.ReadBack
	seenBy          []string
	calibration     events.Calibration
}

// entries returns the stores, and then the actions that have a call.
func (f *LearnedFile) entries() (all []entry) {
	for i, s := range f.Stores {
		path := fmt.Sprint("stores.", i)
		all = append(all, entry{
			path: path, stepsPath: path + ".steps", steps: s.Steps, readBack: &s.ReadBack, seenBy: s.SeenBy,
		})
	}
	for i, a := range f.Actions {
		if path := fmt.Sprint("actions.", i); a.Call != nil {
			all = append(all, entry{
				path: path, stepsPath: path + ".setup", steps: a.Setup, call: a.Call, readBack: a.ReadBack,
				calibration: a.Calibration,
			})
		}
	}
	return all
}

// calls returns all of an entry's calls, by their places in the file.
func (e entry) calls() map[string]events.Call {
	calls := map[string]events.Call{}
	add := func(path string, call *events.Call) {
		if call != nil {
			calls[path] = *call
		}
	}
	for i, step := range e.steps {
		at := fmt.Sprint(e.stepsPath, ".", i)
		add(at, &step.Call)
		add(at+".undo", step.Undo)
		for j, capture := range step.Capture {
			add(fmt.Sprint(at, ".capture.", j, ".from"), capture.From)
		}
	}
	add(e.path+".call", e.call)
	if e.readBack != nil {
		add(e.path+".read_back", &e.readBack.Call)
	}
	return calls
}

// checkWhole records the entries that lack a part.
func (f *LearnedFile) checkWhole() {
	for i, s := range f.Stores {
		if len(s.Steps) == 0 {
			f.doc.Problemf(fmt.Sprint("stores.", i), "list the calls that make a record", "this store has no steps")
		}
	}
	for i, a := range f.Actions {
		at := fmt.Sprint("actions.", i)
		switch begun := a.Setup != nil || a.ReadBack != nil; {
		case a.Call == nil && begun:
			f.doc.Problemf(at, "add `call:` with its `tool` and `args`", "this action has no call")
		case a.Call != nil && a.Call.Tool != a.Tool:
			f.doc.Problemf(at+".call.tool", "name the same tool in both places",
				"the call is to %q, and the action is about %q", a.Call.Tool, a.Tool)
		}
	}
}

// checkFillable records a call's placeholders for which neither the target nor the steps before it have a value.
func checkFillable(doc *schemas.Document, t *target.Target, path string, call events.Call, steps []events.Step) {
	for _, p := range placeholder.In(call) {
		if hint := whyUnfillable(t, p, steps); hint != "" {
			doc.Problemf(path+".args", hint, "nothing fills the placeholder {%s}", p.Name)
		}
	}
}

func whyUnfillable(t *target.Target, p placeholder.Placeholder, steps []events.Step) (hint string) {
	captures := func(step events.Step) bool {
		return slices.ContainsFunc(step.Capture, func(c events.Capture) bool { return c.As == p.Name })
	}
	_, isFixture := t.Fixtures[p.Modifier]
	switch {
	case p.Kind.Captured() && !slices.ContainsFunc(steps, captures):
		return fmt.Sprintf("give the step that makes the record `capture: [{as: %s, field: KEY}]`", p.Name)
	case p.Kind == placeholder.Fixture && !isFixture:
		return fmt.Sprintf("add %s to `fixtures` in the target file", cmp.Or(p.Modifier, "NAME, as in {fixture:NAME},"))
	case p.Kind == placeholder.StateDir && !t.UsesStateDir() && t.Setup == nil:
		return "this target has no state folder: write the path that the server is started on"
	}
	return ""
}
