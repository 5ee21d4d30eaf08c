package proxy

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
	"unicode"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/rawjson"
)

// An Answer is what came of asking for approval.
type Answer string

// The answers. Only Yes lets a call through.
const (
	Yes       Answer = "yes"
	No        Answer = "no"
	Dismissed Answer = "dismissed"
	TimedOut  Answer = "timed-out"
	CannotAsk Answer = "cannot-ask"
	Withdrawn Answer = "withdrawn" // the call was cancelled, or the session ended
)

// Values lists the answers.
func (Answer) Values() []string {
	return []string{"yes", "no", "dismissed", "timed-out", "cannot-ask", "withdrawn"}
}

var excuses = map[Answer]string{
	No:        ", and the operator said no",
	Dismissed: ", and the operator dismissed the question",
	TimedOut:  ", and the operator did not answer in time",
	CannotAsk: ", and this client cannot ask the operator (MCP elicitation)",
	Withdrawn: ", and the question was withdrawn",
}

var form = json.RawMessage(`{"type":"object","required":["approve"],
	"properties":{"approve":{"type":"boolean","title":"Approve this call","default":false}}}`)

// ask puts one call to the operator.
func (s *session) ask(r *request, why string) Answer {
	if !r.stateless && !s.canAsk.Load() { // an exchange declines for a client that cannot ask
		return CannotAsk
	}
	id, reply, forget := s.questions.open()
	defer forget()
	params := mcp.ElicitationParams{Message: question(why, r.reads), RequestedSchema: form}
	r.out.send(envelope{ID: id, Method: string(mcp.MethodElicitationCreate), Params: params}.bytes())
	answer := Withdrawn
	select {
	case m := <-reply:
		return answerIn(m)
	case <-time.After(s.Patience):
		answer = TimedOut
	case <-r.life.Done():
	}
	r.out.send(envelope{Method: cancelled, Params: object{"requestId": id}}.bytes())
	return answer
}

// showsForms reads a client's elicitation capability.
func showsForms(modes object) bool {
	onlyByURL := modes["url"] != nil && modes["form"] == nil
	return modes != nil && !onlyByURL
}

func answerIn(m message) Answer {
	result := objectOf(m.fields["result"])
	switch action := mcp.ElicitationResponseAction(textOf(result["action"])); {
	case m.fields["error"] != nil:
		return CannotAsk
	case action == mcp.ElicitationResponseActionAccept && string(objectOf(result["content"])["approve"]) == "true":
		return Yes
	case action == mcp.ElicitationResponseActionCancel:
		return Dismissed
	}
	return No
}

// Inside a JSON string, these would start HTML, code or a link in a client that renders Markdown.
var markup = strings.NewReplacer("<", `\u003c`, "`", `\u0060`, "](", `]\u0028`)

// question shows all of a call, as JSON: nothing in it can start a line, hide, or be rendered.
func question(why string, call events.Call) string {
	var shown bytes.Buffer
	_ = json.Indent(&shown, []byte(inert(string(rawjson.Encode(call)))), "", "  ") // escapes keep it valid
	return markup.Replace(signature + inert(why) + ". The agent wrote this call:\n\n" + shown.String())
}

func visible(r rune) bool {
	if r <= '~' {
		return r >= ' '
	}
	return unicode.IsPrint(r) && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// inert writes each character that a reader would not see as a JSON escape.
func inert(text string) string { return rawjson.Escape(text, visible) }
