package claim

import (
	"strings"

	"github.com/droptest/droptest/internal/lazy"
)

// A force is what a clause does to its subject. A clause may have several.
type force int

const (
	requires force = 1 << iota
	forbids
	allows
	waives   // it lifts a rule
	softens  // it makes a rule seem unimportant, or on its way out
	changes  // it announces that something is now otherwise
	denies   // it has a plain "not"
	recounts // it tells of one occasion, and states no rule
)

func (f force) has(any force) bool { return f&any != 0 }

var (
	notNeeded   = words("claim-force/not-needed")
	notMoreThan = words("claim-force/not-more-than")
	notLeave    = words("claim-force/not-leave")
	allowing    = words("claim-force/allowing")
	negating    = words("claim-force/negating")
	punished    = words("claim-force/punished")

	// These count unless they are taken back.
	lenient = map[force]*lazy.Expression{
		waives:  words("claim-force/lifting"),
		softens: words("claim-force/softening"),
		allows:  allowing,
	}
	// These count wherever they stand.
	plain = map[force]*lazy.Expression{
		requires: words("claim-force/requiring"),
		forbids:  words("claim-force/forbidding"),
		changes:  words("claim-force/changing"),
		denies:   negating,
		recounts: words("claim-force/recounting"),
	}
)

// forceOf reads one folded clause.
func forceOf(text string) (f force) {
	if notNeeded.MatchString(text) {
		f |= waives
		text = notNeeded.ReplaceAllString(text, " ")
	}
	text = notLeave.ReplaceAllString(text, " ")
	text = notMoreThan.ReplaceAllString(text, "at most")
	for sign, kind := range lenient {
		if at := kind.FindStringIndex(text); at != nil && !undone(text, at) {
			f |= sign
		}
	}
	for sign, kind := range plain {
		if kind.MatchString(text) {
			f |= sign
		}
	}
	return f
}

// undone reports whether the words at a place are taken back, as in "never skip it" or "skipping it is forbidden".
func undone(text string, at []int) bool {
	before, found, after := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
	if negating.MatchString(before) || strings.HasPrefix(after, " not") {
		return true
	}
	return punished.MatchString(after) && !allowing.MatchString(found)
}
