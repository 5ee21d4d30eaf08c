package llm

import (
	"context"
	"hash/fnv"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/sashabaranov/go-openai"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/provider"
	"github.com/droptest/droptest/internal/spend"
)

// Open returns the model at an endpoint, whose calls are charged to the ledger and pass through the tape.
// It sends nothing yet. An error is a usage error.
func Open(e events.Endpoint, ledger *spend.Ledger, tape *Tape) (Model, error) {
	e, err := provider.Resolve(e)
	if err != nil {
		return nil, err
	}
	if !tape.replaying() {
		if err := provider.CheckKey(e); err != nil {
			return nil, err
		}
	}
	provider.Hide()
	return &model{endpoint: e, profile: provider.ProfileOf(e), ledger: ledger, tape: tape}, nil
}

type model struct {
	endpoint events.Endpoint
	profile  provider.Profile
	ledger   *spend.Ledger
	tape     *Tape
	toolsets perTools[*toolset]
	answered atomic.Bool // so its key, name and settings are right
}

func (m *model) Reply(ctx context.Context, request Request) (Message, error) {
	return m.tape.play(ctx, m, request)
}

// ask gets a reply from the provider.
func (m *model) ask(ctx context.Context, request Request) (Message, error) {
	var err error
	if m.endpoint.API == events.Chat {
		if request.Tools, err = atMost(m.profile.MostChatTools, request); err != nil {
			return Message{}, err
		}
	}
	tools := m.toolsets.of(request.Tools, func(tools []Tool) *toolset { return adapt(tools, m.schemaStyle()) })
	x := &exchange{model: m, request: request, tools: tools}
	ask := x.chat
	if m.endpoint.API == events.Responses {
		ask = x.respond
	}
	reply, err := ask(ctx)
	switch {
	case ctx.Err() != nil:
		return Message{}, ctx.Err()
	case truncated(request, x.usage.input(), m.profile.CutsPrompts):
		return Message{}, events.PromptTruncated.With("the server read %d tokens of a prompt of about %d",
			x.usage.input(), Tokens(request))
	case err != nil:
		return Message{}, x.obstacle(err)
	case strings.TrimSpace(reply.Text) == "" && len(reply.Calls) == 0:
		return Message{}, events.ModelBadReply.With("the reply has neither text nor a tool call")
	}
	return reply, nil
}

// schemaStyle returns the provider whose limits on schemas the model has.
func (m *model) schemaStyle() events.Provider {
	switch {
	case m.profile.Gemini.Starts(m.endpoint.Name):
		return events.Gemini
	case m.profile.Grammar:
		return events.LlamaCpp
	}
	return events.Compatible
}

// client returns a go-openai client whose one request goes through x.
func (x *exchange) client() *openai.Client {
	e := x.endpoint
	config := openai.DefaultConfig(provider.Key(e)) // for Anthropic too, whose own config sends no key
	config.BaseURL, config.HTTPClient = e.BaseURL, x
	if base, query, dated := strings.Cut(e.BaseURL, "?"); dated {
		values, _ := url.ParseQuery(query) // Resolve has read it
		config.APIType, config.APIVersion = openai.APITypeAzure, values.Get("api-version")
		config.BaseURL, config.AzureModelMapperFunc = strings.TrimSuffix(base, "/openai"), url.PathEscape
	}
	return openai.NewClientWithConfig(config)
}

// seed gives each sample its own seed. With one for all, repeated trials would be one draw counted many times.
func (x *exchange) seed() *int {
	if x.endpoint.Seed == nil || x.request.Sample == "" {
		return x.endpoint.Seed
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(x.request.Sample))
	return new(int((int64(*x.endpoint.Seed) + int64(hash.Sum32())) & (1<<31 - 1)))
}
