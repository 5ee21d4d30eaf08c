package orchestrator

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/internal/spend"
	"github.com/droptest/droptest/schemas/target"
)

// A job is one run that is to be made, or finished.
type job struct {
	cell     events.Cell
	dir      string
	campaign *spend.Ledger                       // if it is part of one
	keep     func([]events.Event) []events.Event // which of its stored events stand; by default all
	progress progress
}

// A dispatcher takes jobs to their scores, on this machine or on workers. It is safe for concurrent use.
type dispatcher struct {
	pipeline  pipeline
	authorize []string
	board     *board   // nil without a cluster
	turns     sync.Map // a channel for each shared target, which holds one token
}

func (f dispatchFlags) open(ctx context.Context, p pipeline, authorize []string) (d *dispatcher, err error) {
	d = &dispatcher{pipeline: p, authorize: authorize}
	if f.NATS != "" {
		d.board, err = openBoard(ctx, f, p)
	}
	return d, err
}

func (d *dispatcher) close() {
	if d.board != nil {
		d.board.cluster.Close()
	}
}

// run resumes the job if its folder holds the start of it. After an error, the job can be run again.
func (d *dispatcher) run(ctx context.Context, j job) (events.RunScored, error) {
	if j.keep == nil {
		j.keep = everything
	}
	record, err := d.openRecord(ctx, j)
	if err != nil {
		return events.RunScored{}, err
	}
	defer record.close()
	if d.board != nil {
		return d.board.post(ctx, j, record)
	}
	t, err := j.cell.Target.Load()
	if err != nil {
		return events.RunScored{}, err
	}
	if name := sharedAs(t); name != "" {
		turn, _ := d.turns.LoadOrStore(name, make(chan struct{}, 1))
		select {
		case turn.(chan struct{}) <- struct{}{}:
			defer func() { <-turn.(chan struct{}) }()
		case <-ctx.Done():
			return events.RunScored{}, ctx.Err()
		}
	}
	r := &run{
		pipeline: d.pipeline, authorize: d.authorize,
		cell: j.cell, dir: j.dir, campaign: j.budget(), account: j.accounts(), progress: j.progress,
	}
	return r.execute(ctx, record)
}

// show runs a job for a person: with progress on stderr, and then the summary on stdout.
func (d *dispatcher) show(ctx context.Context, j job) (events.Report, error) {
	j.progress = newProgress()
	scored, err := d.run(ctx, j)
	j.progress.close()
	if err != nil {
		return events.Report{}, err
	}
	cli.Print(os.Stdout, scored.Summary)
	return scored.Report, defectIn(scored.Report)
}

// sharedAs returns the name under which runs on a target take turns.
// It is empty for one whose launches each have their own state.
func sharedAs(t *target.Target) string {
	var shared []string
	for _, server := range t.Members() {
		if ownState := server.Launched() && server.UsesStateDir(); !ownState && !t.Ref.IsReference() {
			shared = append(shared, server.Authority())
		}
	}
	return strings.Join(shared, ",")
}

func (j job) budget() *events.Budget {
	if j.campaign == nil {
		return nil
	}
	return &j.campaign.Budget
}

// accounts returns what answers for the job's spending. The files are here, wherever its stages run.
func (j job) accounts() func(context.Context, string, []byte) []byte {
	own := &spend.Keeper{Store: spend.OwnFile(filepath.Join(j.dir, runfolder.Spend))}
	shared := &spend.Keeper{Store: spend.Memory()}
	if j.campaign != nil {
		shared.Store = j.campaign.Store
	}
	return func(ctx context.Context, name string, request []byte) []byte {
		if name == bus.CampaignAccount {
			return shared.Answer(ctx, request)
		}
		return own.Answer(ctx, request)
	}
}

// defectIn returns an error if one of droptest's own stages crashed during the run.
func defectIn(report events.Report) error {
	if slices.ContainsFunc(report.NotTested, func(gap events.Gap) bool { return gap.Reason == events.Defect }) {
		return errors.New("one of droptest's own stages crashed")
	}
	return nil
}
