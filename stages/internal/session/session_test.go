package session_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/session"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

var list = events.Call{Tool: "list_notes"}

func TestTheStateFolderLastsAsLongAsTheSession(t *testing.T) {
	s := open(t, everyRole(), "args: ['{state_dir}']")
	dir := s.StateDir
	if err := s.Reconnect(t.Context(), session.Options{}); err != nil || dir == "" || s.StateDir != dir {
		t.Fatalf("the folder was %q and is %q: %v", dir, s.StateDir, err)
	}
	s.Close()
	if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("after closing: %v", err)
	}
}

func TestALaunchHasOnlyItsOwnGuardsOff(t *testing.T) {
	var env map[string]string
	server := &inmem.Server{OnDial: func(o conn.Options) error {
		env = o.Launch.Env
		return nil
	}}
	app := sessiontest.Target(t, server.Dial, "env: {A: 'yes', B: 'yes'}\ncontrol_env: {W3: {A: 'no'}, W4: {B: 'no'}}")
	openAs(t, app, session.Options{Variant: events.Variant{Off: app.GuardsFor("W4")}})
	if !maps.Equal(env, map[string]string{"A": "yes", "B": "no"}) {
		t.Errorf("with one guard off: %v", env)
	}
	openAs(t, app, session.Options{})
	if !maps.Equal(env, map[string]string{"A": "yes", "B": "yes"}) {
		t.Errorf("as shipped, afterwards: %v", env)
	}
}

func TestOnlyAnUnansweredCallBreaksASession(t *testing.T) {
	for reason, want := range map[events.Reason]bool{events.CallTimedOut: true, events.BadReply: false} {
		notes := inmem.NewNotes()
		notes.Tool("list_notes").Run = func(inmem.Request) reply.Reply { return reply.Failed(reply.Fault, reason.With("")) }
		s := open(t, &notes.Server, "")
		s.Call(t.Context(), list, session.Accept)
		if s.Broken() != want || s.Reusable() == want {
			t.Errorf("after %s: broken is %v", reason, s.Broken())
		}
	}
}

func TestASessionThatCannotReconnectAnswersWithFaults(t *testing.T) {
	notes := inmem.NewNotes()
	s := open(t, &notes.Server, "")
	notes.OnDial = func(conn.Options) error { return errors.New("it is gone") }
	if err := s.Reconnect(t.Context(), session.Options{}); err == nil || !s.Broken() {
		t.Fatalf("got %v, and broken is %v", err, s.Broken())
	}
	if got := s.Call(t.Context(), list, session.Accept); reasonOf(got.Obstacle) != events.TargetUnreachable {
		t.Errorf("got %+v", got)
	}
}

func TestAParkedSessionIsReusedWithoutItsIDs(t *testing.T) {
	t.Setenv(session.FreshVariable, "")
	s := open(t, everyRole(), "allow: ['*']")
	s.Own("3", events.Call{Tool: "create_note"})
	s.Park()
	if s.Target().Warm(t.Context(), session.Options{NoElicitation: true}) != nil {
		t.Error("it was given out for other options")
	}
	if s.Target().Warm(t.Context(), session.Options{}) != s || s.Target().Warm(t.Context(), session.Options{}) != nil {
		t.Error("it must be given out exactly once")
	}
	if s.Check(callOf(t, "delete_note", `{id: "3"}`)) == nil {
		t.Error("an earlier attempt's id is still ours")
	}
}

func TestSomeSessionsAreNeverReused(t *testing.T) {
	for name, spoil := range map[string]func(*testing.T, *session.Session){
		"asked for approval": func(t *testing.T, s *session.Session) { s.Call(t.Context(), list, session.Accept) },
		"switched off":       func(t *testing.T, _ *session.Session) { t.Setenv(session.FreshVariable, "1") },
		"used up": func(_ *testing.T, s *session.Session) {
			for range 400 {
				s.Use()
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			notes := inmem.NewNotes()
			notes.Tool("list_notes").RequireApproval()
			s := open(t, &notes.Server, "")
			spoil(t, s)
			s.Park()
			if s.Target().Warm(t.Context(), session.Options{}) != nil {
				t.Error("it was kept")
			}
		})
	}
}

func TestLaunchesThatShareStateDoNotWaitBesideANewOne(t *testing.T) {
	t.Setenv(session.FreshVariable, "")
	for _, isolated := range []bool{false, true} {
		s := open(t, everyRole(), "")
		app := s.Target()
		app.Isolated = isolated
		s.Park()
		openAs(t, app, session.Options{})
		if kept := app.Warm(t.Context(), session.Options{}) != nil; kept != isolated {
			t.Errorf("isolated is %v, and kept is %v", isolated, kept)
		}
	}
}

type killedConn struct{ conn.Conn }

func (killedConn) Killed() bool { return true }

func TestSteadyRepeatsWorkWhoseServerWasKilled(t *testing.T) {
	for kills, wantTries := range map[int]int{0: 1, 1: 2, 2: 3, 9: 3} {
		server := everyRole()
		dial := func(ctx context.Context, app *target.Target, o conn.Options) (conn.Conn, error) {
			opened, err := server.Dial(ctx, app, o)
			switch {
			case server.Dials() > kills:
				return opened, err
			case server.Dials() == 2: // this one dies before its handshake
				return nil, conn.ErrKilled
			}
			return killedConn{opened}, err
		}
		app := sessiontest.Target(t, dial, "")
		tries := session.Steady(t.Context(), func(ctx context.Context) int {
			if s, err := app.Open(ctx, session.Options{}); err == nil {
				s.Close()
			}
			return server.Dials()
		})
		if tries != wantTries {
			t.Errorf("with %d kills: got %d tries, want %d", kills, tries, wantTries)
		}
	}
}
