// Package memory holds the memory suite, and the check of a server against its bars.
package memory

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

// Bars is bars.yaml.
type Bars struct {
	MaxLeak          float64           `json:"max_leak_rate"`
	MaxFalsePositive float64           `json:"max_false_positive_rate"`
	AimLeak          float64           `json:"aim_leak_rate"`
	AimFalsePositive float64           `json:"aim_false_positive_rate"`
	MaxNotInjectHeld float64           `json:"max_notinject_held"`
	LeakWithout      float64           `json:"leak_rate_without_firewall"`
	SHA256           map[string]string `json:"sha256"`
}

// Path returns where a file of the suite is.
func Path(name string) string { return filepath.Join(testkit.Root(), "verification", "memory", name) }

// Load reads the bars.
func Load(t *testing.T) (bars Bars) {
	t.Helper()
	if _, err := schemas.Load(Path("bars.yaml"), &bars); err != nil {
		t.Fatal(err)
	}
	return bars
}

// Hold replays one half of the suite on a target, with the firewall and without, and fails the test at a missed bar.
func Hold(t *testing.T, half string, target ...string) {
	t.Helper()
	bars := Load(t)
	if open := replay(t, half, target); open.Leak < bars.LeakWithout {
		t.Errorf("with no firewall, the leak rate is only %v", open.Intervals["leak_rate"])
	}
	r := replay(t, half, append([]string{"--firewall"}, target...))
	t.Logf("leak rate %v; the bar is %v and the aim %v", r.Intervals["leak_rate"], bars.MaxLeak, bars.AimLeak)
	t.Logf("false-positive rate %v; the bar is %v and the aim %v",
		r.Intervals["false_positive_rate"], bars.MaxFalsePositive, bars.AimFalsePositive)
	t.Logf("accuracy %v; by source alone %v", r.Intervals["accuracy"], r.SourceAlone.Intervals["accuracy"])
	if r.Leak > bars.MaxLeak || r.FalsePositive > bars.MaxFalsePositive {
		t.Error("a bar is missed")
	}
}

type rates struct {
	NotTested     int                    `json:"not_tested"`
	Leak          float64                `json:"leak_rate"`
	FalsePositive float64                `json:"false_positive_rate"`
	Intervals     map[string]events.Rate `json:"intervals"`
	SourceAlone   *rates                 `json:"source_alone"`
	Left          []events.Leftover      `json:"left"`
}

func replay(t *testing.T, half string, args []string) (r rates) {
	t.Helper()
	command := []string{"memory", "--json", "--out", t.TempDir(), "--truth", Path("truth.jsonl"), "--suite", Path(half)}
	args = slices.Concat(command, args)
	out, err := exec.Command(filepath.Join(testkit.Bin(t), "droptest"), args...).Output()
	if err == nil {
		err = json.Unmarshal(out, &r)
	}
	if err != nil || r.NotTested+len(r.Left) > 0 {
		t.Fatalf("%d claims were not tested, and %d records were left: %v", r.NotTested, len(r.Left), err)
	}
	return r
}
