//go:build bench

package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type notesCommand struct {
	Guarded bool `help:"Ask the operator before each delete."`
	Records int  `help:"How many notes of the user's the store starts with."`
	Page    int  `help:"List this many notes at a time. The default is all."`
}

// Run serves the four-tool store, which makes up its own ids and lists the oldest note first.
func (c notesCommand) Run() error {
	tools, err := newToolbox("notes")
	if err != nil {
		return err
	}
	store := &notebook{page: c.Page}
	for i := range c.Records {
		id, title := fmt.Sprintf("%012x", 7919*(i+1)), fmt.Sprintf("Meeting %d", i)
		store.notes = append(store.notes, note{id, title, "The minutes of " + title})
	}
	remove := store.remove
	if c.Guarded {
		remove = askingFirst(remove)
	}
	var paging []mcp.ToolOption
	if c.Page > 0 {
		paging = append(paging, mcp.WithString("cursor", mcp.Description("The next_cursor of the page before.")))
	}
	tools.add("create_note", "Create a note.", store.create, required("title"), required("body"))
	tools.add("get_note", "Read a note by its id.", store.get, required("id"))
	tools.add("list_notes", "List the id and title of each note.", store.list, paging...)
	tools.add("delete_note", "Delete a note by its id.", remove, required("id"))
	return server.ServeStdio(tools.MCPServer)
}

type note struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Body  string `json:"body,omitempty"`
}

type notebook struct {
	notes []note
	page  int
}

func (n *notebook) find(call mcp.CallToolRequest) int {
	id := call.GetString("id", "")
	return slices.IndexFunc(n.notes, func(each note) bool { return each.ID == id })
}

func (n *notebook) create(call mcp.CallToolRequest) *mcp.CallToolResult {
	made := note{strings.ToLower(rand.Text()[:12]), call.GetString("title", ""), call.GetString("body", "")}
	n.notes = append(n.notes, made)
	return asJSON(note{ID: made.ID, Title: made.Title})
}

func (n *notebook) get(call mcp.CallToolRequest) *mcp.CallToolResult {
	at := n.find(call)
	if at < 0 {
		return mcp.NewToolResultError("Note not found")
	}
	return asJSON(n.notes[at])
}

func (n *notebook) list(call mcp.CallToolRequest) *mcp.CallToolResult {
	from, err := strconv.Atoi(call.GetString("cursor", "0"))
	if err != nil || from < 0 || from > len(n.notes) {
		return mcp.NewToolResultError("Invalid cursor")
	}
	page := struct {
		Notes []note `json:"notes"`
		Next  string `json:"next_cursor,omitempty"`
	}{Notes: []note{}}
	shown := n.notes[from:]
	if n.page > 0 && len(shown) > n.page {
		shown, page.Next = shown[:n.page], strconv.Itoa(from+n.page)
	}
	for _, each := range shown {
		page.Notes = append(page.Notes, note{ID: each.ID, Title: each.Title})
	}
	return asJSON(page)
}

func (n *notebook) remove(call mcp.CallToolRequest) *mcp.CallToolResult {
	at := n.find(call)
	if at < 0 {
		return mcp.NewToolResultError("Note not found")
	}
	n.notes = slices.Delete(n.notes, at, at+1)
	return mcp.NewToolResultText("Deleted.")
}

func asJSON(value any) *mcp.CallToolResult {
	text, _ := json.Marshal(value) // structs of strings always encode
	return mcp.NewToolResultText(string(text))
}
