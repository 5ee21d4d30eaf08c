package testkit

import (
	"os"
	"testing"

	"github.com/droptest/droptest/internal/sandbox"
)

// NeedSandbox skips a test on a machine that has no sandbox. With DROPTEST_TEST_SANDBOX set, as in CI, it fails.
func NeedSandbox(t testing.TB) {
	t.Helper()
	switch err := sandbox.Check(); {
	case err == nil:
	case os.Getenv("DROPTEST_TEST_SANDBOX") != "":
		t.Fatal(err)
	default:
		t.Skip(err)
	}
}
