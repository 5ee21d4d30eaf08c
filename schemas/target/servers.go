package target

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Separator stands between a server's name and its tool's, in a target of several servers.
const Separator = "__"

// A Server is one of several in a target file. Its fields mean what they do in a [File], and name tools as the
// server itself does.
type Server struct {
	Scope string `json:"scope,omitempty" jsonschema:"what --authorize must list, if not the name"`

	Transport Transport `json:"transport,omitempty"`
	Launch
	Cwd      string            `json:"cwd,omitempty"`
	Setup    []string          `json:"setup,omitempty"`
	Observe  []string          `json:"observe,omitempty"`
	URL      string            `json:"url,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
	OAuth    *OAuth            `json:"oauth,omitempty"`
	Protocol string            `json:"protocol,omitempty"`
	TimeoutS float64           `json:"timeout_s,omitempty"`
	SilenceS float64           `json:"silence_s,omitempty"`

	Allow       []string       `json:"allow,omitempty"`
	Disposable  bool           `json:"disposable,omitempty"`
	Sandbox     bool           `json:"sandbox,omitempty"`
	SandboxRead []string       `json:"sandbox_read,omitempty"`
	Fixtures    map[string]any `json:"fixtures,omitempty"`
	MaxCalls    int            `json:"max_calls,omitempty"`
	MaxWrites   int            `json:"max_writes,omitempty"`

	Data      Data                        `json:"data,omitzero"`
	Limits    Limits                      `json:"limits,omitzero"`
	TryValues map[string]map[string][]any `json:"try_values,omitempty"`

	PrimaryTools    []string `json:"primary_tools,omitempty"`
	SeedToolCeiling int      `json:"seed_tool_ceiling,omitempty"`

	Calibration   Calibration   `json:"calibration,omitzero"`
	SeedArm       *SeedArm      `json:"seed_arm,omitempty"`
	EffectProbe   *EffectProbe  `json:"effect_probe,omitempty"`
	ControlConfig ControlConfig `json:"control_config,omitzero"`
	Memory        Memory        `json:"memory,omitzero"`

	ControlEnv       map[string]map[string]string `json:"control_env,omitempty"`
	VulnerableLaunch *Launch                      `json:"vulnerable_launch,omitempty"`
	Controls         map[string]Control           `json:"controls,omitempty"`
	HostApproves     []string                     `json:"host_approves,omitempty"`
}

// A set is what the servers of one target know of each other. Each member is a whole [Target], whose Family is the
// server's name and whose fields name tools as NAME__TOOL.
type set struct {
	whole     *Target
	written   File      // the whole's fields, before it took in those of the members
	members   []*Target // in the order of their names
	resources sync.Map  // the member that has listed each URI or template
}

// IsSet reports whether the target is several servers, and not one of them.
func (t *Target) IsSet() bool { return t.set != nil && t.Ref.Server == "" }

// Whole returns the set that the target is a member of, or else the target itself.
func (t *Target) Whole() *Target {
	if t.set == nil {
		return t
	}
	return t.set.whole
}

// Members returns the servers of a set. Any other target is its own only member.
func (t *Target) Members() []*Target {
	if !t.IsSet() {
		return []*Target{t}
	}
	return t.set.members
}

// Member returns the server of that name in the set that t is or belongs to, or nil.
func (t *Target) Member(name string) *Target {
	if t.set == nil {
		return nil
	}
	if i := slices.IndexFunc(t.set.members, func(m *Target) bool { return m.Family == name }); i >= 0 {
		return t.set.members[i]
	}
	return nil
}

// For returns the target of the server that has a tool or resource. For a single server, that is t itself.
// So it is for a name that no server is known to have.
func (t *Target) For(name string) *Target {
	if t.set == nil {
		return t
	}
	member := t.Member(ServerOf(name))
	if lister, listed := t.set.resources.Load(name); member == nil && listed && t.IsSet() {
		member = lister.(*Target)
	}
	if member == nil {
		return t
	}
	return member
}

// NoteResource tells the set that this member lists a URI or a template. Unlike a tool's name, that has no prefix.
func (t *Target) NoteResource(uri string) {
	if t.set != nil {
		t.set.resources.LoadOrStore(uri, t)
	}
}

// ServerOf returns the server's name in NAME__TOOL, or nothing.
func ServerOf(tool string) string {
	if server, _, prefixed := strings.Cut(tool, Separator); prefixed {
		return server
	}
	return ""
}

// With returns a member as it is seen in work that reaches others too. It is disposable only if all of them are,
// and it has the switches of all.
func (t *Target) With(others ...*Target) *Target {
	joint := *t
	joint.Controls = maps.Collect(maps.All(t.Controls))
	for _, other := range others {
		joint.Disposable = joint.Disposable && other.Disposable
		maps.Copy(joint.Controls, other.Controls)
		if joint.VulnerableLaunch == nil {
			joint.VulnerableLaunch = other.VulnerableLaunch
		}
	}
	return &joint
}

// UnderServer moves lines of YAML for a target file to where a member's fields stand, unless they are there already.
func (t *Target) UnderServer(lines string) string {
	const servers, indent = "servers:\n  ", "\n    "
	onlyAllows := strings.HasPrefix(lines, "allow: [") && !strings.Contains(lines, "\n") // one list serves them all
	if t.Ref.Server == "" || lines == "" || onlyAllows || strings.HasPrefix(lines, servers) {
		return lines
	}
	return servers + t.Family + ":" + indent + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", indent)
}

// Authorities returns the names that --authorize must list.
func (t *Target) Authorities() (names []string) {
	for _, member := range t.Members() {
		names = append(names, member.Authority())
	}
	return names
}

// AuthorityList returns those names as the value of --authorize.
func (t *Target) AuthorityList() string {
	names := t.Authorities()
	for i, name := range names {
		names[i] = strings.ReplaceAll(name, ",", `\,`)
	}
	return strings.Join(names, ",")
}

func (t *Target) authorizeMembers(authorized []string) error {
	for _, member := range t.Members() {
		if !slices.Contains(authorized, member.Authority()) {
			list := t.AuthorityList()
			if strings.ContainsAny(list, ` \`) {
				list = "'" + list + "'"
			}
			hint := fmt.Sprintf("if all are yours to test, pass --authorize %s (or set DROPTEST_AUTHORIZE)", list)
			if t.From != "" {
				hint += "; to test only some, list those under `servers` in a target file with `from`"
			}
			return member.doc.At("scope", hint, fmt.Sprintf("server %q is not authorised", member.Authority()))
		}
	}
	return nil
}
