package mcpclient

import (
	"context"
	"encoding/json"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/conn"
)

// Limits on one listing, far above any real server's.
const (
	maxPages     = 1000
	maxListItems = 10_000
	maxListBytes = 8 << 20
)

// A pageRequest asks the library for one page of a list.
type pageRequest func(context.Context) error

// cursorKey is the context key of the page's cursor, which the link adds because the library leaves out an empty one.
type cursorKey struct{}

// withCursor returns the parameters of a request with the context's cursor among them, if it has one.
func withCursor(ctx context.Context, params any) any {
	cursor, _ := ctx.Value(cursorKey{}).(*string)
	if cursor == nil {
		return params
	}
	var fields map[string]any
	encoded, _ := json.Marshal(params) // the library's own, which are an object
	if json.Unmarshal(encoded, &fields) != nil || fields == nil {
		fields = map[string]any{}
	}
	fields["cursor"] = *cursor
	return fields
}

// Surface lists all that the target tells an agent about itself.
func (c *Conn) Surface(ctx context.Context) (s events.Surface, err error) {
	s = events.Surface{
		Server:       c.hello.ServerInfo.Name,
		Version:      c.hello.ServerInfo.Version,
		Instructions: c.hello.Instructions,
	}
	offers := c.hello.Capabilities
	s.Tools, err = c.list(ctx, "tools", offers.Tools != nil, pages(c.client.ListToolsByPage))
	c.noteTasks(s.Tools)
	if err == nil && offers.Prompts != nil {
		s.Prompts, err = c.list(ctx, "prompts", false, pages(c.client.ListPromptsByPage))
	}
	if err == nil && offers.Resources != nil {
		s.Resources, err = c.list(ctx, "resources", false, pages(c.client.ListResourcesByPage))
	}
	if err == nil && offers.Resources != nil {
		s.Templates, err = c.list(ctx, "resourceTemplates", false, pages(c.client.ListResourceTemplatesByPage))
	}
	return s, err
}

// pages adapts one of the library's list methods, whose requests differ only in their type's name.
func pages[Request, Result any](list func(context.Context, Request) (Result, error)) pageRequest {
	return func(ctx context.Context) error { return errorOf(list(ctx, *new(Request))) }
}

// list gathers the raw items under key from every page. Unless the list is required, a server that answers
// the first request with an error has none.
func (c *Conn) list(ctx context.Context, key string, required bool, request pageRequest) ([]json.RawMessage, error) {
	gathered, size := conn.Pages{Items: []json.RawMessage{}}, 0
	for n := range maxPages {
		page, cancel := context.WithTimeout(context.WithValue(ctx, cursorKey{}, gathered.Cursor), c.timeout)
		raw, err := c.exchange(page, request)
		cancel()
		isOptional := !required && n == 0
		switch {
		case err != nil:
			return nil, err
		case raw.Error == nil:
		case isOptional, gathered.MayHaveEnded():
			return gathered.Items, nil
		default:
			return nil, events.BadReply.With("listing %s: %s", key, raw.Error.Message)
		}
		items, next, err := parsePage(raw.Result, key)
		if err != nil {
			return nil, err
		}
		more := gathered.Add(items, next)
		size += len(raw.Result)
		switch {
		case len(gathered.Items) > maxListItems || size > maxListBytes:
			const tooLong = "the list of %s is over the limit of %d items or 8 MiB"
			return unfinished(key, gathered, events.BadReply.With(tooLong, key, maxListItems))
		case gathered.Stuck:
			return unfinished(key, gathered, events.StuckCursor.With("the list of %s repeats a page and its cursor", key))
		case !more:
			return gathered.Items, nil
		}
	}
	const endless = "the list of %s is over the limit of %d pages"
	return unfinished(key, gathered, events.StuckCursor.With(endless, key, maxPages))
}

// unfinished refuses part of a list, unless it is of resources: those are data, of which there may be any amount.
func unfinished(key string, gathered conn.Pages, why *events.Obstacle) ([]json.RawMessage, error) {
	if key == "resources" {
		return gathered.Items, nil
	}
	return nil, why
}

func parsePage(raw json.RawMessage, key string) (items []json.RawMessage, next *string, err error) {
	var fields map[string]json.RawMessage
	malformed := func(key string, into any) bool { return fields[key] != nil && json.Unmarshal(fields[key], into) != nil }
	if json.Unmarshal(raw, &fields) != nil || malformed(key, &items) {
		return nil, nil, events.BadReply.With("the list of %s is not MCP", key)
	}
	if malformed("nextCursor", &next) {
		return nil, nil, events.BadReply.With("the list of %s goes on, with a cursor that is not MCP", key)
	}
	return items, next, nil
}
