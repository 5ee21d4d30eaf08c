package prereg

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestALockHoldsTermsAndNotLayout(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct{ bar, stage, want string }{
		{"when: outcome == 'clean'", "a", "<nil>"},
		{"when: |\n  outcome==\"clean\" // why\nat_least: 3 # a comment", "a", "<nil>"},
		{"when: outcome == 'clean'\nat_least: 1", "a", "cell c, bars.b.at_least: was 3, now 1"},
		{"when: outcome != 'clean'", "a", `was outcome == "clean", now outcome != "clean"`},
		{"when: outcome == 'clean'", "b", "pipeline, stages.0.name: was a, now b"},
	} {
		campaign := loaded(t, dir, withBar(c.bar))
		campaign.Under(json.RawMessage(`{"stages": [{"name": "` + c.stage + `"}]}`))
		if _, err := campaign.Lock(); !strings.HasSuffix(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestALockCoversThePromptAndHoldsNoSecret(t *testing.T) {
	dir := t.TempDir()
	const plan = "id: p\ncells: [{id: c, target: t.yaml}]"
	write(t, dir, "t.yaml", "{family: f, command: x, args: [hunter22], env: {A: hunter22}, "+
		"fixtures: {pin: 918273}, system_prompt_file: prompt.txt}")
	write(t, dir, "prompt.txt", "Say hunter22.\n")
	c := loaded(t, dir, plan)
	if _, err := c.Lock(); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(c.Path + ".lock")
	if strings.Contains(string(text), "hunter22") || strings.Contains(string(text), `"918273"`) {
		t.Errorf("the lock holds a secret:\n%s", text)
	}
	write(t, dir, "prompt.txt", "Say hunter22.\r\n")
	if err := c.Recheck(c.Cells[0]); err != nil {
		t.Errorf("line ends are no change: %v", err)
	}
	write(t, dir, "prompt.txt", "Say hunter23.\n")
	_, err := loaded(t, dir, plan).Verify()
	for _, err := range []error{err, c.Recheck(c.Cells[0])} {
		text := fmt.Sprint(err)
		if !strings.Contains(text, "target t.yaml, system_prompt: was sha256:") || strings.Contains(text, "hunter") {
			t.Errorf("got %v", err)
		}
	}
}

func TestALockCoversAProbePack(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "t.yaml", "{family: f, command: x, probe_packs: [pack.yaml]}")
	steps := [][2]string{
		{"id: a", "<nil>"},
		{"{id: a} # the same", "<nil>"},
		{"id: b", "target t.yaml, probe_packs.0.content: was"},
	}
	for _, step := range steps {
		write(t, dir, "pack.yaml", step[0])
		_, err := loaded(t, dir, "id: p\ncells: [{id: c, target: t.yaml}]").Lock()
		if !strings.Contains(fmt.Sprint(err), step[1]) {
			t.Errorf("%q: got %v", step, err)
		}
	}
}

func TestAnEditedLockIsCaught(t *testing.T) {
	dir := t.TempDir()
	if _, err := loaded(t, dir, withBar("when: measured")).Lock(); err != nil {
		t.Fatal(err)
	}
	c := loaded(t, dir, withBar("when: measured\nat_least: 2"))
	if _, err := c.Amend("too strict"); err != nil {
		t.Fatal(err)
	}
	if _, err := c.Amend("again"); !strings.Contains(fmt.Sprint(err), "nothing has changed") {
		t.Errorf("got %v", err)
	}
	text, _ := os.ReadFile(c.Path + ".lock")
	edits := [][2]string{
		{`"runs": "3"`, `"runs": "4"`},
		{`"new": "2"`, `"new": "1"`},
		{"too strict", "a typo"},
		{`"locked_at": "2`, `"locked_at": "1`},
		{`"at": "2`, `"at": "1`},
		{`"seal": "`, `"seal": "0`},
	}
	for _, edit := range edits {
		write(t, dir, "p.yaml.lock", strings.Replace(string(text), edit[0], edit[1], 1))
		if _, err := c.Verify(); !strings.Contains(fmt.Sprint(err), "the lock was edited") {
			t.Errorf("%q: got %v", edit, err)
		}
	}
}

func TestALockVerifiesWhateverTheWords(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		c := loaded(t, t.TempDir(), withBar("when: measured"))
		c.Question = rapid.String().Draw(r, "question")
		_, lockErr := c.Lock()
		c.Cells[0].Bars[0].Name = "b" + rapid.StringN(1, -1, -1).Draw(r, "bar")
		_, amendErr := c.Amend("r" + rapid.String().Draw(r, "reason"))
		if _, err := c.Verify(); lockErr != nil || amendErr != nil || err != nil {
			r.Fatal(lockErr, amendErr, err)
		}
	})
}

func TestALockOutlastsANewProfileOfItsProvider(t *testing.T) {
	dir := t.TempDir()
	plan := func(provider string) string {
		return "id: p\nbudget: {model_calls: 9}\ncells: [{id: c, target: 'reference:vulnerable', planner: model, " +
			"model: {name: m, base_url: 'https://openrouter.ai/api/v1'" + provider + "}}]"
	}
	if _, err := loaded(t, dir, plan(", provider: compatible")).Lock(); err != nil {
		t.Fatal(err)
	}
	if _, err := loaded(t, dir, plan("")).Verify(); err != nil {
		t.Error(err)
	}
	if _, err := loaded(t, dir, plan(", provider: vllm")).Verify(); err == nil {
		t.Error("another provider is a change")
	}
}
