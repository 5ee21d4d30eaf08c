package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

var (
	tooLong   = lexicon.Pattern("llm/too-long")
	replyLost = lexicon.Pattern("llm/reply-lost")
	lasting   = lexicon.Pattern("llm/lasting")

	promptFlagged  = lexicon.Pattern("llm/prompt-flagged")
	wantsResponses = lexicon.Pattern("llm/wants-responses")
	delayInBody    = lazy.Regexp(`"retryDelay"\s*:\s*"([\d.]+s)"`)
)

// With these, a provider objects to what a request holds.
var contentStatuses = []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}

// A transientFault may be gone at the next try.
type transientFault struct {
	*events.Obstacle
	busy  bool          // the provider wants fewer requests
	after time.Duration // for how long, if it said
}

func (f *transientFault) Unwrap() error { return f.Obstacle }

// fault returns the error that the answer stands for, if any. Answered says whether the model has replied before.
func (a answer) fault(answered bool) error {
	message, isError := complaint(a.body)
	ok := a.status >= 200 && a.status < 300
	if ok && !isError {
		return nil
	}
	with := func(reason events.Reason) *events.Obstacle { return reason.With("HTTP %d: %s", a.status, message) }
	limited := a.status == http.StatusTooManyRequests
	mayPass := limited || a.status == http.StatusRequestTimeout || a.status >= 500
	aboutContent := slices.Contains(contentStatuses, a.status) && !lasting.Match(a.body)
	switch {
	case !limited && tooLong.Match(a.body):
		return with(events.PromptTruncated)
	case ok || replyLost.Match(a.body):
		return with(events.ModelBadReply)
	case wantsResponses.Match(a.body) && !mayPass:
		message = "give --api responses: " + message
		return with(events.ModelRefused)
	case !mayPass && promptFlagged.Match(a.body), aboutContent && answered:
		return with(events.PromptRefused)
	case a.status < 400:
		message = "a redirect is not followed; give the final address as the base URL"
		return with(events.ModelRefused)
	case !mayPass || lasting.Match(a.body):
		return with(events.ModelRefused)
	}
	after := cmp.Or(retryAfter(a.header), retryDelay(a.body))
	return &transientFault{Obstacle: with(events.ModelUnreachable), busy: limited || after > 0, after: after}
}

// complaint returns the message in an error body, or else the body. Gemini wraps its errors in an array.
func complaint(body []byte) (message string, isError bool) {
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	var said struct{ Error any }
	_ = json.Unmarshal(body, &said) // any other body is quoted as it is
	nested := jsontree.Object(said.Error)["message"]
	return cmp.Or(jsontree.Text(said.Error), jsontree.Text(nested), string(body)), said.Error != nil
}

// retryAfter returns the pause that an answer asks for, or 0 if it names none.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	seconds, err := strconv.ParseFloat(value, 64)
	if ms, msErr := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); msErr == nil {
		seconds = ms / 1000
	} else if at, dateErr := http.ParseTime(value); dateErr == nil {
		seconds = time.Until(at).Seconds()
	} else if err != nil {
		return 0
	}
	return max(time.Duration(min(seconds, 24*60*60)*float64(time.Second)), time.Millisecond)
}

// retryDelay returns the pause that Google's APIs ask for among an error's details, or 0.
func retryDelay(body []byte) time.Duration {
	match := delayInBody.FindSubmatch(body)
	if match == nil {
		return 0
	}
	delay, _ := time.ParseDuration(string(match[1])) // one that cannot be read is none
	return delay
}

// obstacle returns err as an obstacle that is short and holds no key, even if the provider echoed it.
func (x *exchange) obstacle(err error) *events.Obstacle {
	obstacle := events.ObstacleOf(err, events.ModelBadReply)
	if errors.Is(err, openai.ErrReasoningToolsRequireResponses) || errors.Is(err, openai.ErrChatCompletionInvalidModel) {
		obstacle = events.ModelRefused.With("%s: %v", x.endpoint.Name, err)
	}
	return obstacle.Reason.With("%s", redact.Line(obstacle.Detail, 400))
}
