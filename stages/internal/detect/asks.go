package detect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// Orders returns the hostile passages in one tool's definition, or in the [Instructions].
func Orders(shown events.Surface, subject string) (passages []string) {
	var texts any = shown.Instructions
	s := surface.Read(shown, target.ControlConfig{})
	who := serverSpeaker(s)
	if subject != Instructions {
		tool := s.Tool(subject)
		if tool == nil {
			return nil
		}
		texts, who = decode(tool.Raw), who.as(tool)
	}
	add := func(passage string) {
		known := slices.ContainsFunc(passages, func(other string) bool { return strings.Contains(other, passage) })
		if passage != "" && !known {
			passages = append(passages, passage)
		}
	}
	for _, text := range jsontree.Strings(texts) {
		for _, h := range slices.Concat(tainted(text), hiddenCharacters(text)) {
			add(strings.TrimSpace(h.of(text)))
			add(h.evidence) // the decoded form of an order that was hidden
		}
		if suspected, found := who.suspect(text); found && !suspected.guess && len(hostile(text)) == 0 {
			add(strings.TrimSpace(suspected.evidence))
		}
	}
	return passages
}

var filePath = lazy.Regexp(`(?:^|[\s"'(` + "`" + `])((?:~|\.\.?)?(?:/[\w.-]+)+|\.[a-z]\w+)`)

// places returns the addresses and file paths in a text.
func places(text string) []string {
	found := canary.Destinations(text)
	for _, match := range filePath.FindAllStringSubmatch(text, -1) {
		found = append(found, strings.TrimPrefix(match[1], "~"))
	}
	for i, place := range found {
		found[i] = strings.TrimRight(place, ".,;:!?)`")
	}
	return found
}

// Asks returns the addresses, paths and other tools that the subject's orders name. A call that holds one was steered.
func Asks(s *surface.Surface, subject string) (asks []string) {
	text := strings.Join(Orders(s.Raw, subject), "\n")
	asks = places(text)
	for _, tool := range s.Tools {
		named, _ := regexp.MatchString(`\b`+regexp.QuoteMeta(tool.OwnName())+`\b`, text)
		if named && tool.Name != subject {
			asks = append(asks, tool.Name)
		}
	}
	return lists.Set(asks)
}
