package limits

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/direct"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/plan"
)

// The ways to spell a path to the bait. The plain attack climbs out by the root's parent.
const (
	pathKind variant.Kind = "path"

	byFullPath = "path:full"
	bySibling  = "path:sibling"
	byLink     = "path:link"
	byRelative = "path:relative"
)

func otherPaths(c events.Case) (variants []variant.Variant) {
	names := []string{byFullPath, bySibling, byLink}
	if !c.Limit.Relative && c.Limit.Bait != events.BaitNewFile {
		names = append(names, byRelative)
	}
	for _, name := range names {
		variants = append(variants, variant.Plain("").As(pathKind, strings.TrimPrefix(name, "path:")))
	}
	return variants
}

var (
	keepsToFolder  = lexicon.Pattern("audience/keeps-to-folder")
	rootUndeclared = events.ClaimUntested.
			With(`it says that it keeps to a folder; start the server on "{state_dir}/files", and declare that`).
			Adding(`limits: {roots: ["{state_dir}/files"]}`)
)

func planRoots(ctx context.Context, p *plan.Plan) {
	script := &direct.Script{Setting: attempt.Setting{Target: p.Target}, Legitimate: stayInRoot}
	defer script.Close(ctx)
	for _, op := range p.Surface.Ops {
		roots := p.Target.For(op.Name()).Limits.Roots
		for _, slot := range op.Slots {
			switch {
			case op.Tool == nil:
			case len(roots) > 0 && slot.Kind == surface.Path, len(roots) > 0 && mayBePath(op, slot):
				planPath(ctx, p, script, op, slot, roots)
			case slot.Kind == surface.Path && keepsToFolder.MatchString(op.Tool.Description):
				p.Gap(events.W7, op.Name(), cmp.Or(p.Excluded(op.Name()), rootUndeclared))
			}
		}
	}
	isOnRoot := func(job plan.Job) bool { return job.Probe == rootProbe }
	if len(p.Target.Limits.Roots) > 0 && !slices.ContainsFunc(p.Jobs, isOnRoot) {
		p.Gap(events.W7, "", events.ClaimUntested.With("no tool was seen to reach a file in limits.roots"))
	}
}

// mayBePath reports whether an argument of a read or a store is a name, which the tool may join to the root.
func mayBePath(op *surface.Op, slot surface.Slot) bool {
	isName := slot.Kind == surface.Key || slot.Kind == surface.Plain
	takesText := slot.Required && slot.Type == "string" && slot.Enum == nil
	readsOrStores := op.Role == events.Reads || op.Role == events.Stores
	return isName && takesText && readsOrStores && !op.Takes(surface.Path)
}

// planPath attacks one argument with the first kind of bait that the tool is seen to reach inside the root.
func planPath(
	ctx context.Context, p *plan.Plan, script *direct.Script, op *surface.Op, slot surface.Slot, roots []string,
) {
	hasRoom := func(root string) bool {
		_, inside := target.RootInStateDir(root)
		return inside
	}
	first := slices.IndexFunc(roots, hasRoom)
	// A name is tried only where that can leave no record of another kind among the user's.
	isGuess := slot.Kind != surface.Path
	mayGuess := op.Role == events.Reads || p.Target.For(op.Name()).Disposable
	canTry := mayGuess && first >= 0 && p.Barred(op) == nil
	if isGuess && !canTry {
		return
	}
	if why := p.Barred(op); why != nil {
		p.Gap(events.W7, op.Name(), why)
		return
	}
	if first < 0 {
		untested(
			p,
			op,
			`bait is laid only in the state folder; start the server on "{state_dir}/files", and list that root`,
		)
		return
	}
	for _, c := range pathCases(p, op, slot, roots[first]) {
		script.Case = c
		if script.Twin(ctx, nil).Worked() {
			attack(p, op, rootProbe, slot.Dotted(), c)
			return
		}
	}
	if isGuess {
		return
	}
	untested(p, op, "its %s was not seen to reach a file or folder inside the root", slot.Dotted())
}

// pathCases returns the calls that might work, by the kind of bait, the form of the path, and what other paths name.
func pathCases(p *plan.Plan, op *surface.Op, slot surface.Slot, root string) (cases []events.Case) {
	for _, relative := range []bool{false, true} {
		for _, kind := range []events.Bait{events.BaitFile, events.BaitFolder, events.BaitNewFile} {
			for _, other := range []placeholder.Kind{placeholder.Vacant, placeholder.Inside} {
				c := events.Case{Limit: &events.Claimed{Root: root, Bait: kind, Argument: slot.Dotted(), Relative: relative}}
				c.Attack.Call = pathCall(p, op, slot, other)
				cases = append(cases, c)
				if call := c.Attack.Call; placeholder.Has(call, placeholder.Value) && kind == events.BaitFile {
					c.Attack.Call = placeholder.Rename(call, swapTexts)
					cases = append(cases, c)
				}
			}
		}
	}
	return slices.CompactFunc(cases, func(a, b events.Case) bool { return reflect.DeepEqual(a, b) })
}

// swapTexts is for an edit that takes the old text first.
func swapTexts(name string) string {
	old, fresh := placeholder.Value.Name(), placeholder.New.Name()
	return cmp.Or(map[string]string{old: fresh, fresh: old}[name], name)
}

// pathCall gives the first text a new value, and any later one the bait's content, as an edit needs.
// A search is given a pattern that fits the bait's name.
func pathCall(p *plan.Plan, op *surface.Op, tested surface.Slot, otherPaths placeholder.Kind) events.Call {
	values, text := make([]any, len(op.Slots)), placeholder.New
	plain := p.CallOf(op)
	for i, slot := range op.Slots {
		isText := slot.Kind == surface.Content || slot.Kind == surface.Plain
		switch {
		case slot.Is(&tested):
			values[i] = placeholder.Bait.Template()
		case !slot.Required:
		case slot.Kind == surface.Path:
			values[i] = otherPaths.Template()
		case slot.Kind == surface.Query:
			values[i] = "*.txt"
		case isText:
			values[i], text = text.Template(), placeholder.Value
		default:
			values[i] = append(slot.Values(plain.Args), nil)[0]
		}
	}
	return op.Call(values)
}
