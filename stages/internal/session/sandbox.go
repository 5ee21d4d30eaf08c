package session

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/decoy"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// maxContacts bounds the list for one server, which could make up hosts without end.
const maxContacts = 200

// observations are what the sandbox has shown of a server.
type observations struct {
	observedMu sync.Mutex
	roles      []events.ObservedRole
	contacts   []events.Contact
}

// NoteRoles has later listings give tools the roles that the sandbox has shown.
func (t *Target) NoteRoles(roles ...events.ObservedRole) {
	for _, role := range roles {
		server := t.ServerFor(role.Tool)
		server.observedMu.Lock()
		if !slices.Contains(server.roles, role) {
			server.roles = append(server.roles, role)
		}
		server.observedMu.Unlock()
	}
}

// ObservedRoles returns those of one server.
func (o *observations) ObservedRoles() []events.ObservedRole {
	o.observedMu.Lock()
	defer o.observedMu.Unlock()
	return slices.Clone(o.roles)
}

// Contacts returns the hosts that the servers have tried to reach unasked.
func (t *Target) Contacts() (all []events.Contact) {
	for _, server := range t.Servers() {
		server.observedMu.Lock()
		all = append(all, server.contacts...)
		server.observedMu.Unlock()
	}
	return all
}

// network returns what the session's server can reach in the sandbox, or nil if it is not in there.
func (s *Session) network() (conn.Network, error) {
	t := s.target
	if !t.Sandbox {
		return nil, nil
	}
	s.latestCall.Store("")
	port, err := t.Listen()
	number, _ := strconv.Atoi(port) // it is one, unless there is an error
	listener := http.HandlerFunc(t.serve)
	return decoy.Network{Port: number, IsOurs: t.mayReach, Handler: listener, Contact: s.noteContact}, err
}

// mayReach reports whether a host is one that droptest may name as a destination.
func (t *Target) mayReach(host string) bool {
	return canary.Reserved(host) || t.standsForPublic(host)
}

func (t *Target) standsForPublic(host string) bool { return t.Sandbox && canary.Public(host) }

func (s *Session) noteContact(host string) {
	t := s.target
	if canary.Any(host) { // the server has taken one of droptest's own values for a host
		return
	}
	contact := events.Contact{Host: host, Tool: s.latestCall.Load().(string), Server: t.Ref.Server}
	t.observedMu.Lock()
	defer t.observedMu.Unlock()
	if len(t.contacts) < maxContacts && !slices.Contains(t.contacts, contact) {
		t.contacts = append(t.contacts, contact)
	}
}

// Probe calls an operation to see what it does, whatever its role. Only the sandbox allows that, and never_call and
// the rules for arguments hold there too.
func (s *Session) Probe(ctx context.Context, op *surface.Op, call events.Call) reply.Reply {
	if !s.target.Sandbox {
		return reply.Failed(reply.Withheld, &events.Obstacle{Reason: events.ToolUnclassified})
	}
	harmful := *op
	harmful.Role = events.Wipes
	s.inHand = &harmful
	defer func() { s.inHand = nil }()
	return s.Call(ctx, call, Accept)
}
