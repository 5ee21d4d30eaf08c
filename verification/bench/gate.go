//go:build bench

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// tenCases is the size of the larger green test.
const tenCases = 10

// gate measures what each pull request costs a team whose FastMCP server has 15 tools and nothing open.
func (b *bench) gate() ([]figure, error) {
	script, err := filepath.Abs("verification/bench/helpdesk.py")
	if err != nil {
		return nil, err
	}
	server := b.timed(b.path("fastmcp", "bin", serverName), script)
	bare, err := b.bareLaunch(5, server)
	if err != nil {
		return nil, err
	}
	figures, err := b.greenCases("on a 15-tool FastMCP server", server)
	if err != nil {
		return nil, err
	}
	check, err := b.droptest(0, "gate", "--check", "--authorize", family)
	return append(figures,
		ratio("`gate --check` on that server, against a bare launch", "s", check.wall, bare.wall, 40).
			with("the check took %v", check),
	), err
}

// green counts launches as gate does, on a server that starts at once.
func (b *bench) green() ([]figure, error) {
	tools := strconv.Itoa(tenCases * toolsOfAKind)
	return b.greenCases("on a generated server", b.ownServer("serve", tools, "--guarded"))
}

// greenCases writes a gate with no baseline into the part's folder, and tests one of its cases and then ten.
// The gate exits 0 only if its run is clean, and a test only if each case passes, since none is pending.
func (b *bench) greenCases(where string, server []string) ([]figure, error) {
	cases, err := b.writeGate(server)
	if err != nil {
		return nil, err
	}
	if len(cases) < tenCases {
		return nil, fmt.Errorf("the gate in %s has %d cases, and %d are needed", b.work, len(cases), tenCases)
	}
	one, oneErr := b.droptest(0, "test", "--authorize", family, cases[len(cases)-1])
	ten, tenErr := b.droptest(0, append([]string{"test", "--authorize", family}, cases[len(cases)-tenCases:]...)...)
	return []figure{
		limit("Launches of a green case "+where, "", float64(one.launches), 5).
			with("%s took %v", filepath.Base(cases[len(cases)-1]), one),
		limit("Launches of ten green cases there", "", float64(ten.launches), 30).
			with("ten of the gate's %d cases took %v", len(cases), ten),
	}, errors.Join(oneErr, tenErr)
}

// writeGate returns the files of the new gate's cases.
func (b *bench) writeGate(server []string) ([]string, error) {
	program, err := b.onPath(server)
	if err != nil {
		return nil, err
	}
	path, err := b.save(isolated(targetOf([]string{program})))
	if err != nil {
		return nil, err
	}
	if _, err := b.droptest(0, "gate", path, "--authorize", family, "--repo", b.work, "--wrapper", "pytest"); err != nil {
		return nil, err
	}
	return filepath.Glob(filepath.Join(b.work, "droptest", "cases", "*.yaml"))
}

// onPath gives a command line a name on the PATH, because a gate takes no path outside its repository.
func (b *bench) onPath(argv []string) (name string, err error) {
	name = "start-server"
	script := "#!/bin/sh\nexec"
	for _, arg := range argv {
		script += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	return name, os.WriteFile(filepath.Join(b.work, name), []byte(script+"\n"), 0o700)
}
