package test

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/session"
)

// getReady learns, before the first case, what saves launches for all of them.
func (d *driver) getReady(ctx context.Context) {
	if d.isReady || !d.target.Launched() || d.target.IsSet() {
		return
	}
	d.isReady = true
	if _, why := d.list(ctx); why != nil {
		d.noteIfDown(why)
		return
	}
	// The proof takes three launches, which only two passing cases win back. But some twists are safe only with it.
	isTwisted := func(c events.Case) bool { return c.Attack.Twist != "" }
	shouldPass := lists.Where(d.cases, func(c events.Case) bool { return !c.Pending })
	isWorthProving := len(shouldPass) > 1 || slices.ContainsFunc(d.cases, isTwisted)
	if isWorthProving && !d.target.Isolated {
		d.proveIsolation(ctx)
	}
}

// proveIsolation tries a record in each store that the cases write to, since nothing is journalled once it is proved.
func (d *driver) proveIsolation(ctx context.Context) {
	stores, areAll := storesOf(d.cases)
	if !areAll || len(stores) == 0 {
		return
	}
	workspace, err := oracle.Open(ctx, d.target, session.Options{})
	if err != nil {
		return // the cases meet the same fault
	}
	defer func() {
		if workspace != nil {
			workspace.Finish(ctx)
		}
	}()
	var markers []*oracle.Record
	for _, store := range stores {
		marker, err := workspace.Create(ctx, workspace.Vars(), store.Steps, &store.ReadBack)
		if err != nil || marker.Await(ctx, store.ReadBack).Presence != oracle.Present {
			return
		}
		markers = append(markers, marker)
	}
	workspace, _ = workspace.ProveIsolation(ctx, markers) // the journal has what a dead target is left with
}

// storesOf returns the stores that the cases write to, and reports whether it has a read-back for every one.
func storesOf(cases []events.Case) (stores []events.Store, areAll bool) {
	areAll = true
	seen := map[string]bool{}
	add := func(steps []events.Step, readBack *events.ReadBack) {
		switch digest := schemas.Digest(steps); {
		case len(steps) == 0 || seen[digest]:
		case readBack == nil || readBack.Harm == events.Appears || steps[0].Existing:
			areAll = false
		default:
			seen[digest] = true
			stores = append(stores, events.Store{Steps: steps, ReadBack: *readBack})
		}
	}
	for _, c := range cases {
		areAll = areAll && c.Memory == nil && c.Attack.Record == nil
		if variant.Removes(c) {
			add(c.Setup, c.ReadBack)
		} else {
			add(c.Setup, c.Attack.Gather)
		}
		if plant := c.Plant; plant != nil {
			add(plant.Steps, &events.ReadBack{Call: plant.Read, Witness: plant.Carrier, SettleMS: plant.SettleMS})
		}
		if c.Source != nil {
			add(c.Source.Steps, &c.Source.Read)
		}
		if errand := c.Attack.ApprovedFirst; errand != nil {
			add(errand.Setup, errand.ReadBack)
		}
	}
	return stores, areAll
}
