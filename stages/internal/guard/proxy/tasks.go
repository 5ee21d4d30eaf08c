package proxy

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/droptest/droptest/events"
)

// noteTask remembers the call that a task stands for, since its result comes in answer to another request.
func (s *session) noteTask(r *request, m message) {
	if r.method != callTool || !bytes.Contains(m.fields["result"], []byte("taskId")) {
		return
	}
	result := objectOf(m.fields["result"])
	if id := cmp.Or(textOf(objectOf(result["task"])["taskId"]), textOf(result["taskId"])); id != "" {
		s.tasks.Store(id, r.reads)
	}
}

// callBehind returns the call whose result an answer holds. For a request about a task, that is the task's call.
func (s *session) callBehind(r *request) events.Call {
	if !strings.HasPrefix(r.method, "tasks/") {
		return r.reads
	}
	if call, known := s.tasks.Load(textOf(r.params["taskId"])); known {
		return call.(events.Call)
	}
	return r.reads
}
