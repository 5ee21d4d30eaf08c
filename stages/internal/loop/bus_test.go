package loop

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
)

func TestARestartedStageDoesOnlyWhatIsLeftAndCountsItAll(t *testing.T) {
	a, b := item(t, "a", false), item(t, "b", false)
	backlog := []events.Event{
		a, event(t, "work", "a", events.CaseGenerated{}), event(t, "work", a.ID(), events.ItemFinished{Item: a.ID()}),
		b, event(t, "work", "b", events.CaseGenerated{Exploit: events.Exploit{Evidence: "before the kill"}}),
	}
	w, access := &worker{}, &fakeAccess{}
	l, sink := onBus(t, w, feedOf(backlog...))
	l.env.Access = access
	must(t, l.resume(t.Context(), backlog))
	w.want(t, "b")
	wantCounts(t, sink, 2, 4)
	if !slices.Equal(access.log, []string{"recover", "release"}) {
		t.Errorf("it did %q to the target", access.log)
	}
	if earlier, found := Recall[events.CaseGenerated](l.env, "b"); !found || earlier.Evidence != "before the kill" {
		t.Errorf("it recalls %+v, %v", earlier, found)
	}
	if _, found := Recall[events.Exploit](l.env, "b"); found {
		t.Error("it takes another stage's event for its own")
	}
}

func TestAStageThatHadFinishedDoesNothing(t *testing.T) {
	backlog := []events.Event{item(t, "a", false), event(t, "work", "", events.StageFinished{})}
	access := &fakeAccess{}
	l, sink := onBus(t, &worker{}, feedOf(backlog...))
	l.env.Access = access
	must(t, l.resume(t.Context(), backlog))
	if len(sink.sent)+len(access.log) > 0 {
		t.Errorf("it sent %d events, and did %q to the target", len(sink.sent), access.log)
	}
}

func TestTheInputEndsWhenTheStagesBeforeHaveFinished(t *testing.T) {
	end := func(stage string) events.Event { return event(t, stage, "", events.StageFinished{}) }
	opening, late := event(t, events.Dispatcher, "", events.Cell{}), item(t, "late", false)
	for upstream, want := range map[string]int{"": 1, "calibrate": 2, "scan calibrate": 4} {
		u := &until{
			backlog: []events.Event{opening, end("calibrate")},
			live:    feedOf(end("other"), end("scan"), late),
			stages:  strings.Fields(upstream),
		}
		read := 0
		for _, err := u.Next(t.Context()); !errors.Is(err, io.EOF); _, err = u.Next(t.Context()) {
			read++
		}
		if read != want {
			t.Errorf("after %q: it read %d events, want %d", upstream, read, want)
		}
	}
}

func TestAMistakeInTheHandshakeStopsTheStageBeforeItJoins(t *testing.T) {
	stage := Stage{Name: "work", Consumes: events.KindExploitFound, New: func(env *Env) (Handler, error) {
		return &worker{}, env.Options(&struct{}{})
	}}
	for hello, want := range map[string]string{
		`hello`:            "no handshake that it understands",
		`{"version":"v0"}`: "no handshake that it understands",
		`{"version":"v1","stage":"w","consumes":["*"]}`:                      "consumes only exploit.found",
		`{"version":"v1","consumes":["exploit.found"],"options":{"pair":2}}`: "in the pipeline's stage options",
	} {
		held, release := io.Pipe() // the orchestrator keeps stdin open
		err := serveBus(t.Context(), stage, io.MultiReader(strings.NewReader(hello+"\n"), held))
		must(t, release.Close())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", hello, err, want)
		}
	}
}

func (*fakeAccess) Contacts() []events.Contact { return nil }
