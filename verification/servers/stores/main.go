//go:build verify

// Command stores installs a pinned list of published stateful servers, runs droptest on each with no wiring, and
// records how far it got. `make verify-stores` starts it in the root of the repository.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/verification/internal/sweep"
)

type command struct {
	List  string        `arg:"" help:"A list of servers, as YAML or JSON."`
	Out   string        `required:"" placeholder:"FILE" help:"The result file."`
	Dir   string        `default:".cache/stores" help:"Where the servers are installed, and the run folders kept."`
	Only  []string      `placeholder:"NAME" help:"Take only these servers."`
	Class []string      `placeholder:"W4" help:"Test only these weakness classes."`
	Limit time.Duration `default:"30m" help:"For one server's run."`

	InstallOnly bool `help:"Run nothing, so that the servers' defaults can be read first."`
}

func main() {
	cli.Main("stores", "Runs droptest on published stateful servers.", &command{})
}

func (c *command) Run(ctx context.Context) (err error) {
	servers, err := c.servers()
	if err != nil {
		return err
	}
	if c.Dir, err = filepath.Abs(c.Dir); err != nil {
		return err
	}
	results := sweep.Results{Date: time.Now().UTC().Format(time.DateOnly), Classes: c.Class}
	for _, server := range servers {
		result := c.try(ctx, server)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if c.InstallOnly {
			fmt.Println(server.Name, result.Error)
			continue
		}
		fmt.Println(result)
		results.Add(result)
		if err := schemas.WriteJSON(c.Out, results); err != nil { // after each, since a sweep is long
			return err
		}
	}
	if !c.InstallOnly {
		fmt.Printf("certified %d of %d servers; tested %d of %d consequential tools\n",
			results.Certified, len(results.Servers), results.Tested, results.Consequential)
	}
	return nil
}

func (c *command) servers() (servers []Server, err error) {
	doc, err := schemas.Load(c.List, &servers)
	if err != nil {
		return nil, err
	}
	var names []string
	for i, server := range servers {
		if !filepath.IsLocal(server.Name) || strings.ContainsAny(server.Name, `/\`) || slices.Contains(names, server.Name) {
			doc.Problemf(fmt.Sprint(i, ".name"), "give each server a plain name of its own", "bad name %q", server.Name)
		}
		names = append(names, server.Name)
	}
	for _, name := range c.Only {
		if !slices.Contains(names, name) {
			return nil, schemas.Usage("the list has no server "+name, schemas.Suggest(name, names))
		}
	}
	leftOut := func(server Server) bool { return len(c.Only) > 0 && !slices.Contains(c.Only, server.Name) }
	return slices.DeleteFunc(servers, leftOut), doc.Err()
}

// try counts a server that cannot be installed or run as a miss, so that it cannot drop out of the rate.
func (c *command) try(ctx context.Context, server Server) sweep.Result {
	result := sweep.Result{Name: server.Name, Package: server.Package, Version: server.Version}
	result.Missed = server.DestructiveTools // until a report says otherwise
	runtime, err := server.install(ctx, c.Dir)
	if err == nil && !c.InstallOnly {
		err = c.run(ctx, server, runtime, &result)
	}
	if err != nil {
		result.Error = err.Error()
	}
	result.Hide(c.Dir, os.TempDir())
	return result
}
