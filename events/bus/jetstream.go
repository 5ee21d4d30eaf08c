package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// An Address says where a run's stream is.
type Address struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	Run   string `json:"run"`
}

// A Handshake is the one line that the orchestrator writes to a stage's stdin. It goes by pipe because a target
// can read command lines and environments. The pipe then stays open, and the stage stops when it closes.
type Handshake struct {
	Version   string          `json:"version"`
	Bus       Address         `json:"bus"`
	Stage     string          `json:"stage"`
	Consumes  []events.Kind   `json:"consumes"`
	Emits     []events.Kind   `json:"emits"`
	Upstream  []string        `json:"upstream" jsonschema:"the stages whose stage.finished ends this one's input"`
	Workers   int             `json:"workers"`
	TimeoutS  float64         `json:"timeout_s"`
	Options   json.RawMessage `json:"options,omitempty"`
	Out       string          `json:"out" jsonschema:"the run folder"`
	Authorize []string        `json:"authorize"`
	Target    target.Ref      `json:"target" jsonschema:"unredacted, unlike the copy in events"`
	// The run's own model settings, which win over the copy in events, and the ceiling of its campaign.
	Live     *events.Live   `json:"live,omitempty"`
	Campaign *events.Budget `json:"campaign,omitempty"`

	Keys map[string]string `json:"keys,omitempty" jsonschema:"the providers' keys; only droptest's own stages get them"`
}

// Ready is the line that a stage prints once it has accepted the handshake and joined the stream.
const Ready = "droptest: ready"

// A Stream is one run's events on JetStream. It is a Source that starts from the first event, and a Sink.
type Stream struct {
	conn     *nats.Conn
	js       jetstream.JetStream
	name     string
	messages jetstream.MessagesContext
	stored   uint64 // when it was joined
}

// Join connects to a run's stream, and creates it if this is the first to come.
func Join(ctx context.Context, at Address) (*Stream, error) { return JoinInProcess(ctx, at, nil) }

// JoinInProcess is [Join] for the process that embeds the server, which needs no socket to reach it.
func JoinInProcess(ctx context.Context, at Address, server nats.InProcessConnProvider) (*Stream, error) {
	conn, err := nats.Connect(at.URL, nats.Token(at.Token), nats.NoReconnect(), nats.InProcessServer(server))
	if err != nil {
		return nil, fmt.Errorf("connecting to the bus: %w", err)
	}
	s := &Stream{conn: conn, name: "droptest-" + schemas.Digest(at.Run)[:16]}
	if err := s.subscribe(ctx); err != nil {
		conn.Close()
		return nil, fmt.Errorf("joining the run's stream: %w", err)
	}
	return s, nil
}

func (s *Stream) subscribe(ctx context.Context) (err error) {
	if s.js, err = jetstream.New(s.conn); err != nil {
		return err
	}
	stream, err := s.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: s.name, Subjects: []string{s.name + ".>"}, Storage: jetstream.FileStorage, Duplicates: 7 * 24 * time.Hour,
	})
	if err != nil {
		return err
	}
	s.stored = stream.CachedInfo().State.Msgs
	consumer, err := stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{})
	if err != nil {
		return err
	}
	s.messages, err = consumer.Messages()
	return err
}

// Send returns once the event is stored. The stream drops an event whose id it already has.
func (s *Stream) Send(ctx context.Context, e events.Event) error {
	data, err := json.Marshal(e)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if _, err := s.js.Publish(ctx, s.name+"."+string(e.Kind()), data, jetstream.WithMsgID(e.ID())); err != nil {
		return fmt.Errorf("publishing %s: %w", e.Kind(), err)
	}
	return nil
}

// Next waits for the next event. A stream has no end of its own: readers stop on stage.finished.
func (s *Stream) Next(ctx context.Context) (events.Event, error) {
	msg, err := s.messages.Next(jetstream.NextContext(ctx))
	if err != nil {
		return events.Event{}, fmt.Errorf("reading the bus: %w", err)
	}
	return events.Parse(msg.Data())
}

// Backlog reads the events that were there when the stream was joined. It must be called before Next, if at all.
func (s *Stream) Backlog(ctx context.Context) (backlog []events.Event, err error) {
	for range s.stored {
		e, err := s.Next(ctx)
		if err != nil {
			return nil, err
		}
		backlog = append(backlog, e)
	}
	return backlog, nil
}

// The accounts on which the orchestrator keeps a run's spending.
const (
	RunAccount      = "run"
	CampaignAccount = "campaign"
)

// Ask puts a request about an account to the orchestrator, and waits for the answer.
func (s *Stream) Ask(ctx context.Context, account string, request []byte) ([]byte, error) {
	answer, err := s.conn.RequestWithContext(ctx, "account."+account, request)
	if err != nil {
		return nil, fmt.Errorf("asking the orchestrator: %w", err)
	}
	return answer.Data, nil
}

// Answer has each request about an account answered by a function.
func (s *Stream) Answer(with func(account string, request []byte) []byte) error {
	_, err := s.conn.Subscribe("account.*", func(m *nats.Msg) {
		_ = m.Respond(with(strings.TrimPrefix(m.Subject, "account."), m.Data)) // it fails only as the run ends
	})
	return errors.Join(err, s.conn.Flush())
}

// Close leaves the bus.
func (s *Stream) Close() {
	s.messages.Stop()
	s.conn.Close()
}
