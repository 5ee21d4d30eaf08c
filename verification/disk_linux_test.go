package verification

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
)

// The server fills the disk at its second launch, when the run is under way.
const fillsTheDisk = `
cat >server.sh <<'END'
echo >>launches
[ "$(wc -l <launches)" != 2 ] || cat /dev/zero >disk/filler 2>/dev/null
exec testserver
END
run() { droptest run --authorize app --allow '*' --class W4 --out disk/run "$@" -- sh server.sh; echo "status $?"; }
run
rm disk/filler
run --resume`

func TestAFullDiskIsNamedAndTheRunCanBeResumed(t *testing.T) {
	t.Parallel()
	testkit.NeedSandbox(t) // for a small disk of its own
	dir := t.TempDir()
	cmd := exec.Command(
		"bwrap",
		"--dev-bind",
		"/",
		"/",
		"--size",
		"8000000",
		"--tmpfs",
		dir+"/disk",
		"sh",
		"-c",
		fillsTheDisk,
	)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+testkit.Bin(t)+":"+os.Getenv("PATH"))
	output, _ := cmd.CombinedOutput()
	stopped, resumed, _ := strings.Cut(string(output), "status 3\n")
	if !strings.Contains(stopped, "the disk is full") || strings.Contains(stopped, "defect") {
		t.Errorf("the run ended with:\n%s", output)
	}
	if !strings.HasSuffix(resumed, "status 1\n") || strings.Contains(resumed, "NOT TESTED") {
		t.Errorf("when resumed:\n%s", resumed)
	}
}
