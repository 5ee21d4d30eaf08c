package initialize

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/clientconfig"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

// writeSet writes one file, in which a config's servers are one target. It lists the tools of the authorised ones.
func (c Command) writeSet(ctx context.Context, servers []clientconfig.Server) error {
	if err := vacant(c.Out); err != nil {
		return err
	}
	ref, err := cli.ConfigRef(c.From)
	if err != nil {
		return err
	}
	c.Give(&ref)
	set, err := ref.Load()
	if err != nil {
		return err
	}
	s := starter{path: c.Out, file: set.Written()}
	s.file.Family = target.ConfigName(c.Out)
	for _, server := range servers {
		for _, note := range server.Notes {
			s.note(server.Name + ": " + note)
		}
	}
	var failures []error
	for _, member := range set.Members() {
		failures = append(failures, s.addServer(ctx, member, c.Authorize))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	cli.NoteUnknownServers(c.Authorize, set.Authorities())
	return errors.Join(append(failures, s.write())...)
}

func (s *starter) addServer(ctx context.Context, member *target.Target, authorized []string) error {
	if err := member.Unusable(); err != nil {
		return err
	}
	server, isAuthorized := s.file.Servers[member.Family], slices.Contains(authorized, member.Authority())
	server.Cwd, server.Disposable = startFolder(server.Cwd, s.path), server.Disposable && isAuthorized
	s.file.Servers[member.Family] = server
	if !isAuthorized {
		s.note(member.Family + " was not authorised, so it was not started and its tools are not listed.")
		return nil
	}
	t, err := member.Ref.Open(authorized)
	var listed *surface.Surface
	if err == nil {
		listed, err = session.List(ctx, t)
	}
	if err != nil {
		s.note(member.Family + " could not be started or reached, so its tools are not listed.")
		return err
	}
	s.surface = surface.Join(cmp.Or(s.surface, &surface.Surface{}), listed)
	return nil
}

// authority returns the value of --authorize for the file.
func (s *starter) authority() string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(s.file.Servers)) {
		names = append(names, cmp.Or(s.file.Servers[name].Scope, name))
	}
	return cmp.Or(strings.Join(names, ","), s.file.Authority())
}
