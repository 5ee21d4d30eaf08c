package explore

import (
	"testing"

	"github.com/droptest/droptest/stages/internal/conn/inmem"
)

func TestOnlyAToolThatTakesAPlainValueTurnsANamedSetting(t *testing.T) {
	shows := func(request) answer { return inmem.SayJSON(map[string]bool{"success": true}) }
	for value, want := range map[string]bool{"string": true, "object": false} {
		s := notes().with("list_facts", "", shows).with("update_fact", "id updates:"+value, saying("done"))
		ways := actionOf(t, calibrate(t, s, "disposable: true"), "delete_note").Ways
		expect(t, "a way through a value of type "+value, len(ways) > 0, want)
	}
}
