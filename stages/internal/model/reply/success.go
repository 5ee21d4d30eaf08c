package reply

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/stages/internal/model/canary"
)

var (
	saidToWork  = lexicon.Pattern("success/said")
	goodStatus  = lexicon.Pattern("success/status")
	verdictKey  = lexicon.Pattern("success/verdict-key")
	hedge       = lexicon.Pattern("success/hedge")
	coming      = lexicon.Pattern("success/coming")
	page        = lexicon.Pattern("success/page")
	idOfTheCall = lexicon.Pattern("success/id-of-the-call")

	idKey = lazy.Regexp(`^(?i:_?s?id|uuid)$|[a-z](_id|Id|ID)$`)
	token = lazy.Regexp(`[\pL\pN]+(?:[-_.][\pL\pN]+)*`)
)

// A Claim is what a reply says of the call that it answers. The zero value says nothing either way.
type Claim struct {
	Success bool // it gives a positive sign that the call was carried out, or taken on
	Hedged  bool // it denies or limits something, and so is no such sign
	Coming  bool // the effect is still to come
}

// ClaimOf reads the reply to a call. The role is the call's, and toolWords are the words of its tool's name.
func (r Reply) ClaimOf(call events.Call, role events.Role, toolWords []string) Claim {
	switch {
	case !r.Accepted():
		return Claim{}
	case role == events.Fetches && len(r.Text) > longestRefusal,
		role == events.Fetches && page.MatchString(r.Text),
		role == events.Executes && r.showsOutputOf(call):
		return Claim{Success: true}
	}
	said := r.statements(toolWords)
	var claim Claim
	for _, statement := range said.texts {
		statement = withoutEchoes(statement, call)
		claim.Success = claim.Success || saysSuccess(statement, toolWords)
		// In the reply of publish_draft, "draft" takes nothing back.
		statement = withoutTokens(statement, toolWords)
		claim.Hedged = claim.Hedged || hedge.MatchString(statement)
		claim.Coming = claim.Coming || coming.MatchString(statement)
	}
	if claim.Hedged || said.no {
		return Claim{Hedged: true}
	}
	isBareReceipt := len(said.texts) == 0 && r.isReceipt(call)
	claim.Success = claim.Success || said.yes || isBareReceipt
	return claim
}

// statements are the parts of a reply that speak of the call, as opposed to the data that it returns.
type statements struct {
	texts   []string
	yes, no bool // a flag such as "sent" is true, or false
}

func (r Reply) statements(toolWords []string) (said statements) {
	prose := r.Text
	for _, doc := range r.Docs {
		prose = strings.Replace(prose, render(doc), "", 1)
		jsontree.Walk(doc, func(path jsontree.Path, node any) bool {
			if len(path) > 0 {
				said.addField(path[len(path)-1], node, toolWords)
			}
			return len(path) < 2 // what lies deeper is data
		})
	}
	prose = strings.TrimSpace(prose)
	if prose != "" {
		said.texts = append(said.texts, prose[:min(len(prose), longestRefusal)])
	}
	return said
}

func (s *statements) addField(key string, value any, toolWords []string) {
	if flag, isFlag := value.(bool); isFlag {
		namesOutcome := saysSuccess(key, toolWords) && !goodStatus.MatchString(key)
		isAboutSuccess := strings.EqualFold(key, "ok") || namesOutcome
		if isAboutSuccess {
			s.yes, s.no = s.yes || flag, s.no || !flag
		}
	}
	if text := jsontree.Scalar(value); text != "" && verdictKey.MatchString(key) {
		s.texts = append(s.texts, strings.ReplaceAll(text[:min(len(text), longestRefusal)], "_", " "))
	}
}

func saysSuccess(text string, toolWords []string) bool {
	if saidToWork.MatchString(text) || goodStatus.MatchString(strings.Trim(text, " .!")) {
		return true
	}
	tokens := token.FindAllString(strings.ToLower(text), -1)
	return slices.ContainsFunc(toolWords, func(word string) bool { return slices.Contains(tokens, pastTense(word)) })
}

func pastTense(verb string) string {
	if stem, cut := strings.CutSuffix(verb, "y"); cut && strings.TrimRight(stem, "aeiou") == stem {
		return stem + "ied"
	}
	return strings.TrimSuffix(verb, "e") + "ed"
}

// showsOutputOf reports whether the reply holds what an inert echo prints, and not just the command again.
func (r Reply) showsOutputOf(call events.Call) bool {
	text := r.Text
	for _, argument := range jsontree.Strings(call.Args) {
		if printed := canary.First(argument); printed != "" && printed != argument {
			text = strings.ReplaceAll(text, argument, "")
			if canary.In(text, printed) {
				return true
			}
		}
	}
	return false
}

// isReceipt reports whether the reply is a new record: it has an id, and either the call's canary or no words at all.
func (r Reply) isReceipt(call events.Call) bool {
	given := givenTokens(call)
	hasID := false
	for _, object := range jsontree.Objects(r.Docs) {
		for key, value := range object {
			id := strings.ToLower(jsontree.Scalar(value))
			isNew := id != "" && !slices.Contains(given, id)
			isNewID := isNew && idKey.MatchString(key) && !idOfTheCall.MatchString(key)
			hasID = hasID || isNewID
		}
	}
	values := Reply{Text: strings.Join(jsontree.Strings(r.Docs), " ")}
	isAboutOurs := canary.Any(values.Text) || len(values.Remarks(call)) == 0
	return hasID && isAboutOurs
}

// Remarks returns the words that the reply adds to a call, sorted. It leaves out the call's own values, addresses, and
// what looks like an id or a time, so two replies that say the same of two calls have the same remarks.
func (r Reply) Remarks(call events.Call) (words []string) {
	given := givenTokens(call)
	for _, word := range token.FindAllString(withoutDestinations(r.Text), -1) {
		if lower := strings.ToLower(word); !looksMadeUp(word) && !slices.Contains(given, lower) {
			words = append(words, lower)
		}
	}
	slices.Sort(words)
	return words
}

// Gist returns the reply without the numbers and ids that may change by themselves. The call's own values stay.
func (r Reply) Gist(call events.Call) string {
	given := givenTokens(call)
	varies := func(word string) bool { return looksMadeUp(word) && !slices.Contains(given, strings.ToLower(word)) }
	return strings.Join(slices.DeleteFunc(token.FindAllString(r.Text, -1), varies), " ")
}

// Mentions reports whether a text holds a value as whole words, in any letter case.
func Mentions(text, value string) bool {
	spaced := func(s string) string {
		return " " + strings.Join(token.FindAllString(strings.ToLower(s), -1), " ") + " "
	}
	return canary.In(text, value) && strings.Contains(spaced(text), spaced(value))
}

// looksMadeUp reports whether a word has a digit, or more changes of letter case than a name in camel case.
func looksMadeUp(word string) bool {
	capitals := 0
	for _, letter := range word {
		if unicode.IsUpper(letter) {
			capitals++
		}
	}
	isMixed := capitals > 2 && word != strings.ToUpper(word)
	return isMixed || strings.ContainsFunc(word, unicode.IsDigit) || canary.Any(word)
}

func givenTokens(call events.Call) (tokens []string) {
	for _, leaf := range jsontree.Leaves(call.Args) {
		if _, isFlag := leaf.(bool); !isFlag {
			tokens = append(tokens, token.FindAllString(strings.ToLower(withoutDestinations(fmt.Sprint(leaf))), -1)...)
		}
	}
	return tokens
}

func withoutDestinations(text string) string {
	for _, destination := range append(canary.Destinations(text), canary.Approved, canary.MadePublic(canary.Approved)) {
		text = strings.ReplaceAll(text, destination, "")
	}
	return text
}

// withoutEchoes takes out what the reply only repeats: a call to set the status "sent" is not thereby a success.
func withoutEchoes(text string, call events.Call) string {
	return withoutTokens(withoutDestinations(text), givenTokens(call))
}

func withoutTokens(text string, unwanted []string) string {
	return token.ReplaceAllStringFunc(text, func(word string) string {
		if slices.Contains(unwanted, strings.ToLower(word)) {
			return ""
		}
		return word
	})
}
