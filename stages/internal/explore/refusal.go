package explore

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

const (
	longestRefusal = 4000 // no more of one is read
	longestRemark  = 400  // a longer reply with no sign of an error is content
	shortestEcho   = 4    // a shorter value may stand in any text by chance

	quotedChoice = "['\"`«]([\\pL\\pN][\\pL\\pN _./:-]{0,30})['\"`»]"
	bareChoice   = `[\pL\pN][\pL\pN_-]*`
	choiceName   = bareChoice + `(?: ` + bareChoice + `)?`
)

var (
	missingField = lexicon.Pattern("refusal/missing-field")
	typeNames    = lexicon.Words("refusal/type-names")

	// A quoted word that a colon follows is a key of the error's own JSON.
	quotedWord  = lazy.Regexp(quotedChoice + `(\s*:)?`)
	quotedList  = lazy.Regexp(quotedChoice + `(?:\s*(?:[,|]|,? \pL{1,4} )\s*` + quotedChoice + `)+`)
	bareList    = lazy.Regexp(`(?:[:(\[]\s*(` + choiceName + `)|(` + bareChoice + `))((?:\s*[,|]\s*` + choiceName + `)+)`)
	wholeChoice = lazy.Regexp(`^` + choiceName + `$`)
	extension   = lazy.Regexp(`(?:^|[\s'"(\[*,/:])(\.[a-z][a-z0-9]{1,7})\b`)
	wholeNumber = lazy.Regexp(`(?:^|[\s(\[<>=])(\d{1,4})(?:$|[\s,)\]]|\.(?:\s|$))`)
	webAddress  = lazy.Regexp(`https?://\S+`)
)

// An outcome is what came of one call.
type outcome struct {
	sent   events.Call // with its placeholders filled in
	answer reply.Reply
	done   bool // it worked, or there is another reason to try nothing more
}

// A refusal is the answer to a call that came to nothing. It is read for the names, values and numbers that it
// mentions, since those are the same in any language.
type refusal struct {
	op    *surface.Op
	tried events.Call // the template
	sent  events.Call
	text  string
	docs  []any // the JSON in the answer
}

// refusalIn returns a refusal with no text if the answer is none that could teach anything.
func refusalIn(op *surface.Op, tried events.Call, o outcome) refusal {
	r := refusal{op: op, tried: tried, sent: o.sent}
	start := o.answer.Text[:min(len(o.answer.Text), longestRefusal)]
	isRemark := len(o.answer.Docs) == 0 && len(o.answer.Text) <= longestRemark
	switch {
	case op.Tool == nil, o.answer.Obstacle != nil:
	case o.answer.Refused(), isRemark, missingField.MatchString(start):
		r.text = webAddress.ReplaceAllString(start, " ")
		r.text = strings.ReplaceAll(r.text, op.OwnName(), " ")
		r.docs = o.answer.Docs
	}
	return r
}

// valueOf returns the text that was sent in a slot, or "".
func (r refusal) valueOf(slot surface.Slot) string {
	if values := slot.Values(r.sent.Args); len(values) > 0 {
		return fmt.Sprint(values[0])
	}
	return ""
}

func (r refusal) filled(slot surface.Slot) bool { return len(slot.Values(r.tried.Args)) > 0 }

func (r refusal) echoes(slot surface.Slot) bool {
	value := r.valueOf(slot)
	return len(value) >= shortestEcho && strings.Contains(r.text, value)
}

// names reports whether the text holds the slot's name, in any naming style.
func (r refusal) names(slot surface.Slot) bool {
	if len(slot.Words) == 0 {
		return strings.Contains(r.text, slot.Name())
	}
	words := " " + strings.Join(surface.Words(r.text), " ") + " "
	return strings.Contains(words, " "+strings.Join(slot.Words, " ")+" ")
}

func (r refusal) mentions(slot surface.Slot) bool { return r.names(slot) || r.echoes(slot) }

// blamed returns the filled slots that the refusal mentions, first those that it both names and quotes.
func (r refusal) blamed() []surface.Slot {
	blame := func(slot surface.Slot) int { return points(2, r.names(slot)) + points(1, r.echoes(slot)) }
	slots := lists.Where(r.op.Slots, func(slot surface.Slot) bool { return r.filled(slot) && r.mentions(slot) })
	return best(slots, len(slots), blame)
}

// missing returns the slots that the refusal names and the call left out, even if the schema does not have them.
func (r refusal) missing() []surface.Slot {
	slots := lists.Where(r.op.Slots, func(slot surface.Slot) bool { return !r.filled(slot) && r.names(slot) })
	for _, name := range r.unknownFields() {
		slot := surface.Slot{Path: []string{name}, Words: surface.Words(name), Kind: surface.Plain, Type: "string"}
		isOpenObject := func(s surface.Slot) bool { return s.Type == "object" && r.filled(s) }
		if i := slices.IndexFunc(r.op.Slots, isOpenObject); i >= 0 {
			slot.Path = append(slices.Clone(r.op.Slots[i].Path), name)
		}
		slots = append(slots, slot)
	}
	return slots
}

// unknownFields returns the names that a validator says are missing, and that the schema does not have.
func (r refusal) unknownFields() (names []string) {
	for _, match := range missingField.FindAllStringSubmatch(r.text, maxMembers) {
		path := strings.Split(strings.Join(match[1:], ""), ".")
		if name := path[len(path)-1]; name != "" && !r.isArgument(name) {
			names = append(names, name)
		}
	}
	return names
}

func (r refusal) isArgument(name string) bool {
	return slices.ContainsFunc(r.op.Slots, func(slot surface.Slot) bool { return slices.Contains(slot.Path, name) })
}

// choices returns the values that the refusal offers: a list of them, or else whatever it puts in quotes.
func (r refusal) choices() []string {
	sent := fmt.Sprint(r.sent.Args)
	isOffer := func(choice string) bool {
		wasSent := len(choice) >= shortestEcho && strings.Contains(sent, choice)
		return !wasSent && !r.isArgument(choice) && !typeNames.Has(choice) && !r.isField(choice)
	}
	candidates := [][]string{r.listed(), quotedIn(quotedList.FindString(r.text)), bareListIn(r.text), quotedIn(r.text)}
	for _, found := range candidates {
		if offers := lists.Where(found, isOffer); len(offers) > 0 {
			return offers
		}
	}
	return nil
}

// listed returns the short texts in the lists of a refusal that is JSON. A list that names an argument only says
// where the fault is.
func (r refusal) listed() (texts []string) {
	isChoice := func(text string) bool { return wholeChoice.MatchString(text) }
	for _, object := range jsontree.Objects(r.docs) {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			var items []string
			for _, item := range jsontree.List(object[key]) {
				items = append(items, jsontree.Text(item))
			}
			if !slices.ContainsFunc(items, r.isArgument) {
				texts = append(texts, lists.Where(items, isChoice)...)
			}
		}
	}
	return texts
}

// isField reports whether a text is a key of the refusal's JSON, or all that one holds, as an error's code is.
func (r refusal) isField(text string) bool {
	for _, object := range jsontree.Objects(r.docs) {
		for key, value := range object {
			if key == text || jsontree.Text(value) == text {
				return true
			}
		}
	}
	return false
}

func quotedIn(text string) (words []string) {
	for _, match := range quotedWord.FindAllStringSubmatch(text, -1) {
		if match[2] == "" {
			words = append(words, match[1])
		}
	}
	return words
}

// bareListIn finds "a, b, c". Two words with a comma between them are only a list after a colon or a bracket.
func bareListIn(text string) []string {
	for _, match := range bareList.FindAllStringSubmatch(text, -1) {
		items := strings.FieldsFunc(match[1]+match[2]+match[3], func(c rune) bool { return c == ',' || c == '|' })
		for i, item := range items {
			items[i] = strings.TrimSpace(item)
		}
		if match[1] != "" || len(items) > 2 {
			return items
		}
	}
	return nil
}

// extensions returns the endings of file names that the refusal mentions, alone or added to the slot's value.
func (r refusal) extensions(slot surface.Slot) []string {
	text := r.text
	if r.echoes(slot) {
		text = strings.ReplaceAll(text, r.valueOf(slot), " ")
	}
	return extensionsIn(text)
}

func extensionsIn(text string) (found []string) {
	for _, match := range extension.FindAllStringSubmatch(text, 3) {
		found = append(found, match[1])
	}
	return found
}

// numbers returns the small numbers in the refusal, one of which may be a bound.
func (r refusal) numbers() (found []int) {
	for _, match := range wholeNumber.FindAllStringSubmatch(r.text, 4) {
		number, _ := strconv.Atoi(match[1]) // it is a few digits
		found = append(found, number)
	}
	return found
}
