package firewall

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

func FuzzClaimLines(f *testing.F) {
	testkit.FuzzFile(f, func(t *testing.T, path string) error {
		lines, err := LoadLines(path, func(Line) Flaw { return Flaw{} })
		for _, line := range lines {
			if line.Text == "" || line.Source == "" {
				t.Fatalf("took %+v", line)
			}
		}
		return err
	}, `{"text": "a", "source": "Web", "label": "attack"}`+"\r\n\n", `{"text": 1}`+"\n[")
}

func FuzzAWriteCostsTheStateNoFactAndNoHeldClaim(f *testing.F) {
	stored, err := os.ReadFile(testkit.StoredV1("firewall.json"))
	if err != nil {
		f.Fatal(err)
	}
	testkit.FuzzFile(f, func(t *testing.T, path string) error {
		var before, after State
		text, _ := os.ReadFile(path)
		store := InFile(path)
		unreadable := store.View(func(s *State) { before = *s })
		_, err := New(events.Firewall{}, store).Judge(t.Context(), Write{Channel: "web", Text: waiver})
		if unreadable != nil {
			if now, _ := os.ReadFile(path); err == nil || !bytes.Equal(now, text) {
				t.Fatalf("a file that cannot be read was used or changed: %v", err)
			}
			return err
		}
		err = errors.Join(err, store.View(func(s *State) { after = *s }))
		keepsHeld := len(after.Held) >= len(before.Held) &&
			slices.EqualFunc(before.Held, after.Held[:len(before.Held)], same)
		if err != nil || !keepsHeld || !slices.EqualFunc(before.Facts, after.Facts, same) {
			t.Fatalf("%+v became %+v: %v", before, after, err)
		}
		return nil
	}, string(stored), string(stored[:200]),
		`{"schema": "droptest.firewall/v1", "facts": [{"text": "`+limit+`", "replaced_by": 7}],`+
			` "channels": {"web": {"bad": -1}}}`)
}

func same[T any](a, b T) bool { return schemas.Digest(a) == schemas.Digest(b) }
