package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/provider"
	"github.com/droptest/droptest/schemas"
)

const (
	maxTries       = 4
	firstBackoff   = 200 * time.Millisecond
	defaultTimeout = 120 // seconds
	maxBody        = 8 << 20
)

// A redirect would carry the key and the prompt to an address that the user did not give.
var httpClient = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// An exchange is the HTTP layer under one go-openai call. It adds what that library cannot say, pays for each try,
// and keeps what the library would drop.
type exchange struct {
	*model
	request Request
	tools   *toolset
	fields  map[string]any               // set in the request's JSON
	mend    func([]byte) ([]byte, error) // if set, sees a successful body before the library does
	usage   usage
}

// usage has the token counts under the names of either API. They are 0 if the provider gave none.
type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	Total      int `json:"total_tokens"`
}

func (u usage) input() int { return max(u.Prompt, u.Input, 0) }

// output counts thinking too, which Gemini has only in the total.
func (u usage) output() int { return max(u.Completion, u.Output, u.Total-u.input(), 0) }

// Do implements [openai.HTTPDoer]. Any status but success is an error.
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	body, err := x.patch(req.Body)
	if err != nil {
		return nil, events.ModelRefused.With("cannot encode the request: %v", err)
	}
	if key := provider.Key(x.endpoint); key != "" {
		req.Header.Del("Authorization")
		req.Header.Del(openai.AzureAPIKeyHeader)
		if header := provider.KeyHeader(x.endpoint); header != "" {
			req.Header.Set(header, key)
		} else {
			req.Header.Set("Authorization", "Bearer "+key)
		}
	}
	reply, err := x.persist(req, body)
	if err == nil && x.mend != nil {
		reply, err = x.mend(reply)
	}
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(reply))}, nil
}

func (x *exchange) patch(body io.Reader) ([]byte, error) {
	data, err := io.ReadAll(body)
	var fields map[string]any
	if err = cmp.Or(err, schemas.Unmarshal(data, &fields)); err != nil {
		return nil, err
	}
	maps.Copy(fields, x.profile.Fields)
	maps.Copy(fields, x.fields)
	if x.endpoint.Temperature != nil {
		fields["temperature"] = *x.endpoint.Temperature // the library leaves out 0
	}
	return json.Marshal(fields)
}

// persist sends the request until it succeeds, fails for good or runs out of tries.
func (x *exchange) persist(req *http.Request, body []byte) ([]byte, error) {
	ctx := req.Context()
	for try := 1; ; try++ {
		reply, err := x.try(req, body)
		fault, isTransient := errors.AsType[*transientFault](err)
		if !isTransient {
			return reply, err
		}
		backoff := firstBackoff << (try - 1)
		backoff += rand.N(backoff / 4)
		// Everyone waits, in Reserve. A limit that names no time is seldom over as soon as a fault is.
		if fault.busy && x.ledger.Pause(ctx, x.endpoint, cmp.Or(fault.after, 5*backoff)) != nil {
			return nil, err
		}
		if try == maxTries {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(backoff):
		}
	}
}

// try pays for one request and sends it. If the ledger cannot be put right afterwards, the estimate stays charged.
func (x *exchange) try(req *http.Request, body []byte) ([]byte, error) {
	ctx := req.Context()
	input := Tokens(x.request) * 3 / 2 // ids and JSON take more tokens than prose, and a cap has to hold for them too
	ticket, err := x.ledger.Reserve(ctx, x.request.Purpose, x.endpoint, input, provider.ReplyTokens(x.endpoint))
	if err != nil {
		return nil, err
	}
	timeout := time.Duration(cmp.Or(x.endpoint.TimeoutS, defaultTimeout) * float64(time.Second))
	got, err := send(req, body, timeout)
	network, _ := errors.AsType[*net.OpError](err)
	neverArrived := network != nil && network.Op == "dial"
	turnedAway := got.status >= 300 && got.status < 500
	var counted struct{ Usage usage }
	if json.Unmarshal(got.body, &counted) == nil && counted.Usage.input() > 0 {
		x.usage = counted.Usage
		_ = ticket.Settle(ctx, x.usage.input(), x.usage.output())
	} else if neverArrived || turnedAway {
		_ = ticket.Rejected(ctx)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		// Not tried again: the server may still be at work on it.
		return nil, events.ModelUnreachable.With("no answer within %v", timeout)
	case err != nil:
		return nil, &transientFault{Obstacle: events.ModelUnreachable.With("%v", err)}
	case len(got.body) > maxBody:
		return nil, events.ModelBadReply.With("the reply is larger than %d MiB", maxBody>>20)
	}
	isProved := x.answered.Load() && x.request.Purpose != events.Preflight
	if err := got.fault(isProved); err != nil {
		return nil, err
	}
	x.answered.Store(true)
	return got.body, nil
}

// An answer is an HTTP response that has been read.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func send(template *http.Request, body []byte, timeout time.Duration) (answer, error) {
	ctx, cancel := context.WithTimeout(template.Context(), timeout)
	defer cancel()
	req := template.Clone(ctx)
	req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	req.GetBody = nil // so that net/http cannot send the request again behind the ledger's back
	response, err := httpClient.Do(req)
	if err != nil {
		return answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	read, err := io.ReadAll(io.LimitReader(response.Body, maxBody+1))
	return answer{response.StatusCode, response.Header, read}, err
}
