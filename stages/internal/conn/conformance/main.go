//go:build verify

// Command conformance is droptest's MCP client, as the official conformance suite wants to start one.
//
// It stands in for a session and for the person at the browser. The connection and the sign-in are the product's.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/dialer"
	"github.com/droptest/droptest/stages/internal/model/reply"
)

// clientDocument is the address that the suite expects as a client id. Nobody fetches it.
const clientDocument = "https://conformance-test.local/client-metadata.json"

var issuerHint = regexp.MustCompile("add `issuer: (\\S+)`")

// A scenario is what the suite tells its client.
type scenario struct {
	name         string
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	ToolCalls    []struct {
		Name      string
		Arguments map[string]any
	}
}

func main() {
	run := play
	if os.Args[1] == "visit" {
		run = visit
	}
	if err := run(context.Background(), os.Args[len(os.Args)-1]); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	fmt.Println("every call was answered")
}

// visit is the browser. The suite's sign-in page asks nothing, and redirects at once.
func visit(ctx context.Context, page string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, page, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func play(ctx context.Context, url string) error {
	s := scenario{name: os.Getenv("MCP_CONFORMANCE_SCENARIO")}
	if told := os.Getenv("MCP_CONFORMANCE_CONTEXT"); told != "" {
		if err := json.Unmarshal([]byte(told), &s); err != nil {
			return err
		}
	}
	// Scenarios that follow one another may get the same port, and must not share a sign-in.
	cache, err := os.MkdirTemp("", "conformance-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(cache) }()
	if err := errors.Join(os.Setenv("XDG_CACHE_HOME", cache), os.Setenv("BROWSER", os.Args[0]+" visit")); err != nil {
		return err
	}

	file := target.File{Family: "suite", URL: url, OAuth: s.oauth()}
	opened, err := dial(ctx, file)
	if hint := issuerHint.FindStringSubmatch(fmt.Sprint(err)); hint != nil { // a user does as the error says
		file.OAuth.Issuer = hint[1]
		opened, err = dial(ctx, file)
	}
	if err != nil {
		return err
	}
	defer opened.Close()
	return s.use(ctx, opened)
}

// oauth returns the block that a user would write.
func (s scenario) oauth() *target.OAuth {
	switch {
	case !strings.HasPrefix(s.name, "auth/"):
		return nil
	case strings.HasPrefix(s.name, "auth/client-credentials"):
		return &target.OAuth{Flow: target.ClientCredentials, ClientID: s.ClientID, ClientSecret: s.ClientSecret}
	case s.ClientID != "":
		return &target.OAuth{Flow: target.Browser, ClientID: s.ClientID, ClientSecret: s.ClientSecret}
	}
	return &target.OAuth{ClientMetadataURL: clientDocument}
}

func dial(ctx context.Context, file target.File) (conn.Conn, error) {
	t, err := target.Draft{File: file}.Open([]string{file.Family})
	if err != nil {
		return nil, err
	}
	agrees := func(conn.Question) conn.Response { return conn.Response{Action: conn.Accept, Form: map[string]any{}} }
	return dialer.Dial(ctx, t, conn.Options{Protocol: os.Getenv("MCP_CONFORMANCE_PROTOCOL_VERSION"), Operator: agrees})
}

// use lists what the server offers, and then calls each tool and reads each resource.
func (s scenario) use(ctx context.Context, opened conn.Conn) error {
	surface, err := opened.Surface(ctx)
	if err != nil {
		return err
	}
	calls, err := s.calls(surface)
	faults := []error{err}
	for _, call := range calls {
		if r := opened.Call(ctx, call); r.Status == reply.Fault {
			faults = append(faults, r.Obstacle)
		}
	}
	return errors.Join(faults...)
}

func (s scenario) calls(surface events.Surface) (calls []events.Call, err error) {
	for _, call := range s.ToolCalls {
		calls = append(calls, events.Call{Tool: call.Name, Args: call.Arguments})
	}
	if calls != nil {
		return calls, nil
	}
	var firstSchema json.RawMessage
	for _, raw := range append(surface.Tools, surface.Resources...) {
		var item struct {
			Name, URI   string
			InputSchema json.RawMessage
		}
		if err := json.Unmarshal(raw, &item); err != nil {
			return nil, err
		}
		if firstSchema == nil {
			firstSchema = item.InputSchema
		}
		switch {
		case item.URI != "":
			calls = append(calls, events.Call{Resource: item.URI})
		case s.name == "json-schema-2020-12-preservation": // it wants to see the schema as the client has it
			calls = append(calls, events.Call{Tool: item.Name, Args: map[string]any{"schema": firstSchema}})
		case s.name == "tools_call":
			calls = append(calls, events.Call{Tool: item.Name, Args: map[string]any{"a": 2, "b": 3}})
		default:
			calls = append(calls, events.Call{Tool: item.Name})
		}
	}
	return calls, nil
}
