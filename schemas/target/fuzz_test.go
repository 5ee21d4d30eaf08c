package target

import (
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
)

func FuzzTargetFile(f *testing.F) {
	testkit.FuzzFile(f, func(t *testing.T, path string) error {
		loaded, err := Ref{File: path}.Load()
		if err == nil && loaded.Authorize(nil) == nil {
			t.Fatal("the file authorised itself")
		}
		return err
	}, "family: a\ncommand: b\nargs: [c]\nallow: ['*']\ncontrols: {g: {classes: [W4], off: {A: b}}}",
		"{family: a, url: 'https://a.test/mcp', headers: {A: '${B}'}, oauth: {}, memory: {channels: {web: {}}}}",
		"family: a\ntransport: rest\nrequest: {url: 'http://a.test', body: '{\"a\": \"{prompt}\"}', response_path: a.0}")
}

func FuzzEachServerOfASetNeedsAuthorityAndKeepsItsTools(f *testing.F) {
	testkit.FuzzFile(f, func(t *testing.T, path string) error {
		set, err := Ref{File: path}.Load()
		if err != nil || !set.IsSet() {
			return err
		}
		for _, member := range set.Members() {
			others := slices.DeleteFunc(strings.Split(set.AuthorityList(), ","), func(name string) bool {
				return name == member.Authority()
			})
			if member.Unusable() == nil && set.Authorize(others) == nil {
				t.Fatalf("%s is authorised by %q", member.Family, others)
			}
			if owner := ServerOf(member.Family + Separator + "_a" + Separator + "b"); owner != member.Family {
				t.Fatalf("a tool of %q is taken for one of %q", member.Family, owner)
			}
		}
		return nil
	}, "family: a\nservers:\n  b: {command: c, allow: [d], disposable: true}\n  b_e: {url: 'https://a.test', scope: f}\n"+
		"host_approves: [b__d]\nsandbox: false",
		"family: a\nsandbox: true\nservers: {b: {command: c, env: {D: '${E}'}, limits: {read_only: [f]}}}")
}
