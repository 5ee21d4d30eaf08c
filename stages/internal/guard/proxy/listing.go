package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// Limits on a listing or a greeting of the proxy's own.
const (
	maxPages      = 1000
	lookUpTimeout = time.Minute
)

// Surface lists the tools for the guard, when a client calls one without having listed it.
func (s *session) Surface(ctx context.Context) (listed events.Surface, err error) {
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	var pages conn.Pages
	for range maxPages {
		result := s.askForPage(ctx, pageParams{pages.Cursor})
		if result == nil && pages.MayHaveEnded() && ctx.Err() == nil {
			return listed, nil
		}
		definitions, err := s.readPage(result)
		var next *string
		if json.Unmarshal(result["nextCursor"], &next) != nil {
			next = nil
		}
		more := pages.Add(definitions, next)
		listed.Tools = pages.Items
		if pages.Stuck {
			return listed, events.StuckCursor.With("its list of tools repeats a page and its cursor")
		}
		if err != nil || !more {
			return listed, err
		}
	}
	return listed, events.StuckCursor.With("its list of tools does not end")
}

// pageParams can hold an empty cursor, which the library's type leaves out.
type pageParams struct {
	Cursor *string `json:"cursor,omitempty"`
}

// askForPage returns nil if no result comes.
func (s *session) askForPage(ctx context.Context, params pageParams) object {
	m, _ := s.lookUp(ctx, listTools, params)
	return objectOf(m.fields["result"])
}

// lookUp makes a request of the proxy's own, and returns the server's response.
func (s *session) lookUp(ctx context.Context, method string, params any) (message, error) {
	id, answer, forget := s.lookups.open()
	defer forget()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	s.wire.Send(envelope{ID: id, Method: method, Params: params}.bytes(), giveUp)
	select {
	case m := <-answer:
		return m, nil
	case <-ctx.Done():
	}
	if len(answer) > 0 { // it came just before the end
		return <-answer, nil
	}
	return message{}, context.Cause(ctx)
}

// readPage returns the definitions in one result of tools/list, whoever asked for it.
func (s *session) readPage(result object) (definitions []json.RawMessage, err error) {
	if json.Unmarshal(result["tools"], &definitions) != nil {
		return nil, errors.New("its list of tools is not MCP")
	}
	s.listed.add(definitions)
	if s.translator.shared {
		s.noteParamHeaders(definitions)
	}
	if textOf(result["nextCursor"]) == "" {
		s.warnOfUnmatched(s.listed.take())
	}
	return definitions, nil
}

// listedTools gathers the definitions in a listing, which may come in pages.
type listedTools struct {
	mu          sync.Mutex
	definitions []json.RawMessage
}

func (t *listedTools) add(definitions []json.RawMessage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.definitions = append(t.definitions, definitions...)
}

func (t *listedTools) take() (definitions []json.RawMessage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	definitions, t.definitions = t.definitions, nil
	return definitions
}

// warnOfUnmatched points out, after the first whole listing, the rules that guard nothing.
func (p *Proxy) warnOfUnmatched(definitions []json.RawMessage) {
	p.warned.Do(func() {
		listed := surface.Read(events.Surface{Tools: definitions}, target.ControlConfig{})
		var tools []string
		for _, tool := range listed.Tools {
			tools = append(tools, tool.Name)
		}
		for _, err := range p.Policy.Unmatched(lists.Set(tools)) {
			if listed.MayHideTools() {
				cli.Notef("%v; the rule holds if that tool is behind a dispatcher or in a toolset", err)
				continue
			}
			cli.Notef("warning: %v", err)
			if problem, ok := errors.AsType[*schemas.Problem](err); ok {
				cli.Notef("hint: %s", problem.Hint)
			}
		}
	})
}
