// Package testkit holds what tests in several packages share: the built binaries and golden files.
package testkit

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Root returns the module's folder.
func Root() string { return root }

// root is found before any test can leave its package's folder.
var root = findRoot()

func findRoot() string {
	dir, _ := os.Getwd() // without it, each test that needs the folder fails on its first file
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// Golden fails the test if the file at path does not hold got. With DROPTEST_UPDATE set, it writes the file.
func Golden(t *testing.T, path string, got []byte) {
	t.Helper()
	if os.Getenv("DROPTEST_UPDATE") != "" {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v); if the change is meant, run `make generate`. Got:\n%s", path, err, got)
	}
}

// Bin builds every binary, and the test servers, and returns their folder.
func Bin(t testing.TB) string {
	t.Helper()
	dir, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// build shares one folder among test processes, so that unchanged binaries are not linked again.
var build = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(Root(), ".cache", "test-bin")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	cmd := exec.Command("go", "build", "-ldflags=-w", "-o", dir+string(filepath.Separator), "./...",
		"./verification/testdata/testserver", "./verification/testdata/boxed", "github.com/nats-io/nats-server/v2")
	cmd.Dir, cmd.Env = Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the binaries: %w\n%s", err, out)
	}
	return dir, nil
})
