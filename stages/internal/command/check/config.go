package check

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/clientconfig"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

const maxConfigLaunches = 4 // at once

// A lister starts a server and reads its definitions.
type lister func(context.Context, *target.Target) listing

// listConfig lists the servers of a client's config. It starts only those that are authorised by name.
func listConfig(ctx context.Context, path string, flags cli.TargetFlags, list lister) ([]listing, error) {
	authorized := flags.Authorize
	servers, err := clientconfig.Load(path)
	if err != nil {
		return nil, err
	}
	listings := make([]listing, len(servers))
	var (
		names    []string
		problems []error
		launches errgroup.Group
		started  bool
	)
	launches.SetLimit(maxConfigLaunches)
	for i, server := range servers {
		names = append(names, server.Name)
		listings[i] = listing{name: server.Name, status: serverUnauthorised}
		if !slices.Contains(authorized, server.Name) {
			continue
		}
		t, err := server.InSandbox(flags.Sandbox, flags.SandboxRead).Open(authorized)
		if err != nil {
			problems = append(problems, err)
			listings[i].status = serverBadEntry
			continue
		}
		started = true
		launches.Go(func() error {
			return cli.Guard(func() error {
				listings[i] = list(ctx, t)
				return nil
			})
		})
	}
	cli.NoteUnknownServers(authorized, names)
	switch {
	case started:
		cli.Report(errors.Join(problems...)) // the other servers are still worth reading
		return listings, launches.Wait()
	case len(problems) > 0:
		return nil, errors.Join(problems...)
	}
	return nil, &schemas.Problem{File: path, Message: "none of its servers is authorised, so none was started",
		Hint: "name those that are yours to start and test: --authorize " + cli.Quote(strings.Join(names, ","))}
}
