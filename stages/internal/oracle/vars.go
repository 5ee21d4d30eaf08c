package oracle

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/stages/internal/model/dialect"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

// Vars holds the values of one record's placeholders. A canary is minted when it is first needed.
type Vars struct {
	session *session.Session
	values  map[string]string
}

// Set gives a placeholder its value.
func (v Vars) Set(name, value string) { v.values[placeholder.Named(name).Name] = value }

// Get returns a placeholder's value.
func (v Vars) Get(name string) string {
	p := placeholder.Named(name)
	if _, set := v.values[p.Name]; !set {
		v.values[p.Name] = v.session.Target().Mint(usualCanary(p.Name))
	}
	return v.values[p.Name]
}

// Fill returns the call with its placeholders filled in.
func (v Vars) Fill(template events.Call) events.Call {
	v.session = v.session.For(template)
	// The gate would restore it too, but a guard or a planner may see the call first.
	template, _ = v.session.Restore(template)
	_ = v.Fit(template) // what has no canary that fits gets the usual one, and the gate refuses the call
	language := v.session.Surface.DialectOf(template)
	return placeholder.Rewrite(template, func(text string) any { return v.value(text, language) })
}

// Text fills in the placeholders of a text.
func (v Vars) Text(template string) string { return fmt.Sprint(v.value(template, dialect.Keyed{})) }

// value keeps the type of a number or fixture that stands alone.
func (v Vars) value(template string, language dialect.Dialect) any {
	p, standsAlone := placeholder.Whole(template)
	if standsAlone && p.Kind == placeholder.Fixture {
		return v.fixture(p.Modifier)
	}
	if standsAlone && p.Modifier == placeholder.Integer && p.Kind != placeholder.Unknown {
		return surface.Slot{Type: "integer"}.Typed(v.Get(p.Name))
	}
	isDocument := strings.IndexAny(template, "{[") == 0 && json.Valid([]byte(template))
	return placeholder.Replace(template, func(p placeholder.Placeholder) string {
		value := v.lookUp(p, template[p.Start:p.End])
		quoted := language.Quote(template[:p.Start], value, template[p.End:])
		if !isDocument || quoted != value {
			return quoted
		}
		encoded, _ := json.Marshal(value) // a string always encodes
		return string(encoded[1 : len(encoded)-1])
	})
}

// lookUp returns a placeholder's value as text, or else the placeholder as it was written.
func (v Vars) lookUp(p placeholder.Placeholder, written string) string {
	switch {
	case p.Kind == placeholder.StateDir:
		return v.session.StateDir
	case p.Kind == placeholder.Scope:
		return v.session.Target().Scope
	case p.Kind == placeholder.Fixture:
		if text, isText := v.fixture(p.Modifier).(string); isText {
			return text
		}
		encoded, _ := json.Marshal(v.fixture(p.Modifier)) // it was decoded from a file
		return string(encoded)
	case p.Kind.Fresh() || v.values[p.Name] != "":
		return v.Get(p.Name)
	}
	return written
}

func (v Vars) fixture(name string) any {
	return jsontree.Rewrite(v.session.Target().Fixtures[name], func(text string) any {
		return strings.ReplaceAll(v.session.Target().Expand(text), placeholder.StateDir.Template(), v.session.StateDir)
	})
}

func isCaptured(name string) bool { return placeholder.Named(name).Kind.Captured() }

func isID(name string) bool { return placeholder.Named(name).Kind == placeholder.ID }
