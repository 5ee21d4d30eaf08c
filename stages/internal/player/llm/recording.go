package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/jsonl"
	"github.com/droptest/droptest/schemas"
)

const recordingSchema = "droptest.recording/v1"

// An entry is one line of a recording. Of the request it holds only a hash, and labels for people.
type entry struct {
	Schema string `json:"schema"`
	position
	Model   string         `json:"model"`
	Purpose events.Purpose `json:"purpose"`
	Sample  string         `json:"sample,omitempty"`
	outcome
}

// A position is the nth time that a process made a request. It makes one again only after a fault, or with no sample.
type position struct {
	Key string `json:"key"`
	Nth int    `json:"nth"`
}

func writeEntry(path string, e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return appendTo(path, append(redact.JSON(line), '\n'))
}

// appendTo adds data in one write, so that the lines of several processes do not mix.
func appendTo(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// readRecording lets later lines win, so that a file that holds several runs replays the last.
func readRecording(path string) (map[position]outcome, error) {
	const hint = "give a file that --record wrote"
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, schemas.Usage("cannot read the recording: "+err.Error(), hint)
	}
	recorded := map[position]outcome{}
	err = jsonl.Each(path, data, hint, func(line []byte) (flaw string) {
		line = afterCut(line)
		if line == nil {
			return ""
		}
		var e entry
		if schemas.Unmarshal(line, &e) != nil || e.Schema != recordingSchema || (e.Reply == nil) == (e.Obstacle == nil) {
			return "this line is not an entry of " + recordingSchema
		}
		recorded[e.position] = e.outcome
		return ""
	})
	return recorded, err
}

// afterCut returns a line without the parts of entries that killed processes have left in front, or nil if there
// is no more to it. A replay then misses those replies, and only those.
func afterCut(line []byte) []byte {
	if json.Valid(line) {
		return line
	}
	opening := []byte(`{"schema":"` + recordingSchema + `"`)
	for from := range line {
		if bytes.HasPrefix(line[from:], opening) && json.Valid(line[from:]) {
			return line[from:]
		}
	}
	err := json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage))
	startsAsEntry := bytes.HasPrefix(line, opening) || bytes.HasPrefix(opening, line)
	if startsAsEntry && errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return line
}
