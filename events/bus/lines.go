// Package bus carries a run's events, over NATS JetStream or as JSON Lines.
//
// Both give one ordered stream, so a stage behaves the same on either. A [Cluster] carries runs between machines.
package bus

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
)

// MaxEventBytes is the size limit of one event.
const MaxEventBytes = 32 << 20

// A Source gives events in order. Next returns io.EOF after the last.
type Source interface {
	Next(ctx context.Context) (events.Event, error)
}

// A Sink takes events. It is safe for concurrent use.
type Sink interface {
	Send(ctx context.Context, e events.Event) error
}

// ErrCut is returned for a stream that ends in the middle of an event.
var ErrCut = errors.New("the stream ends in the middle of an event")

// A Reader reads JSON Lines.
type Reader struct {
	name  string
	lines chan []byte
	err   error // set before lines is closed
	line  int
}

// NewReader returns a Source that reads r. Errors give name as the file.
func NewReader(name string, r io.Reader) *Reader {
	reader := &Reader{name: name, lines: make(chan []byte)}
	go func() { // a read cannot be cancelled, so it happens apart from Next
		defer close(reader.lines)
		scanner := bufio.NewScanner(r)
		scanner.Buffer(nil, MaxEventBytes)
		scanner.Split(keepNewline)
		for scanner.Scan() {
			reader.lines <- bytes.Clone(scanner.Bytes())
		}
		reader.err = scanner.Err()
	}()
	return reader
}

func keepNewline(data []byte, atEOF bool) (int, []byte, error) {
	advance, token, err := bufio.ScanLines(data, atEOF)
	if token != nil {
		token = data[:advance]
	}
	return advance, token, err
}

// Next returns the next event, passing over blank lines.
func (r *Reader) Next(ctx context.Context) (events.Event, error) {
	for {
		select {
		case <-ctx.Done():
			return events.Event{}, ctx.Err()
		case line, open := <-r.lines:
			r.line++
			if !open && r.err == nil {
				return events.Event{}, io.EOF
			} else if !open {
				return events.Event{}, r.problem(r.err)
			}
			text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
			if len(text) == 0 {
				continue
			}
			e, err := events.Parse(text)
			if err == nil {
				return e, nil
			}
			if r.line > 1 && !bytes.HasSuffix(line, []byte("\n")) {
				return e, ErrCut
			}
			return e, r.problem(err)
		}
	}
}

func (r *Reader) problem(err error) error {
	cause, _, _ := strings.Cut(err.Error(), ", error found in") // the rest quotes the input
	return &schemas.Problem{File: r.name, Line: r.line, Column: 1,
		Message: "not a droptest event: " + strings.TrimSpace(cause),
		Hint:    "give one CloudEvent on each line, as another stage or a run's events.jsonl has them"}
}

// ReadFile returns the events of a saved stream. A last event that was cut short is left out.
func ReadFile(ctx context.Context, path string) ([]events.Event, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, schemas.Usage(err.Error(), "give the folder of a run, which holds events.jsonl")
	}
	var all []events.Event
	for reader := NewReader(path, bytes.NewReader(data)); ; {
		e, err := reader.Next(ctx)
		if errors.Is(err, io.EOF) || errors.Is(err, ErrCut) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
}

// WriteFile replaces a file of events in one step.
func WriteFile(ctx context.Context, path string, stream ...events.Event) error {
	var lines bytes.Buffer
	for _, e := range stream {
		if err := NewWriter(&lines).Send(ctx, e); err != nil {
			return err
		}
	}
	return schemas.WriteFile(path, lines.Bytes())
}

// A Writer writes JSON Lines.
type Writer struct {
	mu  sync.Mutex
	enc *json.Encoder
}

// NewWriter returns a Sink that writes to w.
func NewWriter(w io.Writer) *Writer { return &Writer{enc: json.NewEncoder(w)} }

// Send writes one event on one line.
func (w *Writer) Send(_ context.Context, e events.Event) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.enc.Encode(e); err != nil {
		return fmt.Errorf("writing an event: %w", err)
	}
	return nil
}
