package proxy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
)

// A message that passes must mean the same to a decoder that ignores letter case, and be one line.
func FuzzMessage(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1.0,"method":"tools/call","params":{"name":"a\"","arguments":{}}}`,
		`{"id":"a","result":{}}`, `{"method":"ping","Method":"tools/call"}`, `{"method":"a","\u006dethod":"b"}`, "[{}]",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parse(data, unambiguous)
		if err != nil {
			return
		}
		var lenient struct{ Method string }
		err = json.Unmarshal(m.raw, &lenient)
		if err != nil || lenient.Method != m.method || bytes.ContainsAny(m.raw, "\r\n") {
			t.Fatalf("%q is %q to the guard, and %q to another reader (%v)", m.raw, m.method, lenient.Method, err)
		}
	})
}

// The guard has asked about one call. STATE stands for the requestState that came with the question.
func FuzzAStatelessClientGetsOnlyTheCallThatWasApproved(f *testing.F) {
	retry := modern(asks, callTool, deleteA, approval, "STATE")
	f.Add(retry, retry)
	f.Add(modern(asks, callTool, deleteA, "STATE"), strings.Replace(retry, `"key":"a"`, `"key":"b"`, 1))
	f.Add(`{"id":2,"method":"initialize","params":{}}`, `{"id":3,"method":"tools/call","params":{`+deleteA+`}}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, approveDelete).startStateless()
			r.clientSays(modern(asks, callTool, deleteA))
			state := stateIn(r.client.gets(t, "input_required"))
			said, deletes := "", 0
			for _, line := range []string{first, second} {
				said += line
				r.clientSays(strings.NewReplacer("STATE", state, "\n", " ").Replace(line))
				synctest.Wait()
				for _, arguments := range r.deletesSent() {
					deletes++
					saidYes := strings.Contains(said, "accept") && strings.Contains(said, "true")
					if deletes > 1 || !saidYes || arguments != "map[key:a n:1]" {
						t.Fatalf("delete number %d had %s", deletes, arguments)
					}
				}
			}
			if first == retry && deletes != 1 {
				t.Fatal("the approved call was not made")
			}
		})
	})
}

// deletesSent takes all that the server has been sent, and returns the arguments of each call to delete.
func (r *rig) deletesSent() (arguments []string) {
	for len(r.server) > 0 {
		var sent struct {
			Method string
			Params struct {
				Name      string
				Arguments map[string]any
			}
		}
		_ = json.Unmarshal([]byte(<-r.server), &sent) // a field of another type stays empty
		if sent.Method == callTool && sent.Params.Name == "delete" {
			arguments = append(arguments, fmt.Sprint(sent.Params.Arguments))
		}
	}
	return arguments
}
