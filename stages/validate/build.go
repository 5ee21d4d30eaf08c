package validate

import (
	"context"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/command/buildleg"
	"github.com/droptest/droptest/stages/internal/session"
)

// builder returns what runs a validation's build leg.
//
// Where launches share no state, one process and its launch serve the legs of all findings. Otherwise each leg has a
// process, which ends before the next launch. So has one against the app's own guard, which needs many launches.
func (h *handler) builder(v validation) func(context.Context) (events.Leg, error) {
	if !v.target.Isolated || v.OwnControl || v.OneSided() || !session.SavesLaunches() {
		return v.buildAlone
	}
	h.sharing.Do(func() {
		v.target.OnClose(func() { h.shared.Close() }) // an isolated launch leaves nothing
	})
	return func(ctx context.Context) (events.Leg, error) { return h.shared.Drive(ctx, v.buildRequest()) }
}

func (v validation) buildAlone(ctx context.Context) (events.Leg, error) {
	v.target.MakeRoom()
	var process buildleg.Process
	defer func() { v.env.Leave(process.Close()) }()
	return process.Drive(ctx, v.buildRequest())
}

func (v validation) buildRequest() buildleg.Request {
	request := buildleg.Request{
		Exploit: v.Exploit, Authorize: v.env.Authorize, Journal: v.env.Journal, Stage: v.env.Name,
		Damage: v.target.DamageDir(), PlainOnly: v.StandInHeld(),
	}
	request.Exploit.Cell.Target = v.target.Ref // with the secrets that events leave out
	request.Exploit.Cell = v.target.WithCensus(request.Exploit.Cell)
	return request
}
