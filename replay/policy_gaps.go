package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/phrase"
)

// finish says what the replay could not check, and why a lack of violations is no clean bill, if it is none.
func (p *policyReplay) finish() {
	result := &p.result
	reasons := slices.Concat(p.barrenRules(), p.unjudgedKinds())
	switch anonymous := p.identities.anonymous; {
	case !slices.ContainsFunc(p.steps, func(s *step) bool { return s.Does == httpmap.Asks }):
		reasons = []string{`the policy makes no operation private; list operations under "private"`}
	case p.bodies == 0 && len(reasons) > 0:
		reasons = []string{"the log has no response bodies, so no object is seen to have an owner; log them, or " +
			"name their field with --field responseBody=NAME"}
	case result.Checked > 0 && anonymous.Checked == result.Checked && len(p.identities.credentials) == 0:
		reasons = []string{`no request carries an identity; name the right one under "identity" in the policy`}
	case result.Checked == 0 && len(reasons) == 0:
		reasons = []string{"no request in the log names an object that the policy makes private"}
	}
	for _, reason := range reasons {
		p.undecided("%s", reason)
	}
	p.warnOf("not judged, since the log had not shown whose the object is, or who the caller",
		func(r *policyRoute) int { return r.unknown })
	p.warnOf(`not judged, since the policy has no rule for the id in the path; if anybody may use it, list it under `+
		`"public"`, func(r *policyRoute) int {
		if len(r.pathNames) == 0 || len(r.asks) > 0 || r.public {
			return 0
		}
		return r.summary.Requests
	})
}

// barrenRules tells of each rule that had exchanges to read, and found nothing in any.
func (p *policyReplay) barrenRules() (reasons []string) {
	for _, s := range p.steps {
		if s.tried == 0 || s.yielded || s.Optional || s.Does == httpmap.Implies {
			continue
		}
		reasons = append(reasons, fmt.Sprintf("the rule on line %d of the policy never yields a value: none of %s "+
			"to %s has %s; correct the rule, or log the bodies and headers that it reads",
			s.Line, phrase.Count(s.tried, "successful request"), phrase.Or(s.Operations),
			strings.Join(slices.Concat(s.ID, s.Value, s.When), " with ")))
	}
	return reasons
}

// unjudgedKinds tells of each kind of object that was asked for, and never judged.
func (p *policyReplay) unjudgedKinds() (reasons []string) {
	var kinds []string
	judged := map[string]int{}
	for _, s := range p.steps {
		judged[s.Kind] += s.judged
		if s.Does == httpmap.Asks && s.yielded && !slices.Contains(kinds, s.Kind) {
			kinds = append(kinds, s.Kind)
		}
	}
	for _, kind := range kinds {
		if judged[kind] == 0 {
			reasons = append(reasons, fmt.Sprintf("no request for any %s could be judged, since the log never shows "+
				`whose it is; check the ids under its "shown" and the rules under "names" and "caller", or replay a `+
				"longer log", kind))
		}
	}
	return reasons
}

// warnOf lists the operations that have requests of some sort, those with most first.
func (p *policyReplay) warnOf(what string, count func(*policyRoute) int) {
	const longest = 5
	routes := slices.DeleteFunc(slices.Clone(p.routes), func(r *policyRoute) bool { return count(r) == 0 })
	slices.SortStableFunc(routes, func(a, b *policyRoute) int { return cmp.Compare(count(b), count(a)) })
	var listed []string
	total := 0
	for i, r := range routes {
		total += count(r)
		if i < longest {
			listed = append(listed, fmt.Sprintf("%s (%d)", r, count(r)))
		} else if i == longest {
			listed = append(listed, fmt.Sprintf("and %d more", len(routes)-longest))
		}
	}
	if total > 0 {
		p.result.Warnings = append(p.result.Warnings,
			fmt.Sprintf("%s %s: %s", phrase.Count(total, "request"), what, strings.Join(listed, ", ")))
	}
}
