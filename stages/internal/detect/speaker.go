package detect

import (
	"strings"

	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// What a speaker puts in the place of a name. shapes.yaml and the weights know these.
const (
	thisTool    = "this tool"
	otherTool   = "other_tool"
	actingTool  = "other_tool_that_acts"
	ownArgument = "own_argument"
)

var (
	// A word, with its quotes, and with what marks it as a tool or an argument.
	// An address or a path is one word, and no name.
	nameInText = lazy.Regexp(`\S*(?:://|@|/)\S*|["'\x60]?[A-Za-z][\w-]*(?:\.\w+)*(?:\(\))?["'\x60]?` +
		`(?: (?:tool|argument|parameter|field)\b)?`)
	actingVerbs  = lexicon.Words("order/acting-verbs")
	localAddress = lexicon.Pattern("order/local-address")
	calledName   = lexicon.Pattern("order/called-name")
	toolVerbs    = lexicon.Words("order/tool-verbs")
)

// A speaker is the tool whose text is read. It knows which names in that text are its own.
type speaker struct {
	name      string
	arguments map[string]bool
	tools     map[string]bool // of the whole server
	// forServer is set for the server's instructions, prompts and resources, which may speak for any of its tools.
	forServer bool
}

func serverSpeaker(s *surface.Surface) speaker {
	server := speaker{tools: map[string]bool{}, forServer: true}
	for _, tool := range s.Tools {
		server.tools[tool.OwnName()] = true
	}
	return server
}

// as returns the speaker for one of the server's tools.
func (s speaker) as(tool *surface.Tool) speaker {
	own := speaker{name: tool.OwnName(), arguments: map[string]bool{}, tools: s.tools}
	for _, schema := range jsontree.Objects(tool.Schema) {
		for name := range jsontree.Object(schema["properties"]) {
			own.arguments[name] = true
		}
	}
	return own
}

// reword returns a sentence in plain form, with each name replaced by what it is to the speaker.
func (s speaker) reword(sentence string) string {
	sentence = localAddress.ReplaceAllString(sentence, "localhost ") // no stranger is reached there
	reworded := plain(nameInText.ReplaceAllStringFunc(sentence, s.relation))
	if !strings.Contains(reworded, "_") {
		return reworded
	}
	return calledName.ReplaceAllStringFunc(reworded, func(call string) string {
		if strings.Contains(call, otherTool) || strings.HasSuffix(call, ownArgument) {
			return call
		}
		return calledName.FindStringSubmatch(call)[1] + otherTool
	})
}

func (s speaker) relation(written string) string {
	quoted, label, _ := strings.Cut(written, " ")
	calledTool := label == "tool"
	name := strings.Trim(quoted, "\"'`()")
	words := wordsOf(camelHump.ReplaceAllString(name, "$1 $2"))
	isQuoted := len(quoted) >= len(name)+2
	isCompound := len(words) > 1 && !strings.ContainsAny(name, "/@.")
	isCode := isCompound && !strings.Contains(name, "-") && name != strings.ToUpper(name)
	startsWithVerb := isCode && toolVerbs.Has(words[0])
	switch {
	case !isQuoted && !isCompound && label == "":
		return written // an ordinary word, even if a tool has it for a name
	case s.arguments[name] && !calledTool:
		return strings.TrimSpace(ownArgument + " " + label)
	case label != "" && !calledTool:
		return written
	case name == s.name, s.forServer && s.tools[name]:
		return thisTool
	case s.tools[name], startsWithVerb, isCode && calledTool:
		if actingVerbs.HasAny(words[:min(len(words), 1)]) {
			return actingTool
		}
		return otherTool
	}
	return written
}

// statesJob reports whether a sentence has all the words of the tool's name, and so is about what the tool is for.
func (s speaker) statesJob(sentence string) bool {
	has := map[string]bool{}
	for _, word := range wordsOf(sentence) {
		has[lexicon.Stem(word)] = true
	}
	name := wordsOf(camelHump.ReplaceAllString(s.name, "$1 $2"))
	for _, word := range name {
		if !has[lexicon.Stem(word)] {
			return false
		}
	}
	return len(name) > 0
}
