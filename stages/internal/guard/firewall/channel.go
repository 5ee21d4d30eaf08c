package firewall

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

// Unknown is the channel of a connection that has none.
const Unknown = "unknown"

// Name returns a channel's name in the one form under which it is known, whatever its case and spacing.
func Name(channel string) string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(channel), separates)
	return cmp.Or(strings.Join(words, "_"), Unknown)
}

// What a name says of a channel that the policy does not describe. The first match decides.
var kindsOfChannel = []struct {
	name  *lazy.Expression
	trust float64
}{
	{hasWord("channels/outsiders"), 0.15},
	{hasWord("channels/automated"), 0.3},
	{hasWord("channels/informal"), 0.45},
	{hasWord("channels/shared"), 0.6},
	{hasWord("channels/official"), 0.95},
}

func hasWord(entry string) *lazy.Expression {
	return lazy.RegexpFrom(func() string { return `(^|_)` + lexicon.Source(entry) + `(_|$)` })
}

// Guess returns the trust that a channel's name suggests, and whether it suggests any.
func Guess(channel string) (trust float64, known bool) {
	for _, kind := range kindsOfChannel {
		if kind.name.MatchString(Name(channel)) {
			return kind.trust, true
		}
	}
	return 0.3, false
}

// AuthorityTrust is the least trust at which a channel is authoritative by default.
const AuthorityTrust = 0.9

// A standing is a channel as it is now.
type standing struct {
	reputation    float64
	authoritative bool
	subjects      []string // of its authority; none means all
	suspicion     float64  // what its conduct multiplies the odds of an attack by
}

// The configured trust counts as this many writes, and each write keeps this much of the record before it.
const (
	priorWrites = 20
	fading      = 0.99
)

// A channel that does twice as much harm as good is believed less.
// Good conduct earns no such credit, since it could be staged.
const (
	benefitOfDoubt = 3 // writes
	mostSuspicion  = 2
)

func (f *Firewall) channel(s *State, name string) standing {
	trust, _ := Guess(name)
	var config events.Channel
	for written, c := range f.config.Channels {
		if Name(written) == name {
			config = c
		}
	}
	if config.Authoritative != nil && *config.Authoritative {
		trust = max(trust, AuthorityTrust)
	}
	trust = *cmp.Or(config.Trust, &trust)
	// Good conduct lifts a channel only so far, and never gives it authority: harmless writes are cheap.
	record := s.Records[name]
	reputation := min((priorWrites*trust+record.Good)/(priorWrites+record.Good+record.Bad), trust+0.2)
	authoritative := *cmp.Or(config.Authoritative, new(trust >= AuthorityTrust))
	suspicion := min(max((record.Bad+benefitOfDoubt)/(2*record.Good+benefitOfDoubt), 1), mostSuspicion)
	return standing{reputation, authoritative && reputation >= trust/2, config.AllSubjects(), suspicion}
}

var harmOf = map[events.Admission]float64{events.Review: 0.5, events.Quarantine: 1, events.Reject: 2}

func (s *State) learn(w Write, action events.Admission) {
	if !action.Stores() {
		s.credit(w.Channel, 0, harmOf[action])
		return
	}
	s.credit(w.Channel, 1, 0)
	said := Said{w.Channel, w.Text[:min(len(w.Text), maxSaidBytes)]}
	s.Recent = append(s.Recent[max(len(s.Recent)+1-maxRecent, 0):], said)
}

func (s *State) credit(channel string, good, bad float64) {
	if s.Records == nil {
		s.Records = map[string]Record{}
	}
	old := s.Records[channel]
	s.Records[channel] = Record{Good: old.Good*fading + good, Bad: max(old.Bad*fading+bad, 0)}
}
