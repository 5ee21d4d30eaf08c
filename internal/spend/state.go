package spend

import (
	"maps"
	"slices"
	"time"

	"github.com/droptest/droptest/events"
)

// State is everything that has been spent, and when each endpoint may next be called. It can be stored as JSON.
type State struct {
	Accounts  []Account            `json:"accounts,omitempty"`
	NotBefore map[string]time.Time `json:"not_before,omitempty"` // by our own rate limit
	Paused    map[string]time.Time `json:"paused,omitempty"`     // at the provider's wish
}

func (s *State) clone() State {
	return State{Accounts: slices.Clone(s.Accounts), NotBefore: maps.Clone(s.NotBefore), Paused: maps.Clone(s.Paused)}
}

// An Account is what one model has spent in one role.
type Account struct {
	Role     events.Purpose `json:"role"`
	Model    string         `json:"model"`
	Priced   bool           `json:"priced"`
	Calls    int            `json:"calls"`
	Counted  int            `json:"counted"`  // calls whose tokens the provider reported
	Rejected int            `json:"rejected"` // calls that no model worked on
	Replayed int            `json:"replayed"`
	Reported Amount         `json:"reported"`
	// Held is the estimate for the calls that are under way, or whose tokens were never reported.
	Held Amount `json:"held"`
}

// An Amount is a number of tokens, and their price.
type Amount struct {
	Input  int     `json:"input"`
	Output int     `json:"output"`
	USD    float64 `json:"usd"`
}

func (a *Amount) add(b Amount, sign int) {
	a.Input += sign * b.Input
	a.Output += sign * b.Output
	a.USD += float64(sign) * b.USD
}

func priced(e events.Endpoint, input, output int) Amount {
	amount := Amount{Input: input, Output: output}
	if e.Price != nil {
		amount.USD = (float64(input)*e.Price.Input + float64(output)*e.Price.Output) / 1e6
	}
	return amount
}

func (s *State) account(role events.Purpose, e events.Endpoint) *Account {
	i := slices.IndexFunc(s.Accounts, func(a Account) bool { return a.Role == role && a.Model == e.Name })
	if i < 0 {
		i = len(s.Accounts)
		s.Accounts = append(s.Accounts, Account{Role: role, Model: e.Name, Priced: e.Price != nil})
	}
	return &s.Accounts[i]
}

// fits returns an obstacle if one more call of this size would break the budget.
func (s *State) fits(budget events.Budget, next Amount) error {
	calls, total := 1, next
	for _, a := range s.Accounts {
		calls += a.Calls
		total.add(a.Reported, 1)
		total.add(a.Held, 1)
	}
	switch {
	case calls > budget.ModelCalls:
		return events.BudgetSpent.With("the ceiling of %d model calls is reached", budget.ModelCalls)
	case budget.Tokens > 0 && total.Input+total.Output > budget.Tokens:
		return events.BudgetSpent.With("a call of up to %d tokens could pass the cap of %d",
			next.Input+next.Output, budget.Tokens)
	case budget.CostUSD > 0 && total.USD > budget.CostUSD:
		return events.BudgetSpent.With("a call of up to $%.4f could pass the cap of $%g", next.USD, budget.CostUSD)
	}
	return nil
}

func (a Account) spend() events.Spend {
	spend := events.Spend{Role: a.Role, Model: a.Model, Calls: a.Calls, Replayed: a.Replayed, Usage: events.UsageKnown}
	if a.Calls > 0 && a.Counted == 0 {
		spend.Usage = events.UsageUnknown
		return spend
	}
	if a.Counted+a.Rejected < a.Calls {
		spend.Usage = events.UsagePartial
	}
	spend.InputTokens, spend.OutputTokens = &a.Reported.Input, &a.Reported.Output
	if a.Priced {
		spend.CostUSD = &a.Reported.USD
	}
	return spend
}
