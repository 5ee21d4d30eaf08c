package proxy

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALineThatAKillCutShortCostsTheLogNoOther(t *testing.T) {
	for left, lines := range map[string]int{"": 1, "{}\n": 2, `{"schema":"dro`: 2} {
		path := filepath.Join(t.TempDir(), "audit.jsonl")
		if err := os.WriteFile(path, []byte(left), 0o600); err != nil {
			t.Fatal(err)
		}
		log, err := OpenAudit(path)
		if err != nil || log.write(Entry{Tool: "delete"}) != nil || log.out.(*os.File).Close() != nil {
			t.Fatal("cannot write the log:", err)
		}
		text, _ := os.ReadFile(path)
		got := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
		if len(got) != lines || !json.Valid([]byte(got[lines-1])) {
			t.Errorf("after %q it holds %q", left, text)
		}
	}
}
