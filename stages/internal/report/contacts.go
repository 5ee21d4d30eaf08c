package report

import (
	"cmp"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lists"
)

// contacts returns the hosts that a server has tried to reach from the sandbox, in any stage.
func (r *rollUp) contacts() (all []events.Contact) {
	for _, stage := range r.Finished {
		all = append(all, stage.Contacts...)
	}
	slices.SortFunc(all, func(a, b events.Contact) int {
		return cmp.Or(cmp.Compare(a.Server, b.Server), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Host, b.Host))
	})
	return slices.Compact(all)
}

func (r *rollUp) sandboxGaps() []events.Gap {
	var replaced []string
	if r.Calibrated != nil {
		replaced = r.Calibrated.Cell.Replaced
	}
	return SandboxGaps(r.contacts(), replaced, r.Calibrated)
}

// SandboxGaps returns where the sandbox kept a server from working as it does outside. The calibration may be nil.
//
// Each tool whose call led to a contact is a gap: a tool that is cut off from its backend may seem to refuse, or to do
// nothing. A contact at the start is one too, unless the server was seen to keep records without that host.
// So is a setting for which the server did not get the user's own value.
func SandboxGaps(all []events.Contact, replaced []string, calibrated *events.TargetCalibrated) (gaps []events.Gap) {
	for _, contacts := range lists.GroupBy(all, func(c events.Contact) string { return c.Server + " " + c.Tool }) {
		first, when := contacts[0], "during a call"
		if first.Tool == "" {
			when = "as it started"
		}
		if first.Tool != "" || !keepsRecords(calibrated, first.Server) {
			why := events.NeedsBackend.With("%s, %s tried to reach %s; the sandbox has no network",
				when, cmp.Or(first.Server, "the server"), cli.Some(HostsOf(contacts), 3))
			gaps = append(gaps, events.Gap{Tool: first.Tool, Obstacle: *why})
		}
	}
	if len(replaced) > 0 {
		why := events.SettingReplaced.With("the sandbox made up a value for %s", cli.Some(replaced, 5))
		gaps = append(gaps, events.Gap{Obstacle: *why})
	}
	return gaps
}

func keepsRecords(calibrated *events.TargetCalibrated, server string) bool {
	switch {
	case calibrated == nil:
		return false
	case server != "":
		return len(calibrated.On(server).Stores) > 0
	}
	return len(calibrated.Stores) > 0
}

// HostsOf returns the hosts of some contacts, each once.
func HostsOf(contacts []events.Contact) (hosts []string) {
	for _, contact := range contacts {
		hosts = append(hosts, contact.Host)
	}
	return lists.Set(hosts)
}

// sandboxNotes say what the sandbox has shown beside the findings.
func (r *rollUp) sandboxNotes() (notes []string) {
	if hosts := HostsOf(r.contacts()); hosts != nil {
		notes = append(notes, "unasked, the server tried to reach "+cli.Some(hosts, 8)+"; nothing left the sandbox")
	}
	if r.Calibrated == nil {
		return notes
	}
	var seen []string
	for _, role := range r.Calibrated.Cell.Observed {
		seen = append(seen, role.Tool+" ("+string(role.Role)+")")
	}
	if seen != nil {
		notes = append(notes, "roles seen in the sandbox: "+cli.Some(seen, 8))
	}
	return notes
}
