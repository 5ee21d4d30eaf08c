package proxy

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/guard"
)

// AuditSchema names the format of a line of the audit log.
const AuditSchema = "droptest.audit/v1"

// An Entry is one line of the audit log.
type Entry struct {
	Schema   string         `json:"schema"`
	Time     time.Time      `json:"time"`
	Session  string         `json:"session,omitempty"`
	Tool     string         `json:"tool,omitempty" jsonschema:"absent for a message that could not be read safely"`
	Decision guard.Outcome  `json:"decision"`
	Why      string         `json:"why,omitempty" jsonschema:"the rule that the call met"`
	Answer   Answer         `json:"answer,omitempty" jsonschema:"what came of asking the operator"`
	Args     map[string]any `json:"args,omitempty" jsonschema:"redacted, and only for a call that met a rule"`

	Channel string         `json:"channel,omitempty" jsonschema:"of a write to memory"`
	Ruling  *events.Ruling `json:"firewall,omitempty"`
}

// An Audit is the log of every call, and of every message that was turned away.
type Audit struct {
	mu  sync.Mutex
	out io.Writer
}

// OpenAudit returns a log that stays open until the process ends. Without a path it is stderr.
func OpenAudit(path string) (*Audit, error) {
	if path == "" {
		return &Audit{out: os.Stderr}, nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil && othersCanUse(file) {
		err = file.Chmod(0o600)
	}
	if err == nil && endsInMidLine(path) {
		_, err = file.WriteString("\n")
	}
	if err != nil {
		hint := "give --audit a file of your own, in a folder that exists"
		return nil, &schemas.Problem{File: path, Message: "cannot keep the audit log here: " + err.Error(), Hint: hint}
	}
	return &Audit{out: file}, nil
}

// endsInMidLine reports whether a guard was killed as it wrote, so that the next entry needs a line of its own.
func endsInMidLine(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	last := make([]byte, 1)
	_, err = file.ReadAt(last, info.Size()-1)
	return err == nil && last[0] != '\n'
}

func othersCanUse(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular() && info.Mode().Perm()&0o077 != 0
}

func (a *Audit) write(e Entry) error {
	e.Schema, e.Time = AuditSchema, time.Now().UTC()
	if e.Decision == guard.Allowed { // the common case has one field to redact
		e.Tool = redact.Text(e.Tool)
	}
	line := rawjson.Encode(e)
	if e.Decision != guard.Allowed || e.Ruling != nil {
		line = redact.JSON(line)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	_, err := io.WriteString(a.out, inert(string(line))+"\n")
	return err
}

// rejected logs a message that was turned away unread.
func (a *Audit) rejected(session string, answer envelope) {
	why := strings.TrimPrefix(answer.Error.Message, signature)
	_ = a.write(Entry{Session: session, Decision: guard.Refused, Why: why}) // it is refused either way
}
