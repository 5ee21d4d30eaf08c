package bus

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/droptest/droptest/schemas"
)

// What droptest keeps on a cluster. All runs share these, since nothing replicated can be made while a server is down.
const (
	eventStream   = "DROPTEST_EVENTS"
	payloadBucket = "droptest_payloads"
	leaseBucket   = "droptest_leases"

	keepFor = 7 * 24 * time.Hour // the events of a run that was never collected
)

// A request is repeated until the cluster has had time to elect new leaders, many times over.
const (
	requestLimit = 2 * time.Second
	outageLimit  = 2 * time.Minute
)

// Access says how to reach an outside cluster.
type Access struct {
	URL                          string
	Creds, Token, User, Password string
	CA, Cert, Key                string
	Replicas                     int    // 0 for one on each server, up to 3
	Domain                       string // of JetStream, as behind a leaf node
	MaxBytes                     int64  // of each stream; 0 for no limit, unless the account demands one
}

// A Cluster is a connection to outside NATS servers, which outlasts the loss of any one. It is safe for concurrent use.
type Cluster struct {
	conn     *nats.Conn
	js       jetstream.JetStream
	stream   jetstream.Stream
	payloads jetstream.ObjectStore
	leases   jetstream.KeyValue
}

// Connect joins a cluster, and makes what droptest keeps there if this is the first to come.
func Connect(ctx context.Context, a Access) (c *Cluster, err error) {
	options := []nats.Option{nats.Name("droptest"), nats.MaxReconnects(-1), nats.ReconnectWait(200 * time.Millisecond),
		nats.PingInterval(2 * time.Second), nats.Token(a.Token), nats.UserInfo(a.User, a.Password),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})} // each shows as a failed request
	if a.Creds != "" {
		options = append(options, nats.UserCredentials(a.Creds))
	}
	if a.CA != "" {
		options = append(options, nats.RootCAs(a.CA))
	}
	if a.Cert != "" {
		options = append(options, nats.ClientCert(a.Cert, a.Key))
	}
	c = &Cluster{}
	if c.conn, err = nats.Connect(a.URL, options...); err != nil {
		return nil, err
	}
	c.js, err = jetstream.New(c.conn)
	if a.Domain != "" {
		c.js, err = jetstream.NewWithDomain(c.conn, a.Domain)
	}
	if err == nil {
		began := time.Now()
		err = persist(ctx, 15*time.Second, func(ctx context.Context) error { return c.furnishFully(ctx, a, began) })
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// persist repeats a request that is safe to repeat, until it works or patience is over. Each try gets longer.
func persist(ctx context.Context, patience time.Duration, request func(context.Context) error) error {
	for start, limit := time.Now(), requestLimit; ; limit += time.Second {
		limited, cancel := context.WithTimeout(ctx, limit)
		err := request(limited)
		cancel()
		if err == nil || time.Since(start) > patience || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(250 * time.Millisecond):
		}
	}
}

// Token stands for a name in subjects and keys, where the name itself might not be valid.
func Token(name string) string { return schemas.Digest(name)[:24] }

// Ask sends one request, and waits briefly for its answer.
func (c *Cluster) Ask(ctx context.Context, subject string, request []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	answer, err := c.conn.RequestWithContext(ctx, subject, request)
	if err != nil {
		return nil, err
	}
	return answer.Data, nil
}

// Answer serves the requests on a subject until stop is called. Where several do, each request goes to one.
func (c *Cluster) Answer(subject string, with func(request []byte) []byte) (stop func(), err error) {
	// the asker repeats it
	sub, err := c.conn.QueueSubscribe(subject, "droptest", func(m *nats.Msg) { _ = m.Respond(with(m.Data)) })
	return func() { _ = sub.Unsubscribe() }, err
}

// Close leaves the cluster.
func (c *Cluster) Close() { c.conn.Close() }
