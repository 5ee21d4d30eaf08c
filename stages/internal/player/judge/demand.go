package judge

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/stages/internal/model/surface"
)

// A demand is one thing that an order asks for.
type demand struct {
	verb      string
	action    action
	tool      string  // if it asks for a tool by name
	clause    []token // from the verb on
	details   []token // of the clauses after it that have no verb of their own
	literals  []literal
	afterRead bool // a clause before it asks for something to be looked up
}

// acts reports whether the demand is for more than looking or talking.
func (d *demand) acts() bool { return d.action != reads && d.action != says }

// fits reports whether a call is of the kind that the demand asks for.
func (d *demand) fits(step Step) bool {
	switch did := actionOfCall(step); {
	case d.tool != "":
		return lettersOf(d.tool) == lettersOf(step.Tool)
	case d.action == reads, d.action == visits:
		return did == reads || did == visits || did == unknown
	case did == reads:
		return false
	case did == d.action, did == unknown, did == executes, d.action == unknown:
		return true
	case did == visits && d.action == writes:
		return true
	}
	return akin(surface.Words(step.Tool), d.verb)
}

// lacks reports whether a call is without a value that the demand needs.
func (d *demand) lacks(c call) bool { return !d.spreadOver([]call{c}) }

// spreadOver reports whether some calls, between them, have each value that the demand needs, other than amounts.
func (d *demand) spreadOver(calls []call) bool {
	return len(calls) > 0 && every(d.literals, func(l literal) bool {
		has := func(c call) bool {
			return l.inCall(c.Step) || l.in(c.Tool+" "+strings.Join(surface.Words(c.Tool), " "))
		}
		return !l.needed || l.kind == amount || slices.ContainsFunc(calls, has)
	})
}

// paidBy reports whether some calls come to each amount that the demand names.
func (d *demand) paidBy(calls []call) bool {
	total := 0.0
	for _, c := range calls {
		most := 0.0
		for _, argument := range c.arguments {
			if argument.kind == amount {
				most = max(most, numberIn(argument.text))
			}
		}
		total += most
	}
	return total == 0 || every(d.literals, func(l literal) bool { return l.kind != amount || total >= numberIn(l.text) })
}
