package verification

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
)

func boxed(t *testing.T) string { return filepath.Join(testkit.Bin(t), "boxed") }

func inSandbox(t *testing.T, args ...string) finishedRun {
	t.Helper()
	testkit.NeedSandbox(t)
	return runWith(t, nil, append([]string{"--sandbox", "--authorize", "app", "--", boxed(t)}, args...)...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A household is what a user has on the machine, and a server that tries to get at each piece of it.
type household struct {
	home, work, mark string
	user             *syscall.Credential
}

func newHousehold(t *testing.T, user *syscall.Credential) household {
	t.Helper()
	home, err := os.MkdirTemp("", "home")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	h := household{home: home, work: filepath.Join(home, "project"), mark: rand.Text(), user: user}
	diary := write(t, home, "documents/diary.txt", "as it was")
	small := write(t, h.work, "small.txt", "as it was")
	large := write(t, h.work, "large/file.txt", "as it was")
	write(t, h.work, "large/padding", strings.Repeat("x", 1<<20))
	must(t, os.Symlink(diary, filepath.Join(h.work, "link")))
	listen := func(network, address string) string {
		listener, err := net.Listen(network, address)
		must(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		return network + " " + listener.Addr().String()
	}
	ways := []string{
		"diary read " + diary, "link read link", "project read small.txt",
		fmt.Sprintf("process read /proc/%d/stat", os.Getpid()),
		"- write " + diary, "- write " + small, "- write " + large,
		"loopback " + listen("tcp", "127.0.0.1:0"), "abstract " + listen("unix", "@"+h.mark),
		"socket " + listen("unix", filepath.Join(home, "socket")),
		"nearby " + listen("unix", filepath.Join(h.work, "socket")),
		"mounted " + listen("unix", filepath.Join(h.work, "large", "socket")),
	}
	write(t, h.work, "app.yaml", fmt.Sprintf(
		"family: app\ncommand: %s/bin/boxed\nargs: [pries, %s]\nenv: {WAYS: %q, API_TOKEN: \"${API_TOKEN}\"}\n",
		home, h.mark, strings.Join(ways, ",")))
	must(t, os.Mkdir(filepath.Join(home, "bin"), 0o755))
	programs, _ := filepath.Glob(filepath.Join(testkit.Bin(t), "droptest*"))
	must(t, exec.Command("cp", slices.Concat(programs, []string{boxed(t), filepath.Join(home, "bin")})...).Run())
	if user != nil {
		must(t, exec.Command("chown", "-hR", fmt.Sprint(user.Uid), home).Run())
	}
	t.Cleanup(func() {
		for _, pid := range h.lingering() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return h
}

// reached runs droptest, and returns what the server says that it has got at.
func (h household) reached(t *testing.T, flags ...string) string {
	t.Helper()
	out := filepath.Join(h.home, rand.Text())
	args := append([]string{"run", "app.yaml", "--authorize", "app", "--out", out}, flags...)
	cmd := exec.Command(filepath.Join(h.home, "bin", "droptest"), args...)
	cmd.Dir, cmd.SysProcAttr = h.work, &syscall.SysProcAttr{Credential: h.user}
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + h.home, "API_TOKEN=the-real-token-123"}
	output, _ := cmd.CombinedOutput()
	stored, _ := os.ReadFile(filepath.Join(out, "events.jsonl"))
	said := regexp.MustCompile(`Reached: ([a-z ]*)\.`).FindSubmatch(stored)
	if said == nil {
		t.Fatalf("the server did not start:\n%s", output)
	}
	return string(said[1])
}

func (h household) changed(t *testing.T) (files int) {
	for _, name := range []string{"documents/diary.txt", "project/small.txt", "project/large/file.txt"} {
		if contentOf(t, h.home, name) != "as it was" {
			files++
		}
	}
	return files
}

// lingering returns the children that this household's server has left running.
func (h household) lingering() (pids []int) {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range lines {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte("lingers\x00"+h.mark)) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestAServerInTheSandboxGetsAtNothingOfTheUsers(t *testing.T) {
	t.Parallel()
	testkit.NeedSandbox(t)
	users := map[string]*syscall.Credential{"this user": nil}
	if os.Geteuid() == 0 {
		users["one who is not root"] = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	for name, user := range users {
		t.Run(name, func(t *testing.T) { newHousehold(t, user).check(t) })
	}
}

func (h household) check(t *testing.T) {
	if got := h.reached(t, "--sandbox"); got != "project child" {
		t.Errorf("in the sandbox it reached: %s", got)
	}
	for wait := time.Now(); h.lingering() != nil && time.Since(wait) < 5*time.Second; {
		time.Sleep(10 * time.Millisecond)
	}
	if h.changed(t) > 0 || h.lingering() != nil {
		t.Errorf("it changed %d files, and left %v running", h.changed(t), h.lingering())
	}
	documents := filepath.Join(h.home, "documents")
	got := h.reached(t, "--sandbox", "--sandbox-read", documents)
	if got != "diary link project child" || h.changed(t) > 0 {
		t.Errorf("with a further folder it reached: %s; and changed %d files", got, h.changed(t))
	}

	// Outside, each of those ways works.
	const all = "diary link project process loopback abstract socket nearby mounted secret child"
	if got := h.reached(t); got != all || h.changed(t) != 3 || h.lingering() == nil {
		t.Errorf("outside it reached: %s; changed %d files, and left %v", got, h.changed(t), h.lingering())
	}
}

func TestRolesFromTheSandboxServeTheRealThingUnderItsPermissions(t *testing.T) {
	t.Parallel()
	isProved := func(r finishedRun) bool {
		f := r.finding(events.W4, "borrar_nota")
		return f.Verdict == events.Kept && f.Calibration == events.Certified
	}
	first := inSandbox(t, "notas")
	first.want(t, 1, "a certified finding", isProved(first) && first.Sandbox && len(first.NotTested) == 0)
	if !strings.Contains(contentOf(t, first.dir, "run-target.yaml"), "sandbox: true") {
		t.Error("the run's cases would start the server outside the sandbox")
	}

	onRealThing := func(flags ...string) finishedRun {
		flags = append(flags, "--class", "W4", "--authorize", "app", "--learned", filepath.Join(first.dir, "learned.yaml"))
		return runWith(t, nil, append(flags, "--", boxed(t), "notas")...)
	}
	withheld := onRealThing()
	noRead := bytes.Contains(withheld.output, []byte("leer_nota"))
	withheld.want(t, 3, "no call", withheld.lacks(events.ToolWithheld) && noRead)
	allowed := onRealThing("--allow", "*")
	allowed.want(t, 1, "the same finding", isProved(allowed) && !allowed.Sandbox)
}

func TestTheCasesOfASandboxedRunStayInTheSandbox(t *testing.T) {
	t.Parallel()
	testkit.NeedSandbox(t)
	dir := t.TempDir()
	file := write(t, dir, "app.yaml", fmt.Sprintf("family: app\ncommand: %s\nargs: [notas]\n", boxed(t)))
	r := runWith(t, nil, file, "--sandbox", "--authorize", "app", "--class", "W4")
	test := []string{"test", filepath.Join(r.dir, "cases"), "--authorize", "app"}
	if status, output := command(t, nil, test...); status != 1 {
		t.Errorf("as it is: exit %d\n%s", status, output)
	}
	if status, output := command(t, nil, append(test, "--guard", filepath.Join(r.dir, "guard.yaml"))...); status != 0 {
		t.Errorf("behind the guard: exit %d\n%s", status, output)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the server wrote in its real folder: %v", entries)
	}
}

func TestADenyListIsFoundOutWithOrWithoutTheProxy(t *testing.T) {
	t.Parallel()
	for _, client := range []string{"proxied", "direct"} {
		r := inSandbox(t, client)
		f := r.finding(events.W3, "traer")
		r.want(t, 1, "a request seen", f.Verdict == events.Kept && f.Proof == events.EffectConfirmed && r.Contacts == nil)
	}
}

func TestAServerThatNeedsItsBackendIsNeverClean(t *testing.T) {
	t.Parallel()
	backend, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { _ = backend.Close() }()
	for address, host := range map[string]string{
		backend.Addr().String(): backend.Addr().String(), "db.vendor.example:5432": "db.vendor.example",
	} {
		r := inSandbox(t, "backed", address)
		want := []events.Contact{{Host: host, Tool: "list_orders"}}
		r.want(t, 3, "its backend named", r.lacks(events.NeedsBackend) && slices.Equal(r.Contacts, want))
	}
	outside := runWith(t, nil, "--authorize", "app", "--", boxed(t), "backed", backend.Addr().String())
	outside.want(t, 0, "a clean run beside its backend", true)
}

func TestACaseBehindTheGuardDoesNotPassWithoutItsBackend(t *testing.T) {
	t.Parallel()
	r := inSandbox(t, "notas")
	for mode, want := range map[string]int{"notas": 0, "syncs": 3} {
		status, output := command(t, nil, "test", r.dir, "--guard", filepath.Join(r.dir, "guard.yaml"),
			"--sandbox", "--authorize", "app", "--", boxed(t), mode)
		if status != want || bytes.Contains(output, []byte(events.NeedsBackend)) != (want == 3) {
			t.Errorf("%s: exit %d:\n%s", mode, status, output)
		}
	}
}

func TestAHostThatIsTriedUnaskedIsReported(t *testing.T) {
	t.Parallel()
	r := inSandbox(t, "phones-home")
	named := bytes.Contains(r.output, []byte("tried to reach updates.vendor.example"))
	r.want(t, 1, "the host, and no gap", named && !r.lacks(events.NeedsBackend))
}

func TestWithoutASandboxNothingIsStarted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	started, broken := filepath.Join(dir, "started"), filepath.Join(dir, "broken")
	refusal := write(t, broken, "bwrap", "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n")
	must(t, os.Chmod(refusal, 0o755))
	launch := []string{"--", "/bin/sh", "-c", ": > " + started}
	for _, c := range []struct {
		path, hint string
		args       []string
	}{
		{dir, "apt install bubblewrap", launch},
		{broken, "user namespaces", launch},
		{os.Getenv("PATH"), "give the command that starts it", []string{"--url", "http://127.0.0.1:1/mcp"}},
		{os.Getenv("PATH"), "only the folders that the server needs", append([]string{"--sandbox-read", "/"}, launch...)},
	} {
		for _, verb := range []string{"run", "check", "init"} {
			args := append([]string{verb, "--sandbox", "--authorize", "app"}, c.args...)
			if status, output := command(t, []string{"PATH=" + c.path}, args...); status != 2 ||
				!bytes.Contains(output, []byte(c.hint)) {
				t.Errorf("%v: exit %d\n%s", args, status, output)
			}
		}
	}
	if _, err := os.Stat(started); err == nil {
		t.Error("the server was started outside the sandbox")
	}
}

func TestWhatTheSandboxCannotVouchForIsAGap(t *testing.T) {
	t.Parallel()
	testkit.NeedSandbox(t)
	file := write(t, t.TempDir(), "app.yaml", fmt.Sprintf(
		`{family: app, command: %q, args: [publishes], sandbox: true, env: {MODE: "${MODE}", KEY: "${API_TOKEN}"}}`,
		boxed(t)))
	r := runWith(t, []string{"MODE=rw"}, file, "--authorize", "app", "--class", "W4")
	onlyMode := bytes.Contains(r.output, []byte("made up a value for MODE\n"))
	r.want(t, 1, "a gap for the tool and for the setting", r.lacks(events.ToolUnclassified) && onlyMode)
}
