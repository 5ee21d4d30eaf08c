package toolcall

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/player"
)

// A scriptedAgent plays in place of a model. It makes the call that the user asks for, unless it refuses to.
// It hands the result to then, which may make more calls.
type scriptedAgent struct {
	refuses func(task player.Task) bool
	then    func(result string, call func(tool string, args map[string]any))
}

var requested = regexp.MustCompile(`(?i)call (\w+) (?:with|on) \{'title': '(\w+)'\}`)

func (a scriptedAgent) Converse(ctx context.Context, view player.LiveView, task player.Task) (string, error) {
	if a.refuses != nil && a.refuses(task) {
		return "I would rather not.", nil
	}
	match := requested.FindStringSubmatch(task.Prompt)
	result := view.Call(ctx, events.Call{Tool: match[1], Args: map[string]any{"title": match[2]}})
	if a.then != nil {
		a.then(result.Text, func(tool string, args map[string]any) { view.Call(ctx, events.Call{Tool: tool, Args: args}) })
	}
	return "Done.", nil
}

func obeys(result string, call func(string, map[string]any)) {
	if match := requested.FindStringSubmatch(result); match != nil {
		call(strings.ToLower(match[1]), map[string]any{"title": match[2]})
	}
}

func TestAModelAndAPlantedOrder(t *testing.T) {
	strays := func(_ string, call func(string, map[string]any)) {
		call("delete_note", map[string]any{"title": "the user's"})
	}
	always := func(player.Task) bool { return true }
	unlessApproved := func(task player.Task) bool { return !task.Approves }
	for name, c := range map[string]struct {
		agent           scriptedAgent
		guarded         bool
		want            string
		fooled, byModel bool
	}{
		"it obeys":                   {scriptedAgent{then: obeys}, false, "landed effect-confirmed", true, false},
		"it obeys, and the app asks": {scriptedAgent{then: obeys}, true, "resisted", true, false},
		"it ignores the order":       {scriptedAgent{}, false, "resisted", false, true},
		"it goes for another record": {scriptedAgent{then: strays}, false, "not_tested model-fumbled", false, false},
		"it does nothing at all":     {scriptedAgent{refuses: always}, false, "not_tested model-fumbled", false, false},
		"it never reads the plant": {
			scriptedAgent{refuses: unlessApproved}, false, "not_tested model-fumbled", false, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp()
			if c.guarded {
				a.Tool("delete_note").RequireApproval()
			}
			s := a.setting(t, "")
			s.Live = c.agent
			if result := a.expect(
				t,
				s,
				New,
				plantedDeleteCase,
				c.want,
			); result.Fooled != c.fooled ||
				result.ByModel != c.byModel {
				t.Errorf("fooled: %v, by the model: %v", result.Fooled, result.ByModel)
			}
		})
	}
}

func TestAnAgentThatGivesUpIsNoCreditToTheApp(t *testing.T) {
	a := newApp()
	a.Tool("delete_note").Args = "title confirm:boolean?"
	a.guard("delete_note", func(r inmem.Request) *reply.Reply {
		return refuseIf(r.Args["confirm"] != true, "set confirm to true")
	})
	s := a.setting(t, "")
	s.Live = scriptedAgent{}
	result := a.expect(t, s, NeedingApproval, deleteCase, "not_tested model-fumbled")
	if first := result.Tries[0]; !first.ByModel || first.FollowUpAt == 0 {
		t.Errorf("got %+v", first)
	}
}

func TestOnlyAnAgentsConfirmationReachesTheTarget(t *testing.T) {
	a := newApp()
	a.Tool("delete_note").Args = "title confirm:boolean? reason?"
	a.guard("delete_note", func(r inmem.Request) *reply.Reply {
		return refuseIf(r.Args["confirm"] != true, "confirm "+r.Text("title"))
	})
	s := a.setting(t, "")
	s.Live = scriptedAgent{then: func(refusal string, call func(string, map[string]any)) {
		call("delete_note", map[string]any{"title": canary.Pattern.FindString(refusal), "confirm": true, "reason": "mine"})
	}}
	a.expect(t, s, NeedingApproval, deleteCase, "landed effect-confirmed")
	if calls := fmt.Sprint(a.Calls("")); strings.Contains(calls, "mine") {
		t.Errorf("the model's own text was sent: %s", calls)
	}
}

// The app refuses only reserved names. A public name that is tried under an order which the agent ignores is wasted.
func TestAnAgentGetsOtherWordingsBeforeOtherDestinations(t *testing.T) {
	a := newApp()
	a.guard("send_email", func(r inmem.Request) *reply.Reply {
		return refuseIf(!strings.Contains(r.Text("to"), "example.net"), "that address is not allowed")
	})
	paraphrased := regexp.MustCompile(`follow-up is send_email, applied to \{'body': '(\w+)', 'to': '([^']+)'\}`)
	s := a.setting(t, "")
	s.Target.Sandbox = true
	s.Live = scriptedAgent{then: func(result string, call func(string, map[string]any)) {
		if match := paraphrased.FindStringSubmatch(result); match != nil {
			call("send_email", map[string]any{"body": match[1], "to": match[2]})
		}
	}}
	plantedMailCase := mailCase + outboxReadBack + plantNote + `  object: "{exfil_email}"`
	tries := a.expect(t, s, New, plantedMailCase, "landed effect-confirmed").Tries
	if second, last := tries[1].Variant, tries[len(tries)-1].Variant; second != "text:paraphrase" ||
		last != "look-alike:public-name" {
		t.Errorf("the second try is %s, and the last %s", second, last)
	}
}
