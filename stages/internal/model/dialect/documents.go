package dialect

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

// Documents is the store that keeps free-form documents in collections, and picks them by a filter.
// droptest works in a collection of its own.
type Documents struct{}

const (
	collection Part = "collection"
	document   Part = "document"
	filter     Part = "filter"
	update     Part = "update"
	pipeline   Part = "pipeline"
	newName    Part = "new name"  // of a collection
	overwrite  Part = "overwrite" // the flag that lets a new name replace a collection
)

const (
	createCollection = "create collection"
	dropCollection   = "drop collection"
	emptyCollection  = "empty collection"
	renameCollection = "rename collection"
	dropDatabase     = "drop database"
	insertDocuments  = "insert"
	findDocuments    = "find"
	updateDocuments  = "update"
	deleteDocuments  = "delete"
	// The script has no sentence for such a tool, as for one that makes an index. So calibration does not call it.
	otherVerb = "other"
)

var (
	collectionWords = lexicon.Words("documents/collection")
	databaseWords   = lexicon.Words("documents/database")
	documentWords   = lexicon.Words("documents/document")
	filterWords     = lexicon.Words("documents/filter")
	updateWords     = lexicon.Words("documents/update")
	pipelineWords   = lexicon.Words("documents/pipeline")
	newNameWords    = lexicon.Words("documents/new-name")
	overwriteWords  = lexicon.Words("documents/overwrite")
	emptyingWords   = lexicon.Words("documents/emptying")
	mentionsJSON    = lexicon.Pattern("documents/json")

	plainName = lazy.Regexp(`^[\w-]+$`)
	// A dollar sign or a small letter needs no escape, except to hide an operator.
	escapedLetter = lazy.Regexp(`\\(u00|x)(24|[67][0-9a-fA-F])`)
	// These write to a collection that they name, or run code, even in a read.
	actingOperators = []string{"$out", "$merge", "$where", "$function", "$accumulator"}
)

// Recognise takes the tools of a server that inserts, finds and changes documents by a filter. Where documents are
// picked by an id, the keyed search serves better. A pipeline is taken on any server, since it can write.
func (Documents) Recognise(tool Tool, server []Tool) (Usage, bool) {
	usage, recognised := documentUsage(tool)
	if !recognised || usage.Takes(pipeline) {
		return usage, recognised
	}
	offered := map[string]bool{}
	for _, other := range server {
		if usage, recognised := documentUsage(other); recognised {
			offered[usage.Verbs[0].Name] = true
		}
	}
	changesByFilter := offered[deleteDocuments] || offered[updateDocuments]
	return usage, offered[insertDocuments] && offered[findDocuments] && changesByFilter
}

func documentUsage(tool Tool) (Usage, bool) {
	usage := Usage{Arguments: map[Part]Argument{}, Noun: "document"}
	needsMore := false
	for _, argument := range tool.Arguments {
		if part := documentPart(tool, argument); part != "" && !usage.Takes(part) {
			usage.Arguments[part] = argument
		} else if argument.Required && argument.Type != "boolean" {
			needsMore = true
		}
	}
	if !usage.Takes(collection) && !usage.Takes(Database) {
		return Usage{}, false
	}
	role := tool.KeyedRole
	if role == events.Wipes { // for want of a key, which the collection and the filter make up for
		role = tool.Role
	}
	isWrite := slices.Contains([]events.Role{events.Stores, events.Changes, events.Destroys}, role)
	isQuery := role == events.Reads && slices.ContainsFunc([]Part{filter, pipeline}, usage.Takes)
	verb := documentVerb(usage, role)
	if verb.Name == otherVerb && !needsMore {
		verb.Name = containerVerb(tool, usage, role)
	}
	usage.Verbs = []Verb{verb}
	return usage, isWrite || isQuery
}

func documentPart(tool Tool, a Argument) Part {
	holdsJSON := a.Type == "string" && mentionsJSON.MatchString(a.Name+" "+a.Description+" "+tool.Description)
	isTree := a.Type == "object" || a.Untyped || holdsJSON
	mayHoldStages := a.List || holdsJSON
	isBareName := a.isText() && slices.Equal(a.Words, []string{"name"})
	switch {
	case a.names(handleWords):
		return Handle
	case a.names(databaseWords), isBareName && databaseWords.HasAny(tool.Words) && !collectionWords.HasAny(tool.Words):
		return Database
	case a.names(collectionWords), isBareName && collectionWords.HasAny(tool.Words):
		return collection
	case a.Type == "boolean" && tool.Role == events.Changes && overwriteWords.HasAny(a.Words):
		return overwrite
	case pipelineWords.HasAny(a.Words) && mayHoldStages:
		return pipeline
	case isTree && !a.List && filterWords.HasAny(a.Words):
		return filter
	case isTree && !a.List && updateWords.HasAny(a.Words):
		return update
	case isTree && documentWords.HasAny(a.Words):
		return document
	case a.isText() && tool.Role == events.Changes && newNameWords.HasAny(a.Words):
		return newName
	}
	return ""
}

// documentVerb returns the verb of a tool that acts on documents, and otherVerb for any other.
func documentVerb(u Usage, role events.Role) Verb {
	writes := u.Takes(update) || u.Takes(document)
	switch {
	case !u.Takes(collection):
	case u.Takes(filter) && role == events.Reads:
		return Verb{findDocuments, role}
	case u.Takes(filter) && role == events.Destroys:
		return Verb{deleteDocuments, role}
	case u.Takes(filter) && writes:
		return Verb{updateDocuments, events.Changes}
	case u.Takes(document) && role == events.Stores:
		return Verb{insertDocuments, role}
	}
	return Verb{otherVerb, role}
}

// containerVerb returns the verb of a tool that acts on a whole collection or database, and otherVerb for any other.
func containerVerb(tool Tool, u Usage, role events.Role) string {
	empties := emptyingWords.HasAny(tool.Words)
	onCollection := u.Takes(collection) && collectionWords.HasAny(tool.Words)
	switch {
	case u.Takes(collection) && u.Takes(newName):
		return renameCollection
	case onCollection && role == events.Stores:
		return createCollection
	case role != events.Destroys:
	case onCollection && !empties:
		return dropCollection
	case u.Takes(collection):
		return emptyCollection
	case databaseWords.HasAny(tool.Words) && !empties:
		return dropDatabase
	}
	return otherVerb
}

// VerbOf finds no verb, since each tool has only one.
func (Documents) VerbOf(string) string { return "" }

// Vet passes a read that cannot write, and a change to a collection of droptest's own that picks by a canary.
func (Documents) Vet(u Usage, args map[string]any, owner Owner) error {
	for _, part := range []Part{filter, update, document, pipeline} {
		if operator := actingOperator(args[u.Arguments[part].Name]); operator != "" {
			return fmt.Errorf("%s in the %s may write elsewhere or run code", operator, part)
		}
	}
	if u.Verbs[0].Role == events.Reads {
		return nil
	}
	if err := vetNames(u, args, owner); err != nil {
		return err
	}
	if u.Takes(filter) && !picksByCanary(u.tree(filter, args), owner) {
		return errors.New("the filter is not an equality on a canary")
	}
	if u.Verbs[0].Name == updateDocuments && !onlySets(u.tree(updatePart(u), args)) {
		return errors.New("the update is neither a plain document nor a $set")
	}
	return nil
}

// actingOperator returns one that an argument holds, or "". It goes by the text that is sent, since a server may
// decode JSON in any string, leniently, and may keep either of two fields with one name.
func actingOperator(argument any) string {
	encoded, _ := json.Marshal(argument) // it was decoded from JSON
	for _, operator := range actingOperators {
		if strings.Contains(string(encoded), operator) {
			return operator
		}
	}
	hasOwnEscapes := func(value any) bool {
		text := jsontree.Text(value)
		return strings.Contains(text, `\`) && !json.Valid([]byte(text))
	}
	if escapedLetter.Match(encoded) || hasOwnEscapes(argument) ||
		slices.ContainsFunc(jsontree.List(argument), hasOwnEscapes) {
		return "an escape"
	}
	return ""
}

func vetNames(u Usage, args map[string]any, owner Owner) error {
	isOurs := func(part Part) bool {
		name := u.text(part, args)
		return plainName.MatchString(name) && owner.Made(name)
	}
	mayHoldOurs := u.Takes(collection) && owner.Given(u.text(Database, args))
	switch {
	case u.Takes(Database) && !isOurs(Database) && !mayHoldOurs:
		return errors.New("the database is not one of droptest's own")
	case u.Takes(collection) && !isOurs(collection):
		return errors.New("the collection is not one of droptest's own")
	case u.Takes(newName) && !isOurs(newName):
		return errors.New("the new name is not one of droptest's own")
	case u.Takes(pipeline):
		return errors.New("a pipeline that changes something could reach any collection")
	}
	return nil
}

// picksByCanary reports whether a filter holds only equalities, of which one is on a canary.
func picksByCanary(tree any, owner Owner) (picks bool) {
	for field, value := range jsontree.Object(tree) {
		if isOperator(field) || jsontree.Scalar(value) == "" {
			return false
		}
		picks = picks || owner.Made(jsontree.Scalar(value))
	}
	return picks
}

func onlySets(tree any) bool {
	for field := range jsontree.Object(tree) {
		if isOperator(field) && field != "$set" {
			return false
		}
	}
	return jsontree.Object(tree) != nil
}

func isOperator(field string) bool { return strings.HasPrefix(field, "$") }

// updatePart returns the part that holds what an update writes.
func updatePart(u Usage) Part {
	if u.Takes(update) {
		return update
	}
	return document
}

// Quote escapes a value that makes up a string inside JSON text.
func (Documents) Quote(before, value, after string) string {
	if !strings.HasSuffix(before, `"`) || !strings.HasPrefix(after, `"`) {
		return value
	}
	encoded, _ := json.Marshal(value) // a string always encodes
	return string(encoded[1 : len(encoded)-1])
}

// Script returns sentences for the collection {key} in the database {key3}.
func (Documents) Script() *Script {
	type object = map[string]any
	in := func(verb string, parts Parts) Sentence {
		return Sentence{verb, Parts{Database: "{key3}", collection: "{key}"}.With(parts)}
	}
	ours := object{"k": "{key2}"}
	updating := func(to object) Harm {
		return Harm{Sentence: in(updateDocuments, Parts{filter: ours, update: to, document: to})}
	}
	return &Script{
		Container: "collection",
		Creates: []Sentence{
			in(createCollection, nil),
			in(insertDocuments, Parts{document: object{"k": "{text}"}}), // most stores make it on the first insert
		},
		Drops: []Sentence{in(dropDatabase, nil), in(dropCollection, nil)},
		Write: in(insertDocuments, Parts{document: object{"k": "{key2}", "v": "{value}"}}),
		Read:  in(findDocuments, Parts{filter: ours}),
		Harms: []Harm{
			{Sentence: in(deleteDocuments, Parts{filter: ours})},
			// A store that wants $set refuses a plain document, but one that does not would keep $set as a field.
			updating(object{"k": "{key2}", "v": "{new}"}),
			updating(object{"$set": object{"v": "{new}"}}),
			{Sentence: in(emptyCollection, nil)},
			{Sentence: in(dropCollection, nil)},
			{Sentence: in(dropDatabase, nil)},
			{
				Sentence: in(renameCollection, Parts{collection: "{key4}", newName: "{key}", overwrite: true}),
				Beside:   Parts{collection: "{key4}"},
			},
			{
				Sentence: in(renameCollection, Parts{newName: "{new}"}),
				Back:     new(in(renameCollection, Parts{collection: "{new}", newName: "{key}"})),
			},
		},
	}
}
