package testkit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/droptest/droptest/schemas"
)

// Read returns the text of a file that must be there.
func Read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Save writes a file in a new temporary folder, and returns its path.
func Save(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := schemas.WriteFile(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
	return path
}
