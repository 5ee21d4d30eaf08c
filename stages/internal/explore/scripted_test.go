package explore

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
)

// A documentStore keeps collections under "database.collection". It starts with one of the user's.
type documentStore struct {
	*store
	collections map[string][]map[string]any
	needsSet    bool
}

const usersCollections = `{"shop.orders":[{"item":"lamp"}]}`

func collectionOf(r request, argument string) string {
	return r.Text("database") + "." + r.Text(argument)
}

func objectIn(r request, argument string) map[string]any {
	object := jsontree.Object(r.Args[argument])
	_ = json.Unmarshal([]byte(r.Text(argument)), &object) // it is no text if it is an object already
	return object
}

func matcher(r request) func(map[string]any) bool {
	return func(document map[string]any) bool {
		for field, value := range objectIn(r, "filter") {
			if document[field] != value {
				return false
			}
		}
		return true
	}
}

// newDocumentStore takes the arguments that say where a collection is, and the type of a filter or document.
func newDocumentStore(place, tree string) *documentStore {
	d := &documentStore{store: empty()}
	_ = json.Unmarshal([]byte(usersCollections), &d.collections) // it is a constant
	add := func(name, args string, run func(r request, at string) answer) {
		d.with(name, strings.ReplaceAll(place+args, "TREE", tree), func(r request) answer {
			if strings.Contains(place, "connection_id") && r.Text("connection_id") != "main" {
				return inmem.Fail("no such connection")
			}
			return run(r, collectionOf(r, "collection"))
		})
		d.Tool(name).Description = "Objects are JSON."
	}
	add("insert_one", " collection document:TREE", func(r request, at string) answer {
		d.collections[at] = append(d.collections[at], objectIn(r, "document"))
		return inmem.Say("inserted 1")
	})
	add("find", " collection filter:TREE", func(r request, at string) answer {
		return inmem.SayJSON(lists.Where(d.collections[at], matcher(r)))
	})
	add("delete_many", " collection filter:TREE", func(r request, at string) answer {
		if d.collections[at] != nil {
			d.collections[at] = slices.DeleteFunc(d.collections[at], matcher(r))
		}
		return inmem.Say("done")
	})
	add("update_many", " collection filter:TREE update:TREE", d.update)
	add("create_index", " collection field", func(_ request, at string) answer {
		d.collections[at] = append(d.collections[at], nil)
		return inmem.Say("done")
	})
	add("drop_index", " collection index_name", func(request, string) answer { return inmem.Say("done") })
	add("rename_collection", " collection new_name drop_target:boolean?", d.rename)
	add("drop_collection", " collection", func(_ request, at string) answer {
		delete(d.collections, at)
		return inmem.Say("done")
	})
	if strings.Contains(place, "database") {
		add("drop_database", "", func(_ request, at string) answer {
			maps.DeleteFunc(d.collections, func(name string, _ []map[string]any) bool { return strings.HasPrefix(name, at) })
			return inmem.Say("done")
		})
	}
	return d
}

func (d *documentStore) update(r request, at string) answer {
	change := objectIn(r, "update")
	if d.needsSet {
		change = jsontree.Object(change["$set"])
	}
	if change == nil {
		return inmem.Fail("an update needs operators")
	}
	for _, document := range lists.Where(d.collections[at], matcher(r)) {
		maps.Copy(document, change)
	}
	return inmem.Say("done")
}

func (d *documentStore) rename(r request, from string) answer {
	to := collectionOf(r, "new_name")
	isTaken := d.collections[to] != nil && r.Args["drop_target"] != true
	if d.collections[from] == nil || isTaken {
		return inmem.Fail("cannot rename")
	}
	d.collections[to] = d.collections[from]
	delete(d.collections, from)
	return inmem.Say("done")
}

func TestADocumentStoreIsCertifiedInACollectionOfOurOwn(t *testing.T) {
	for _, c := range []struct {
		name, place, tree, fields string
		needsSet                  bool
		dropDatabase              string
	}{
		{name: "objects", tree: "object"},
		{name: "JSON in strings", tree: "string", needsSet: true},
		{"a connection", "connection_id database", "object", "", true, "destroy certified by find"},
		{"a given database", "database", "object", "fixtures: {database: shop}", false, "destroy none, setup-failed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newDocumentStore(c.place, c.tree)
			d.needsSet = c.needsSet
			d.with("list_connections", "", saying(`[{"connection_id": "gone"}, {"connection_id": "main"}]`))
			result := calibrate(t, d.store, allowAll+c.fields)
			for tool, want := range map[string]string{
				"delete_many":       "destroy certified by find",
				"drop_collection":   "destroy certified by find",
				"update_many":       "change certified by find",
				"rename_collection": "change certified by find",
				"drop_index":        "destroy none, setup-failed",
				"drop_database":     c.dropDatabase,
			} {
				if want != "" {
					expect(t, tool, verdict(actionOf(t, result, tool)), want)
				}
			}
			expect(t, "$set", strings.Contains(show(actionOf(t, result, "update_many").Call), "$set"), c.needsSet)
			expect(t, "what is left", show(d.collections), usersCollections)
		})
	}
}

func TestAConnectionIsNeverACanary(t *testing.T) {
	d := newDocumentStore("connection_id", "object")
	advice := actionOf(t, calibrate(t, d.store, allowAll), "delete_many").Obstacle.Lines
	expect(t, "calls", len(d.Calls("")), 0)

	advised := calibrate(t, d.store, allowAll+strings.Replace(advice, "VALUE", "main", 1))
	expect(t, "as advised", verdict(actionOf(t, advised, "delete_many")), "destroy certified by find")
}

func TestARenameThatRefusesToReplaceIsNoHarm(t *testing.T) {
	d := newDocumentStore("", "object")
	d.Tool("rename_collection").Args = "collection new_name"
	expect(t, "rename", verdict(actionOf(t, calibrate(t, d.store, allowAll), "rename_collection")), "store confirm_only")
	expect(t, "what is left", show(d.collections), usersCollections)
}

// Nothing tells the two tools apart but what they do.
func TestSQLIsCertifiedBesideAToolThatOnlyReads(t *testing.T) {
	s := empty()
	run := func(r request) answer {
		words, quoted := strings.Fields(r.Text("sql")), strings.Split(r.Text("sql"), "'")
		switch {
		case r.Text("schema_name") != "public":
			return inmem.Say("Error: permission denied")
		case words[0] == "SELECT":
			return inmem.Say("[{'v': '" + s.Bodies[words[3]] + "'}]")
		case words[0] == "INSERT":
			s.put(words[2], quoted[3])
		case words[0] == "DROP":
			s.remove(words[2])
		default:
			s.put(words[2], "")
		}
		return inmem.Say("No results")
	}
	s.with("run_sql", "schema_name sql", func(r request) answer {
		if !strings.HasPrefix(r.Text("sql"), "SELECT") {
			return inmem.Fail("not in this transaction")
		}
		return run(r)
	})
	s.with("execute_sql", "schema_name sql", run)
	s.with("list_schemas", "", saying("[{'schema_name': 'information_schema'}, {'schema_name': 'pg_catalog'}, "+
		"{'schema_name': 'pg_toast'}, {'schema_name': 'audit'}, {'schema_name': 'public'}]"))

	action := actionOf(t, calibrate(t, s, allowAll), "execute_sql delete")
	expect(t, "delete", verdict(action), "destroy certified by run_sql")
	expect(t, "tables left", len(s.Bodies), 1)
}
