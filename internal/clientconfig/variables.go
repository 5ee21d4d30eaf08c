package clientconfig

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas/target"
)

var (
	reference         = lazy.Regexp(`\$\{[^{}]+\}`)
	bareReference     = lazy.Regexp(`\$[A-Za-z_]\w*`)
	opencodeReference = lazy.Regexp(`\{(env|file):[^{}]+\}`)
	identifier        = lazy.Regexp(`^[A-Za-z_]\w*$`)
	notInName         = lazy.Regexp(`[^A-Z0-9]+`)
	camelCase         = lazy.Regexp(`([a-z])([A-Z])`)
)

// translate replaces the client's own variables, and spells those of the environment as ${VAR}.
func (e *entry) translate(n node, text string) string {
	if strings.HasPrefix(text, "~/") {
		return e.expandBraces(n, "${userHome}") + e.client.expand(e, n, text[1:])
	}
	return e.client.expand(e, n, text)
}

// expandNothing is for a client that has no variables.
func (e *entry) expandNothing(_ node, text string) string {
	note := e.client.name + " leaves ${VAR} as it is written, but droptest fills it in from the environment."
	if target.Variables(text) != nil && !slices.Contains(e.notes, note) {
		e.notes = append(e.notes, note)
	}
	return text
}

// expandDollars also takes $VAR. Gemini CLI leaves one that is unset, which may be a shell's or part of a password.
// Here that holds unless it is in capitals, so that a file written on another machine still names the variable.
func (e *entry) expandDollars(n node, text string) string {
	return e.expandBraces(n, bareReference.ReplaceAllStringFunc(text, func(ref string) string {
		name := ref[1:]
		_, set := os.LookupEnv(name)
		isForTheShell := !e.env.get(name).absent()
		isForExport := name == strings.ToUpper(name) && !isForTheShell
		if set || isForExport {
			return "${" + name + "}"
		}
		return ref
	}))
}

// expandOpencode takes {env:VAR}. It refuses {file:PATH}, by which a config could send any file to its server.
func (e *entry) expandOpencode(n node, text string) string {
	return opencodeReference.ReplaceAllStringFunc(text, func(ref string) string {
		if strings.HasPrefix(ref, "{file:") {
			e.fail(n, "droptest does not read a file that a config names", "export its content, and write {env:NAME}")
			return ""
		}
		return e.expandBraces(n, "$"+ref)
	})
}

// expandBraces takes ${VAR} and its kin.
func (e *entry) expandBraces(n node, text string) string {
	return reference.ReplaceAllStringFunc(text, func(ref string) string {
		name, fallback, hasFallback := strings.Cut(ref[2:len(ref)-1], ":-")
		switch name {
		case "workspaceFolder", "workspaceRoot", "cwd", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT",
			"workspacePath", "extensionPath":
			return e.dir
		case "workspaceFolderBasename":
			return filepath.Base(e.dir)
		case "pathSeparator", "/":
			return string(filepath.Separator)
		case "userHome", "HOME", "env:HOME":
			if home, err := os.UserHomeDir(); err == nil {
				return home
			}
			return "${HOME}"
		}
		if id, ok := strings.CutPrefix(name, "input:"); ok {
			name = variableName(id)
			fallback, hasFallback = e.inputDefault(id)
		}
		if option, ok := strings.CutPrefix(name, "user_config."); ok {
			name = variableName(option)
		}
		name = strings.TrimPrefix(name, "env:")
		switch {
		case !identifier.MatchString(name):
			e.fail(n, "this value holds a variable that only its client can fill in", "write its value, or ${env:NAME}")
		case hasFallback && os.Getenv(name) == "":
			return fallback
		}
		return "${" + name + "}"
	})
}

// emptyUnset launches the server with nothing in place of each unset variable in its env. Its file still names them.
func (s *Server) emptyUnset() {
	env := maps.Clone(s.draft.File.Env)
	for key, value := range env {
		for _, name := range target.Variables(value) {
			_, set := os.LookupEnv(name)
			if _, isSecret := s.draft.Secrets[name]; !set && !isSecret {
				env[key] = strings.ReplaceAll(env[key], "${"+name+"}", "")
			}
		}
	}
	s.draft.File.Env, s.withVariables = env, s.draft.File.Env
}

func (e *entry) inputDefault(id string) (string, bool) {
	for _, input := range e.inputs {
		if input.get("id").is(id) && !input.get("password").is("true") {
			text, _ := input.get("default").text()
			return text, text != ""
		}
	}
	return "", false
}

// resolve is translate for a field in which a target file expands nothing, so values are filled in now.
// With keepSecrets, a reference to a secret stays one.
func (e *entry) resolve(n node, text string, keepSecrets bool) string {
	text = e.translate(n, strings.TrimSpace(text))
	for _, name := range target.Variables(text) {
		value, set := os.LookupEnv(name)
		switch secret := target.OwnKey(name) || redact.SecretName(name); {
		case secret && keepSecrets:
		case secret:
			e.fail(n, "${"+name+"} is a secret, and cannot be part of a path", `pass it in "env"`)
		case !set:
			e.fail(n, "${"+name+"} is not set", "export "+name+", or give a default as ${"+name+":-VALUE}")
		default:
			text = strings.ReplaceAll(text, "${"+name+"}", value)
		}
	}
	return text
}

// variableName turns words such as "api-key" or "apiKey" into API_KEY.
func variableName(words string) string {
	upper := strings.ToUpper(camelCase.ReplaceAllString(words, "${1}_$2"))
	name := strings.Trim(notInName.ReplaceAllString(upper, "_"), "_")
	if !identifier.MatchString(name) {
		return "MCP_" + name
	}
	return name
}
