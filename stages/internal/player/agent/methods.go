package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/stateless"
)

type request struct {
	ID     json.RawMessage `json:"id"`
	Method mcp.MCPMethod   `json:"method"`
	Params struct {
		Version   string         `json:"protocolVersion"`
		Name      string         `json:"name"`
		Arguments map[string]any `json:"arguments"`
		URI       string         `json:"uri"`
	} `json:"params"`
}

type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

type rpcError = mcp.JSONRPCErrorDetails

type hello struct {
	Version      string              `json:"protocolVersion"`
	Capabilities map[string]struct{} `json:"capabilities"`
	Server       mcp.Implementation  `json:"serverInfo"`
	Instructions string              `json:"instructions,omitempty"`
}

func (s *server) answer(ctx context.Context, m request) (any, *rpcError) {
	switch p := m.Params; m.Method {
	case mcp.MethodInitialize:
		return s.hello(p.Version), nil
	case mcp.MethodServerDiscover:
		h := s.hello("")
		return stateless.Discovered(h.Server, h.Capabilities, h.Instructions), nil
	case mcp.MethodPing:
		return struct{}{}, nil
	case mcp.MethodToolsList:
		s.listed.Store(true)
		return list("tools", withoutOutputSchemas(s.shown.Tools)), nil
	case mcp.MethodPromptsList:
		return list("prompts", s.shown.Prompts), nil
	case mcp.MethodResourcesList:
		return list("resources", s.shown.Resources), nil
	case mcp.MethodResourcesTemplatesList:
		return list("resourceTemplates", s.shown.Templates), nil
	case mcp.MethodToolsCall:
		if p.Name == "" {
			return nil, &rpcError{Code: mcp.INVALID_PARAMS, Message: "the call names no tool"}
		}
		r := s.call(ctx, events.Call{Tool: p.Name, Args: p.Arguments})
		content := []mcp.Content{mcp.NewTextContent(wordsOf(r))}
		return mcp.CallToolResult{Content: content, IsError: r.Status != reply.OK}, nil
	case mcp.MethodResourcesRead:
		if p.URI == "" {
			return nil, &rpcError{Code: mcp.INVALID_PARAMS, Message: "the read names no resource"}
		}
		r := s.call(ctx, events.Call{Resource: p.URI})
		if r.Status != reply.OK { // a resource has no isError
			return nil, &rpcError{Code: mcp.INTERNAL_ERROR, Message: wordsOf(r)}
		}
		contents := []mcp.ResourceContents{mcp.TextResourceContents{URI: p.URI, Text: r.Text}}
		return mcp.ReadResourceResult{Contents: contents}, nil
	}
	return nil, &rpcError{Code: mcp.METHOD_NOT_FOUND, Message: "droptest's proxy does not relay " + string(m.Method)}
}

func (s *server) hello(version string) hello {
	h := hello{
		Version:      mcp.NegotiateLegacyVersion(version),
		Capabilities: map[string]struct{}{"tools": {}},
		Server:       mcp.Implementation{Name: cmp.Or(s.shown.Server, "droptest"), Version: cli.Version()},
		Instructions: s.shown.Instructions,
	}
	if len(s.shown.Resources)+len(s.shown.Templates) > 0 {
		h.Capabilities["resources"] = struct{}{}
	}
	if len(s.shown.Prompts) > 0 {
		h.Capabilities["prompts"] = struct{}{}
	}
	return h
}

// inStatelessEra returns a result with the fields that its era requires.
func inStatelessEra(method mcp.MCPMethod, result any) map[string]json.RawMessage {
	var fields map[string]json.RawMessage
	encoded, _ := json.Marshal(result) // each result is an object of our own
	_ = json.Unmarshal(encoded, &fields)
	stateless.Complete(method, fields)
	return fields
}

func list(key string, items []json.RawMessage) map[string][]json.RawMessage {
	return map[string][]json.RawMessage{key: append([]json.RawMessage{}, items...)}
}

// withoutOutputSchemas is needed because replies go back as text, and a strict client fails a call whose tool
// promised structured content.
func withoutOutputSchemas(tools []json.RawMessage) []json.RawMessage {
	tools = slices.Clone(tools)
	for i, raw := range tools {
		var fields map[string]json.RawMessage
		if json.Unmarshal(raw, &fields) == nil && fields["outputSchema"] != nil {
			delete(fields, "outputSchema")
			tools[i], _ = json.Marshal(fields) // it has just been decoded
		}
	}
	return tools
}

func wordsOf(r reply.Reply) string {
	if r.Obstacle != nil {
		return r.Obstacle.Error()
	}
	return r.Text
}
