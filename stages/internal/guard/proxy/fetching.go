package proxy

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/guard"
)

// A server may fetch what these requests name.
var fetching = []string{"resources/read", "resources/subscribe", "prompts/get"}

// admits holds a request for a resource or a prompt to the allowlist. It answers one that it does not admit.
func (s *session) admits(r *request) bool {
	if !slices.Contains(fetching, r.method) {
		return true
	}
	wanted, err := readFetch(r)
	if err != nil {
		s.reject(r.out, failure(r.message, mcp.INVALID_PARAMS, err.Error()))
		s.settle(r, nil)
		return false
	}
	decision := s.checkpoint.Check(wanted).Decide(r.life, nil)
	if decision.Outcome == guard.Allowed {
		return true
	}
	entry := Entry{Session: s.name, Decision: decision.Outcome, Why: r.method + ": " + decision.Why, Args: wanted.Args}
	if err := s.Audit.write(entry); err == nil && decision.Outcome == guard.Observed {
		return true
	}
	s.settle(r, failure(r.message, mcp.INVALID_PARAMS, "the request was not made: "+inert(decision.Why)).bytes())
	return false
}

func readFetch(r *request) (events.Call, error) {
	wanted := events.Call{Resource: cmp.Or(textOf(r.params["uri"]), r.method)}
	if raw := r.params["arguments"]; raw != nil && schemas.Unmarshal(raw, &wanted.Args) != nil {
		return wanted, errors.New("the arguments are not an object")
	}
	return wanted, r.params.spelt("uri", "arguments")
}
