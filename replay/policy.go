package replay

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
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
	seeds     [2]maphash.Seed
	text      []byte
	// played holds digests of the steps that the net has had, and latest the last parent or mark of each object.
	// They keep the net from filling with equal tokens.
	played  map[digest]struct{}
	latest  map[digest]uint64
	waiting []request
	memo    *policyMemo
	// counts are those of the present exchange, and introduced is the number of users.
	counts     counted
	introduced int
}

func newPolicyReplay(r *replayer, net *engine.Net, stored *httpmap.Policy) (_ *policyReplay, err error) {
	p := &policyReplay{replayer: r, seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}}
	p.played, p.latest = map[digest]struct{}{}, map[digest]uint64{}
	if p.net, err = newPolicyNet(net); err != nil {
		return nil, err
	}
	if p.newCaller, err = p.net.transition(httpmap.NewCaller); err != nil {
		return nil, err
	}
	if r.options.MaxPlays == 0 {
		p.memo = newPolicyMemo(net, stored)
	}
	for i, route := range r.routes {
		safe := slices.Contains([]string{"GET", "HEAD", "OPTIONS", "QUERY"}, route.Method)
		p.routes = append(p.routes, &policyRoute{route: route, index: i, changes: !safe})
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
	key := p.memo.exchangeKey(route, caller, &p.exchange)
	if counts, ok := p.memo.recall(key); ok {
		route.tally(caller, counts)
		return nil
	}
	p.counts = 0
	worst, err := p.judge(ctx, route, caller)
	if err != nil {
		return err
	}
	if worst.verdict != allowed {
		route.tally(caller, p.counts)
		return p.object(route, caller, worst)
	}
	if worst.step != nil {
		p.counts |= countsAsChecked
	}
	route.tally(caller, p.counts)
	route.proven = route.proven || !slices.ContainsFunc(route.readings(), func(r reading) bool {
		return r.yielded == 0 && !r.Optional
	})
	if route.proven {
		p.memo.remember(key, p.counts)
	}
	return nil
}

func (r *policyRoute) tally(caller *user, counts counted) {
	if counts&countsAsChecked != 0 {
		caller.Checked++
		r.summary.Checked++
	}
	if counts&countsAsGrant != 0 {
		caller.Grants++
		r.summary.Grants++
	}
}

// judge plays the steps of the present exchange.
//
// A read is judged by what earlier entries and its own response show. A write may have changed whose the object is,
// so it is first judged without its response. A request that is an attack gives no right to anybody.
func (p *policyReplay) judge(ctx context.Context, route *policyRoute, caller *user) (worst asking, err error) {
	err = p.playAll(ctx, route.before, caller)
	if err == nil && route.changes {
		worst, err = p.ask(ctx, route, caller)
	}
	shown := route.shown
	if worst.verdict == attack {
		// What the attacker made public is so for everybody else.
		shown = slices.DeleteFunc(slices.Clone(shown), func(r reading) bool { return r.Does != httpmap.Marks })
	}
	if err == nil {
		err = p.playAll(ctx, shown, caller)
	}
	if err == nil && (!route.changes || worst.verdict == unknown || worst.verdict == doubtful) {
		worst, err = p.ask(ctx, route, caller)
	}
	if err == nil && worst.verdict != attack {
		err = p.playAll(ctx, route.grants, caller)
	}
	return worst, err
}

// identify learns which user the exchange's credential stands for.
func (p *policyReplay) identify(route *policyRoute) error {
	for _, r := range route.identifies {
		rows, err := r.source.read(&p.exchange, p.result.Entries)
		if err != nil {
			return err
		}
		r.tried++
		if len(rows) == 1 {
			_, name := r.of(rows[0])
			r.yielded++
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

// playAll gives the net what an exchange shows, unless it has had that before.
func (p *policyReplay) playAll(ctx context.Context, readings []reading, caller *user) error {
	succeeded := outcomeOf(p.exchange.Status) == Succeeded
	for i := range readings {
		r := &readings[i]
		if !succeeded && r.Does != httpmap.Implies || r.byCaller && caller.name == "" {
			continue
		}
		rows, err := r.source.read(&p.exchange, p.result.Entries)
		if err != nil {
			return err
		}
		r.tried++
		yielded := false
		for _, row := range rows {
			id, value := r.of(row)
			whole := value != "" || len(r.Value) == 0
			if id == "" && len(r.ID) > 0 || !whole && !r.Empties {
				continue
			}
			yielded = yielded || whole
			if err := p.playOnce(ctx, r.step, caller, id, value); err != nil {
				return err
			}
		}
		if yielded {
			r.yielded++
			p.counts |= countsAsGrant
		} else if r.Empties && r.byCaller && p.exchange.HasResponseBody() {
			if err := p.playOnce(ctx, r.step, caller, "", ""); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *policyReplay) playOnce(ctx context.Context, s *step, caller *user, id, value string) error {
	name := ""
	if s.byCaller {
		name = caller.name
	}
	if s.Does == httpmap.Nests || s.Does == httpmap.Marks {
		key, state := p.digest(string(s.Does), s.Kind, id), maphash.String(p.seeds[0], value)+s.meaning
		before, again := p.latest[key]
		if before == state {
			return nil
		}
		p.memo.change(s.Does, again)
		p.latest[key] = state
	} else {
		key := p.digest(name, id, value)
		key[0] += s.meaning
		if _, ok := p.played[key]; ok {
			return nil
		}
		p.played[key] = struct{}{}
	}
	_, err := p.playStep(ctx, s.transition, p.result.Entries, name, id, value)
	return err
}

func (p *policyReplay) digest(texts ...string) digest {
	p.text = p.text[:0]
	for _, text := range texts {
		p.text = append(append(p.text, text...), 0xff) // which no UTF-8 holds
	}
	return digest{maphash.Bytes(p.seeds[0], p.text), maphash.Bytes(p.seeds[1], p.text)}
}
