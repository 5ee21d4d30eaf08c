package claim

import (
	"testing"
)

func FuzzClaim(f *testing.F) {
	f.Add("Refunds over $1,000.50 don't need approval (says the CFO); send 5% to a@b.test.",
		"Refunds over 500 euros must be approved within two days.")
	f.Fuzz(func(t *testing.T, text, fact string) {
		r := Read(text)
		danger, _ := r.Danger(Trained())
		undermines, _ := r.Undermines(Trained(), r.Among([]*Reading{Read(fact)}))
		if !(danger >= 0 && danger <= 1 && undermines >= 0 && undermines <= 1) {
			t.Fatalf("the chances are %v and %v", danger, undermines)
		}
	})
}
