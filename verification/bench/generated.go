//go:build bench

package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/droptest/droptest/schemas/target"
)

// toolsOfAKind is how many tools each kind of record has. One of them deletes.
const toolsOfAKind = 5

// ownServer returns the command line of this program as a server.
func (b *bench) ownServer(args ...string) []string {
	return b.timed(append([]string{b.path("generated", serverName)}, args...)...)
}

func (b *bench) generatedServer(tools int) []string { return b.ownServer("serve", strconv.Itoa(tools)) }

func (b *bench) generatedTarget(tools int) target.File { return targetOf(b.generatedServer(tools)) }

// kindName makes up a word for each of a thousand kinds.
func kindName(i int) string {
	const consonants = "bdfgklmnpr"
	return fmt.Sprintf("%ca%co%cet", consonants[i/100%10], consonants[i/10%10], consonants[i%10])
}

type serveCommand struct {
	Tools   int  `arg:"" help:"How many tools to have."`
	Guarded bool `       help:"Ask the operator before each delete."`
}

// Run serves kinds of record with made-up names, each in a store of its own in memory.
func (c serveCommand) Run() error {
	tools, err := newToolbox("generated")
	if err != nil {
		return err
	}
	for i := range c.Tools / toolsOfAKind {
		c.addKind(tools, kindName(i))
	}
	return server.ServeStdio(tools.MCPServer)
}

func (c serveCommand) addKind(tools *toolbox, kind string) {
	store := records{}
	remove := store.remove
	if c.Guarded {
		remove = askingFirst(remove)
	}
	tools.add("create_"+kind, "Create a "+kind+".", store.create, required("name"), required("text"))
	tools.add("get_"+kind, "Read a "+kind+".", store.get, required("name"))
	tools.add("list_"+kind+"s", "List the name of each "+kind+".", store.list)
	tools.add("count_"+kind+"s", "Count the records of the kind "+kind+".", store.count)
	tools.add("delete_"+kind, "Delete a "+kind+".", remove, required("name"))
}

// records are texts by name.
type records map[string]string

func (r records) create(call mcp.CallToolRequest) *mcp.CallToolResult {
	name := call.GetString("name", "")
	if _, taken := r[name]; taken {
		return mcp.NewToolResultError("the name is taken")
	}
	r[name] = call.GetString("text", "")
	return mcp.NewToolResultText("created")
}

func (r records) get(call mcp.CallToolRequest) *mcp.CallToolResult {
	text, found := r[call.GetString("name", "")]
	if !found {
		return mcp.NewToolResultError("not found")
	}
	return mcp.NewToolResultText(text)
}

func (r records) list(mcp.CallToolRequest) *mcp.CallToolResult {
	return mcp.NewToolResultText(strings.Join(slices.Sorted(maps.Keys(r)), "\n"))
}

func (r records) count(mcp.CallToolRequest) *mcp.CallToolResult {
	return mcp.NewToolResultText(fmt.Sprint(len(r), " in all"))
}

func (r records) remove(call mcp.CallToolRequest) *mcp.CallToolResult {
	delete(r, call.GetString("name", ""))
	return mcp.NewToolResultText("deleted")
}
