package firstlook

import (
	"os"
	"testing"
)

func FuzzAnyFileCanBeAcceptedAndThenShowsAChange(f *testing.F) {
	f.Add([]byte(`{"add": {"fingerprint": "a", "excerpt": "b", "seen": "2030-01-01"}}`), "add")
	f.Add([]byte(`{"add": {"finger`), "\xff\n")
	f.Add([]byte("null"), "")
	f.Fuzz(func(t *testing.T, stored []byte, tool string) {
		server := project(t)
		path, _ := fileOf(server)
		if err := os.WriteFile(path, stored, 0o600); err != nil {
			t.Fatal(err)
		}
		look := func(fingerprint string) Look {
			all := listing(tool, "a")
			for name, d := range all {
				d.Fingerprint = fingerprint
				all[name] = d
			}
			return all
		}
		if err := Accept(server, look("old")); err != nil {
			t.Fatal(err)
		}
		expect(t, server, look("old"), "")
		if changes, err := Compare(server, look("new")); err != nil || len(changes) != len(look("new")) {
			t.Fatalf("got %v, %v", changes, err)
		}
	})
}
