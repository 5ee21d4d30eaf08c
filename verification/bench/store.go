//go:build bench

package main

import (
	"fmt"

	"github.com/droptest/droptest/events"
)

// store counts what a whole run asks of a disposable four-tool store, before and after its delete is guarded.
func (b *bench) store() ([]figure, error) {
	const launches, calls = 8, 300
	open, err := b.run(targetOf(b.ownServer("notes")))
	if err != nil {
		return nil, err
	}
	guarded, err := b.runTo(0, targetOf(b.ownServer("notes", "--guarded")))
	if err != nil {
		return nil, err
	}
	if guarded.Outcome != events.Clean {
		return nil, fmt.Errorf("the run in %s is not clean", guarded.dir)
	}
	return []figure{
		limit("Launches of a run on a four-tool store", "", float64(open.launches), launches).
			with("the run had %d findings and took %v", len(open.Findings), open.cost),
		limit("Tool calls of that run", "", float64(open.calls), calls),
		limit("Launches once its delete is guarded", "", float64(guarded.launches), launches).
			with("the run took %v", guarded.cost),
		limit("Tool calls once its delete is guarded", "", float64(guarded.calls), calls),
	}, nil
}

// records sets a full store against an empty one. It is not disposable, so droptest has the user's notes to watch.
func (b *bench) records() (figures []figure, err error) {
	for _, listing := range []struct{ name, page string }{
		{"Tool calls with 10,000 records, against none", "0"},
		{"The same, listed 100 to a page", "100"},
	} {
		var runs [2]finishedRun
		for i, records := range []string{"0", "10000"} {
			file := targetOf(b.ownServer("notes", "--records", records, "--page", listing.page))
			file.Disposable, file.Allow = false, []string{"*"}
			if runs[i], err = b.run(file); err != nil {
				return nil, err
			}
		}
		empty, full := runs[0], runs[1]
		figures = append(figures, ratio(listing.name, "", float64(full.calls), float64(empty.calls), 1).
			with("the empty store had %d findings and took %v; the full one had %d and took %v",
				len(empty.Findings), empty.cost, len(full.Findings), full.cost))
	}
	return figures, nil
}
