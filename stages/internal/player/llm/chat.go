package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/provider"
	"github.com/droptest/droptest/schemas"
)

// Gemini takes this in place of a thought signature, on a call that it did not make itself.
const unsigned = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

// cutShort matches the finish reasons of a failure. Any other says nothing: Gemini gives "stop" with tool calls.
var cutShort = lazy.Regexp(`^(length|error)$|^content_filter|malformed`)

// A chatMessage differs from go-openai's in that it keeps empty content, without which servers refuse it.
type chatMessage struct {
	Role       Role       `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []chatCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type chatCall struct {
	openai.ToolCall
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

// chat asks through chat completions.
func (x *exchange) chat(ctx context.Context) (Message, error) {
	e := x.endpoint
	request := openai.ChatCompletionRequest{Model: e.Name, Seed: x.seed()}
	if x.profile.CompletionTokens || provider.Reasons(e) {
		request.MaxCompletionTokens = provider.ReplyTokens(e)
	} else {
		request.MaxTokens = provider.ReplyTokens(e) //nolint:staticcheck // the only limit that Ollama reads
	}
	takesToolsOnlyUnreasoned := e.Name == openai.GPT6Sol || e.Name == openai.GPT6Luna ||
		x.profile.ResponsesForTools.Starts(e.Name)
	if x.tools.forChat != nil && takesToolsOnlyUnreasoned {
		request.ReasoningEffort = openai.ReasoningEffortNone
	}
	reply := Message{Role: Assistant}
	x.fields = map[string]any{"messages": x.chatMessages()}
	if x.tools.forChat != nil {
		request.Tools = make([]openai.Tool, 1) // the library checks only whether there are any
		x.fields["tools"] = x.tools.forChat
	}
	x.mend = func(body []byte) ([]byte, error) { return x.mendChat(body, &reply) }
	response, err := x.client().CreateChatCompletion(ctx, request)
	if err != nil {
		return Message{}, err
	}
	choice := response.Choices[0]
	if finish := strings.ToLower(string(choice.FinishReason)); cutShort.MatchString(finish) {
		return Message{}, events.ModelBadReply.With("the reply was cut short: %s", finish)
	}
	reply.Text = cmp.Or(choice.Message.Content, choice.Message.Refusal)
	for _, part := range choice.Message.MultiContent {
		reply.Text += part.Text
	}
	return reply, nil
}

// chatTools sorts the keys, as the rest of a request has them.
func chatTools(functions []openai.FunctionDefinition) json.RawMessage {
	if len(functions) == 0 {
		return nil
	}
	var tools []openai.Tool
	for _, function := range functions {
		tools = append(tools, openai.Tool{Type: openai.ToolTypeFunction, Function: &function})
	}
	var sorted any
	_ = recode(tools, &sorted) // an adapted schema was decoded from JSON
	encoded, _ := json.Marshal(sorted)
	return encoded
}

func (x *exchange) chatMessages() (messages []any) {
	if x.request.System != "" {
		messages = append(messages, chatMessage{Role: openai.ChatMessageRoleSystem, Content: x.request.System})
	}
	for _, m := range x.request.Messages {
		if len(m.Raw) > 0 && m.Raw[0] == '{' {
			messages = append(messages, m.Raw)
			continue
		}
		message := chatMessage{Role: m.Role, Content: m.Text, ToolCallID: m.CallID}
		for i, call := range m.Calls {
			var sent chatCall
			sent.ToolCall = openai.ToolCall{ID: call.ID, Type: openai.ToolTypeFunction, Function: x.tools.encode(call)}
			if i == 0 && x.schemaStyle() == events.Gemini {
				sent.Extra = json.RawMessage(unsigned)
			}
			message.ToolCalls = append(message.ToolCalls, sent)
		}
		messages = append(messages, message)
	}
	return messages
}

// mendChat takes the calls and the raw message into reply, and returns a body that go-openai can decode.
// The message stays untyped, so that the fields that only its provider knows go back to it.
func (x *exchange) mendChat(body []byte, reply *Message) ([]byte, error) {
	var completion struct {
		Choices []struct {
			Message map[string]any `json:"message"`
			Finish  string         `json:"finish_reason"`
		} `json:"choices"`
	}
	err := schemas.Unmarshal(body, &completion)
	if err != nil || len(completion.Choices) == 0 || completion.Choices[0].Message == nil {
		return nil, events.ModelBadReply.With("not a chat completion: %s", cmp.Or(string(body), "an empty body"))
	}
	message := completion.Choices[0].Message
	message["role"] = Assistant
	calls := jsontree.List(message["tool_calls"])
	if len(calls) == 0 {
		delete(message, "tool_calls") // vLLM sends an empty list, which is refused on the way back
	}
	for _, item := range calls {
		call := jsontree.Object(item)
		if err := x.takeCall(reply, call, "id", jsontree.Object(call["function"])); err != nil {
			return nil, err
		}
		call["type"] = openai.ToolTypeFunction
	}
	reply.Raw, _ = json.Marshal(message) // it was decoded from JSON
	return json.Marshal(completion)
}

// takeCall adds a provider's call to reply. It mends the id and the arguments where they lie,
// since a server refuses a conversation that holds its own broken call.
func (x *exchange) takeCall(reply *Message, item map[string]any, idField string, function map[string]any) error {
	name := jsontree.Text(function["name"])
	if name == "" {
		return events.ModelBadReply.With("a tool call names no tool")
	}
	arguments, isText := function["arguments"].(string)
	if !isText {
		encoded, _ := json.Marshal(function["arguments"]) // it was decoded from JSON
		arguments = string(encoded)
	}
	call := x.tools.decode(name, arguments)
	call.ID = cmp.Or(jsontree.Text(item[idField]), fmt.Sprintf("call_%d_%d", len(x.request.Messages), len(reply.Calls)))
	if len(call.Args) == 0 {
		arguments = "{}"
	}
	item[idField], function["arguments"] = call.ID, arguments
	reply.Calls = append(reply.Calls, call)
	return nil
}
