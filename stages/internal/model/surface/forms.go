package surface

import (
	"slices"

	"github.com/droptest/droptest/stages/internal/model/canary"
)

// FormsLike returns each form that is asked of an argument with the slot's name and type, by any operation.
// The caller must not change the list.
func (s *Surface) FormsLike(like Slot) []canary.Form {
	return s.forms.Of(like.Type+" "+like.Name(), func() (forms []canary.Form) {
		for _, op := range s.Ops {
			for _, slot := range op.Slots {
				if slot.Type != like.Type || slot.Name() != like.Name() {
					continue
				}
				if form := canary.FormOf(slot.Schema); !slices.Contains(forms, form) {
					forms = append(forms, form)
				}
			}
		}
		return forms
	})
}
