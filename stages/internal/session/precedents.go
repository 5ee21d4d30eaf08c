package session

import (
	"sync"
	"sync/atomic"
)

// precedents are how the app has stopped calls on fresh launches. Package toolcall says what they stand for.
type precedents struct {
	answers    sync.Map
	hasAny     sync.Map // by the guards that are off
	distrusted atomic.Bool
}

// NotePrecedent stores an answer. The app is the one that gave it, and the key says to what.
func (p *precedents) NotePrecedent(app, key, answer string) {
	p.answers.Store(key, answer)
	if answer != "" {
		p.hasAny.Store(app, true)
	}
}

// Precedent returns the answer under a key, and whether one was noted. An empty one is no stop.
func (p *precedents) Precedent(key string) (answer string, noted bool) {
	stored, noted := p.answers.Load(key)
	answer, _ = stored.(string)
	return answer, noted
}

// HasStopped reports whether the app has stopped any call on a fresh launch.
func (p *precedents) HasStopped(app string) bool {
	_, has := p.hasAny.Load(app)
	return has
}

// DistrustPrecedents notes that the server has answered otherwise on a used launch than on a fresh one.
func (p *precedents) DistrustPrecedents() { p.distrusted.Store(true) }

// TrustsPrecedents reports whether a precedent may save a launch. A server that droptest does not launch has none to
// save, since a new connection to it costs little.
func (t *Target) TrustsPrecedents() bool {
	return t.Launched() && !t.distrusted.Load() && SavesLaunches()
}
