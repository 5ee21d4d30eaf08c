package spend

import (
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/droptest/droptest/events"
)

func TestARemoteCeilingIsExactThoughEachRequestComesTwice(t *testing.T) {
	keeper := &Keeper{Store: Memory()}
	store := Remote(func(ctx context.Context, request []byte) ([]byte, error) {
		keeper.Answer(ctx, request) // this answer is lost
		return keeper.Answer(ctx, request), nil
	})
	ledger := &Ledger{Budget: events.Budget{ModelCalls: 50}, Store: store}
	var granted atomic.Int64
	var callers sync.WaitGroup
	for range 80 {
		callers.Go(func() {
			if _, err := ledger.Reserve(t.Context(), events.Planning, events.Endpoint{Name: "m"}, 1, 1); err == nil {
				granted.Add(1)
			}
		})
	}
	callers.Wait()
	if granted.Load() != 50 {
		t.Errorf("%d calls were granted, want 50", granted.Load())
	}
}

func TestARequestCostsTwoExchangesAndSeesWhatOthersSpent(t *testing.T) {
	keeper, exchanges := &Keeper{Store: OwnFile(filepath.Join(t.TempDir(), "spend.json"))}, 0
	ledger := func() *Ledger {
		store := Remote(func(ctx context.Context, request []byte) ([]byte, error) {
			exchanges++
			return keeper.Answer(ctx, request), nil
		})
		return &Ledger{Budget: events.Budget{ModelCalls: 9, Tokens: 250}, Store: store}
	}
	first, second := ledger(), ledger()
	must(t, reserve(t, first).Settle(t.Context(), 20, 10))
	if exchanges != 2 {
		t.Errorf("one request took %d exchanges, want 2", exchanges)
	}
	held := reserve(t, second)
	reserve(t, second)
	refused(t, first, events.BudgetSpent) // though it last saw room
	must(t, held.Rejected(t.Context()))
	reserve(t, first) // though it last saw none
	spent(t, second, "[{role:planner,model:m,calls:4,usage:partial,input_tokens:20,output_tokens:10,cost_usd:0.4}]")
}

func TestAnOwnFileReadsBackAfterItShrinksOrOutgrowsAPage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "spend.json")
	store := OwnFile(path)
	for _, accounts := range []int{2, 1, 3, 50, 1} {
		must(t, store.Update(t.Context(), func(s *State) error {
			s.Accounts = make([]Account, accounts)
			return nil
		}))
		if stored, err := read(path); err != nil || len(stored.Accounts) != accounts {
			t.Errorf("got %d accounts, want %d: %v", len(stored.Accounts), accounts, err)
		}
	}
}

func TestAnOwnFileGoesOnFromWhatAnEarlierOneSpent(t *testing.T) {
	path, budget := filepath.Join(t.TempDir(), "spend.json"), events.Budget{ModelCalls: 2}
	earlier := &Ledger{Store: OwnFile(path), Budget: budget}
	reserve(t, earlier)
	reserve(t, earlier)
	refused(t, &Ledger{Store: OwnFile(path), Budget: budget}, events.BudgetSpent)
}
