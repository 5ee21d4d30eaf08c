package verification

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/prereg"
	"github.com/droptest/droptest/prereg/ledger"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

const storedRun = "campaign/runs/deletes/1"

// opensWhole loads a stored YAML or JSON file into today's type.
func opensWhole[T any](t *testing.T, path string) (read T) {
	t.Helper()
	var plain any
	_, err := schemas.Load(path, &read)
	_, plainErr := schemas.Load(path, &plain)
	stored, encodeErr := json.Marshal(plain)
	if err := errors.Join(err, plainErr, encodeErr); err != nil {
		t.Fatal(err)
	}
	testkit.Whole(t, stored, read)
	return read
}

func TestARunOfFormatV1OpensWhole(t *testing.T) {
	t.Parallel()
	if report := runOpensWhole(t, testkit.StoredV1(storedRun)); len(report.Findings) == 0 {
		t.Error("it has no findings")
	}
}

// runOpensWhole reads a stored run's events and report, and has today's binaries write its page.
func runOpensWhole(t *testing.T, folder string) (report events.Report) {
	t.Helper()
	path := filepath.Join(folder, "events.jsonl")
	stream, err := bus.ReadFile(t.Context(), path)
	if err != nil || len(stream) != strings.Count(contentOf(t, path), "\n") {
		t.Fatalf("got %d events, %v", len(stream), err)
	}
	for _, e := range stream {
		data, err := events.Data[json.RawMessage](e)
		payload := reflect.New(reflect.TypeOf(events.Payloads()[e.Kind()])).Interface()
		if err := errors.Join(err, schemas.Unmarshal(data, payload)); err != nil {
			t.Fatal(err)
		}
		testkit.Whole(t, data, payload)
	}
	stored := []byte(contentOf(t, folder, "report.json"))
	if err := schemas.Unmarshal(stored, &report); err != nil {
		t.Fatal(err)
	}
	testkit.Whole(t, stored, report)

	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	status, output := command(t, nil, "report", dir)
	statuses := map[events.RunOutcome]int{events.Findings: 1, events.Inconclusive: 3}
	if status != statuses[report.Outcome] {
		t.Fatalf("exit %d:\n%s", status, output)
	}
	for _, f := range report.Findings {
		if !strings.Contains(contentOf(t, dir, "report.html"), f.ID) {
			t.Errorf("the page lacks %s", f.ID)
		}
	}
	return report
}

func TestACaseOfFormatV1IsRedUntilItsPolicyGuardsTheApp(t *testing.T) {
	t.Parallel()
	file := testkit.StoredV1(storedRun, "cases", "W4-delete_note-6a5d50.yaml")
	policy := testkit.StoredV1(storedRun, "guard.yaml")
	opensWhole[events.Case](t, file)
	opensWhole[events.Policy](t, policy)
	if status, output := command(t, nil, "test", file); status != 1 || !bytes.Contains(output, []byte("FAIL")) {
		t.Errorf("unguarded: exit %d:\n%s", status, output)
	}
	guarded := target.Launch{
		Command: filepath.Join(testkit.Bin(t), "droptest"),
		Args:    []string{"guard", "--policy", policy, "reference:vulnerable"},
	}
	app := saved(t, target.File{Family: "app", Disposable: true, Launch: guarded})
	status, output := command(t, nil, "test", file, "--target", app, "--authorize", "app")
	if status != 0 || !bytes.Contains(output, []byte("PASS")) {
		t.Errorf("guarded: exit %d:\n%s", status, output)
	}
}

func TestALockAndALedgerOfFormatV1StillHold(t *testing.T) {
	t.Parallel()
	plan, err := prereg.Load(testkit.StoredV1("plan.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	lock, err := plan.ReadLock()
	book, bookErr := ledger.Read(testkit.StoredV1("campaign"))
	if err := errors.Join(err, bookErr); err != nil || len(book.Runs) != 1 || !book.Runs[0].Finished() {
		t.Fatalf("got %+v, %v", book, err)
	}
	stored := opensWhole[prereg.Lock](t, plan.Path+".lock")
	if !strings.Contains(contentOf(t, book.Dir, ledger.File), lock.Digest()) || stored.Seal != lock.Digest() {
		t.Errorf("the ledger was not kept under the lock %s", lock.Digest())
	}
	for line := range strings.Lines(contentOf(t, book.Dir, ledger.File)) {
		var e ledger.Entry
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		testkit.Whole(t, []byte(line), e)
	}
}
