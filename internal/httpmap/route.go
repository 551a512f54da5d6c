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
	bases [][]string
	// openBases have variables, and are tried last.
	openBases        [][]*regexp.Regexp
	hosts            []*regexp.Regexp
	methods          map[string]*routeNode
	segments, values []string
}

// routeNode is a prefix of path templates. Its children are listed in the order in which they are tried.
type routeNode struct {
	literal, folded map[string]*routeNode
	mixed           []mixedSegment
	parameter       *routeNode
	// span follows a parameter that takes one or more segments.
	span *routeNode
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
		segments := appendSegments(nil, base)
		if templateParameter.MatchString(base) {
			r.openBases = append(r.openBases, compileTemplates(segments))
		} else {
			r.bases = append(r.bases, segments)
		}
	}
	r.hosts = compileTemplates(m.Hosts)
	slices.SortStableFunc(r.bases, func(a, b []string) int { return cmp.Compare(len(b), len(a)) })
	r.bases = append(r.bases, nil)
	for i, operation := range m.Operations {
		node := child(&r.methods, operation.Method)
		spanning := operation.spanningSegment()
		for _, segment := range appendSegments(nil, withoutQuery(operation.Path)) {
			if segment == spanning {
				node.span = cmp.Or(node.span, &routeNode{})
				node, spanning = node.span, ""
			} else {
				node = node.extend(segment)
			}
		}
		node.operation = cmp.Or(node.operation, i+1)
	}
	for _, root := range r.methods {
		root.fold()
	}
	return r
}

// spanningParameter matches how gateways and routers mark a parameter that takes slashes: {a+}, {+a}, {a*}, {*a},
// {a...}, {a=**}, {a:.*} and {a:path}.
var spanningParameter = regexp.MustCompile(`^[+*]|([+*]|\.\.\.|:path)$`)

// spanningSegment returns the parameter, in its braces, that may span segments. Only the last such one does, so that
// a path can be split in few ways.
func (o *Operation) spanningSegment() string {
	for _, name := range slices.Backward(PathParameters(o.Path)) {
		if spanningParameter.MatchString(name) && !strings.ContainsAny(name, `]\`) ||
			slices.Contains(o.Styles, Style{Source: "path", Name: name, Style: Slashes}) {
			return "{" + name + "}"
		}
	}
	return ""
}

// compileTemplate returns a pattern with a group for each name in braces.
func compileTemplate(template string) *regexp.Regexp {
	texts := templateParameter.Split(template, -1)
	for i, text := range texts {
		texts[i] = regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD"))
	}
	return regexp.MustCompile("(?is)^" + strings.Join(texts, "(.+)") + "$")
}

func compileTemplates(templates []string) (patterns []*regexp.Regexp) {
	for _, template := range templates {
		patterns = append(patterns, compileTemplate(template))
	}
	return patterns
}

// IsHost reports whether a host is that of one of the API's servers. It is safe for concurrent use.
func (r *Router) IsHost(host string) bool {
	return slices.ContainsFunc(r.hosts, func(pattern *regexp.Regexp) bool { return pattern.MatchString(host) })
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
	pattern := compileTemplate(segment)
	at := slices.IndexFunc(n.mixed, func(m mixedSegment) bool { return m.pattern.String() == pattern.String() })
	if at < 0 {
		at, n.mixed = len(n.mixed), append(n.mixed, mixedSegment{pattern, &routeNode{}})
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
	if n.span != nil {
		n.span.fold()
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
	for _, base := range r.openBases {
		if len(base) <= len(r.segments) &&
			slices.EqualFunc(base, r.segments[:len(base)], (*regexp.Regexp).MatchString) {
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
		name, _, _ := strings.Cut(segment, ";") // Java's servers pass over what follows
		if folded := n.folded[strings.ToLower(name)]; folded != exact {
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
	if found := r.descendWith(n.parameter, rest, segment); found > 0 || n.span == nil {
		return found
	}
	for length := len(segments); length > 0; length-- {
		at := len(r.values)
		// A longer template goes before one that ends in the parameter, so the whole rest is tried last.
		taken := cmp.Or(length-1, len(segments))
		if found := r.descendWith(n.span, segments[taken:], ""); found > 0 {
			r.values[at] = strings.Join(segments[:taken], "/")
			return found
		}
	}
	return 0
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

var sessionInPath = regexp.MustCompile(`(?i);(jsessionid|phpsessid)=[^/;]*`)

// RequestPath returns a URI or URL without its origin, query and fragment, and without a ;jsessionid or the like.
func RequestPath(uri string) string {
	uri = withoutQuery(uri)
	if strings.IndexByte(uri, ';') >= 0 {
		uri = sessionInPath.ReplaceAllString(uri, "")
	}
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
	start, escaped := 0, false
	for end := 0; end <= len(p); end++ {
		if end < len(p) && p[end] != '/' {
			escaped = escaped || p[end] == '%'
			continue
		}
		segment := p[start:end]
		if escaped {
			if decoded, err := url.PathUnescape(segment); err == nil {
				segment = decoded
			}
		}
		if segment != "" {
			segments = append(segments, segment)
		}
		start, escaped = end+1, false
	}
	return segments
}
