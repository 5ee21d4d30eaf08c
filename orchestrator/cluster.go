package orchestrator

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
)

// clusterFlags say how to reach an outside NATS cluster.
type clusterFlags struct {
	NATS         string `name:"nats" group:"Cluster" placeholder:"URL" help:"An outside NATS server with JetStream, or several with commas between."`
	NATSCreds    string `name:"nats-creds" group:"Cluster" placeholder:"FILE" help:"A NATS credentials file. Or set DROPTEST_NATS_TOKEN, or DROPTEST_NATS_USER and DROPTEST_NATS_PASSWORD."`
	NATSCA       string `name:"nats-ca" group:"Cluster" placeholder:"FILE" help:"The authority that signed the server's certificate."`
	NATSCert     string `name:"nats-cert" group:"Cluster" placeholder:"FILE" help:"A client certificate."`
	NATSKey      string `name:"nats-key" group:"Cluster" placeholder:"FILE" help:"Its key."`
	NATSReplicas int    `name:"nats-replicas" group:"Cluster" placeholder:"N" help:"Copies of a stream that is not there yet. By default one on each server, up to 3."`
	NATSDomain   string `name:"nats-domain" group:"Cluster" placeholder:"NAME" help:"The JetStream domain, as behind a leaf node."`
	NATSMaxBytes int64  `name:"nats-max-bytes" group:"Cluster" placeholder:"N" help:"The size of a stream that is not there yet. By default none, or what the account demands."`

	Token    string `hidden:"" name:"nats-token" env:"DROPTEST_NATS_TOKEN"`
	User     string `hidden:"" name:"nats-user" env:"DROPTEST_NATS_USER"`
	Password string `hidden:"" name:"nats-password" env:"DROPTEST_NATS_PASSWORD"`
}

type dispatchFlags struct {
	clusterFlags
	Wait time.Duration `default:"1m" group:"Cluster" placeholder:"TIME" help:"Give up when no worker has had a run for this long; 0 for never. By default ${default}."`
}

func (f clusterFlags) connect(ctx context.Context) (*bus.Cluster, error) {
	for address := range strings.SplitSeq(f.NATS, ",") {
		if u, err := url.Parse(strings.TrimSpace(address)); err == nil && u.User != nil {
			password, has := u.User.Password()
			if !has {
				password = u.User.Username() // a token
			}
			redact.Add(password)
		}
	}
	if (f.NATSCert == "") != (f.NATSKey == "") {
		return nil, schemas.Usage("a client certificate needs its key", "give both --nats-cert and --nats-key")
	}
	cluster, err := bus.Connect(ctx, bus.Access{
		URL: f.NATS, Creds: f.NATSCreds, Token: f.Token, User: f.User, Password: f.Password,
		CA: f.NATSCA, Cert: f.NATSCert, Key: f.NATSKey, Replicas: f.NATSReplicas,
		Domain: f.NATSDomain, MaxBytes: f.NATSMaxBytes,
	})
	if err != nil && ctx.Err() == nil {
		return nil, schemas.Usage("cannot use the NATS server: "+err.Error(),
			"check the address, the credentials and --nats-ca, that it has JetStream, or --nats-domain; "+
				"if it lacks room, give --nats-replicas or --nats-max-bytes")
	}
	if err != nil {
		return nil, err
	}
	if copies, clustered := cluster.Replicas(); clustered && copies < 3 && f.NATSReplicas == 0 {
		cli.Notef("warning: the cluster keeps the events on only %s, and may not outlast the loss of one",
			cli.Count(copies, "server"))
	}
	return cluster, nil
}

// The subjects on which workers speak to dispatchers. Each of a run's ends with its token.
const (
	workSubject    = "droptest.work"
	claimSubject   = "droptest.claim."
	accountSubject = "droptest.account."
)

// A worker renews its claim on a run every beat. It stops work when it has failed to for a while, and
// only a while later is the run given to another.
const (
	beat        = time.Second
	claimGiveUp = 8 * beat
	claimLapse  = 10 * beat
)

// An offer is a run that waits for a worker. The worker takes nothing in it on trust.
type offer struct {
	Version  string         `json:"version"`
	Pipeline string         `json:"pipeline"`
	Cell     events.Cell    `json:"cell"`
	Campaign *events.Budget `json:"campaign,omitempty"`
}

// A claim takes a run, renews the hold on it, gives it back or declines it.
type claim struct {
	Worker  string `json:"worker"`
	Hold    string `json:"hold" jsonschema:"new each time that a worker takes a run"`
	Release bool   `json:"release,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}
