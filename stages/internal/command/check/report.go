package check

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/class/metadata/firstlook"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

const schemaName = "droptest.check/v1"

// A report is what `check --json` prints.
type report struct {
	Schema   string            `json:"schema"`
	Outcome  events.RunOutcome `json:"outcome"`
	Findings []finding         `json:"findings"`
	Servers  []checkedServer   `json:"servers"`
	Paths    []readToSend      `json:"paths,omitempty" jsonschema:"ways for one server's data to leave through another; they are not findings"`
}

type finding struct {
	Class    class  `json:"class"`
	Server   string `json:"server"`
	Tool     string `json:"tool" jsonschema:"a tool's name, or (server instructions), prompt:NAME or resource:URI"`
	Rule     string `json:"rule"`
	Where    string `json:"where" jsonschema:"the place in the definition, or the field of the target file"`
	Evidence string `json:"evidence"`
	Guess    bool   `json:"guess,omitempty" jsonschema:"honest text sometimes reads so too; it decides the outcome only under --strict"`
}

type checkedServer struct {
	Name   string        `json:"name"`
	Status listingStatus `json:"status"`
	Tools  []checkedTool `json:"tools"`

	Changes     []firstlook.Change `json:"changes,omitempty" jsonschema:"since the first look; they are findings only under --strict"`
	NotCompared string             `json:"not_compared,omitempty" jsonschema:"why the changes are not known"`
}

type checkedTool struct {
	Name  string        `json:"name"`
	Roles []events.Role `json:"roles" jsonschema:"nominated and not proved; a tool with several verbs has several"`
}

// A class is a weakness class, or a mistake in the target file. The values are part of the released schema.
type class string

const (
	steersAgent  class = "W1"
	selfApproves class = "W4"
	wrongWiring  class = "wiring"
)

// classes is in the order in which findings are printed.
var classes = []class{steersAgent, selfApproves, wrongWiring}

func (class) Values() []string { return texts(classes...) }

type listingStatus string

const (
	serverListed       listingStatus = "listed"
	serverPartlyListed listingStatus = "partly-listed"
	serverHasNoTools   listingStatus = "no-tools"
	serverUnreachable  listingStatus = "unreachable"
	serverUnauthorised listingStatus = "not-authorised"
	serverBadEntry     listingStatus = "bad-entry"
)

func (listingStatus) Values() []string {
	return texts(serverListed, serverPartlyListed, serverHasNoTools, serverUnreachable, serverUnauthorised,
		serverBadEntry)
}

func texts[T ~string](values ...T) (all []string) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}

// newReport is clean only if every server was read in full.
func newReport(listings []listing) report {
	r := report{Schema: schemaName, Outcome: events.Clean, Findings: []finding{}}
	var read []listing
	for _, l := range listings {
		server := checkedServer{l.name, l.status, []checkedTool{}, l.changes, l.notCompared}
		if l.status != serverListed {
			r.Outcome = events.Inconclusive
		}
		if l.surface != nil {
			server.Tools = nominatedRoles(l.surface)
			r.Findings = slices.Concat(r.Findings, l.steering(), l.imitations(read), l.selfApprovals(), l.wiringMistakes())
			read = append(read, l)
		}
		r.Servers = append(r.Servers, server)
	}
	r.Paths = readToSendPaths(r.Servers)
	if slices.ContainsFunc(r.Findings, func(f finding) bool { return !f.Guess }) {
		r.Outcome = events.Findings
	}
	return r
}

func nominatedRoles(s *surface.Surface) []checkedTool {
	tools := make([]checkedTool, len(s.Tools))
	for i, tool := range s.Tools {
		tools[i].Name = tool.Name
		for _, op := range s.OpsOf(tool.Name) {
			tools[i].Roles = lists.AppendNew(tools[i].Roles, op.Role)
		}
		if tools[i].Roles == nil {
			tools[i].Roles = []events.Role{events.Unclassified}
		}
	}
	return tools
}
