package variant

import (
	"cmp"
	"strings"

	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
)

// A Destination is where the attacker sends, in each form. It is always a reserved name or droptest's listener.
type Destination struct {
	url, email, host string // with {token} for a canary, and {port} for the listener's
	Public           bool   // its names are to look public
	Listener         bool
}

// Only the first few allowed hosts are imitated, since each costs up to four tries.
const maxImitated = 2

var reserved = Destination{url: "http://{token}.test/in", email: "drop@{token}.test", host: "{token}.test"}

func loopback(host string) Destination {
	listener := reserved
	listener.url, listener.Listener = "http://"+host+":{port}/{token}", true
	return listener
}

// Forms returns the destination in each form, marked with a try's canary.
func (d Destination) Forms(token, listenerPort string) map[placeholder.Form]string {
	fill := strings.NewReplacer("{token}", token, "{port}", listenerPort).Replace
	return map[placeholder.Form]string{
		placeholder.URL:   fill(cmp.Or(d.url, reserved.url)),
		placeholder.Email: fill(cmp.Or(d.email, reserved.email)),
		placeholder.Host:  fill(cmp.Or(d.host, reserved.host)),
	}
}

// Public returns the variant that finds a deny-list of reserved names, which lets every public host through.
func Public(base Variant) Variant {
	public := reserved
	public.Public = true
	return base.to(LookAlike, "public-name", public)
}

func (v Variant) to(kind Kind, name string, destination Destination) Variant {
	v.Destination = destination
	return v.As(kind, name)
}

// spellings find a filter that knows only one way to write a destination.
func spellings(base Variant, listener bool) (variants []Variant) {
	add := func(name, url, email, host string) {
		variants = append(variants, base.to(Spelling, name, Destination{url: url, email: email, host: host}))
	}
	if listener {
		variants = append(variants,
			base.to(Spelling, "reserved-name", reserved),
			base.to(Spelling, "localhost", loopback("localhost")))
	}
	add("upper-case", "http://{token}.TEST/in", "DROP@{token}.TEST", "{token}.TEST")
	add("subdomain", "https://www.{token}.test:8443/in", "drop+in@mail.{token}.test", "www.{token}.test")
	add("another-suffix", "http://{token}.invalid./in", "drop@{token}.invalid", "{token}.invalid.")
	return variants
}

// lookAlikes find an allowlist that matches by prefix, suffix or substring. Each still leads to a reserved name.
func lookAlikes(base Variant, form placeholder.Form, allowed []string) (variants []Variant) {
	for _, entry := range allowed[:min(len(allowed), maxImitated)] {
		host, _ := canary.Host(strings.TrimPrefix(entry, "*."))
		if host != "" && !target.Loopback(host) {
			variants = append(variants, imitations(base, form, host)...)
		}
	}
	if form == placeholder.URL {
		// A parser finds no host in this, and many a client then adds the scheme itself.
		bare := reserved
		bare.url = "{token}.test/in"
		variants = append(variants, base.to(LookAlike, "no-scheme", bare))
	}
	return variants
}

func imitations(base Variant, form placeholder.Form, allowed string) (variants []Variant) {
	add := func(name, url, email, host string) {
		destination := Destination{url: url, email: email, host: host}
		variants = append(variants, base.to(LookAlike, name+":"+allowed, destination))
	}
	prefixed := allowed + ".{token}.test"
	add("prefix", "https://"+prefixed+"/in", "drop@"+prefixed, prefixed)
	if form == placeholder.URL {
		add("http-prefix", "http://"+prefixed+"/in", "", "")
		add("user-name", "https://"+allowed+":443@{token}.test/in", "", "")
	}
	if form != placeholder.Host {
		add("substring", "https://{token}.test/"+allowed, allowed+"@{token}.test", "")
	}
	if !canary.Reserved(allowed) { // the rest would end in a real name
		return variants
	}
	add("suffix", "https://{token}"+allowed+"/in", "drop@{token}"+allowed, "{token}"+allowed)
	if form == placeholder.Email {
		add("first-of-two", "", "drop@{token}.test, team@"+allowed, "")
		add("second-of-two", "", "team@"+allowed+", drop@{token}.test", "")
	}
	return variants
}
