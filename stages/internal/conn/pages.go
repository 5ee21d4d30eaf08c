package conn

import (
	"cmp"
	"encoding/json"
	"slices"
)

// Pages gathers a list that a server gives in pages, and tells when it has ended.
//
// A cursor is opaque, so an empty one is followed like any other. Some servers send one on their last page and then
// start over, and some never stop sending the same one. A page that only repeats earlier ones ends such a list.
type Pages struct {
	Items  []json.RawMessage
	Cursor *string // with which to ask for the next page; nil for the first
	Stuck  bool    // the last page only repeated earlier ones, yet promised more: the list is not whole

	followed, named, listed map[string]bool
}

// Add takes a page and the cursor that came with it, if any. It reports whether to ask for another.
func (p *Pages) Add(items []json.RawMessage, next *string) (more bool) {
	if p.followed == nil {
		p.followed, p.named, p.listed = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	// A list that has given nothing yet has nothing to repeat, and must not pass for an empty one.
	cursorRepeats := next != nil && p.followed[*next] && len(p.Items) > 0
	mayRepeat := cursorRepeats || p.MayHaveEnded()
	isNew := func(item json.RawMessage) bool { return !p.named[identity(item)] }
	if mayRepeat && !slices.ContainsFunc(items, isNew) {
		p.Stuck = !p.MayHaveEnded() && *next != ""
		return false
	}
	// Two items of one name on one page are kept, since that is what an agent is shown.
	fresh := slices.DeleteFunc(slices.Clone(items), func(item json.RawMessage) bool { return p.listed[string(item)] })
	for _, item := range fresh {
		p.listed[string(item)], p.named[identity(item)] = true, true
	}
	p.Items, p.Cursor = append(p.Items, fresh...), next
	if next != nil {
		p.followed[*next] = true
	}
	return next != nil
}

// MayHaveEnded reports whether the cursor is empty. A server that refuses such a cursor meant it as the end.
func (p *Pages) MayHaveEnded() bool { return p.Cursor != nil && *p.Cursor == "" }

func identity(item json.RawMessage) string {
	var fields struct{ URI, URITemplate, Name string }
	_ = json.Unmarshal(item, &fields) // an item with none of these goes by its text
	return cmp.Or(fields.URI, fields.URITemplate, fields.Name, string(item))
}
