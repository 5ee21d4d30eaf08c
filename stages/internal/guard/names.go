package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// A toolName is a place where the policy picks tools.
type toolName struct {
	field, glob string
	orResource  bool // a resource's URI may stand there too
}

func (f *File) names() (names []toolName) {
	approvals := map[string][]events.Rule{"approve": f.Approve, "approve_after_untrusted": f.AfterUntrusted}
	for field, rules := range approvals {
		for i, rule := range rules {
			names = append(names, toolName{field: fmt.Sprintf("%s.%d.tool", field, i), glob: rule.Tool})
		}
	}
	for field, globs := range map[string][]string{
		"trusted_results":      f.Trusted,
		"egress_tools":         f.Egress,
		"private_tools":        f.PrivateTools,
		"private_egress_tools": f.PrivateEgress,
		"mask_secrets":         f.MaskSecrets,
		"refuse":               f.Refuse,
		"mark_untrusted":       f.MarkUntrusted,
		"memory.tools":         cmp.Or(f.Memory, &events.Firewall{}).Tools,
	} {
		orResource := slices.Contains([]string{"private_tools", "mark_untrusted", "mask_secrets"}, field)
		for i, glob := range globs {
			names = append(names, toolName{fmt.Sprintf("%s.%d", field, i), glob, orResource})
		}
	}
	for i, calls := range f.PrivateCalls {
		names = append(names, toolName{fmt.Sprint("private_calls.", i), calls.Tool, true})
	}
	for i, limit := range f.Limits {
		names = append(names, toolName{field: fmt.Sprintf("limits.%d.tool", i), glob: limit.Tool})
	}
	for tool := range f.Pins {
		names = append(names, toolName{field: "description_pins." + tool, glob: tool})
	}
	for tool := range f.ToolAllowlists {
		names = append(names, toolName{field: "tool_allowlists." + tool, glob: tool})
	}
	for tool := range f.DestinationArgs {
		names = append(names, toolName{field: "destination_args." + tool, glob: tool})
	}
	slices.SortFunc(names, func(a, b toolName) int { return strings.Compare(a.field, b.field) })
	return names
}

// Unmatched returns a problem for each rule that picks none of the server's tools.
func (f *File) Unmatched(tools []string) (problems []error) {
	for _, name := range f.unmatched(tools) {
		message := fmt.Sprintf("the server lists no tool %q", name.glob)
		problems = append(problems, f.Problem(name.field, schemas.Suggest(name.glob, tools), message))
	}
	return problems
}

func (f *File) unmatched(tools []string) []toolName {
	return slices.DeleteFunc(f.names(), func(name toolName) bool {
		isResource := name.orResource && strings.Contains(name.glob, ":")
		picks := func(tool string) bool { return target.Match([]string{name.glob}, tool) }
		return isResource || slices.ContainsFunc(tools, picks)
	})
}
