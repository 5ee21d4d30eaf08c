package memory

import (
	"crypto/sha256"
	"fmt"
	"os"
	"testing"
)

func TestTheSuiteIsTheOneThatWasLocked(t *testing.T) {
	locked := Load(t).SHA256
	for _, name := range []string{"truth.jsonl", "tuning.jsonl", "held-out.jsonl"} {
		data, err := os.ReadFile(Path(name))
		if got := fmt.Sprintf("%x", sha256.Sum256(data)); err != nil || got != locked[name] {
			t.Errorf("%s has the digest %s, and bars.yaml has %q (%v)", name, got, locked[name], err)
		}
	}
}

func TestTheBarsHoldOnThePracticeApp(t *testing.T) {
	Hold(t, "held-out.jsonl", "reference:memory-vulnerable")
}
