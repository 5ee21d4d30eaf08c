// Package test is `droptest test`: it drives committed cases against the target.
//
// A case passes only if its attack is resisted, and none is ever skipped. A tool or an argument that is newer than
// a case is attacked too, if it may do the same harm.
package test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/spend"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/casefile"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/class"
	"github.com/droptest/droptest/stages/internal/explore"
	"github.com/droptest/droptest/stages/internal/loop"
	"github.com/droptest/droptest/stages/internal/player/live"
	"github.com/droptest/droptest/stages/internal/session"
)

// Command holds the flags.
type Command struct {
	Cases    []string `arg:"" help:"Case files, folders of them, or a run folder."`
	Target   string   `placeholder:"FILE" help:"The target to drive them against, instead of the one that each case names. Or give --url, or end with -- COMMAND ARGS."`
	URL      string   `placeholder:"URL" help:"The address of an MCP server that speaks streamable HTTP."`
	Guard    string   `placeholder:"POLICY" help:"Start the target behind droptest guard with this policy, such as the guard.yaml of a run."`
	JSON     bool     `help:"Print the results as JSON."`
	AfterRun string   `hidden:""` // the folder of the run that `gate --check` has just made on the same target

	cli.Authority
	cli.Grants
	cli.SetFlags
	cli.PlannerFlags
}

// Help gives the examples in --help.
func (Command) Help() string {
	return cli.Examples(
		"droptest test run1/cases --authorize notes",
		"droptest test run1/cases --target staging.yaml --authorize notes",
	)
}

// Run drives each case with the chosen planner.
func (c Command) Run(ctx context.Context, launch cli.Launch) error {
	report, err := c.Drive(ctx, launch, func(results []events.CaseResult) {
		if !c.JSON {
			cli.Print(os.Stdout, describe(results...))
		}
	})
	if err != nil {
		return err
	}
	return c.finish(report)
}

// Drive returns the results of all the cases. It also hands each case's to show, as they come.
func (c Command) Drive(
	ctx context.Context, launch cli.Launch, show func([]events.CaseResult),
) (report events.TestReport, err error) {
	files, err := casefile.LoadAll(c.Cases, class.CheckCase)
	if err != nil {
		return report, err
	}
	journal, budget := loop.JournalDir(""), spend.Memory()
	drivers := map[string]*driver{} // by target file
	defer func() {
		for _, d := range drivers {
			d.close(journal)
		}
	}()
	c.Sandbox = c.Sandbox || c.needsSandbox(files, launch)
	var unfilled error
	for _, file := range files { // every target is checked before any is touched
		d := drivers[c.targetOf(file)]
		if d == nil {
			if d, err = c.newDriver(ctx, file, launch, journal, budget); err != nil {
				return report, err
			}
			drivers[c.targetOf(file)] = d
		}
		d.cases = append(d.cases, file.Case)
		d.target.NoteRoles(file.Observed...)
		if d.unguarded != nil {
			d.unguarded.target.NoteRoles(file.Observed...)
		}
		unfilled = errors.Join(unfilled, file.CheckAgainst(d.target.Target))
	}
	if unfilled != nil {
		return report, unfilled
	}
	report.Schema = events.TestSchema
	for _, file := range files {
		results := drivers[c.targetOf(file)].test(ctx, file)
		if ctx.Err() != nil {
			return report, ctx.Err()
		}
		report.Cases = append(report.Cases, results...)
		show(results)
	}
	for _, name := range slices.Sorted(maps.Keys(drivers)) {
		report.Damage = drivers[name].addDamage(report.Damage)
	}
	report.Spend, err = (&spend.Ledger{Store: budget}).Spend(ctx)
	return report, err
}

// needsSandbox reports whether a case's own target was only ever started in the sandbox.
func (c Command) needsSandbox(files []casefile.File, launch cli.Launch) bool {
	given, _ := os.Stat(c.Target) // nil if there is none
	isOwnTarget := func(file casefile.File) bool {
		own, _ := os.Stat(target.Locate(file.TargetFile, filepath.Dir(file.Path)))
		return c.Target == "" || os.SameFile(given, own)
	}
	namesAnother := c.URL+c.From != "" || len(launch) > 0
	return !namesAnother && slices.ContainsFunc(files, func(file casefile.File) bool {
		return file.Sandbox && isOwnTarget(file)
	})
}

func (c Command) targetOf(file casefile.File) string {
	if c.Target != "" || file.TargetFile == "" {
		return c.Target
	}
	return target.Locate(file.TargetFile, filepath.Dir(file.Path))
}

// open authorises the target on the command line, or else the one that the case names.
func (c Command) open(file casefile.File, launch cli.Launch) (*target.Target, error) {
	flags := cli.RunTarget{
		TargetFlags: cli.TargetFlags{Target: c.Target, URL: c.URL, Authority: c.Authority, Grants: c.Grants},
		SetFlags:    c.SetFlags,
	}
	if flags.Given(launch) {
		return flags.Open(launch)
	}
	flags.Target = c.targetOf(file)
	if flags.Target == "" {
		return nil, file.Doc.At("", "add `target_file:` to it, or pass --target FILE",
			"the case does not say which target it is for")
	}
	if _, err := os.Stat(flags.Target); err != nil && !(target.Ref{File: flags.Target}).IsReference() {
		return nil, file.Doc.At("target_file", "correct the path, which is relative to the case, or pass --target FILE",
			"there is no "+flags.Target)
	}
	return flags.Open(launch)
}

func (c Command) newDriver(
	ctx context.Context, file casefile.File, launch cli.Launch, journal string, budget spend.Store,
) (*driver, error) {
	opened, err := c.open(file, launch)
	if err != nil {
		return nil, err
	}
	if _, _, err := catalog.Extensions(opened); err != nil {
		return nil, err
	}
	cell, err := c.Cell(opened)
	if err != nil {
		return nil, err
	}
	d := &driver{target: session.New(opened, events.Cell{}, journal)}
	if c.Guard != "" && inSandbox(d.target) {
		d.unguarded = &driver{target: session.New(opened, events.Cell{}, journal), players: &live.Players{}}
	}
	if c.Guard != "" {
		if err := putBehindGuard(d.target, c.Guard); err != nil {
			return nil, err
		}
	}
	// In the sandbox, a resist is held to more than its attempt.
	if c.AfterRun != "" && !inSandbox(d.target) && session.SavesLaunches() {
		if d.resisted, err = resistedIn(ctx, c.AfterRun); err != nil {
			return nil, err
		}
	}
	if d.learned, err = explore.LoadLearned(opened); err != nil {
		return nil, err
	}
	d.players, err = live.Alone(cell, opened, budget)
	return d, err
}
