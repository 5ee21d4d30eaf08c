package prereg

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// Terms are all that a lock fixes: for each part, its fields by their dotted paths. Comments and layout are not
// among them, and a value that could be a secret is there only as a hash.
type Terms map[string]map[string]string

// The parts that every campaign has. The others are "cell ID" and "target FILE".
const (
	headerPart   = "header"
	budgetPart   = "budget"
	pipelinePart = "pipeline"
)

// The fields whose values a lock shows. Any other, and so any that is added to those files, is hashed.
var (
	shownOfTarget = lazy.Regexp(`^(family|scope|requires_scope|transport|command|timeout_s|purpose|framework|` +
		`system_prompt_file|probe_packs|compliance_maps|disposable|allow|host_approves|weakness_classes|primary_tools|` +
		`seed_tool_ceiling|calibration|accept|control_config\.\w+_(tools|names|mode|policy))(\.|$)`)
	shownOfPipeline = lazy.Regexp(
		`^(schema|stages\.\d+\.(name|run|protocol|consumes|emits|workers|timeout_s|options\.pairs))(\.|$)`)
	everything = lazy.Regexp(``)
)

// Under names the user's own pipeline that makes the runs, which is one of the terms.
func (c *Campaign) Under(pipeline any) { c.pipeline, c.defaultPipeline = pipeline, false }

// UnderDefault says that the default pipeline makes the runs. That choice is one of the terms, and the pipeline's
// content is not, since a new release of droptest may change it.
func (c *Campaign) UnderDefault() { c.pipeline, c.defaultPipeline = nil, true }

// Terms returns the terms as the files give them now. What ships inside droptest is given as the lock has it.
func (c *Campaign) Terms() Terms {
	terms := Terms{
		headerPart:   fields(File{ID: c.ID, Question: strings.Join(strings.Fields(c.Question), " ")}, everything),
		budgetPart:   fields(c.Budget, everything),
		pipelinePart: fields(c.pipeline, shownOfPipeline),
	}
	locked := c.lockedTerms()
	if c.defaultPipeline {
		terms[pipelinePart] = defaultPipelineFields(locked[pipelinePart])
	}
	for name, t := range c.targets {
		part := "target " + name
		if t.Ref.IsReference() {
			terms[part] = practiceAppFields(locked[part])
		} else {
			terms[part] = targetFields(t)
		}
	}
	for _, cell := range c.Cells {
		part := "cell " + cell.ID
		terms[part] = withLockedProviders(cell.fields(), locked[part])
	}
	maps.DeleteFunc(terms, func(_ string, part map[string]string) bool { return len(part) == 0 })
	return terms
}

// Of names the terms that bear on a cell's runs. The budget does not: it only bears on a run that it cuts short.
func (t Terms) Of(cell Cell) string {
	return schemas.Digest([]any{t[headerPart], t[pipelinePart], t["target "+cell.Target], t["cell "+cell.ID]})
}

// Recheck reads a cell's target again, since a long campaign gives time to edit it or its prompt.
func (c *Campaign) Recheck(cell Cell) error {
	t, err := target.Ref{File: cell.Work.Target.File}.Load()
	if err != nil {
		return err
	}
	part := "target " + cell.Target
	before := Terms{part: targetFields(c.targets[cell.Target])}
	return c.refuse("the campaign began", before.changesTo(Terms{part: targetFields(t)}))
}

// targetFields includes the text of a system_prompt_file, which loading has put in the prompt's place,
// and what each attachment says.
func targetFields(t *target.Target) map[string]string {
	file := t.File
	file.SystemPrompt = strings.ReplaceAll(file.SystemPrompt, "\r\n", "\n")
	all := fields(file, shownOfTarget)
	attachments := map[string][]target.Attachment{"probe_packs": t.Packs, "compliance_maps": t.Maps, "learned": t.Lessons}
	for name, files := range attachments {
		for i, attached := range files {
			all[fmt.Sprintf("%s.%d.content", name, i)] = hidden(attached.Digest())
		}
	}
	return all
}

func (c Cell) fields() map[string]string {
	live := *cmp.Or(c.Work.Live, &events.Live{})
	live.Budget = c.Ceiling
	all := fields(live, everything)
	all["target"], all["planner"], all["runs"] = c.Target, string(c.Work.Planner), strconv.Itoa(c.Runs)
	if len(c.Work.Classes) > 0 {
		all["classes"] = fmt.Sprint(slices.Sorted(slices.Values(c.Work.Classes)))
	}
	for _, bar := range c.Bars {
		all["bars."+bar.Name+".when"], all["bars."+bar.Name+".at_least"] = bar.normal, strconv.Itoa(bar.AtLeast)
	}
	return all
}

// fields flattens v, as JSON would hold it.
func fields(v any, shown *lazy.Expression) map[string]string {
	var tree any
	encoded, _ := json.Marshal(v) // droptest's own types always encode, and decode again
	_ = schemas.Unmarshal(encoded, &tree)
	all := map[string]string{}
	jsontree.Walk(tree, func(steps jsontree.Path, node any) bool {
		switch node.(type) {
		case nil, map[string]any, []any:
			return true
		}
		path, text := strings.Join(steps, "."), fmt.Sprint(node)
		if text == "" || !shown.MatchString(path) || redact.Shaped(text) {
			text = hidden(schemas.Digest([]any{path, node}))
		}
		all[path] = text
		return true
	})
	return all
}

func hidden(digest string) string { return "sha256:" + digest[:16] }

func (t Terms) changesTo(now Terms) (changes []events.Change) {
	for _, part := range keysOfBoth(t, now) {
		for _, field := range keysOfBoth(t[part], now[part]) {
			if t[part][field] != now[part][field] {
				changes = append(changes, events.Change{Part: part, Field: field, Old: t[part][field], New: now[part][field]})
			}
		}
	}
	return changes
}

func keysOfBoth[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	return lists.Set(keys)
}

// refuse returns the error that shows the changes, or nil if there are none.
func (c *Campaign) refuse(since string, changes []events.Change) error {
	if len(changes) == 0 {
		return nil
	}
	var parts []string
	for _, change := range changes {
		parts = append(parts, change.Part)
	}
	hint := "undo the change, or record it with `droptest campaign amend " + c.Path + " --reason TEXT`, " +
		"which supersedes the runs that it touches"
	if slices.Contains(parts, pipelinePart) {
		hint = "if it was locked with --pipeline, give that to every campaign command; else " + hint
	}
	message := "changed since " + since + ": " + strings.Join(slices.Compact(parts), ", ") + Describe(changes)
	return &schemas.Problem{File: c.Path, Message: message, Hint: hint}
}

// Describe puts each of the first changes on an indented line of its own.
func Describe(changes []events.Change) string {
	const most = 30
	var text strings.Builder
	for _, change := range changes[:min(len(changes), most)] {
		text.WriteString("\n  " + change.String())
	}
	if len(changes) > most {
		fmt.Fprintf(&text, "\n  and %d more", len(changes)-most)
	}
	return text.String()
}
