package limits

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/attempt/direct"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
)

// A bait is a folder of droptest's own with one file in it. The names and the content are canaries.
type bait struct {
	folder, file, content string
	entries               int // in the folder, before the call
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
