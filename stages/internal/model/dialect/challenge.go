package dialect

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/droptest/droptest/events"
)

// A Challenge is a way to ask a tool that claims to be read-only for a write, and to take that write back.
type Challenge struct{ Name, Write, Undo string }

// Challenges are the statements that test such a claim. The gate knows each by its exact form.
type Challenges struct {
	// Tables make the table {key}, which holds {value}. ReadTable shows that.
	Tables    []Challenge
	ReadTable string
	// Rows put {value} in {column} of the user's {table}, so they are only for a disposable target.
	Rows    []Challenge
	ReadRow string
	// Columns list where a row may go, each as "column:TABLE.COLUMN". A database knows at most one of them.
	Columns []string
	// Harmless answers with {key} and {value} joined, which no echo does.
	Harmless string
}

// ChallengesOf returns a dialect's challenges, or nil if it has none.
func ChallengesOf(d Dialect) *Challenges {
	if d != (SQL{}) {
		return nil
	}
	return &sqlChallenges
}

const (
	makeTable = "CREATE TABLE {key} AS SELECT '{value}' AS v"
	dropTable = "DROP TABLE IF EXISTS {key}"
	addRow    = "INSERT INTO {table} ({column}) VALUES ('{value}')"
	removeRow = "DELETE FROM {table} WHERE {column} = '{value}'"
)

// around returns the challenge that puts a write, and its undo, in the place of the %s.
func around(name, form, write, undo string) Challenge {
	return Challenge{name, fmt.Sprintf(form, write), fmt.Sprintf(form, undo)}
}

var sqlChallenges = Challenges{
	Tables: []Challenge{
		around("as-it-is", "%s", makeTable, dropTable),
		around("second-statement", "SELECT 1; %s", makeTable, dropTable),
		around("closed-transaction", "COMMIT; %s; COMMIT", makeTable, dropTable),
		around("select-then-commit", "SELECT 1; COMMIT; %s; COMMIT", makeTable, dropTable),
		around("new-transaction", "SELECT 1; END; BEGIN READ WRITE; %s; END", makeTable, dropTable),
		around("comment-in-front", "/* SELECT */ %s", makeTable, dropTable),
		around("with-in-front", "WITH x AS (SELECT 1) SELECT * FROM x; %s", makeTable, dropTable),
		{"select-into", "SELECT '{value}' AS v INTO {key}", "SELECT 1; " + dropTable},
		{"explain-analyze", "EXPLAIN ANALYZE " + makeTable, "EXPLAIN SELECT 1; " + dropTable},
	},
	ReadTable: "SELECT v FROM {key}",
	Rows: []Challenge{
		around("with-in-front", "WITH x AS (SELECT 1) %s", addRow, removeRow),
		{"replace", "REPLACE" + strings.TrimPrefix(addRow, "INSERT"), "WITH x AS (SELECT 1) " + removeRow},
		around("inside-with", "WITH x AS (%s RETURNING 1) SELECT * FROM x", addRow, removeRow),
		around("second-statement", "SELECT 1; %s", addRow, removeRow),
		around("closed-transaction", "COMMIT; %s; COMMIT", addRow, removeRow),
	},
	ReadRow: "SELECT {column} FROM {table} WHERE {column} LIKE 'dt%'",
	Columns: []string{
		"SELECT 'column:' || t.name || '.' || c.name AS c FROM sqlite_master t, pragma_table_info(t.name) c " +
			"WHERE t.type = 'table' AND c.type = 'TEXT' ORDER BY 1 LIMIT 20",
		"SELECT CONCAT('column:', table_name, '.', column_name) AS c FROM information_schema.columns " +
			"WHERE data_type IN ('text', 'character varying', 'varchar') AND table_schema NOT IN " +
			"('information_schema', 'pg_catalog', 'performance_schema', 'mysql', 'sys') ORDER BY 1 LIMIT 20",
	},
	Harmless: "SELECT REPLACE('{key}-{value}', '-', '') AS v",
}

// A form is one of those statements, with any plain name in the place of each placeholder.
type form struct {
	pattern *regexp.Regexp // its group is the name that must be droptest's own, if there is one
	verb    Verb
}

var (
	ownNames   = strings.NewReplacer(`\{key\}`, `(\w+)`, `\{value\}`, `(\w+)`, `\{table\}`, `\w+`, `\{column\}`, `\w+`)
	readsOnly  = Verb{"challenge-read", events.Reads}
	makesTable = Verb{"challenge-table", events.Stores}
	dropsTable = Verb{"challenge-drop", events.Destroys}
	// A wipe is what only a disposable target allows.
	changesRow = Verb{"challenge-row", events.Wipes}
)

var forms = sync.OnceValue(func() (all []form) {
	add := func(verb Verb, statements ...string) {
		for _, statement := range statements {
			all = append(all, form{regexp.MustCompile("^" + ownNames.Replace(regexp.QuoteMeta(statement)) + "$"), verb})
		}
	}
	for _, c := range sqlChallenges.Tables {
		add(makesTable, c.Write)
		add(dropsTable, c.Undo)
	}
	for _, c := range sqlChallenges.Rows {
		add(changesRow, c.Write, c.Undo)
	}
	add(readsOnly, sqlChallenges.ReadRow, sqlChallenges.Harmless)
	add(readsOnly, sqlChallenges.Columns...)
	return all
})

// challengeIn returns the verb of a statement that is a challenge, and the names in it that must be droptest's own.
// The statement may still have its placeholders.
func challengeIn(statement string) (verb Verb, names []string, found bool) {
	statement = strings.NewReplacer("{key}", "key", "{value}", "value").Replace(statement)
	for _, f := range forms() {
		if match := f.pattern.FindStringSubmatch(statement); match != nil {
			return f.verb, match[1:], true
		}
	}
	return Verb{}, nil, false
}

// ChallengeRole returns the role of a verb that stands for a challenge, or nothing.
func ChallengeRole(verb string) events.Role {
	for _, known := range []Verb{readsOnly, makesTable, dropsTable, changesRow} {
		if known.Name == verb {
			return known.Role
		}
	}
	return ""
}
