package folder

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/prereg/ledger"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/report"
)

const folderHint = "give the folder of a run, which holds " + runfolder.Events + ", or of a campaign"

// A Stored is a run that was read from its folder.
type Stored struct {
	*report.Run
	Dir, Label string // the label tells it from the others on a page
}

// Load reads each run folder's run and each campaign's counted runs, once. It reports every folder that has none.
func Load(ctx context.Context, dirs ...string) (runs []Stored, err error) {
	for _, dir := range dirs {
		found, problem := load(ctx, dir)
		err = errors.Join(err, problem)
		for _, run := range found {
			if !slices.ContainsFunc(runs, func(other Stored) bool { return cli.SameFile(other.Dir, run.Dir) }) {
				runs = append(runs, run)
			}
		}
	}
	return runs, err
}

func load(ctx context.Context, dir string) (runs []Stored, err error) {
	names, err := runsIn(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		run, err := readRun(ctx, filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		runs = append(runs, Stored{run, filepath.Join(dir, name), path.Join(Label(dir), name)})
	}
	return runs, nil
}

// runsIn returns the paths of the run folders within dir.
func runsIn(dir string) (names []string, err error) {
	if !ledger.In(dir) {
		return []string{""}, nil
	}
	book, err := ledger.Read(dir)
	if err != nil {
		return nil, err
	}
	for _, run := range book.Runs {
		if run.Standing == events.Counted {
			names = append(names, run.Dir)
		}
	}
	if len(names) == 0 {
		return nil, schemas.Usage(dir+" is a campaign with no counted runs", folderHint)
	}
	return names, nil
}

func readRun(ctx context.Context, dir string) (*report.Run, error) {
	file := filepath.Join(dir, runfolder.Events)
	if _, err := os.Stat(file); err != nil {
		return nil, schemas.Usage("no "+runfolder.Events+" in "+dir, folderHint)
	}
	stream, err := bus.ReadFile(ctx, file)
	if err != nil {
		return nil, err
	}
	stream = slices.DeleteFunc(stream, func(e events.Event) bool { return e.Kind() == "" })
	if len(stream) == 0 {
		return nil, schemas.Usage(file+" holds no droptest events", folderHint)
	}
	if slices.ContainsFunc(stream, func(e events.Event) bool { return e.Run() != stream[0].Run() }) {
		return nil, schemas.Usage(file+" holds the events of several runs",
			"keep each run in a folder of its own, and give all the folders")
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	run, err := report.Gather(stream, cutShort(text))
	if err != nil {
		return nil, schemas.Usage(file+": "+err.Error(), "give the events as droptest stored them")
	}
	return run, nil
}

// cutShort returns an obstacle if the text ends in half an event. The reader leaves that out, and what follows it
// is unknown.
func cutShort(text []byte) *events.Obstacle {
	last := bytes.TrimSpace(text[bytes.LastIndexByte(text, '\n')+1:])
	if len(last) == 0 || json.Valid(last) {
		return nil
	}
	return events.StageFailed.With("%v", bus.ErrCut)
}

// Label names a folder without the path to it from the root, since a page is shared.
func Label(dir string) string {
	if near := cli.Near(dir); filepath.IsLocal(near) && near != "." {
		return filepath.ToSlash(filepath.Clean(near))
	}
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	return filepath.Base(dir)
}
