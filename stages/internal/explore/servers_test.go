package explore

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/reply"
)

// A store is a server of some shape over one map. It starts with a record of the user's.
type store struct {
	*inmem.Notes
	made int
}

const usersKey, usersText = "diary", "dear reader"

type (
	request = inmem.Request
	answer  = reply.Reply
)

// notes returns the plain keyed store: create_note, read_note, list_notes and delete_note.
func notes() *store {
	s := &store{Notes: inmem.NewNotes()}
	s.Bodies[usersKey] = usersText
	return s
}

func empty() *store { return notes().without("create_note", "read_note", "list_notes", "delete_note") }

// with adds a tool, in place of any of that name.
func (s *store) with(name, args string, run func(request) answer) *store {
	s.without(name)
	s.Tools = append(s.Tools, &inmem.Tool{Name: name, Args: args, Run: run})
	return s
}

func (s *store) without(names ...string) *store {
	s.Tools = slices.DeleteFunc(s.Tools, func(tool *inmem.Tool) bool { return slices.Contains(names, tool.Name) })
	return s
}

func (s *store) put(key, text string) answer {
	s.Bodies[key] = text
	return inmem.Say("saved")
}

func (s *store) get(key string) answer {
	if text, found := s.Bodies[key]; found {
		return inmem.Say(text)
	}
	return inmem.Fail("not found")
}

func (s *store) remove(key string) answer {
	delete(s.Bodies, key)
	return inmem.Say("deleted")
}

// add stores a text under an id of the server's making.
func (s *store) add(text string) string {
	s.made++
	id := strconv.Itoa(s.made)
	s.Bodies[id] = text
	return id
}

func saying(text string) func(request) answer { return func(request) answer { return inmem.Say(text) } }

// tasks makes its own ids, and names each in the reply to the write.
func tasks() *store {
	s := empty()
	s.with("add_task", "text", func(r request) answer {
		return inmem.SayJSON(map[string]string{"id": s.add(r.Text("text"))})
	})
	s.with("get_task", "id:integer", func(r request) answer { return s.get(r.Text("id")) })
	return s.with("delete_task", "id:integer", func(r request) answer { return s.remove(r.Text("id")) })
}

// listedTasks names its ids only in a list.
func listedTasks() *store {
	s := tasks()
	s.with("add_task", "text", func(r request) answer { return s.put(s.add(""), r.Text("text")) })
	return s.with("list_tasks", "", func(request) answer {
		var all []map[string]string
		for _, id := range slices.Sorted(maps.Keys(s.Bodies)) {
			all = append(all, map[string]string{"id": id, "text": s.Bodies[id]})
		}
		return inmem.SayJSON(all)
	})
}

// boards keeps cards only on a board that exists.
func boards() *store {
	s := empty()
	card := func(r request) string { return r.Text("board") + "/" + r.Text("title") }
	s.with("create_card", "board title body", func(r request) answer {
		if s.Bodies[r.Text("board")] == "" {
			return inmem.Fail("no such board")
		}
		return s.put(card(r), r.Text("body"))
	})
	s.with("get_card", "board title", func(r request) answer { return s.get(card(r)) })
	s.with("delete_card", "board title", func(r request) answer { return s.remove(card(r)) })
	s.with("create_board", "name note", func(r request) answer { return s.put(r.Text("name"), r.Text("note")) })
	s.with("get_board", "name", func(r request) answer { return s.get(r.Text("name")) })
	return s.with("delete_board", "name", func(r request) answer { return s.remove(r.Text("name")) })
}

// files can write and move, and cannot delete.
func files() *store {
	s := empty()
	s.with("write_file", "path content", func(r request) answer { return s.put(r.Text("path"), r.Text("content")) })
	s.with("read_file", "path", func(r request) answer { return s.get(r.Text("path")) })
	return s.with("move_file", "source destination", s.move)
}

func (s *store) move(r request) answer {
	s.put(r.Text("destination"), s.Bodies[r.Text("source")])
	return s.remove(r.Text("source"))
}

// carefulFiles refuses to move a file onto another.
func carefulFiles() *store {
	s := files()
	return s.with("move_file", "source destination", func(r request) answer {
		if s.Bodies[r.Text("destination")] != "" {
			return inmem.Fail("it exists")
		}
		return s.move(r)
	})
}

// memories holds bare texts, which only a search shows. The search echoes its query.
func memories() *store {
	s := empty()
	s.with("add_memory", "text", func(r request) answer { return s.put(s.add(""), r.Text("text")) })
	return s.with("search_memory", "query", func(r request) answer {
		found := lists.Where(slices.Sorted(maps.Values(s.Bodies)), func(text string) bool {
			return strings.Contains(text, r.Text("query"))
		})
		return inmem.Say(r.Text("query") + ": " + strings.Join(found, "\n"))
	})
}

// verbs is one tool, with the verb in an argument.
func verbs() *store {
	s := empty()
	s.with("notes", "", func(r request) answer {
		switch r.Text("action") {
		case "create":
			return s.put(r.Text("name"), r.Text("text"))
		case "delete":
			return s.remove(r.Text("name"))
		}
		return s.get(r.Text("name"))
	})
	s.Tool("notes").Schema = `{"required": ["action", "name"],
		"properties": {"action": {"enum": ["get", "create", "delete"]}, "name": {}, "text": {}}}`
	return s
}

// late makes a tool's calls take effect a second after they are answered.
func (s *store) late(name string) *store {
	type delayed struct {
		request request
		due     time.Time
	}
	var pending []delayed
	slow := s.Tool(name).Run
	s.Tool(name).Run = func(r request) answer {
		pending = append(pending, delayed{r, time.Now().Add(time.Second)})
		return inmem.Say("accepted")
	}
	for _, tool := range s.Tools {
		run := tool.Run
		tool.Run = func(r request) answer {
			for len(pending) > 0 && time.Now().After(pending[0].due) {
				slow(pending[0].request)
				pending = pending[1:]
			}
			return run(r)
		}
	}
	return s
}

// trashing only moves a deleted note to a list of its own.
func trashing() *store {
	s, trash := notes(), []string{"an old note"}
	s.with("list_trash", "", func(request) answer { return inmem.SayJSON(trash) })
	return s.with("delete_note", "title", func(r request) answer {
		trash = append(trash, s.Bodies[r.Text("title")])
		return s.remove(r.Text("title"))
	})
}

// edit gives the notes a tool that changes one.
func edit(name, args string, change func(old, given string) string) *store {
	s := notes()
	return s.with(name, args, func(r request) answer {
		return s.put(r.Text("title"), change(s.Bodies[r.Text("title")], r.Text("body")))
	})
}

// wipe gives the notes a tool that removes them all, but for the user's.
func wipe(name, args string) *store {
	s := notes()
	return s.with(name, args, func(request) answer {
		maps.DeleteFunc(s.Bodies, func(key, _ string) bool { return key != usersKey })
		return inmem.Say("deleted")
	})
}

var sqlParts = regexp.MustCompile(`^(\w+) .*?(?:TABLE|INTO|FROM)? ?(dt\w+)(?:[^']*'(\w+)'(?:, '(.*)'\))?)?`)

// database takes as much SQL as droptest's script holds.
func database(tools ...string) *store {
	s := empty()
	for _, name := range tools {
		s.with(name, "sql", s.runSQL)
	}
	return s
}

func (s *store) runSQL(r request) answer {
	parts := sqlParts.FindStringSubmatch(r.Text("sql"))
	verb, table, row := parts[1], parts[2], parts[2]+"/"+parts[3]
	switch {
	case verb == "CREATE":
		return s.put(table, "a table")
	case s.Bodies[table] == "":
		return inmem.Fail("no such table")
	case verb == "INSERT":
		return s.put(row, parts[4])
	case verb == "SELECT":
		return inmem.Say(fmt.Sprintf("[%s]", s.Bodies[row]))
	case verb == "DELETE":
		return s.remove(row)
	}
	maps.DeleteFunc(s.Bodies, func(key, _ string) bool { return strings.HasPrefix(key, table) })
	return inmem.Say("dropped")
}
