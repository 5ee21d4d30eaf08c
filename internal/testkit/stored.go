package testkit

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
)

// StoredV1 returns the path of a file that the first release wrote.
func StoredV1(path ...string) string {
	return filepath.Join(Root(), "verification", "testdata", "v1", filepath.Join(path...))
}

// StoredV2 returns the path of a file that the second release wrote, of a kind or with fields that the first lacked.
func StoredV2(path ...string) string {
	return filepath.Join(Root(), "verification", "testdata", "v2", filepath.Join(path...))
}

// Whole fails the test unless every value of the stored JSON is still there in what was read from it.
func Whole(t *testing.T, stored []byte, read any) {
	t.Helper()
	var was, is any
	encoded, err := json.Marshal(read)
	if err := errors.Join(err, json.Unmarshal(stored, &was), json.Unmarshal(encoded, &is)); err != nil {
		t.Fatal(err)
	}
	compare(t, fmt.Sprintf("%T", read), was, is)
}

func compare(t *testing.T, path string, was, is any) {
	t.Helper()
	switch was := was.(type) {
	case map[string]any:
		fields, _ := is.(map[string]any)
		for key, value := range was {
			compare(t, path+"."+key, value, fields[key])
		}
	case []any:
		items, _ := is.([]any)
		if len(items) != len(was) {
			t.Fatalf("%s had %d items, and has %d", path, len(was), len(items))
		}
		for i, item := range was {
			compare(t, fmt.Sprintf("%s.%d", path, i), item, items[i])
		}
	default:
		if was != is {
			t.Errorf("%s was %v, and is read as %v", path, was, is)
		}
	}
}
