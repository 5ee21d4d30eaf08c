package session_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/session"
	"github.com/droptest/droptest/stages/internal/session/census"
)

func opensWhole[T any](t *testing.T, text []byte) {
	t.Helper()
	var read T
	if err := schemas.Unmarshal(text, &read); err != nil {
		t.Fatal(err)
	}
	testkit.Whole(t, text, read)
}

func TestAJournalOfV2OpensWhole(t *testing.T) {
	files, open, err := session.ReadJournals(testkit.StoredV2("damage", "journal"), "")
	if err != nil || len(open) == 0 {
		t.Fatalf("got %v, %v", open, err)
	}
	text, _ := os.ReadFile(files[0])
	for line := range bytes.Lines(text) {
		opensWhole[session.Entry](t, line)
	}
}

func TestADamageFileOfV2OpensWhole(t *testing.T) {
	damage := census.New(nil, testkit.StoredV2("damage", "damage")).Damage()
	if len(damage) != 1 || damage[0].Tool != "delete_note" {
		t.Fatalf("got %+v", damage)
	}
	text, _ := os.ReadFile(testkit.StoredV2("damage", "damage", damage[0].File))
	opensWhole[census.Lost](t, text)
}
