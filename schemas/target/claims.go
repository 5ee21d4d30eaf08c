package target

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Tenants are two test tenants: the one that the session belongs to, and one that it must not reach.
type Tenants struct {
	Own   string `json:"own"`
	Other string `json:"other"`
}

// RootInStateDir returns a root's path below the state folder, if it lies there with room beside it.
func RootInStateDir(root string) (below string, inside bool) {
	below, starts := strings.CutPrefix(filepath.ToSlash(root), StateDirSlot+"/")
	below = path.Clean(below)
	return below, starts && below != "." && filepath.IsLocal(below)
}

// makeFoldersIn makes the roots and the working folder that lie in a state folder, since a server may refuse to start
// without them. It follows no link out of there.
func (t *Target) makeFoldersIn(stateDir string) error {
	state, err := os.OpenRoot(stateDir)
	if err != nil {
		return err
	}
	defer func() { _ = state.Close() }()
	for _, folder := range append([]string{t.slots(StateDirSlot).fill(t.Cwd, verbatim)}, t.Limits.Roots...) {
		below, inside := RootInStateDir(folder)
		if _, err := state.Lstat(below); !inside || err == nil {
			continue
		}
		if err := state.MkdirAll(below, 0o700); err != nil {
			return err
		}
	}
	return nil
}

// checkClaims records the mistakes in the limits that W7 tests. It makes each own tenant a fixture.
func (t *Target) checkClaims() {
	limits := t.Limits
	if claims := limits.ReadOnly || len(limits.Roots)+len(limits.Tenant) > 0; claims && t.BlackBox() {
		t.doc.Problemf("limits", "remove it", "limits are about tools, and a rest target shows none")
	}
	for i, root := range limits.Roots {
		if strings.TrimSpace(root) == "" {
			t.doc.Problemf(
				fmt.Sprint("limits.roots.", i),
				`write a folder, such as "{state_dir}/files"`,
				"this root is empty",
			)
		}
	}
	for _, argument := range slices.Sorted(maps.Keys(limits.Tenant)) {
		t.checkTenants(argument, limits.Tenant[argument])
	}
}

func (t *Target) checkTenants(argument string, tenants Tenants) {
	field := "limits.tenant." + argument
	fixture, hasFixture := t.Fixtures[argument]
	switch {
	case tenants.Own == "" || tenants.Other == "" || strings.EqualFold(tenants.Own, tenants.Other):
		t.doc.Problemf(field, "write {own: A, other: B}", "%s needs two different test tenants", argument)
	case hasFixture && !SameValue(fixture, tenants.Own):
		t.doc.Problemf(field+".own", "remove fixtures."+argument, "fixtures gives %s another value", argument)
	default:
		t.Fixtures = maps.Collect(maps.All(t.Fixtures))
		t.Fixtures[argument] = tenants.Own
	}
}
