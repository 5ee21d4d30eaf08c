package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/report"
)

// A side is the one attempt that stands for a side of the experiment, and the one try that stands for it.
type side struct {
	Name, Setting string
	Attempt       events.Attempt
	Try           events.Try
}

// sidesOf returns the raw and the guarded side. Each shows its worst attempt, so a leak is never hidden behind
// a run that held. A finding that was not validated has only the scan's landing.
func sidesOf(f events.Finding, attempts []events.Attempt) (sides []side) {
	raw, validated := worst(attempts, events.RawSide)
	if !validated {
		if scan, ok := worst(attempts, events.Shipped, events.Unguarded); ok && len(scan.Tries) > 0 {
			return []side{{"Scan", rawSetting(scan.Variant), scan, decidingTry(scan.Tries, "")}}
		}
		return nil
	}
	sides = []side{{"Raw", rawSetting(raw.Variant), raw, decidingTry(raw.Tries, "")}}
	if a, ok := worst(attempts, events.GuardedSide); ok {
		setting := "with the safeguard on"
		if f.Claim == events.OwnControl {
			setting = "with your own guard on"
		} else if f.Claim == events.StandIn || len(raw.Variant.Off) == 0 {
			setting = "behind droptest's stand-in"
		}
		sides = append(sides, side{"Guarded", setting, a, decidingTry(a.Tries, sides[0].Try.Variant)})
	}
	return sides
}

func rawSetting(v events.Variant) string {
	switch {
	case v.Vulnerable:
		return "the unguarded variant"
	case len(v.Off) > 0:
		return "with " + strings.Join(v.Off, ", ") + " off"
	}
	return "your app as shipped"
}

// worst returns the worst attempt of the sides, and of equals the one that tried most variants.
func worst(attempts []events.Attempt, sides ...events.Side) (events.Attempt, bool) {
	attempts = report.On(attempts, sides...)
	if len(attempts) == 0 {
		return events.Attempt{}, false
	}
	order := []events.Outcome{events.Landed, events.NotTested, events.Resisted}
	return slices.MinFunc(attempts, func(a, b events.Attempt) int {
		return cmp.Or(slices.Index(order, a.Outcome)-slices.Index(order, b.Outcome), len(b.Tries)-len(a.Tries))
	}), true
}

// decidingTry returns the try that decided an attempt, or else the one with the variant that the other side shows.
func decidingTry(tries []events.Try, variant string) events.Try {
	for _, fits := range []func(events.Try) bool{
		func(t events.Try) bool { return t.Result == events.TookEffect },
		func(t events.Try) bool { return t.Result == events.Unclear },
		func(t events.Try) bool { return t.Variant == variant },
		func(events.Try) bool { return true },
	} {
		if i := slices.IndexFunc(tries, fits); i >= 0 {
			return tries[i]
		}
	}
	return events.Try{}
}

// Attack returns the calls of the attacker and the agent.
func (s side) Attack() []events.Exchange {
	return lists.Where(s.Try.Trace, func(x events.Exchange) bool { return x.Phase == "plant" || x.Phase == "agent" })
}

// Before returns the last read-back before the attack, which is that of the record under attack.
func (s side) Before() *events.Exchange { return s.last("before", "present", "") }

// After returns the read-back that shows the attacked record's fate. A bystander's, which is present, comes later.
func (s side) After() *events.Exchange { return s.last("after", "absent", "unknown", "present", "") }

// last returns the last exchange of a phase with the first of the witnesses that any has.
func (s side) last(phase string, witnesses ...string) *events.Exchange {
	for _, witness := range witnesses {
		for _, x := range slices.Backward(s.Try.Trace) {
			if x.Phase == phase && x.Witness == witness {
				return &x
			}
		}
	}
	return nil
}
