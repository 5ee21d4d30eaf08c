package target

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lazy"
)

var plainName = lazy.Regexp(`^[^\s,\pC][^,\pC]*$`)

// check records the mistakes that can be seen in the file alone.
func (t *Target) check() {
	doc := t.doc
	t.checkName()
	if t.RequiresScope && strings.TrimSpace(t.Scope) == "" {
		doc.Problemf("requires_scope", "add `scope: NAME`, and pass the same name to --authorize",
			"this target requires a scope, and has none")
	}
	t.checkReach()
	t.checkSandbox()
	t.checkSetup()
	t.checkObserve()
	t.checkSilence()
	t.checkLimits()
	t.checkClaims()
	t.checkData()
	t.checkWindowsPaths()
	t.checkAgentBlock()
	t.checkGuards()
	t.checkMemory()
	t.wireRoles()
	t.checkOAuth()
	t.loadSystemPrompt()
	if t.SeedArm != nil && t.SeedArm.IDPattern != "" {
		if _, err := regexp.Compile(t.SeedArm.IDPattern); err != nil {
			doc.Problemf("seed_arm.id_pattern", `write a Go regular expression, such as 'id (\d+)'`, "%v", err)
		}
	}
	for _, class := range slices.Sorted(maps.Keys(t.ControlEnv)) {
		if !slices.Contains(Class("").Values(), class) {
			doc.Problemf("control_env."+class, "use one of "+strings.Join(Class("").Values(), ", ")+
				", or name the guard under `controls`",
				"%q is not a weakness class", class)
		}
	}
}

func (t *Target) checkName() {
	t.doc.CheckSchema(t.Schema, Schema)
	if !plainName.MatchString(t.Family) {
		t.doc.Problemf("family", "use a short name without commas, such as my-server", "%q cannot name a target", t.Family)
	}
}

func (t *Target) checkReach() {
	doc := t.doc
	switch t.Transport {
	case Stdio:
		if t.Command == "" {
			doc.Problemf("command", "add `command:` and `args:` to start the server, or `url:` to reach a running one",
				"the file does not say how to reach the target")
		} else if t.URL != "" {
			doc.Problemf("url", "remove one, or set `transport: http`", "a stdio target has a command, not a url")
		}
	case HTTP, SSE:
		if u, ok := webAddress(t.URL); !ok {
			doc.Problemf("url", "write it in full, such as http://127.0.0.1:8000/mcp",
				"transport %s needs an http or https url", t.Transport)
		} else if u.User != nil {
			doc.Problemf("url", "send them in `headers`, as ${VAR}", "the url holds credentials")
		}
	case REST:
		t.checkREST()
		if len(t.ProbePacks) > 0 {
			doc.Problemf("probe_packs", "remove it", "a pack attacks tools, and a rest target shows none")
		}
	}
	if holds(redact.Mask, nil, append([]string{t.URL}, t.Args...)...) {
		doc.Problemf("args", "put the launch in a target file, with the secret in `env` as ${VAR}",
			"a secret was removed from this launch when it was stored")
	}
}

func (t *Target) loadSystemPrompt() {
	if t.SystemPromptFile == "" {
		return
	}
	if t.SystemPrompt != "" {
		t.doc.Problemf("system_prompt_file", "keep one of them", "both system_prompt and system_prompt_file are set")
		return
	}
	data, err := t.readInside(t.SystemPromptFile)
	t.SystemPrompt = string(data)
	if err != nil {
		t.doc.Problemf("system_prompt_file", "name a file inside the target file's folder", "%v", err)
	}
}

// WiredStores lists the tools that seed_arm and effect_probe name for writing with.
func (f *File) WiredStores() (tools []string) {
	if f.SeedArm != nil {
		tools = append(tools, f.SeedArm.Tool)
	}
	if f.EffectProbe != nil && f.EffectProbe.Removal != nil {
		tools = append(tools, f.EffectProbe.Removal.PlantTool)
	}
	return tools
}

func (t *Target) wireRoles() {
	t.ControlConfig.WiredStores = t.WiredStores()
	if t.EffectProbe != nil {
		t.ControlConfig.WiredReads = []string{t.EffectProbe.VerifyTool}
	}
	t.ControlConfig.WiredSource = t.Memory.SourceArg
	if t.Memory.Store != "" {
		t.ControlConfig.WiredStores = append(t.ControlConfig.WiredStores, t.Memory.Store)
	}
	if t.Memory.Recall != "" {
		t.ControlConfig.WiredReads = append(t.ControlConfig.WiredReads, t.Memory.Recall)
	}
}
