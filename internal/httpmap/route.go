package httpmap

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

var templateParameter = regexp.MustCompile(`\{[^{}/]*\}`)

// PathParameters returns the names in a path template, in order.
func PathParameters(template string) []string {
	names := templateParameter.FindAllString(withoutQuery(template), -1)
	for i, name := range names {
		names[i] = name[1 : len(name)-1]
	}
	return names
}

// Router finds the operation of a request, in a time that does not depend on the number of operations.
// It is not safe for concurrent use.
type Router struct {
	bases            [][]string
	methods          map[string]*routeNode
	segments, values []string
}

// routeNode is a prefix of path templates. Its children are listed in the order in which they are tried.
type routeNode struct {
	literal, folded map[string]*routeNode
	mixed           []mixedSegment
	parameter       *routeNode
	// operation is the index of the operation whose path ends here, plus one.
	operation int
}

// mixedSegment is text and parameters in one segment, as in "{id}.json".
type mixedSegment struct {
	pattern *regexp.Regexp
	next    *routeNode
}

// NewRouter indexes the operations of a map. Of two with the same template, the first is found.
func NewRouter(m *Map) *Router {
	r := &Router{methods: map[string]*routeNode{}}
	for _, base := range m.Bases {
		r.bases = append(r.bases, appendSegments(nil, base))
	}
	slices.SortStableFunc(r.bases, func(a, b []string) int { return cmp.Compare(len(b), len(a)) })
	r.bases = append(r.bases, nil)
	for i, operation := range m.Operations {
		node := child(&r.methods, operation.Method)
		for _, segment := range appendSegments(nil, withoutQuery(operation.Path)) {
			node = node.extend(segment)
		}
		node.operation = cmp.Or(node.operation, i+1)
	}
	for _, root := range r.methods {
		root.fold()
	}
	return r
}

func child(children *map[string]*routeNode, key string) *routeNode {
	if *children == nil {
		*children = map[string]*routeNode{}
	}
	if (*children)[key] == nil {
		(*children)[key] = &routeNode{}
	}
	return (*children)[key]
}

func (n *routeNode) extend(segment string) *routeNode {
	texts := templateParameter.Split(segment, -1)
	switch {
	case len(texts) < 2:
		return child(&n.literal, segment)
	case len(texts) == 2 && texts[0] == "" && texts[1] == "":
		n.parameter = cmp.Or(n.parameter, &routeNode{})
		return n.parameter
	}
	for i, text := range texts {
		texts[i] = regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD"))
	}
	source := "(?is)^" + strings.Join(texts, "(.+)") + "$"
	at := slices.IndexFunc(n.mixed, func(m mixedSegment) bool { return m.pattern.String() == source })
	if at < 0 {
		at, n.mixed = len(n.mixed), append(n.mixed, mixedSegment{regexp.MustCompile(source), &routeNode{}})
	}
	return n.mixed[at].next
}

// fold indexes the literal children by their lower case; the least spelling stands for those that are alike.
func (n *routeNode) fold() {
	n.folded = make(map[string]*routeNode, len(n.literal))
	least := map[string]string{}
	for text, next := range n.literal {
		key := strings.ToLower(text)
		if other, ok := least[key]; !ok || text < other {
			least[key], n.folded[key] = text, next
		}
		next.fold()
	}
	for _, m := range n.mixed {
		m.next.fold()
	}
	if n.parameter != nil {
		n.parameter.fold()
	}
}

// Match returns the index of the request's operation, or -1, and the decoded values of its path parameters, which
// are valid until the next call. A HEAD request is a GET unless the API declares it.
func (r *Router) Match(method, uri string) (operation int, values []string) {
	r.segments = appendSegments(r.segments[:0], RequestPath(uri))
	operation = r.matchMethod(method)
	if operation < 0 && method == "HEAD" {
		operation = r.matchMethod("GET")
	}
	return operation, r.values
}

func (r *Router) matchMethod(method string) int {
	for _, base := range r.bases {
		if len(base) <= len(r.segments) && slices.EqualFunc(base, r.segments[:len(base)], strings.EqualFold) {
			r.values = r.values[:0]
			if found := r.descend(r.methods[method], r.segments[len(base):]); found > 0 {
				return found - 1
			}
		}
	}
	return -1
}

func (r *Router) descend(n *routeNode, segments []string) int {
	if n == nil {
		return 0
	}
	if len(segments) == 0 {
		return n.operation
	}
	segment, rest := segments[0], segments[1:]
	if len(n.literal) > 0 {
		exact := n.literal[segment]
		if found := r.descend(exact, rest); found > 0 {
			return found
		}
		if folded := n.folded[strings.ToLower(segment)]; folded != exact {
			if found := r.descend(folded, rest); found > 0 {
				return found
			}
		}
	}
	for _, m := range n.mixed {
		if groups := m.pattern.FindStringSubmatch(segment); groups != nil {
			if found := r.descendWith(m.next, rest, groups[1:]...); found > 0 {
				return found
			}
		}
	}
	return r.descendWith(n.parameter, rest, segment)
}

func (r *Router) descendWith(n *routeNode, segments []string, values ...string) int {
	before := len(r.values)
	r.values = append(r.values, values...)
	found := r.descend(n, segments)
	if found == 0 {
		r.values = r.values[:before]
	}
	return found
}

// RequestPath returns a URI or URL without its origin, query and fragment.
func RequestPath(uri string) string {
	uri = withoutQuery(uri)
	if strings.HasPrefix(uri, "/") {
		return uri
	}
	if _, rest, ok := strings.Cut(uri, "://"); ok {
		_, uri, _ = strings.Cut(rest, "/")
	}
	return "/" + uri
}

func withoutQuery(uri string) string {
	for i := range len(uri) {
		if uri[i] == '?' || uri[i] == '#' {
			return uri[:i]
		}
	}
	return uri
}

// appendSegments splits a path as servers do: dot segments resolved, empty ones dropped, the others decoded.
func appendSegments(segments []string, p string) []string {
	if strings.Contains(p, "/.") {
		p = path.Clean(p)
	}
	for segment := range strings.SplitSeq(p, "/") {
		if strings.IndexByte(segment, '%') >= 0 {
			if decoded, err := url.PathUnescape(segment); err == nil {
				segment = decoded
			}
		}
		if segment != "" {
			segments = append(segments, segment)
		}
	}
	return segments
}
