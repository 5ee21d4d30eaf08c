package guard

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// A Lister lists a server's tools, for a call to one that the agent was never shown.
// With an error it may return those that it got.
type Lister interface {
	Surface(ctx context.Context) (events.Surface, error)
}

// A toolIndex holds a server's tools as they were last listed.
type toolIndex struct {
	server Lister
	pages  sync.Map // the listing that each tool came in, by name

	// What is known of dispatchers outlasts a listing, since a reply may come after the tools have changed.
	dispatchers, catalogues sync.Map // by name
	hidden                  sync.Map // the catalogue's reply that defined each tool, by name
}

func keys(m *sync.Map) (names []string) {
	for name := range m.Range {
		names = append(names, name.(string))
	}
	return names
}

// readTools takes no account of a target file, which a deployed guard does not have.
func readTools(definitions ...json.RawMessage) *surface.Surface {
	return surface.Read(events.Surface{Tools: definitions}, target.ControlConfig{})
}

// A listing is a list of tools, or one page of it, as it was read. Every session that gets the same shares it.
type listing struct {
	*surface.Surface
	dispatchers map[string]*surface.Dispatcher
	catalogues  []string
}

var latestListing atomic.Pointer[listing]

func readListing(definitions []json.RawMessage) *listing {
	if latest := latestListing.Load(); latest != nil && reflect.DeepEqual(latest.Raw.Tools, definitions) {
		return latest
	}
	page := &listing{Surface: readTools(slices.Clone(definitions)...), dispatchers: map[string]*surface.Dispatcher{}}
	for _, tool := range page.Tools {
		ops := page.OpsOf(tool.Name)
		if d := tool.Dispatcher(); d != nil {
			page.dispatchers[tool.Name] = d
		} else if len(ops) == 1 && ops[0].Role == events.Reads && tool.SpeaksOfTools() {
			page.catalogues = append(page.catalogues, tool.Name)
		}
	}
	latestListing.Store(page)
	return page
}

func (t *toolIndex) learn(definitions []json.RawMessage) *surface.Surface {
	page := readListing(definitions)
	for _, tool := range page.Tools {
		t.pages.Store(tool.Name, page.Surface)
	}
	for name, d := range page.dispatchers {
		t.dispatchers.Store(name, d)
	}
	for _, name := range page.catalogues {
		t.catalogues.Store(name, true)
	}
	return page.Surface
}

// known returns nil for a tool that has not been listed.
func (t *toolIndex) known(call events.Call) *surface.Op {
	page, listed := t.pages.Load(call.Tool)
	if !listed {
		return nil
	}
	return page.(*surface.Surface).OpFor(call)
}

// find lists the tools if need be. It returns nil if there is no such tool.
func (t *toolIndex) find(ctx context.Context, call events.Call) (*surface.Op, error) {
	if op := t.known(call); op != nil {
		return op, nil
	}
	listed, err := t.server.Surface(ctx)
	if op := t.learn(listed.Tools).OpFor(call); op != nil {
		return op, nil
	}
	return nil, err
}

// ToolsChanged makes the checkpoint list the tools again before it decides another call.
func (c *Checkpoint) ToolsChanged() { c.tools.pages.Clear() }
