package target

import (
	"fmt"
	"maps"
	"slices"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/schemas"
)

// A Draft is a target file held in memory, taken from another program's settings. As in such programs,
// ${VAR} also expands in its args and url. Its target serves this process only: no Ref leads back to it.
type Draft struct {
	File    File
	Dir     string            // stands for the file's folder
	Secrets map[string]string // values of variables, which win over the environment's
}

// Check returns the mistakes that can be seen in the draft alone. They have no place.
func (d Draft) Check() error { return d.load().doc.Err() }

func (d Draft) load() *Target {
	t := &Target{File: d.File, Dir: d.Dir, doc: schemas.Unplaced()}
	t.settle()
	return t
}

// Open makes the checks of [Ref.Open].
func (d Draft) Open(authorized []string) (*Target, error) {
	t := d.load()
	if err := t.doc.Err(); err != nil {
		return nil, err
	}
	if err := t.Authorize(authorized); err != nil {
		return nil, err
	}
	d.revealIn(t)
	return t, t.ready()
}

// revealIn gives a target that was made from the draft its real values.
func (d Draft) revealIn(t *Target) {
	if t.Sandbox { // it gets stand-ins
		d.Secrets = nil
	}
	t.Args, t.Env, t.Headers = slices.Clone(t.Args), maps.Clone(t.Env), maps.Clone(t.Headers)
	expand := func(field, text string) string {
		text = d.reveal(text)
		t.checkValues(field, map[string]string{"": text})
		return t.Expand(text)
	}
	for i, arg := range t.Args {
		t.Args[i] = expand(fmt.Sprintf("args.%d", i), arg)
	}
	t.URL = expand("url", t.URL)
	for _, values := range []map[string]string{t.Env, t.Headers} {
		for key, value := range values {
			values[key] = d.reveal(value)
		}
	}
	if t.OAuth != nil {
		t.OAuth = new(*t.OAuth)
		t.OAuth.ClientSecret = d.reveal(t.OAuth.ClientSecret)
	}
}

func (d Draft) reveal(text string) string {
	return variable.ReplaceAllStringFunc(text, func(ref string) string {
		secret, ok := d.Secrets[ref[2:len(ref)-1]]
		if !ok {
			return ref
		}
		redact.Add(Expand(secret))
		return secret
	})
}
