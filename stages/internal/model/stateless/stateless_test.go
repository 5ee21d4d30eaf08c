package stateless

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

func paramsAt(version string) string {
	return `{"_meta":{"` + mcp.MetaKeyProtocolVersion + `":"` + version + `","` + mcp.MetaKeyClientCapabilities + `":{}}}`
}

func TestARequestsEraAndFault(t *testing.T) {
	now, header := paramsAt("2026-07-28"), http.Header{"Mcp-Protocol-Version": {"2026-07-28"}}
	for _, c := range []struct {
		method, params string
		header         http.Header
		inEra          bool
		fault          int
	}{
		{"tools/list", `{}`, nil, false, 0},
		{"initialize", `{}`, header, false, 0},
		{"tools/list", now, nil, true, 0},
		{"server/discover", `{}`, nil, true, mcp.INVALID_PARAMS},
		{"tools/list", `{}`, header, true, mcp.INVALID_PARAMS},
		{"tools/list", now, http.Header{}, true, mcp.HEADER_MISMATCH},
		{"tools/list", now, header, true, mcp.HEADER_MISMATCH}, // it lacks Mcp-Method
		{"tools/list", paramsAt("2999-01-01"), nil, true, mcp.UNSUPPORTED_PROTOCOL_VERSION},
		{"ping", now, nil, true, mcp.METHOD_NOT_FOUND},
	} {
		r, fault := Read(c.method, json.RawMessage(c.params), c.header), 0
		if r.InEra() && r.Fault() != nil {
			fault = r.Fault().Code
		}
		if r.InEra() != c.inEra || fault != c.fault {
			t.Errorf("%+v: in the era %v, fault %d", c, r.InEra(), fault)
		}
	}
}

func TestCompleteKeepsWhatAServerSaid(t *testing.T) {
	result := map[string]json.RawMessage{"ttlMs": json.RawMessage("5")}
	Complete(mcp.MethodToolsList, result)
	if got, _ := json.Marshal(result); string(got) != `{"cacheScope":"private","resultType":"complete","ttlMs":5}` {
		t.Errorf("got %s", got)
	}
}
