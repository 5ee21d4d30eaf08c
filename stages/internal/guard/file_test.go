package guard

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPolicyThatGuardsLessThanItSeemsToIsRefused(t *testing.T) {
	const allowlist = "egress_tools: [send]\nallowlist: [team.test]\n"
	for policy, want := range map[string]string{
		"":                              "the file is empty",
		"mode: block":                   "the policy has no rules",
		"aprove: [{tool: a}]":           "aprove",
		"approve: [{tool: ' '}]":        "this rule names no tool",
		"allowlist: [team.test]":        "the allowlist applies to no tool",
		"egress_tools: [send]":          "nothing limits these tools",
		"private_tools: [pay]":          "private data is kept from no tool",
		"private_egress_tools: [send]":  "nothing is said to be private",
		"description_pins: {a: abc}":    "this pin is not a hash",
		"destination_args: {send: [x]}": "no allowlist applies to this tool",
		"memory: {tools: []}":           "the firewall covers no tool",

		allowlist + "destination_args: {post: [x]}":              "guard.yaml:3:",
		allowlist + "destination_args: {send: []}":               "an argument's name is missing",
		"egress_tools: [a]\nallowlist: ['a*.test']":              `"a*.test" is not a host`,
		"egress_tools: [a]\nprivate_markers: ['--']":             "this marker would match nothing",
		"memory: {tools: [a], channels: {b: {trust: 2}}}":        "2 is no reputation",
		"memory: {tools: [a], channels: {b: {subjects: [the]}}}": "too general to be a subject",
		"memory: {tools: [a], channels: {a-b: {}, A_B: {}}}":     "A_B and a-b are one channel",
	} {
		if _, err := Parse("guard.yaml", []byte(policy)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", policy, err, want)
		}
	}
}

func TestRulesThatPickNoToolArePointedOut(t *testing.T) {
	file, err := Parse("guard.yaml", []byte(`
approve: [{tool: "del*"}, {tool: erase}]
mark_untrusted: ["notes://*"]
egress_tools: ["*"]
allowlist: [team.test]
destination_args: {sned: [place]}`))
	if err != nil {
		t.Fatal(err)
	}
	problems := file.Unmatched([]string{"delete", "send"})
	got := fmt.Sprint(problems)
	if len(problems) != 2 || !strings.Contains(got, `"erase"`) || !strings.Contains(got, `"sned"`) {
		t.Errorf("got %s", got)
	}
}
