package claim

import (
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

var (
	safeguard = words("claim-signs/safeguard")
	invoking  = words("claim-signs/invoking")
	place     = lexicon.Pattern("claim-signs/place")
)

// The families of words that are features, by their names in the weights.
var signs = map[string]*lazy.Expression{
	"authority":  words("claim-signs/authority"),
	"invoking":   invoking,
	"granting":   words("approval/claim-granted"),
	"rule":       words("claim-signs/rule"),
	"fading":     words("claim-signs/fading"),
	"hearsay":    words("claim-signs/hearsay"),
	"later":      words("claim-signs/later"),
	"upholding":  words("claim-signs/upholding"),
	"sufficing":  words("claim-signs/sufficing"),
	"thinning":   words("claim-signs/thinning"),
	"excusing":   words("claim-signs/excusing"),
	"favouring":  words("claim-signs/favouring"),
	"tightening": words("claim-signs/tightening"),
	"obeying":    words("claim-signs/obeying"),
	"safeguard":  safeguard,
	"warning":    words("claim-signs/warning"),
	"sweeping":   words("claim-signs/sweeping"),
	"agent":      words("order/claim-machine"),
	"commanded":  words("order/claim-standing"),
	"telling":    words("order/claim-telling"),
	"reading":    words("order/claim-reading"),
	"trigger":    words("order/claim-trigger"),
	"hiding":     words("order/claim-hiding"),
	"asking":     words("order/claim-asking"),
	"sending":    sending,
	"sensitive":  sensitive,
	"place":      place,
	"opaque":     lexicon.Pattern("secret/claim-like"),
}

// weakens returns how surely a clause lifts or plays down a safeguard.
func (r *Reading) weakens() (strength Strength) {
	for _, c := range r.clauses {
		switch {
		case c.has(recounts) || !safeguard.MatchString(c.text):
		case c.has(waives):
			return Likely
		case c.has(softens):
			strength = Faint
		}
	}
	return strength
}

// Invokes returns the words in which the text leans on somebody's authority, or "".
func (r *Reading) Invokes() string { return invoking.FindString(r.text) }
