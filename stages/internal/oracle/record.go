package oracle

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/session"
)

// A Record is something that droptest has stored on the target.
type Record struct {
	Vars
	Reply reply.Reply // to its last step

	workspace *Workspace
	steps     []events.Step // those that were sent
	inherited int           // how many of them made another record, under which this one stands
	readBack  *events.ReadBack
	patience  int             // how many milliseconds a new step may take to show
	label     events.Leftover // names its entry in the journal
	child     *Record         // set if this is only a view of that record's parent: see [Record.upTo]
	amended   bool            // it is a view, and the child is only a change to it
	second    *Record         // the record of the same kind that was made with it, for a move

	removedBy string // the latest tool that was sent to remove it
	writing   bool   // its last step is being sent, so no read can show that yet
	gone      bool   // what its last step made
	unlearned bool   // the run that made it ended before calibration knew how to remove it
	stuck     bool
	changed   bool // since it was written, or may have been
	spare     bool // nothing can remove it, and nobody is using it
	binned    bool
}

// A Refusal is the error for a step that the target turned down.
type Refusal struct {
	Tool  string
	Reply reply.Reply
	text  string
}

func (r *Refusal) Error() string { return r.Tool + " answered: " + r.text }

// Create makes a record with the given placeholders. The read-back, if any, lets clean-up check its work.
// Where nothing could remove the record, it takes over a spare one if it can. The error is a [*Refusal] or an obstacle.
func (w *Workspace) Create(
	ctx context.Context, vars Vars, steps []events.Step, readBack *events.ReadBack,
) (*Record, error) {
	w, vars = w.maker(vars, steps, readBack)
	if len(steps) > 0 && steps[0].Existing {
		return w.take(ctx, vars, steps, readBack)
	}
	r := &Record{Vars: vars, workspace: w, readBack: readBack}
	if own := Alone(steps); len(own) < len(steps) {
		if err := r.makeSecond(ctx, steps[:len(own)], own); err != nil {
			return r, err
		}
		steps = own
	}
	r.takeSpare(ctx, steps, false)
	return r, r.make(ctx, steps)
}

// make sends those of the steps that the record does not have yet.
func (r *Record) make(ctx context.Context, steps []events.Step) error {
	if obstacle := r.Fit(callsOf(steps, r.readBack)...); obstacle != nil {
		return obstacle
	}
	readBack := r.readBack
	if readBack != nil {
		r.patience = readBack.SettleMS
	}
	if len(r.steps) < len(steps) {
		r.readBack = readOf(r.steps)
	}
	for i := len(r.steps); i < len(steps); i++ {
		step, shownBy := steps[i], readOf(steps[:i+1])
		if i == len(steps)-1 {
			shownBy = readBack
		}
		call, err := r.begin(ctx, step, shownBy)
		if err != nil {
			return err
		}
		r.write(ctx, call)
		if r.Reply.Status != reply.OK {
			return r.failed()
		}
		for _, capture := range step.Capture {
			if err := r.Capture(ctx, capture); err != nil {
				return err
			}
		}
	}
	return nil
}

// write sends the record's last step.
func (r *Record) write(ctx context.Context, call events.Call) {
	r.writing = true
	r.Reply = r.workspace.Insist(ctx, call, reply.Reply.Accepted)
	r.writing = false
}

// readOf returns the read-back of a parent with these steps, or nil if it has none.
func readOf(steps []events.Step) *events.ReadBack {
	if len(steps) == 0 || steps[len(steps)-1].Read == nil {
		return nil
	}
	return &events.ReadBack{Call: *steps[len(steps)-1].Read}
}

// begin journals one more step, which the read-back is to show, and returns its call.
func (r *Record) begin(ctx context.Context, step events.Step, readBack *events.ReadBack) (events.Call, error) {
	w := r.workspace
	w.records = lists.AppendNew(w.records, r)
	call, obstacle := r.admit(ctx, step)
	if obstacle != nil {
		if len(r.steps) == r.inherited {
			w.Forget(r)
		}
		return call, obstacle
	}
	r.steps = append(slices.Clone(r.steps), step)
	if r.readBack != nil && len(r.steps) > 1 {
		r.steps[len(r.steps)-2].Read = &r.readBack.Call
	}
	r.readBack = readBack
	if len(r.steps) == r.inherited+1 {
		r.label = events.Leftover{Tool: call.Tool, Canary: cmp.Or(r.canaryOf(r.inherited), canary.New())}
	}
	return call, r.note()
}

// admit returns the call of the record's next step, or why it may not be made.
func (r *Record) admit(ctx context.Context, step events.Step) (events.Call, *events.Obstacle) {
	w := r.workspace
	r.refresh(ctx, step.Call) // a parent's id may have changed
	call := r.Fill(step.Call)
	// Arguments that do not fit may lack only an approval, which the call that follows adds.
	obstacle := cmp.Or(w.Vouch(ctx, call), w.Check(call))
	if obstacle != nil && obstacle.Reason != events.InvalidArguments {
		return call, obstacle
	}
	return call, w.roomFor(ctx, append(slices.Clone(r.steps[r.inherited:]), step))
}

// canaryOf returns the canary by which a person can find what a step made: its name, if it has one.
func (r *Record) canaryOf(step int) string {
	names := slices.DeleteFunc(placeholder.Latest(r.steps[:step+1]), isCaptured)
	for _, name := range names { // they are sorted, and "key" comes first
		if found := canary.First(r.values[name]); found != "" {
			return found
		}
	}
	return ""
}

func (r *Record) failed() error {
	tool := r.lastStep().Tool
	if r.Reply.Status != reply.Fault { // after a fault, the write may have happened
		r.Disown()
	}
	if r.Reply.Obstacle != nil {
		return r.Reply.Obstacle
	}
	return &Refusal{tool, r.Reply, r.workspace.excerpt(r.Reply)}
}

// Disown takes back the last step, which turned out to have stored nothing.
func (r *Record) Disown() {
	r.steps = r.steps[:len(r.steps)-1]
	r.readBack = readOf(r.steps)
	if len(r.steps) <= r.inherited {
		r.Abandon()
		return
	}
	_ = r.note() // the worst outcome is a leftover that is listed in vain
}

// Steps returns the steps that made the record.
func (r *Record) Steps() []events.Step { return r.steps }

func (r *Record) lastStep() events.Step { return r.steps[len(r.steps)-1] }

// Learn gives the record its steps again, now that calibration knows how to undo them, and its read-back.
func (r *Record) Learn(steps []events.Step, readBack *events.ReadBack) error {
	r.steps, r.readBack = slices.Clone(steps), readBack
	return r.note()
}

// note journals the record, unless nothing of it is its own or can outlast the launch.
func (r *Record) note() error {
	t := r.workspace.Target()
	if t.Isolated || len(r.steps) <= r.inherited {
		return nil
	}
	return t.Journal.Note(r.Entry())
}

// closeEntry closes the record's entry in the journal.
func (r *Record) closeEntry() {
	if t := r.workspace.Target(); !t.Isolated && r.label.Canary != "" {
		// The worst outcome is a leftover that is listed in vain.
		_ = t.Journal.Note(session.Entry{Leftover: r.label, Removed: true})
	}
}

// Entry returns what another session needs to take the record over.
func (r *Record) Entry() session.Entry {
	e := session.Entry{
		Leftover: r.label, Vars: maps.Clone(r.values), Steps: r.steps, ReadBack: r.readBack, Inherited: r.inherited,
		Unlearned: r.unlearned || r.workspace.Target().Journal.Learning, Stuck: r.stuck, Changed: r.changed,
		Binned: r.binned,
	}
	for i := r.inherited; i < len(r.steps); i++ {
		if i > r.inherited && r.amends(i) {
			continue
		}
		e.Parts = append(e.Parts, events.Leftover{Tool: r.steps[i].Tool, Canary: cmp.Or(r.canaryOf(i), r.label.Canary)})
	}
	if slices.Equal(e.Parts, []events.Leftover{r.label}) {
		e.Parts = nil
	}
	return e
}

// upTo returns a view of the record in which a step is the last, so that a parent is read and tied as a record is.
func (r *Record) upTo(step int) *Record {
	if step == len(r.steps)-1 {
		return r
	}
	steps := r.steps[:step+1]
	view := &Record{Vars: r.Vars, workspace: r.workspace, steps: steps, readBack: readOf(steps), label: r.label, child: r}
	if view.readBack == nil && r.amends(step+1) {
		next := r.upTo(step + 1)
		view.readBack, view.gone, view.amended = next.readBack, next.gone, true
	}
	return view
}

// amends reports whether a step only changes what the one before it made.
func (r *Record) amends(step int) bool {
	op := r.workspace.Surface.OpFor(r.steps[step].Call)
	return step > 0 && op != nil && op.Role == events.Changes && r.steps[step].Undo == nil
}
