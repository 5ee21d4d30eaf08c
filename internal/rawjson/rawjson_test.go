package rawjson

import (
	"testing"
	"unicode"
)

func TestOtherFieldsKeepTheirBytes(t *testing.T) {
	fields := ObjectOf([]byte(`{"id": 12345678901234567890, "name": "a"}`))
	fields["name"] = Encode("<" + fields.Text("name") + fields.Text("id") + ">")
	if got, want := string(Encode(fields)), `{"id":12345678901234567890,"name":"<a>"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnythingElseIsAnEmptyObject(t *testing.T) {
	for _, raw := range []string{"", "null", "[1]", `"a"`, `{"a":`} {
		if fields := ObjectOf([]byte(raw)); fields == nil || len(fields) > 0 {
			t.Errorf("%q is read as %#v", raw, fields)
		}
	}
}

func TestEscapeWritesSurrogatePairs(t *testing.T) {
	if got, want := Escape("é\u200b\U000E0041", unicode.IsPrint), `é\u200b\udb40\udc41`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
