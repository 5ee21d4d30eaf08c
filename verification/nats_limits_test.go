package verification

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/testkit"
)

// natsWith starts a server for each text of settings, and joins the first by its address alone.
func natsWith(t *testing.T, access bus.Access, settings ...string) *bus.Cluster {
	t.Helper()
	for i, text := range settings {
		dir, address := t.TempDir(), vacantAddress(t)
		if i == 0 {
			access.URL = "nats://" + address
		}
		file := write(t, dir, "nats.conf", fmt.Sprintf("listen: %q\nserver_name: n%d\n%s", address, i, text))
		cmd := exec.Command(filepath.Join(testkit.Bin(t), "nats-server"), "-js", "-sd", dir, "-c", file)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	}
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		cluster, err := bus.Connect(t.Context(), access)
		if err == nil {
			t.Cleanup(cluster.Close)
			return cluster
		}
		if time.Since(start) > 40*time.Second {
			t.Fatal(err)
		}
	}
}

func vacantAddress(t *testing.T) string { return fmt.Sprint("127.0.0.1:", freePort(t)) }

func TestAClusterThatAdvertisesNothingStillGetsThreeReplicas(t *testing.T) {
	t.Parallel()
	routes := []any{vacantAddress(t), vacantAddress(t), vacantAddress(t)}
	var settings []string
	for _, own := range routes {
		settings = append(settings, fmt.Sprintf("cluster {name: c, no_advertise: true, listen: %q, ", own)+
			fmt.Sprintf("routes: [\"nats://%s\", \"nats://%s\", \"nats://%s\"]}", routes...))
	}
	if copies, _ := natsWith(t, bus.Access{}, settings...).Replicas(); copies != 3 {
		t.Errorf("%d replicas", copies)
	}
}

func TestAnAccountThatDemandsLimitsInADomainCanBeUsed(t *testing.T) {
	t.Parallel()
	const settings = `jetstream {domain: hub}
accounts {team {jetstream {max_file: 64MB, max_bytes_required: true}, users: [{user: a, password: b}]}}`
	cluster := natsWith(t, bus.Access{User: "a", Password: "b", Domain: "hub"}, settings)
	if copies, clustered := cluster.Replicas(); copies != 1 || clustered {
		t.Errorf("%d replicas", copies)
	}
}
