// Package spend holds all of a run's model calls to one budget and one rate, across goroutines and processes.
package spend

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
)

// A Ledger grants model calls while its budget lasts. Errors from its store refuse the call.
type Ledger struct {
	Store  Store
	Budget events.Budget
	Outer  *Ledger // a campaign's ceiling, which is charged too
}

// A Ticket allows one request. Until it is settled, and if it never is, the request is charged at its estimate.
type Ticket struct {
	ledger   *Ledger
	role     events.Purpose
	endpoint events.Endpoint
	estimate Amount
}

// Reserve charges one request of at most about so many tokens, and waits until the endpoint may be called.
// An error is an obstacle or the context's, and the request must then not be sent.
func (l *Ledger) Reserve(
	ctx context.Context, role events.Purpose, e events.Endpoint, input, output int,
) (*Ticket, error) {
	ticket := &Ticket{ledger: l, role: role, endpoint: e, estimate: priced(e, input, output)}
	err := ticket.charge(ctx, l)
	switch {
	case err == nil:
		return ticket, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, events.ObstacleOf(err, events.BudgetSpent)
}

// charge works outwards from l, and takes its charge back if anything further out refuses.
func (t *Ticket) charge(ctx context.Context, l *Ledger) error {
	if l.Budget.CostUSD > 0 && t.endpoint.Price == nil {
		return events.BudgetSpent.With("%s has no price, so the cap on cost cannot be kept", t.endpoint.Name)
	}
	book := func(s *State, sign int) {
		account := s.account(t.role, t.endpoint)
		account.Calls += sign
		account.Held.add(t.estimate, sign)
	}
	hasTurn := false
	err := l.Store.Update(ctx, func(s *State) error {
		if err := s.fits(l.Budget, t.estimate); err != nil {
			return err
		}
		book(s, 1)
		hasTurn = l.Outer == nil && s.takeTurn(t.endpoint) <= 0
		return nil
	})
	if err != nil || hasTurn {
		return err
	}
	if l.Outer != nil {
		err = t.charge(ctx, l.Outer)
	} else {
		err = l.awaitTurn(ctx, t.endpoint)
	}
	if err != nil {
		_ = l.amend(ctx, func(s *State) { book(s, -1) }) // a charge that stays errs on the safe side
	}
	return err
}

// Settle replaces the estimate with the tokens that the provider reported.
func (t *Ticket) Settle(ctx context.Context, input, output int) error {
	return t.ledger.book(ctx, t.role, t.endpoint, func(a *Account) {
		a.Counted++
		a.Held.add(t.estimate, -1)
		a.Reported.add(priced(t.endpoint, input, output), 1)
	})
}

// Rejected releases the estimate of a request that no model worked on. It still counts as a call.
func (t *Ticket) Rejected(ctx context.Context) error {
	return t.ledger.book(ctx, t.role, t.endpoint, func(a *Account) {
		a.Rejected++
		a.Held.add(t.estimate, -1)
	})
}

// Replayed counts a reply that was taken from a recording, which costs nothing.
func (l *Ledger) Replayed(ctx context.Context, role events.Purpose, e events.Endpoint) error {
	return l.book(ctx, role, e, func(a *Account) { a.Replayed++ })
}

// Spend returns what has been spent, sorted by role and model.
func (l *Ledger) Spend(ctx context.Context) (spent []events.Spend, err error) {
	err = l.Store.Update(ctx, func(s *State) error {
		spent = nil
		for _, account := range s.Accounts {
			if account.Calls+account.Replayed > 0 {
				spent = append(spent, account.spend())
			}
		}
		return nil
	})
	slices.SortFunc(spent, func(a, b events.Spend) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Model, b.Model))
	})
	return spent, err
}

// book changes an account in this ledger and in those around it.
func (l *Ledger) book(ctx context.Context, role events.Purpose, e events.Endpoint, change func(*Account)) (err error) {
	for ; l != nil; l = l.Outer {
		err = errors.Join(err, l.amend(ctx, func(s *State) { change(s.account(role, e)) }))
	}
	return err
}

// amend records what has already happened, and so goes ahead even if the caller has given up.
func (l *Ledger) amend(ctx context.Context, change func(*State)) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	return l.Store.Update(ctx, func(s *State) error {
		change(s)
		return nil
	})
}
