package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/schemas/target"
)

// How often one process follows a target that keeps asking for another sign-in.
const (
	maxIssuers = 3
	maxStepUps = 10
)

// renew gets a token in place of one that is missing, out of date or refused.
func (a *account) renew(ctx context.Context, g *grant, refused rebuff) error {
	// The target is asked first, since the old server would go on renewing a token that the target no longer takes.
	p, undiscovered := a.discover(ctx, refused.challenge)
	hasMoved := undiscovered == nil && g.isFromAnother(p)
	if g.RefreshToken != "" && !hasMoved {
		err := a.refresh(ctx, g)
		if _, revoked := errors.AsType[refusal](err); !revoked {
			return err
		}
		g.AccessToken, g.RefreshToken = "", ""
	}
	if err := cmp.Or(a.gaveUp, undiscovered); err != nil {
		return err
	}
	if a.config.Flow == target.ClientCredentials {
		return a.signIn(ctx, p, g)
	}
	// A target that refuses every token must not open window after window.
	refusesOurOwn := a.prompted[p.Issuer] && refused.token != "" && g.AccessToken == refused.token
	if refusesOurOwn || len(a.prompted) >= maxIssuers {
		return errors.New("the target refuses the token that its authorisation server gave; " +
			"check oauth.issuer and oauth.resource")
	}
	a.prompted[p.Issuer] = true
	a.gaveUp = a.signIn(ctx, p, g)
	return a.gaveUp
}

// stepUp signs in again, for the scopes that the target now wants. If that fails, the old token stays.
func (a *account) stepUp(ctx context.Context, g *grant, asked challenge) error {
	held := strings.Fields(g.Scope)
	wanted := union(held, asked.scopes)
	attempt := strings.Join(asked.scopes, " ")
	switch {
	case len(asked.scopes) == 0:
		return errors.New("the target wants another scope, and does not say which; list the scopes under oauth.scopes")
	case len(wanted) == len(held), slices.Contains(a.stepUps, attempt):
		return lacking(asked, "the sign-in did not give that; grant it, and delete droptest/oauth in your cache folder")
	case len(a.config.Scopes) > 0:
		return lacking(asked, "to let droptest have that, add it to oauth.scopes")
	case len(a.stepUps) >= maxStepUps:
		return lacking(asked, "it has asked for more too often; list all that it needs under oauth.scopes")
	}
	a.stepUps = append(a.stepUps, attempt)
	p, err := a.discover(ctx, asked)
	if err == nil {
		err = a.signIn(ctx, p, g)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", lacking(asked, "asking for that failed"), err)
	}
	return nil
}

func lacking(asked challenge, outcome string) error {
	return fmt.Errorf("the target wants the scope %q; %s", redact.Line(strings.Join(asked.scopes, " "), 200), outcome)
}

// signIn replaces the grant with a new one, which keeps the old one's scopes if the same server gives it.
func (a *account) signIn(ctx context.Context, p provider, g *grant) error {
	hasMoved := g.isFromAnother(p)
	switch {
	case hasMoved && a.config.ClientID != "":
		return fmt.Errorf("the target has moved from %s to another authorisation server, and oauth.client_id is "+
			"the old one's; give a client of the new one, and add `issuer: %s` under oauth",
			cmp.Or(g.Issuer, origin(g.TokenURL)), p.Issuer)
	case !hasMoved:
		p.scopes = union(strings.Fields(g.Scope), p.scopes)
	}
	flow := a.inBrowser
	if a.config.Flow == target.ClientCredentials {
		flow = a.asClient
	}
	fresh := a.newGrant(p)
	if err := flow(ctx, p, &fresh); err != nil {
		return err
	}
	*g = fresh
	return nil
}

// union returns the scopes of both lists, each once.
func union(first, second []string) (all []string) {
	seen := map[string]bool{}
	for _, scope := range slices.Concat(first, second) {
		if !seen[scope] {
			seen[scope], all = true, append(all, scope)
		}
	}
	return all
}
