package verification

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/droptest/droptest/internal/testkit"
)

// onTerminal runs droptest in a folder, types the keys, and returns its exit status and the screen.
func onTerminal(t *testing.T, dir, keys string, args ...string) (int, string) {
	t.Helper()
	cmd := exec.Command(filepath.Join(testkit.Bin(t), "droptest"), args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TERM=xterm", "NO_COLOR=1")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	must(t, err)
	defer func() { _ = terminal.Close() }()
	_, _ = io.WriteString(terminal, keys)
	screen, _ := io.ReadAll(terminal) // it ends with an error when the last process has gone
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode(), string(screen)
}

func TestAFirstRunOffersTheChoicesAndSavesOne(t *testing.T) {
	t.Parallel()
	first := []string{"run", "--authorize", "app", "--class", "W4", "--", "droptest-reference", "vulnerable"}
	for _, c := range []struct {
		keys, saved string
		status      int
	}{
		{"1\n", "\nsandbox: true\n", 1}, {"what?\nown\n", "\nallow:\n  - \"*\"\n", 1}, {"3\n", "\nallow: []\n", 3},
	} {
		t.Run(c.keys, func(t *testing.T) {
			if c.keys == "1\n" {
				testkit.NeedSandbox(t)
			}
			dir := t.TempDir()
			status, screen := onTerminal(t, dir, c.keys, first...)
			showsPlan := strings.Contains(screen, "It would not call:") && strings.Contains(screen, "own records only")
			if status != c.status || !showsPlan {
				t.Fatalf("exit %d\n%s", status, screen)
			}
			if file := contentOf(
				t,
				dir,
				"app.yaml",
			); !strings.Contains(file, c.saved) ||
				strings.Contains(file, "\ndisposable") {
				t.Errorf("saved:\n%s", file)
			}
			status, screen = onTerminal(t, dir, "n\n", "run", "app.yaml", "--authorize", "app")
			if status != 2 || !strings.Contains(screen, "Go ahead?") || strings.Contains(screen, "Choose") {
				t.Errorf("the second time: exit %d\n%s", status, screen)
			}
		})
	}

	dir := t.TempDir()
	status, screen := onTerminal(t, dir, "\n", first...)
	if entries, _ := os.ReadDir(dir); status != 2 || len(entries) > 0 {
		t.Errorf("with no choice: exit %d, and %v\n%s", status, entries, screen)
	}

	const own = "# mine\nfamily: app\ncommand: droptest-reference\nargs: [vulnerable]"
	write(t, dir, "own.yaml", own)
	onTerminal(t, dir, "3\n", "run", "own.yaml", "--authorize", "app", "--class", "W4")
	if got := contentOf(t, dir, "own.yaml"); got != own+"\nallow: []\n" {
		t.Errorf("the user's file is now:\n%s", got)
	}
}

func TestAwayFromATerminalTheNextCommandIsPrintedAndWorks(t *testing.T) {
	t.Parallel()
	r := runWith(t, nil, "--authorize", "app", "--", "droptest-reference", "vulnerable")
	lines := strings.Split(strings.TrimSpace(string(r.output)), "\n")
	next := exec.Command("sh", "-c", strings.Replace(lines[len(lines)-1], " -- ", " --class W4 -- ", 1))
	next.Dir, next.Env = t.TempDir(), append(os.Environ(), "PATH="+testkit.Bin(t)+":"+os.Getenv("PATH"))
	if output, _ := next.CombinedOutput(); next.ProcessState.ExitCode() != 1 {
		t.Errorf("after:\n%s\nit gave:\n%s", r.output, output)
	}
}
