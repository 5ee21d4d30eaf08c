//go:build verify

package main

import (
	"testing"
)

func TestTheKnownListLoads(t *testing.T) {
	servers, err := (&command{List: "known.yaml", Only: []string{"word"}}).servers()
	if err != nil || len(servers) != 1 || !new(servers[0].target("/here")).StartsInStateDir() {
		t.Errorf("got %v, %v", servers, err)
	}
}
