package target

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/proc"
)

var (
	variable = lazy.Regexp(`\$\{([A-Za-z_]\w*)\}`)
	ownKey   = lazy.Regexp(`(?i)^(DROPTEST_(API_KEY|NATS).*|` +
		`(OPENAI|ANTHROPIC|GEMINI|GOOGLE|AZURE_OPENAI|AZURE)_API_KEY)$`)
	word = lazy.Regexp(`^[a-z_-]*$`)

	// What a child inherits: where programs, temporary files and certificate authorities are, and the locale.
	inherited = lazy.Regexp(`(?i)^(PATH|HOME|TMPDIR|TEMP|TMP|LANG|LANGUAGE|LC_\w+|TZ|` + proc.Mark + `|` +
		`SSL_CERT_FILE|SSL_CERT_DIR|NODE_EXTRA_CA_CERTS|REQUESTS_CA_BUNDLE|` +
		`SYSTEMROOT|SYSTEMDRIVE|COMSPEC|PATHEXT|USERPROFILE|APPDATA|LOCALAPPDATA|PROGRAMFILES)=`)
)

// Expand replaces each ${VAR} in s with its value. [Ref.Open] has checked that they are set.
func Expand(s string) string {
	return variable.ReplaceAllStringFunc(s, func(ref string) string {
		if name := ref[2 : len(ref)-1]; !ownKey.MatchString(name) {
			return os.Getenv(name)
		}
		return ""
	})
}

// Variables lists the names of the ${VAR} references in s.
func Variables(s string) (names []string) {
	for _, ref := range variable.FindAllStringSubmatch(s, -1) {
		names = append(names, ref[1])
	}
	return names
}

// OwnKey reports whether a variable is one of droptest's own keys, to which no target may refer.
func OwnKey(name string) bool { return ownKey.MatchString(name) }

// checkEnvironment records what this machine lacks to start the target, and tells the redactor its secrets.
func (t *Target) checkEnvironment() {
	if t.IsSet() {
		for _, member := range t.Members() {
			member.checkEnvironment()
		}
		return
	}
	if entry, configured := t.Whole().entries[t.Ref.Server]; configured {
		if entry.Err != nil {
			return
		}
		entry.Draft.revealIn(t)
	}
	t.checkValues("env", t.Env)
	for _, secret := range t.Secrets() {
		redact.Add(secret)
	}
	t.checkSandboxFolders()
	t.checkExposure()
	t.checkSwitches()
	t.checkChannels()
	t.checkValues("headers", t.Headers)
	for name, value := range t.Fixtures {
		t.checkValues("fixtures", map[string]string{name: fmt.Sprint(value)}) // variables expand at any depth
	}
	if t.Request != nil {
		t.checkValues("request.headers", t.Request.Headers)
		HideSecretsIn(t.Request.URL)
	}
	HideSecretsIn(t.URL)
	t.checkArgs("args", t.Args)
	t.checkCommand("setup", t.Setup)
	t.checkCommand("observe", t.Observe)
	if variable.MatchString(t.URL) {
		t.doc.Problemf("url",
			"send a secret in `headers`; if the server takes it only in the url, "+
				"write it into a copy of this file that you do not commit", "${VAR} is not expanded in url")
	}
	if t.OAuth != nil {
		t.checkOAuthEnvironment()
	}
	if t.Transport == Stdio && t.set == nil { // one server that cannot start is a gap, and the others go on
		t.checkProgram("command", t.Command)
	}
}

// checkArgs tells the redactor of the secrets in a command line, and refuses a variable that nothing would expand.
func (t *Target) checkArgs(field string, args []string) {
	for i, clean := range redact.Args(args) {
		switch flag, value, _ := strings.Cut(args[i], "="); {
		case clean == redact.Mask:
			redact.Add(args[i])
		case strings.HasPrefix(flag, "-") && strings.Contains(value, "://"):
			HideSecretsIn(value)
		case strings.Contains(args[i], "://"):
			HideSecretsIn(args[i])
		default:
			hideNamed(flag, value)
		}
		if variable.MatchString(args[i]) && !slices.Contains(args, "-c") {
			t.doc.Problemf(fmt.Sprint(field, ".", i), "pass the value through `env`: other users can read a command line",
				"${VAR} is not expanded in %s", field)
		}
	}
}

// hideNamed spares paths and plain words, as in postgres:postgres@localhost, which also occur in tool names.
func hideNamed(name, value string) {
	if redact.SecretName(name) && len(value) >= 8 && !filepath.IsAbs(value) && !word.MatchString(value) {
		redact.Add(value)
	}
}

func (t *Target) checkProgram(field, command string) {
	if _, err := t.program(command); err != nil {
		hint := "install it, or give its path; a relative path starts in " + t.Dir
		if strings.Contains(command, " ") {
			hint = "give only the program as the command, and the rest in `args`"
		}
		t.doc.Problemf(field, hint, "cannot find the program %q", command)
	}
}

func (t *Target) checkValues(field string, values map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		secret := redact.SecretName(key)
		t.checkSet(field+"."+key, values[key])
		HideSecretsIn(Expand(values[key]))
		for _, name := range Variables(values[key]) {
			value := os.Getenv(name)
			// Paths and plain words are spared: they also occur in tool names and in droptest's own records.
			unusual := len(value) >= 8 && !filepath.IsAbs(value) && !word.MatchString(value)
			if secret || redact.SecretName(name) || unusual {
				redact.Add(value)
			}
		}
		if value := Expand(values[key]); secret && len(value) >= 6 && !filepath.IsAbs(value) {
			redact.Add(value)
		}
	}
}

// checkSet records the variables in text that are unset, or not for a target to have.
func (t *Target) checkSet(field, text string) {
	for _, name := range Variables(text) {
		if _, set := os.LookupEnv(name); OwnKey(name) {
			whose := "target"
			if strings.HasPrefix(field, "agent.") {
				whose = "agent"
			}
			t.doc.Problemf(field,
				fmt.Sprintf("export the %s's own key under another name, and refer to that, as in ${%s_KEY}", whose,
					strings.ToUpper(whose)),
				"%s is droptest's own key, which no %s may have", name, whose)
		} else if !set && !t.Sandbox { // there it gets a stand-in
			t.doc.Problemf(field, "export "+name+" before the run", "${%s} is not set", name)
		}
	}
}

func (t *Target) program(command string) (string, error) {
	command = strings.ReplaceAll(command, TargetDirSlot, t.Folder)
	if strings.ContainsAny(command, `/\`) {
		return exec.LookPath(Locate(command, t.Dir))
	}
	if strings.HasPrefix(command, "droptest") {
		if path, err := proc.Sibling(command); err == nil {
			return path, nil
		}
	}
	return exec.LookPath(command)
}

// Cmd returns the command for a launch, with {state_dir} filled in and nothing of droptest's own environment
// but a short list of variables. If the target has a sandbox, it runs in there.
func (t *Target) Cmd(launch Launch, stateDir string) (*exec.Cmd, error) {
	slots := t.slots(stateDir)
	cmd, err := t.command(launch, slots)
	if err != nil {
		return nil, err
	}
	if t.StartsInStateDir() {
		cmd.Dir = slots.fill(t.Cwd, verbatim)
	}
	return cmd, t.enclose(cmd, stateDir)
}

// Program returns the path of the program that starts the server.
func (t *Target) Program() (string, error) { return t.program(t.Command) }

func (t *Target) slots(stateDir string) Slots {
	return Slots{StateDirSlot: stateDir, TargetDirSlot: t.Folder, "{scope}": t.Scope}
}

func (t *Target) command(launch Launch, slots Slots) (*exec.Cmd, error) {
	path, err := t.program(launch.Command)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path)
	for _, arg := range launch.Args {
		cmd.Args = append(cmd.Args, slots.fill(arg, verbatim))
	}
	cmd.Dir, cmd.Env = t.Dir, []string{} // a nil Env would inherit everything
	for _, entry := range os.Environ() {
		if inherited.MatchString(entry) {
			cmd.Env = append(cmd.Env, entry)
		}
	}
	for key, value := range launch.Env {
		cmd.Env = append(cmd.Env, key+"="+slots.fill(t.Expand(value), verbatim))
	}
	return cmd, nil
}

// UsesStateDir reports whether the launch asks for an empty folder.
func (l Launch) UsesStateDir() bool { return holds(StateDirSlot, l.Env, l.Args...) }
