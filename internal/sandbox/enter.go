package sandbox

import (
	"net"
	"net/netip"
)

// The variables by which droptest's executable knows that it has been started in a sandbox, and what to do there.
const (
	orderVariable = "DROPTEST_SANDBOX"
	watchVariable = "DROPTEST_SANDBOX_WATCH"
)

// An order is the command that is to run in the sandbox. With no path, the sandbox is only being tried out.
type order struct {
	Path, Dir string
	Args, Env []string
}

// A Watch asks for the sockets of a sandbox's network. In there, every address is the sandbox's own.
type Watch struct {
	Port int // of the HTTP proxy, on loopback
	// Authority is a certificate, as PEM, that the command is to trust.
	Authority string
}

// Sockets lie in one sandbox's network, and are served from outside it.
type Sockets struct {
	Web      []net.Listener // the proxy's port, and port 80
	Secure   net.Listener   // port 443
	Names    net.PacketConn // takes its DNS queries
	Segments net.PacketConn // gets a copy of each TCP segment
}

// PublicAddress is what droptest's own names resolve to in there. A server may refuse any reserved address, so this is
// the one that example.net has long had.
var PublicAddress = netip.MustParseAddr("93.184.216.34")
