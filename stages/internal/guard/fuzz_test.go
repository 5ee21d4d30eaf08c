package guard

import (
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

func FuzzAPolicyIsWrittenAsItWasRead(f *testing.F) {
	testkit.FuzzFile(f, func(t *testing.T, path string) error {
		first, err := Load(path)
		if err != nil {
			return err
		}
		text, _ := schemas.YAML(first.Policy)
		if second, err := Parse(path, text); err != nil || schemas.Digest(second.Policy) != schemas.Digest(first.Policy) {
			t.Fatalf("%+v does not come back from %s: %v", first.Policy, text, err)
		}
		return nil
	}, "approve: [{tool: 'delete_*'}]\napprove_unknown: true\nknown_calls: [{tool: a, arguments: [b]}]\nrefuse: [c]",
		"egress_tools: [a]\nallowlist: [a.test]\ntool_allowlists: {a: [b.test]}\ndestination_args: {a: [to]}\n"+
			"allowed_schemes: [https]\nprivate_tools: [b]\nprivate_egress_tools: [a]\nmask_secrets: [b]",
		"limits: [{tool: a, argument: sql, only_reads: true}]\nmemory: {tools: [a], channels: {web: {trust: 0.4}}}")
}
