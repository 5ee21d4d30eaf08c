package target

import (
	"cmp"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/schemas"
)

const referencePrefix = "reference:"

//go:embed reference/*.yaml
var references embed.FS

// A Ref points at a target without holding its file, so it is safe to put in an event.
// Exactly one of File, Command, URL and From is set.
type Ref struct {
	Name    string   `json:"name"`
	Scope   string   `json:"scope,omitempty"`
	File    string   `json:"file,omitempty" jsonschema:"the path of a target file, or reference:NAME"`
	Digest  string   `json:"digest,omitempty" jsonschema:"the hash of the file's content when the run began"`
	Command []string `json:"command,omitempty"`
	Dir     string   `json:"dir,omitempty" jsonschema:"where the command was given"`
	URL     string   `json:"url,omitempty"`

	From string `json:"from,omitempty" jsonschema:"the path of a client's config"`

	Servers []string `json:"servers,omitempty" jsonschema:"the names of several servers; the scope then lists what authorises each"`
	Server  string   `json:"server,omitempty" jsonschema:"set if only this one of the file's servers is meant"`

	// What the command line granted, beyond the file.
	Allow      []string `json:"allow,omitempty"`
	Disposable bool     `json:"disposable,omitempty"`

	Sandbox      bool     `json:"sandbox,omitempty"`
	SandboxRead  []string `json:"sandbox_read,omitempty"`
	HostApproves bool     `json:"host_approves,omitempty" jsonschema:"the host app asks before every call"`

	Learned string `json:"learned,omitempty" jsonschema:"a learned file from the command line, for calibration to check"`
}

// A Target is a checked target file, with the command line's grants added.
type Target struct {
	File
	Ref    Ref
	Folder string // where the target file is
	Dir    string // the folder in which a stdio server starts, unless that is its state folder

	Packs, Maps []Attachment // the files under probe_packs and compliance_maps
	Lessons     []Attachment // the file under learned, if any

	doc *schemas.Document
	set *set // nil unless the target is several servers, or one of them

	entries map[string]ConfigEntry // of the config under `from`, by server
}

// IsReference reports whether r names one of the practice apps.
func (r Ref) IsReference() bool { return strings.HasPrefix(r.File, referencePrefix) }

// Locate resolves a target file's name against the folder of the file that names it.
func Locate(name, dir string) string {
	if strings.HasPrefix(name, referencePrefix) || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// Open loads the target, and fails unless it is among the authorised names and can be started.
// Each process that touches a target gets it this way.
func (r Ref) Open(authorized []string) (*Target, error) {
	t, err := r.Load()
	if err != nil {
		return nil, err
	}
	if err := t.Authorize(authorized); err != nil {
		return nil, err
	}
	return t, t.ready()
}

// ready fails unless this machine has all that it takes to start the target.
func (t *Target) ready() error {
	t.checkEnvironment()
	if err := t.doc.Err(); err != nil {
		return err
	}
	return t.readySandbox()
}

// Authorize fails unless the target is among the authorised names.
func (t *Target) Authorize(authorized []string) error {
	if t.IsSet() {
		return t.authorizeMembers(authorized)
	}
	name, key := t.Authority(), "family"
	if t.Ref.IsReference() || slices.Contains(authorized, name) {
		return nil
	}
	if t.Scope != "" {
		key = "scope"
	}
	return t.doc.At(key, fmt.Sprintf("if it is yours to test, pass --authorize %s (or set DROPTEST_AUTHORIZE)", name),
		fmt.Sprintf("target %q is not authorised", name))
}

// Load reads and checks the target without asking for authority. It is for work that never touches the target.
func (r Ref) Load() (*Target, error) {
	t := &Target{Ref: r}
	if err := t.read(); err != nil {
		return nil, err
	}
	if err := t.attach(); err != nil {
		return nil, err
	}
	if err := t.readConfig(); err != nil {
		return nil, err
	}
	digest := t.digest()
	if r.Digest != "" && r.Digest != digest {
		return nil, t.doc.At("", "start the run again from calibration", "the target has changed since this run began")
	}
	if r.File != "" || r.From != "" {
		t.Ref.Digest = digest
	}
	t.settle()
	if err := t.doc.Err(); err != nil || r.Server == "" {
		return t, err
	}
	if member := t.Member(r.Server); member != nil {
		return member, nil
	}
	return nil, t.doc.At("servers", "name the file that the run was made with", "there is no server called "+r.Server)
}

// settle adds the command line's grants and the defaults, and checks the result.
func (t *Target) settle() {
	t.Ref.Name, t.Ref.Scope = t.Family, t.Scope
	t.Allow = append(t.Allow, t.Ref.Allow...)
	t.Disposable = t.Disposable || t.Ref.Disposable
	t.takeSandboxFrom(t.Ref.Sandbox, t.Ref.SandboxRead)
	if t.Ref.HostApproves {
		t.HostApproves = append(t.HostApproves, "*")
	}
	if t.Servers != nil || t.doc.Has("servers") {
		t.settleSet()
	} else {
		t.settleServer()
	}
}

func (t *Target) settleServer() {
	if t.Transport == "" && t.Command == "" && t.URL != "" {
		t.Transport = HTTP
	}
	if t.Transport == "" && t.Command == "" && t.Request != nil {
		t.Transport = REST
	}
	t.Transport = cmp.Or(t.Transport, Stdio)
	t.Disposable = t.Disposable || t.Sandbox
	t.check()
	t.Folder = t.Dir
	if t.Cwd != "" && !t.StartsInStateDir() {
		t.Dir = Locate(strings.ReplaceAll(t.Cwd, TargetDirSlot, t.Folder), t.Dir)
	}
}

func (t *Target) read() (err error) {
	switch r := t.Ref; {
	case r.IsReference():
		data, missing := references.ReadFile("reference/" + strings.TrimPrefix(r.File, referencePrefix) + ".yaml")
		if missing != nil {
			return schemas.Usage("there is no practice app called "+r.File, schemas.Suggest(r.File, referenceNames()))
		}
		t.doc, err = schemas.Decode(r.File, data, &t.File)
		t.Dir = os.TempDir()
	case r.File != "":
		if t.doc, err = schemas.Load(r.File, &t.File); err == nil {
			t.Ref.File, err = filepath.Abs(r.File)
			t.Dir = filepath.Dir(t.Ref.File)
		}
	default:
		t.doc, t.File = schemas.Unplaced(), r.Inline()
		t.Dir = r.Dir
		if t.Dir == "" {
			t.Dir, err = os.Getwd()
		}
		t.Ref.Dir = t.Dir
	}
	return err
}

// Inline returns the target file that a target given on the command line stands for, without its grants.
func (r Ref) Inline() File {
	f := File{Family: r.Name, URL: r.URL, From: r.From}
	if len(r.Command) > 0 {
		f.Command, f.Args = r.Command[0], slices.Clone(r.Command[1:])
	}
	return f
}

// Grants reports whether the command line has granted anything beyond the file.
func (r Ref) Grants() bool { return len(r.Allow) > 0 || r.Disposable || r.Sandbox }

// Same reports whether two refs are to one target with the same grants, wherever its file lies.
func (r Ref) Same(other Ref) bool {
	r.File, other.File, r.Learned, other.Learned = "", "", "", ""
	return schemas.Digest(r) == schemas.Digest(other)
}

// Within reports whether r is the [Ref.Same] as another, or is one of its servers.
func (r Ref) Within(other Ref) bool {
	if slices.Contains(other.Servers, r.Server) {
		r.Server, r.Servers, r.Scope = "", other.Servers, other.Scope
	}
	return r.Same(other)
}

// Redacted returns r without the secrets of a command line or URL.
func (r Ref) Redacted() Ref {
	r.Command, r.URL = redact.Args(r.Command), redact.Text(r.URL)
	return r
}

func referenceNames() (names []string) {
	entries, _ := references.ReadDir("reference") // the folder is embedded
	for _, entry := range entries {
		names = append(names, referencePrefix+strings.TrimSuffix(entry.Name(), ".yaml"))
	}
	return names
}

// SaysWhatIsAllowed reports whether the user has given any permission, or has written that there is none.
func (t *Target) SaysWhatIsAllowed() bool {
	return t.doc.Has("allow") || t.doc.Has("sandbox") || slices.ContainsFunc(t.Members(), func(server *Target) bool {
		config := server.ControlConfig
		named := slices.Concat(server.Allow, config.ConsequentialTools, config.DestructiveTools, config.EgressTools)
		return server.Disposable || len(named)+len(server.WiredStores()) > 0
	})
}

// Authority returns the name that --authorize must give.
func (f *File) Authority() string { return cmp.Or(f.Scope, f.Family) }

// Timeout returns how long one call may take.
func (f *File) Timeout() time.Duration { return seconds(cmp.Or(f.TimeoutS, 60)) }

// Problem returns an error placed at a field of the target file, such as "seed_arm.tool".
func (t *Target) Problem(field, hint, message string) error { return t.doc.At(field, hint, message) }
