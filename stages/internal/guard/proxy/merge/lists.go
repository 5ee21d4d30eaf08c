package merge

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/yosida95/uritemplate/v3"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

const maxPages = 1000

// lists has, for each method that lists, the capability that it belongs to and the field of its result.
var lists = map[mcp.MCPMethod]struct{ capability, field string }{
	mcp.MethodToolsList:              {"tools", "tools"},
	mcp.MethodPromptsList:            {"prompts", "prompts"},
	mcp.MethodResourcesList:          {"resources", "resources"},
	mcp.MethodResourcesTemplatesList: {"resources", "resourceTemplates"},
}

// list answers with every server's whole list, on one page.
func (w *wire) list(m message) {
	w.answer(m, map[string][]json.RawMessage{lists[m.Method].field: w.gather(m.Method)})
}

func (w *wire) gather(method mcp.MCPMethod) []json.RawMessage {
	servers := w.offering(lists[method].capability)
	found := make([][]json.RawMessage, len(servers))
	each(servers, func(s *server) {
		items, err := s.list(method)
		isOptional := method == mcp.MethodResourcesTemplatesList
		if err != nil && !isOptional {
			cli.Notef("warning: %s failed on server %s: %v", method, s.Name, err)
		}
		found[slices.Index(servers, s)] = s.publish(method, items)
	})
	return append([]json.RawMessage{}, slices.Concat(found...)...)
}

func (s *server) list(method mcp.MCPMethod) ([]json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(s.life, s.Timeout)
	defer cancel()
	var pages conn.Pages
	for range maxPages {
		params := object{}
		if pages.Cursor != nil {
			params["cursor"] = rawjson.Encode(pages.Cursor)
		}
		result, err := s.ask(ctx, method, params)
		if err != nil && pages.MayHaveEnded() {
			return pages.Items, nil
		}
		var items []json.RawMessage
		if err == nil {
			err = json.Unmarshal(result[lists[method].field], &items)
		}
		var next *string
		if json.Unmarshal(result["nextCursor"], &next) != nil {
			next = nil
		}
		switch more := err == nil && pages.Add(items, next); {
		case pages.Stuck:
			return pages.Items, errors.New("the list repeats a page and its cursor")
		case !more:
			return pages.Items, err
		}
	}
	return pages.Items, errors.New("the list does not end")
}

// publish returns a server's definitions as the client is to see them, and keeps those of its resources.
func (s *server) publish(method mcp.MCPMethod, items []json.RawMessage) (shown []json.RawMessage) {
	if lists[method].capability != "resources" {
		return surface.FromServer(s.Name, items)
	}
	for _, item := range items {
		shown = append(shown, surface.Marked(s.Name, item))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.resources == nil {
		s.resources = map[mcp.MCPMethod][]json.RawMessage{}
	}
	s.resources[method] = items
	return shown
}

// holderOf returns the server that has a resource, or nil. No other is told of the URI.
func (w *wire) holderOf(uri string) *server {
	servers := w.offering("resources")
	if len(servers) == 1 {
		return servers[0]
	}
	if s := firstWith(servers, uri, isListed); s != nil {
		return s
	}
	w.gather(mcp.MethodResourcesList) // the client may know of it from a tool's reply
	w.gather(mcp.MethodResourcesTemplatesList)
	for _, fits := range []fit{isListed, fitsTemplate, sharesScheme} {
		if s := firstWith(servers, uri, fits); s != nil {
			return s
		}
	}
	return nil
}

// A fit reports whether a URI is one that a listed resource or template stands for.
type fit func(uri, listed string) bool

func isListed(uri, listed string) bool { return uri == listed }

func fitsTemplate(uri, listed string) bool {
	template, err := uritemplate.New(listed)
	return err == nil && template.Regexp().MatchString(uri)
}

func sharesScheme(uri, listed string) bool {
	scheme, _, _ := strings.Cut(uri, ":")
	return strings.HasPrefix(listed, scheme+":")
}

func firstWith(servers []*server, uri string, fits fit) *server {
	for _, s := range servers {
		if slices.ContainsFunc(s.addresses(), func(listed string) bool { return fits(uri, listed) }) {
			return s
		}
	}
	return nil
}

// addresses returns the URIs and templates that the server listed last.
func (s *server) addresses() (all []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, items := range s.resources {
		for _, item := range items {
			fields := rawjson.ObjectOf(item)
			all = append(all, fields.Text("uri")+fields.Text("uriTemplate"))
		}
	}
	return all
}
