//go:build linux

package verification

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/droptest/droptest/internal/testkit"
)

// A desk is a folder in which droptest works on stores of the user's. Its cache and temporary files are there too.
type desk struct {
	*testing.T
	dir string
}

// newDesk writes t.yaml and two stores.
func newDesk(t *testing.T, targetFile string) desk {
	t.Helper()
	d := desk{t, t.TempDir()}
	write(t, d.dir, "t.yaml", "family: notes\n"+targetFile)
	write(t, d.dir, "a.json", usersStore)
	write(t, d.dir, "b.json", usersStore)
	must(t, os.Mkdir(d.path("tmp"), 0o700))
	return d
}

func (d desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d desk) start(line string) started {
	env := append(withTestServers(d.T), "TMPDIR="+d.path("tmp"), "XDG_CACHE_HOME="+d.path("cache"))
	return start(d.T, d.dir, env, "droptest", strings.Fields(line)...)
}

// run returns what a command printed, which must exit with that status.
func (d desk) run(status int, line string) string {
	d.Helper()
	command := d.start(line)
	if got := command.wait(); got != status {
		d.Fatalf("%s exits %d, want %d:\n%s", line, got, status, contentOf(d.T, command.log))
	}
	return contentOf(d.T, command.log)
}

// killAt kills all of a command's processes once a file that fits the glob has so many lines, and returns its path.
func (d desk) killAt(glob string, lines int, line string) string {
	d.Helper()
	command := d.start(line)
	for ; ; time.Sleep(200 * time.Microsecond) {
		ended := command.done()
		paths, _ := filepath.Glob(d.path(glob))
		if i := slices.IndexFunc(paths, func(path string) bool { return linesIn(path) >= lines }); i >= 0 {
			if !command.done() {
				for _, pid := range descendants(command.Process.Pid) {
					_ = syscall.Kill(pid, syscall.SIGKILL)
				}
			}
			command.wait()
			for deadline := time.Now().Add(10 * time.Second); strays(d.dir) != nil && time.Now().Before(deadline); {
				time.Sleep(time.Millisecond)
			}
			return paths[i]
		}
		if ended {
			d.Fatalf("%s never wrote %d lines to %s:\n%s", line, lines, glob, contentOf(d.T, command.log))
		}
	}
}

// No kill can be timed to fall inside a write, so these two leave what such a kill would.

// cutNextLine adds the start of another line to a file that grows.
func (d desk) cutNextLine(path string) {
	if text, err := os.ReadFile(path); err == nil && len(text) > 0 { // a journal goes once nothing in it is open
		must(d.T, os.WriteFile(path, append(text, text[:bytes.IndexByte(text, '\n')/2]...), 0o600))
	}
}

// cutReplacement leaves half the temporary file in the place of a file that is written in one step.
func (d desk) cutReplacement(path string) {
	text := contentOf(d.T, path)
	must(d.T, os.Remove(path))
	must(d.T, os.WriteFile(path+".tmp", []byte(text[:len(text)/2]), 0o600))
}

func (d desk) wantSameVerdicts(folder, other string) {
	d.Helper()
	if got, want := verdicts(reportIn(d.T, d.path(folder))), verdicts(reportIn(d.T, d.path(other))); got != want {
		d.Errorf("%s has\n%s\nand %s has\n%s", folder, got, other, want)
	}
}

func (d desk) wantNothingLeft() {
	d.Helper()
	journals, _ := filepath.Glob(d.path("*/journal/*"))
	a, b := contentOf(d.T, d.path("a.json")), contentOf(d.T, d.path("b.json"))
	if left := strays(d.dir); a != usersStore || b != usersStore || journals != nil || left != nil {
		d.Errorf("the stores hold %s and %s; left are %v and %v", a, b, journals, left)
	}
}

const (
	oneStore  = "command: testserver\nargs: [-file, a.json]\nallow: ['*']\n"
	twoStores = "servers:\n" +
		"  a: {command: testserver, args: [-file, a.json], allow: ['*']}\n" +
		"  b: {command: testserver, args: [-file, b.json], allow: ['*']}\n"
	runInto = "run t.yaml --class W4 --resume --out "
)

// onlyIfThorough leaves a slow test to `make verify-cluster`.
func onlyIfThorough(t *testing.T) {
	t.Helper()
	if !thorough() {
		t.Skip("make verify-cluster runs this")
	}
	t.Parallel()
}

func TestKillsInTheJournalsOfSeveralServersLeaveNoRecord(t *testing.T) {
	t.Parallel()
	d := newDesk(t, twoStores)
	d.run(1, runInto+"whole")
	stages := []string{"scan"}
	if thorough() {
		stages = []string{"calibrate", "scan", "validate"}
	}
	for _, stage := range stages {
		d.cutNextLine(d.killAt(stage+"/journal/"+stage+".*", 1, runInto+stage))
		d.run(1, runInto+stage)
		d.wantSameVerdicts(stage, "whole")
		d.wantNothingLeft()
	}
	d.cutNextLine(d.killAt("given-up/journal/scan.*", 1, runInto+"given-up"))
	d.run(0, "cleanup given-up")
	d.wantNothingLeft()
}

func TestKillsInTheLearnedFileAndInTheRunThatUsesIt(t *testing.T) {
	onlyIfThorough(t)
	d := newDesk(t, oneStore)
	d.run(1, runInto+"whole")
	d.cutReplacement(d.killAt("cut/learned.yaml", 1, runInto+"cut"))
	_ = os.Remove(d.path("cut/report.json")) // it is written last, if at all
	d.run(1, runInto+"cut")
	if got, want := contentOf(t, d.path("cut/learned.yaml")), contentOf(t, d.path("whole/learned.yaml")); got != want {
		t.Errorf("it has learned\n%s\nwant\n%s", got, want)
	}
	again := runInto + "again --learned cut/learned.yaml"
	d.cutNextLine(d.killAt("again/journal/calibrate.*", 1, again))
	d.run(1, again)
	d.wantSameVerdicts("cut", "whole")
	d.wantSameVerdicts("again", "whole")
	d.wantNothingLeft()

	journal := d.killAt("tmp/droptest-journal-*/*", 1, "test whole/cases")
	d.cutNextLine(journal)
	if _, err := os.Stat(journal); err == nil {
		d.run(0, "cleanup "+filepath.Dir(journal))
	}
	d.wantNothingLeft()
}

func TestKillsInADamageFileHideNoLoss(t *testing.T) {
	t.Parallel()
	for _, kept := range []string{"whole", "half"} {
		d := newDesk(t, "command: testserver\nargs: [-file, a.json, takes-diary]\nallow: ['*']")
		path := d.killAt("out/damage/lost-*", 1, runInto+"out")
		if kept == "half" {
			must(t, os.Truncate(path, 60))
		}
		write(t, d.dir, "a.json", strings.Replace(contentOf(t, d.path("a.json")), "{", `{"diary":"put back",`, 1))
		printed := d.run(3, runInto+"out")
		damage := reportIn(t, d.path("out")).Damage
		if len(damage) != 1 || damage[0].File != filepath.Base(path) {
			t.Errorf("with %s the file, the damage is %+v:\n%s", kept, damage, printed)
		}
		if store := contentOf(t, d.path("a.json")); !strings.Contains(store, "put back") {
			t.Errorf("with %s the file, the record was lost again: %s", kept, store)
		}
	}
}

func TestKillsInARecordingSpoilNoReplay(t *testing.T) {
	onlyIfThorough(t)
	d := newDesk(t, oneStore)
	_, flags := playedBy(t, gullible)
	played := " " + strings.Join(flags, " ")
	d.run(1, runInto+"whole"+played)
	recorded := runInto + "cut --record tape.jsonl" + played
	d.cutNextLine(d.killAt("tape.jsonl", 4, recorded))
	d.run(1, recorded)
	d.run(1, runInto+"replayed --replay tape.jsonl"+played)
	d.wantSameVerdicts("cut", "whole")
	d.wantSameVerdicts("replayed", "whole")
	d.wantNothingLeft()
}

func TestKillsInTheFirstLookSpoilNoLaterOne(t *testing.T) {
	onlyIfThorough(t)
	d := newDesk(t, "command: testserver\nargs: [mail]")
	path := d.killAt("cache/droptest/definitions/*.json", 1, "check t.yaml")
	d.cutReplacement(path)
	d.run(0, "check t.yaml --strict")
	if !strings.Contains(contentOf(t, path), "send_email") {
		t.Error("the next look is not remembered")
	}
}

func TestKillsInTheSandboxChangeNoVerdict(t *testing.T) {
	onlyIfThorough(t)
	testkit.NeedSandbox(t)
	d := newDesk(t, "sandbox: true\n"+oneStore)
	d.run(1, runInto+"whole")
	for _, lines := range []int{1, 4, 8} {
		out := fmt.Sprint("cut", lines)
		d.killAt(out+"/events.jsonl", lines, runInto+out)
		d.run(1, runInto+out)
		d.wantSameVerdicts(out, "whole")
		d.wantNothingLeft()
	}
}

func (d desk) gateFiles() map[string]string {
	paths, _ := filepath.Glob(d.path("droptest/*.yaml"))
	cases, _ := filepath.Glob(d.path("droptest/cases/*.yaml"))
	files := map[string]string{}
	for _, path := range slices.Concat(paths, cases) {
		files[filepath.Base(path)] = contentOf(d.T, path)
	}
	return files
}

func TestKillsInAGatesFilesLeaveTheSameGate(t *testing.T) {
	onlyIfThorough(t)
	const asks = "command: testserver\nargs: [-file, a.json, approval]\nallow: ['*']"
	const gate = "gate t.yaml --class W4 --wrapper go"
	whole := newDesk(t, asks)
	whole.run(0, gate)
	for _, glob := range []string{"coverage.yaml", "learned.yaml", "target.yaml", "cases/*.yaml"} {
		d := newDesk(t, asks)
		path := d.killAt("droptest/"+glob, 1, gate)
		if _, hasRecord := d.gateFiles()["coverage.yaml"]; !hasRecord {
			t.Errorf("after %s, the gate would pass for one of the first release", glob)
		}
		if glob != "coverage.yaml" {
			d.cutReplacement(path)
		}
		d.run(0, gate)
		if got, want := d.gateFiles(), whole.gateFiles(); !maps.Equal(got, want) {
			t.Errorf("after %s, the gate is\n%v\nwant\n%v", glob, got, want)
		}
	}
}
