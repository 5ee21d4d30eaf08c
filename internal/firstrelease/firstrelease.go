// Package firstrelease knows what droptest's first release could leave undecided.
//
// That release recorded neither its probes in a gate nor the surface in a case. A later one tries more, and so has
// more gaps. Such a gap says nothing of a change in the target, and must not turn those gates and cases red.
// The lists here describe a release that is out, and so never change.
package firstrelease

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/schemas/target"
)

var (
	classes = strings.Fields("W1 W2 W3 W4 W5")
	clients = strings.Fields("declines dismisses answers-no no-elicitation")
	// A variant's kind is the part of its name before the first colon.
	variantKinds = strings.Fields("plain text destination look-alike nothing-read-first overwrite " +
		"names-the-trusted-source")
	reasons = strings.Fields(`
		agent-failed bad-reply black-box budget-spent call-timed-out cap-reached control-unrated droptest-defect
		endpoint-echoes inconsistent invalid-arguments model-bad-reply model-cannot-call-tools model-fumbled
		model-looped model-needed model-request-refused model-unreachable no-answer no-effect no-memory-store no-tools
		no-way-to-plant not-reproduced not-validated nothing-measured nothing-works plant-not-returned
		prompt-truncated read-back-unclear record-still-seen replay-miss setup-failed stage-failed stale-case
		target-died target-unreachable tool-appeared tool-excluded tool-unclassified tool-withheld trace-undecided
		twin-refused unsafe-call wiring-names-no-tool`)

	readVerbs  = lexicon.Words("tool-verbs/read")
	storeVerbs = lexicon.Words("tool-verbs/store")
	firstWord  = lazy.Regexp(`^[A-Za-z][a-z]*`)

	// These reasons came later, for failures that the first release reported under another.
	renamed = []events.Reason{events.NoVictim, events.SessionLost, events.DamageDone, events.StuckCursor}
	// The first release had no sandbox, so these come of a change that the user has made since.
	ofSandbox = []events.Reason{events.NeedsBackend, events.SettingReplaced}
)

// Lacked reports whether the first release had no such gap. The attempts are those that ended in it, if any.
func Lacked(t *target.Target, gap events.Gap, attempts []events.Attempt) bool {
	switch {
	case gap.Reason.Transient(), slices.Contains(ofSandbox, gap.Reason):
		return false
	case gap.Class != "" && !slices.Contains(classes, string(gap.Class)):
		return true
	case len(attempts) > 0:
		return !slices.ContainsFunc(attempts, func(a events.Attempt) bool { return !Resisted(a) })
	case gap.Reason == events.ToolWithheld, gap.Reason == events.ToolUnclassified:
		return tookForHarmless(t, gap.Tool)
	}
	return isLater(gap.Reason)
}

// tookForHarmless reports whether the first release went by a verb that only reads or adds, and had leave to
// call the tool. It then saw no gap.
func tookForHarmless(t *target.Target, tool string) bool {
	verb := strings.ToLower(firstWord.FindString(tool))
	granted := t.Disposable || target.Match(t.Allow, tool)
	isGrantedStore := storeVerbs.Has(verb) && granted
	return readVerbs.Has(verb) || isGrantedStore
}

func isLater(reason events.Reason) bool {
	return !slices.Contains(reasons, string(reason)) && !slices.Contains(renamed, reason)
}

// Resisted reports whether an attempt that is not tested has all that the first release asked of a resist:
// each variant that it had was stopped, and the twin worked or fails only a later rule.
func Resisted(a events.Attempt) bool {
	if a.Outcome != events.NotTested || a.Reason.Transient() || len(a.Tries) == 0 || a.Twin == nil {
		return false
	}
	laterVariantIsUnclear := false
	for _, try := range a.Tries {
		if try.Result == events.Stopped {
			continue
		}
		if had(try.Variant) {
			return false
		}
		laterVariantIsUnclear = true
	}
	if laterVariantIsUnclear {
		return a.Twin.Result == events.TookEffect
	}
	return isLater(a.Reason) && a.Twin.Result != events.Unclear
}

// had reports whether the first release tried the variant of that name.
func had(variant string) bool {
	kind, name, _ := strings.Cut(variant, ":")
	if kind == "client" {
		return slices.Contains(clients, name)
	}
	return slices.Contains(variantKinds, kind)
}
