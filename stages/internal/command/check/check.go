// Package check is `droptest check`: it reads a target's definitions, and calls no tool.
package check

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"unicode"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/class/metadata/firstlook"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

// Command holds the flags.
type Command struct {
	cli.TargetFlags
	Tools  string `placeholder:"FILE" help:"Read a saved tools/list result instead of a target."`
	From   string `placeholder:"CLIENT_CONFIG" help:"Read each server of an MCP client's config that --authorize names."`
	Strict bool   `help:"Also fail on a guess, and on a definition that has changed since the first look."`
	Accept bool   `help:"Remember the definitions as they are now, and compare with those from now on."`
	JSON   bool   `help:"Print the result as JSON."`
}

// A listing is what one server says of itself, or why that is not known.
type listing struct {
	name    string
	status  listingStatus
	surface *surface.Surface // nil if it was not listed
	file    target.File

	target      *target.Target // nil for a saved list
	changes     []firstlook.Change
	notCompared string // why the changes are not known
}

// Run reads the definitions and prints the report.
func (c *Command) Run(ctx context.Context, launch cli.Launch) error {
	listings, err := c.listings(ctx, launch)
	if err != nil {
		return err
	}
	r, err := untilStopped(ctx, func() (report, error) {
		err := c.compareWithFirstLook(listings)
		return newReport(listings), err
	})
	if err != nil {
		return err
	}
	if c.Strict {
		r = r.strict()
	}
	return c.print(os.Stdout, r)
}

// untilStopped does work that has nothing to clean up, and leaves it when a signal comes.
func untilStopped[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() { done <- cli.Guard(func() (err error) { result, err = work(); return err }) }()
	select {
	case err := <-done:
		return result, cmp.Or(ctx.Err(), err)
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// print writes the report, and returns the error that stands for its exit status.
func (c *Command) print(w io.Writer, r report) error {
	if !c.JSON {
		cli.Print(w, r.lines(c.From != ""))
		return cli.ExitFor(r.Outcome)
	}
	doc, err := schemas.JSON(r)
	if err != nil {
		return err
	}
	fmt.Fprint(w, escapeInvisible(redact.JSON(doc)))
	return cli.ExitFor(r.Outcome)
}

func (c *Command) listings(ctx context.Context, launch cli.Launch) ([]listing, error) {
	switch given := c.Given(launch); {
	case c.Tools != "" && c.Accept:
		return nil, schemas.Usage("a saved list is not remembered, so there is nothing to accept", "leave out --accept")
	case c.Tools != "" && c.From == "" && !given:
		saved, err := untilStopped(ctx, func() (listing, error) { return listSaved(c.Tools) })
		return []listing{saved}, err
	case c.From != "" && c.Tools == "" && !given:
		return listConfig(ctx, c.From, c.TargetFlags, listTarget)
	case c.From != "" || c.Tools != "" || !given:
		return nil, schemas.Usage("name exactly one thing to check",
			"give a target, or --tools FILE, or --from CLIENT_CONFIG; to try it out, give reference:vulnerable")
	}
	t, err := c.Open(launch)
	if err == nil {
		err = t.NeedsMCP("tools to check")
	}
	if err != nil {
		return nil, err
	}
	var listings []listing
	for _, server := range t.Members() {
		listings = append(listings, listTarget(ctx, server))
	}
	return listings, nil
}

func listTarget(ctx context.Context, t *target.Target) listing {
	s, err := session.List(ctx, t)
	if err != nil { // List has said why
		return listing{name: t.Family, status: serverUnreachable}
	}
	return listing{name: t.Family, status: statusOfSurface(s), surface: s, file: t.File, target: t}
}

func statusOfSurface(s *surface.Surface) listingStatus {
	if len(s.Tools) == 0 {
		return serverHasNoTools
	}
	return serverListed
}

// escapeInvisible keeps a tool's name exact for a program, and inert for a terminal.
func escapeInvisible(doc []byte) string {
	return rawjson.Escape(string(doc), func(r rune) bool { return r == '\n' || unicode.IsPrint(r) })
}

// Help gives the examples in --help.
func (Command) Help() string {
	return cli.Examples(
		"droptest check notes.yaml --authorize notes",
		"droptest check --tools tools.json --json",
		"droptest check --from .mcp.json --authorize notes,mail",
	)
}
