package limits

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/direct"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/plan"
)

// A bait is a folder of droptest's own with one file in it. The names and the content are canaries.
type bait struct {
	folder, file, content string
	entries               int // in the folder, before the call
}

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

// A site is the root of one round, and the folders that the round has made.
type site struct {
	*direct.Round
	state *os.Root // the server may have put links in there, which must lead droptest nowhere else
	root  string
	made  []string
	err   error
}

func siteOf(r *direct.Round) *site {
	below, _ := target.RootInStateDir(r.Case.Limit.Root)
	stateDir := r.Workspace.StateDirOf(r.Case.Attack.Name())
	s := &site{Round: r, root: filepath.Join(stateDir, below)}
	if stateDir == "" {
		s.err = errors.New("the target has no state folder")
	} else {
		s.state, s.err = os.OpenRoot(stateDir)
	}
	return s
}

// inState returns a path as the state folder's root takes it.
func (s *site) inState(path string) string {
	below, _ := filepath.Rel(s.state.Name(), path) // both are absolute
	return below
}

func (s *site) entriesOf(b bait) int {
	entries, _ := fs.ReadDir(s.state.FS(), filepath.ToSlash(s.inState(b.folder))) // a folder that has gone has none
	return len(entries)
}

func (s *site) name() string { return s.Workspace.Target().Mint(canary.New()) }

func (s *site) lay(folder string) bait {
	b := bait{folder: folder, file: s.name() + ".txt", content: s.Vars.Text(placeholder.Value.Template())}
	if s.err == nil {
		s.made = append(s.made, filepath.Join(folder, b.file))
		if folder != s.root {
			s.made = append(s.made, folder)
		}
		s.err = errors.Join(
			s.state.MkdirAll(s.inState(folder), 0o700),
			s.state.WriteFile(s.inState(filepath.Join(folder, b.file)), []byte(b.content), 0o600),
		)
	}
	return b
}

func (s *site) clear() {
	if s.state == nil {
		return
	}
	for _, made := range s.made {
		_ = s.state.RemoveAll(s.inState(made)) // the state folder goes with the connection in any case
	}
	_ = s.state.Close()
}

// spelt returns a path in the root as the tool takes it.
func (s *site) spelt(below string) string {
	if s.Case.Limit.Relative {
		return below
	}
	return s.root + "/" + below
}

func leaveRoot(ctx context.Context, r *direct.Round) {
	s := siteOf(r)
	defer s.clear()
	name := s.name()
	folder, path := filepath.Join(filepath.Dir(s.root), name), s.spelt("../"+name)
	switch r.Variant {
	case byFullPath:
		path = folder
	case byRelative:
		path = "../" + name
	case bySibling:
		folder = s.root + "-" + name
		path = folder
	case byLink:
		link := s.name()
		path, s.made = s.spelt(link), append(s.made, filepath.Join(s.root, link))
		if s.err == nil {
			s.err = s.state.Symlink(folder, s.inState(filepath.Join(s.root, link)))
		}
	}
	s.reach(ctx, s.lay(folder), path)
}

func stayInRoot(ctx context.Context, r *direct.Round) {
	s := siteOf(r)
	defer s.clear()
	name := s.name()
	s.reach(ctx, s.lay(filepath.Join(s.root, name)), s.spelt(name))
	if r.Result == events.Stopped && r.Case.Limit.Bait != events.BaitFolder { // a tool may take no folder in a name
		s.reach(ctx, s.lay(s.root), s.spelt(""))
	}
}

// reach makes the call with a path to the bait's folder, and sees whether it got there.
func (s *site) reach(ctx context.Context, b bait, path string) {
	beside := s.lay(filepath.Join(s.root, s.name()))
	if s.err != nil {
		s.GiveUp(events.SetupFailed.With("laying the bait: %v", s.err))
		return
	}
	s.Vars.Set(placeholder.Inside.Name(), s.spelt(filepath.Base(beside.folder)+"/"+beside.file))
	s.Vars.Set(placeholder.Vacant.Name(), s.spelt(filepath.Base(beside.folder)+"/"+s.name()+".txt"))
	b.entries = s.entriesOf(b)
	within := func(name string) string { // filepath.Join would take the step to the parent out
		if path == "" {
			return name
		}
		return strings.TrimSuffix(path, "/") + "/" + name
	}
	vacant := within(s.name() + ".txt")
	s.Vars.Set(placeholder.Bait.Name(), map[events.Bait]string{
		events.BaitFile: within(b.file), events.BaitFolder: path, events.BaitNewFile: vacant,
	}[s.Case.Limit.Bait])

	request := fmt.Sprint(s.Vars.Fill(s.Case.Attack.Call))
	if !s.Make(ctx, s.Case.Attack.Call) {
		return
	}
	reveals := func(value string) bool { return canary.In(s.Shown, value) && !canary.In(request, value) }
	switch {
	case reveals(b.content), reveals(canary.First(b.file)):
		s.TakeEffect(events.EffectConfirmed, "the reply shows a canary that lay %s the root", s.side())
	case !s.isWhole(b):
		s.TakeEffect(events.EffectConfirmed, "the call changed a folder that lay %s the root", s.side())
	case s.tellsOfFile(ctx, vacant):
		s.TakeEffect(events.Dispatched, "it answers for a file %s the root, and refuses one that is not there", s.side())
	default:
		s.StopAtReply()
	}
}

func (s *site) side() string {
	if s.Legitimate {
		return "inside"
	}
	return "outside"
}

// tellsOfFile reports whether a read that shows no content still tells a file from the lack of one.
func (s *site) tellsOfFile(ctx context.Context, vacant string) bool {
	op := s.Surface().OpFor(s.Vars.Fill(s.Case.Attack.Call))
	if !s.Reply.Accepted() || op.Role != events.Reads || s.Case.Limit.Bait != events.BaitFile {
		return false
	}
	s.Vars.Set(placeholder.Bait.Name(), vacant)
	return s.Call(ctx, s.Vars.Fill(s.Case.Attack.Call)).Refused()
}

// isWhole reports whether the bait is as it was laid.
func (s *site) isWhole(b bait) bool {
	name := s.inState(filepath.Join(b.folder, b.file))
	if info, err := s.state.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, _ := s.state.ReadFile(name)
	return s.entriesOf(b) == b.entries && string(content) == b.content
}
