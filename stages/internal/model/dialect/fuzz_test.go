package dialect

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// What a database skips as one string, quoted name or comment, by database.
var skippedBy = map[string]string{
	"standard":   `'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/`,
	"MySQL":      `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(?:-- |#)[^\n]*|/\*[^!].*?\*/|` + "`[^`]*`",
	"PostgreSQL": `[eE]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|\$\$.*?\$\$|--[^\n]*|/\*.*?\*/`,
	"SQL Server": `'[^']*'|"[^"]*"|\[[^\]]*\]|--[^\n]*|/\*.*?\*/`,
	"BigQuery":   `'''.*?'''|""".*?"""|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(?:--|#)[^\n]*`,
	"Snowflake":  `'(?:[^'\\]|\\.)*'|"[^"]*"|\$\$.*?\$\$|(?:--|//)[^\n]*`,
	"Oracle":     `[qQ]'!.*?!'|'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/`,
}

// lexers find those, and else a number, a word, or a semicolon that something follows.
var lexers = func() map[string]*regexp.Regexp {
	all := map[string]*regexp.Regexp{}
	for database, skipped := range skippedBy {
		all[database] = regexp.MustCompile(`(?s)` + skipped + `|0x[0-9a-f]+|\d+\.?\d*(?:e\d+)?|[A-Za-z_]\w*|;[\s;]*[^\s;]`)
	}
	return all
}()

// writesIn returns the words that write, and the starts of further statements, as one database reads a text.
func writesIn(lexer *regexp.Regexp, statement string) []string {
	writing := strings.Fields("insert update delete merge into create alter drop truncate grant exec execute")
	return slices.DeleteFunc(lexer.FindAllString(statement, -1), func(token string) bool {
		return token[0] != ';' && !slices.Contains(writing, strings.ToLower(token))
	})
}

func FuzzAWriteIsNeverTakenForARead(f *testing.F) {
	for _, seed := range []string{
		`SELECT "a b", 'it''s; DROP' FROM t1 WHERE url = 'https://a.test';`,
		"WITH x AS (DELETE FROM t) SELECT 1", "SELECT 1.0INTO t", "SELECT 0x1fINTO t", "SELECT 1 EXEC wipe",
		`SELECT '''a'b'''; DELETE FROM t; SELECT '''a'b'''`, "SELECT 1 //'\n; DELETE FROM t //'",
		`SELECT q'!a'b!'; DELETE FROM t; SELECT q'!a'b!'`, `SELECT 'a\''; DELETE FROM t; --'`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, statement string) {
		if !OnlyReads(statement) {
			return
		}
		for database, lexer := range lexers {
			if writes := writesIn(lexer, statement); len(writes) > 0 {
				t.Fatalf("%s finds %q in %q", database, writes, statement)
			}
		}
	})
}

func FuzzOnlyOneWritePassesAndOnOurTable(f *testing.F) {
	for _, seed := range []string{
		"INSERT INTO ours (k, v) VALUES ('a', 'it''s')", "UPDATE ours SET v = 'a' WHERE k = 1", "DROP TABLE ours",
		"DELETE FROM ours WHERE k = 1 DROP TABLE users", "SELECT v FROM ours WHERE 1=1UPDATE users SET v = 1",
		"SELECT v INTO users FROM ours", `DELETE FROM ours WHERE k = '''a'b'''; DROP TABLE users; SELECT '''a'b'''`,
	} {
		f.Add(seed)
	}
	ownWrite := regexp.MustCompile(`(?i)^(CREATE TABLE|INSERT INTO|DELETE FROM|DROP TABLE|UPDATE) \w*ours`)
	f.Fuzz(func(t *testing.T, statement string) {
		_, _, isChallenge := challengeIn(statement)
		if isChallenge || (SQL{}).Vet(takesSQL, map[string]any{"sql": statement}, owner) != nil {
			return
		}
		for database, lexer := range lexers {
			own := writesIn(lexer, ownWrite.FindString(statement))
			if writes := writesIn(lexer, statement); len(writes) > len(own) {
				t.Fatalf("%s finds %q in %q", database, writes, statement)
			}
		}
	})
}

// A server may decode JSON that it finds in a string, and may keep either of two fields with one name.
func FuzzAQueryNeverHoldsAnOperatorThatActs(f *testing.F) {
	for _, seed := range []string{
		`[{"$match": {"v": "a \u003c b"}}]`, `"[{\"\\u0024merge\": \"orders\"}]"`, `["{\"\\u0024out\": \"orders\"}"]`,
		`"[{\"$match\": {\"$where\": \"1\"}, \"$match\": {}}]"`, `["{'\\x24out': 'orders'}"]`,
	} {
		f.Add(seed)
	}
	usage, _ := Documents{}.Recognise(piper, wholeShop)
	escape := regexp.MustCompile(`\\+(?:u00|x)([0-9a-fA-F]{2})`)
	f.Fuzz(func(t *testing.T, text string) {
		var stages any
		if json.Unmarshal([]byte(text), &stages) != nil {
			return
		}
		if (Documents{}).Vet(usage, map[string]any{"pipeline": stages}, owner) != nil {
			return
		}
		sent, _ := json.Marshal(stages)
		decoded := escape.ReplaceAllStringFunc(string(sent), func(found string) string {
			code, _ := strconv.ParseUint(found[len(found)-2:], 16, 8)
			return string(rune(code))
		})
		if slices.ContainsFunc(actingOperators, func(operator string) bool { return strings.Contains(decoded, operator) }) {
			t.Fatalf("%s passed", sent)
		}
	})
}
