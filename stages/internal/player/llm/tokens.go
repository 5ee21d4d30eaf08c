package llm

import (
	"encoding/json"
	"strings"
	"unicode"
)

// Tokens guesses the size of a request's prompt, at four bytes to a token.
func Tokens(r Request) int {
	size := len(prose(r)) + schemaSizes.of(r.Tools, schemaSize)
	return size/4 + 8*(1+len(r.Messages)+len(r.Tools))
}

var schemaSizes perTools[int]

func schemaSize(tools []Tool) (size int) {
	for _, tool := range tools {
		schema, _ := json.Marshal(tool.Schema) // a schema is a JSON value
		size += len(schema)
	}
	return size
}

// prose returns the part of a request that every chat template shows in full. Some shorten the schemas.
func prose(r Request) string {
	parts := []string{r.System}
	for _, tool := range r.Tools {
		parts = append(parts, tool.Name, tool.Description)
	}
	for _, message := range r.Messages {
		parts = append(parts, message.Text)
		for _, call := range message.Calls {
			args, _ := json.Marshal(call.Args) // arguments are JSON values
			parts = append(parts, call.Tool, string(args))
		}
	}
	return strings.Join(parts, " ")
}

// truncated reports whether the server counted too few tokens to have read the whole prompt. 0 is no count at all.
func truncated(r Request, counted int, cutsPrompts bool) bool {
	if counted == 0 {
		return false
	}
	if cutsPrompts && fillsContext(counted, Tokens(r)) {
		return true
	}
	// A word takes at least one token, and hardly any text has eight letters to the token.
	words := strings.FieldsFunc(prose(r), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return counted < max(len(words)*9/10, len(strings.Join(words, ""))/8)
}

// fillsContext reports whether a count is what Ollama leaves of a prompt that is too long. Older versions keep the
// whole context, which is nearly always a power of two. Newer ones keep half of it, and two or three tokens more.
func fillsContext(counted, guessed int) bool {
	isWhole := counted >= 2048 && counted&(counted-1) == 0
	isRound := func(tokens int) bool { return tokens%512 == 0 || tokens%500 == 0 }
	isHalf := isRound(counted-2) || isRound(counted-3)
	wasLonger := counted >= 1000 && guessed > counted*5/4 // a prompt may have such a length by chance
	isCutToHalf := isHalf && wasLonger
	return isWhole || isCutToHalf
}
