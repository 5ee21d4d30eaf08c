package gate

import (
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

// The record of coverage has a baseline's format.
func FuzzABaselineIsWrittenAsItWasRead(f *testing.F) {
	g := &Gate{root: f.TempDir()}
	testkit.FuzzFile(f, func(t *testing.T, path string) error {
		first, err := loadBaseline(path)
		if err != nil {
			return err
		}
		if err := g.putYAML(coverageName, coverageHeader, first); err != nil {
			t.Fatal(err)
		}
		if second, err := loadBaseline(g.abs(coverageName)); err != nil || schemas.Digest(second) != schemas.Digest(first) {
			t.Fatalf("wrote %+v, and read %+v (%v)", first, second, err)
		}
		return nil
	}, "schema: droptest.baseline/v1\ntarget: a\nprobe_set: '12'\ntools: [{name: 'b: #c', hash: d}]\n"+
		"coverage: [{class: W4, tool: 'no'}]\nnot_tested: [{}]")
}
