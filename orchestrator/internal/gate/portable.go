package gate

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

var (
	absolutePath = lazy.Regexp(`(^|[\s=:,"'])((?:/|[A-Za-z]:\\)[^\s:,"']+)`)
	switchField  = lazy.Regexp(`^(control_env|controls)\.`)
	pathField    = lazy.Regexp(`^(command|args|env|setup|fixtures|vulnerable_launch|control_env|controls)\b`)
)

// A mover rewrites a target for its new place in the repository.
type mover struct {
	t        *target.Target
	root     string
	dir      string // where the file will be
	start    string // where the server will start, or dir if that is its state folder
	problems []error
}

// portable returns the target, with the command line's grants, as a file in dir that works from any clone of root.
// It refuses a secret or a path of this machine, since it cannot know what should stand in their place.
func portable(t *target.Target, root, dir string) (f target.File, err error) {
	if t.IsSet() {
		return portableSet(t, root, dir)
	}
	m := mover{t: t, root: root, dir: dir, start: root}
	if inside(root, t.Dir) {
		m.start = t.Dir
	}
	f = t.File
	f.Disposable = f.Disposable && !f.Sandbox // that must not stay behind if the sandbox is taken out
	f.Schema, f.SystemPromptFile, f.Cwd, f.Learned = target.Schema, "", "", ""
	f.Allow = slices.Compact(slices.Sorted(slices.Values(f.Allow)))
	if t.StartsInStateDir() {
		f.Cwd, m.start = t.Cwd, dir
	} else if f.Launched() {
		f.Cwd = relative(dir, m.start)
	}
	var tree any
	text, err := json.Marshal(f)
	if err == nil {
		err = schemas.Unmarshal(text, &tree)
	}
	if err == nil {
		m.moveAll(tree)
		text, err = json.Marshal(tree)
	}
	var moved target.File
	if err == nil {
		err = schemas.Unmarshal(text, &moved)
	}
	return moved, errors.Join(append(m.problems, err)...)
}

// portableSet moves each of several servers as if it were alone, and then the fields that stand beside them.
func portableSet(t *target.Target, root, dir string) (target.File, error) {
	written, rest := t.Written(), t.Alone(target.Server{})
	rest.File = written
	rest.Servers = nil
	f, err := portable(rest, root, dir)
	f.Servers = map[string]target.Server{}
	for _, name := range slices.Sorted(maps.Keys(written.Servers)) {
		moved, refusal := portable(t.Member(name).Alone(written.Servers[name]), root, dir)
		f.Servers[name], err = moved.AsServer(), errors.Join(err, refusal)
	}
	return f, err
}

// moveAll visits every string of the file, so that a field added later is checked too.
func (m *mover) moveAll(tree any) {
	jsontree.Walk(tree, func(path jsontree.Path, node any) bool {
		field := func(step string) string { return strings.Join(append(path, step), ".") }
		object, list := jsontree.Object(node), jsontree.List(node)
		for _, key := range slices.Sorted(maps.Keys(object)) {
			object[key] = m.moveValue(field(key), object[key])
		}
		for i := range list {
			list[i] = m.moveValue(field(strconv.Itoa(i)), list[i])
		}
		return true
	})
}

func (m *mover) moveValue(field string, value any) any {
	text, isText := value.(string)
	switch {
	case !isText:
	// A switch's value is hidden from logs as a precaution, and is a secret only if it looks like one.
	case switchField.MatchString(field) && !redact.Shaped(text) && !redact.SecretName(field):
		return m.move(field, text)
	case redact.Text(text) != text:
		m.refuse(field, "holds what may be a secret",
			"use a target file, and write it as ${VAR} in `env`, `headers` or the switch")
	case pathField.MatchString(field):
		return m.move(field, text)
	}
	return value
}

// move returns text with its paths as they are seen from where the server will start.
func (m *mover) move(field, text string) string {
	if strings.Contains(text, target.TargetDirSlot) {
		text = strings.ReplaceAll(text, target.TargetDirSlot, m.fromFile(field, m.t.Folder))
	}
	program := isProgram(field)
	if program && !inside(m.root, text) && onPath(text) {
		return filepath.Base(text)
	}
	looksUp := program && !strings.ContainsAny(text, `/\`) // in PATH
	here := filepath.Join(m.t.Dir, text)
	staysRight := m.start == m.t.Dir && inside(m.root, here)
	if !looksUp && !staysRight && !m.inStateDir(field) && m.isRelativePath(text) {
		return m.place(field, here)
	}
	if inside(m.root, text) { // whole, as it may hold spaces
		return m.place(field, text)
	}
	return absolutePath.ReplaceAllStringFunc(text, func(match string) string {
		parts := absolutePath.FindStringSubmatch(match)
		return parts[1] + m.place(field, parts[2])
	})
}

func isProgram(field string) bool {
	return field == "command" || field == "vulnerable_launch.command" || field == "setup.0"
}

// inStateDir reports whether a relative path in this field starts in the state folder.
func (m *mover) inStateDir(field string) bool {
	startsThere := m.t.StartsInStateDir() || strings.HasPrefix(field, "setup.")
	return startsThere && !isProgram(field)
}

// fromFile returns a path in a form that holds wherever a process starts.
func (m *mover) fromFile(field, to string) string {
	if !inside(m.root, to) {
		m.refuse(field, "holds a path outside the repository", "move the file that it names into the repository")
	}
	return strings.TrimSuffix(target.TargetDirSlot+"/"+relative(m.dir, to), "/.")
}

// onPath reports whether a program is the one that its bare name finds.
func onPath(program string) bool {
	found, err := exec.LookPath(filepath.Base(program))
	if err != nil {
		return false
	}
	linked := filepath.IsAbs(program) && cli.SameFile(found, program)
	return found == program || linked
}

// isRelativePath reports whether text names something that is there, from the target's folder.
func (m *mover) isRelativePath(text string) bool {
	_, err := os.Stat(filepath.Join(m.t.Dir, text))
	return err == nil && text != "" && !filepath.IsAbs(text) && !m.t.Ref.IsReference()
}

func (m *mover) place(field, path string) string {
	sharedWithSetup := m.t.Setup != nil && strings.HasPrefix(field, "env.")
	switch {
	case !inside(m.root, path):
	case m.inStateDir(field), sharedWithSetup:
		return m.fromFile(field, path)
	default:
		return "./" + relative(m.start, path)
	}
	// Text such as /mcp only looks like a path: its first part names nothing here.
	top, _, _ := strings.Cut(strings.TrimLeft(filepath.ToSlash(path), "/"), "/")
	_, err := os.Stat("/" + top)
	isPath := err == nil || filepath.VolumeName(path) != ""
	if isPath && top != "" && path != os.DevNull {
		m.refuse(field, "holds a path outside the repository",
			"use a path inside it, a program on PATH, {state_dir} for data, or ${VAR} in `env`")
	}
	return path
}

func (m *mover) refuse(field, what, hint string) {
	m.problems = append(m.problems, m.t.Problem(field, hint, field+" "+what+", which the gate will not commit"))
}

func inside(root, path string) bool {
	rel, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(rel)
}

// relative takes two paths inside the repository, between which there always is a way.
func relative(from, to string) string {
	rel, _ := filepath.Rel(from, to)
	return filepath.ToSlash(rel)
}
