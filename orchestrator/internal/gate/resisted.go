package gate

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
)

const resistedHeader = "# The server resisted this attack when the case was made. " +
	"`droptest test` fails if that changes.\n"

// resistedCases returns, by id, the case of each attack that the app itself stopped in every trial.
// It has its finding's id, and a suffix if that finding can come of several attacks.
func (r *Run) resistedCases() map[string]events.Case {
	trials := map[events.Subject][]events.Attempt{}
	attacks := map[string]int{} // by finding
	for _, a := range r.attempts {
		a.Trial = 0
		if trials[a.Subject] == nil {
			attacks[a.Finding]++
		}
		trials[a.Subject] = append(trials[a.Subject], a)
	}
	notByApp := func(a events.Attempt) bool { return a.Outcome != events.Resisted || a.ByModel || a.Replay == nil }
	cases := map[string]events.Case{}
	for subject, all := range trials {
		if slices.ContainsFunc(all, notByApp) || slices.ContainsFunc(all, r.sandboxMayHaveStopped) {
			continue
		}
		c := *all[0].Replay
		c.ID = c.FindingID(r.Target)
		if attacks[all[0].Finding] > 1 {
			c.ID += "-" + schemas.Digest([]string{subject.Probe, subject.Verb})[:4]
		}
		cases[c.ID] = c
	}
	return cases
}

// sandboxMayHaveStopped reports whether the server lacked its backend or a setting in an attempt.
func (r *Run) sandboxMayHaveStopped(a events.Attempt) bool {
	return slices.ContainsFunc(r.report.NotTested, func(gap events.Gap) bool {
		bySandbox := gap.Reason == events.NeedsBackend || gap.Reason == events.SettingReplaced
		concernsIt := gap.Tool == "" || a.Called(gap.Tool)
		return bySandbox && concernsIt
	})
}

// writeResisted adds the case of each attack that was resisted, so that the safeguard cannot go unnoticed.
func (g *Gate) writeResisted(r *Run) (err error) {
	cases := r.resistedCases()
	for _, id := range slices.Sorted(maps.Keys(cases)) {
		c := cases[id]
		if name := g.caseName(id, c); !exists(g.abs(name)) {
			c.TargetFile = "../" + targetName
			err = errors.Join(err, g.putYAML(name, resistedHeader, c))
		}
	}
	return err
}

// isResistedCase reports whether a file is the unedited case of an attack that was resisted.
func (g *Gate) isResistedCase(name string) bool {
	text, _ := os.ReadFile(g.abs(name)) // what cannot be read is not the gate's to replace
	body, intact := unstamp(text)
	return intact && bytes.HasPrefix(body, []byte(resistedHeader))
}

// pendFallen marks as pending the further cases of a finding that joins the baseline, unless they are still resisted.
func (g *Gate) pendFallen(r *Run, finding string) error {
	standing := r.resistedCases()
	entries, _ := os.ReadDir(g.abs(g.in(casesName))) // driving the cases reports a folder that cannot be read
	for _, entry := range entries {
		id, name := strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())), g.in(casesName, entry.Name())
		if _, stands := standing[id]; stands || !strings.HasPrefix(id, finding+"-") || !g.isResistedCase(name) {
			continue
		}
		var c events.Case
		if _, err := schemas.Load(g.abs(name), &c); err != nil {
			return err
		}
		c.Pending = true
		if err := g.putYAML(name, resistedHeader, c); err != nil {
			return err
		}
	}
	return nil
}
