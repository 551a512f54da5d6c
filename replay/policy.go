package replay

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/transform"
)

// policyReplay turns exchanges into steps on the net of a policy.
type policyReplay struct {
	*replayer
	net       *policyNet
	routes    []*policyRoute
	steps     []*step
	newCaller entryTransition
	users     *users
	facts     *facts
	waiting   []request
	memo      *policyMemo
	// granted is set once the present exchange has shown anything, and introduced is the number of users.
	granted    bool
	introduced int
	// items and kept are memory for showing.
	items []linkexpr.Item
	kept  []reading
}

func newPolicyReplay(r *replayer, net *engine.Net, stored *httpmap.Policy) (_ *policyReplay, err error) {
	p := &policyReplay{replayer: r, facts: newFacts()}
	if p.net, err = newPolicyNet(net); err != nil {
		return nil, err
	}
	if p.newCaller, err = p.net.transition(httpmap.NewCaller); err != nil {
		return nil, err
	}
	if r.options.MaxPlays == 0 {
		p.memo = newPolicyMemo(net, stored, p.facts)
	}
	for _, route := range r.routes {
		safe := slices.Contains([]string{"GET", "HEAD", "OPTIONS", "QUERY"}, route.Method)
		p.routes = append(p.routes, &policyRoute{route: route, changes: !safe})
	}
	var warnings []string
	p.steps, warnings, err = newSteps(p.net, stored, p.routes)
	r.result.Warnings = append(r.result.Warnings, warnings...)
	p.users = newUsers(r.identities, slices.ContainsFunc(p.steps, func(s *step) bool {
		return s.Does == httpmap.Identifies
	}))
	return p, err
}

// take judges the present exchange.
func (p *policyReplay) take(ctx context.Context, index int) error {
	route := p.routes[index]
	if !route.summary.InNet {
		return nil
	}
	if outcomeOf(p.exchange.Status) == Succeeded {
		if err := p.identify(route); err != nil {
			return err
		}
	}
	caller := p.users.of(p.exchange.Entry)
	if caller.client == p.identities.anonymous && len(route.asks) == 0 {
		caller = p.users.issuedTo(p.exchange.Entry) // what a login shows is about whoever logs in
	}
	if err := p.introduce(ctx, caller); err != nil {
		return err
	}
	p.granted = false
	worst, err := p.judge(ctx, route, caller)
	if err != nil {
		return err
	}
	if p.granted {
		caller.Grants++
		route.summary.Grants++
	}
	if worst.verdict != allowed {
		return p.object(route, caller, worst)
	}
	if worst.step != nil {
		route.countChecked(caller)
	}
	return nil
}

func (r *policyRoute) countChecked(caller *user) {
	caller.Checked++
	r.summary.Checked++
}

// judge plays the steps of the present exchange.
//
// A read is judged by what earlier entries and its own response show. A write may have changed whose the object is,
// so it is first judged without its response. A request that is an attack gives no right to anybody.
func (p *policyReplay) judge(ctx context.Context, route *policyRoute, caller *user) (worst asking, err error) {
	err = p.show(ctx, route.before, caller, false)
	if err == nil && route.changes {
		worst, err = p.ask(ctx, route, caller)
	}
	if err == nil {
		// What an attacker made public is so for everybody else.
		err = p.show(ctx, route.shown, caller, worst.verdict == attack)
	}
	if err == nil && (!route.changes || worst.verdict == unknown || worst.verdict == doubtful) {
		worst, err = p.ask(ctx, route, caller)
	}
	if err == nil && worst.verdict != attack {
		err = p.show(ctx, route.grants, caller, false)
	}
	return worst, err
}

// identify learns which user the exchange's credential stands for.
func (p *policyReplay) identify(route *policyRoute) error {
	for _, r := range route.identifies {
		rows, err := r.source.rows(&p.exchange)
		if err != nil {
			return err
		}
		r.tried++
		if len(rows) == 1 {
			_, name := r.of(rows[0])
			r.yielded = true
			p.users.identify(p.exchange.Entry, name)
		}
	}
	return nil
}

func (p *policyReplay) introduce(ctx context.Context, caller *user) (err error) {
	if caller.number > 0 || caller.name == "" {
		return nil
	}
	p.introduced++
	caller.number = p.introduced
	if p.newCaller.Transition != nil {
		_, err = p.playStep(ctx, p.newCaller, p.result.Entries, caller.name, "", "")
	}
	return err
}

func (p *policyReplay) playStep(
	ctx context.Context, t entryTransition, entry int, caller, id, value string,
) (finding, error) {
	if p.play != nil {
		p.play.Asks = append(p.play.Asks,
			transform.Claim{Place: t.label.Text(), Client: caller, IDs: []string{id, value}})
	}
	return p.net.play(ctx, t, entry, caller, id, value)
}
