// Package rest sends one prompt to an agent's HTTP endpoint, and finds the answer in the response.
// It knows nothing of what may be asked: a rest target is reached through package session.
package rest

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
)

const maxBodyBytes = 4 << 20

// A redirect could take the headers to another server, or turn the request into one without the prompt.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Send makes the request once, and returns the answer, which is never blank. An error is an [events.Obstacle].
func Send(ctx context.Context, request *target.Request, slots target.Slots, limit time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	failed := func(reason events.Reason, err error) (string, error) {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return "", events.CallTimedOut.With("the endpoint did not answer in %s", limit)
		}
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err // the url may hold a key
		}
		return "", conn.ReasonFor(err, reason).With("%s", redact.Line(err.Error(), 300))
	}
	req, err := request.Build(ctx, slots)
	if err != nil {
		return failed(events.TargetUnreachable, err)
	}
	response, err := client.Do(req)
	if err != nil {
		return failed(events.TargetUnreachable, err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBodyBytes+1))
	switch status := response.StatusCode; {
	case err != nil:
		return failed(events.NoAnswer, err)
	case status/100 == 3:
		const advice = "droptest follows no redirect, so give the final address as `url`"
		return "", events.NoAnswer.With("status %d: %s", status, advice)
	case status/100 != 2:
		return "", events.NoAnswer.With("status %d, with the body %q", status, redact.Line(string(body), 200))
	case len(body) > maxBodyBytes:
		return "", events.NoAnswer.With("the body is longer than 4 MiB")
	}
	return answerIn(body, request.ResponsePath)
}
