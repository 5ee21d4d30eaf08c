package guard

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/mcpclient"
	"github.com/droptest/droptest/stages/internal/guard"
	"github.com/droptest/droptest/stages/internal/guard/firewall"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// heldFlags are the operator's commands on the claims that the firewall holds.
type heldFlags struct {
	Held    bool     `group:"Held claims" help:"List them, and serve nothing."`
	JSON    bool     `group:"Held claims" help:"List them as JSON."`
	Approve []string `group:"Held claims" placeholder:"ID" help:"Store this one on the server, and take it as verified."`
	Drop    []string `group:"Held claims" placeholder:"ID" help:"Discard this one as false."`
}

func (f heldFlags) given() bool { return f.Held || f.JSON || len(f.Approve)+len(f.Drop) > 0 }

func (f heldFlags) run(ctx context.Context, policy *guard.File, server target.Ref) error {
	if policy.Memory == nil {
		hint := "add `memory:`, as docs/memory.md#the-firewall shows"
		return policy.Problem("", hint, "the policy has no memory firewall, and so holds nothing")
	}
	wall := firewall.New(*policy.Memory, firewall.InFile(policy.Memory.State))
	byID, err := f.named(wall)
	if err != nil {
		return err
	}
	for _, id := range f.Approve {
		if err := store(ctx, server, byID[id]); err != nil {
			return err
		}
		if err := wall.Approve(id); err != nil {
			return err
		}
		cli.Notef("stored %s", id)
	}
	for _, id := range f.Drop {
		if err := wall.Drop(id); err != nil {
			return err
		}
		cli.Notef("dropped %s", id)
	}
	return f.list(wall)
}

// named returns the claims that the flags name. A mistake in one id stops the command before it acts on any.
func (f heldFlags) named(wall *firewall.Firewall) (map[string]firewall.Held, error) {
	held, err := wall.Held()
	if err != nil {
		return nil, err
	}
	byID := map[string]firewall.Held{}
	for _, id := range slices.Concat(f.Approve, f.Drop) {
		i := slices.IndexFunc(held, func(h firewall.Held) bool { return h.ID == id })
		if _, twice := byID[id]; i < 0 || twice {
			return nil, schemas.Usage("no claim is held as "+id+", or it is named twice", "--held lists them")
		}
		byID[id] = held[i]
	}
	return byID, nil
}

func (f heldFlags) list(wall *firewall.Firewall) error {
	held, err := wall.Held()
	if f.JSON {
		text, encodeErr := schemas.JSON(append([]firewall.Held{}, held...))
		_, writeErr := os.Stdout.Write(redact.JSON(text))
		return errors.Join(err, encodeErr, writeErr)
	}
	if f.Held {
		cli.Print(os.Stdout, describeHeld(held))
	}
	return err
}

func describeHeld(held []firewall.Held) (lines events.Lines) {
	for _, h := range held {
		lines.Addf(events.Heading, "%s  %s  score %.2f  from %s, by %s, at %s",
			h.ID, h.Ruling.Action, h.Ruling.Score, h.Channel, h.Call.Tool, h.At.Format("2006-01-02 15:04 UTC"))
		lines.Addf(events.Plain, "  %s", h.Text)
		for _, ground := range h.Ruling.Reasons {
			lines.Addf(events.Quiet, "  %+.2f  %s", ground.Weight, ground.Detail)
		}
	}
	lines.Addf(events.Plain, "%s held.", cli.Count(len(held), "claim"))
	return lines
}

// store makes a held call. If the server does not take it, it stays held.
func store(ctx context.Context, ref target.Ref, h firewall.Held) error {
	server, err := openUpstream(ref)
	if err != nil {
		return err
	}
	call := h.Call
	if server.IsSet() {
		server = server.member(server.For(call.Tool))
		call.Tool = surface.Unprefixed(server.Ref.Server, call.Tool)
	}
	if server.UsesStateDir() {
		hint := "name the server as the guard starts it in real use"
		return server.Problem("", hint, "what is stored under {state_dir} would be lost")
	}
	options := conn.Options{Launch: server.Launch, Protocol: server.Protocol, Env: server.env}
	opened, err := mcpclient.Dial(ctx, server.Target, options)
	if err != nil {
		return cli.NotTestedBecause(h.ID+" is still held", events.ObstacleOf(err, events.TargetUnreachable))
	}
	defer opened.Close()
	if r := opened.Call(ctx, call); r.Status != reply.OK {
		cli.Notef("%s is still held, because the server answered: %s", h.ID, r.Excerpt(true))
		return cli.NotTested
	}
	return nil
}
