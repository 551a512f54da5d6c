package replay

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/policy"
	"github.com/cpnx/cpnx/transform"
)

// asking is a request for an object, with its finding. step is nil if the request named no object.
type asking struct {
	finding
	step  *step
	asked string
}

// ask has the net judge each object that the exchange names, up to the first attack, and returns the worst.
func (p *policyReplay) ask(ctx context.Context, route *policyRoute, caller *user) (worst asking, _ error) {
	answer := httpmap.Answered
	if isRefusal(p.exchange.Status) {
		answer = httpmap.Refused
	}
	for i := range route.asks {
		r := &route.asks[i]
		rows, err := r.source.rows(&p.exchange)
		if err != nil {
			return worst, err
		}
		if outcomeOf(p.exchange.Status) == Succeeded {
			r.tried++
		}
		last := ""
		for _, row := range rows {
			id, _ := r.of(row)
			if id == "" || id == last {
				continue
			}
			last = id
			r.yielded = true
			found, err := p.askFor(ctx, r.step, caller, id, answer)
			if err != nil {
				return worst, err
			}
			if found.verdict != unknown {
				r.judged++
			}
			if worst.step == nil || found.verdict > worst.verdict {
				worst = asking{found, r.step, id}
			}
			if found.verdict == attack {
				return worst, nil
			}
		}
	}
	return worst, nil
}

func (p *policyReplay) askFor(ctx context.Context, s *step, caller *user, id, answer string) (finding, error) {
	if caller.nameless {
		return finding{verdict: unknown}, nil
	}
	keys := p.memo.allowance(s, caller, id, answer)
	if slices.ContainsFunc(keys[:], p.memo.wasAllowed) {
		return finding{verdict: allowed}, nil
	}
	found, err := p.playStep(ctx, s.transition, p.result.Entries, caller.name, id, answer)
	if found.verdict == allowed && err == nil {
		p.memo.rememberAllowed(keys[p.net.ground])
	}
	return found, err
}

// isRefusal reports whether a status is one with which servers keep strangers out.
func isRefusal(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound
}

// object reports a request that the net did not allow, or keeps it for the end if the net could not judge it yet.
func (p *policyReplay) object(route *policyRoute, caller *user, worst asking) error {
	const maxWaiting = 10_000
	r := request{p.placed(Violation{}, route.route, caller.client), route, caller, worst}
	if worst.verdict != unknown {
		return p.conclude(r)
	}
	route.unknown++
	// A later mark says nothing about now, and an object that was not found may have been made since.
	timeless := worst.step.Access == string(policy.OwnerOnly) || worst.step.Access == string(policy.Private)
	if timeless && r.Outcome == Succeeded && len(p.waiting) < maxWaiting {
		p.waiting = append(p.waiting, r)
	}
	return nil
}

// request is what is kept of an exchange to report it.
type request struct {
	Violation
	route  *policyRoute
	caller *user
	asking asking
}

// end asks again about the requests that came before the log showed whose their objects were, or who their callers.
func (p *policyReplay) end(ctx context.Context) (err error) {
	for _, r := range p.waiting {
		if r.caller = p.users.known(r.caller.client.user); r.caller.nameless {
			continue
		}
		if p.play != nil {
			p.play = &transform.Play{Entry: r.Entry}
		}
		if err := p.introduce(ctx, r.caller); err != nil {
			return err
		}
		a := &r.asking
		a.finding, err = p.playStep(ctx, a.step.transition, r.Entry, r.caller.name, a.asked, httpmap.Answered)
		if err = cmp.Or(err, p.keepPlay()); err != nil {
			return err
		}
		if a.verdict == unknown {
			continue
		}
		a.step.judged++
		r.route.unknown--
		if err := p.conclude(r); err != nil {
			return err
		}
	}
	slices.SortStableFunc(p.result.Violations, func(a, b Violation) int { return cmp.Compare(a.Entry, b.Entry) })
	return nil
}

func (p *policyReplay) conclude(r request) error {
	r.route.countChecked(r.caller)
	v, found := r.Violation, r.asking
	switch found.verdict {
	case allowed:
		return nil
	case doubtful:
		v.Kind, v.Place = ControlFlow, httpmap.DoubtsPlace
	default:
		v.Kind, v.Place = DataFlow, httpmap.AttacksPlace
	}
	v.Client = r.caller.Client
	v.Object, v.Asked = found.step.Kind, found.asked
	v.Held = []string{}
	if found.entry > 0 {
		v.Owner = &Owner{Name: found.name, Member: found.member, Entry: found.entry}
		if found.naming != policy.User {
			v.Owner.Naming = found.naming
		}
		if found.kind != v.Object || found.id != v.Asked {
			v.Owner.Parent = found.kind + " " + found.id
		}
	}
	return p.emit(v, r.route.route, r.caller.client)
}

// Owner says whose an object is, in a violation of a policy.
type Owner struct {
	// Name is that of a user. If the log has not shown which, it is a name in the policy's Naming, such as "email".
	Name   string `json:"name"`
	Naming string `json:"naming,omitempty"`
	// Member is set if no owner is known, and the user is one of the members.
	Member bool `json:"member,omitempty"`
	// Parent is the kind and id of the object from which the one that was asked for has this user.
	Parent string `json:"parent,omitempty"`
	// Entry is the number of the entry that showed it.
	Entry int `json:"entry"`
}
