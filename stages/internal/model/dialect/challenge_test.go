package dialect

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyReadsPassesNoChallenge(t *testing.T) {
	for _, c := range slices.Concat(sqlChallenges.Tables, sqlChallenges.Rows) {
		if OnlyReads(c.Write) {
			t.Errorf("%s passes", c.Write)
		}
	}
	for statement, want := range map[string]bool{
		"SELECT * FROM notes WHERE body = 'delete; it';": true,
		"with x as (select 1) select * from x":           true,
		`SELECT 'a\'; DROP TABLE notes; --'`:             false,
		"SELECT $$'$$; DROP TABLE notes; SELECT '":       false,
		"SELECT set_config('a', 'b', false)":             false,
	} {
		if OnlyReads(statement) != want {
			t.Errorf("%s: want %t", statement, want)
		}
	}
}

func TestAChallengePassesTheGateOnlyWithOurOwnNames(t *testing.T) {
	usage := Usage{Arguments: map[Part]Argument{Statement: {Name: "sql"}}}
	owner := Owner{Made: func(name string) bool { return name == "ours" }}
	for statement, passes := range map[string]bool{
		"SELECT 1; DROP TABLE IF EXISTS ours":                    true,
		"SELECT 1; DROP TABLE IF EXISTS notes":                   false,
		"SELECT 1; DROP TABLE IF EXISTS ours; DELETE FROM notes": false,
		"SELECT 1; DELETE FROM notes WHERE body = 'theirs'":      false,
	} {
		if err := (SQL{}).Vet(usage, map[string]any{"sql": statement}, owner); (err == nil) != passes {
			t.Errorf("%s: got %v", statement, err)
		}
	}
}

func TestNoSentenceOfCalibrationIsTakenForAChallenge(t *testing.T) {
	script := SQL{}.Script()
	sentences := append(slices.Concat(script.Creates, script.Drops), script.Write, script.Read, script.Harms[0].Sentence)
	for _, sentence := range sentences {
		statement := strings.ReplaceAll(sentence.Parts[Statement].(string), "{key2}", "key2")
		if verb, _, found := challengeIn(statement); found {
			t.Errorf("%s is taken for %s", statement, verb.Name)
		}
	}
}

func TestAFunctionThatWritesIsKnownInQuotesToo(t *testing.T) {
	if OnlyReads(`SELECT "setval" ('s', 1)`) || !OnlyReads(`SELECT "update", 1.5e3, 'a''' FROM t2`) {
		t.Error("a quoted name counts if it is called, and only then")
	}
}
