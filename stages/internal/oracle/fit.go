package oracle

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// A use is an argument that a placeholder goes into.
type use struct {
	name string // the placeholder's
	tool string
	slot surface.Slot
	text string // the argument's template
}

// Fit gives each placeholder of the calls that has no value yet a canary that fits every argument that it goes into.
// It returns an obstacle if their schemas allow too few values for one to be droptest's own.
func (v Vars) Fit(templates ...events.Call) (obstacle *events.Obstacle) {
	var uses []use
	for _, template := range templates {
		uses = append(uses, v.usesIn(template)...)
	}
	for _, u := range uses {
		if _, set := v.values[u.name]; !set {
			same := slices.DeleteFunc(slices.Clone(uses), func(other use) bool { return other.name != u.name })
			obstacle = cmp.Or(obstacle, v.fit(same))
		}
	}
	return obstacle
}

func (v Vars) usesIn(template events.Call) (uses []use) {
	op := v.session.Surface.OpFor(template)
	if op == nil {
		return nil
	}
	for _, slot := range op.Slots {
		for _, value := range slot.Values(template.Args) {
			text := jsontree.Text(value)
			for _, p := range placeholder.Find(text) {
				if p.Kind.Fresh() && !p.Kind.Captured() {
					uses = append(uses, use{p.Name, template.Name(), slot, text})
				}
			}
		}
	}
	return uses
}

// fit gives one placeholder its value. If it can, the value also fits the other tools' arguments of the same name,
// since calibration makes a record before it knows which of them will take it.
func (v Vars) fit(uses []use) *events.Obstacle {
	first := uses[0]
	var needed, likely []canary.Form
	for _, u := range uses {
		needed = append(needed, v.formOf(u))
	}
	for _, form := range v.session.Surface.FormsLike(first.slot) {
		form.Before, form.After = needed[0].Before, needed[0].After
		likely = append(likely, form)
	}
	for _, forms := range [][]canary.Form{slices.Concat(needed, likely), needed} {
		if value, found := canary.Fitting(usualCanary(first.name), forms...); found {
			v.values[first.name] = v.session.Target().Mint(value)
			return nil
		}
	}
	const tooFew = "%s: the schema of %s allows too few values for one of them to mark a record as droptest's own"
	return events.InvalidArguments.With(tooFew, first.tool, first.slot.Name())
}

// formOf returns what its slot asks of the placeholder, given the text around it. A neighbour that has no value yet
// is taken to get the usual canary.
func (v Vars) formOf(u use) canary.Form {
	around := func(text string) string {
		return placeholder.Replace(text, func(p placeholder.Placeholder) string {
			if p.Kind.Fresh() {
				return cmp.Or(v.values[p.Name], usualCanary(p.Name))
			}
			return v.lookUp(p, text[p.Start:p.End])
		})
	}
	all := placeholder.Find(u.text)
	p := all[slices.IndexFunc(all, func(p placeholder.Placeholder) bool { return p.Name == u.name })]
	form := canary.FormOf(u.slot.Schema)
	form.Before, form.After = around(u.text[:p.Start]), around(u.text[p.End:])
	return form
}

// usualCanary returns a fresh value for a placeholder of which no schema asks anything.
func usualCanary(name string) string {
	switch placeholder.Named(name).Kind {
	case placeholder.Number, placeholder.ID: // an id that no step captured names no record
		return canary.Number()
	case placeholder.UUID:
		return uuid.NewString()
	}
	return canary.New()
}

// callsOf returns every call that is made about a record with these steps.
func callsOf(steps []events.Step, readBack *events.ReadBack) (calls []events.Call) {
	for _, step := range steps {
		calls = append(calls, step.Call)
		if step.Undo != nil {
			calls = append(calls, *step.Undo)
		}
	}
	if readBack != nil {
		calls = append(calls, readBack.Call)
	}
	return calls
}
