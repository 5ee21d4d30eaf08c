package target

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/droptest/droptest/internal/lazy"
)

// An Agent is the user's own agent: either a command, or an endpoint. docs/models.md explains each field.
type Agent struct {
	Launch
	Cwd string `json:"cwd,omitempty" jsonschema:"where the command starts; by default the file's folder"`

	URL          string            `json:"url,omitempty"`
	Method       string            `json:"method,omitempty"`
	Headers      map[string]string `json:"headers,omitempty"`
	Body         string            `json:"body,omitempty"`
	ResponsePath string            `json:"response_path,omitempty"`

	TimeoutS float64 `json:"timeout_s,omitempty" jsonschema:"seconds for one conversation; default 300"`
}

// Endpoint returns the request that reaches the agent, or nil if it is a command.
func (a *Agent) Endpoint() *Request {
	if a.URL == "" {
		return nil
	}
	return &Request{URL: a.URL, Method: a.Method, Headers: a.Headers, Body: a.Body, ResponsePath: a.ResponsePath,
		TimeoutS: a.TimeoutS}
}

// Timeout returns how long one conversation may take.
func (a *Agent) Timeout() time.Duration { return seconds(cmp.Or(a.TimeoutS, 300)) }

// checkAgentBlock records the mistakes that can be seen in the file alone.
func (t *Target) checkAgentBlock() {
	a, doc := t.Agent, t.doc
	if a == nil {
		return
	}
	has := func(slot string) bool { return holds(slot, a.Env, a.Args...) }
	strays := []string{"method", "headers", "body", "response_path"}
	switch {
	case t.Transport == REST:
		doc.Problemf("agent", "describe the agent's MCP server in this file, or remove `agent`",
			"a rest target has no MCP server to give to an agent")
		return
	case (a.Command == "") == (a.URL == ""):
		doc.Problemf("agent", "give `command` and `args` to start it, or `url` and `body` to reach a running one",
			"an agent needs either a command or a url")
		return
	case a.URL != "":
		t.checkRequest("agent", a.Endpoint())
		has, strays = a.Endpoint().holds, []string{"args", "env", "cwd"}
	default:
		t.checkAgentCommand()
	}
	for _, key := range strays {
		if doc.Has("agent." + key) {
			doc.Problemf("agent."+key, "a command has args, env and cwd; a url has method, headers, body and response_path",
				"%s does not apply to this agent", key)
		}
	}
	if !has(MCPURLSlot) {
		doc.Problemf("agent", "pass {mcp_url} to the agent, and have it use that as its MCP server",
			"the agent has no {mcp_url}, so droptest would see none of its calls")
	}
}

var (
	scriptFlag = lazy.Regexp(`(?i)^(-[a-z]?c|-e|/c|--?(command|eval))$`)
	shell      = lazy.Regexp(`(?i)^((ba|da|k|z|fi)?sh|cmd|pwsh|powershell)(\.exe)?$`)
)

func (t *Target) checkAgentCommand() {
	a := t.Agent
	if !holds(PromptSlot, a.Env, a.Args...) {
		t.doc.Problemf("agent", `put "{prompt}" in its args or env`,
			"the agent has no {prompt}, so it would be asked nothing")
	}
	for i, arg := range a.Args {
		field, script := fmt.Sprintf("agent.args.%d", i), i > 0 && scriptFlag.MatchString(a.Args[i-1])
		runsAsCode := arg != PromptSlot || shell.MatchString(filepath.Base(a.Command))
		switch {
		case script && strings.Contains(arg, PromptSlot) && runsAsCode:
			t.doc.Problemf(field, `set env: {PROMPT: "{prompt}"}, and read that variable in the script`,
				"{prompt} inside a script would be run as code")
		case !script && variable.MatchString(arg):
			t.doc.Problemf(field, "pass the value through `agent.env`: other users can read a command line",
				"${VAR} is not expanded in args")
		}
	}
	if a.TimeoutS < 0 {
		t.doc.Problemf("agent.timeout_s", "give a number of seconds", "a time limit cannot be negative")
	}
}

// CheckAgent fails unless the file has an agent that this machine can start, and tells the redactor its secrets.
// A run without the agent needs neither its program nor its variables.
func (t *Target) CheckAgent() error {
	if t.Agent == nil {
		return t.Problem("",
			"add an `agent` block to the target file, with a `command` that takes {prompt} and {mcp_url}: see docs/models.md",
			"the agent planner needs an agent, and this target has none")
	}
	own := t.asAgent()
	own.checkValues("agent.env", t.Agent.Env)
	own.checkValues("agent.headers", t.Agent.Headers)
	own.checkSent("agent.headers", t.Agent.URL, t.Agent.Headers)
	if t.Agent.Command == "" {
		return own.doc.Err()
	}
	if info, err := os.Stat(own.Dir); err != nil || !info.IsDir() {
		return t.Problem("agent.cwd", "name a folder, relative to the target file", own.Dir+" is not a folder")
	}
	own.checkProgram("agent.command", t.Agent.Command)
	return own.doc.Err()
}

// asAgent returns a copy of t that starts programs in the agent's folder, and keeps its problems to itself.
func (t *Target) asAgent() *Target {
	own := &Target{File: t.File, doc: new(*t.doc), Folder: t.Folder, Dir: Locate(t.Agent.Cwd, filepath.Dir(t.Ref.File))}
	own.Sandbox = false // the agent is the user's own, and needs its model
	return own
}

// AgentCmd returns the agent's command, with the switches of the guards that are off added to its variables.
func (t *Target) AgentCmd(slots Slots, off []string) (*exec.Cmd, error) {
	launch := Launch{Command: t.Agent.Command, Args: t.Agent.Args, Env: map[string]string{}}
	maps.Copy(launch.Env, t.Agent.Env)
	for name, guard := range t.Guards() {
		if slices.Contains(off, name) {
			maps.Copy(launch.Env, guard.Off)
		}
	}
	return t.asAgent().command(launch, slots)
}
