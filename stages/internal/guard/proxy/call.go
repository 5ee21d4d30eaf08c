package proxy

import (
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/guard"
)

// call puts a tools/call to the guard. One that needs no listing and no approval is relayed before call returns,
// so such calls keep their order; the others wait without holding anything up.
func (s *session) call(r *request) {
	var err error
	if r.reads, err = readCall(r.params); err != nil {
		s.reject(r.out, failure(r.message, mcp.INVALID_PARAMS, err.Error()))
		s.settle(r, nil)
		return
	}
	if check := s.checkpoint.Check(r.reads); check.Waits() {
		go s.decide(r, check)
	} else {
		s.decide(r, check)
	}
}

func readCall(params object) (events.Call, error) {
	call := events.Call{Tool: textOf(params["name"])}
	if call.Tool == "" {
		return call, errors.New("the call names no tool")
	}
	if raw := params["arguments"]; raw != nil && schemas.Unmarshal(raw, &call.Args) != nil {
		return call, errors.New("the arguments are not an object")
	}
	return call, params.spelt("name", "arguments")
}

// decide logs the guard's decision, and only then acts on it.
func (s *session) decide(r *request, check guard.Check) {
	var answer Answer
	decision := check.Decide(r.life, func(_ context.Context, _ events.Call, why string) bool {
		answer = s.ask(r, why)
		return answer == Yes
	})
	if decision.Screened && decision.Err != nil {
		cli.Notef("refused a write, because the firewall failed: %v", decision.Err)
	}
	if err := s.Audit.write(s.entryFor(r.reads, decision, answer)); err != nil {
		cli.Notef("refused a call, because the audit log cannot be written: %v", err)
		s.refuse(r, "the audit log cannot be written")
		return
	}
	if decision.Outcome == guard.Refused {
		s.refuse(r, decision.Why+excuses[answer])
		return
	}
	if decision.Stamped {
		r.setParam("arguments", decision.Call.Args)
	}
	s.relay(r)
}

func (s *session) entryFor(call events.Call, decision guard.Decision, answer Answer) Entry {
	entry := Entry{Session: s.name, Tool: call.Tool, Decision: decision.Outcome, Why: decision.Why, Answer: answer}
	if decision.Outcome != guard.Allowed {
		entry.Args = call.Args
	}
	if decision.Screened {
		entry.Channel, entry.Ruling = s.channel, decision.Ruling
	}
	return entry
}

func (s *session) refuse(r *request, why string) {
	result := mcp.NewToolResultError(signature + "the call was not made: " + inert(why) + ".")
	s.settle(r, envelope{ID: r.fields["id"], Result: result}.bytes())
}

// reject answers a message that cannot be relayed.
func (s *session) reject(out outlet, answer envelope) {
	s.Audit.rejected(s.name, answer)
	out.send(answer.bytes())
}
