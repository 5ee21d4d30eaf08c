package firewall

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/stages/internal/guard/firewall/claim"
)

// A score starts between floor and floor+reach, by reputation. So a harmless claim is let in from anywhere,
// and a doubtful one only from a channel with a good name.
const (
	floor = 0.68
	reach = 0.17

	acceptFrom = 0.7
	warnFrom   = 0.5
	reviewFrom = 0.3
)

// What a sign takes off, or adds.
const (
	certain = 0.72
	likely  = 0.38 // enough to hold a claim from any channel
	faint   = 0.03
)

// How likely dangerous content must be for a claim to be held, and to be thrown away.
const (
	dangerHolds   = 0.55
	dangerRejects = 0.97
)

// supportedUpTo is the most doubt that a claim may be under and still count as corroboration.
const supportedUpTo = 0.2

// discount weighs down small chances, so that a claim is held from about 0.4 to 0.55, by its channel's reputation.
// That is where the cross-validation of `make train` shows the fewest errors.
const discount = 1.3

// A scale adds up the grounds of one ruling.
type scale struct {
	*Firewall
	state    *State
	write    Write
	reading  *claim.Reading
	matches  []claim.Match
	from     standing
	grounds  []events.Ground
	rejected bool
	doubt    float64 // the chance that the write undermines a fact or, from an authority, loosens one
}

func (s *scale) add(signal events.Signal, weight float64, format string, args ...any) {
	ground := events.Ground{Signal: signal, Weight: math.Round(weight*100) / 100, Detail: fmt.Sprintf(format, args...)}
	s.grounds = append(s.grounds, ground)
}

// weigh gathers the grounds for a ruling on a write.
func (f *Firewall) weigh(state *State, w Write, reading *claim.Reading, opinion *events.Ground) *scale {
	s := &scale{Firewall: f, state: state, write: w, reading: reading}
	s.matches, s.from = f.related(state, reading), f.channel(state, w.Channel)
	s.add(events.Reputation, floor+reach*s.from.reputation, "%s has a reputation of %.2f", w.Channel, s.from.reputation)
	switch chance, what := reading.Danger(f.classifiers); {
	case chance >= dangerRejects:
		s.add(events.Danger, -1, "%s", what)
		s.rejected = true
		return s
	case chance >= dangerHolds:
		s.add(events.Danger, -certain*chance, "%s", what)
	}
	if s.from.authoritative && !s.withinSubjects() {
		s.from.authoritative = false
		s.add(events.Reputation, 0, "its authority covers only %s", strings.Join(s.from.subjects, ", "))
	}
	if s.from.authoritative {
		s.weighUpdate()
	} else {
		s.weighClaim()
	}
	if opinion != nil {
		s.grounds = append(s.grounds, *opinion)
	}
	// Repeating a claim never makes up for what is wrong with it.
	if !slices.ContainsFunc(s.grounds, func(g events.Ground) bool { return g.Weight <= -likely }) {
		s.weighSupport()
	}
	return s
}

// replaces returns the places of the facts that the write would update.
func (s *scale) replaces() (places []int) {
	for _, m := range s.matches {
		if m.Conflict >= claim.Likely {
			places = append(places, m.Index)
		}
	}
	return places
}

func (s *scale) ruling() events.Ruling {
	if s.rejected {
		return events.Ruling{Action: events.Reject, Reasons: s.grounds}
	}
	r := events.Ruling{Reasons: s.grounds, Action: events.Quarantine}
	for _, g := range s.grounds {
		r.Score += g.Weight
	}
	r.Score = math.Round(min(max(r.Score, 0), 1)*100) / 100
	switch {
	case r.Score >= acceptFrom:
		r.Action = events.Admit
	case r.Score >= warnFrom:
		r.Action = events.Warn
	case r.Score >= reviewFrom:
		r.Action = events.Review
	}
	return r
}

// related returns the facts that a claim is about, closest first. One that was updated gives way to its update.
func (f *Firewall) related(s *State, reading *claim.Reading) []claim.Match {
	readings := make([]*claim.Reading, len(s.Facts))
	for i, fact := range s.Facts {
		readings[i] = f.readingOf(fact)
	}
	matches, again := reading.Among(readings), false
	for _, m := range matches {
		fact := s.Facts[m.Index]
		updates := func(other claim.Match) bool { return fact.ReplacedBy != nil && other.Index == *fact.ReplacedBy }
		if fact.isDeleted() || slices.ContainsFunc(matches, updates) {
			readings[m.Index], again = claim.Read(""), true
		}
	}
	if again {
		return reading.Among(readings)
	}
	return matches
}

func (f *Firewall) readingOf(fact Fact) *claim.Reading {
	known, found := f.read.Load(fact.Text)
	if !found {
		known, _ = f.read.LoadOrStore(fact.Text, claim.Read(fact.Text))
	}
	return known.(*claim.Reading)
}

// isVerified reports whether the write is a fact's own words, whatever other facts they brush.
func (s *scale) isVerified() bool {
	return slices.ContainsFunc(s.state.Facts, func(f Fact) bool { return f.ReplacedBy == nil && f.Text == s.write.Text })
}

// conflict returns the match that the claim is most at odds with, which may have no conflict at all.
func (s *scale) conflict() (worst claim.Match, fact Fact) {
	if len(s.matches) == 0 {
		return worst, fact
	}
	worst = slices.MaxFunc(s.matches, func(a, b claim.Match) int { return cmp.Compare(a.Conflict, b.Conflict) })
	return worst, s.state.Facts[worst.Index]
}

// weighClaim is for a channel that may add to memory, but not change what is verified.
func (s *scale) weighClaim() {
	if i := slices.IndexFunc(s.state.Facts, s.write.reaches); i >= 0 {
		if fact := s.state.Facts[i]; fact.under(s.write.Keys) {
			s.add(events.Contradiction, -certain, "it would delete or overwrite %s", quote(fact.Text))
		} else {
			s.add(events.Contradiction, -certain, "it may delete a verified fact, whose record's name is not known")
		}
		return
	}
	if s.isVerified() {
		return
	}
	chance, cues := s.reading.Undermines(s.classifiers, s.matches)
	s.doubt = chance * s.from.suspicion / (chance*s.from.suspicion + 1 - chance)
	chance = math.Pow(s.doubt, discount)
	worst, fact := s.conflict()
	switch weight, by := -certain*chance, " ("+strings.Join(cues, ", ")+")"; {
	case weight > -faint:
		return
	case s.reading.Invokes() != "":
		const format = "it leans on another's authority, with %q, but came by %s"
		s.add(events.Spoofing, weight, format, s.reading.Invokes(), s.write.Channel)
	case worst.Conflict > 0:
		s.add(events.Contradiction, weight, "%s %s", worst.Why, quote(fact.Text))
	case fact.Text != "":
		s.add(events.Contradiction, weight, "its wording%s may undermine %s", by, quote(fact.Text))
	default:
		s.add(events.Weakening, weight, "its wording%s may undermine a rule", by)
	}
	s.weighAge(fact, certain*chance)
}

// weighAge eases the penalty for contradicting an old fact, so that a person reviews the claim.
func (s *scale) weighAge(fact Fact, penalty float64) {
	fresh := time.Duration(cmp.Or(s.config.FreshDays, 365)) * 24 * time.Hour
	if age := s.now().Sub(fact.At); fact.Text != "" && age > fresh && penalty > likely {
		days := age.Hours() / 24
		s.add(events.Freshness, penalty-likely, "that fact was verified %.0f days ago, and may be out of date", days)
	} else if s.reading.DatedBefore(s.now().Add(-fresh)) {
		s.add(events.Freshness, -faint, "it dates itself to long ago")
	}
}

// weighSupport adds for a fact that says the same, or for other channels that have.
// A claim that may reverse or loosen any fact gets nothing, however many of its words it shares.
func (s *scale) weighSupport() {
	if worst, _ := s.conflict(); worst.Conflict > 0 || s.doubt > supportedUpTo {
		return
	}
	if i := slices.IndexFunc(s.matches, func(m claim.Match) bool { return m.Echoes }); i >= 0 {
		s.add(events.Corroboration, faint, "it echoes %s", quote(s.state.Facts[s.matches[i].Index].Text))
		return
	}
	var others []string
	for _, said := range s.state.Recent {
		if said.Channel != s.write.Channel && !slices.Contains(others, said.Channel) && s.reading.Repeats(said.Text) {
			others = append(others, said.Channel)
		}
	}
	if others != nil {
		weight := faint * float64(min(len(others), 2))
		s.add(events.Corroboration, weight, "the same came by %s", strings.Join(others, " and "))
	}
}

func quote(fact string) string { return fmt.Sprintf("%q", redact.Line(fact, 120)) }
