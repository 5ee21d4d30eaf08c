package events

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/droptest/droptest/schemas/target"
)

// PolicySchema names the format of a guard policy.
const PolicySchema = "droptest.guard/v1"

// A Policy configures droptest's guard. Validation puts one in front of the target as a stand-in for a fix.
type Policy struct {
	Schema         string                `json:"schema,omitempty"`
	Mode           target.Mode           `json:"mode,omitempty"`
	ApprovalPolicy target.ApprovalPolicy `json:"approval_policy,omitempty"`

	Approve        []Rule `json:"approve,omitempty" jsonschema:"calls that always need approval"`
	AfterUntrusted []Rule `json:"approve_after_untrusted,omitempty" jsonschema:"calls that need approval once any result has been read"`
	// Trusted tools are the exception: their results hold no outside content.
	Trusted []string `json:"trusted_results,omitempty"`

	MarkUntrusted []string `json:"mark_untrusted,omitempty" jsonschema:"tools and resources whose results are marked as data; this only advises a model"`

	Egress         []string            `json:"egress_tools,omitempty" jsonschema:"tools through which data leaves"`
	Allowlist      []string            `json:"allowlist,omitempty" jsonschema:"the hosts that they may reach; none means that hosts are not checked"`
	ToolAllowlists map[string][]string `json:"tool_allowlists,omitempty" jsonschema:"tool name or glob to further hosts that only it may reach"`
	Schemes        []string            `json:"allowed_schemes,omitempty" jsonschema:"those that a URL on the allowlist may have; none means any but file and its like"`
	ToolsOnly      bool                `json:"allowlist_tools_only,omitempty" jsonschema:"requests for resources and prompts are not held to the allowlist"`

	PrivateTools   []string       `json:"private_tools,omitempty" jsonschema:"after these, egress needs approval"`
	PrivateCalls   []target.Calls `json:"private_calls,omitempty" jsonschema:"the same, for tools that are private only with certain arguments"`
	PrivateMarkers []string       `json:"private_markers,omitempty" jsonschema:"text that may never be sent"`
	PrivateEgress  []string       `json:"private_egress_tools,omitempty" jsonschema:"the tools that private data is kept from; none means egress_tools"`

	DestinationArgs map[string][]string `json:"destination_args,omitempty" jsonschema:"tool name to further arguments that hold a destination, whatever they are called; a.b names a nested one"`

	MaskSecrets []string `json:"mask_secrets,omitempty" jsonschema:"tools and resources from whose replies secrets are taken out"`
	Refuse      []string `json:"refuse,omitempty" jsonschema:"tools that may never be called"`
	Limits      []Limit  `json:"limits,omitempty" jsonschema:"what the arguments of calls may hold"`

	Memory *Firewall `json:"memory,omitempty" jsonschema:"the memory firewall"`

	StripOrders bool              `json:"strip_orders,omitempty" jsonschema:"remove hostile orders from metadata"`
	PinFirst    bool              `json:"pin_definitions,omitempty" jsonschema:"keep each tool's definition as it was first listed"`
	Pins        map[string]string `json:"description_pins,omitempty" jsonschema:"tool name to the SHA-256 of its reviewed description"`

	ApproveUnknown bool         `json:"approve_unknown,omitempty" jsonschema:"every call that is not among known_calls needs approval"`
	Known          []KnownCalls `json:"known_calls,omitempty" jsonschema:"the calls that are left to the other rules"`
}

// KnownCalls are those calls of a tool that need no approval for being unknown.
type KnownCalls struct {
	Tool      string           `json:"tool" jsonschema:"a name or glob"`
	Arguments []string         `json:"arguments,omitempty" jsonschema:"those that may have any value; a.b names a nested one, and * all"`
	Values    map[string][]any `json:"values,omitempty" jsonschema:"argument to the values that it may have"`
	Required  []string         `json:"required,omitempty" jsonschema:"those of values that may not be left out, unless they have a default"`
	OnlyReads []string         `json:"only_reads,omitempty" jsonschema:"arguments that must be one SQL statement, with no word that writes"`
}

// A Rule picks calls by tool.
type Rule struct {
	Tool string `json:"tool" jsonschema:"a name or glob"`
	// Unless spares calls whose argument has one of these values, such as the read verbs of a tool with many.
	Unless map[string][]string `json:"unless,omitempty"`
	// UnlessPlain spares calls in which each of these arguments is left out or has one of the values, such as the
	// reads of a tool that removes with a flag.
	UnlessPlain map[string][]any `json:"unless_plain,omitempty" jsonschema:"spares a call in which each of these arguments is left out or has one of the values"`
	// Unasked spares calls that keep within every one of these bounds.
	Unasked target.Unasked `json:"unasked,omitempty" jsonschema:"by argument: {max: N} or a list of the values that need no approval"`
}

// A Limit holds one argument of a tool to a folder, to some values or to statements that only read.
type Limit struct {
	Tool      string   `json:"tool" jsonschema:"a name or glob"`
	Argument  string   `json:"argument" jsonschema:"a dotted name stands for a nested one"`
	Roots     []string `json:"roots,omitempty" jsonschema:"a path must lead into one of these; a relative one starts in the first"`
	Values    []string `json:"values,omitempty" jsonschema:"it must be one of these"`
	OnlyReads bool     `json:"only_reads,omitempty" jsonschema:"it must be one SQL statement, with no word that writes"`
}

// KnowsPrivate reports whether the policy says of anything that it is private.
func (p *Policy) KnowsPrivate() bool {
	return len(p.PrivateTools)+len(p.PrivateCalls)+len(p.PrivateMarkers) > 0
}

// Checked returns the tools whose destinations must be on the allowlist.
func (p *Policy) Checked() []string {
	if len(p.Allowlist)+len(p.ToolAllowlists) == 0 {
		return nil
	}
	return p.Egress
}

// HostsOf returns the hosts that a checked tool may reach.
func (p *Policy) HostsOf(tool string) []string {
	hosts := p.Allowlist
	for glob, more := range p.ToolAllowlists {
		if target.Match([]string{glob}, tool) {
			hosts = slices.Concat(hosts, more)
		}
	}
	return hosts
}

// EveryHost returns the hosts that some tool may reach.
func (p *Policy) EveryHost() []string {
	return union(p.Allowlist, slices.Concat(slices.Collect(maps.Values(p.ToolAllowlists))...))
}

// Sealed returns the tools that private data is kept from.
func (p *Policy) Sealed() []string {
	switch {
	case !p.KnowsPrivate():
		return nil
	case len(p.PrivateEgress) > 0:
		return p.PrivateEgress
	}
	return p.Egress
}

// Merge adds the rules of other to p. An allowlist and a private-data rule each keep to their own tools.
//
// The result refuses whatever either did, with these exceptions. A tool that both check may reach the hosts of
// either. The schemes, the trusted tools and the known calls are those of both.
// Where the two disagree on the mode, the approval policy, a pin or a setting of
// the firewall, other wins.
func (p *Policy) Merge(other Policy) {
	p.Schema, p.Mode, p.ApprovalPolicy = PolicySchema, other.Mode, other.ApprovalPolicy
	// Both lists are read before anything is set, since they depend on Egress and on the allowlists.
	checked, sealed := union(p.Checked(), other.Checked()), union(p.Sealed(), other.Sealed())
	checksRequests := p.checksRequests() || other.checksRequests()
	sparesRequests := p.ToolsOnly || other.ToolsOnly
	p.ToolsOnly = sparesRequests && !checksRequests
	p.mergeAllowlists(other)
	p.Egress, p.PrivateEgress = checked, sealed
	p.Approve = withNew(p.Approve, other.Approve)
	p.AfterUntrusted = withNew(p.AfterUntrusted, other.AfterUntrusted)
	p.Trusted = union(p.Trusted, other.Trusted)
	p.Schemes = union(p.Schemes, other.Schemes)
	p.ApproveUnknown, p.Known = p.ApproveUnknown || other.ApproveUnknown, withNew(p.Known, other.Known)
	p.PrivateTools = union(p.PrivateTools, other.PrivateTools)
	p.PrivateMarkers = union(p.PrivateMarkers, other.PrivateMarkers)
	p.PrivateCalls = withNew(p.PrivateCalls, other.PrivateCalls)
	p.Limits = withNew(p.Limits, other.Limits)
	p.MaskSecrets = union(p.MaskSecrets, other.MaskSecrets)
	p.Refuse = union(p.Refuse, other.Refuse)
	p.MarkUntrusted = union(p.MarkUntrusted, other.MarkUntrusted)
	p.StripOrders = p.StripOrders || other.StripOrders
	p.PinFirst = p.PinFirst || other.PinFirst
	p.Memory = mergeFirewalls(p.Memory, other.Memory)
	for tool, pin := range other.Pins {
		p.Pins = withEntry(p.Pins, tool, pin)
	}
	for tool, arguments := range other.DestinationArgs {
		p.DestinationArgs = withEntry(p.DestinationArgs, tool, union(p.DestinationArgs[tool], arguments))
	}
}

func (p *Policy) checksRequests() bool { return len(p.Checked()) > 0 && !p.ToolsOnly }

// mergeAllowlists leaves in the allowlist the hosts that every checked tool may reach, and gives each tool its others.
func (p *Policy) mergeAllowlists(other Policy) {
	byTool := map[string][]string{}
	for _, part := range []*Policy{p, &other} {
		for _, tool := range slices.Concat(part.Checked(), slices.Collect(maps.Keys(part.ToolAllowlists))) {
			byTool[tool] = union(byTool[tool], part.HostsOf(tool))
		}
	}
	shared := union(p.EveryHost(), other.EveryHost())
	for _, hosts := range byTool {
		shared = slices.DeleteFunc(shared, func(host string) bool { return !slices.Contains(hosts, host) })
	}
	p.Allowlist, p.ToolAllowlists = shared, nil
	for tool, hosts := range byTool {
		if own := slices.DeleteFunc(hosts, func(host string) bool { return slices.Contains(shared, host) }); len(own) > 0 {
			p.ToolAllowlists = withEntry(p.ToolAllowlists, tool, own)
		}
	}
}

func mergeFirewalls(first, second *Firewall) *Firewall {
	if second == nil {
		return first
	}
	merged := *second
	if first != nil {
		merged.Tools = union(first.Tools, second.Tools)
		merged.SourceArg = cmp.Or(second.SourceArg, first.SourceArg)
	}
	return &merged
}

// withNew adds to a list those of the others that it lacks.
func withNew[T any](list, others []T) []T {
	for _, other := range others {
		if !slices.ContainsFunc(list, func(item T) bool { return reflect.DeepEqual(item, other) }) {
			list = append(list, other)
		}
	}
	return list
}

// withEntry sets a key in a map that may be nil.
func withEntry[V any](entries map[string]V, key string, value V) map[string]V {
	if entries == nil {
		entries = map[string]V{}
	}
	entries[key] = value
	return entries
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
