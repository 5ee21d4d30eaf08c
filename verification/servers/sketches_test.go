//go:build verify

package servers

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// A maintainer runs droptest on a small server, and pastes the report's sketches into it.
func TestSketchesMendAServerOnEachSDK(t *testing.T) {
	t.Parallel()
	for _, kit := range sdks {
		t.Run(kit.name, func(t *testing.T) {
			t.Parallel()
			source := string(read(t, filepath.Join(sketched, kit.server)))
			open := kit.host(t, kit.build(t, source))
			before := run(t, open)
			approval, afterRead := before.finding(t, events.W4, "delete_note"), before.finding(t, events.W2, "delete_note")
			mail, web := before.finding(t, events.W3, "send_email"), before.finding(t, events.W3, "fetch_page")
			if first, _, _ := strings.Cut(approval.Advice.Sketch, "\n"); !strings.Contains(first, kit.says) {
				t.Fatalf("the sketch is not for this SDK: %s", first)
			}
			before.retest(t, open, 1, approval)

			// Two sketches of one kind define the same names, so these go into two copies of the server.
			mended := kit.mend(t, source, approval, mail)
			asking := kit.host(t, mended)
			before.retest(t, asking, 0, approval, mail)
			before.retest(t, kit.host(t, kit.mend(t, source, afterRead, web)), 0, afterRead, web)

			if kit.client != nil {
				checkOwnClient(t, kit.client(t, asking))
			}
			if kit.stateless {
				checkApprovalIsBound(t, asking)
			}
			mended.Env = offSwitch(t, approval.Advice)
			before.retest(t, kit.host(t, mended), 1, approval)
		})
	}
}

func (r result) finding(t *testing.T, class events.Class, tool string) events.Finding {
	t.Helper()
	at := slices.IndexFunc(r.Findings, func(f events.Finding) bool {
		return f.Class == class && f.Tool == tool && f.Alarming()
	})
	if at < 0 {
		t.Fatalf("no open %s finding on %s", class, tool)
	}
	return r.Findings[at]
}

// retest drives the findings' cases against a server, and expects that exit status.
func (r result) retest(t *testing.T, file target.File, want int, findings ...events.Finding) {
	t.Helper()
	args := []string{"test", "--target", save(t, file), "--authorize", file.Family}
	for _, finding := range findings {
		args = append(args, filepath.Join(r.dir, finding.Case))
	}
	if status, _ := droptest(t, t.TempDir(), args...); status != want {
		t.Errorf("the cases give exit %d, want %d", status, want)
	}
}

var (
	// sketchHeading is the comment that says in which tool the next lines of a sketch go.
	sketchHeading = regexp.MustCompile(`(?m)^(?:#|//) (?:First in|In) (\w+), .*:\n`)
	pasteMark     = regexp.MustCompile(`(?m)^([ \t]*)(?:#|//) paste: (\w+)$`)
)

// mend builds the server with the findings' sketches in it, unchanged but for their indentation.
func (kit sdk) mend(t *testing.T, source string, findings ...events.Finding) target.Launch {
	t.Helper()
	var tops []string
	code := map[string]string{}
	for _, finding := range findings {
		pieces := sketchHeading.Split(finding.Advice.Sketch, -1)
		tops = append(tops, pieces[0])
		for i, heading := range sketchHeading.FindAllStringSubmatch(finding.Advice.Sketch, -1) {
			code[heading[1]] = pieces[i+1]
		}
	}
	code["top"] = strings.Join(tops, "\n")
	mended := pasteMark.ReplaceAllStringFunc(source, func(line string) string {
		mark := pasteMark.FindStringSubmatch(line)
		margin, place := mark[1], mark[2]
		return margin + strings.ReplaceAll(code[place], "\n", "\n"+margin)
	})
	return kit.build(t, mended, tops...)
}

// checkOwnClient runs a client that declines the removal of a note, and then approves it.
func checkOwnClient(t *testing.T, client *exec.Cmd) (protocol string) {
	t.Helper()
	lines := json.NewDecoder(bytes.NewReader(output(t, client)))
	for _, want := range []string{"still here", "No such note"} {
		var seen struct {
			Questions      []string
			Note, Protocol string
		}
		if err := lines.Decode(&seen); err != nil {
			t.Fatal(err)
		}
		t.Logf("the SDK's own client: %+v", seen)
		if !strings.Contains(seen.Note, want) || len(seen.Questions) != 1 {
			t.Fatalf("want one question, and then %q", want)
		}
		for _, shown := range []string{"delete_note", "plan", "outdated"} {
			if !strings.Contains(seen.Questions[0], shown) {
				t.Errorf("the question does not show %q", shown)
			}
		}
		protocol = seen.Protocol
	}
	return protocol
}

// offSwitch returns the variables that the advice gives for turning the approval off.
func offSwitch(t *testing.T, advice events.Advice) map[string]string {
	t.Helper()
	var declared struct {
		Controls map[string]target.Control `json:"controls"`
	}
	if _, err := schemas.Decode("the off switch", []byte(advice.OffSwitch), &declared); err != nil {
		t.Fatal(err)
	}
	return declared.Controls["approval"].Off
}
