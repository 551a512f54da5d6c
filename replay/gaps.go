package replay

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/httplog"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/phrase"
)

// tally counts the entries of some sort, and knows where the first is.
type tally struct {
	count int
	log   string
	line  int
	// last and lastURI keep an entry from counting twice.
	last    int
	lastURI string
}

func (t *tally) note(e *httplog.Entry) {
	if t.count == 0 {
		t.log, t.line = e.Log, e.Line
	} else if t.last == e.Line && t.lastURI == e.URI {
		return
	}
	t.count++
	t.last, t.lastURI = e.Line, e.URI
}

func (t tally) String() string {
	if t.count == 1 {
		return fmt.Sprintf("1 entry (%s, line %d)", t.log, t.line)
	}
	return fmt.Sprintf("%d entries (the first in %s, line %d)", t.count, t.log, t.line)
}

// gaps are what a replay could not check.
type gaps struct {
	early, unreadRequests, unreadResponses, near, otherHosts tally
	// otherHost is the first of those.
	otherHost string
	// sawQuery and sawStatus are set once a request has had one.
	sawQuery, sawStatus bool
	// doubted holds the places on which a client who asked held nothing.
	doubted map[string]bool
}

// yields says which expressions of an extractor have found a value in the exchanges that should have had one.
type yields struct {
	tried int
	found []bool
}

func (y *yields) note(rows [][]string, expected bool) {
	if expected {
		y.tried++
	}
	for i, found := range y.found {
		if !found {
			y.found[i] = slices.ContainsFunc(rows, func(row []string) bool { return row[i] != httpmap.NoID })
		}
	}
}

// barren returns the expressions that have been tried and have never found a value.
func (e extractor) barren() (expressions []string) {
	for i, v := range e.values {
		if e.yields.tried > 0 && !e.yields.found[i] {
			expressions = append(expressions, v.From)
		}
	}
	return expressions
}

func (r *replayer) warn(format string, args ...any) {
	r.result.Warnings = append(r.result.Warnings, fmt.Sprintf(format, args...))
}

// undecided denies the clean bill. Reasons after the first are told as warnings.
func (r *replayer) undecided(format string, args ...any) {
	if r.result.Undecided == "" {
		r.result.Undecided = fmt.Sprintf(format, args...)
	} else {
		r.warn(format, args...)
	}
}

// noteUnmatched looks whether a successful request that matches no operation would match one that takes an id, but
// for its method, or a few segments at the start or the end of its path.
func (r *replayer) noteUnmatched(e *httplog.Entry) {
	const mostSegments = 3
	if outcomeOf(e.Status) != Succeeded || e.Method == http.MethodOptions {
		return
	}
	fits := func(method, path string) bool {
		index, ids := r.router.Match(method, "/"+path)
		// A template that starts with a parameter would fit nearly anything.
		if index < 0 || len(ids) == 0 || !r.routes[index].summary.InNet ||
			strings.HasPrefix(r.routes[index].Path, "/{") {
			return false
		}
		r.gaps.near.note(e)
		r.routes[index].nearly = true
		return true
	}
	start := strings.Trim(httpmap.RequestPath(e.URI), "/")
	for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodPost, http.MethodDelete} {
		if fits(method, start) {
			return
		}
	}
	end := start
	for range mostSegments {
		start = start[:max(strings.LastIndexByte(start, '/'), 0)]
		_, end, _ = strings.Cut(end, "/")
		if fits(e.Method, start) || fits(e.Method, end) {
			return
		}
	}
}

// noteUnread counts the bodies that the present exchange was judged without. What the server refused does no harm.
func (r *replayer) noteUnread() {
	x := &r.exchange
	if x.UnreadRequest && outcomeOf(x.Status) != Refused {
		r.gaps.unreadRequests.note(x.Entry)
	}
	if x.UnreadResponse && outcomeOf(x.Status) == Succeeded {
		r.gaps.unreadResponses.note(x.Entry)
	}
}

// tellLogGaps says what could not be read in the log, or not placed in the API.
func (r *replayer) tellLogGaps() {
	const unreadable = "is missing, cut short, compressed, or neither JSON nor a form"
	g := &r.gaps
	if g.unreadRequests.count > 0 {
		r.undecided("the request body of %s %s, so its ids were not checked; log bodies whole and decoded",
			g.unreadRequests, unreadable)
	}
	if g.unreadResponses.count > 0 {
		// With links, an id that was not seen can hide an attack only as a control-flow violation.
		tell := r.warn
		if r.taker != nil || r.result.ControlFlow > 0 {
			tell = r.undecided
		}
		tell("the response body of %s %s, so its ids are not known and findings may be wrong; log bodies whole and "+
			"decoded", g.unreadResponses, unreadable)
	}
	if g.early.count > 0 {
		r.warn("time stamps go backwards at %s, so an id may seem to be used before it was given; if the stamps have "+
			"the true order, sort the log by them", g.early)
	}
	if g.near.count > 0 {
		// Paths that the document leaves out are common, but not an operation that is seen only in this way.
		tell := r.warn
		if slices.ContainsFunc(r.routes, func(r *route) bool { return r.nearly && r.summary.Requests == 0 }) {
			tell = r.undecided
		}
		tell("the request in %s matches an operation that takes an id only in part, and was not checked; add the "+
			"operation or its base path, or write {name+} if the id has slashes", g.near)
	}
	if g.otherHosts.count > 0 {
		r.warn("the host of %s, such as %s, is not under servers, so it was not checked", g.otherHosts,
			shown(g.otherHost))
	}
}

// tellUnreadParameters says which linked parameters no successful request was seen to have.
func (r *replayer) tellUnreadParameters() {
	for _, route := range r.routes {
		for _, expression := range route.asks.barren() {
			// An optional filter may well go unused.
			tell := r.undecided
			if strings.HasPrefix(expression, "$request."+string(linkexpr.Query)) && r.gaps.sawQuery &&
				r.result.Checked > 0 {
				tell = r.warn
			}
			tell("%s was not checked: none of %s has %s; correct the link, or log what it reads", route,
				phrase.Count(route.asks.yields.tried, "successful request"), expression)
		}
	}
}

// tellBarrenLinks says which links never found a value. One that was all that could fill a place on which a client
// held nothing may have made an attack look like a login before the log.
func (r *replayer) tellBarrenLinks() {
	var all []string
	filled, starved := map[string]bool{}, map[string]string{}
	for _, route := range r.routes {
		for _, o := range route.outcomes {
			for i, e := range o.extractors {
				link := ""
				if len(e.values) == 0 {
					continue
				}
				if barren := e.barren(); len(barren) > 0 {
					link = fmt.Sprintf("%s of %s", barren[0], route)
					all = append(all, link)
				} else if route.givesNothing && e.yields.tried == 0 {
					link = fmt.Sprintf("%s of %s, which answers with another status,", e.values[0].From, route)
				}
				for _, place := range o.placesOf(i) {
					filled[place] = filled[place] || !slices.Contains(e.yields.found, false)
					if link != "" && starved[place] == "" {
						starved[place] = link
					}
				}
			}
		}
	}
	for _, place := range slices.Sorted(maps.Keys(r.gaps.doubted)) {
		if starved[place] != "" && !filled[place] {
			r.undecided("the link that reads %s never yields a value, so nobody holds an id on %s; correct the "+
				"link, or log what it reads", starved[place], place)
			return
		}
	}
	if len(all) > 0 {
		r.warn("%s never found a value in a response, such as %s", phrase.Count(len(all), "link"), all[0])
	}
}

// placesOf returns the names of the places that get the ith tuple of a response.
func (f *firing) placesOf(i int) (places []string) {
	for _, arc := range f.transition.Arcs() {
		if arc.Node.Kind == cpn.Output && slices.ContainsFunc(slices.Concat(arc.Tuples...), func(variable int) bool {
			return slices.Contains(f.gives[i], variable)
		}) {
			places = append(places, placeName(arc.Place))
		}
	}
	return places
}
