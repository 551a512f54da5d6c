// Package learn proposes an ownership policy from a log that has no labels and may hold attacks.
//
// A [Sample] turns exchanges into columns of values. [Sample.Propose] then finds, in this order: who the callers are
// and their other names, where requests take ids, the columns that hold the same ids, what those say about whose an
// object is, and which operations strangers stay out of. Evidence is counted in distinct callers, never in requests.
package learn

import (
	"hash/maphash"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
)

// The bounds of a sample, and so of the memory that learning takes.
const (
	// Callers who come before the sample has openCells values are followed through all operations. Others count
	// only for an operation with under minExchanges.
	openCells    = 200_000
	minExchanges = 200
	// maxPerCaller keeps a busy attacker from filling an operation's share, which maxCells bounds.
	maxPerCaller = 300
	maxCells     = 100_000
	maxElements  = 500
	maxColumns   = 400
	maxDepth     = 6
	maxText      = 100
)

// Sample holds the distinct exchanges of a log, up to its bounds.
type Sample struct {
	operations []*operation
	texts      []string
	values     map[string]value
	rows       []row
	followed   map[string]bool
	cells      int
	seen       map[uint64]bool
	hash       maphash.Hash
	// kept counts the exchanges in the sample, and passed those that the bounds kept out.
	kept, passed int
}

// value is the number of a text. That of the empty text is 0.
type value int32

type operation struct {
	*httpmap.Operation
	parameters []string
	exchanges  []*exchange
	columns    []*column
	roots      map[linkexpr.Source]*field
	response   field
	perCaller  map[string]int
	cells      int
	// slots are where it takes ids.
	slots []*slot
}

type exchange struct {
	number int
	// caller is 0 for an anonymous request. actor is the caller, or else its address.
	caller, actor, issued value
	uri                   uint64
	status                int
	succeeded             bool
	// ignored is set if the caller is trusted, or could not be named.
	ignored bool
}

// row is an exchange, or an element of an array in it. The rows inside it follow it, up to the one before end.
type row struct {
	*exchange
	end int32
}

// field is a place in the bodies of an operation.
type field struct {
	fields map[string]*field
	column *column
}

// Request is who made an exchange.
type Request struct {
	// Caller is empty if the request is anonymous. Issued is then whom the response logs in, if anybody.
	Caller, Issued string
	Succeeded      bool
}

// NewSample returns an empty sample for the operations of an API.
func NewSample(operations []*httpmap.Operation) *Sample {
	s := &Sample{
		texts: []string{""}, values: map[string]value{"": 0}, seen: map[uint64]bool{},
		followed: map[string]bool{},
	}
	for _, op := range operations {
		s.operations = append(s.operations, &operation{
			Operation: op, parameters: httpmap.PathParameters(op.Path), perCaller: map[string]int{},
			roots: map[linkexpr.Source]*field{linkexpr.Path: {}, linkexpr.Query: {}, linkexpr.Body: {}},
		})
	}
	return s
}

func (s *Sample) value(text string) value {
	v, ok := s.values[text]
	if !ok {
		v, text = value(len(s.texts)), strings.Clone(text)
		s.values[text], s.texts = v, append(s.texts, text)
	}
	return v
}

// IsClosed reports whether the sample follows no more callers than it has.
func (s *Sample) IsClosed() bool { return s.cells >= openCells }

// Add offers an exchange with the operation of that index.
func (s *Sample) Add(index int, x *linkexpr.Exchange, request Request) {
	op, actor := s.operations[index], request.Caller
	if actor == "" {
		actor = request.Issued
	}
	if actor == "" {
		actor = "anonymous at " + x.Address()
	}
	if !s.IsClosed() {
		s.followed[actor] = true
	}
	wanted := s.followed[actor] || len(op.exchanges) < minExchanges
	if !wanted || op.cells >= maxCells || op.perCaller[actor] >= maxPerCaller {
		s.passed++
		return
	}
	uri := maphash.String(s.hash.Seed(), x.URI)
	s.hash.Reset()
	maphash.WriteComparable(&s.hash, [3]uint64{uint64(index), uint64(x.Status), uri})
	s.hash.WriteString(actor)
	s.hash.Write(x.Body(false))
	s.hash.Write(x.Body(true))
	if s.seen[s.hash.Sum64()] {
		return
	}
	s.seen[s.hash.Sum64()] = true
	s.kept++
	op.perCaller[actor]++
	e := &exchange{
		number: s.kept, caller: s.value(request.Caller), actor: s.value(actor), issued: s.value(request.Issued),
		uri: uri, status: x.Status, succeeded: request.Succeeded,
	}
	op.exchanges = append(op.exchanges, e)
	before := op.cells
	s.flatten(op, e, x)
	op.cells++
	s.cells += op.cells - before
}

// flattener puts the values of one exchange into the columns of its operation.
type flattener struct {
	*Sample
	op       *operation
	exchange *exchange
	ref      linkexpr.Ref
	arrays   int
}

func (s *Sample) flatten(op *operation, e *exchange, x *linkexpr.Exchange) {
	f := &flattener{Sample: s, op: op, exchange: e}
	root := f.open()
	for _, name := range op.parameters {
		f.parameter(x, linkexpr.Path, name, root)
	}
	_, query, _ := strings.Cut(x.URI, "?")
	pairs, _ := url.ParseQuery(query) // it keeps the pairs that it can read
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		f.parameter(x, linkexpr.Query, strings.TrimSuffix(key, "[]"), root)
	}
	if body := x.Body(false); jsonscan.IsObject(body) || jsonscan.IsArray(body) {
		f.ref = linkexpr.Ref{Source: linkexpr.Body}
		f.walk(op.roots[linkexpr.Body], body, root)
	}
	if body := x.Body(true); e.succeeded && (jsonscan.IsObject(body) || jsonscan.IsArray(body)) {
		f.ref = linkexpr.Ref{Source: linkexpr.Body, Response: true}
		f.walk(&op.response, body, root)
	}
	f.close(root)
}

func (f *flattener) open() int32 {
	f.rows = append(f.rows, row{exchange: f.exchange})
	return int32(len(f.rows) - 1)
}

func (f *flattener) close(row int32) { f.rows[row].end = int32(len(f.rows)) }

// child returns nil for a field that is not worth reading.
func (f *field) child(name string) *field {
	child, ok := f.fields[name]
	if !ok && len(f.fields) < maxColumns {
		if f.fields == nil {
			f.fields = map[string]*field{}
		}
		if plainField.MatchString(name) {
			child = &field{}
		}
		f.fields[strings.Clone(name)] = child
	}
	return child
}

var plainField = regexp.MustCompile(`^[\p{L}_@$][\p{L}\d_.@$ -]{0,63}(\[[\p{L}_]+\])?$`)

func (f *flattener) parameter(x *linkexpr.Exchange, source linkexpr.Source, name string, row int32) {
	at := f.op.roots[source].child(name)
	if at == nil {
		return
	}
	f.ref = linkexpr.Ref{Source: source, Name: name}
	values := x.Parameter(source, name)
	for _, text := range values[:min(len(values), maxElements)] {
		f.put(at, row, text)
	}
}

func (f *flattener) walk(at *field, json []byte, row int32) {
	switch {
	case at == nil || len(f.ref.Pointer)+f.arrays > 2*maxDepth || f.op.cells >= 2*maxCells:
	case jsonscan.IsObject(json):
		for name, member := range jsonscan.Members(json) {
			f.ref.Pointer = append(f.ref.Pointer, string(name))
			f.walk(at.child(f.ref.Pointer[len(f.ref.Pointer)-1]), member, row)
			f.ref.Pointer = f.ref.Pointer[:len(f.ref.Pointer)-1]
		}
	case jsonscan.IsArray(json):
		f.arrays++
		for i, element := range jsonscan.Elements(json) {
			if i == maxElements {
				break
			}
			inner := f.open()
			f.walk(at, element, inner)
			f.close(inner)
		}
		if at.column != nil {
			at.column.listed = true
		}
		f.arrays--
	case len(f.ref.Pointer) > 0:
		f.put(at, row, jsonscan.Text(json))
	}
}

func (f *flattener) put(at *field, row int32, text string) {
	if at == nil || text == "" || len(text) > maxText || isTime(text) {
		return
	}
	if at.column == nil {
		if len(f.op.columns) >= maxColumns {
			return
		}
		at.column = newColumn(f.Sample, f.op, f.ref)
		f.op.columns = append(f.op.columns, at.column)
	}
	if c := at.column; !c.secret {
		c.arrays = max(c.arrays, f.arrays)
		c.numeric = c.numeric && strings.Trim(text, "0123456789") == ""
		c.cells = append(c.cells, cell{row, f.value(httpmap.CanonicalID(text))})
		f.op.cells++
	}
}

// isTime recognises the start of a time stamp, as in 2026-01-05T09:01.
func isTime(text string) bool {
	return len(text) > 15 && text[4] == '-' && text[7] == '-' && text[13] == ':'
}
