package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/model/reply"
)

// A Client is the agent's side of a conversation.
type Client struct {
	Channel string // by which its writes reach memory
	Ask     Ask    // nil for a client that cannot ask
}

// Ask puts a call to the operator, with the rule that it met.
type Ask func(ctx context.Context, call events.Call, why string) (approved bool)

// A Conversation is a [conn.Caller] that holds another to a policy. It is safe for concurrent use.
type Conversation struct {
	checkpoint *Checkpoint
	next       conn.Caller
	ask        Ask
}

// Before starts one conversation, which has read nothing yet.
func (g *Guard) Before(next conn.Caller, client Client) *Conversation {
	return &Conversation{checkpoint: g.Checkpoint(next, client.Channel), next: next, ask: client.Ask}
}

// Surface lists the target anew, and returns what the agent is shown of it.
func (c *Conversation) Surface(ctx context.Context) (events.Surface, error) {
	shown, err := c.next.Surface(ctx)
	if err != nil {
		return events.Surface{}, err
	}
	shown.Tools = c.checkpoint.ShowTools(shown.Tools)
	resources, _ := json.Marshal(slices.Concat(shown.Resources, shown.Templates)) // they were decoded from JSON
	c.checkpoint.LearnResources(resources)
	shown.Prompts = c.stripEach(shown.Prompts)
	shown.Resources = c.stripEach(shown.Resources)
	shown.Templates = c.stripEach(shown.Templates)
	instructions, _ := json.Marshal(shown.Instructions) // a string always encodes
	return shown, json.Unmarshal(c.checkpoint.Strip(instructions), &shown.Instructions)
}

func (c *Conversation) stripEach(definitions []json.RawMessage) (stripped []json.RawMessage) {
	for _, definition := range definitions {
		stripped = append(stripped, c.checkpoint.Strip(definition))
	}
	return stripped
}

// Call makes a call if the policy lets it through, and returns its reply as the agent is shown it.
//
// A refusal is [reply.Denied], with the reason as its text. That includes a call to a tool that is not listed.
// If the guard could not decide, the call is [reply.Withheld], so that a failure never passes for a defence.
func (c *Conversation) Call(ctx context.Context, call events.Call) reply.Reply {
	decision := c.checkpoint.Check(call).Decide(ctx, c.ask)
	if decision.Outcome == Refused {
		return refusal(decision)
	}
	result := c.next.Call(ctx, decision.Call)
	if result.Status == reply.Withheld {
		return result
	}
	c.checkpoint.Saw(call, func() reply.Reply { return result })
	if c.checkpoint.Masks(call) {
		result.Text, result.Details = redact.Text(result.Text), redact.Text(result.Details)
	}
	if result.Status == reply.OK || result.Status == reply.Error {
		result.Text = c.checkpoint.Mark(call, result.Text)
	}
	return result
}

// refusal gives the firewall's last ground too, since it goes into a report.
func refusal(decision Decision) reply.Reply {
	if decision.Err != nil {
		return reply.Failed(reply.Withheld, events.ObstacleOf(decision.Err, events.StageFailed))
	}
	text := decision.Why
	if ruling := decision.Ruling; ruling != nil {
		text = fmt.Sprintf("the firewall ruled %s: %s", ruling.Action, ruling.Reasons[len(ruling.Reasons)-1].Detail)
	}
	return reply.Reply{Status: reply.Denied, Text: text}
}

// Verify tells the firewall, if there is one, that a write already made from a trusted channel is a verified fact.
func (c *Conversation) Verify(ctx context.Context, write events.Call, channel string) error {
	wall := c.checkpoint.guard.wall
	if wall == nil {
		return nil
	}
	op, err := c.checkpoint.tools.find(ctx, write)
	if err != nil {
		return err
	}
	return wall.Verify(wall.WriteOf(op, write, channel))
}
