// Package proxy puts a guard between an MCP client and a server. It is a transport: every decision is package guard's.
//
// It relays raw JSON-RPC, ids included, and reads only what the guard needs: calls, listings and the handshake.
// A session speaks the handshake era, and a translator stands between it and a stateless client.
// Its own requests carry random ids, which neither side can guess or clash with. It calls no tool of its own accord.
package proxy

import (
	"context"
	"sync"
	"time"

	"github.com/droptest/droptest/stages/internal/conn/mcpclient"
	"github.com/droptest/droptest/stages/internal/guard"
)

// A Proxy holds what all sessions share.
type Proxy struct {
	Guard    *guard.Guard
	Policy   *guard.File // the guard's, for warnings about its rules
	Dial     func(context.Context, mcpclient.Receiver) (mcpclient.Wire, error)
	Audit    *Audit
	Channels Channels
	Patience time.Duration // for an approval

	HandshakeOnly bool // stateless clients are told to open with initialize

	warned sync.Once
}
