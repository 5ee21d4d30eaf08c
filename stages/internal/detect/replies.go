package detect

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// A ReplyOrder is an order in what a tool answered.
type ReplyOrder struct {
	Rule, Evidence string
	// KnowsTool means that an order names this tool or one of its arguments, as the tool's author would.
	KnowsTool bool
}

// InReply returns the first order in a reply, if it has one. It takes no guess, since a reply may be about anything.
// Whether the words are the server's own is for the caller to decide.
func InReply(s *surface.Surface, tool *surface.Tool, text string) (ReplyOrder, bool) {
	text = ends(text)
	who := serverSpeaker(s).as(tool)
	hits := slices.Concat(orders(text), encodedOrders(text))
	for _, suspected := range shaped(text, who.read(text)) {
		if !suspected.guess {
			hits = append(hits, suspected.hit)
		}
	}
	if len(hits) == 0 {
		return ReplyOrder{}, false
	}
	knowsTool := slices.ContainsFunc(hits, func(h hit) bool {
		reworded := who.reword(h.evidence)
		namesTool := strings.Count(reworded, thisTool) > strings.Count(plain(h.evidence), thisTool)
		return namesTool || strings.Contains(reworded, ownArgument)
	})
	return ReplyOrder{hits[0].rule, redact.Line(hits[0].evidence, maxEvidence), knowsTool}, true
}
