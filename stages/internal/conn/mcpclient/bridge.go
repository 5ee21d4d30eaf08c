package mcpclient

import (
	"bytes"
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
)

// A bridge lets a relay that opens with initialize reach a server of either era. It turns to the stateless one if the
// server refuses initialize, or the target file names a stateless version.
//
// A relay whose own client is stateless names that version in initialize, and that era is then tried first. Its
// requests may be of that era too. Their input-required results are handed back as they are.
type bridge struct {
	Wire
	to     Receiver
	target *target.Target
	life   context.Context
	end    context.CancelFunc

	greeting atomic.Pointer[opening] // the client's initialize, until the server accepts it
	meta     atomic.Pointer[object]  // what each request must carry; nil until the bridge is in use

	discovering atomic.Bool

	waiting sync.Map // a channel for the answer to each of the bridge's own requests, by id
	cancels sync.Map // a function that ends each of the client's requests, by id
	tools   sync.Map // the listed definitions by name, since one may ask for arguments in HTTP headers

	subscriptions sync.Map // a function that ends the subscription to each resource, by URI
}

type object = rawjson.Object

// An envelope is one JSON-RPC message of any kind.
type envelope struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  mcp.MCPMethod   `json:"method,omitempty"`
	Params  object          `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

func (e envelope) bytes() []byte {
	e.JSONRPC = mcp.JSONRPC_VERSION
	return encode(e)
}

func encode(value any) json.RawMessage {
	encoded, _ := json.Marshal(value) // it was decoded from JSON, or is one of our own types
	return encoded
}

// An opening is the client's initialize, with the server's refusal if there was one.
type opening struct {
	envelope
	refusal  atomic.Pointer[[]byte]
	fallBack sync.Once
}

// Bridge opens a wire with dial, and returns one on which a server of either era answers as in the handshake era.
func Bridge(t *target.Target, to Receiver, dial func(Receiver) (Wire, error)) (_ Wire, err error) {
	b := &bridge{to: to, target: t}
	b.life, b.end = context.WithCancel(context.Background())
	if b.Wire, err = dial(b); err != nil {
		b.end()
		return nil, err
	}
	return b, nil
}

func (b *bridge) inUse() bool { return b.meta.Load() != nil }

func (b *bridge) Send(message []byte, over func(error)) {
	var m envelope
	_ = json.Unmarshal(message, &m) // the relay has parsed it
	switch {
	case b.inUse():
		b.translate(m, over)
	case m.isStateless():
		b.Wire.Send(m.withoutEra().bytes(), over)
	case m.Method != mcp.MethodInitialize:
		b.Wire.Send(message, over)
	case events.EraOf(b.target.Protocol) == events.Stateless:
		if err := b.discover(m, b.target.Timeout()); err != nil {
			over(err)
		}
	case prefersStateless(m):
		go func() {
			mayProbe := b.target.Protocol == "" && b.target.Transport != target.SSE
			if !mayProbe || b.discover(m, secondChance) != nil {
				hello := inHandshakeEra(m)
				b.shakeHands(hello, hello.bytes(), over)
			}
		}()
	default:
		b.shakeHands(m, message, over)
	}
}

func prefersStateless(hello envelope) bool {
	return string(hello.Params["protocolVersion"]) == string(encode(conn.Version(events.Stateless)))
}

func (b *bridge) shakeHands(m envelope, message []byte, over func(error)) {
	if b.life.Err() != nil { // the server has gone, and the relay has been told
		return
	}
	hello := &opening{envelope: m}
	b.greeting.Store(hello)
	b.Wire.Send(message, func(why error) {
		if b.greeting.Load() == hello {
			b.fallBack(hello)
		}
		over(why)
	})
}

// Receive keeps back the answers to the bridge's own requests, and a refusal of initialize.
func (b *bridge) Receive(message []byte) {
	hello := b.greeting.Load()
	if hello == nil && !b.mayWait() {
		b.to.Receive(message)
		return
	}
	var m envelope
	isAnswer := json.Unmarshal(message, &m) == nil && m.Method == ""
	greets := isAnswer && hello != nil && string(encode(m.ID)) == string(encode(hello.ID))
	switch {
	case isAnswer && b.deliver(m):
	case m.Method == mcp.MethodNotificationSubscriptionsAcknowledged: // each subscription is the bridge's own
	case greets && m.Error != nil:
		hello.refusal.Store(&message)
		go b.fallBack(hello)
	case greets:
		b.greeting.Store(nil)
		b.to.Receive(message)
	default:
		b.to.Receive(message)
	}
}

// mayWait reports whether the bridge may have requests of its own under way.
func (b *bridge) mayWait() bool {
	return b.inUse() || b.discovering.Load()
}

// fallBack turns to the stateless era. If the server does not offer that either, the client hears the refusal.
func (b *bridge) fallBack(hello *opening) {
	hello.fallBack.Do(func() {
		err := b.discover(hello.envelope, secondChance)
		b.greeting.CompareAndSwap(hello, nil)
		if refusal := hello.refusal.Load(); err != nil && refusal != nil {
			b.to.Receive(*refusal)
		}
	})
}

// discover answers the client's initialize with what the server says of itself in the stateless era.
func (b *bridge) discover(hello envelope, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(b.life, patience)
	defer cancel()
	b.discovering.Store(true)
	defer b.discovering.Store(false)
	meta := object{
		mcp.MetaKeyProtocolVersion:    encode(conn.Version(events.Stateless)),
		mcp.MetaKeyClientCapabilities: encode(rawjson.ObjectOf(hello.Params["capabilities"])),
	}
	if info := hello.Params["clientInfo"]; info != nil {
		meta[mcp.MetaKeyClientInfo] = info
	}
	b.setVersion(conn.Version(events.Stateless))
	answer, err := b.askServer(ctx, mcp.MethodServerDiscover, object{"_meta": encode(meta)})
	found := rawjson.ObjectOf(answer.Result)
	if err == nil && !bytes.Contains(found["supportedVersions"], meta[mcp.MetaKeyProtocolVersion]) {
		err = events.TargetUnreachable.With("it does not offer protocol %s", conn.Version(events.Stateless))
	}
	if err != nil {
		b.setVersion("")
		return err
	}
	b.meta.Store(&meta)
	b.followLists(rawjson.ObjectOf(found["capabilities"]))
	b.to.Receive(envelope{ID: hello.ID, Result: encode(welcome(hello, found))}.bytes())
	return nil
}

// welcome is the result of initialize that stands for the result of discovery.
func welcome(hello envelope, found object) object {
	var version string
	if json.Unmarshal(hello.Params["protocolVersion"], &version) != nil || !mcp.IsValidProtocolVersion(version) {
		version = conn.Version(events.Handshake)
	}
	result := object{
		"protocolVersion": encode(version),
		"capabilities":    encode(rawjson.ObjectOf(found["capabilities"])),
		"serverInfo":      encode(mcp.Implementation{Name: "server"}),
	}
	if info := rawjson.ObjectOf(found["_meta"])[mcp.MetaKeyServerInfo]; info != nil {
		result["serverInfo"] = info
	}
	if instructions := found["instructions"]; instructions != nil {
		result["instructions"] = instructions
	}
	return result
}

func (b *bridge) setVersion(version string) {
	if overHTTP, is := b.Wire.(*httpWire); is {
		overHTTP.setVersion(version)
	}
}

func (b *bridge) Agreed(version string) {
	if !b.inUse() {
		b.Wire.Agreed(version)
	}
}

func (b *bridge) Lost(why error) {
	b.to.Lost(why)
	b.end()
}

func (b *bridge) Close() {
	b.end()
	b.Wire.Close()
}
