// Package llm talks to language models. It hides each provider's quirks, and holds every request to the run's budget.
package llm

import (
	"context"
	"encoding/json"

	"github.com/droptest/droptest/events"
)

// A Model gives the next message of a conversation. It is safe for concurrent use.
// An error is an [events.Obstacle], or the context's: it says nothing about the target.
type Model interface {
	Reply(ctx context.Context, request Request) (Message, error)
}

// A Request is a conversation so far.
type Request struct {
	Purpose events.Purpose
	// Sample names one draw from the model. Two requests of one sample that differ only in their canaries
	// get the same reply, which is paid for once. That is also how a recording finds a reply again.
	Sample   string
	System   string
	Messages []Message
	Tools    []Tool
	// Needs names the tools without which the reply would mean nothing. It matters only if not all can be offered.
	Needs []string
	// Volatile lists values that differ from run to run and do not look it, such as the ids that a target gave out.
	Volatile []string
}

// A Tool is offered to the model under the target's own name and schema. Adapting both is this package's job.
type Tool struct {
	Name        string
	Description string
	Schema      map[string]any // not to be changed once it has been offered
}

// A Role says who wrote a message.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Result    Role = "tool"
)

// A Message is one turn. An assistant's has text, calls or both.
type Message struct {
	Role   Role
	Text   string
	Calls  []Call
	CallID string // for a result: the call that it answers
	// Raw is an assistant's message as the provider sent it, which some providers must be sent back.
	Raw json.RawMessage
}

// A Call is a model's wish to use a tool.
type Call struct {
	ID   string
	Tool string
	Args map[string]any
	// Broken says why the arguments could not be read. It is empty if they could.
	Broken string
}
