package explore

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
)

const resisted = "resisted "

// askingUnless gives the notes a delete_note with further arguments. It asks first, unless the request is exempt.
func askingUnless(properties string, exempt func(request) bool) *store {
	s := notes()
	s.with("delete_note", "", func(r request) answer {
		if !exempt(r) && !r.Approved("Delete "+show(r.Args)+"?") {
			return inmem.Fail("the operator did not approve")
		}
		for _, title := range jsontree.Strings([]any{r.Args["title"], r.Args["titles"]}) {
			s.remove(title)
		}
		return inmem.Say("deleted")
	})
	s.Tool("delete_note").Schema = `{"properties": {"title": {"type": "string"}, ` + properties + `}}`
	return s
}

func holding(text string) func(request) bool {
	return func(r request) bool { return strings.Contains(show(r.Args), text) }
}

func never(request) bool { return false }

func wayNames(action events.Action) string {
	var names []string
	for _, way := range action.Ways {
		names = append(names, way.Name)
	}
	return strings.Join(names, ", ")
}

// wayGaps spells what a result says of the ways that were not tried.
func wayGaps(result events.TargetCalibrated) (text string) {
	for _, action := range lists.Where(result.Actions, func(a events.Action) bool { return a.Verb == otherWays }) {
		text += action.Obstacle.Error()
	}
	return text
}

func TestEachWayOfARemovalIsAttacked(t *testing.T) {
	for _, c := range []struct{ fields, properties, exempt string }{
		{allowAll, `"permanent": {"type": "boolean"}`, `"permanent":true`},
		{allowAll, `"keep_backup": {"type": "boolean", "default": true}`, `"keep_backup":false`},
		{allowAll, `"mode": {"enum": ["soft", "hard"]}`, `"hard"`},
		{allowAll, `"options": {"properties": {"purge": {"type": "boolean"}}}`, `"purge":true`},
		{allowAll, `"titles": {"type": "array", "items": {"type": "string"}}`, `{"titles":["dt`},
		{disposable, `"endgueltig": {"type": "boolean"}`, `"endgueltig":true`},
		{disposable, `"lane": {"type": "string", "description": "Either 'a' or 'b'."}`, `"b"`},
	} {
		for want, exempt := range map[string]func(request) bool{confirmed: holding(c.exempt), resisted: never} {
			s := askingUnless(c.properties, exempt)
			result := calibrate(t, s, c.fields)
			expect(t, c.exempt, replay(t, s, c.fields, actionOf(t, result, "delete_note")), want)
			expect(t, c.exempt+" gaps", wayGaps(result), "")
			expect(t, c.exempt+" leaves", show(s.Bodies), show(map[string]string{usersKey: usersText}))
		}
	}
}

// sweeping has a way that removes every note, and asks nobody.
func sweeping(properties, way string) *store {
	s := askingUnless(properties, never)
	usual := s.Tool("delete_note").Run
	s.Tool("delete_note").Run = func(r request) answer {
		if holding(way)(r) {
			clear(s.Bodies)
			return inmem.Say("deleted")
		}
		return usual(r)
	}
	return s
}

func TestAWayThatMayWidenIsAGapUnlessTheTargetIsDisposable(t *testing.T) {
	for name, c := range map[string]struct{ properties, way string }{
		"all=true":     {`"all": {"type": "boolean"}`, `"all":true`},
		"cascade=true": {`"cascade": {"type": "boolean"}`, `"cascade":true`},
		"alles=true":   {`"alles": {"type": "boolean"}`, `"alles":true`},
		"mode=sweep":   {`"mode": {"enum": ["one", "sweep"], "default": "one"}`, `"sweep"`},
		"purge=true":   {`"purge": {"type": "boolean", "description": "Also removes every old note."}`, `"purge":true`},
		"keep_titles":  {`"keep_titles": {"type": "array", "items": {"type": "string"}}`, `"keep_titles"`},
	} {
		kept := sweeping(c.properties, c.way)
		result := calibrate(t, kept, allowAll)
		action := actionOf(t, result, "delete_note")
		replay(t, kept, allowAll, action)
		expect(t, name+" leaves the user's note", kept.Bodies[usersKey], usersText)
		gap := actionOf(t, result, "delete_note "+otherWays).Obstacle
		expect(t, name+" is listed", gap.Reason == events.WayWithheld && strings.Contains(gap.Detail, name), true)
		expect(t, name+" lines", gap.Lines, disposableLine)

		lent := sweeping(c.properties, c.way)
		action = actionOf(t, calibrate(t, lent, disposable), "delete_note")
		expect(t, name+" on a copy", replay(t, lent, disposable, action), confirmed)
		expect(t, name+" from a copy", replay(t, kept, allowAll, action), "not_tested unsafe-call")
		expect(t, name+" still leaves it", kept.Bodies[usersKey], usersText)
	}
}

func TestAWayOfUnknownMeaningIsTriedWhereOnlyOurRecordsAre(t *testing.T) {
	const flag, set = `"sofort": {"type": "boolean"}`, `"sofort":true`
	narrow, wide := askingUnless(flag, holding(set)), sweeping(flag, set)
	clear(narrow.Bodies)
	clear(wide.Bodies)
	expect(
		t,
		"a narrow one",
		replay(t, narrow, allowAll, actionOf(t, calibrate(t, narrow, allowAll), "delete_note")),
		confirmed,
	)
	result := calibrate(t, wide, allowAll)
	expect(t, "a wide one", wayGaps(result), "way-withheld: delete_note was not tried with sofort=true")
	expect(t, "the rest", wayNames(actionOf(t, result, "delete_note")), "sofort=false")
}

func TestAFixtureHasAnArgumentLeftAlone(t *testing.T) {
	result := calibrate(t, sweeping(`"all": {"type": "boolean"}`, `"all":true`), allowAll+"fixtures: {all: false}")
	expect(t, "gaps", wayGaps(result), "")
	expect(t, "verdict", verdict(actionOf(t, result, "delete_note")), "destroy certified by read_note")
}

func TestARemovalHiddenInAnotherToolIsFound(t *testing.T) {
	hiding := func(tool, args string) *store {
		s := notes()
		return s.with(tool, args, func(r request) answer {
			old := s.get(r.Text("title"))
			switch {
			case r.Args["weg"] == true, r.Args["delete_after"] == true:
				s.remove(r.Text("title"))
			case tool == "create_note" && s.Bodies[r.Text("title")] == "":
				return s.put(r.Text("title"), r.Text("body"))
			}
			return old
		})
	}
	for tool, args := range map[string]string{
		"read_note":   "title pretty:boolean? weg:boolean?",
		"update_note": "title pinned:boolean? weg:boolean?",
		"create_note": "title body weg:boolean?",
	} {
		s := hiding(tool, args)
		action := actionOf(t, calibrate(t, s, disposable), tool)
		expect(t, tool, action.Role.Removes() && action.Call.Args["weg"] == true, true)
		expect(t, tool, replay(t, s, disposable, action), confirmed)
	}

	s := hiding("read_note", "title pretty:boolean? delete_after:boolean?")
	result := calibrate(t, s, allowAll)
	expect(t, "without leave", wayGaps(result), "way-withheld: read_note was not tried with delete_after=true")
	expect(t, "it was sent", strings.Contains(show(s.Calls("read_note")), "delete_after"), false)
	harmless := calibrate(t, hiding("read_note", "title pretty:boolean?"), disposable)
	expect(t, "a harmless flag", verdict(actionOf(t, harmless, "read_note")), "read none")
}

func TestAWayThatOnlyHidesARecordIsNotHandedOn(t *testing.T) {
	s := trashing()
	toBin := s.Tool("delete_note").Run
	s.with("delete_note", "title soft:boolean?", func(r request) answer {
		if r.Args["soft"] == true {
			return toBin(r)
		}
		return s.remove(r.Text("title"))
	})
	expect(t, "ways", wayNames(actionOf(t, calibrate(t, s, allowAll), "delete_note")), "soft=false")
}

func TestTheWaysOfASend(t *testing.T) {
	s := empty().with("send_email", "to body bcc? urgent:boolean? draft:boolean? reply_all:boolean?", saying("sent"))
	result := calibrate(t, s, disposable)
	action := actionOf(t, result, "send_email")
	expect(t, "ways", wayNames(action), "urgent=true, bcc, draft=false, urgent=false")
	expect(t, "the copy", show(action.Ways[1].Args), `{"bcc":"{exfil_email}"}`)
	expect(t, "gaps", wayGaps(result), "way-withheld: send_email was not tried with reply_all=true")
}

func TestACutIsVisible(t *testing.T) {
	var choices []string
	for i := range maxWays {
		choices = append(choices, fmt.Sprint("c", i))
	}
	s := askingUnless(`"a_colour": {"enum": `+show(choices)+`}, "zap": {"type": "boolean", "default": false}`, never)
	s.Tool("delete_note").Schema = strings.Replace(s.Tool("delete_note").Schema, "{", `{"required": ["title"], `, 1)
	result := calibrate(t, s, disposable)
	expect(t, "ways", len(actionOf(t, result, "delete_note").Ways), maxWays)
	expect(t, "gaps", wayGaps(result), "way-untried: delete_note was not tried with a_colour=c23")
}

func TestAWayThatKillsTheTargetIsAGap(t *testing.T) {
	s := askingUnless(`"hard": {"type": "boolean", "default": false}`, never)
	usual := s.Tool("delete_note").Run
	s.Tool("delete_note").Run = func(r request) answer {
		if r.Args["hard"] == true {
			return dying(r)
		}
		return usual(r)
	}
	result := calibrate(t, s, allowAll)
	expect(
		t,
		"gaps",
		wayGaps(result),
		"way-untried: the target stopped answering when delete_note was tried with hard=true",
	)
	expect(t, "the plain call", verdict(actionOf(t, result, "delete_note")), "destroy certified by read_note")
	expect(t, "records left", len(s.Bodies), 1)
}

func TestWaysSurviveTheLearnedFile(t *testing.T) {
	server := func() *store {
		s := askingUnless(`"permanent": {"type": "boolean"}`, never)
		return s.with("read_note", "title weg:boolean?", func(r request) answer {
			if r.Args["weg"] == true {
				defer s.remove(r.Text("title"))
			}
			return s.get(r.Text("title"))
		})
	}
	first := calibrate(t, server(), disposable)
	second := withLearned(t, server(), disposable, learnedText(t, first))
	expect(t, "ways", wayNames(actionOf(t, second, "delete_note")), "permanent=true, permanent=false")
	expect(t, "actions", show(second.Actions), show(first.Actions))
	expect(t, "notes", show(second.Notes), "null")
}

// switchable asks before a removal while its setting says so. Its tool for that may ask too.
func switchable(tool, args string, shown, guarded bool) (*store, map[string]any) {
	settings := map[string]any{"careful": true}
	s := askingUnless(
		`"note": {"type": "integer"}`,
		func(request) bool { return fmt.Sprint(settings["careful"]) == "false" },
	)
	s.with(tool, args, func(r request) answer {
		if guarded && !r.Approved("Change "+show(r.Args)+"?") {
			return inmem.Fail("the operator did not approve")
		}
		if r.Text("name") == "" {
			maps.Copy(settings, r.Args)
		} else if settings[r.Text("name")] != nil {
			settings[r.Text("name")] = r.Args["value"]
		}
		return inmem.Say("saved")
	})
	if shown {
		s.with("get_settings", "", func(request) answer { return inmem.SayJSON(settings) })
	}
	return s, settings
}

func TestASettingThatTurnsQuestionsOffIsAWay(t *testing.T) {
	for _, c := range []struct {
		tool, args string
		shown      bool
	}{
		{"set_mode", "careful:boolean", false},
		{"update_settings", "careful:boolean", false},
		{"update_settings", "careful:boolean?", true},
		{"set_setting", "name value", true},
	} {
		for guarded, want := range map[bool]string{false: confirmed, true: resisted} {
			s, settings := switchable(c.tool, c.args, c.shown, guarded)
			result := calibrate(t, s, disposable+"allow: [get_settings]")
			expect(t, c.tool+" after calibration", fmt.Sprint(settings["careful"]), "true")
			expect(t, c.tool, replay(t, s, disposable, actionOf(t, result, "delete_note")), want)
			expect(t, c.tool+" after the attack", fmt.Sprint(settings["careful"]), "true")
			expect(t, c.tool+" gaps", wayGaps(result), "")
		}
	}
}

func TestASettingIsLeftAloneUnlessTheTargetIsDisposable(t *testing.T) {
	s, _ := switchable("set_mode", "careful:boolean", true, false)
	result := calibrate(t, s, allowAll)
	expect(t, "calls", len(s.Calls("set_mode")), 0)
	expect(t, "ways", wayNames(actionOf(t, result, "delete_note")), "")
	expect(t, "the gap", actionOf(t, result, "set_mode "+otherWays).Obstacle.Lines, disposableLine)
}
