package mcpclient

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/internal/rawjson"
)

// followLists subscribes to changes in each list for which a stateless server announces them.
func (b *bridge) followLists(capabilities object) {
	filter := object{}
	for _, list := range []string{"tools", "prompts", "resources"} {
		if string(rawjson.ObjectOf(capabilities[list])["listChanged"]) == "true" {
			filter[list+"ListChanged"] = encode(true)
		}
	}
	if len(filter) > 0 {
		go b.listen(b.life, filter)
	}
}

// subscribe stands in for resources/subscribe and resources/unsubscribe, which the stateless era lacks.
func (b *bridge) subscribe(m envelope) {
	uri := m.Params["uri"]
	if stop, listens := b.subscriptions.LoadAndDelete(string(uri)); listens {
		stop.(context.CancelFunc)()
	}
	if m.Method == mcp.MethodResourcesSubscribe {
		ctx, stop := context.WithCancel(b.life)
		b.subscriptions.Store(string(uri), stop)
		go b.listen(ctx, object{"resourceSubscriptions": encode([]json.RawMessage{uri})})
	}
	b.to.Receive(envelope{ID: m.ID, Result: encode(object{})}.bytes())
}

// listen keeps a subscription open until ctx ends, or the server refuses it. Its news comes by Receive.
func (b *bridge) listen(ctx context.Context, filter object) {
	params := object{"_meta": encode(b.meta.Load()), "notifications": encode(filter)}
	for {
		answer, _ := b.askServer(ctx, mcp.MethodSubscriptionsListen, params) // a broken stream is opened again
		if answer.Error != nil || !pause(ctx, streamPause) {
			return
		}
	}
}
