// Package replay holds HTTP logs against the net of an API, to find broken object level authorization.
// Simulation reports are the job of package simreplay, to which [Report] leads.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/httplog"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/transform"
)

// Log is an HTTP log: JSON objects one after another or in an array, HAR, or a Burp export; plain or gzipped.
type Log struct {
	Name   string
	Reader io.Reader
}

// DefaultMaxEntryBytes is the size above which a log entry is skipped, unless the options say otherwise.
const DefaultMaxEntryBytes = 16 << 20

// Options control the replay of HTTP logs. The zero value gives the defaults.
type Options struct {
	// Identity says who holds ids: "ip", "token", "header:NAME", "cookie:NAME", "query:NAME", "field:NAME" or
	// "jwt:CLAIM". With "+ip" after it, the address holds them too, and stands in for a credential that holds none.
	// The default, "auto", is "token+ip", with the keys of the API's security schemes for a request without a token.
	Identity string
	// TokenField names the field in which a response issues a token, in place of the usual names.
	TokenField string
	// Fields maps the fields of the Links2CPN log format, such as "ip" and "uri", to their names in these logs.
	Fields        map[string]string
	MaxEntryBytes int64
	// StripPrefix is taken from the start of each logged path that has it, as a gateway does.
	StripPrefix string
	// Baseline, if set, has the violations that are only counted, in [Result.Accepted].
	Baseline *Baseline
	// MaxPlays, if it is not 0, has the result keep the entries that bear on the net, and is their limit.
	MaxPlays int
	// OnViolation, if set, gets each violation as it is found, and the result keeps none. An error ends the replay.
	OnViolation func(Violation) error
	// OnBadLine, if set, gets each bad line as it is found.
	OnBadLine func(BadLine)
	// Progress, if set, is called every few thousand entries with their number.
	Progress func(entries int)
}

// HTTP replays logs on a net made from an OpenAPI document, merging them by time stamp.
// If the context ends first, the result is that of the entries so far, and is undecided. The logs are read on another
// goroutine, where a read that is under way may outlast an early return.
func HTTP(ctx context.Context, net *engine.Net, logs []Log, options Options) (*Result, error) {
	r, err := newReplayer(net, options)
	if err != nil {
		return nil, err
	}
	readers, err := r.openLogs(logs)
	if err != nil {
		return nil, err
	}
	switch err := r.replayAll(ctx, readers); {
	case err != nil && ctx.Err() != nil:
		r.result.Undecided = fmt.Sprint("the replay was stopped before the end of the log: ", context.Cause(ctx))
	case err != nil:
		return nil, err
	case r.result.Entries == 0 && r.result.Undecided == "":
		return nil, r.noEntries(logs)
	}
	r.summarise()
	return &r.result, nil
}

func (r *replayer) openLogs(logs []Log) ([]*httplog.Reader, error) {
	fields, err := httplog.NewFields(r.options.Fields)
	if err == nil && r.identities.kind == "field" {
		fields.Keep(r.identities.name)
	}
	readers := make([]*httplog.Reader, len(logs))
	for i := 0; i < len(logs) && err == nil; i++ {
		readers[i], err = httplog.NewReader(logs[i].Name, logs[i].Reader, fields,
			cmp.Or(r.options.MaxEntryBytes, DefaultMaxEntryBytes))
	}
	return readers, err
}

type replayer struct {
	judge
	options  Options
	router   *httpmap.Router
	routes   []*route
	exchange linkexpr.Exchange
	result   Result
	// requests counts the entries that have a method and a URI, and bodies those with a response body.
	requests, bodies int
	gaps             gaps
	// taker, if not nil, gets each exchange in place of the judge of links.
	taker taker
}

// taker deals with the replayer's present exchange, which is one with the operation of that index.
type taker interface {
	take(ctx context.Context, operation int) error
	// end is called after the last entry, and finish once the result is summed up.
	end(ctx context.Context) error
	finish()
}

func newReplayer(net *engine.Net, options Options) (*replayer, error) {
	m, err := httpmap.FromNet(net.Source())
	if err != nil {
		return nil, err
	}
	stored, err := httpmap.PolicyOf(net.Source())
	if err != nil {
		return nil, err
	}
	if options.Identity, err = policyIdentity(stored, options); err != nil {
		return nil, err
	}
	r, err := newReader(m, options)
	if err != nil {
		return nil, err
	}
	r.marking = net.Initial()
	r.routes, r.result.Warnings, err = newRoutes(net, m)
	if stored != nil && err == nil {
		r.taker, err = newPolicyReplay(r, net, stored)
	}
	if r.plain = !slices.ContainsFunc(r.routes, (*route).edited); r.plain && options.MaxPlays == 0 {
		r.memo = &memo{seed: maphash.MakeSeed()}
	}
	return r, err
}

// newReader returns a replayer that has no net and no routes yet.
func newReader(m *httpmap.Map, options Options) (_ *replayer, err error) {
	r := &replayer{options: options, router: httpmap.NewRouter(m)}
	r.result.Violations = []Violation{}
	r.gaps.doubted = map[string]bool{}
	r.identities, err = newIdentities(options.Identity, options.TokenField, m.Keys...)
	return r, err
}

func (r *replayer) replayAll(ctx context.Context, logs []*httplog.Reader) error {
	for _, log := range logs {
		log.IsAPIHost = r.router.IsHost
	}
	for entry, err := range httplog.Entries(ctx, logs) {
		if err == nil {
			err = r.replay(ctx, entry)
		} else if bad, ok := errors.AsType[*httplog.BadLine](err); ok {
			err = r.skip(bad.Log, bad.Line, bad.Err, bad.LosesEntry())
		}
		if err != nil {
			return err
		}
	}
	if r.taker != nil {
		return r.taker.end(ctx)
	}
	return nil
}

func (r *replayer) noEntries(logs []Log) error {
	if bad := r.result.BadLines; len(bad) > 0 {
		return fmt.Errorf("%s: not a JSON log or a HAR file: no entry can be read (line %d: %s)", bad[0].Log,
			bad[0].Line, bad[0].Reason)
	}
	if len(logs) == 1 {
		return fmt.Errorf("%s: the log is empty", logs[0].Name)
	}
	return errors.New("the logs are empty")
}

// skip counts a part of a log that cannot be judged. One that may hold a request leaves the whole undecided.
func (r *replayer) skip(log string, line int, reason error, lost bool) error {
	bad := BadLine{Log: log, Line: line, Reason: reason.Error()}
	if lost && r.result.Undecided == "" {
		r.undecided("%s: line %d was not checked: %s", log, line, bad.Reason)
		if _, limit := errors.AsType[*cpn.LimitError](reason); !limit && !errors.Is(reason, linkexpr.ErrTooMany) {
			r.result.Undecided += "; mend or remove the line, and have the logger write whole entries"
		}
	}
	r.result.Skipped++
	if r.result.Skipped <= MaxBadLines {
		r.result.BadLines = append(r.result.BadLines, bad)
	}
	if r.options.OnBadLine != nil {
		r.options.OnBadLine(bad)
	}
	return nil
}

var errNoRequest = errors.New("the entry has no method or no uri")

func (r *replayer) replay(ctx context.Context, entry *httplog.Entry) error {
	const progressEvery = 4096
	r.result.Entries++
	if r.result.Entries%progressEvery == 0 && r.options.Progress != nil {
		r.options.Progress(r.result.Entries)
	}
	if entry.Method == "" || entry.URI == "" {
		lost := entry.Method+entry.URI != "" && entry.Status != 0 && outcomeOf(entry.Status) != Refused
		return r.skip(entry.Log, entry.Line, errNoRequest, lost)
	}
	if entry.Early {
		r.gaps.early.note(entry)
	}
	r.gaps.sawQuery = r.gaps.sawQuery || strings.Contains(entry.URI, "?")
	r.gaps.sawStatus = r.gaps.sawStatus || entry.Status > 0
	r.identities.followSession(entry)
	r.requests++
	entry.URI = withoutPrefix(entry.URI, r.options.StripPrefix)
	if entry.HasResponseBody() {
		r.bodies++
	}
	index, values := r.router.Match(entry.Method, entry.URI)
	if index < 0 {
		r.noteUnmatched(entry)
		return nil
	}
	if entry.OtherHost != "" {
		r.gaps.otherHosts.note(entry)
		r.gaps.otherHost = cmp.Or(r.gaps.otherHost, entry.OtherHost)
		return nil
	}
	route := r.routes[index]
	route.summary.Requests++
	r.exchange = linkexpr.Exchange{Entry: entry, PathNames: route.pathNames, PathValues: values, Styles: route.Styles}
	if r.options.MaxPlays > 0 {
		r.play = &transform.Play{Entry: r.result.Entries}
	}
	var err error
	if r.taker != nil {
		err = r.taker.take(ctx, index)
	} else {
		err = r.judgeExchange(ctx, route, route.outcome(entry.Status))
	}
	if errors.Is(err, linkexpr.ErrTooMany) {
		return r.skip(entry.Log, entry.Line, err, true)
	}
	r.noteUnread()
	return cmp.Or(err, r.keepPlay())
}

func (r *replayer) judgeExchange(ctx context.Context, route *route, o outcome) error {
	succeeded := outcomeOf(r.exchange.Status) == Succeeded
	route.givesNothing = route.givesNothing || succeeded && len(o.extractors) == 0
	if o.firing == nil {
		return nil
	}
	if r.play != nil {
		route.nameIn(r.play, r.exchange.Status)
	}
	asked, err := route.asks.rows(&r.exchange)
	if err != nil {
		return err
	}
	route.asks.yields.note(asked, succeeded)
	// Loggers leave out a body that is too long, which an attacker can arrange.
	if len(asked) == 0 && route.asks.tuple.ReadsRequestBody() && len(r.exchange.Body(false)) == 0 {
		r.exchange.UnreadRequest = true
	}
	if len(route.Asks) == 0 && o.guarded {
		asked = [][]string{nil}
	}
	if len(asked) > 0 {
		c := r.identities.judged(r.exchange.Entry)
		c.Checked++
		route.summary.Checked++
		violation, err := r.check(ctx, o.firing, c, asked)
		if err != nil {
			return err
		}
		if violation != nil {
			return r.report(*violation, route, c)
		}
	}
	granted, err := r.grant(ctx, o, &r.exchange, asked)
	if granted {
		route.summary.Grants++
	}
	return err
}

func (r *replayer) report(v Violation, route *route, c *client) error {
	return r.emit(r.placed(v, route, c), route, c)
}

// placed completes a violation from the present exchange.
func (r *replayer) placed(v Violation, route *route, c *client) Violation {
	x := &r.exchange
	v.Entry = r.result.Entries
	v.Log = x.Log
	v.Line = x.Line
	v.Client = c.Client
	v.Address = x.Address()
	v.Operation = route.String()
	v.Request = route.request(x)
	v.Status = x.Status
	v.Outcome = outcomeOf(x.Status)
	return v
}

func (r *replayer) emit(v Violation, route *route, c *client) error {
	if r.options.Baseline.Accepts(v) {
		r.result.Accepted++
		return nil
	}
	if v.Kind == ControlFlow {
		r.gaps.doubted[v.Place] = true
	}
	route.summary.count(v)
	c.count(v)
	if r.options.OnViolation != nil {
		return r.options.OnViolation(v)
	}
	r.result.Violations = append(r.result.Violations, v)
	return nil
}

func (r *replayer) keepPlay() error {
	if r.play == nil || len(r.play.Asks)+len(r.play.Gives) == 0 {
		return nil
	}
	if len(r.result.Plays) == r.options.MaxPlays {
		return &cpn.LimitError{What: "log entries in a net", Limit: int64(r.options.MaxPlays), Flag: "max-log-entries"}
	}
	if r.taker == nil {
		r.play.Asks, r.play.Gives = distinct(r.play.Asks), distinct(r.play.Gives)
	}
	r.result.Plays = append(r.result.Plays, *r.play)
	return nil
}
