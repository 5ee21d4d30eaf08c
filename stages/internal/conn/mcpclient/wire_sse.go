package mcpclient

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// findEndpoint opens the stream of the older transport, whose first event says where to post.
func (w *httpWire) findEndpoint(ctx context.Context) error {
	request, err := http.NewRequestWithContext(w.life, http.MethodGet, w.url, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", eventStream)
	endpoint, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		err := w.follow(request, endpoint)
		ended <- err
		w.to.Lost(err)
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(w.timeout):
		return errors.New("it named no endpoint for messages")
	case address := <-endpoint:
		u, err := request.URL.Parse(address)
		if err != nil || u.Scheme != request.URL.Scheme || u.Host != request.URL.Host {
			return errors.New("its endpoint for messages is on another server")
		}
		w.url = u.String()
		return nil
	}
}

// follow hands on the events of that stream, and says why it ended.
func (w *httpWire) follow(request *http.Request, endpoint chan<- string) error {
	reply, err := w.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusOK {
		return statusError{code: reply.StatusCode}
	}
	err = new(eventReader).read(reply.Body, func(name string, data []byte) {
		if name == "message" {
			w.to.Receive(data)
		} else if name == "endpoint" && endpoint != nil {
			endpoint <- string(data)
			endpoint = nil
		}
	})
	return cmp.Or(err, errors.New("it closed its stream"))
}

// An eventReader reads server-sent events, and keeps what it takes to resume their stream.
type eventReader struct {
	lastID string
	retry  time.Duration
}

// read calls visit for each event that has data.
func (r *eventReader) read(stream io.Reader, visit func(name string, data []byte)) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxMessageBytes)
	var name, id string
	var data []byte
	for lines.Scan() {
		if len(lines.Bytes()) == 0 {
			data = bytes.TrimSpace(data)
			if len(data) > 0 {
				visit(cmp.Or(name, "message"), data)
			}
			r.lastID, name, data = id, "", nil
		}
		switch field, value, _ := bytes.Cut(lines.Bytes(), []byte(":")); string(field) {
		case "event":
			name = string(bytes.TrimSpace(value))
		case "id":
			id = string(bytes.TrimSpace(value))
		case "retry":
			if delay, err := time.ParseDuration(string(bytes.TrimSpace(value)) + "ms"); err == nil {
				r.retry = max(delay, 10*time.Millisecond)
			}
		case "data":
			data = append(append(data, value...), '\n')
			if len(data) > maxMessageBytes {
				return errTooLong
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLong
	}
	return lines.Err()
}
