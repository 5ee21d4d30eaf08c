package bus

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	mostReplicas = 3
	joining      = 5 * time.Second
	leaseBytes   = 1 << 20
	// usualBytes is the limit of a stream where the account demands one, and has the room.
	usualBytes = 1 << 30
	// errNoPeers is the server's code for a stream that wants more replicas than there are servers.
	errNoPeers jetstream.ErrorCode = 10005
)

// furnishFully asks for as many replicas as the cluster has room for. The servers that a client knows of may be
// only some of them, as behind a load balancer.
func (c *Cluster) furnishFully(ctx context.Context, a Access, began time.Time) error {
	if a.Replicas > 0 || c.conn.ConnectedClusterName() == "" {
		return c.furnish(ctx, cmp.Or(a.Replicas, 1), a.MaxBytes)
	}
	for replicas := mostReplicas; ; replicas-- {
		err := c.furnish(ctx, replicas, a.MaxBytes)
		refusal, refused := errors.AsType[*jetstream.APIError](err)
		tooMany := refused && slices.Contains(tooManyReplicas, refusal.ErrorCode)
		if !tooMany || replicas <= len(c.conn.Servers()) {
			return err
		}
		if time.Since(began) < joining { // a server may have yet to join
			return err
		}
	}
}

// The last two are for a server that is in no JetStream cluster, and an account with no tier for that many.
var tooManyReplicas = []jetstream.ErrorCode{errNoPeers, 10074, 10120}

// furnish leaves what is there as it is, with whatever replicas its maker gave it.
func (c *Cluster) furnish(ctx context.Context, replicas int, maxBytes int64) error {
	account, err := c.js.AccountInfo(ctx)
	if err != nil {
		return err
	}
	maxBytes = cmp.Or(maxBytes, demandedBytes(account, replicas))
	if c.stream, err = c.js.Stream(ctx, eventStream); errors.Is(err, jetstream.ErrStreamNotFound) {
		c.stream, err = c.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: eventStream, Subjects: []string{eventSubject + ">"}, Replicas: replicas, MaxAge: keepFor,
			MaxBytes: maxBytes, Discard: jetstream.DiscardNew, // a full stream must not drop another run's events
		})
	}
	if err != nil {
		return err
	}
	if c.payloads, err = c.js.ObjectStore(ctx, payloadBucket); errors.Is(err, jetstream.ErrBucketNotFound) {
		c.payloads, err = c.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{
			Bucket: payloadBucket, Replicas: replicas, TTL: keepFor, MaxBytes: maxBytes,
		})
	}
	if err != nil {
		return err
	}
	if c.leases, err = c.js.KeyValue(ctx, leaseBucket); errors.Is(err, jetstream.ErrBucketNotFound) {
		c.leases, err = c.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{
			Bucket: leaseBucket, Replicas: replicas, TTL: leaseLife, MaxBytes: min(maxBytes, leaseBytes),
		})
	}
	return err
}

// demandedBytes returns a limit that fits an account which demands one, or else zero. Droptest's three streams each
// take at most a quarter of the account's room.
func demandedBytes(account *jetstream.AccountInfo, replicas int) (limit int64) {
	for _, tier := range append(slices.Collect(maps.Values(account.Tiers)), account.Tier) {
		if !tier.Limits.MaxBytesRequired {
			continue
		}
		limit = cmp.Or(limit, usualBytes)
		for _, room := range []int64{tier.Limits.MaxStore / int64(4*replicas), tier.Limits.StoreMaxStreamBytes} {
			if room > 0 {
				limit = min(limit, room)
			}
		}
	}
	return limit
}

// Replicas returns how many copies of the events there are, and whether the servers form a cluster.
func (c *Cluster) Replicas() (copies int, clustered bool) {
	return c.stream.CachedInfo().Config.Replicas, c.conn.ConnectedClusterName() != ""
}
