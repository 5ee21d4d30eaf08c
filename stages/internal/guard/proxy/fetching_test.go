package proxy

import (
	"strings"
	"testing"
)

func TestResourcesAndPromptsAreHeldToTheAllowlist(t *testing.T) {
	r := newRig(t, "egress_tools: [send]\nallowlist: [team.test]").start(asks)
	for _, request := range []string{
		`"resources/read","params":{"uri":"https://other.test/guide"}`,
		`"resources/subscribe","params":{"uri":"https://other.test/guide"}`,
		`"resources/read","params":{"uri":"notes://a","URI":"https://other.test"}`,
		`"Resources/Read","params":{"uri":"https://other.test"}`,
		`"prompts/get","params":{"name":"summarise","arguments":{"page":"https://other.test"}}`,
	} {
		r.clientSays(`{"id":1,"method":` + request + `}`)
		r.client.gets(t, `"id":1`, `"error"`)
		r.quiet()
	}
	if !strings.Contains(r.log.text, "prompts/get: the destination") {
		t.Errorf("the audit log has %s", r.log.text)
	}
	r.round("prompts/get", `{"name":"summarise","arguments":{"page":"https://team.test"}}`, `{}`)
	r.round("resources/list", `{}`, `{"resources":[{"uri":"https://other.test/guide"}]}`)
	r.round("resources/read", `{"uri":"https://other.test/guide"}`, `{}`)
}
