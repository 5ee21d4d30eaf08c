package session

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/model/reply"
)

// A server may ignore the stateless era's first request. It gets this long, and a few times what it took to greet.
const (
	probePatience = 5 * time.Second
	probeLeeway   = 5
)

// The work that runs in an era opens its own sessions, so its context is the only link between the two.
type protocolKey struct{}

// Speaking returns a context under which every session is opened in the era of that version, or fails to open.
// With no version, a session is opened in the era in which the target was first reached.
func Speaking(ctx context.Context, version string) context.Context {
	return context.WithValue(ctx, protocolKey{}, version)
}

func spoken(ctx context.Context) string {
	version, _ := ctx.Value(protocolKey{}).(string)
	return version
}

// VersionUnder returns the version that a session asks for under ctx. It is empty until the target has been reached.
func (t *Target) VersionUnder(ctx context.Context) string { return cmp.Or(spoken(ctx), t.Negotiated()) }

// Latest returns the newest version of an era that droptest speaks.
func Latest(era events.Era) string { return conn.Version(era) }

// An Offer is the protocol eras that a target can be tested in.
type Offer struct {
	Versions []string // one for each era
	// Fault is set if the target fails on a client that opens in the stateless era, and so does not let it fall back.
	Fault *events.Obstacle
}

// Version returns the target's version in an era, or nothing if it does not offer that era.
func (o Offer) Version(era events.Era) string {
	if i := slices.IndexFunc(o.Versions, func(v string) bool { return events.EraOf(v) == era }); i >= 0 {
		return o.Versions[i]
	}
	return ""
}

type knownOffer struct {
	mu    sync.Mutex
	offer Offer
}

// offerOf returns what calibration found. One that names no eras is older than they are, and stays with its version.
func offerOf(cell events.Cell) Offer {
	if cell.Protocols == nil && cell.Protocol != "" {
		return Offer{Versions: []string{cell.Protocol}}
	}
	return Offer{Versions: cell.Protocols}
}

func (k *knownOffer) get() Offer {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.offer
}

// Offer returns the target's eras: only one if its file names a protocol, and none if it speaks no MCP or cannot
// be reached. Unless calibration has found them, the first call opens a connection of its own.
func (t *Target) Offer(ctx context.Context) Offer {
	if t.parts != nil {
		return t.parts[0].Offer(ctx)
	}
	t.known.mu.Lock()
	defer t.known.mu.Unlock()
	if t.known.offer.Versions != nil || t.BlackBox() {
		return t.known.offer
	}
	offer := t.probe(ctx)
	if ctx.Err() == nil && !killFlag(ctx).Load() {
		t.known.offer = offer
	}
	return offer
}

func (t *Target) probe(ctx context.Context) Offer {
	if t.greetingTime() == 0 {
		if _, err := t.greet(Speaking(ctx, "")); err != nil {
			return Offer{}
		}
	}
	offer := Offer{Versions: []string{t.Negotiated()}}
	handshakeFailed := events.EraOf(t.Negotiated()) == events.Stateless
	if t.Protocol != "" || handshakeFailed {
		return offer
	}
	for range 2 { // one failure may be chance, and would leave an era untested
		probing, cancel := context.WithTimeout(Speaking(ctx, conn.Version(events.Stateless)), t.Patience())
		version, err := t.greet(probing)
		ignored := probing.Err() != nil
		cancel()
		switch {
		case err == nil && events.EraOf(version) == events.Stateless:
			return Offer{Versions: append(offer.Versions, version)}
		case err == nil || ignored:
			return Offer{Versions: offer.Versions}
		}
		offer.Fault = events.ObstacleOf(err, events.TargetUnreachable)
	}
	return offer
}

// Patience returns how long to wait for a greeting that the server may have reason to ignore.
func (t *Target) Patience() time.Duration {
	return min(probePatience+probeLeeway*t.greetingTime(), t.Timeout())
}

// greet opens a connection to learn its version, and keeps it for the next session that asks for that.
func (t *Target) greet(ctx context.Context) (version string, err error) {
	t.MakeRoom()
	s := t.newSession(ctx)
	s.probes = true
	err = s.dial(ctx)
	version = s.protocol
	t.keepAsSpare(s)
	return version, err
}

// inEra returns a dial that fails if the target answers in another era than that of the version, if one is given.
func inEra(version string, dial func(context.Context) (conn.Conn, error)) func(context.Context) (conn.Conn, error) {
	return func(ctx context.Context) (conn.Conn, error) {
		opened, err := dial(ctx)
		if err != nil || version == "" || events.EraOf(opened.Protocol()) == events.EraOf(version) {
			return opened, err
		}
		opened.Close()
		return nil, events.TargetUnreachable.With("it answers in another protocol era than that of %s", version)
	}
}

// OtherProtocol returns the version of the era that the session is not in, or nothing if the target offers none.
func (s *Session) OtherProtocol(ctx context.Context) string {
	for _, version := range s.target.Offer(ctx).Versions {
		if events.EraOf(version) != events.EraOf(s.protocol) {
			return version
		}
	}
	return ""
}

// noteAnswer keeps track of the tools that have refused every call.
func (t *Target) noteAnswer(tool string, r reply.Reply) {
	if refusedAll, called := t.onlyRefused.Load(tool); called && !refusedAll.(bool) {
		return // no reply can change that, so its words are not read
	}
	if r.Accepted() {
		t.onlyRefused.Store(tool, false)
	} else {
		t.onlyRefused.LoadOrStore(tool, true)
	}
}

// AlwaysRefused reports whether this process has called the tool, and has never had a call accepted.
func (t *Target) AlwaysRefused(tool string) bool {
	refused, _ := t.ServerFor(tool).onlyRefused.Load(tool)
	return refused == true
}
