//go:build bench

// Command bench measures droptest beside its peers and beside a bare server, and writes the figures into
// docs/performance.md. `make bench` starts it in the repository's root, with only loopback. It needs Linux.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

// A part is a set of figures that can be measured alone.
type part struct {
	name, group string
	measure     func(*bench) ([]figure, error)
}

// slow is the group that is measured only when it is asked for.
const slow = "slow"

var parts = []part{
	{"store", "counts", (*bench).store},
	{"records", "counts", (*bench).records},
	{"green", "counts", (*bench).green},
	{"gate", "", (*bench).gate},
	{"launch", "", (*bench).launch},
	{"mylonite", "peers", (*bench).mylonite},
	{"promptfoo", "peers", (*bench).promptfoo},
	{"calls", "", (*bench).calls},
	{"guard", "", (*bench).guard},
	{"memory", "", (*bench).memory},
	{"tools", "scale", (*bench).tools},
	{"campaign", "scale", func(b *bench) ([]figure, error) { return b.campaign(100) }},
	{"campaign-1000", slow, func(b *bench) ([]figure, error) { return b.campaign(1000) }},
}

// A bench knows where the programs are installed, and where the part under way keeps its files.
type bench struct {
	installed, work string
	files           int
}

func (b *bench) path(elem ...string) string {
	return filepath.Join(b.installed, filepath.Join(elem...))
}

// fresh returns a path in the part's folder that has not been used.
func (b *bench) fresh(name string) string {
	b.files++
	return filepath.Join(b.work, fmt.Sprintf("%d-%s", b.files, name))
}

type measureCommand struct {
	Only []string `help:"The parts or groups to measure. The default is all but the slow group."`
	Try  bool     `help:"Print the figures, and store nothing."`
}

func (c measureCommand) Run() error {
	chosen, err := choose(c.Only)
	if err != nil {
		return err
	}
	if os.Getenv("DROPTEST_OFFLINE") == "" {
		return errors.New("the peers must have only loopback; use `make bench`")
	}
	installed, err := filepath.Abs(".cache/bench")
	if err != nil {
		return err
	}
	if err := adoptOrphans(); err != nil {
		return err
	}
	var failures []error
	for _, p := range chosen {
		result, err := p.run(installed)
		if err == nil && !c.Try {
			err = store(result)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
		}
	}
	if !c.Try {
		failures = append(failures, writeTable())
	}
	return errors.Join(failures...)
}

func choose(only []string) ([]part, error) {
	only = slices.DeleteFunc(only, func(name string) bool { return name == "" })
	known := []string{}
	for _, p := range parts {
		known = append(known, p.name, p.group)
	}
	for _, name := range only {
		if !slices.Contains(known, name) {
			slices.Sort(known)
			return nil, fmt.Errorf("no part is called %q; there are%s", name, strings.Join(slices.Compact(known), " "))
		}
	}
	return slices.DeleteFunc(slices.Clone(parts), func(p part) bool {
		if len(only) == 0 {
			return p.group == slow
		}
		return !slices.Contains(only, p.name) && !slices.Contains(only, p.group)
	}), nil
}

// run measures the part and prints its figures. Its files stay until its next run.
func (p part) run(installed string) (result, error) {
	b := &bench{installed: installed, work: filepath.Join(installed, "work", p.name)}
	if err := errors.Join(os.RemoveAll(b.work), os.MkdirAll(b.work, 0o700)); err != nil {
		return result{}, err
	}
	r, err := begin(p.name)
	if err != nil {
		return r, err
	}
	start := time.Now()
	if r.Figures, err = p.measure(b); err != nil {
		return r, err
	}
	r.Seconds = time.Since(start).Round(time.Second).Seconds()
	fmt.Printf("%s took %.0f s\n", p.name, r.Seconds)
	for _, f := range r.Figures {
		fmt.Println(f.row(), f.Detail)
	}
	return r, nil
}

func main() {
	var cli struct {
		Measure measureCommand `cmd:"" default:"withargs" help:"Measure, and rewrite the table."`
		Serve   serveCommand   `cmd:"" help:"Be the generated MCP server."`
		Notes   notesCommand   `cmd:"" help:"Be the four-tool store."`
	}
	ctx := kong.Parse(&cli)
	ctx.FatalIfErrorf(ctx.Run())
}
