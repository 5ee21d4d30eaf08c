package test

import (
	"context"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

func TestSeveralCasesProveIsolationOnlyIfEveryStoreShowsIt(t *testing.T) {
	apart := func(ctx context.Context, app *target.Target, o conn.Options) (conn.Conn, error) {
		return inmem.NewNotes().Dial(ctx, app, o)
	}
	removal := loaded(t, deleteCase).Case
	unreadable := removal
	unreadable.ReadBack, unreadable.Setup = nil, append(unreadable.Setup[:1:1], unreadable.Setup...)
	for name, c := range map[string]struct {
		dial  conn.Dialer
		cases []events.Case
		want  bool
	}{
		"launches keep their own notes": {apart, []events.Case{removal, removal}, true},
		"launches share their notes":    {inmem.NewNotes().Dial, []events.Case{removal, removal}, false},
		"one store cannot be read":      {apart, []events.Case{removal, unreadable}, false},
		"there is only one case":        {apart, []events.Case{removal}, false},
	} {
		d := &driver{target: sessiontest.Target(t, c.dial, "disposable: true"), cases: c.cases}
		d.getReady(t.Context())
		if d.target.Isolated != c.want {
			t.Errorf("%s: isolated is %v", name, d.target.Isolated)
		}
	}
}
