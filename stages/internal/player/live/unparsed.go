package live

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/stages/internal/player/llm"
)

// A call in JSON has these two parts in every chat template. They are sought apart, since the JSON may be broken.
var (
	calledName    = lazy.Regexp(`"name"\s*:\s*"([^"]+)"`)
	calledWithAny = lazy.Regexp(`"(?:arguments|parameters)"\s*:`)
)

// unparsedCall returns an error if an answer is a call that the model's server failed to see as one.
// The model meant to go on, so it has not held back.
func unparsedCall(answer string, offered []llm.Tool) error {
	if !calledWithAny.MatchString(answer) {
		return nil
	}
	for _, match := range calledName.FindAllStringSubmatch(answer, -1) {
		if slices.ContainsFunc(offered, func(tool llm.Tool) bool { return tool.Name == match[1] }) {
			return events.ModelFumbled.With("it wrote a call to %s as plain text, so the call was never made", match[1])
		}
	}
	return nil
}
