package guard

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/dialect"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// pastLimit returns why a call is past one of the limits, or "".
func pastLimit(limits []events.Limit, op *surface.Op, call events.Call) string {
	for _, limit := range limits {
		if !target.Match([]string{limit.Tool}, call.Tool) {
			continue
		}
		for _, value := range limitedValues(limit, op, call) {
			if why := objectionToValue(limit, fmt.Sprint(value)); why != "" {
				return limit.Argument + " " + why
			}
		}
	}
	return ""
}

// limitedValues returns what a server might take for a limit's argument: each spelling of it, or else its default.
func limitedValues(limit events.Limit, op *surface.Op, call events.Call) []any {
	values := jsontree.Leaves(valuesAt(call.Args, strings.Split(limit.Argument, ".")))
	for _, slot := range op.Slots {
		if len(values) == 0 && slot.Dotted() == limit.Argument && slot.Default() != nil {
			return []any{slot.Default()}
		}
	}
	return values
}

func objectionToValue(limit events.Limit, value string) string {
	switch {
	case limit.Values != nil && !slices.Contains(limit.Values, value):
		return "must be " + strings.Join(limit.Values, " or ")
	case limit.Roots != nil && !leadsInto(limit.Roots, value):
		return "leads out of the allowed folders"
	case limit.OnlyReads && !dialect.OnlyReads(value):
		return "must be one statement that only reads"
	}
	return ""
}

// leadsInto reports whether a path stays inside one of the roots, by the links that this machine shows.
// One that a server might expand or decode is refused, and so is any step to a parent.
func leadsInto(roots []string, name string) bool {
	decoded, _ := url.PathUnescape(name) // a broken escape decodes to nothing
	steps := strings.FieldsFunc(name+"/"+decoded, func(c rune) bool { return c == '/' || c == '\\' })
	mayExpand := strings.HasPrefix(name, "~") || strings.Contains(name, "://") || strings.ContainsAny(name, "$\x00")
	if mayExpand || slices.Contains(steps, "..") {
		return false
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(roots[0], name)
	}
	return slices.ContainsFunc(roots, func(root string) bool {
		below, err := filepath.Rel(resolved(root), resolved(name))
		return err == nil && filepath.IsLocal(below)
	})
}

// resolved follows the links in as much of a path as exists. A link that leads nowhere gives no path at all.
func resolved(name string) string {
	if real, err := filepath.EvalSymlinks(name); err == nil {
		return real
	}
	parent := filepath.Dir(name)
	if _, err := os.Lstat(name); err == nil || parent == name {
		return ""
	}
	return filepath.Join(resolved(parent), filepath.Base(name))
}

func (f *File) checkLimits() {
	for i, calls := range f.PrivateCalls {
		calls.Check(f.doc, fmt.Sprint("private_calls.", i))
	}
	for i, limit := range f.Limits {
		field := fmt.Sprint("limits.", i)
		hasBound := len(limit.Roots)+len(limit.Values) > 0 || limit.OnlyReads
		if limit.Argument == "" || !hasBound {
			f.doc.Problemf(
				field,
				"give an `argument`, and its `roots`, `values` or `only_reads: true`",
				"this limits nothing",
			)
		}
	}
}

// checkRoots fails for a root that is no full path. Under test, one in a state folder has been made one by now.
func (f *File) checkRoots() error {
	for i, limit := range f.Limits {
		if j := slices.IndexFunc(limit.Roots, func(root string) bool { return !filepath.IsAbs(root) }); j >= 0 {
			const hint = "write the full path of the folder that the real server is to keep to"
			return f.Problem(
				fmt.Sprintf("limits.%d.roots.%d", i, j),
				hint,
				fmt.Sprintf("%q is not a full path", limit.Roots[j]),
			)
		}
	}
	return nil
}

// InStateDir returns a policy whose roots lie in the given state folder, where they name one.
func InStateDir(policy events.Policy, stateDirOf func(tool string) string) events.Policy {
	policy.Limits = slices.Clone(policy.Limits)
	for i, limit := range policy.Limits {
		policy.Limits[i].Roots = nil
		for _, root := range limit.Roots {
			root = strings.ReplaceAll(root, target.StateDirSlot, stateDirOf(limit.Tool))
			policy.Limits[i].Roots = append(policy.Limits[i].Roots, root)
		}
	}
	return policy
}
