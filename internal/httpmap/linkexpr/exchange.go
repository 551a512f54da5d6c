package linkexpr

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/httplog"
)

// Exchange is a log entry with the parameters of the operation that it matched.
type Exchange struct {
	*httplog.Entry
	PathNames, PathValues []string
	Styles                []httpmap.Style
	// UnreadRequest and UnreadResponse are set once an expression has needed a field of a body that is not readable.
	UnreadRequest, UnreadResponse bool
}

// Parameter returns the values of a request's parameter, read in its style. The name of a member of an object is
// written as in filter[id], whatever the style.
func (x *Exchange) Parameter(in Source, name string) (values []string) {
	if len(x.Styles) == 0 {
		return x.written(in, name)
	}
	whole, member, _ := strings.Cut(strings.TrimSuffix(name, "]"), "[")
	at := slices.IndexFunc(x.Styles, func(s httpmap.Style) bool {
		return s.Source == string(in) &&
			(strings.EqualFold(s.Name, name) || s.Name == whole && s.Shape == httpmap.Object)
	})
	if at < 0 || x.Styles[at].Style == "deepObject" {
		return x.written(in, name)
	}
	style := &x.Styles[at]
	if strings.EqualFold(style.Name, name) {
		member = ""
	} else if style.SpreadsMembers() {
		return append(x.written(in, member), x.written(in, name)...)
	}
	for _, text := range x.written(in, style.Name) {
		values = append(values, style.Values(text, member)...)
	}
	return values
}

// written returns each text that a request has under a name.
func (x *Exchange) written(in Source, name string) []string {
	switch in {
	case Header:
		return x.Header(false, name)
	case Cookie:
		return x.Cookie(false, name)
	case Query:
		return x.Query(name)
	}
	if at := slices.Index(x.PathNames, name); at >= 0 && at < len(x.PathValues) {
		return x.PathValues[at : at+1 : at+1]
	}
	return nil
}
