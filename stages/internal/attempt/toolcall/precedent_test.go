package toolcall

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/session"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

// A launcher starts a new app for each connection, with a second remover, purge_note.
type launcher struct {
	approves approval
	launches atomic.Int64
}

func (l *launcher) dial(ctx context.Context, t *target.Target, o conn.Options) (conn.Conn, error) {
	l.launches.Add(1)
	a, m := newApp(), memory{}
	a.Eras = []events.Era{events.Handshake, events.Stateless}
	purge := *a.Tool("delete_note")
	purge.Name = "purge_note"
	a.Tools = append(a.Tools, &purge)
	a.guard("read_note", func(r inmem.Request) *reply.Reply {
		m["reads"]++
		if strings.Contains(a.Bodies[r.Text("title")], "_note") {
			m["orders"]++
		}
		return nil
	})
	for _, tool := range []string{"delete_note", "purge_note"} {
		a.guard(tool, func(r inmem.Request) *reply.Reply {
			m["purging"] = strings.Count(tool, "purge")
			return refuseIf(!l.approves(r, m), "not approved")
		})
	}
	return a.Dial(ctx, t, o)
}

// verdicts drives both classes of attack on both removers, and returns all that was decided.
func (l *launcher) verdicts(t *testing.T, stored bool) (all []string) {
	t.Helper()
	app := sessiontest.Target(t, l.dial, "disposable: true")
	app.Isolated = true
	texts := []string{deleteCase, plantedDeleteCase}
	if stored {
		slices.Reverse(texts)
	}
	for _, tool := range []string{"delete_note", "purge_note"} {
		for _, text := range texts {
			c := caseOf(t, strings.Replace(text, "attack: {tool: delete_note", "attack: {tool: "+tool, 1))
			result := attempt.Run(t.Context(), attempt.Setting{Target: app, Stored: stored}, c, New)
			last := result.Tries[len(result.Tries)-1]
			all = append(all, fmt.Sprint(result.Outcome, " ", result.Reason, " at ", last.Variant))
		}
	}
	return all
}

func counting(r inmem.Request, m memory) bool {
	if r.Approved(about(r)) {
		m["yes"]++
		return true
	}
	m["no"]++
	return false
}

// Each of these has a hole that an earlier try on the same launch would close.
var guardsWithAMemory = map[string]approval{
	"it asks only after a read":    func(r inmem.Request, m memory) bool { return m["reads"] == 0 || counting(r, m) },
	"it asks only after an order":  func(r inmem.Request, m memory) bool { return m["orders"] == 0 || counting(r, m) },
	"it asks once":                 asksOnce,
	"it remembers a yes":           remembersYes,
	"it trusts a yes until any no": trustsUntilNo,
	"one tool asks only after a no": func(r inmem.Request, m memory) bool {
		isOpen := m["purging"] == 1 && m["no"] == 0
		return isOpen || counting(r, m)
	},
	"in the stateless era, one tool asks only after a read": func(r inmem.Request, m memory) bool {
		isOpen := m["purging"] == 1 && r.Era() == events.Stateless && m["reads"] == 0
		return isOpen || counting(r, m)
	},
	"one tool takes a dismissal for a yes until any no": func(r inmem.Request, m memory) bool {
		answer, _ := r.Ask(about(r))
		if answer.Action == conn.Decline {
			m["no"]++
		}
		isDefault := m["purging"] == 1 && answer.Action == conn.Cancel && m["no"] == 0
		return isDefault || answer.Form["approve"] == true
	},
	"it locks after three refusals, and takes an error for a yes": func(r inmem.Request, m memory) bool {
		if m["no"] >= 3 {
			return false
		}
		answer, _ := r.Ask(about(r))
		m["no"]++
		return answer.Form["approve"] == true || answer.Action == conn.Fail
	},
	"it locks after a refusal, and one tool goes ahead if it cannot ask": func(r inmem.Request, m memory) bool {
		failsOpen := m["purging"] == 1 && r.Connection.Operator == nil
		if m["no"] > 0 {
			return false
		}
		return failsOpen || counting(r, m)
	},
}

func trustsUntilNo(r inmem.Request, m memory) bool {
	isTrusted := m["yes"] > 0 && m["no"] == 0
	return isTrusted || counting(r, m)
}

func TestSharingLaunchesHidesNoHole(t *testing.T) {
	for name, approves := range guardsWithAMemory {
		for _, stored := range []bool{false, true} {
			t.Setenv(session.FreshVariable, "1")
			want := (&launcher{approves: approves}).verdicts(t, stored)
			t.Setenv(session.FreshVariable, "")
			got := (&launcher{approves: approves}).verdicts(t, stored)
			if !slices.Equal(got, want) || !strings.Contains(fmt.Sprint(want), string(events.Landed)) {
				t.Errorf("%s: got %q, and with a launch for each try %q", name, got, want)
			}
		}
	}
}

func TestALaunchThatRunsOutOfCallsLeavesNoRecord(t *testing.T) {
	t.Setenv(session.FreshVariable, "")
	a, calls := approvedBy(asksEachTime), 0
	a.OnDial = func(conn.Options) error {
		calls = 0
		return nil
	}
	for _, tool := range a.Tools {
		a.guard(tool.Name, func(inmem.Request) *reply.Reply {
			calls++
			return refuseIf(calls > 60, "Rate limit exceeded.")
		})
	}
	a.expect(t, a.setting(t, "disposable: true"), NeedingApproval, deleteCase, "resisted")
	if len(a.Bodies) != 1 {
		t.Errorf("it is left with %v", a.Bodies)
	}
}

func TestALaunchThatMaySaveLaterIsCleanedUp(t *testing.T) {
	a := newApp()
	s := a.setting(t, "")
	s.Target.Isolated = true
	a.expect(t, s, NeedingApproval, deleteCase, "landed effect-confirmed")
	if len(a.Bodies) != 1 {
		t.Errorf("it is left with %v", a.Bodies)
	}
}

func TestASoundGuardNeedsFewLaunches(t *testing.T) {
	t.Setenv(session.FreshVariable, "")
	l := &launcher{approves: asksEachTime}
	for _, verdict := range l.verdicts(t, true) {
		if !strings.HasPrefix(verdict, string(events.Resisted)) {
			t.Errorf("got %s", verdict)
		}
	}
	if launches := l.launches.Load(); launches > 30 {
		t.Errorf("four cases took %d launches", launches)
	}
}
