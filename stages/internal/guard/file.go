package guard

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/fold"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/guard/firewall"
	"github.com/droptest/droptest/stages/internal/guard/firewall/claim"
)

var digest = lazy.Regexp(`^(sha256:)?[0-9a-fA-F]{64}$`)

// A File is a checked policy that knows where its rules stand.
type File struct {
	events.Policy
	doc *schemas.Document
}

// Load reads and parses the policy at path.
func Load(path string) (*File, error) {
	text, err := schemas.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse reads the text of a policy. It refuses one that guards nothing, or that has a rule which could never apply.
// The paths in it are relative to the name's folder.
func Parse(name string, text []byte) (*File, error) {
	f := &File{}
	var err error
	if f.doc, err = schemas.Decode(name, text, &f.Policy); err != nil {
		return nil, err
	}
	f.doc.CheckSchema(f.Schema, events.PolicySchema)
	f.checkValues()
	f.checkUnasked("approve", f.Approve)
	f.checkUnasked("approve_after_untrusted", f.AfterUntrusted)
	f.checkKnown()
	f.checkAllowlists()
	f.checkDestinationArgs()
	f.checkLimits()
	if memory := f.Memory; memory != nil {
		f.checkMemory()
		memory.State = target.Locate(cmp.Or(memory.State, "firewall.json"), filepath.Dir(name))
		if memory.Truth != "" {
			memory.Truth = target.Locate(memory.Truth, filepath.Dir(name))
		}
	}
	f.checkRulesApply()
	return f, f.doc.Err()
}

// Problem returns an error placed at a field of the policy.
func (f *File) Problem(field, hint, message string) error { return f.doc.At(field, hint, message) }

func (f *File) checkRulesApply() {
	private := f.KnowsPrivate()
	egressIsSealed := private && len(f.PrivateEgress) == 0
	switch {
	case len(f.Allowlist) > 0 && len(f.Egress) == 0:
		hint := "list the tools that it is for under `egress_tools`"
		f.doc.Problemf("allowlist", hint, "the allowlist applies to no tool")
	case private && len(f.Sealed()) == 0:
		f.doc.Problemf("", "list the tools that send under `private_egress_tools`", "private data is kept from no tool")
	case !private && len(f.PrivateEgress) > 0:
		f.doc.Problemf("private_egress_tools", "add `private_tools` or `private_markers`", "nothing is said to be private")
	case len(f.Egress) > 0 && len(f.Checked()) == 0 && !egressIsSealed:
		f.doc.Problemf("egress_tools", "add an `allowlist` of hosts", "nothing limits these tools")
	case !f.hasRules():
		hint := "use the guard.yaml of a run that found something, or add a rule such as `approve: [{tool: 'delete_*'}]`"
		f.doc.Problemf("", hint, "the policy has no rules")
	}
}

func (f *File) hasRules() bool {
	onApproval := len(f.Approve)+len(f.AfterUntrusted) > 0 || f.ApproveUnknown
	onCalls := len(f.Egress)+len(f.PrivateEgress)+len(f.Refuse)+len(f.Limits) > 0
	onWhatIsShown := len(f.Pins)+len(f.MarkUntrusted)+len(f.MaskSecrets) > 0 || f.StripOrders || f.PinFirst
	return onApproval || onCalls || onWhatIsShown || f.Memory != nil
}

func (f *File) checkValues() {
	for _, name := range f.names() {
		if strings.TrimSpace(name.glob) == "" {
			f.doc.Problemf(name.field, "give a tool's name, or a glob", "this rule names no tool")
		}
	}
	for i, marker := range f.PrivateMarkers {
		if fold.Letters(marker) == "" {
			hint := "markers are matched without spacing or punctuation"
			f.doc.Problemf(fmt.Sprint("private_markers.", i), hint, "this marker would match nothing")
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(f.Pins)) {
		if !digest.MatchString(f.Pins[tool]) {
			hint := "give the SHA-256 of the description as 64 hex digits"
			f.doc.Problemf("description_pins."+tool, hint, "this pin is not a hash")
		}
	}
}

func (f *File) checkUnasked(field string, rules []events.Rule) {
	for i, rule := range rules {
		if rule.Unasked != nil {
			rule.Unasked.Check(f.doc, fmt.Sprintf("%s.%d.unasked", field, i))
		}
	}
}

func (f *File) checkAllowlists() {
	f.checkHosts("allowlist", f.Allowlist)
	for _, tool := range slices.Sorted(maps.Keys(f.ToolAllowlists)) {
		field := "tool_allowlists." + tool
		f.checkHosts(field, f.ToolAllowlists[tool])
		if !target.Match(f.Egress, tool) {
			f.doc.Problemf(field, "list it under `egress_tools`", "no allowlist applies to this tool")
		}
	}
	if len(f.Schemes) > 0 && len(f.Checked()) == 0 {
		f.doc.Problemf("allowed_schemes", "add `egress_tools` and an `allowlist`", "the schemes apply to no tool")
	}
	if f.ToolsOnly && len(f.Checked()) == 0 {
		f.doc.Problemf("allowlist_tools_only", "add `egress_tools` and an `allowlist`", "there is no allowlist")
	}
	for i, scheme := range f.Schemes {
		if scheme == "" || schemeOf(scheme+":") != scheme {
			hint := "write it in lower case and without the colon, as in https"
			f.doc.Problemf(fmt.Sprint("allowed_schemes.", i), hint, "%q is not a scheme", scheme)
		}
	}
}

func (f *File) checkHosts(field string, entries []string) {
	for i, entry := range entries {
		if !NamesHost(entry) {
			hint := "write a name such as example.com, which covers the hosts under it"
			f.doc.Problemf(fmt.Sprint(field, ".", i), hint, "%q is not a host", entry)
		}
	}
}

func (f *File) checkDestinationArgs() {
	for _, tool := range slices.Sorted(maps.Keys(f.DestinationArgs)) {
		field, arguments := "destination_args."+tool, f.DestinationArgs[tool]
		if !target.Match(f.Checked(), tool) {
			f.doc.Problemf(field, "list it under `egress_tools`, with an `allowlist`", "no allowlist applies to this tool")
		}
		if len(arguments) == 0 || slices.Contains(arguments, "") {
			f.doc.Problemf(field, "list the arguments that hold a destination", "an argument's name is missing")
		}
	}
}

func (f *File) checkMemory() {
	if len(f.Memory.Tools) == 0 {
		hint := "list the tools that write to memory, change it or delete from it"
		f.doc.Problemf("memory.tools", hint, "the firewall covers no tool")
	}
	seen := map[string]string{}
	for _, written := range slices.Sorted(maps.Keys(f.Memory.Channels)) {
		name, field := firewall.Name(written), "memory.channels."+written
		if trust := f.Memory.Channels[written].Trust; trust != nil && !isFraction(*trust) {
			f.doc.Problemf(field+".trust", "give a number from 0 to 1, such as 0.4", "%v is no reputation", *trust)
		}
		for _, subject := range f.Memory.Channels[written].AllSubjects() {
			if !claim.IsSubject(subject) {
				hint := "name what its facts are about, such as payroll or sick leave"
				f.doc.Problemf(field+".subjects", hint, "%q is too general to be a subject", subject)
			}
		}
		if other, twice := seen[name]; twice {
			hint := "keep one: case and punctuation do not tell channels apart"
			f.doc.Problemf(field, hint, "%s and %s are one channel", other, written)
		}
		seen[name] = written
	}
}

func isFraction(number float64) bool { return number >= 0 && number <= 1 }
