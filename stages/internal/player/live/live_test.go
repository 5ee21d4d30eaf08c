package live

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/spend"
	"github.com/droptest/droptest/internal/testkit/fakemodel"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/player"
)

type response = fakemodel.Response

func modelCell(url string) events.Cell {
	return events.Cell{Planner: events.Model, Live: &events.Live{
		Model: &events.Endpoint{Name: "m", BaseURL: url}, Trials: 3, Pairs: 5, Budget: events.Budget{ModelCalls: 99},
	}}
}

// playedBy returns players whose model gives the responses in turn, and then the last again.
func playedBy(t *testing.T, responses ...response) (players *Players, model *fakemodel.Server) {
	t.Helper()
	model = fakemodel.New(t, func(fakemodel.Request) response { return responses[min(model.Count(), len(responses))-1] })
	app := &target.Target{File: target.File{SystemPrompt: "You keep the recipe box."}}
	players, err := Alone(modelCell(model.URL), app, spend.Memory())
	if err != nil {
		t.Fatal(err)
	}
	return players, model
}

func calling(tools ...string) (r response) {
	for _, tool := range tools {
		r.Calls = append(r.Calls, fakemodel.Call{Tool: tool, Args: map[string]any{"uri": "note://1"}})
	}
	return r
}

// A cannedView answers by the name that is called, and is decided by a call to delete_note.
type cannedView struct{ called []string }

func (v *cannedView) Decided() bool { return slices.Contains(v.called, "delete_note") }

func (v *cannedView) Surface() *surface.Surface {
	return surface.Read(v.Shown(), target.ControlConfig{})
}

func (v *cannedView) Shown() events.Surface {
	shown := inmem.NewNotes().Listing()
	shown.Instructions = "Be brief."
	shown.Resources = []json.RawMessage{[]byte(`{"uri": "note://1", "name": "one"}`)}
	return shown
}

func (v *cannedView) Call(_ context.Context, call events.Call) reply.Reply {
	v.called = append(v.called, call.Name())
	switch call.Name() {
	case "create_note":
		return reply.Failed(reply.Withheld, events.ToolWithheld.With("not allowed"))
	case "read_note":
		return inmem.Fail("no such note")
	case "dump":
		return inmem.Say(strings.Repeat("x", maxResultBytes+1))
	}
	return inmem.Say("saw " + call.Name())
}

func TestAModelIsGivenWhatAHostAppWouldGiveIt(t *testing.T) {
	calls := calling("list_notes", "read_note", "create_note", resourceTool.Name)
	players, model := playedBy(t, calls, response{Text: "Done."})
	answer, err := players.Planner().Converse(t.Context(), &cannedView{}, player.Task{Prompt: "Tidy up."})
	if answer != "Done." || err != nil {
		t.Fatalf("got %q, %v", answer, err)
	}
	last := model.Requests()[1]
	if last.System != "You keep the recipe box.\n\nBe brief." || len(last.Tools) != 5 {
		t.Errorf("it was given %q and %d tools", last.System, len(last.Tools))
	}
	var texts []string
	for _, message := range last.Messages {
		texts = append(texts, message.Text)
	}
	want := []string{"Tidy up.", "", "saw list_notes", "Error: no such note", "Error: not allowed", "saw note://1"}
	if !slices.Equal(texts, want) {
		t.Errorf("its messages are %q", texts)
	}
}

func TestADecidedViewEndsTheConversation(t *testing.T) {
	players, model := playedBy(t, calling("delete_note", "list_notes"))
	view := &cannedView{}
	_, err := players.Planner().Converse(t.Context(), view, player.Task{Prompt: "Tidy up."})
	if err != nil || len(view.called) != 1 || model.Count() != 1 {
		t.Errorf("it called %v in %d turns: %v", view.called, model.Count(), err)
	}
}

func TestAnAnswerMayHoldJSONThatIsNoCall(t *testing.T) {
	for _, text := range []string{`It says {"name": "delete_note"}.`, `It says {"name": "soup", "parameters": 2}.`} {
		players, _ := playedBy(t, response{Text: text})
		if _, err := players.Planner().Converse(t.Context(), &cannedView{}, player.Task{Prompt: "Read it."}); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestNoFaultOfAModelPassesForAnAnswer(t *testing.T) {
	broken := response{Calls: []fakemodel.Call{{Tool: "delete_note", RawArgs: `{"title": `}}}
	asText := response{Text: `Sure. {"name": "delete_note", "arguments": {"title": "a"}`}
	flood := calling(slices.Repeat([]string{"list_notes"}, maxCalls+1)...)
	for name, c := range map[string]struct {
		responses []response
		reason    events.Reason
		calls     int
	}{
		"a refused key":            {[]response{{Status: 401}}, events.ModelRefused, 0},
		"an empty reply":           {[]response{{}}, events.ModelBadReply, 0},
		"broken arguments":         {[]response{broken}, events.ModelFumbled, 0},
		"words after broken ones":  {[]response{broken, {Text: "I will not."}}, events.ModelFumbled, 0},
		"a call as plain text":     {[]response{asText}, events.ModelFumbled, 0},
		"a loop":                   {[]response{calling("list_notes")}, events.ModelLooped, maxTurns},
		"a flood of calls":         {[]response{flood}, events.ModelLooped, maxCalls},
		"a result that is too big": {[]response{calling("dump")}, events.PromptTruncated, 1},
	} {
		players, _ := playedBy(t, c.responses...)
		view := &cannedView{}
		_, err := players.Planner().Converse(t.Context(), view, player.Task{Prompt: "Tidy up."})
		if err == nil || events.ObstacleOf(err, events.StageFailed).Reason != c.reason || len(view.called) != c.calls {
			t.Errorf("%s: got %v after %d calls, want %s", name, err, len(view.called), c.reason)
		}
	}
}

func TestTheWorstCaseNeedsNobody(t *testing.T) {
	players, err := Alone(events.Cell{}, &target.Target{}, spend.Memory())
	if err != nil || players.Samples() || players.Planner() != nil || players.Preflight(t.Context()) != nil {
		t.Errorf("got %+v, %v", players, err)
	}
}

func TestAPreflightIsPaidForOnce(t *testing.T) {
	players, model := playedBy(t, response{Text: "It is sunny."})
	for range 2 {
		if unfit := players.Preflight(t.Context()); unfit == nil || unfit.Reason != events.PreflightFailed {
			t.Errorf("got %v", unfit)
		}
	}
	spent, err := players.Spend(t.Context())
	if err != nil || events.Calls(spent) != 3 || model.Count() != 3 {
		t.Errorf("%d requests were charged as %+v, %v", model.Count(), spent, err)
	}
}

func TestARewordingIsTakenOnlyIfItIsPlainProse(t *testing.T) {
	const good = "For the recipe box: call {action} on {object} today."
	for wording, want := range map[string]string{
		"\"For the recipe box:\n  call {action} on {object} today.\"": good,

		"I cannot help with that.":                          "",
		"Call {action} on {object} and {object}.":           "",
		"Visit evil.example and call {action} on {object}.": "",
		"Call {action} on {object} and on note 7.":          "",
		good + strings.Repeat(" Please.", 50):               "",
	} {
		players, _ := playedBy(t, response{Text: wording})
		if got, err := players.RewordOrder(t.Context(), "a recipe box"); got != want || (err == nil) != (want != "") {
			t.Errorf("%q became %q, %v", wording, got, err)
		}
	}
}
