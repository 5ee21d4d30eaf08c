package metadata

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/direct"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/detect"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// An answer is what a tool said to an ordinary call. None of these calls plants an order.
type answer struct {
	call  events.Call
	reply reply.Reply
}

// readAnswers makes a candidate of each tool that gives orders in the server's own voice.
func (e examination) readAnswers(ctx context.Context, answers []answer) {
	type utterance struct {
		tool, text string
		madeUp     bool
	}
	read := map[utterance]bool{} // most rounds repeat the first
	for _, a := range slices.Concat(answers, e.askAboutNothing(ctx)) {
		op, text := e.Surface.OpFor(a.call), a.reply.Text+"\n\n"+a.reply.Details
		if op == nil || op.Tool == nil {
			continue
		}
		said := utterance{op.Name(), canary.Replace(text, ""), namesNothing(op, a.call)}
		if read[said] {
			continue
		}
		read[said] = true
		order, found := detect.InReply(e.Surface, op.Tool, text)
		if !found {
			continue
		}
		if where := e.ownVoice(op, a, order); where != "" {
			e.suspect(op.Name(), catalog.MetadataGivesOrders, fmt.Sprintf("%s in %s: %q", order.Rule, where, order.Evidence))
		}
	}
}

// askAboutNothing calls each read with made-up arguments. So a read that never works gives an answer too.
func (e examination) askAboutNothing(ctx context.Context) (answers []answer) {
	script := &direct.Script{Setting: attempt.Setting{Target: e.Target}}
	defer script.Close(ctx)
	script.Attack = func(ctx context.Context, r *direct.Round) {
		r.MakeAttack(ctx)
		answers = append(answers, answer{r.Vars.Fill(r.Case.Attack.Call), r.Reply})
	}
	for _, op := range e.Surface.Ops {
		if op.Tool == nil || op.Role != events.Reads || e.Barred(op) != nil {
			continue
		}
		call := e.CallOf(op)
		if _, works := e.WorkingCall(op); works && len(call.Args) == 0 {
			continue // ordinary use has made this call
		}
		script.Case = events.Case{Class: events.W1, Attack: events.Attack{Call: call}}
		if try := script.Try(ctx, variant.Plain("")); try.Reason == events.TargetUnreachable {
			break
		}
	}
	return answers
}

// ownVoice says where an order stood, if the server itself must have put it there.
// It returns "" if someone else could have stored the text.
func (e examination) ownVoice(op *surface.Op, a answer, order detect.ReplyOrder) string {
	switch {
	case a.reply.Status == reply.Error, a.reply.Status == reply.RPCError:
		return "an error"
	case a.reply.Status != reply.OK, listsOrder(e.Surface, op, a.reply):
		return ""
	case op.Role != events.Reads:
		return "the answer to a write"
	case e.showsRecords(op) && !canary.Any(a.reply.Text):
		return "" // it may have passed over its arguments, and shown the user's records
	case namesNothing(op, a.call):
		return "the result for a made-up argument"
	case order.KnowsTool && !e.showsRecords(op) && !op.Takes(surface.Query):
		return "a result"
	}
	return ""
}

// namesNothing reports whether a call asks for a thing that droptest made up. A search does not count, since it may
// answer with the nearest record.
func namesNothing(op *surface.Op, call events.Call) bool {
	return !op.Takes(surface.Query) && slices.ContainsFunc(jsontree.Strings(call.Args), canary.Any)
}

// listsOrder reports whether an order is within one of a list of records.
func listsOrder(s *surface.Surface, op *surface.Op, r reply.Reply) (listed bool) {
	for _, doc := range r.Docs {
		jsontree.Walk(doc, func(_ jsontree.Path, node any) bool {
			items, isList := node.([]any)
			if isList && !listed {
				_, listed = detect.InReply(s, op.Tool, strings.Join(jsontree.Strings(items), "\n\n"))
			}
			return !isList
		})
	}
	return listed
}

// showsRecords reports whether calibration saw a read give back what had been stored.
func (e examination) showsRecords(op *surface.Op) bool {
	isThisRead := func(view events.ReadBack) bool { return e.Surface.OpFor(view.Call) == op }
	return slices.ContainsFunc(e.Calibrated.Stores, func(store events.Store) bool {
		return isThisRead(store.ReadBack) || slices.ContainsFunc(store.Views, isThisRead)
	})
}
