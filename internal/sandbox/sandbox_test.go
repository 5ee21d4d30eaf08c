package sandbox_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/droptest/droptest/internal/sandbox"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

// lay makes a home folder with the files. A text that starts with "->" makes a link.
func lay(t *testing.T, files map[string]string) (home string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the sandbox is for Linux")
	}
	home = t.TempDir()
	t.Setenv("HOME", home)
	for name, text := range files {
		path := filepath.Join(home, name)
		err := schemas.WriteFile(path, []byte(strings.ReplaceAll(text, "~", home)))
		if to, isLink := strings.CutPrefix(text, "->"); isLink && os.Remove(path) == nil {
			err = os.Symlink(strings.ReplaceAll(to, "~", home), path)
		} else if err == nil {
			err = os.Chmod(path, 0o755)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestOnlyTheProgramIsShown(t *testing.T) {
	const script = "#!/bin/sh\n"
	home := lay(t, map[string]string{
		".cargo/bin/server": script, ".cargo/credentials.toml": "",
		".local/bin/tool": "->~/.local/share/tool/bin/tool", ".local/share/keyrings/login": "",
		".local/share/tool/bin/tool": script, ".local/share/tool/pyvenv.cfg": "",
		"downloads/server.py": "", "downloads/helper.py": "", "downloads/tax.pdf": "", "downloads/photos/a.png": "",
		"app/package.json": "", "app/dist/main.js": "", "notes.db": "",
		"stranger/main.js": "->~/.ssh/key", "stranger/node_modules": "->~/.ssh", "stranger/run.sh": "#!~/.ssh/key\n",
		".ssh/key": "", "bin/own": script, "conf/keys": "", "work/requirements.txt": "", "work/a/s.py": "",
		"env/bin/serve": script, "env/pyvenv.cfg": "", "edited/pyproject.toml": "",
		"env/lib/python3/site-packages/a.dist-info/direct_url.json": `{"url": "file://~/edited"}`,
	})
	for line, want := range map[string]string{
		"~/.cargo/bin/server --db ~/notes.db ~/downloads": ".cargo/bin/server",
		"~/.local/bin/tool":                   ".local/share/tool",
		"/bin/sh ~/downloads/server.py":       "downloads/helper.py downloads/server.py",
		"/bin/sh app/dist/main.js":            "app",
		"/bin/sh stranger/main.js":            "",
		"~/bin/own":                           "bin/own",
		"/bin/sh work/a/s.py":                 "work/a/s.py",
		"~/env/bin/serve":                     "edited env",
		"~/stranger/run.sh":                   "stranger/run.sh",
		"/bin/sh --directory ~/downloads run": "",
	} {
		words := strings.Fields(strings.ReplaceAll(line, "~", home))
		var got []string
		cmd := &exec.Cmd{Path: words[0], Args: words, Dir: home, Env: []string{"CLASSPATH=.ssh"}}
		for _, path := range (sandbox.Box{Work: home}).Shown(cmd) {
			if below, inHome := strings.CutPrefix(path, home); inHome {
				got = append(got, strings.TrimPrefix(below, "/"))
			}
		}
		if strings.Join(got, " ") != want || slices.Contains(got, "") {
			t.Errorf("%s: shows %q, want %q", line, got, want)
		}
	}
}

func TestWritesOutlastARestartAndNeverReachTheUsersFolders(t *testing.T) {
	testkit.NeedSandbox(t)
	home := lay(t, map[string]string{"app/data/old.txt": "old\n", "app/.droptest/run": "", "notes/private.txt": ""})
	box := sandbox.Box{State: t.TempDir(), Work: filepath.Join(home, "app")}
	began := time.Now().Add(-time.Second)
	shell := func(script string) string {
		cmd := exec.Command("/bin/sh", "-ec", script, "sh", filepath.Join(home, "notes"))
		cmd.Dir, cmd.Env = box.Work, []string{"HOME=" + home, "PATH=/usr/bin:/bin", "LD_DEBUG_OUTPUT=" + home + "/outside"}
		if err := box.Enclose(cmd); err != nil {
			t.Fatal(err)
		}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return strings.Join(strings.Fields(string(output)), " ")
	}
	shell(`echo one >> data/old.txt; echo two > "$1/new.txt"; echo three > ~/own; mkdir ~/locked; chmod 0 ~/locked`)
	got := shell(`cat data/old.txt "$1"/* ~/own; ls -A . "$1" | grep -v :; grep CapEff /proc/self/status`)
	if want := "old one two three data new.txt CapEff: 0000000000000000"; got != want {
		t.Errorf("after a restart it sees %q, want %q", got, want)
	}
	old, _ := os.ReadFile(filepath.Join(home, "app/data/old.txt"))
	if _, err := os.Stat(filepath.Join(home, "notes/new.txt")); err == nil || string(old) != "old\n" {
		t.Error("a write has reached the user's folders")
	}
	written := ""
	for _, content := range sandbox.Written(box.State, began) {
		written += content
	}
	if !strings.Contains(written, "two") || !strings.Contains(written, "three") {
		t.Errorf("its files are seen as %q", written)
	}
	sandbox.Remove(box.State)
	if left, _ := filepath.Glob(box.State + "*"); left != nil {
		t.Errorf("%v is left", left)
	}
}

func TestALaunchersArgumentsAreToldFromTheServers(t *testing.T) {
	dir := lay(t, map[string]string{"node_modules/.bin/tsx": ""})
	for line, want := range map[string]string{
		"npx -y @acme/server@1.2 --port 3":        "@acme/server@1.2 | --port 3",
		"npx --yes --package=a -p b serve -y":     "a b | -y",
		"uvx --python 3.12 --with x server==1 -v": "server==1 | -v",
		"uvx --from kit[mcp] kit-serve run":       "kit[mcp] | run",
		"npx tsx server.ts":                       "",
		"npx --version":                           "",
		"node server.js":                          "",
	} {
		words, got := strings.Fields(line), ""
		if d := sandbox.DownloadOf(words[0], words[1:], dir); d != nil {
			got = strings.Join(d.Packages, " ") + " | " + strings.Join(d.Args, " ")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
