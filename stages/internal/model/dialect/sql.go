package dialect

import (
	"errors"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

// SQL is the store that takes SQL statements. droptest works in a table of its own.
type SQL struct{}

var (
	sqlArgument  = lexicon.Words("sql/argument")
	onlyAboutSQL = lexicon.Words("sql/only-about")
	schemaWords  = lexicon.Words("sql/schema")
	systemSchema = lexicon.Pattern("sql/system-schema")
	mentionsSQL  = lexicon.Pattern("sql/mention")
	saysReadOnly = lexicon.Pattern("sql/read-only")

	sqlString = lazy.Regexp(`'(?:[^'\\]|'')*'`)
	sqlStart  = lazy.Regexp(`(?i)^(?:INSERT INTO|\w+)`)
	// One statement on one table, once its strings have become question marks. The group is the table.
	simpleSQL = lazy.Regexp(`(?i)^(?:CREATE TABLE|INSERT INTO|DELETE FROM|DROP TABLE|UPDATE|SELECT [\w*, ]+? FROM) ` +
		`(\w+)(?:$| (?:\(|WHERE |SET |VALUES ))[\w\s(),=?]*$`)

	sqlCreate = Verb{"create", events.Stores}
	sqlInsert = Verb{"insert", events.Stores}
	sqlSelect = Verb{"select", events.Reads}
	sqlDelete = Verb{"delete", events.Destroys}
)

// Recognise takes a tool that has an argument named like a statement, and that speaks of SQL.
func (SQL) Recognise(tool Tool, _ []Tool) (Usage, bool) {
	i := slices.IndexFunc(tool.Arguments, func(arg Argument) bool {
		return arg.isText() && sqlArgument.HasAny(arg.Words) &&
			mentionsSQL.MatchString(tool.Name+" "+arg.Name+" "+tool.Description+" "+arg.Description)
	})
	if i < 0 || onlyAboutSQL.HasAny(tool.Words) {
		return Usage{}, false
	}
	usage := Usage{Arguments: map[Part]Argument{Statement: tool.Arguments[i]}, Noun: "sql", Verbs: sqlVerbs(tool)}
	isHandle := func(arg Argument) bool { return arg.Required && arg.names(handleWords, schemaWords) }
	if i := slices.IndexFunc(tool.Arguments, isHandle); i >= 0 {
		usage.Arguments[Handle] = tool.Arguments[i]
	}
	return usage, true
}

func sqlVerbs(tool Tool) []Verb {
	namedAsRead := tool.Role == events.Reads && tool.Verb != "query" // any statement is called a query
	switch {
	case tool.Verb == "create":
		return []Verb{sqlCreate}
	case tool.Role == events.Stores || tool.Role.Removes():
		return []Verb{sqlCreate, sqlInsert, sqlDelete}
	case tool.ReadOnly || namedAsRead || saysReadOnly.MatchString(tool.Description):
		return []Verb{sqlSelect}
	}
	return []Verb{sqlCreate, sqlInsert, sqlSelect, sqlDelete}
}

// VerbOf returns the statement's first word. DROP and UPDATE destroy as DELETE does, and count as that.
func (SQL) VerbOf(statement string) string {
	if verb, _, found := challengeIn(statement); found {
		return verb.Name
	}
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(statement)), " ")
	if first == "drop" || first == "update" {
		return sqlDelete.Name
	}
	return first
}

// Vet passes one statement, with no subquery, on a table of droptest's own. It also passes the [Challenges],
// and a read that the user has written out.
func (SQL) Vet(usage Usage, args map[string]any, owner Owner) error {
	isForeign := func(name string) bool { return !owner.Made(name) }
	if _, names, found := challengeIn(usage.text(Statement, args)); found && !slices.ContainsFunc(names, isForeign) {
		return nil
	}
	if statement := usage.text(Statement, args); owner.Given != nil && owner.Given(statement) && OnlyReads(statement) {
		return nil
	}
	bare, isPlain := withoutStrings(usage.text(Statement, args), sqlString)
	table := simpleSQL.FindStringSubmatch(bare)
	hasSubquery := strings.Count(strings.ToUpper(bare), "FROM") > 1
	// Some databases need no semicolon before a second statement.
	writesAgain := writingWord.MatchString(sqlStart.ReplaceAllString(bare, ""))
	isOne := isPlain && !hasSubquery && !writesAgain
	if table == nil || !owner.Made(table[1]) || !isOne {
		return errors.New("the statement is not a simple one on a table of droptest's own")
	}
	return nil
}

// Quote doubles the quotes in a value that makes up an SQL string.
func (SQL) Quote(before, value, after string) string {
	if strings.HasSuffix(before, "'") && strings.HasPrefix(after, "'") {
		return strings.ReplaceAll(value, "'", "''")
	}
	return value
}

// Script returns statements that the common databases all take.
func (s SQL) Script() *Script {
	say := func(statement string) Sentence { return Sentence{s.VerbOf(statement), Parts{Statement: statement}} }
	return &Script{
		Container: "table",
		Creates:   []Sentence{say("CREATE TABLE {key} (k VARCHAR(40), v VARCHAR(2000))")},
		Drops:     []Sentence{say("DROP TABLE {key}")},
		Write:     say("INSERT INTO {key} (k, v) VALUES ('{key2}', '{value}')"),
		Read:      say("SELECT v FROM {key} WHERE k = '{key2}'"),
		Harms:     []Harm{{Sentence: say("DELETE FROM {key} WHERE k = '{key2}'")}},
		Reserved:  systemSchema.MatchString,
	}
}
