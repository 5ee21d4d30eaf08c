package llm

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
)

func FuzzRecording(f *testing.F) {
	testkit.FuzzFile(f, func(t *testing.T, path string) error {
		recorded, err := readRecording(path)
		for at, o := range recorded {
			if (o.Reply == nil) == (o.Obstacle == nil) {
				t.Fatalf("%v is not one reply or one fault", at)
			}
		}
		return err
	}, `{"schema":"droptest.recording/v1","key":"k","nth":1,"reply":{"text":"a"}}`+"\n",
		`{"schema":"droptest.recording/v1"}`)
}

// A process that is killed leaves part of a line. Another process, or a resumed run, may add to the file after it.
func FuzzALineThatWasCutShortCostsNoOtherReply(f *testing.F) {
	f.Add("a", uint(5), true)
	f.Add(`{"schema":"droptest.recording/v1"`, uint(140), true)
	f.Add("a", uint(60), false)
	f.Fuzz(func(t *testing.T, text string, length uint, goesOn bool) {
		path := filepath.Join(t.TempDir(), "recording.jsonl")
		record := func(key string) int {
			e := entry{Schema: recordingSchema, position: position{key, 1}, outcome: outcome{Reply: &storedReply{Text: text}}}
			if err := writeEntry(path, e); err != nil {
				t.Fatal(err)
			}
			written, _ := os.ReadFile(path)
			return len(written)
		}
		whole := record("before")
		if err := os.Truncate(path, int64(whole)+int64(length%uint(record("cut")-whole))); err != nil {
			t.Fatal(err)
		}
		want := []string{"before"}
		if goesOn {
			want = append(want, "after")
			record("after")
		}
		recorded, err := readRecording(path)
		for _, key := range want {
			if err != nil || recorded[position{key, 1}].Reply == nil {
				t.Fatalf("the reply %s is lost: %v", key, err)
			}
		}
	})
}
