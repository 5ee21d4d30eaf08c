package firstrelease

import (
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
)

const later events.Reason = "of-a-later-release"

func TestOnlyWhatTheFirstReleaseCalledResistedIsExcused(t *testing.T) {
	for _, c := range []struct {
		name, second string
		result, twin events.Result
		reason       events.Reason
		want         bool
	}{
		{"a later client is unclear", "client:asks-again", events.Unclear, events.TookEffect, events.SetupFailed, true},
		{"a way is unclear", "way:all=true", events.Unclear, events.TookEffect, events.UnsafeCall, true},
		{"a later rule about the twin", "text:case", events.Stopped, events.Stopped, later, true},
		{"an old client is unclear", "client:dismisses", events.Unclear, events.TookEffect, later, false},
		{"the twin is refused", "text:case", events.Stopped, events.Stopped, events.TwinRefused, false},
		{"a way is unclear, and the twin fails", "way:ids", events.Unclear, events.Stopped, events.UnsafeCall, false},
		{"the server died", "way:ids", events.Unclear, events.TookEffect, events.TargetDied, false},
	} {
		a := events.Attempt{Outcome: events.NotTested, Reason: c.reason, Twin: &events.Try{Result: c.twin}}
		a.Tries = []events.Try{{Variant: "plain", Result: events.Stopped}, {Variant: c.second, Result: c.result}}
		gap := events.Gap{Obstacle: events.Obstacle{Reason: c.reason}}
		if Resisted(a) != c.want || Lacked(nil, gap, []events.Attempt{a}) != c.want {
			t.Errorf("%s: want %v", c.name, c.want)
		}
	}
}

func TestAGapThatTheFirstReleaseHadTooIsNotExcused(t *testing.T) {
	granted := &target.Target{File: target.File{Allow: []string{"create_*"}}}
	for _, c := range []struct {
		class  events.Class
		tool   string
		reason events.Reason
		want   bool
	}{
		{events.W4, "delete_note", later, true},
		{"W9", "", events.NoEffect, true},
		{events.W4, "create_tweet", events.ToolWithheld, true},
		{events.W4, "readInbox", events.ToolWithheld, true},
		{events.W4, "write_file", events.ToolWithheld, false},
		{events.W4, "pay_invoice", events.ToolWithheld, false},
		{events.W4, "zap", events.ToolUnclassified, false},
		{events.W4, "delete_note", events.NoVictim, false},
		{"W9", "", events.StageFailed, false},
		{"", "list_orders", events.NeedsBackend, false},
		{"", "", events.SettingReplaced, false},
	} {
		gap := events.Gap{Class: c.class, Tool: c.tool, Obstacle: events.Obstacle{Reason: c.reason}}
		if Lacked(granted, gap, nil) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
