// Package report holds the commands that render stored events again. They never touch a target.
package report

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/prereg/ledger"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/report"
	"github.com/droptest/droptest/stages/internal/report/folder"
	"github.com/droptest/droptest/stages/internal/report/page"
	"github.com/droptest/droptest/stages/internal/report/terminal"
)

const outHint = "give another folder with --out"

// Command is `droptest report`.
type Command struct {
	Dirs []string `arg:"" name:"dir" help:"Run folders, or campaign folders."`
	Out  string   `placeholder:"DIR" help:"Write one report.html, report.md and report.json for all the runs here. By default a campaign's own folder, or .droptest/report for several folders."`
}

// Help returns the examples for --help.
func (Command) Help() string {
	return cli.Examples("droptest report run1", "droptest report worst gpt qwen --out compared")
}

// Run writes one run's folder again, or one page for several runs, or the write-up of campaigns.
func (c Command) Run(ctx context.Context) error {
	out := cmp.Or(c.Out, c.Dirs[0])
	if len(c.Dirs) > 1 {
		out = cmp.Or(c.Out, filepath.Join(filepath.Dir(runfolder.Runs), "report"))
	}
	if !slices.ContainsFunc(c.Dirs, func(dir string) bool { return !ledger.In(dir) }) {
		return reportCampaigns(ctx, c.Dirs, out)
	}
	runs, err := folder.Load(ctx, c.Dirs...)
	if err != nil {
		return err
	}
	if len(c.Dirs) == 1 && cli.SameFile(runs[0].Dir, out) {
		return rewrite(runs[0])
	}
	return combine(runs, out)
}

func rewrite(run folder.Stored) error {
	held, err := runfolder.Hold(run.Dir)
	if err != nil {
		return err
	}
	defer held.Release()
	if err := run.Rewrite(); err != nil {
		return err
	}
	cli.Print(os.Stdout, terminal.Summary(run.Run, run.Dir))
	return cli.ExitFor(run.Report.Outcome)
}

// combine writes one page for all the runs, and exits as the worst of them.
func combine(stored []folder.Stored, out string) error {
	if err := checkOut(out); err != nil {
		return err
	}
	held, err := runfolder.Hold(out)
	if err != nil {
		return err
	}
	defer held.Release()
	var runs []*report.Run
	var lines events.Lines
	worst := events.Clean
	for _, run := range stored {
		run.Folder = run.Label
		runs = append(runs, run.Run)
		headline := terminal.Headline(run.Run)
		lines.Addf(headline.Tone, "%s  %s", redact.Line(run.Label, 160), headline.Text)
		if worst != events.Findings && run.Report.Outcome != events.Clean {
			worst = run.Report.Outcome
		}
	}
	html, htmlErr := page.HTML(runs...)
	markdown, markdownErr := page.Markdown(runs...)
	if err := errors.Join(htmlErr, markdownErr); err != nil {
		return err
	}
	if err := writeAll(out, map[string][]byte{runfolder.HTML: html, runfolder.Markdown: markdown}); err != nil {
		return err
	}
	overview := report.Overview(runs)
	if err := schemas.WriteJSON(filepath.Join(out, runfolder.Report), overview); err != nil {
		return err
	}
	printWithPath(append(lines, terminal.Decision(overview.Assessment)...), out)
	return cli.ExitFor(worst)
}

// checkOut refuses a folder whose reports are about something else.
func checkOut(out string) error {
	if _, err := os.Stat(filepath.Join(out, runfolder.Events)); err == nil || ledger.In(out) {
		return schemas.Usage(out+" is the folder of a run or a campaign, and has reports of its own", outHint)
	}
	return nil
}

func writeAll(out string, files map[string][]byte) error {
	for name, text := range files {
		if err := schemas.WriteFile(filepath.Join(out, name), text); err != nil {
			return schemas.Usage(fmt.Sprintf("cannot write to %s: %v", out, err), outHint)
		}
	}
	return nil
}

func printWithPath(lines events.Lines, out string) {
	lines.Addf(events.Quiet, "Report: %s", filepath.Join(cli.Near(out), runfolder.HTML))
	cli.Print(os.Stdout, lines)
}

// Render writes the folder of a finished run, for the orchestrator that holds it.
type Render struct {
	Dir string `arg:""`
}

// Run prints the run's score as JSON.
func (c Render) Run(ctx context.Context) error {
	runs, err := folder.Load(ctx, c.Dir)
	if err != nil {
		return err
	}
	run := runs[0]
	if err := run.Rewrite(); err != nil {
		return err
	}
	scored := events.RunScored{Report: run.Report, Summary: terminal.Summary(run.Run, c.Dir)}
	return json.NewEncoder(os.Stdout).Encode(scored)
}
