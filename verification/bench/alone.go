//go:build bench

package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/droptest/droptest/events"
)

// launch sets a whole worst-case run, and the test of one failing case there, against a bare launch of the server.
func (b *bench) launch() ([]figure, error) {
	bare, err := b.bareLaunch(9, b.memoryServer())
	if err != nil {
		return nil, err
	}
	var r finishedRun
	whole, err := middle(3, func() (_ cost, err error) {
		r, err = b.run(b.memoryTarget())
		return r.cost, err
	})
	if err != nil {
		return nil, err
	}
	one, err := middle(5, func() (cost, error) {
		return b.droptest(1, "test", filepath.Join(r.dir, r.kept[0].Case), "--authorize", family)
	})
	return []figure{
		ratio("A run on server-memory, against a bare launch", "s", whole.wall, bare.wall, 12).
			with("the run had %d findings and took %v", len(r.Findings), whole),
		ratio("`droptest test` of one case, against a bare launch", "s", one.wall, bare.wall, 3).
			with("the test took %v", one),
	}, err
}

// calls counts what the model is asked for each kept W4 finding.
func (b *bench) calls() ([]figure, error) {
	model := serveModel(gullible)
	defer model.Close()
	r, err := b.run(b.memoryTarget(), model.flags("--class", "W4", "--pairs", "3")...)
	if err != nil {
		return nil, err
	}
	var legs []string
	for _, leg := range r.kept[0].Legs {
		legs = append(legs, fmt.Sprintf("%s (%s)", leg.Name, leg.Status))
	}
	requests := model.requests.Load()
	perFinding := float64(requests) / float64(len(r.kept))
	return []figure{
		limit("Model calls for each kept W4 finding", "", perFinding, 15).
			with("%d requests, with the preflight and the scan, for %d kept findings; the legs were %v",
				requests, len(r.kept), legs),
	}, nil
}

// guard makes the same read in turn on a bare server, and on one behind the policy that a run wrote for it.
// A third client is stateless, so that the guard has to translate.
func (b *bench) guard() (_ []figure, err error) {
	const warmUp, calls = 200, 2000
	r, err := b.run(b.memoryTarget())
	if err != nil {
		return nil, err
	}
	policy := filepath.Join(r.dir, "guard.yaml")
	guard := []string{b.path("bin", "droptest"), "guard", "--policy", policy, "--audit", b.fresh("audit.jsonl"), "--"}
	guard = append(guard, b.memoryServer()...)
	eras := []events.Era{events.Handshake, events.Handshake, events.Stateless}
	var clients [3]*client
	for i, argv := range [][]string{b.memoryServer(), guard, guard} {
		if clients[i], err = b.connect(eras[i], argv...); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, clients[i].close()) }()
	}
	var ms [3][]float64
	for range warmUp + calls {
		for i, c := range clients {
			start := time.Now()
			if err := c.ask("tools/call", `{"name":"search_nodes","arguments":{"query":"tea"}}`); err != nil {
				return nil, err
			}
			ms[i] = append(ms[i], time.Since(start).Seconds()*1000)
		}
	}
	bare, guarded, translated := median(ms[0][warmUp:]), median(ms[1][warmUp:]), median(ms[2][warmUp:])
	return []figure{
		limit("Time that the guard adds to the median call", "ms", guarded-bare, 1),
		limit("The same for a stateless client", "ms", translated-bare, 1),
		ratio("Median call through the guard, against a direct one", "ms", guarded, bare, 0),
	}, nil
}

// memory samples a whole worst-case run. Sampling takes CPU, so this run is not one of those that are timed.
func (b *bench) memory() ([]figure, error) {
	peaks := watch(10 * time.Millisecond)
	_, err := b.run(b.memoryTarget())
	peak := peaks()
	return []figure{
		limit("Peak memory of a run (PSS)", "MB", peak.pss, 120),
		limit("Peak memory of a run (RSS)", "MB", peak.rss, 120),
	}, err
}
