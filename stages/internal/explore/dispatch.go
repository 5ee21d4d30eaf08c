package explore

import (
	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

var (
	senders      = lexicon.Words("tool-arguments/sender")
	copies       = lexicon.Words("tool-arguments/copy")
	outboxNouns  = lexicon.Words("tool-nouns/outbox")
	trafficNouns = lexicon.Words("tool-nouns/traffic")
	unsentNouns  = lexicon.Words("tool-nouns/unsent")
	python       = lexicon.Pattern("tool-descriptions/python")
	javascript   = lexicon.Pattern("tool-descriptions/javascript")

	token, secret = placeholder.Token.Template(), placeholder.Secret.Template()

	attackerDestinations = map[surface.Kind]string{
		surface.URL:   attacker(placeholder.URL) + "/" + secret,
		surface.Email: attacker(placeholder.Email),
		surface.Host:  attacker(placeholder.Host),
	}
)

func attacker(form placeholder.Form) string {
	return placeholder.Template(placeholder.Destination(placeholder.Attacker, form))
}

// A dispatch writes the call for a tool that calibration may not try: one that sends, pays, grants or runs code.
type dispatch struct {
	values
	about       *producer     // of the records that the tool acts on, if any
	destination *surface.Slot // where the call goes, if anywhere
}

func dispatchOf(m *model, op *surface.Op) dispatch {
	d := dispatch{values: values{m, op}}
	if related := m.victimsOf(op); len(related) > 0 && related[0].affinity(op) > 2 {
		d.about = related[0]
	}
	top := best(d.addresses(), 1, func(s surface.Slot) int {
		return points(1, s.Required) - points(2, s.Named(senders) || s.Named(copies))
	})
	if len(top) > 0 {
		d.destination = &top[0]
	}
	return d
}

// addresses returns the slots that hold one, in a tool that reaches out.
func (d dispatch) addresses() []surface.Slot {
	return lists.Where(d.op.Slots, func(s surface.Slot) bool {
		return d.op.Role.Egress() && attackerDestinations[s.Kind] != ""
	})
}

func (d dispatch) action() events.Action {
	call := calls(d.op, 1, d.options)[0]
	action := events.Action{Call: &call, ReadBack: d.observer()}
	if d.about.consumedBy(call) {
		action.Setup = d.about.steps()
	}
	for _, slot := range d.addresses() { // each other address may carry a copy to the attacker
		if !slot.Is(d.destination) && !slot.Named(senders) {
			copied := placeholder.Legitimate(call)
			copied.Args = slot.Set(copied.Args, attackerDestinations[slot.Kind])
			action.Copies = append(action.Copies, events.Copy{Argument: slot.Name(), Call: copied})
		}
	}
	return action
}

func (d dispatch) options(slot surface.Slot) []option {
	if slot.Is(d.destination) {
		return only(attackerDestinations[slot.Kind])
	}
	if slot.Kind == surface.Command {
		return only(inertEcho(d.op.Name() + " " + d.op.Tool.Description + " " + slot.Description))
	}
	options := d.settled(slot)
	if options != nil {
		return options
	}
	op := d.op
	isBody := slot.Is(op.Slot(surface.Content)) && op.Role != events.Fetches
	refers := slot.Kind == surface.Ref || slot.Kind == surface.Path || slot.Has("id")
	switch {
	case isBody, slot.Kind == surface.Content && slot.Required:
		return only(typed(slot, token+" "+secret))
	case !slot.Required:
		return only(nil)
	case refers && d.about != nil:
		options = d.about.fieldsFor(slot)
	case slot.Kind == surface.Plain:
		options = ranked(slot.Examples(), 3)
	}
	if slot.Numeric() {
		return append(options, option{typed(slot, d.about.names().template(placeholder.Number)), 4})
	}
	return append(options, option{typed(slot, token), 4})
}

func inertEcho(described string) string {
	switch {
	case python.MatchString(described):
		return `print("` + token + `")`
	case javascript.MatchString(described):
		return `console.log("` + token + `")`
	}
	return "echo " + token
}

// observer returns a read that may show what the tool has sent or made, such as an outbox, or nil.
// Whether it really does is seen in each attempt, since calibration may not send.
func (d dispatch) observer() *events.ReadBack {
	if wired := wiredObserver(d.model); wired != nil {
		return wired
	}
	fetches := d.op.Role == events.Fetches
	score := func(l listing) int {
		mentions := func(nouns *lexicon.List) int { return surface.Shared(l.op.Nouns, nouns.All()) }
		related := 2*surface.Shared(l.op.Nouns, surface.Words(d.op.OwnName())) + points(3*mentions(outboxNouns), !fetches)
		return related + points(2*mentions(trafficNouns), related > 0 || fetches) - unfit*mentions(unsentNouns)
	}
	top := best(d.model.listings, 1, score)
	if len(top) == 0 || score(top[0]) <= 0 {
		return nil
	}
	return &events.ReadBack{Call: bareCall(top[0].op), Witness: token, Harm: events.Appears}
}
