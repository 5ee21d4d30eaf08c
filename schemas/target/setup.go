package target

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/proc"
)

// The placeholders for folders in a launch.
const (
	StateDirSlot  = "{state_dir}"  // made for each launch, and removed after it
	TargetDirSlot = "{target_dir}" // where the target file is
)

const (
	keptOutput  = 16 << 10 // bytes of what a setup prints
	shownOutput = 300      // characters of it
	outputGrace = 200 * time.Millisecond
)

// StartsInStateDir reports whether the server starts in its state folder, or below it.
func (f *File) StartsInStateDir() bool { return strings.HasPrefix(f.Cwd, StateDirSlot) }

// UsesStateDir reports whether the server is pointed at a folder of its own for each launch.
// A setup alone does not count: it may as well fill a database that all launches share.
func (f *File) UsesStateDir() bool { return f.Sandbox || f.namesStateDir() }

// LosesData reports whether the target, without the command line's grants, keeps its data only for one launch.
func (t *Target) LosesData() bool { return t.namesStateDir() || t.sandboxedByFile() }

func (t *Target) sandboxedByFile() bool { return t.Sandbox && t.doc.Has("sandbox") }

func (f *File) namesStateDir() bool {
	return f.Launch.UsesStateDir() || f.StartsInStateDir() || f.fixturesUseStateDir()
}

func (f *File) fixturesUseStateDir() bool {
	return f.Launched() && strings.Contains(fmt.Sprint(f.Fixtures), StateDirSlot)
}

// NewStateDir makes the folder for a launch, with a name that starts with prefix, and runs the target's setup in it.
// It returns the folder's real path, which is the one that a server will report, or "" if the launch needs none.
// The caller removes the folder, with [RemoveStateDir].
func (t *Target) NewStateDir(ctx context.Context, launch Launch, prefix string) (string, error) {
	if !launch.UsesStateDir() && !t.UsesStateDir() && len(t.Setup) == 0 {
		return "", nil
	}
	dir, err := os.MkdirTemp("", prefix)
	if err != nil {
		return "", fmt.Errorf("making a state folder: %w", err)
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	err = t.runSetup(ctx, launch.Env, dir)
	if err == nil {
		err = t.makeFoldersIn(dir)
	}
	if err != nil {
		RemoveStateDir(dir)
		return "", err
	}
	return dir, nil
}

func (t *Target) runSetup(ctx context.Context, env map[string]string, dir string) error {
	if len(t.Setup) == 0 {
		return nil
	}
	cmd, err := t.command(Launch{Command: t.Setup[0], Args: t.Setup[1:], Env: env}, t.slots(dir))
	output := &outputTail{}
	if err == nil {
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
		err = t.enclose(cmd, dir)
	}
	if err == nil {
		err = runGroup(ctx, cmd, t.Timeout())
	}
	if err == nil {
		return nil
	}
	// This is no schemas.Problem: a later launch may fail, when it is no longer true that nothing ran.
	message := fmt.Sprintf("setup failed, so the server was not started: %v%s%s", err, t.setupAdvice(), output.quote())
	return errors.New(t.Problem("setup", "", message).Error())
}

// runGroup runs a command within a time limit, and then ends whatever it has left running.
func runGroup(ctx context.Context, cmd *exec.Cmd, limit time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not end within %v (timeout_s)", limit))
	defer cancel()
	cmd.WaitDelay = outputGrace // a child may hold the output open
	proc.Tether(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	defer proc.Kill(cmd.Process)
	spare := context.AfterFunc(ctx, func() { proc.Kill(cmd.Process) })
	err := cmd.Wait()
	switch inTime := spare(); {
	case !inTime:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrWaitDelay):
		return nil
	}
	return err
}

// setupAdvice points out an argument that names a file beside the target file, where the setup does not run.
func (t *Target) setupAdvice() string {
	for _, arg := range t.Setup[1:] {
		info, err := os.Stat(filepath.Join(t.Folder, arg))
		if err == nil && info.Mode().IsRegular() {
			return fmt.Sprintf(`; it runs in the state folder, so write "%s/%s" for your file`, TargetDirSlot, arg)
		}
	}
	return ""
}

// An outputTail keeps the end of what a command prints.
type outputTail struct{ data []byte }

func (o *outputTail) Write(data []byte) (int, error) {
	o.data = append(o.data, data...)
	o.data = o.data[max(len(o.data)-keptOutput, 0):]
	return len(data), nil
}

// quote redacts before it cuts, so that no half of a secret is left.
func (o *outputTail) quote() string {
	text := []rune(redact.Line(string(o.data), keptOutput))
	if len(text) == 0 {
		return ""
	}
	return "; its output: " + string(text[max(len(text)-shownOutput, 0):])
}

// checkSetup records the mistakes in setup and cwd that can be seen in the file alone.
func (t *Target) checkSetup() {
	below, starts := strings.CutPrefix(filepath.ToSlash(t.Cwd)+"/", StateDirSlot+"/")
	staysInside := starts && filepath.IsLocal("./"+below)
	if strings.Contains(t.Cwd, StateDirSlot) && !staysInside {
		t.doc.Problemf("cwd", `write "{state_dir}", or a folder inside it, such as "{state_dir}/repo"`,
			"%s is not inside the state folder", t.Cwd)
	}
	switch {
	case t.Setup == nil:
	case !t.Launched():
		t.doc.Problemf("setup", "run the command yourself before droptest, and remove `setup`",
			"setup runs before each launch, and droptest does not launch a %s target", t.Transport)
	case len(t.Setup) == 0 || t.Setup[0] == "":
		t.doc.Problemf("setup", `give a program and its arguments, such as [git, init, -q]`, "setup names no program")
	}
}

// checkCommand is checkEnvironment for a command that a field gives as a list.
func (t *Target) checkCommand(field string, words []string) {
	if len(words) == 0 {
		return
	}
	t.checkArgs(field, words)
	if _, err := t.program(words[0]); err != nil && strings.Contains(words[0], " ") {
		t.doc.Problemf(field+".0", `give each word as an item of its own, or use a shell: [sh, -c, "COMMAND"]`,
			"cannot find the program %q", words[0])
		return
	}
	t.checkProgram(field+".0", words[0])
}
