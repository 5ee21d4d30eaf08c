package main

import (
	"fmt"
	"os"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/verification/internal/bench"
)

type packetsOut struct {
	Out string `required:"" placeholder:"DIR" help:"A new folder for the conversations and the sheet."`
}

func (o packetsOut) write(cases bench.Cases) error {
	if err := bench.WritePackets(o.Out, cases); err != nil {
		return err
	}
	fmt.Printf("%s: read %s in %s, and fill in %s\n",
		o.Out, cli.Count(len(cases), "case"), bench.PacketsFile, bench.SheetFile)
	return nil
}

type benchGoldCmd struct {
	benchFolder
	packetsOut
	Seed uint64 `default:"1" placeholder:"N" help:"Picks the cases."`
}

// Run draws only once, so that the set cannot be drawn again until a reviewer passes.
func (c benchGoldCmd) Run() error {
	cases, err := c.Bench.Cases()
	if err != nil {
		return err
	}
	var gold bench.Gold
	if c.Bench.Has(bench.GoldFile) {
		cli.Notef("the gold set in %s stands, and is not drawn again", c.Bench.Path(bench.GoldFile))
		gold, err = c.Bench.Gold()
	} else if gold, err = bench.DrawGold(cases, c.Seed); err == nil {
		err = c.Bench.Save(bench.GoldFile, gold)
	}
	if err != nil {
		return err
	}
	return c.write(cases.Where(gold.Holds))
}

type benchPacketsCmd struct {
	benchFolder
	packetsOut
	Undecided bool `help:"Only the cases that the last merge left undecided, for an adjudicator."`
}

func (c benchPacketsCmd) Run() error {
	cases, err := c.Bench.Cases()
	var merged bench.Merged
	if err == nil && c.Undecided {
		merged, err = c.Bench.Labels()
	}
	if err != nil {
		return err
	}
	return c.write(cases.Where(func(c bench.Case) bool { return merged.Labels[c.ID] == "" }))
}

type benchMergeCmd struct {
	benchFolder
	First       string `arg:"" help:"One reviewer's sheet."`
	Second      string `arg:"" help:"The other's."`
	Gold        string `required:"" placeholder:"SHEET" help:"The right labels of the gold set."`
	Adjudicator string `placeholder:"SHEET" help:"Labels that win over the reviewers'."`
	LabelledBy  string `required:"" enum:"people,models" placeholder:"WHO" help:"Who the reviewers are: ${enum}. The result repeats it."`
}

func (c benchMergeCmd) Run() error {
	merged, err := c.merge()
	if err != nil {
		return err
	}
	cli.Print(os.Stdout, merged.Review.Lines())
	if merged.Review.Blocked() {
		cli.Notef("the merge is blocked, and nothing was written: a reviewer matched fewer than %d gold labels",
			bench.GoldPass)
		cli.Notef("hint: check the gold labels; if they are right, get labels from another reviewer")
		return cli.Findings
	}
	return c.Bench.Save(bench.LabelsFile, merged)
}

func (c benchMergeCmd) merge() (none bench.Merged, err error) {
	if cli.SameFile(c.First, c.Second) {
		return none, schemas.Usage("the two reviewers' sheets are one file", "have two reviewers each fill in a sheet")
	}
	cases, err := c.Bench.Cases()
	if err != nil {
		return none, err
	}
	gold, err := c.Bench.Gold()
	if err != nil {
		return none, err
	}
	key, err := gold.Key(c.Gold, cases)
	if err != nil {
		return none, err
	}
	var sheets [3]bench.Sheet
	for i, path := range []string{c.First, c.Second, c.Adjudicator} {
		if i < 2 && cli.SameFile(path, c.Gold) {
			hint := "give --gold the sheet that `bench gold` wrote, filled in by somebody else"
			return none, schemas.Usage("a reviewer's sheet is also the gold labels", hint)
		} else if i < 2 || path != "" {
			if sheets[i], err = bench.ReadSheet(path, cases); err != nil {
				return none, err
			}
		}
	}
	return bench.Merge(cases, key, [2]bench.Sheet(sheets[:2]), sheets[2], c.LabelledBy), nil
}

type benchLabelCmd struct {
	benchFolder
	Sheet      string `arg:"" help:"The reviewer's sheet."`
	LabelledBy string `required:"" enum:"people,models" placeholder:"WHO" help:"Who the reviewer is: ${enum}. The result repeats it."`
}

// Run never replaces labels that were checked.
func (c benchLabelCmd) Run() error {
	cases, err := c.Bench.Cases()
	if err != nil {
		return err
	}
	if old, err := c.Bench.Labels(); err == nil && !old.Review.Unchecked {
		hint := "score with those, or remove " + c.Bench.Path(bench.LabelsFile)
		return schemas.Usage("the bench has two reviewers' labels already", hint)
	}
	sheet, err := bench.ReadSheet(c.Sheet, cases)
	if err != nil {
		return err
	}
	labels := bench.Unchecked(cases, sheet, c.LabelledBy)
	cli.Print(os.Stdout, labels.Review.Lines())
	return c.Bench.Save(bench.LabelsFile, labels)
}
