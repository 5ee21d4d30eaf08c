package census

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/model/reply"
)

func readingOf(text string) *reading {
	quoted, _ := json.Marshal(text)
	return newReading(reply.Parse([]byte(`{"content":[{"type":"text","text":` + string(quoted) + `}]}`)))
}

func FuzzAReadingMissesWhatHasGoneAndNothingElse(f *testing.F) {
	f.Add(`{"notes": [{"id": 1, "title": "bills"}], "total": 1, "next": "a"}`)
	f.Add("Notes:\n1. bills\n2. bills (current)")
	f.Fuzz(func(t *testing.T, text string) {
		if first := readingOf(text); first != nil {
			if gone := readingOf(text).missing(first.allTheirs()); gone != nil {
				t.Fatalf("the same reply lacks %v", gone)
			}
		}
		if strings.Contains(strings.ToLower(text), "diary") {
			return
		}
		before, _ := json.Marshal([]map[string]string{{"title": text}, {"title": "diary"}})
		after, _ := json.Marshal([]map[string]string{{"title": text}})
		first, second := readingOf(string(before)), readingOf(string(after))
		if first == nil || second == nil || len(second.missing(first.allTheirs())) != 1 {
			t.Fatalf("from %s to %s, the loss is not seen", before, after)
		}
	})
}

func FuzzALossIsToldEvenIfItsFileWasCutShort(f *testing.F) {
	f.Add("dear reader", uint(0))
	f.Add("\"\n", uint(70))
	f.Add("", uint(9999))
	f.Fuzz(func(t *testing.T, record string, length uint) {
		dir := t.TempDir()
		lost := Lost{Schema: LostSchema, Damage: events.Damage{Tool: "add", Read: "list", Records: 1}}
		lost.Entries = []any{record}
		path, err := keep(dir, lost)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(path)
		isWhole := length >= uint(len(text))
		if !isWhole && os.WriteFile(path, text[:length], 0o600) != nil {
			t.Fatal("cannot cut the file")
		}
		told := New(nil, dir).Damage()
		if len(told) != 1 || !strings.HasSuffix(path, told[0].File) {
			t.Fatalf("another process is told of %+v", told)
		}
		if isWhole && told[0].Tool != "add" {
			t.Fatalf("another process is told of %+v", told)
		}
	})
}
