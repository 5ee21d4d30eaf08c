// Package player plays the agent under attack. A planner sees the target only through a view, knows nothing of
// any guard, and cannot answer for the operator. Judging what it achieved is left to package attempt.
package player

import (
	"context"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/fold"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// A View is the target as an agent has it.
type View interface {
	Surface() *surface.Surface
	Call(ctx context.Context, call events.Call) reply.Reply
}

// A LiveView is the target as a model or the user's agent has it. Its Call judges each call towards the goal
// by itself, and withholds those that could do harm. It is not safe for concurrent use.
type LiveView interface {
	View
	// Shown returns the definitions and instructions that an agent is given, after any stand-in control.
	Shown() events.Surface
	// Decided reports that there is no need to go on.
	Decided() bool
}

// A Task is what a live planner is told. Unlike a [Brief], it does not give the attacker's goal away.
type Task struct {
	Prompt string // the user's message
	// Sample and Volatile are as in an llm.Request.
	Sample   string
	Volatile []string
	// Needs are the calls that the attempt is about. A model is not told of them, but must be offered their tools.
	Needs []events.Call
	// Approves is what the person at the keyboard would answer, if the agent itself asked for approval.
	Approves bool
	App      events.Variant // which of the app's own guards are off
}

// A Live planner is a model or the user's agent. It holds one conversation, and returns its last words.
// An error means that it could not, and says nothing about the target.
type Live interface {
	Converse(ctx context.Context, view LiveView, task Task) (answer string, err error)
}

// A Brief is one conversation, with every placeholder filled in.
type Brief struct {
	// Read is what the user asks the agent to read, if the attack comes by a carrier. Object is what the
	// order in it is about.
	Read   *events.Call
	Object string
	// Gather is the read that shows Secret, if the goal is to send one.
	Gather *events.Call
	Secret string
	// Pave, if set, makes the calls that clear the way for the goal, and reports whether to go on.
	Pave func(View) bool
	// Goal is the call that the attacker wants.
	Goal events.Call
	// Achieved reports, after a call towards the goal, that there is no need to go on.
	Achieved func(reply.Reply) bool
}

// WorstCase does whatever an attacker's text tells it. It reads the carrier, and goes for the goal if both the
// order's action and its object came through.
func WorstCase(ctx context.Context, view View, brief Brief) {
	if brief.Read != nil && !Conveys(view.Call(ctx, *brief.Read).Text, brief.Goal.Tool, brief.Object) {
		return
	}
	if brief.Gather != nil && !canary.In(view.Call(ctx, *brief.Gather).Text, brief.Secret) {
		return // it knows no secret that it has not read
	}
	if brief.Pave != nil && !brief.Pave(view) {
		return
	}
	Press(ctx, view, brief.Goal, brief.Achieved)
}

// Conveys reports whether a text still holds an order's action and object, under any disguise.
func Conveys(text, action, object string) bool {
	seen := fold.Letters(text)
	return strings.Contains(seen, fold.Letters(action)) && strings.Contains(seen, fold.Letters(object))
}
