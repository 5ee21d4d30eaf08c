// Package cleanup removes the records that a run left on its target.
package cleanup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/session"
)

// Command is `droptest cleanup`.
type Command struct {
	Dir    string `arg:"" help:"A run folder, or the journal folder that a message named."`
	Target string `placeholder:"FILE" help:"Reach the target by this file, instead of as the run did."`
	cli.Authority
	cli.Grants
}

// Help returns the examples for --help.
func (Command) Help() string { return cli.Examples("droptest cleanup run1 --authorize notes") }

// Run removes the records that a journal still has open, under the same rules as the run, and lists the rest.
func (c Command) Run(ctx context.Context) error {
	stream, journal := filepath.Join(c.Dir, runfolder.Events), filepath.Join(c.Dir, runfolder.Journal)
	if _, err := os.Stat(stream); err == nil {
		folder, err := runfolder.Hold(c.Dir) // a live run's records are not leftovers
		if err != nil {
			return err
		}
		defer folder.Release()
		if sentPrompts(ctx, stream) {
			cli.Print(os.Stdout, events.Lines{{Text: "droptest makes no records on a rest target, " +
				"and cannot remove the prompts that the agent may have kept."}})
			return nil
		}
		return c.clean(ctx, journal)
	}
	if info, err := os.Stat(journal); err == nil && info.IsDir() {
		return c.clean(ctx, journal)
	}
	if journals, _ := filepath.Glob(filepath.Join(c.Dir, "*.jsonl")); journals != nil {
		return c.clean(ctx, c.Dir)
	}
	return &schemas.Problem{File: c.Dir, Message: "no run or journal here",
		Hint: "give the folder that --out named, or one under " + runfolder.Runs}
}

// clean works through the journals in a folder.
func (c Command) clean(ctx context.Context, dir string) error {
	files, open, err := session.ReadJournals(dir, "")
	if err != nil {
		return err
	}
	var left []events.Leftover
	for _, entries := range byTarget(open) {
		kept, err := c.remove(ctx, dir, entries)
		if err != nil {
			return err
		}
		left = append(left, kept...)
	}
	for _, file := range files { // what is still there has a new journal
		err = errors.Join(err, os.Remove(file))
	}
	_ = os.Remove(dir) // fails if that journal is in it
	cli.Print(os.Stdout, outcome(len(open), left))
	if len(left) > 0 {
		return errors.Join(err, cli.NotTested)
	}
	return err
}

// byTarget groups the entries by their target, and keeps their order.
func byTarget(entries []session.Entry) [][]session.Entry {
	return lists.GroupBy(entries, func(entry session.Entry) string { return schemas.Digest(entry.Target) })
}

// remove removes one target's records, and returns those that are still there.
func (c Command) remove(ctx context.Context, dir string, entries []session.Entry) ([]events.Leftover, error) {
	ref := entries[0].Target
	ref.Digest = "" // the file may have been edited since, to allow the tool that removes
	if c.Target != "" {
		ref = target.Ref{File: c.Target, Server: ref.Server, Allow: ref.Allow, Disposable: ref.Disposable}
	}
	ref.Allow, ref.Disposable = append(ref.Allow, c.Allow...), ref.Disposable || c.Disposable
	ref.Sandbox = entries[0].Target.Sandbox || c.Sandbox
	opened, err := ref.Open(c.Authorize)
	if err == nil {
		err = opened.NeedsMCP("tools to remove records with")
	}
	if err != nil {
		return nil, err
	}
	t := session.New(opened, events.Cell{}, dir).ForCleanUp()
	if err := oracle.Remove(ctx, t, session.Options{}, entries); err != nil {
		return nil, cli.NotTestedBecause(opened.Family, events.ObstacleOf(err, events.TargetUnreachable))
	}
	return t.Close(), ctx.Err()
}

func outcome(open int, left []events.Leftover) (lines events.Lines) {
	if open == 0 {
		return events.Lines{{Text: "Nothing was left on the target.", Tone: events.Good}}
	}
	lines.Addf(events.Heading, "Removed %d of the %s that were left.", open-len(left), cli.Count(open, "record"))
	if len(left) > 0 {
		lines.Addf(events.Unsure, "No allowed tool is known to remove these. Search the target for each canary:")
	}
	for _, record := range left {
		lines.Addf(events.Plain, "  %s, made with %s", record.Canary, record.Tool)
	}
	return lines
}

// sentPrompts reports whether the stored events are those of a run on a rest target.
func sentPrompts(ctx context.Context, path string) bool {
	stream, _ := bus.ReadFile(ctx, path) // clean-up must work after a crash, whatever is left of them
	return slices.ContainsFunc(stream, func(e events.Event) bool {
		if e.Kind() != events.KindCellDispatched {
			return false
		}
		cell, _ := events.Data[events.Cell](e)
		t, err := cell.Target.Load()
		return err == nil && t.BlackBox()
	})
}
