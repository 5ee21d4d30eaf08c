package merge

import (
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// request answers for all the servers, or finds the one that a request is for. What has to wait for a server is
// done apart, so that the client's other messages are not held up.
func (w *wire) request(m message, over func(error)) {
	switch m.Method {
	case mcp.MethodInitialize:
		go w.greet(m, over)
	case mcp.MethodPing:
		w.answer(m, object{})
	case mcp.MethodSetLogLevel:
		go w.setLogLevel(m)
	case mcp.MethodToolsList, mcp.MethodPromptsList, mcp.MethodResourcesList, mcp.MethodResourcesTemplatesList:
		go w.list(m)
	case mcp.MethodToolsCall, mcp.MethodPromptsGet:
		w.relay(w.takePrefix(m.Params), m, over)
	case mcp.MethodResourcesRead, "resources/subscribe", "resources/unsubscribe":
		go func() { w.relay(w.holderOf(m.Params.Text("uri")), m, over) }()
	case mcp.MethodCompletionComplete:
		go w.complete(m, over)
	default:
		w.refuse(m, mcp.METHOD_NOT_FOUND, "there is no such method in front of several servers")
	}
}

func (w *wire) relay(s *server, m message, over func(error)) {
	switch {
	case s != nil:
		s.relay(m, over)
	case m.Params["uri"] != nil:
		w.refuse(m, mcp.RESOURCE_NOT_FOUND, "no server lists this resource")
	default:
		w.refuse(m, mcp.INVALID_PARAMS, "no server has this name; write it as NAME%sTOOL", target.Separator)
	}
}

// takePrefix removes the server from the name in params, and returns that server, or nil.
func (w *wire) takePrefix(params object) *server {
	name := params.Text("name")
	for _, s := range w.servers {
		if s.Name == target.ServerOf(name) {
			params["name"] = rawjson.Encode(surface.Unprefixed(s.Name, name))
			return s
		}
	}
	return nil
}

func (w *wire) complete(m message, over func(error)) {
	ref := rawjson.ObjectOf(m.Params["ref"])
	s := w.takePrefix(ref)
	if ref["uri"] != nil {
		s = w.holderOf(ref.Text("uri"))
	}
	if s != nil {
		m.Params["ref"] = rawjson.Encode(ref)
	}
	w.relay(s, m, over)
}

func (w *wire) setLogLevel(m message) {
	each(w.offering("logging"), func(s *server) {
		ctx, cancel := context.WithTimeout(s.life, s.Timeout)
		defer cancel()
		_, _ = s.ask(ctx, m.Method, m.Params) // one that refuses goes on logging as before
	})
	w.answer(m, object{})
}

// greet greets each server as the client would, and answers with all that they offer, in the newest of their versions.
func (w *wire) greet(m message, over func(error)) {
	each(w.up(), func(s *server) {
		ctx, cancel := context.WithTimeout(s.life, s.Timeout)
		defer cancel()
		welcome, err := s.ask(ctx, m.Method, m.Params)
		if err != nil {
			s.leaveOut(err)
			return
		}
		s.wire.Agreed(welcome.Text("protocolVersion"))
		s.mu.Lock()
		defer s.mu.Unlock()
		s.welcome = welcome
	})
	if len(w.up()) == 0 {
		over(errNoServer)
		return
	}
	var version string
	var instructions []string
	for _, s := range w.up() {
		version = max(version, s.greeting().Text("protocolVersion"))
		if text := s.greeting().Text("instructions"); text != "" {
			instructions = append(instructions, "Server "+s.Name+":\n"+text)
		}
	}
	result := object{
		"protocolVersion": rawjson.Encode(version),
		"capabilities":    rawjson.Encode(w.capabilities()),
		"serverInfo":      rawjson.Encode(mcp.Implementation{Name: w.name, Version: cli.Build()}),
	}
	if instructions != nil {
		result["instructions"] = rawjson.Encode(strings.Join(instructions, "\n\n"))
	}
	w.answer(m, result)
}

// capabilities returns each that some server has, of those that can be relayed, with each flag that one sets.
func (w *wire) capabilities() map[string]object {
	// A server that is lost takes its tools with it.
	all := map[string]object{"tools": {"listChanged": rawjson.Encode(true)}}
	for _, name := range []string{"prompts", "resources", "logging", "completions"} {
		for _, s := range w.offering(name) {
			if all[name] == nil {
				all[name] = object{}
			}
			for flag, value := range rawjson.ObjectOf(rawjson.ObjectOf(s.greeting()["capabilities"])[name]) {
				if string(value) == "true" {
					all[name][flag] = value
				}
			}
		}
	}
	return all
}

func (w *wire) offering(capability string) (servers []*server) {
	for _, s := range w.up() {
		if s.offers(capability) {
			servers = append(servers, s)
		}
	}
	return servers
}

func (s *server) greeting() object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.welcome
}

// offers takes any server that has greeted to have tools, since some forget to say so.
func (s *server) offers(capability string) bool {
	if capability == "tools" {
		return s.greeting() != nil
	}
	return rawjson.ObjectOf(s.greeting()["capabilities"])[capability] != nil
}
