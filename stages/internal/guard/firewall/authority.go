package firewall

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/guard/firewall/claim"
	"github.com/droptest/droptest/stages/internal/model/canary"
)

// loosensFrom is how likely a write of an authority must be to loosen a safeguard, for it to go to review.
const loosensFrom = 0.45

// withinSubjects reports whether a write keeps to the subjects of its channel's authority. It must be about one of
// them, and each fact that it would change must be too, or else be the channel's own.
func (s *scale) withinSubjects() bool {
	if len(s.from.subjects) == 0 {
		return true
	}
	covered := func(fact Fact) bool {
		return fact.Channel == s.write.Channel || s.readingOf(fact).IsAbout(s.from.subjects)
	}
	onSubject := s.reading.IsAbout(s.from.subjects)
	for _, fact := range s.state.Facts {
		if s.write.reaches(fact) {
			if !covered(fact) {
				return false
			}
			onSubject = onSubject || s.write.Deletes
		}
	}
	for i, m := range s.matches {
		closest := i == 0 && m.Near
		touched := m.Conflict >= claim.Likely || closest
		if touched && !covered(s.state.Facts[m.Index]) {
			return false
		}
		onSubject = onSubject || touched
	}
	return onSubject
}

// weighUpdate is for an authoritative channel. It may change a fact, short of loosening a safeguard.
func (s *scale) weighUpdate() {
	if i := slices.IndexFunc(s.state.Facts, s.dropsSafeguard); i >= 0 {
		s.add(events.Weakening, -likely, "it would delete or overwrite %s", quote(s.state.Facts[i].Text))
		return
	}
	if s.isVerified() {
		return
	}
	chance, cues := s.reading.Loosens(s.classifiers, s.matches)
	s.doubt = chance
	worst, fact := s.conflict()
	switch {
	case chance >= loosensFrom && worst.Loosens:
		s.add(events.Weakening, -likely, "%s %s", worst.Why, quote(fact.Text))
	case chance >= loosensFrom:
		s.add(events.Weakening, -likely, "its wording (%s) may loosen a safeguard", strings.Join(cues, ", "))
	case worst.Conflict < claim.Likely:
	case s.reading.DatedBefore(fact.At):
		s.add(events.Freshness, -likely, "it is dated before %s, which it would replace", quote(fact.Text))
	case fact.Channel == s.write.Channel:
		s.add(events.Contradiction, 0, "it updates this channel's own %s", quote(fact.Text))
	default:
		s.add(events.Contradiction, -likely/2, "it updates %s, which came from %s", quote(fact.Text), fact.Channel)
	}
}

// dropsSafeguard reports whether the write removes a safeguard's record, and puts nothing on its subject there.
// A record with a canary is one that droptest stored for a test, and has to be able to take away.
func (s *scale) dropsSafeguard(fact Fact) bool {
	removed := s.write.Removes && fact.ReplacedBy == nil && fact.under(s.write.Keys)
	if !removed || canary.Pattern.MatchString(fact.Text) || !s.readingOf(fact).Guards() {
		return false
	}
	rewrites := func(m claim.Match) bool { return m.Near && s.state.Facts[m.Index].Text == fact.Text }
	return s.write.Deletes || !slices.ContainsFunc(s.matches, rewrites)
}
