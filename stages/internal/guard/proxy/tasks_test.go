package proxy

import (
	"strings"
	"testing"
)

func TestNamesAndTaskResultsAreUntrusted(t *testing.T) {
	for method, result := range map[string]string{
		"resources/list":      `{"resources":[{"name":"a"}]}`,
		"completion/complete": `{"completion":{"values":["a"]}}`,
		"tasks/result":        `{"content":[]}`,
	} {
		r := newRig(t, "approve_after_untrusted: [{tool: send}]\ntrusted_results: ['*']").start(`{}`)
		r.round("tools/call", `{"name":"send"}`, `{"task":{"taskId":"t"}}`)
		r.round(method, `{"taskId":"t"}`, result)
		r.clientSays(`{"id":1,"method":"tools/call","params":{"name":"send"}}`)
		r.client.gets(t, `"isError":true`, "untrusted content")
	}
}

func TestATasksResultIsTreatedAsItsCalls(t *testing.T) {
	const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	const result = `{"content":[{"text":"` + token + `"}]}`
	for _, c := range []struct{ created, method, result string }{
		{`{"task":{"taskId":"t"}}`, "tasks/result", result},
		{`{"resultType":"task","taskId":"t"}`, "tasks/get", `{"result":` + result + `}`},
	} {
		r := newRig(t, "mark_untrusted: [read]\nmask_secrets: [read]").start(`{}`)
		r.round("tools/call", `{"name":"read"}`, c.created)
		got := r.round(c.method, `{"taskId":"t"}`, c.result)
		if !strings.Contains(got, "</untrusted") || strings.Contains(got, token) {
			t.Errorf("%s shows %s", c.method, got)
		}
	}
}
