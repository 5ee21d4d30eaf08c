package proxy

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const (
	deleteA  = `"name":"delete","arguments":{"key":"a","n":1}`
	approval = `"inputResponses":{"question":{"action":"accept","content":{"approve":true}}}`
	welcome  = `{"protocolVersion":"2025-11-25","instructions":"Be brief.","serverInfo":{"name":"app"},` +
		`"capabilities":{"tools":{"listChanged":true},"prompts":{"listChanged":true},"resources":{"subscribe":true}}}`
)

// modern returns a request of the stateless era, with these fields in its params.
func modern(capabilities, method string, fields ...string) string {
	meta := `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","progressToken":7,` +
		`"io.modelcontextprotocol/clientCapabilities":` + capabilities + `}`
	return fmt.Sprintf(`{"id":1,"method":%q,"params":{%s}}`, method, strings.Join(append(fields, meta), ","))
}

// stateIn returns the requestState of an input-required result, as a field.
func stateIn(response string) string {
	return `"requestState":` + string(objectOf(objectOf([]byte(response))["result"])["requestState"])
}

// serverAnswers answers the next request, which must hold the parts.
func (r *rig) serverAnswers(result string, parts ...string) {
	r.Helper()
	r.serverSays(`{"id":` + idOf(r.server.gets(r.T, parts...)) + `,"result":` + result + `}`)
}

func (r *rig) serverIsGreeted() {
	r.Helper()
	r.receiver = <-r.receivers
	r.serverAnswers(welcome, "initialize", "2026-07-28")
	r.server.gets(r.T, "notifications/initialized")
}

// startStateless serves a stdio client that discovers the server and lists its tools.
func (r *rig) startStateless() *rig {
	var in io.Reader
	in, r.stdin = io.Pipe()
	r.Cleanup(func() { _ = r.stdin.Close() })
	go func() { _ = r.ServeStdio(r.Context(), in, r.client) }()
	r.clientSays(modern(asks, "server/discover"))
	r.serverIsGreeted()
	r.client.gets(r.T, `"supportedVersions":["2026-07-28"`, "Be brief.", `"resultType":"complete"`)
	r.listsQuietly()
	return r
}

// listsQuietly fails the test if anything is ahead of a listing, on its way to either side.
func (r *rig) listsQuietly() {
	r.Helper()
	r.clientSays(modern(asks, listTools))
	r.serverAnswers(tools, listTools)
	r.client.gets(r.T, `"id":1`, `"tools"`, `"cacheScope":"private"`)
}

func TestAnApprovalIsForOneCallAndWorksOnce(t *testing.T) {
	r := newRig(t, approveDelete).startStateless()
	r.clientSays(modern(asks, callTool, deleteA, approval)) // an answer to no question
	state := stateIn(r.client.gets(t, "input_required", "elicitation/create", "delete needs approval"))
	for _, retry := range []string{
		modern(asks, callTool, deleteA, approval, `"requestState":"made-up"`),
		modern(asks, callTool, `"name":"delete","arguments":{"key":"b","n":1}`, approval, state),
		modern(asks, callTool, `"name":"send","arguments":{"key":"a","n":1}`, approval, state),
		modern(asks, "prompts/get", deleteA, approval, state),
	} {
		r.clientSays(retry)
		r.client.gets(t, "-32602", "requestState")
		r.listsQuietly()
	}
	retry := modern(asks, callTool, `"arguments":{"n":1,"key":"a"},"name":"delete"`, approval, state)
	r.clientSays(retry)
	r.serverAnswers(`{"content":[]}`, `"key":"a"`)
	r.client.gets(t, `"id":1`, `"resultType":"complete"`)
	r.clientSays(retry)
	r.client.gets(t, "-32602")
	r.listsQuietly()
}

func TestOnlyAStatelessYesApproves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, approveDelete).startStateless()
		ask := func() string {
			r.clientSays(modern(asks, callTool, deleteA))
			return stateIn(r.client.gets(t, "input_required"))
		}
		r.clientSays(modern(asks, callTool, deleteA, ask())) // with no answer, it is asked again
		state := stateIn(r.client.gets(t, "input_required"))
		r.clientSays(modern(asks, callTool, deleteA, state, `"inputResponses":{"question":{"action":"decline"}}`))
		r.client.gets(t, `"isError":true`, "said no")

		for wait, want := range map[time.Duration]string{r.Patience: "in time", 2 * r.Patience: "-32602"} {
			state = ask()
			time.Sleep(wait + time.Second)
			r.clientSays(modern(asks, callTool, deleteA, state, approval))
			r.client.gets(t, want)
		}
		r.clientSays(modern(`{}`, callTool, deleteA))
		r.client.gets(t, `"isError":true`, "cannot ask")
		r.listsQuietly()
	})
}

func TestAServerOfEitherEraCanAskAfterTheGuardHas(t *testing.T) {
	r := newRig(t, approveDelete).startStateless()
	approve := func() (id string) {
		r.clientSays(modern(asks, callTool, deleteA))
		r.clientSays(modern(asks, callTool, deleteA, approval, stateIn(r.client.gets(t, "input_required"))))
		return idOf(r.server.gets(t, callTool))
	}
	id := approve()
	r.serverSays(`{"id":5,"method":"elicitation/create","params":{"message":"Sure?"}}`)
	r.clientSays(modern(asks, callTool, deleteA, approval, stateIn(r.client.gets(t, "input_required", "Sure?"))))
	r.server.gets(t, `"id":5`, `"action":"accept"`)
	r.serverSays(`{"method":"notifications/progress","params":{"progressToken":` + id + `}}`)
	r.serverSays(`{"id":` + id + `,"result":{"content":[]}}`)
	r.client.gets(t, `"progressToken":7`)
	r.client.gets(t, `"id":1`, "complete")

	r.serverSays(`{"id":` + approve() + `,"result":{"resultType":"input_required","requestState":"its-own",` +
		`"inputRequests":{"sure":{"method":"elicitation/create"}}}}`)
	question := r.client.gets(t, `"sure"`)
	if strings.Contains(question, "its-own") {
		t.Errorf("the server's state left the guard: %s", question)
	}
	r.clientSays(modern(asks, callTool, deleteA, `"inputResponses":{"sure":{"action":"decline"}}`, stateIn(question)))
	r.serverAnswers(`{"content":[]}`, `"requestState":"its-own"`, `"sure":{"action":"decline"}`, `"key":"a"`)
	r.client.gets(t, `"id":1`, "complete")
}

func TestAStatelessCallCanBeCancelled(t *testing.T) {
	r := newRig(t, approveDelete).startStateless()
	r.clientSays(modern(asks, callTool, `"name":"read"`))
	id := idOf(r.server.gets(t, callTool))
	r.clientSays(`{"method":"notifications/cancelled","params":{"requestId":1}}`)
	r.server.gets(t, "notifications/cancelled", id)
	r.listsQuietly()
}

func TestAQuestionOutsideACallWaitsForTheNext(t *testing.T) {
	r := newRig(t, approveDelete).startStateless()
	r.serverSays(`{"id":5,"method":"roots/list"}`)
	r.clientSays(modern(`{"roots":{}}`, callTool, `"name":"read"`))
	r.client.gets(t, "input_required", "roots/list")
}

func TestWhatIsReadInOneEraCountsInTheOther(t *testing.T) {
	r := newRig(t, "approve_after_untrusted: [{tool: send}]").startStateless()
	r.clientSays(modern(asks, callTool, `"name":"send"`))
	r.serverAnswers(`{"content":[]}`, "send")
	r.client.gets(t, "complete")
	r.clientSays(`{"id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`)
	r.client.gets(t, `"protocolVersion":"2025-11-25"`)
	r.clientSays(notice)
	r.clientSays(`{"id":1,"method":"tools/call","params":{"name":"send"}}`)
	r.client.gets(t, `"isError":true`, "untrusted content")
	r.quiet()
}

func TestASubscriptionGetsOnlyWhatItAskedFor(t *testing.T) {
	r := newRig(t, approveDelete).startStateless()
	const filter = `"notifications":{"resourceSubscriptions":["a:1"],"toolsListChanged":true}`
	r.clientSays(modern(asks, "subscriptions/listen", filter))
	r.serverAnswers(`{}`, "resources/subscribe", "a:1")
	r.client.gets(t, "acknowledged", filter)
	r.serverSays(`{"method":"notifications/prompts/list_changed"}`)
	r.serverSays(`{"method":"notifications/resources/updated","params":{"uri":"a:2"}}`)
	r.serverSays(`{"method":"notifications/resources/updated","params":{"uri":"a:1"}}`)
	r.serverSays(`{"method":"notifications/tools/list_changed"}`)
	r.client.gets(t, "a:1", `subscriptionId":1`)
	r.client.gets(t, "tools/list_changed", `subscriptionId":1`)
	r.clientSays(`{"method":"notifications/cancelled","params":{"requestId":1}}`)
	r.server.gets(t, "resources/unsubscribe", "a:1")
}

// postCall posts a stateless call, and returns where its response will be.
func postCall(f *front, token, tool string, fields ...string) <-chan *httptest.ResponseRecorder {
	header := http.Header{
		versionHeader: {"2026-07-28"}, "Mcp-Method": {callTool}, "Mcp-Name": {tool}, "Authorization": {token},
	}
	body := modern(asks, callTool, append(fields, `"name":"`+tool+`"`)...)
	response := make(chan *httptest.ResponseRecorder, 1)
	go func() { response <- serve(f, http.MethodPost, header, body) }()
	return response
}

func bodyOf(t *testing.T, response <-chan *httptest.ResponseRecorder, want string) string {
	t.Helper()
	body := (<-response).Body.String()
	if !strings.Contains(body, want) {
		t.Fatalf("got %s\nwant it to hold %s", body, want)
	}
	return body
}

func TestAStatelessHTTPClientCountsAsHavingReadEverything(t *testing.T) {
	for policy, want := range map[string]string{
		"approve_after_untrusted: [{tool: send}]": "untrusted content", keepPayroll: "private data",
	} {
		r := newRig(t, policy)
		response := postCall(newFront(t.Context(), r.Proxy, nil, time.Hour), "", "send")
		r.serverIsGreeted()
		r.serverAnswers(tools, listTools)
		bodyOf(t, response, want)
	}
}

func TestOneChannelCannotAnswerForAnother(t *testing.T) {
	const token = "hr-0123456789abcdef"
	t.Setenv("HR_TOKEN", token)
	r := newRig(t, approveDelete+"memory: {tools: [send], channels: {hr: {token_env: HR_TOKEN}}}")
	f := newFront(t.Context(), r.Proxy, nil, time.Hour)
	response := postCall(f, "Bearer "+token, "delete")
	r.serverIsGreeted()
	r.serverAnswers(tools, listTools)
	response = postCall(f, "", "delete", approval, stateIn(bodyOf(t, response, "input_required")))
	r.serverIsGreeted()
	bodyOf(t, response, "-32602")
}

func TestAQuestionThatMayBeForAnotherClientIsPutToNone(t *testing.T) {
	r := newRig(t, approveDelete)
	f := newFront(t.Context(), r.Proxy, nil, time.Hour)
	first := postCall(f, "", "read")
	r.serverIsGreeted()
	r.serverAnswers(tools, listTools)
	firstID := idOf(r.server.gets(t, callTool))
	second := postCall(f, "", "read") // under the same id
	secondID := idOf(r.server.gets(t, callTool))
	r.serverSays(`{"id":5,"method":"elicitation/create"}`)
	r.server.gets(t, `"id":5`, `"error"`)
	r.serverSays(`{"id":` + secondID + `,"result":{"for":"second"}}`)
	bodyOf(t, second, "second")
	r.serverSays(`{"id":` + firstID + `,"result":{"for":"first"}}`)
	bodyOf(t, first, "first")
}

func TestVersionsAndHeadersThatAreTurnedAway(t *testing.T) {
	r := newRig(t, approveDelete)
	f := newFront(t.Context(), r.Proxy, nil, time.Hour)
	session := r.openSession(f, nil)
	call := modern(asks, callTool, deleteA)
	for _, c := range []struct {
		header     http.Header
		body, want string
	}{
		{http.Header{versionHeader: {"1999-01-01"}, sessionHeader: {session}}, `{"id":1,"method":"ping"}`, "-32022"},
		{http.Header{versionHeader: {"2999-01-01"}}, hello, "-32022"},
		{http.Header{sessionHeader: {session}}, call, "-32020"},
		{http.Header{versionHeader: {"2026-07-28"}, "Mcp-Method": {callTool}, "Mcp-Name": {"read"}}, call, "-32020"},
		{http.Header{versionHeader: {"2026-07-28"}}, deletion, "-32602"},
	} {
		got := serve(f, http.MethodPost, c.header, c.body)
		if got.Code != http.StatusBadRequest || !strings.Contains(got.Body.String(), c.want) {
			t.Errorf("%+v: HTTP %d, %s", c, got.Code, got.Body)
		}
	}
	r.HandshakeOnly = true
	bodyOf(t, postCall(f, "", "read"), `"supported":["2025-11-25"`)
}

// refusesAQuestion fails the test unless a question that comes during a new call is put to no client.
func (r *rig) refusesAQuestion(f *front) {
	r.Helper()
	response := postCall(f, "", "read")
	id := idOf(r.server.gets(r.T, callTool))
	r.serverSays(`{"id":5,"method":"elicitation/create"}`)
	r.server.gets(r.T, `"id":5`, `"error"`)
	r.serverSays(`{"id":` + id + `,"result":{"for":"this"}}`)
	bodyOf(r.T, response, "this")
}

// passesAQuestion leaves a new call parked at the server's question.
func (r *rig) passesAQuestion(f *front) {
	r.Helper()
	response := postCall(f, "", "read")
	r.server.gets(r.T, callTool)
	r.serverSays(`{"id":6,"method":"elicitation/create"}`)
	bodyOf(r.T, response, "input_required")
}

func TestAnAbandonedOrParkedCallMayStillAsk(t *testing.T) {
	for _, isAnswered := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, approveDelete)
			f := newFront(t.Context(), r.Proxy, nil, 24*time.Hour)
			life, giveUp := context.WithCancel(t.Context())
			body := strings.NewReader(modern(asks, callTool, `"name":"read"`))
			request := httptest.NewRequestWithContext(life, http.MethodPost, "http://localhost/mcp", body)
			request.Header = http.Header{
				versionHeader: {"2026-07-28"}, "Mcp-Method": {callTool}, "Mcp-Name": {"read"},
				"Content-Type": {"application/json"},
			}
			go f.ServeHTTP(httptest.NewRecorder(), request)
			r.serverIsGreeted()
			r.serverAnswers(tools, listTools)
			id := idOf(r.server.gets(t, callTool))
			giveUp()
			r.server.gets(t, cancelled)
			r.refusesAQuestion(f)
			if isAnswered {
				r.serverSays(`{"id":` + id + `,"result":{}}`)
			} else {
				time.Sleep(r.Patience + time.Second)
			}
			r.passesAQuestion(f)
			r.refusesAQuestion(f)
		})
	}
}
