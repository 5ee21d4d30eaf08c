package sandbox

import (
	"bufio"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	scriptEndings = strings.Fields(".py .pyz .js .mjs .cjs .ts .mts .cts .rb .php .pl .lua .sh .jar .dll")
	manifests     = strings.Fields(
		"package.json pyproject.toml setup.py deno.json Gemfile composer.json",
	)
	projectFlags = strings.Fields("--directory --project --prefix --cwd")
	searchPaths  = strings.Fields("PYTHONPATH NODE_PATH LD_LIBRARY_PATH CLASSPATH")
)

const (
	packages = "node_modules"
	// maxInterpreters bounds a chain of scripts, each of which names the next in its first line.
	maxInterpreters = 4
)

// showPrograms shows the command's program, and each program or script that its arguments name. Any other file there
// is the user's data.
func (v *view) showPrograms(cmd *exec.Cmd) {
	if cmd.Path == "" {
		return
	}
	v.showProgram(cmd.Path, maxInterpreters)
	for i, arg := range cmd.Args[1:] {
		if slices.Contains(projectFlags, cmd.Args[i]) && holdsAny(from(cmd.Dir, arg), manifests...) {
			v.showProject(from(cmd.Dir, arg))
		}
		for _, word := range append(strings.Fields(arg), arg) { // it may be a line for a shell
			v.showNamed(word, cmd.Dir)
		}
	}
	for _, entry := range cmd.Env {
		if name, value, _ := strings.Cut(entry, "="); slices.Contains(searchPaths, name) {
			for _, folder := range filepath.SplitList(value) {
				v.showCode(from(cmd.Dir, folder))
			}
		}
	}
	// Programs start each other by name, and a version manager may stand between.
	for _, runtime := range []string{"node", "python3"} {
		if slices.ContainsFunc(v.shown, func(path string) bool { return holdsAny(path, runtimeSigns[runtime]...) }) {
			v.showNamed(runtime, cmd.Dir)
		}
	}
	if venv := from(cmd.Dir, ".venv"); holdsAny(venv, "pyvenv.cfg") {
		v.showProgram(filepath.Join(venv, "bin", "python"), maxInterpreters)
	}
}

var runtimeSigns = map[string][]string{"node": {"package.json", ".bin"}, "python3": {"pyproject.toml"}}

// showCode shows a folder in which a runtime is told to look for code.
func (v *view) showCode(folder string) {
	if !IsPrivate(folder) {
		v.show(folder)
	}
}

// showEditable shows the projects that are installed in a Python environment by their own folders.
func (v *view) showEditable(environment string) {
	records, _ := filepath.Glob(filepath.Join(environment, "lib", "*", "site-packages", "*.dist-info", "direct_url.json"))
	for _, record := range records {
		var origin struct{ URL string }
		data, _ := os.ReadFile(record) // without it, the import fails and says so
		_ = json.Unmarshal(data, &origin)
		if u, err := url.Parse(origin.URL); err == nil && u.Scheme == "file" && holdsAny(u.Path, manifests...) {
			v.copy(u.Path)
		}
	}
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// showNamed shows the script or program that a word names, if it names one.
func (v *view) showNamed(word, dir string) {
	path := from(dir, word)
	if script, err := filepath.EvalSymlinks(path); err == nil && isScript(script) {
		v.showScript(v.show(path))
	}
	if !strings.Contains(word, "/") {
		path = word
	}
	if program, err := exec.LookPath(path); err == nil && isProgram(program) {
		v.showProgram(program, maxInterpreters)
	}
}

func isScript(path string) bool {
	return slices.Contains(scriptEndings, filepath.Ext(path)) && !isFolder(path)
}

// isProgram looks inside, since some file systems mark every file as executable.
func isProgram(path string) bool {
	start := firstLine(path)
	return strings.HasPrefix(start, "\x7fELF") || strings.HasPrefix(start, "#!")
}

func firstLine(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	line, _, _ := bufio.NewReader(file).ReadLine()
	return string(line)
}

// showProgram shows a program with what it was installed with, and its interpreter.
func (v *view) showProgram(path string, interpreters int) {
	if interpreters == 0 || within(v.state, path) || !isProgram(path) {
		return
	}
	resolved := v.show(path)
	v.showInstallation(filepath.Dir(path))
	v.showInstallation(filepath.Dir(resolved))
	if isScript(resolved) || outermostPackages(resolved) != "" {
		v.showScript(resolved)
	}
	line, isInterpreted := strings.CutPrefix(firstLine(resolved), "#!")
	for word := range strings.FieldsSeq(line) {
		if program, err := exec.LookPath(word); isInterpreted && err == nil {
			v.showProgram(program, interpreters-1)
		}
	}
}

// showInstallation shows what belongs to the programs in a folder. Beside the bin of ~/.local or ~/.cargo lie
// the user's data and keys, so there it is only the libraries.
func (v *view) showInstallation(folder string) {
	prefix := filepath.Dir(folder)
	switch name := filepath.Base(folder); {
	case name == "shims" && holdsAny(prefix, "versions", "installs"), name == "bin" && holdsAny(prefix, "conda-meta"):
		v.show(prefix)
	case name == "bin" && holdsAny(prefix, "pyvenv.cfg"):
		v.show(prefix)
		v.showEditable(prefix)
		python := filepath.Join(folder, "python")
		if base, err := filepath.EvalSymlinks(python); err == nil && !within(prefix, base) && isProgram(base) {
			v.show(python)
			v.showInstallation(filepath.Dir(base))
		}
	case name == "bin" && !TooWide(prefix):
		for _, part := range []string{"lib", "lib64", "libexec", "conf"} {
			if info, err := os.Lstat(filepath.Join(prefix, part)); err == nil && info.IsDir() {
				v.show(filepath.Join(prefix, part))
			}
		}
	}
}

// showScript shows a script with its project. Beside one that has none, only code is shown.
func (v *view) showScript(script string) {
	if script == "" {
		return
	}
	folder := filepath.Dir(script)
	for project := folder; !TooWide(project); project = filepath.Dir(project) {
		isItsOwn := holdsAny(folder, "requirements.txt") || project == v.work
		isProject := isItsOwn || holdsAny(project, manifests...)
		if isProject && !IsPrivate(project) {
			v.showProject(project)
			v.copy(folder)
			return
		}
	}
	v.showPackagesFor(folder)
	entries, _ := os.ReadDir(folder) // it may show only the script
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		isModule := entry.Type().IsRegular() && filepath.Ext(path) == filepath.Ext(script)
		isPackage := entry.IsDir() && holdsAny(path, "__init__.py")
		isCode := isModule || isPackage
		if isCode && !TooWide(folder) {
			v.show(path)
		}
	}
}

func (v *view) showProject(folder string) {
	v.copy(folder)
	v.showPackagesFor(folder)
	if holdsAny(filepath.Join(folder, ".venv"), "pyvenv.cfg") {
		v.showProgram(filepath.Join(folder, ".venv", "bin", "python"), maxInterpreters)
	}
}

// showPackagesFor shows the folders in which Node.js looks for what the code in a folder imports.
func (v *view) showPackagesFor(folder string) {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if info, err := os.Lstat(filepath.Join(folder, packages)); err == nil && info.IsDir() {
			v.show(filepath.Join(folder, packages))
		}
	}
}

func outermostPackages(path string) string {
	if before, _, found := strings.Cut(path, "/"+packages+"/"); found {
		return filepath.Join(before, packages)
	}
	return ""
}

func holdsAny(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err == nil
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
