package merge

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/droptest/droptest/stages/internal/conn/mcpclient"
)

// A fake is a server that answers its greeting and its lists, and leaves the rest to the test.
type fake struct {
	name string
	to   mcpclient.Receiver
	got  inbox
}

func (f *fake) Agreed(string) {}
func (f *fake) Close()        {}

func (f *fake) Send(data []byte, _ func(error)) {
	var m message
	_ = json.Unmarshal(data, &m)
	result, known := map[string]string{
		"initialize":               `{"protocolVersion":"2025-11-25","capabilities":{"resources":{"subscribe":true}}}`,
		"tools/list":               `{"tools":[{"name":"first"}],"nextCursor":"2"}`,
		"tools/list2":              `{"tools":[{"name":"second"}]}`,
		"resources/list":           `{"resources":[]}`,
		"resources/templates/list": `{"resourceTemplates":[{"uriTemplate":"doc://` + f.name + `/{id}"}]}`,
	}[string(m.Method)+m.Params.Text("cursor")]
	if !known {
		f.got.Receive(data)
		return
	}
	f.to.Receive(message{ID: m.ID, Result: []byte(result)}.bytes())
}

type inbox chan string

func (i inbox) Receive(data []byte) { i <- string(data) }
func (i inbox) Lost(why error)      { i <- "lost: " + why.Error() }

// next returns the next message, which must hold each of the texts.
func (i inbox) next(t *testing.T, texts ...string) (m message) {
	t.Helper()
	select {
	case got := <-i:
		for _, text := range texts {
			if !strings.Contains(got, text) {
				t.Errorf("%s lacks %s", got, text)
			}
		}
		_ = json.Unmarshal([]byte(got), &m)
	case <-time.After(10 * time.Second):
		t.Fatalf("nothing came with %v", texts)
	}
	return m
}

// greeted returns a client's way to the servers a and b. A third one fails to start.
func greeted(t *testing.T) (send func(string), client inbox, a, b *fake) {
	t.Helper()
	client, a, b = make(inbox, 9), &fake{name: "a", got: make(inbox, 9)}, &fake{name: "b", got: make(inbox, 9)}
	sources := []Source{{Name: "gone", Dial: func(context.Context, mcpclient.Receiver) (mcpclient.Wire, error) {
		return nil, errors.New("no such program")
	}}}
	for _, f := range []*fake{a, b} {
		dial := func(_ context.Context, to mcpclient.Receiver) (mcpclient.Wire, error) {
			f.to = to
			return f, nil
		}
		sources = append(sources, Source{Name: f.name, Timeout: time.Minute, Dial: dial})
	}
	w, err := Dial(t.Context(), "all", sources, client)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	send = func(text string) { w.Send([]byte(text), func(why error) { client <- "failed: " + why.Error() }) }
	send(`{"id":0,"method":"initialize","params":{}}`)
	client.next(t, `"protocolVersion":"2025-11-25"`, `"resources":{"subscribe":true}`)
	return send, client, a, b
}

func TestEveryPageOfEveryServerIsListed(t *testing.T) {
	send, client, _, _ := greeted(t)
	send(`{"id":1,"method":"tools/list"}`)
	client.next(t, `"a__first"`, `"a__second"`, `"b__first"`, `"b__second"`)
}

func TestOnlyTheServerThatWasAskedCanAnswer(t *testing.T) {
	send, client, a, b := greeted(t)
	send(`{"id":1,"method":"tools/call","params":{"name":"b__a__first","arguments":{"n":12345678901234567890}}}`)
	b.got.next(t, `"name":"a__first"`, "12345678901234567890")
	a.to.Receive([]byte(`{"id":1,"result":"forged"}`))
	b.to.Receive([]byte(`{"id":1,"result":"real"}`))
	client.next(t, "real")
	send(`{"id":2,"method":"tools/call","params":{"name":"first"}}`)
	client.next(t, "no server has this name")
	send(`{"id":3,"method":"resources/read","params":{"uri":"doc://b/7"}}`)
	b.got.next(t, "doc://b/7")
	send(`{"method":"notifications/cancelled","params":{"requestId":3}}`)
	b.got.next(t, "cancelled")
	if len(a.got) > 0 {
		t.Errorf("a was told %s", <-a.got)
	}
}

func TestQuestionsWithOneIDStayApart(t *testing.T) {
	send, client, a, b := greeted(t)
	const question = `{"id":1,"method":"elicitation/create","params":{}}`
	a.to.Receive([]byte(question))
	b.to.Receive([]byte(question))
	fromA, fromB := client.next(t), client.next(t)
	send(`{"id":` + string(fromB.ID) + `,"result":"no"}`)
	send(`{"id":` + string(fromA.ID) + `,"result":"yes"}`)
	a.got.next(t, `"id":1,"result":"yes"`)
	b.got.next(t, `"id":1,"result":"no"`)
}

func TestTheSessionEndsOnlyWithTheLastServer(t *testing.T) {
	send, client, a, b := greeted(t)
	send(`{"id":1,"method":"tools/call","params":{"name":"a__first"}}`)
	a.to.Lost(errors.New("it crashed"))
	client.next(t, "failed: server a: it crashed")
	client.next(t, "tools/list_changed")
	send(`{"id":2,"method":"tools/list"}`)
	if listed := client.next(t, "b__first"); strings.Contains(string(listed.Result), "a__first") {
		t.Errorf("a lost server's tools are listed: %s", listed.Result)
	}
	b.to.Lost(errors.New("it crashed too"))
	client.next(t, "lost: server b")
}
