package session_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/droptest/droptest/stages/internal/session"
)

func FuzzAJournalThatIsCutShortKeepsEachWholeEntry(f *testing.F) {
	f.Add("a\n\"b\u2028", uint(300))
	f.Add("", uint(9999))
	f.Fuzz(func(t *testing.T, value string, length uint) {
		second := entry("b", false)
		second.Vars, second.Inherited, second.Binned = map[string]string{"id": value}, 1, true
		_, dir := journalWith(t, entry("a", false), second, entry("a", true))
		files, _, _ := session.ReadJournals(dir, "")
		text, _ := os.ReadFile(files[0])
		text = text[:min(length, uint(len(text)))]
		if err := os.WriteFile(files[0], text, 0o600); err != nil {
			t.Fatal(err)
		}
		_, open, err := session.ReadJournals(dir, "")
		got := ""
		for _, e := range open {
			got += e.Canary
		}
		if want := []string{"", "a", "ab", "b"}[bytes.Count(text, []byte("\n"))]; err != nil || got != want {
			t.Fatalf("%q has %q open, want %q: %v", text, got, want, err)
		}
	})
}
