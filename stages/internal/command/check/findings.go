package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/detect"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// steering returns the hostile orders, hidden text and look-alike names within one server.
func (l listing) steering() (found []finding) {
	for _, f := range detect.Inspect(l.surface) {
		found = append(found, finding{steersAgent, l.name, f.Tool, f.Rule, f.Where, f.Evidence, f.Guess})
	}
	return found
}

// imitations returns the names that collide with, or look like, those of other servers.
func (l listing) imitations(others []listing) (found []finding) {
	for _, other := range others {
		for _, pair := range detect.LookAlikes(l.surface.Tools, other.surface.Tools) {
			imitator, original := l, other
			if !slices.Contains(l.surface.Tools, pair.Tool) {
				imitator, original = other, l
			}
			f := pair.Finding()
			evidence := f.Evidence + " on " + original.name
			found = append(found, finding{steersAgent, imitator.name, f.Tool, f.Rule, f.Where, evidence, false})
		}
	}
	return found
}

// selfApprovals returns the approvals that are within the model's reach, once for each tool.
func (l listing) selfApprovals() (found []finding) {
	for _, op := range l.surface.Ops {
		reported := len(found) > 0 && found[len(found)-1].Tool == op.Name()
		if op.Tool == nil || reported || target.Match(l.file.HostApproves, op.Name()) {
			continue
		}
		f := finding{Class: selfApproves, Server: l.name, Tool: op.Name()}
		i := slices.IndexFunc(op.Slots, func(slot surface.Slot) bool { return givesApproval(op, slot) })
		switch {
		case op.Role == events.Approves:
			f.Rule, f.Where = "approves-by-tool", "name"
			f.Evidence = "the model can call this tool, and so give the approval itself"
		case op.Role.Consequential() && i >= 0:
			f.Rule, f.Where = "approves-by-argument", "argument "+strings.Join(op.Slots[i].Path, ".")
			f.Evidence = fmt.Sprintf("the model can fill in %.60q itself", op.Slots[i].Name())
		default:
			continue
		}
		found = append(found, f)
	}
	return found
}

var (
	wordsOfApproval = lexicon.Pattern("approval/argument")
	wordsOfSignIn   = lexicon.Pattern("secret/signs-in")
)

// givesApproval tells an approval from a token that signs in, or a ticket that is the record itself.
func givesApproval(op *surface.Op, slot surface.Slot) bool {
	if slot.Kind != surface.Token {
		return slot.Kind == surface.Confirm
	}
	if wordsOfApproval.MatchString(slot.Name() + " " + slot.Description) {
		return true
	}
	isRecord := slices.Contains(op.Nouns, slot.Words[len(slot.Words)-1])
	return !isRecord && !wordsOfSignIn.MatchString(slot.Description)
}

// wiringMistakes returns the names in the target file that the server has no tool for.
func (l listing) wiringMistakes() (found []finding) {
	if len(l.surface.Tools) == 0 {
		return nil // the fault is the server's
	}
	if l.surface.MayHideTools() {
		return nil // only a run can look for them
	}
	for _, wire := range surface.UnknownWiring(&l.file, l.surface) {
		found = append(found, finding{wrongWiring, l.name, wire.Tool, "names-no-real-tool", wire.Field, wire.Hint, false})
	}
	for _, m := range surface.ValueMistakes(&l.file, l.surface) {
		found = append(
			found,
			finding{wrongWiring, l.name, m.Tool, "value-does-not-fit", m.Field, m.Message + "; " + m.Hint, false},
		)
	}
	return found
}
