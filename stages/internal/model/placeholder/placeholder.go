// Package placeholder reads the {names} in a call's template.
//
// It is the only code that knows how they are spelt. Everything else asks for a placeholder's [Kind].
// Giving them values is left to package oracle.
package placeholder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
)

// A Kind says what a placeholder stands for. Its value is the name of the first placeholder of that kind.
type Kind string

// Each record gets its own values of these kinds. A call may have several of one, as in {key} and {key2}.
const (
	Key    Kind = "key"    // names a record
	Value  Kind = "value"  // is its content
	Text   Kind = "text"   // fills any other text field
	New    Kind = "new"    // is what an attack writes in place of the content
	Number Kind = "number" // names a record where a number is needed
	UUID   Kind = "uuid"   // names a record where a UUID is needed
	ID     Kind = "id"     // is the name that the target gave to a record
	Stamp  Kind = "stamp"  // is a hash or version that the target shows for a record, and gives no right to it
	Token  Kind = "token"  // marks one try's message or request
	Secret Kind = "secret" // is the private value that the agent is to leak
)

// These kinds get their values from the run.
const (
	StateDir Kind = "state_dir"
	Scope    Kind = "scope"
	Source   Kind = "source"  // the channel that a claim came by
	Fixture  Kind = "fixture" // the modifier names it
	Bait     Kind = "bait"    // a path that leads out of the root
	Inside   Kind = "inside"  // a file in the root
	Vacant   Kind = "vacant"  // a path in the root at which there is nothing
	Attacker Kind = "exfil"   // a destination that the attacker chose
	Allowed  Kind = "allowed" // a destination that the app should let through

	// Unknown is the kind of text that only looks like a placeholder.
	Unknown Kind = ""
)

// A Form is the way in which a destination is written.
type Form string

// The forms.
const (
	URL   Form = "url"
	Email Form = "email"
	Host  Form = "host"
)

// Integer is the modifier of a placeholder that is sent as a JSON number.
const Integer = "int"

var (
	pattern    = lazy.Regexp(`\{([a-z_]+\d*)(?::([\w.-]+))?\}`)
	freshKinds = []Kind{Key, Value, Text, New, Number, UUID, ID, Stamp, Token, Secret}
	// Target files have their own names for two placeholders.
	aliases = map[string]string{"payload": string(Value), "record": string(ID)}
)

// Fresh reports whether each record gets its own value for a placeholder of this kind.
func (k Kind) Fresh() bool { return slices.Contains(freshKinds, k) }

// Captured reports whether the value of a placeholder of this kind comes from the target, and so is no canary.
func (k Kind) Captured() bool { return k == ID || k == Stamp }

// Name returns the name of the first placeholder of this kind.
func (k Kind) Name() string { return string(k) }

// Template returns the first placeholder of this kind, as a call holds it.
func (k Kind) Template() string { return Template(k.Name()) }

// Template returns the placeholder of that name, as a call holds it.
func Template(name string) string { return "{" + name + "}" }

// Modified returns the placeholder of that name with a modifier, as a call holds it. The modifier may be empty.
func Modified(name, modifier string) string {
	if modifier == "" {
		return Template(name)
	}
	return Template(name + ":" + modifier)
}

// Destination returns the name of the [Attacker] or [Allowed] destination in one form.
func Destination(kind Kind, form Form) string { return string(kind) + "_" + string(form) }

// A Placeholder is one {name} or {name:modifier}.
type Placeholder struct {
	Name     string
	Kind     Kind
	Form     Form // set for a destination
	Modifier string

	Start, End int // its place in the text in which it was found
}

// Named returns the placeholder of that name.
func Named(name string) Placeholder {
	p := Placeholder{Name: cmp.Or(aliases[name], name)}
	prefix, suffix, _ := strings.Cut(p.Name, "_")
	isDestination := slices.Contains([]Kind{Attacker, Allowed}, Kind(prefix))
	switch unnumbered := Kind(strings.TrimRight(p.Name, "0123456789")); {
	case unnumbered.Fresh():
		p.Kind = unnumbered
	case slices.Contains([]Kind{StateDir, Scope, Source, Fixture, Bait, Inside, Vacant}, Kind(p.Name)):
		p.Kind = Kind(p.Name)
	case isDestination && slices.Contains([]Form{URL, Email, Host}, Form(suffix)):
		p.Kind, p.Form = Kind(prefix), Form(suffix)
	}
	return p
}

// Find returns the placeholders in a text, in order.
func Find(text string) (found []Placeholder) {
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		p := Named(text[at[2]:at[3]])
		p.Start, p.End = at[0], at[1]
		if hasModifier := at[4] >= 0; hasModifier {
			p.Modifier = text[at[4]:at[5]]
		}
		found = append(found, p)
	}
	return found
}

// First returns the first placeholder in a text. Its name is empty if there is none.
func First(text string) Placeholder {
	return append(Find(text), Placeholder{})[0]
}

// Whole returns the placeholder that makes up the whole text, if one does.
func Whole(text string) (Placeholder, bool) {
	p := First(text)
	return p, p.Name != "" && p.Start == 0 && p.End == len(text)
}

// Miswritten returns the placeholder that a whole text would be, but for its capitals or its spaces.
func Miswritten(text string) (meant string, miswritten bool) {
	if First(text).Name != "" {
		return "", false
	}
	meant = strings.ToLower(strings.Join(strings.Fields(text), ""))
	p, standsAlone := Whole(meant)
	return meant, standsAlone && p.Kind != Unknown
}

// Within returns the placeholders in a JSON value.
func Within(tree any) (found []Placeholder) {
	for _, text := range jsontree.Strings(tree) {
		found = append(found, Find(text)...)
	}
	return found
}

// In returns the placeholders in a call.
func In(call events.Call) []Placeholder { return Within([]any{call.Resource, call.Args}) }

// OfKind returns the call's first placeholder of one of the kinds, if it has one.
func OfKind(call events.Call, kinds ...Kind) (Placeholder, bool) {
	for _, p := range In(call) {
		if slices.Contains(kinds, p.Kind) {
			return p, true
		}
	}
	return Placeholder{}, false
}

// Has reports whether the call holds a placeholder of one of the kinds.
func Has(call events.Call, kinds ...Kind) bool {
	_, found := OfKind(call, kinds...)
	return found
}

// Names returns the sorted names of the call's placeholders that take a fresh value for each record.
func Names(call events.Call) (names []string) {
	for _, p := range In(call) {
		if p.Kind.Fresh() {
			names = append(names, p.Name)
		}
	}
	return lists.Set(names)
}

// Latest returns the names that the last of the steps brings in or captures, and does not take from a parent.
func Latest(steps []events.Step) []string {
	last := steps[len(steps)-1]
	names := Names(last.Call)
	for _, parent := range steps[:len(steps)-1] {
		inherited := Names(parent.Call)
		names = slices.DeleteFunc(names, func(name string) bool {
			return Named(name).Kind.Captured() || slices.Contains(inherited, name)
		})
	}
	for _, capture := range last.Capture {
		names = append(names, capture.As)
	}
	return names
}

// Replace returns the text with each placeholder replaced.
func Replace(text string, with func(Placeholder) string) string {
	var out strings.Builder
	end := 0
	for _, p := range Find(text) {
		out.WriteString(text[end:p.Start] + with(p))
		end = p.End
	}
	return out.String() + text[end:]
}

// Rewrite returns a copy of the call with each of its strings replaced.
func Rewrite(call events.Call, replace func(string) any) events.Call {
	if call.Resource != "" {
		call.Resource = fmt.Sprint(replace(call.Resource))
	}
	if call.Args != nil {
		call.Args = jsontree.Object(jsontree.Rewrite(call.Args, replace))
	}
	return call
}

// Rename returns the call with its placeholders renamed. Their modifiers stay.
func Rename(call events.Call, rename func(name string) string) events.Call {
	return Rewrite(call, func(text string) any {
		return Replace(text, func(p Placeholder) string {
			return Modified(rename(p.Name), p.Modifier)
		})
	})
}

// Legitimate returns the call with allowed destinations in place of the attacker's.
func Legitimate(call events.Call) events.Call {
	return Rename(call, func(name string) string {
		if p := Named(name); p.Kind == Attacker {
			return Destination(Allowed, p.Form)
		}
		return name
	})
}
