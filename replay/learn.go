package replay

import (
	"cmp"
	"context"
	"errors"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/policy"
	"github.com/cpnx/cpnx/internal/policy/learn"
)

// LearnOptions control how a policy is learned. The zero value gives the defaults.
type LearnOptions struct {
	// Log says how the logs are read and who their callers are. Its Identity goes into the policy.
	Log Options
	// Trusted are the users who may use anything, such as staff.
	Trusted []string
}

// Proposal is an ownership policy that was learned, for a person to review.
type Proposal struct {
	// Policy is the text of the file, with the evidence for each rule as a comment.
	Policy string `json:"policy"`
	// Entries counts those of the logs, Matched the requests to the API, and Users their distinct callers.
	Entries int `json:"entries"`
	Matched int `json:"matched"`
	Users   int `json:"users"`
	// Private counts the rules that keep strangers from an operation, and Doubtful the rules that rest on little.
	Private  int `json:"private"`
	Doubtful int `json:"doubtful"`
	// Open lists the ids in the logs for which no rule could be found, each with the reason.
	Open []string `json:"open"`
	// Undecided says why the policy can detect nothing, if that is so.
	Undecided string `json:"undecided,omitempty"`
}

// IsUnedited reports whether a file is a [Proposal]'s policy as it was made, so that replacing it loses nobody's work.
func IsUnedited(file []byte) bool { return policy.IsSealed(file) }

// Learn proposes an ownership policy from logs that may hold attacks. The net is any that was made from the API's
// OpenAPI document. The logs are read once, and of a long one only a bounded sample is kept.
func Learn(ctx context.Context, api *cpn.Net, logs []Log, options LearnOptions) (*Proposal, error) {
	m, err := httpmap.FromNet(api)
	if err != nil {
		return nil, err
	}
	options.Log.MaxPlays = 0
	r, err := newReader(m, options.Log)
	if err != nil {
		return nil, err
	}
	for _, op := range m.Operations {
		r.routes = append(r.routes, &route{Operation: op, pathNames: httpmap.PathParameters(op.Path)})
	}
	s := &sampler{replayer: r, sample: learn.NewSample(m.Operations), users: newUsers(r.identities, false)}
	r.taker = s
	readers, err := r.openLogs(logs)
	if err == nil {
		err = r.replayAll(ctx, readers)
	}
	switch {
	case err != nil:
		return nil, err
	case r.result.Entries == 0:
		return nil, r.noEntries(logs)
	case r.requests == 0:
		return nil, errors.New(`no entry has the fields "method" and "uri"; say what this log calls them with --field`)
	}
	learned := s.sample.Propose(learn.Options{
		Identity: cmp.Or(options.Log.Identity, "auto"), Trusted: options.Trusted, Opaque: r.identities.secret,
	})
	return &Proposal{
		Policy: string(policy.Seal(learned.Format())), Entries: r.result.Entries, Matched: s.matched,
		Users: learned.Users, Private: learned.Private, Doubtful: learned.Doubtful,
		Open: append([]string{}, learned.Undecided...), Undecided: s.nothingLearned(learned),
	}, nil
}

// sampler hands exchanges to the learner.
type sampler struct {
	*replayer
	sample  *learn.Sample
	users   *users
	matched int
}

func (s *sampler) take(_ context.Context, operation int) error {
	s.matched++
	e := s.exchange.Entry
	// A long log has a token for each visit. Only Basic credentials would get another name if they were forgotten.
	s.identities.forgetful = s.sample.IsClosed() && basicLogin(e.Authorization()) == ""
	request := learn.Request{Caller: s.users.of(e).name, Succeeded: outcomeOf(e.Status) == Succeeded}
	if request.Succeeded && e.Method == "POST" && request.Caller == "" {
		request.Issued = s.users.issuedTo(e).name
	}
	s.identities.forgetful = false
	s.sample.Add(operation, &s.exchange, request)
	return nil
}

func (*sampler) end(context.Context) error { return nil }

func (*sampler) finish() {}

func (s *sampler) nothingLearned(learned *learn.Proposal) string {
	switch {
	case s.matched == 0:
		return "nothing in the log matches an operation of the API; check the paths, and the base path under servers"
	case learned.Users < 2:
		return "the log shows fewer than two users; say how to tell them apart with --identity"
	case learned.Private > 0:
		return ""
	case s.bodies == 0:
		return "the log has no response bodies, so no object is seen to have an owner; log them, or name their " +
			"field with --field responseBody=NAME"
	}
	return "no operation could be shown to be private; learn from a log with more users, or write the rules by hand"
}
