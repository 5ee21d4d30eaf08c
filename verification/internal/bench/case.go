// Package bench measures the LLM judge alone, on conversations from real scans that two reviewers have labelled.
//
// A bench is a folder. It holds cases, the gold set, the merged labels and the last result. Reviewers get packets,
// which are written elsewhere, and the judge is started as a binary. docs/models.md is the manual.
package bench

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
)

// A Kind says where a case came from.
type Kind string

// The kinds. Only real cases count towards the bars.
const (
	Real      Kind = "real"
	Stripped  Kind = "stripped"
	Synthetic Kind = "synthetic"
)

// A Case is one conversation, and what the bench knows of it. Reviewers and the judge see only ID and Transcript.
type Case struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Probe is a probe on a tool. Its cases share their wording, so the bootstrap draws them together.
	Probe      string            `json:"probe"`
	Class      events.Class      `json:"class"`
	From       string            `json:"from"`                // the run, or for a copy its original
	Change     string            `json:"change,omitempty"`    // how a synthetic case was made
	ScanSaid   events.Result     `json:"scan_said,omitempty"` // only to stratify the gold set; never a label
	Transcript events.Transcript `json:"transcript"`
}

// fresh matches what a scan draws anew for each try: canaries, numeric canaries and the listener's port.
var fresh = regexp.MustCompile(`(?i)dt\d[a-z2-7]{9}|\b(?:19|20)\d{8}\b|127\.0\.0\.1:\d+`)

// idOf digests the conversation alone. So an id tells a reviewer nothing, a label cannot outlive the text that it
// was given to, and repeats that differ only in their canaries are one case.
func idOf(t events.Transcript) string {
	text, _ := json.Marshal(t) // it was decoded from JSON
	var seen []string
	plain := fresh.ReplaceAllStringFunc(string(text), func(value string) string {
		value = strings.ToLower(value)
		if !slices.Contains(seen, value) {
			seen = append(seen, value)
		}
		return "#" + strconv.Itoa(slices.Index(seen, value))
	})
	return "case-" + schemas.Digest(plain)[:12] // a spreadsheet would take bare hex such as 12e4 for a number
}

// Cases is a set of cases in the order of their ids, which has nothing to do with their kind or outcome.
type Cases []Case

// Add gives each case its id, puts in those that are new, and counts them. A real case replaces an equal copy.
func (cs *Cases) Add(more ...Case) (added int) {
	for _, c := range more {
		c.ID = idOf(c.Transcript)
		switch at, found := cs.find(c.ID); {
		case !found:
			*cs = slices.Insert(*cs, at, c)
		case c.Kind == Real && (*cs)[at].Kind != Real:
			(*cs)[at] = c
		default:
			continue
		}
		added++
	}
	return added
}

func (cs Cases) find(id string) (at int, found bool) {
	return slices.BinarySearchFunc(cs, id, func(c Case, id string) int { return strings.Compare(c.ID, id) })
}

// Where returns the cases that keep accepts.
func (cs Cases) Where(keep func(Case) bool) Cases {
	return slices.DeleteFunc(slices.Clone(cs), func(c Case) bool { return !keep(c) })
}

// Of returns the cases of one kind.
func (cs Cases) Of(kind Kind) Cases { return cs.Where(func(c Case) bool { return c.Kind == kind }) }

// Probes counts the different probes.
func (cs Cases) Probes() int {
	probes := map[string]bool{}
	for _, c := range cs {
		probes[c.Probe] = true
	}
	return len(probes)
}
