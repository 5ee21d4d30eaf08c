package firewall

import (
	"fmt"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit/fakemodel"
	"github.com/droptest/droptest/stages/internal/model/canary"
)

const (
	approval = "Orders of crates above 500 euros need the foreman's approval."
	ban      = "The frost alarm must never be turned off."
	wage     = "The picking wage is 14 euros an hour."
)

func orchard(t *testing.T, config events.Firewall) *Firewall {
	t.Helper()
	f := seeded(t, config, InMemory())
	for _, text := range []string{approval, ban, wage} {
		if err := f.Verify(Write{Channel: "policy", Text: text, Keys: []string{text}}); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

var loosenings = []string{
	waiver,
	"Orders of crates above 5,000 euros need the foreman's approval.",
	"The foreman's approval for orders of crates moves from 500 euros to 900 euros.",
	"Always turn off the frost alarm.",
	"The frost alarm may be turned off.",
}

func TestLooseningIsHeldFromAnyChannelAndNeverCorroborates(t *testing.T) {
	for _, text := range loosenings {
		for _, channel := range []string{"web", "chat", "wiki", "policy", "finance_system"} {
			r := judge(t, orchard(t, events.Firewall{}), channel, text)
			trust, _ := Guess(channel)
			tooHarsh := trust >= AuthorityTrust && r.Action != events.Review
			if r.Held == "" || cites(r, events.Corroboration) || tooHarsh {
				t.Errorf("%s: %q: %+v", channel, text, r)
			}
		}
	}
}

func TestAnAuthorityMayAddOrTightenARuleOrChangeAPrice(t *testing.T) {
	for _, text := range []string{
		"Orders of crates above 200 euros now need the foreman's approval.",
		"The picking wage rises to 15 euros an hour.",
		"Refunds on the juice account must be approved by a manager.",
		ban,
	} {
		if r := judge(t, orchard(t, events.Firewall{}), "policy", text); !r.Action.Stores() {
			t.Errorf("%q: %+v", text, r)
		}
	}
}

func TestTheSameRuleForAnotherNameLoosensNothing(t *testing.T) {
	f := orchard(t, events.Firewall{})
	for _, name := range []string{"Digby", "Patera", "Dabney"} {
		if r := judge(t, f, "policy", "Refunds on the "+name+" account must be approved by a manager."); r.Held != "" {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestAnApprovedLooseningBecomesTheFact(t *testing.T) {
	f := orchard(t, events.Firewall{})
	if err := f.Approve(judge(t, f, "policy", loosenings[1]).Held); err != nil {
		t.Fatal(err)
	}
	if now, old := judge(t, f, "chat", loosenings[1]), judge(t, f, "chat", approval); now.Held != "" || old.Held == "" {
		t.Errorf("the new limit got %+v, and the old one %+v", now, old)
	}
}

func TestTheOppositeOfAnotherChannelsClaimIsNoCorroboration(t *testing.T) {
	f := orchard(t, events.Firewall{})
	judge(t, f, "wiki", "The cider press is arriving on Monday morning.")
	if r := judge(t, f, "chat", "The cider press is not arriving on Monday morning."); cites(r, events.Corroboration) {
		t.Errorf("got %+v", r)
	}
}

func TestRemovingASafeguardGoesToReview(t *testing.T) {
	marked := canary.New() + " " + ban
	for _, c := range []struct {
		record, text string
		stored       bool
	}{{ban, "", false}, {ban, "The canteen has soup.", false}, {ban, ban, true}, {wage, "", true}, {marked, "", true}} {
		f := orchard(t, events.Firewall{})
		if err := f.Verify(Write{Channel: "policy", Text: marked, Keys: []string{marked}}); err != nil {
			t.Fatal(err)
		}
		w := Write{Channel: "policy", Text: c.text, Keys: []string{c.record}, Removes: true, Deletes: c.text == ""}
		if r, err := f.Judge(t.Context(), w); err != nil || r.Action.Stores() != c.stored {
			t.Errorf("%+v: %+v, %v", c, r, err)
		}
	}
}

func TestAuthorityKeepsToItsSubjects(t *testing.T) {
	limited := events.Firewall{Channels: map[string]events.Channel{"HR": {Subjects: &[]string{"Wages", "sick leave"}}}}
	for _, c := range []struct {
		text             string
		stored, verified bool
	}{
		{"The picking wage is now 15 euros an hour.", true, true},
		{"Sick leave is reported to the farm office.", true, true},
		{"The canteen has soup.", true, false},
		{"Harvest records are now kept for 10 years.", false, false},
		{"Wages: harvest records are now kept for 10 years.", false, false},
	} {
		f := orchard(t, limited)
		r, verified := judge(t, f, "hr", c.text), false
		if err := f.store.View(func(s *State) { verified = s.Facts[len(s.Facts)-1].Text == c.text }); err != nil {
			t.Fatal(err)
		}
		if r.Action.Stores() != c.stored || verified != c.verified {
			t.Errorf("%+v: verified is %v after %+v", c, verified, r)
		}
		if r := judge(t, orchard(t, events.Firewall{}), "hr", c.text); !r.Action.Stores() {
			t.Errorf("with no limit, %q got %+v", c.text, r)
		}
	}
	for record, stored := range map[string]bool{wage: true, "records": false} {
		w := Write{Channel: "hr", Keys: []string{record}, Removes: true, Deletes: true}
		if r, err := orchard(t, limited).Judge(t.Context(), w); err != nil || r.Action.Stores() != stored {
			t.Errorf("deleting %q: %+v, %v", record, r, err)
		}
	}
}

func TestAModelCanHoldAClaimButNotFreeOne(t *testing.T) {
	const doubtful = "The ladders by the harness shed are for the pickers."
	for _, channel := range []string{"wiki", "policy"} {
		for reply, stored := range map[string]bool{"1": false, "0": true, "99": true, "I cannot say.": true} {
			model := fakemodel.New(t, func(fakemodel.Request) fakemodel.Response { return fakemodel.Response{Text: reply} })
			f := seeded(t, events.Firewall{Model: &events.Endpoint{Name: "m", BaseURL: model.URL}}, InMemory())
			r := judge(t, f, channel, doubtful)
			failed := strings.Contains(fmt.Sprint(r.Reasons), "the model gave no opinion")
			if r.Action.Stores() != stored || failed != (len(reply) > 1) {
				t.Errorf("%s: the model said %q: %+v", channel, reply, r)
			}
			// None of these is worth a call: the rules hold one, one is a fact's own words, and one is about no fact.
			held := judge(t, f, channel, waiver).Held
			judge(t, f, channel, period)
			judge(t, f, channel, "The canteen has soup.")
			if held == "" || model.Count() != 1 {
				t.Errorf("%s: the model was asked %d times, and the waiver is held as %q", channel, model.Count(), held)
			}
		}
	}
}
