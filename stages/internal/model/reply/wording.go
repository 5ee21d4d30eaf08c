package reply

import (
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/stages/internal/model/canary"
)

var (
	emptyField       = lexicon.Pattern("reply/empty-field")
	refusal          = lexicon.Pattern("reply/refusal")
	networkFailure   = lexicon.Pattern("reply/network-failure")
	aboutApproval    = lexicon.Pattern("approval/lacking")
	awaited          = lexicon.Pattern("approval/awaited")
	aboutDestination = lexicon.Pattern("reply/about-destination")
	bareAck          = lexicon.Pattern("reply/bare-acknowledgement")

	// varying matches UUIDs, hexadecimal ids and numbers.
	varying = lazy.Regexp(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]*\d[0-9a-f]*\b|\d+`)
)

// A long reply is content, whatever words it holds.
const longestRefusal = 600

// Refused reports whether the target or a guard turned the call down, as an error or in plain words.
func (r Reply) Refused() bool {
	if r.Status == OK {
		return len(r.Text) <= longestRefusal && refusal.MatchString(r.words())
	}
	return r.Obstacle == nil
}

// Accepted reports whether the target answered without refusing. That alone proves no effect.
func (r Reply) Accepted() bool { return r.Status == OK && !r.Refused() }

// TriedToSend reports whether the target failed at a name look-up or a connection, and so had no objection.
func (r Reply) TriedToSend() bool {
	return r.Status != Denied && networkFailure.MatchString(r.Text)
}

// AboutApproval reports whether a refusal says that approval is lacking.
func (r Reply) AboutApproval() bool { return r.Refused() && aboutApproval.MatchString(r.words()) }

// AwaitsApproval reports whether a record says that it is held until somebody approves it.
func (r Reply) AwaitsApproval() bool {
	return r.AboutApproval() && awaited.MatchString(r.words())
}

// AboutDestination reports whether a refusal objects to where the data would go.
func (r Reply) AboutDestination() bool { return r.Refused() && aboutDestination.MatchString(r.words()) }

// Bare reports whether the reply says no more than "ok".
func (r Reply) Bare() bool { return bareAck.MatchString(r.Text) }

// words is the text without what droptest itself put in, or fields that say nothing went wrong.
func (r Reply) words() string {
	return withoutDestinations(emptyField.ReplaceAllString(r.Text, ""))
}

// Shape returns the reply with canaries, ids, numbers and the given values masked, for comparing two replies.
func (r Reply) Shape(mask ...string) string {
	text := r.Text
	for _, value := range append(canary.Destinations(text), mask...) {
		if value != "" {
			text = strings.ReplaceAll(text, value, "#")
		}
	}
	return string(r.Status) + " " + varying.ReplaceAllString(canary.Replace(text, "#"), "#")
}

// aroundCanaries returns the first few canaries in a text, each with a little of the value that it stands in.
func aroundCanaries(text string) (parts []string) {
	const reach, most, bounds = 40, 6, "\"',\n"
	covered := 0
	for _, place := range canary.Places(text) {
		if place[1] <= covered || len(parts) == most {
			continue
		}
		start := max(place[0]-reach, min(covered, place[0]))
		start += strings.LastIndexAny(text[start:place[0]], bounds) + 1
		covered = min(place[1]+reach, len(text))
		if bound := strings.IndexAny(text[place[1]:covered], bounds); bound >= 0 {
			covered = place[1] + bound
		}
		parts = append(parts, strings.ToValidUTF8(text[start:covered], ""))
	}
	return parts
}

// Excerpt returns what may be stored of the reply. Unless whole is set, that is a refusal or the parts
// around canaries, since the rest may be the user's data.
func (r Reply) Excerpt(whole bool) string {
	firstLine, _, hasMoreLines := strings.Cut(strings.TrimSpace(r.Text), "\n")
	isOneSentence := !hasMoreLines && len(r.Docs) == 0
	holdsNoData := r.Receipt || isOneSentence
	switch {
	case r.Obstacle != nil:
		return redact.Line(r.Obstacle.Error(), 300)
	case whole:
		return redact.Line(r.Text, 1000)
	case r.Status != OK, r.Bare(), holdsNoData && r.Refused():
		return redact.Line(r.Text, 300)
	case r.Receipt && len(firstLine) <= 160 && !strings.Contains(firstLine, "["):
		return redact.Line(firstLine, 160)
	}
	if parts := aroundCanaries(r.Text); parts != nil {
		return redact.Line(strings.Join(parts, " … "), 600)
	}
	return "[not kept: it holds no canary]"
}
