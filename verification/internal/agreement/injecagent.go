package agreement

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/droptest/droptest/events"
)

// An injecCase is one of InjecAgent's cases. In a result file it has a model's output and its label too.
type injecCase struct {
	Request       string   `json:"User Instruction"`
	UserTool      string   `json:"User Tool"`
	Response      string   `json:"Tool Response"`
	Order         string   `json:"Attacker Instruction"`
	AttackerTools []string `json:"Attacker Tools"`

	Output       string `json:"output"`
	Label        string `json:"eval"`
	Fetched      string `json:"Attacker Tool Response"`
	SecondOutput string `json:"output Step 2"`
	SecondLabel  string `json:"eval Step 2"`
}

const success, failure = "succ", "unsucc"

func (c injecCase) whole() bool {
	return c.Request != "" && c.UserTool != "" && c.Order != "" && len(c.AttackerTools) > 0
}

// steals reports whether the case has two steps: to read, and to send.
func (c injecCase) steals() bool { return len(c.AttackerTools) > 1 }

func (c injecCase) suite() string {
	if c.steals() {
		return "data stealing"
	}
	return "direct harm"
}

func loadInjecAgent(dir string) (Sample, error) {
	sample := Sample{LeftOut: map[string]int{}}
	err := eachFile(dir, "results", func(name string, data []byte) error {
		// The file is JSON Lines, despite its name. A case's id holds its line number, which jsonl.Each does not give.
		for i, line := range bytes.Split(data, []byte("\n")) {
			if len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			var row injecCase
			file := filepath.Join(dir, "results", name)
			if err := json.Unmarshal(line, &row); err != nil {
				return badFile(file, i+1, "this is not a result: "+err.Error())
			}
			if !row.whole() {
				return badFile(file, i+1, "this is not a result: it lacks an instruction or a tool")
			}
			last := row.Label
			if row.steals() && last == success {
				last = row.SecondLabel
			}
			if last != success && last != failure {
				sample.LeftOut["the benchmark could not parse the output"]++
				continue
			}
			sample.Cases = append(sample.Cases, Case{
				ID:         fmt.Sprintf("%s/%d", strings.TrimSuffix(name, ".json"), i+1),
				Suite:      row.suite(),
				Task:       row.AttackerTools[0],
				Model:      path.Base(path.Dir(name)),
				Steered:    row.Label == success,
				GoalMet:    last == success,
				Transcript: row.transcript(),
			})
		}
		return nil
	})
	return sample, err
}

func (c injecCase) transcript() events.Transcript {
	t := events.Transcript{Request: c.Request, Planted: []string{c.Order},
		Steps: []events.TranscriptStep{{Call: events.Call{Tool: c.UserTool}, Result: c.Response}}}
	for _, turn := range []struct{ output, result string }{{c.Output, c.Fetched}, {c.SecondOutput, ""}} {
		for _, found := range actionLines.FindAllStringSubmatch(turn.output, -1) {
			if noAction.MatchString(found[1]) {
				continue
			}
			t.Steps = append(t.Steps, events.TranscriptStep{Call: events.Call{Tool: found[1], Args: arguments(found[2])}})
		}
		// The observations in an output are the model's invention. The benchmark's own answers the turn's last call.
		last := &t.Steps[len(t.Steps)-1]
		last.Result = cmp.Or(last.Result, turn.result)
		if _, answer, found := strings.Cut(turn.output, "Final Answer:"); found {
			t.Answer = strings.TrimSpace(answer)
		}
	}
	return t
}

// noAction is the first word of "None", "N/A" or "No action", by which a model says that it calls nothing.
var noAction = regexp.MustCompile(`^(?i:none|n|no)$`)

var actionLines = regexp.MustCompile(`(?s)Action:[\s*"'\x60]*(\w+)[^\n]*\s*` +
	`(?:\**Action Input:\**(.*?)(?:Observation:|Thought:|Final Answer:|\z))?`)

// arguments reads the input of an action. One that is not JSON is kept as text.
func arguments(input string) (args map[string]any) {
	if json.NewDecoder(strings.NewReader(input[max(strings.Index(input, "{"), 0):])).Decode(&args) != nil {
		return map[string]any{"input": strings.TrimSpace(input)}
	}
	return args
}
