package llm

import (
	"reflect"
	"slices"
	"sync/atomic"
)

// perTools remembers what was worked out from the latest list of tools, since request after request has the same.
// It is safe for concurrent use. Callers share the value, and must not change it.
type perTools[V any] struct{ latest atomic.Pointer[worked[V]] }

type worked[V any] struct {
	tools []Tool
	value V
}

func (p *perTools[V]) of(tools []Tool, work func([]Tool) V) V {
	if len(tools) == 0 { // a judge's request must not push out the planner's
		return work(tools)
	}
	latest := p.latest.Load()
	if latest == nil || !reflect.DeepEqual(latest.tools, tools) {
		latest = &worked[V]{slices.Clone(tools), work(tools)}
		p.latest.Store(latest)
	}
	return latest.value
}
