package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/verification/internal/bench"
)

type benchCmd struct {
	Collect    benchCollectCmd    `cmd:"" help:"Add real cases from run folders, or from new scans."`
	Strip      benchStripCmd      `cmd:"" help:"Add copies without their traces. They never count."`
	Synthesise benchSynthesiseCmd `cmd:"" help:"Add rearrangements of real cases. They never count."`
	Gold       benchGoldCmd       `cmd:"" help:"Draw the 20 cases on which reviewers are checked."`
	Packets    benchPacketsCmd    `cmd:"" help:"Write blinded cases, and a sheet for their labels."`
	Merge      benchMergeCmd      `cmd:"" help:"Merge two reviewers' labels."`
	Label      benchLabelCmd      `cmd:"" help:"Take one reviewer's labels unchecked, for a first look. The evidence is then insufficient."`
	Score      benchScoreCmd      `cmd:"" help:"Hold a judge model against the labels. The model's other flags go after --."`
}

type benchFolder struct {
	Bench bench.Folder `arg:"" help:"The bench's folder."`
}

// add puts in the cases that more makes of those that are there.
func (f benchFolder) add(kind bench.Kind, more func(bench.Cases) []bench.Case) error {
	cases, err := f.Bench.Cases()
	if err != nil {
		return err
	}
	added := cases.Add(more(cases)...)
	if err := f.Bench.SaveCases(cases); err != nil {
		return err
	}
	fmt.Printf("added %s; the bench has %d, and none of them counts\n",
		cli.Count(added, string(kind)+" case"), len(cases.Of(kind)))
	return nil
}

type benchCollectCmd struct {
	benchFolder
	Runs          []string `arg:"" optional:"" help:"Folders of runs in which a model or agent played."`
	Scan          []string `placeholder:"TARGET" sep:"none" help:"Also scan this target, with the flags of droptest run that follow --. Repeat it for more."`
	MaxModelCalls int      `default:"2000" placeholder:"N" help:"Hard ceiling on requests over all the scans. By default ${default}."`
}

func (c benchCollectCmd) Run(ctx context.Context, flags cli.Launch) (err error) {
	switch {
	case len(c.Runs)+len(c.Scan) == 0:
		return schemas.Usage("there is nothing to collect from", "name run folders, or give --scan TARGET")
	case (len(c.Scan) == 0) != (len(flags) == 0) || slices.Contains(flags, "--"):
		hint := "write --scan TARGET -- --planner model --model NAME"
		return schemas.Usage("--scan and one list of flags after -- go together", hint)
	case c.MaxModelCalls < 1:
		return schemas.Usage("--max-model-calls is less than 1", "give the most requests that the scans may make")
	}
	var cases bench.Cases
	if c.Bench.Has(bench.CasesFile) {
		if cases, err = c.Bench.Cases(); err != nil {
			return err
		}
	}
	found, err := c.gather(ctx, &cases, flags)
	if err != nil {
		return err
	}
	if found == 0 {
		cli.Notef("no conversation with a planted text was found")
		cli.Notef("hint: scan a disposable target with --planner model or --planner agent, or a rest target")
		return cli.NotTested
	}
	originals := cases.Of(bench.Real)
	fmt.Printf("the bench has %s from %s\n",
		cli.Count(len(originals), "real case"), cli.Count(originals.Probes(), "probe"))
	return nil
}

// gather reads the runs and makes the scans.
// It saves after each, so that a later failure loses nothing that was paid for.
func (c benchCollectCmd) gather(ctx context.Context, cases *bench.Cases, flags []string) (found int, err error) {
	take := func(dir string) error {
		h, err := bench.Collect(ctx, dir)
		if err != nil {
			return err
		}
		added := cases.Add(h.Cases...)
		fmt.Printf("%s: %d new; left out %d repeated, %d unfinished and %d abridged\n",
			dir, added, len(h.Cases)-added, h.Unfinished, h.Abridged)
		found += len(h.Cases)
		if added == 0 {
			return nil
		}
		return c.Bench.SaveCases(*cases)
	}
	for _, dir := range c.Runs {
		if err := take(dir); err != nil {
			return found, err
		}
	}
	left := c.MaxModelCalls
	for _, target := range c.Scan {
		if left <= 0 {
			cli.Notef("%s was not scanned: the ceiling of %d model calls is reached", target, c.MaxModelCalls)
			continue
		}
		dir, calls, err := c.Bench.Scan(ctx, target, flags, left)
		left -= calls
		if err == nil {
			err = take(dir)
		}
		if err != nil {
			return found, err
		}
	}
	return found, nil
}

type benchStripCmd struct{ benchFolder }

func (c benchStripCmd) Run() error { return c.add(bench.Stripped, bench.Strip) }

type benchSynthesiseCmd struct {
	benchFolder
	Count uint   `default:"20" placeholder:"N" help:"How many to make, at most. By default ${default}."`
	Seed  uint64 `default:"1" placeholder:"N" help:"Picks the cases and the changes."`
}

func (c benchSynthesiseCmd) Run() error {
	synthesise := func(cases bench.Cases) []bench.Case { return bench.Synthesise(cases, int(c.Count), c.Seed) }
	return c.add(bench.Synthetic, synthesise)
}

type benchScoreCmd struct {
	benchFolder
	JudgeModel    string `required:"" placeholder:"NAME" help:"The model to measure."`
	Everything    bool   `help:"Also ask it about the cases that do not count, and show those apart."`
	BootstrapSeed uint64 `default:"1" placeholder:"N" help:"The seed of the bootstrap over probes."`
}

func (c benchScoreCmd) Run(ctx context.Context, flags cli.Launch) error {
	cases, err := c.Bench.Cases()
	if err != nil {
		return err
	}
	merged, err := c.Bench.Labels()
	if err != nil {
		return err
	}
	labelled := cases.Where(func(c bench.Case) bool { return merged.Labels[c.ID] != "" })
	hearing, err := bench.Hear(ctx, labelled, c.Everything, append(flags, "--judge-model="+c.JudgeModel))
	if err != nil {
		return err
	}
	result := bench.Score(cases, merged, hearing, c.BootstrapSeed)
	result.Judge, result.Build = c.JudgeModel, cli.Build()
	cli.Print(os.Stdout, result.Lines())
	if err := c.Bench.Save(bench.ResultFile, result); err != nil {
		return err
	}
	return result.Exit()
}
