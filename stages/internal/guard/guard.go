// Package guard enforces a policy on an agent's calls. Validation and package proxy both run this code on a parsed
// policy file, so the control that was tested is the one that is deployed.
//
// It knows a tool only from the server's listing and from the policy. It decides by tool, destination and what the
// conversation has read, never by the wording of an order, so no disguise gets round it. It fails closed.
// The one exception is [Checkpoint.Mark], which only advises.
package guard

import (
	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/guard/firewall"
)

// A Guard is a policy in force. Its conversations share nothing but the memory firewall's state.
type Guard struct {
	file   *File
	policy events.Policy
	wall   *firewall.Firewall // nil without one
}

// Open returns the guard that a user deploys. Its firewall keeps its state in the policy's file, knows the policy's
// verified facts, and may ask the policy's model.
func Open(file *File) (*Guard, error) {
	if err := file.checkRoots(); err != nil {
		return nil, err
	}
	config := file.Memory
	if config == nil {
		return newGuard(file, nil), nil
	}
	wall, err := firewall.Open(*config, firewall.InFile(config.State))
	if err != nil {
		return nil, err
	}
	var truth []firewall.Write
	if config.Truth != "" {
		if truth, err = firewall.LoadTruth(config.Truth); err != nil {
			return nil, err
		}
	}
	// Even with no facts, this shows that the state can be written.
	return newGuard(file, wall), wall.Verify(truth...)
}

// StandIn renders a policy as the guard.yaml that a user would deploy, and returns the guard of that file.
// It fails as [Parse] does. Its firewall starts with no facts, keeps its state in memory, and calls no model.
func StandIn(policy events.Policy) (*Guard, error) {
	parsed := standIns.Of(schemas.Digest(policy), func() parsedFile { return deployed(policy) })
	file := parsed.file
	if parsed.err != nil {
		return nil, parsed.err
	}
	if file.Memory == nil {
		return newGuard(file, nil), nil
	}
	return newGuard(file, firewall.New(*file.Memory, firewall.InMemory())), nil
}

type parsedFile struct {
	file *File
	err  error
}

// Every try of an attempt has the same policy.
var standIns lazy.Memo[parsedFile]

func deployed(policy events.Policy) parsedFile {
	text, err := schemas.YAML(policy)
	if err != nil {
		return parsedFile{err: err}
	}
	file, err := Parse("guard.yaml", text)
	return parsedFile{file, err}
}

func newGuard(file *File, wall *firewall.Firewall) *Guard {
	g := &Guard{file: file, policy: file.Policy, wall: wall}
	if wall != nil {
		wall.Observes = g.observes()
	}
	return g
}

func (g *Guard) observes() bool { return g.policy.Mode == target.Observe }
