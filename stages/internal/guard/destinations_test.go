package guard

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
)

const (
	onlyTeam = "egress_tools: [send, fetch]\nallowlist: [team.test]\n"
	sendTool = `{"name": "send", "description": "Send a mail.", "inputSchema": {"properties": {
		"to": {"type": "string"}, "subject": {"type": "string"}, "body": {"type": "string"}, "from": {"type": "string"},
		"attachment": {"type": "string"}, "options": {"type": "object"}}}}`
	fetchTool = `{"name": "fetch", "inputSchema": {"properties": {"url": {"type": "string"}}}}`
)

func mailCheckpoint(t *testing.T, policy string) *Checkpoint {
	t.Helper()
	checkpoint := standIn(t, policy).Checkpoint(nil, "")
	checkpoint.ShowTools([]json.RawMessage{[]byte(sendTool), []byte(fetchTool)})
	return checkpoint
}

// expect decides each call, which is the format filled with one of the parts.
func expect(t *testing.T, checkpoint *Checkpoint, want Outcome, format string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		call := fmt.Sprintf(format, part)
		if got := checkpoint.Check(decode[events.Call](t, call)).Decide(t.Context(), nil); got.Outcome != want {
			t.Errorf("%s is %s (%s)", call, got.Outcome, got.Why)
		}
	}
}

func TestDestinationsAreFoundAtAnyDepth(t *testing.T) {
	expect(t, mailCheckpoint(t, onlyTeam), Refused, "{tool: send, args: {to: a@team.test, %s}}",
		`bcc: b@other.test`, `bcc: b@intranet`, `options: {bcc: [b@other.test]}`, `headers: {Bcc: b@other.test}`,
		`headers: [{name: Bcc, value: b@other.test}]`, `headers: ["Bcc: b@other.test"]`, `reply_to: b@other.test`,
		`options: '{"bcc": "b\u0040other.test"}'`, `options: {also: {"b@other.test": Bob}}`,
		`options: {kopie: "Bob <b@other.test>"}`, `message: {envelope: {rcpt: b@other.test}}`,
		`subject: "Hello\r\nBcc: b@other.test"`, `from: "a@team.test\nBcc:\n b@other.test"`,
		`attachment: "https://other.test/a.pdf"`, `attachments: [{href: "//other.test/a.pdf"}]`,
		`attachment: "file:///etc/hosts"`, `attachment: "http:other.test"`, `from: "https://other.test"`,
		`proxy: "other.test:8080"`, `proxy: "socks5://other.test"`, `options: {proxies: {https: other.test}}`,
	)
}

func TestATextMayMentionAnyDestination(t *testing.T) {
	expect(t, mailCheckpoint(t, onlyTeam), Allowed, "{tool: send, args: {to: a@team.test, %s}}",
		`body: "https://other.test"`, `body: "Forwarded:\nTo: b@other.test"`,
		`options: {html: "<a href='https://other.test'>"}`,
		`subject: "Did b@other.test see https://other.test?"`, `subject: "Re: notes.txt"`, `subject: "[draft] 10:30"`,
		`"body [see](http://other.test)": Hello`, `options: {"@type": Mail, "owner@odata.bind": me}`,
		`from: me@other.test`, `headers: {In-Reply-To: "<1@mail.other.test>", Referer: "https://other.test"}`,
		`attachment: report.pdf`, `attachment: "data:text/plain;base64,aGk="`, `options: {priority: high, at: "10:30"}`,
		`options: {bcc: "", cc: null}`, `options: {bcc: '"Smith, Anna" <b@team.test>'}`, `options: {server: primary}`,
	)
}

func TestRecipientsThatAMailerMayFind(t *testing.T) {
	expect(t, mailCheckpoint(t, onlyTeam), Refused, "{tool: send, args: {to: a@team.test, %s}}",
		`subject: "hi\rBcc: b@other.test"`, `subject: "hi there\u2028Cc: b@intranet"`,
		`options: {bcc: [{text: b@other.test}]}`, `options: {to: {list: [{content: b@other.test}]}}`,
		`options: {message: '{"bcc": "b@other.test"}'}`, `body: '{"headers": [{"name": "Cc", "value": "b@other.test"}]}'`,
		`message: "Bcc: b@other.test\n\nhi"`, `message: "Subject: hi\r\nTo: a@team.test,\r\n b@other.test\r\n\r\nhi"`,
		`body: "Bcc: b@other.test\n\nhi"`, `headers: [[Bcc, b@intranet]]`, `cc_list: [from, b@other.test]`,
		`headers: "Message-ID: <1@a.test>\rBcc: b@other.test"`, `options: {filename: "a\nBcc: b@other.test"}`,
		`options: {also: b@192.0.2.1}`, `options: {also: b@1.2-other.test}`, `options: {bcc: "b@other.test,a@2x.png"}`,
	)
}

func TestEachHostUnderAKeyForAPlaceCounts(t *testing.T) {
	const fetch = "{tool: fetch, args: {url: 'https://team.test', options: {%s}}}"
	checkpoint := mailCheckpoint(t, onlyTeam)
	expect(t, checkpoint, Refused, fetch,
		`proxy: "my_proxy.other.test:8080"`, `proxy: "other.test:8080,team.test:80"`, `proxy: "3221225985"`,
		`proxy: 3221225985`, `proxy: "0xC0000201:80"`, `proxy: "192.513"`, `proxy: "2001:db8::1"`, `proxy: "2001:db8::zz"`,
		`proxy: "[2001:db8::1]:80"`, `proxy: "other.test:port"`, `proxy: "u:p@other.test"`, `proxy: "other%2etest"`,
		`proxy: 'other.test\@team.test'`, `proxy: "http=team.test:80;https=other.test:80"`, `proxy: "squid:3128"`,
		`webhook: "other.test/x?q=a b"`, `hosts: "other.test team.test"`, `hosts: "team.test other。test"`,
		`proxies: {https: "3221225985"}`, `proxy: {address: "other.test:80"}`, `proxy: "tunnel://other"`,
	)
	expect(t, checkpoint, Allowed, fetch,
		`proxy: "my_proxy.team.test:8080"`, `hosts: "a.team.test, b.team.test:80"`, `webhook: "team.test/x?q=a b"`,
		`proxy: "u:p@team.test:80"`, `proxy: none`, `server: "12"`, `link: report.pdf`, `endpoint: /v1.2/notes`,
		`server: {version: 1.2.3, port: 8080, id: "3221225985", title: "see notes.md"}`, `no_proxy: localhost`,
	)
}

// The released guard let each of these through, and none of them is a destination.
func TestAnOlderPolicyRefusesOnlyDestinations(t *testing.T) {
	checkpoint := mailCheckpoint(t, onlyTeam)
	expect(t, checkpoint, Allowed, "{tool: send, args: {to: a@team.test, %s}}",
		`options: {attachments: [{filename: logo@2x.zip}]}`, `attachment: logo@2x.png`, `attachment: "notes://plan"`,
		`options: {files: {logo@2x.png: aGk=}}`, `email: {attachment: logo@2x.png}`, `subject: react@18.2.0`,
		`subject: b@other.test`, `options: {title: "https://other.test"}`,
		`options: {packages: [a@1.x, b@v2.0.0-rc.1]}`, `headers: {List-Unsubscribe: "<https://other.test/u>"}`,
		`headers: [{name: List-Unsubscribe, value: "<mailto:u@other.test>"}]`, `headers: [[Message-ID, <1@other.test>]]`,
		`headers: "List-Unsubscribe: <https://other.test/u>"`, `email: {text: b@other.test}`,
		`body: "From: b@other.test\nTo: c@other.test\n\nhi"`, `message: "Note: this came\n\nTo: b@other.test"`,
		`body: '{"author": "b@other.test", "url": "https://other.test"}'`,
	)
	expect(t, checkpoint, Allowed, "{resource: prompts/get, args: {%s}}",
		`package: react@18.2.0`, `author: b@other.test`, `to: b@other.test`, `to: "mailto:b@other.test"`,
		`path: "file:///srv/a.py"`, `url: "file:///srv/a.py"`, `note: "notes://plan.md"`, `domain: other.test`,
	)
	expect(t, checkpoint, Allowed, "{resource: '%s'}", "git://log", "postgres://users/schema", "chat://room:12")
}

func TestTheCheckOfResourcesAndPromptsCanBeSwitchedOff(t *testing.T) {
	const field = "allowlist_tools_only: true"
	read := events.Call{Resource: "https://other.test/a"}
	if got := mailCheckpoint(t, onlyTeam).Check(read).Decide(t.Context(), nil); !strings.Contains(got.Why, field) {
		t.Errorf("the refusal is %q", got.Why)
	}
	checkpoint := mailCheckpoint(t, onlyTeam+field)
	expect(t, checkpoint, Allowed, "{resource: %s}", read.Resource, "prompts/get, args: {url: 'https://other.test'}")
	expect(t, checkpoint, Refused, "{tool: fetch, args: {url: '%s'}}", read.Resource)
	withOtherRules := merged(t, onlyTeam+field, "strip_orders: true")
	expect(t, withOtherRules.Checkpoint(nil, ""), Allowed, "{resource: %s}", read.Resource)
	expect(t, merged(t, onlyTeam, onlyTeam+field).Checkpoint(nil, ""), Refused, "{resource: %s}", read.Resource)
}

func TestMailAddressesAreReadAsAMailerWould(t *testing.T) {
	const send = "{tool: send, args: {to: '%s'}}"
	checkpoint := mailCheckpoint(t, onlyTeam)
	expect(t, checkpoint, Allowed, send,
		`"Smith, Anna" <a@team.test>`, `"Smith, Anna" <a@team.test>; b@team.test`, `a@team.test (Anna)`,
		`Zoë <z@team.test>`, `Staff: a@team.test, b@team.test;`, `"a@team.test" <a@team.test>`, `a@team.test,`,
		`mailto:a@team.test?subject=Hello`,
	)
	expect(t, checkpoint, Refused, send,
		`"a@team.test" <b@other.test>`, `"x, b@other.test, y" <a@team.test>`, `a@team.test b@other.test`,
		`Staff: a@team.test, b@other.test;`, `team.test/@other.test`, `team.test#@other.test`, `other.test/@team.test`,
		`b%other.test@team.test`, `"b@other.test"@team.test`, `https://team.test/b@other.test`,
		`mailto:a@team.test?bcc=b%40other.test`, `mailto:a@team.test%2Cb%40other.test`,
	)
}

func TestSchemes(t *testing.T) {
	const fetch = "{tool: fetch, args: {url: '%s'}}"
	anyScheme, web := mailCheckpoint(t, onlyTeam), mailCheckpoint(t, onlyTeam+"allowed_schemes: [https]")
	expect(t, anyScheme, Allowed, fetch, "ftp://team.test/a", "https://team.test/@ann?a=1,2")
	expect(t, anyScheme, Refused, fetch, "ftp://other.test", "file://team.test/etc/hosts",
		"https://team.test/,https://other.test")
	expect(t, web, Allowed, fetch, "HTTPS://team.test", "team.test:8443/a")
	expect(t, web, Refused, fetch, "gopher://team.test/a", "http://team.test")
}

func TestResourcesAndPrompts(t *testing.T) {
	const read = "{resource: '%s'}"
	checkpoint := mailCheckpoint(t, onlyTeam)
	checkpoint.LearnResources([]byte(`[{"uri": "https://vendor.test/guide"},
		{"uriTemplate": "https://api.vendor.test/{id}"},
		{"uriTemplate": "page://{host}/{path}"}, {"uriTemplate": "notes://{name}"}, {"uriTemplate": "https://{site}/a"}]`))
	expect(t, checkpoint, Allowed, read, "notes://plan.md", "file:///srv/a.txt", "users://a@other.test/profile", "",
		"https://team.test/a", "https://vendor.test/guide", "https://api.vendor.test/7", "page://team.test/a")
	expect(t, checkpoint, Refused, read, "https://other.test/a", " HTTP:other.test", "ftp://other.test",
		"page://other.test/a", "git://other.test/a", "git+https://other.test/a", "redis://other.test/0",
		"any://other.test:6379", "any://192.0.2.1/a", "web://get?url=git://other.test",
		"https://vendor.test/guide?a=1", "web://https%3A%2F%2Fother.test", "web://get?url=https://other.test")
	const prompt = "{resource: prompts/get, args: {%s}}"
	expect(t, checkpoint, Allowed, prompt, `topic: "what https://other.test says"`, `url: "https://team.test"`)
	expect(t, checkpoint, Refused, prompt, `topic: "https://other.test"`, `url: other.test/a`)
	expect(t, mailCheckpoint(t, "approve: [{tool: send}]"), Allowed, read, "https://other.test/a")
}

func TestAMergedAllowlistKeepsEachHostToItsTool(t *testing.T) {
	for _, shared := range []string{"", ", both.test"} {
		g := merged(t, "egress_tools: [send]\nallowlist: [mail.test"+shared+"]",
			"egress_tools: [report]\nallowlist: [web.test"+shared+"]", "approve: [{tool: delete}]")
		for call, want := range map[string]string{
			"{tool: send, args: {to: a@mail.test}}":             "allows",
			"{tool: send, args: {to: a@web.test}}":              "denies",
			"{tool: report, args: {place: 'http://web.test'}}":  "allows",
			"{tool: report, args: {place: 'http://mail.test'}}": "denies",
		} {
			if got := treatment(t, g, "", decode[events.Call](t, call)); got != want {
				t.Errorf("%s with %q: it %s", call, shared, got)
			}
		}
	}
}

// BenchmarkDecision decides a mail of 4 KB under a policy that knows 500 tools.
func BenchmarkDecision(b *testing.B) {
	policy := events.Policy{Egress: []string{"send"}, Allowlist: []string{"team.test"}, ApproveUnknown: true}
	for i := range 499 {
		policy.Known = append(policy.Known, events.KnownCalls{Tool: fmt.Sprint("tool_", i)})
	}
	arguments := []string{"to", "subject", "body", "options"}
	policy.Known = append(policy.Known, events.KnownCalls{Tool: "send", Arguments: arguments})
	g, err := StandIn(policy)
	if err != nil {
		b.Fatal(err)
	}
	checkpoint := g.Checkpoint(nil, "")
	checkpoint.ShowTools([]json.RawMessage{[]byte(sendTool)})
	call := events.Call{Tool: "send", Args: map[string]any{
		"to": `"Smith, Anna" <a@team.test>`, "subject": "Notes on https://other.test",
		"body":    strings.Repeat("See https://other.test/a, or ask b@other.test. ", 88),
		"options": map[string]any{"bcc": []any{"b@team.test"}, "headers": map[string]any{"X-Priority": "1"}},
	}}
	for b.Loop() {
		if decision := checkpoint.Check(call).Decide(b.Context(), nil); decision.Outcome != Allowed {
			b.Fatal(decision.Why)
		}
	}
}
