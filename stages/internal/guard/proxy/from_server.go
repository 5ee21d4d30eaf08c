package proxy

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/model/reply"
)

// metadataIn names the part of a result that the agent takes as the server's description of itself.
var metadataIn = map[string]string{
	initialize: "instructions", listTools: "tools", "prompts/list": "prompts",
	"resources/list": "resources", "resources/templates/list": "resourceTemplates",
}

// Receive acts on one message from the server. An answer to nothing that was asked of it is dropped.
func (s *session) Receive(data []byte) {
	m, err := parse(data, distinctFields)
	if s.lookups.deliver(m) {
		return
	}
	switch r := s.request(m.key); {
	case m.method == "" && r != nil && r.relayed.Load():
		if err == nil {
			err = s.answer(r, m)
		}
		if err != nil {
			s.fail(r, err)
		}
	case err != nil:
		cli.Notef("dropped a message from the server: %v", err)
	case m.method != "":
		if m.method == "notifications/tools/list_changed" {
			s.checkpoint.ToolsChanged()
		}
		s.outletFor(m).send(m.raw)
	default:
		s.translator.abandoned.Delete(m.key)
	}
}

// outletFor keeps progress with its request, so that it cannot arrive after the answer.
func (s *session) outletFor(m message) outlet {
	if m.method == "notifications/progress" {
		token := keyOf(objectOf(m.fields["params"])["progressToken"])
		for _, r := range s.pending() {
			if token != "" && r.progress == token {
				return r.out
			}
		}
	}
	if s.translator.inUse.Load() {
		return &s.translator
	}
	return s.general
}

// answer lets the guard see a response before the client does.
func (s *session) answer(r *request, m message) error {
	if r.reads.Name() != "" && !listsNothing(r.method, m) {
		s.checkpoint.Saw(r.reads, m.reply)
	}
	call := s.callBehind(r)
	if call.Name() != r.reads.Name() {
		s.checkpoint.Saw(call, m.reply)
	}
	s.noteTask(r, m)
	if shown, rewritten := s.checkpoint.ShowCatalogue(call, m.fields["result"]); rewritten {
		m.set("result", shown)
	}
	for _, field := range []string{"result", "error"} {
		if m.fields[field] != nil && s.checkpoint.Masks(call) {
			m.set(field, json.RawMessage(redact.JSON(m.fields[field])))
		}
	}
	switch result := m.fields["result"]; {
	case result == nil:
	case metadataIn[r.method] != "":
		if err := s.showMetadata(r.method, &m); err != nil {
			return err
		}
	case r.stateless && needsInput(m): // the request stays open for the client's retry
		r.out.send(m.raw)
		return nil
	case s.checkpoint.Marks(call):
		m.set("result", s.mark(call, result))
	}
	s.settle(r, m.raw)
	return nil
}

// listsNothing reports whether the server says that it has no resources. Many clients ask that at once.
func listsNothing(method string, m message) bool {
	if method != "resources/list" {
		return false
	}
	var code int
	_ = json.Unmarshal(objectOf(m.fields["error"])["code"], &code) // a result has none
	return code == mcp.METHOD_NOT_FOUND || string(objectOf(m.fields["result"])["resources"]) == "[]"
}

// reply reads a response with every value in it as text, since the agent may be shown any of them.
func (m message) reply() reply.Reply {
	result := reply.Parse(m.fields["result"])
	var tree any
	_ = schemas.Unmarshal(m.raw, &tree) // it has been parsed before
	var text strings.Builder
	for _, leaf := range jsontree.Leaves(tree) {
		fmt.Fprintln(&text, leaf)
	}
	result.Text = text.String() + result.Text
	return result
}

// showMetadata leaves in a response what the agent may see of its metadata.
func (s *session) showMetadata(method string, m *message) error {
	result, field := objectOf(m.fields["result"]), metadataIn[method]
	if err := errors.Join(result.spelt(field), distinctKeys(m.fields["result"])); err != nil {
		return err
	}
	if method == initialize {
		s.wire.Agreed(textOf(result["protocolVersion"]))
		defer func() { s.translator.welcome.Store(&result) }()
	}
	switch {
	case result[field] == nil:
		return nil
	case method == listTools:
		definitions, err := s.readPage(result)
		if err != nil {
			return err
		}
		result[field] = rawjson.Encode(s.checkpoint.ShowTools(definitions))
	default:
		s.checkpoint.LearnResources(result[field])
		result[field] = s.checkpoint.Strip(result[field])
	}
	m.set("result", result)
	return nil
}

// mark returns a result with each of its texts marked as data. Structured content has a schema to fit, and is left.
func (s *session) mark(call events.Call, raw json.RawMessage) json.RawMessage {
	var parts []json.RawMessage
	if json.Unmarshal(raw, &parts) == nil {
		for i := range parts {
			parts[i] = s.mark(call, parts[i])
		}
		return rawjson.Encode(parts)
	}
	part := objectOf(raw)
	if part == nil {
		return raw
	}
	if text := textOf(part["text"]); text != "" {
		part["text"] = rawjson.Encode(s.checkpoint.Mark(call, text))
	}
	for _, key := range []string{"content", "contents", "resource", "result"} {
		if part[key] != nil {
			part[key] = s.mark(call, part[key])
		}
	}
	return rawjson.Encode(part)
}
