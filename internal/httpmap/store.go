package httpmap

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// A map is stored as ML values, since the CPN Tools editor drops any XML that it does not know. The value called
// Name holds the version and the servers, and each one called Name_1, Name_2 and so on holds an operation.
const (
	Name    = "cpnx_replay"
	version = 2
)

// ErrNoMap says that a net carries no map.
var ErrNoMap = errors.New(
	"the net holds no replay data: an HTTP log needs an OpenAPI document, or a net that cpnx made from one")

var storedValue = regexp.MustCompile(`\bval\s+` + Name + `(_\d+)?\s*=`)

// IsStored reports whether a declaration holds part of a map.
func IsStored(d *cpn.Declaration) bool { return storedValue.MatchString(d.Text) }

// Declarations returns the map as ML declarations.
func (m *Map) Declarations() []*cpn.Declaration {
	declare := func(format string, args ...any) *cpn.Declaration {
		return &cpn.Declaration{Kind: cpn.ML, Text: fmt.Sprintf(format, args...)}
	}
	list := func(texts []string) string { return formatList(texts, ", ", syntax.Quote) }
	head := fmt.Sprintf("version=1, bases=%s", list(m.Bases))
	if m.needsVersion2() {
		head = fmt.Sprintf("version=2, bases=%s,\n  hosts=%s, keys=%s", list(m.Bases), list(m.Hosts), list(m.Keys))
	}
	all := []*cpn.Declaration{declare("val %s = {%s};", Name, head)}
	for i, op := range m.Operations {
		text := fmt.Sprintf("method=%s, path=%s", syntax.Quote(op.Method), syntax.Quote(op.Path))
		if len(op.Styles) > 0 {
			text += ",\n  styles=" + formatList(op.Styles, ",\n    ", formatStyle)
		}
		if len(op.Asks) > 0 {
			text += ",\n  asks=" + formatValues(op.Asks)
		}
		if len(op.Responses) > 0 {
			text += ",\n  responses=" + formatList(op.Responses, ",\n    ", formatResponse)
		}
		all = append(all, declare("val %s_%d = {%s};", Name, i+1, text))
	}
	return all
}

// needsVersion2 reports whether the map holds anything that a reader of version 1 would pass over.
func (m *Map) needsVersion2() bool {
	return len(m.Hosts)+len(m.Keys) > 0 || slices.ContainsFunc(m.Bases, templateParameter.MatchString) ||
		slices.ContainsFunc(m.Operations, func(op *Operation) bool { return len(op.Styles) > 0 })
}

func formatStyle(s Style) string {
	return fmt.Sprintf("{source=%s, name=%s, style=%s, explode=%t, shape=%s}",
		syntax.Quote(s.Source), syntax.Quote(s.Name), syntax.Quote(s.Style), s.Explode, syntax.Quote(s.Shape))
}

func formatResponse(r Response) string {
	return fmt.Sprintf("{status=%s, transition=%s, gives=%s}",
		syntax.Quote(r.Status), syntax.Quote(r.Transition), formatList(r.Gives, ",\n      ", formatValues))
}

func formatValues(values []Value) string {
	return formatList(values, ", ", func(v Value) string {
		return fmt.Sprintf("{variable=%s, from=%s, secret=%t}", syntax.Quote(v.Variable),
			syntax.Quote(v.From), v.Secret)
	})
}

func formatList[T any](items []T, separator string, format func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return "[" + strings.Join(texts, separator) + "]"
}

// FromNet reads the map that a net carries.
func FromNet(net *cpn.Net) (*Map, error) {
	var head *struct {
		Version            int
		Bases, Hosts, Keys []string
	}
	values, err := storedValues(net, storedValue)
	if err != nil {
		return nil, err
	}
	for _, v := range values {
		if v.name == Name {
			err = v.decode(&head)
		}
	}
	switch {
	case head == nil && err == nil:
		return nil, ErrNoMap
	case head != nil && head.Version > version:
		return nil, fmt.Errorf("the net's replay data has version %d, and this cpnx reads up to version %d",
			head.Version, version)
	case err != nil:
		return nil, err
	}
	m := &Map{Bases: head.Bases, Hosts: head.Hosts, Keys: head.Keys}
	for _, v := range values {
		if v.name != Name {
			op := &Operation{}
			if err := v.decode(op); err != nil {
				return nil, err
			}
			m.Operations = append(m.Operations, op)
		}
	}
	return m, nil
}

type namedValue struct {
	name  string
	value syntax.Expr
}

func storedValues(net *cpn.Net, stored *regexp.Regexp) (values []namedValue, _ error) {
	for d := range net.AllDeclarations() {
		if !stored.MatchString(d.Text) {
			continue
		}
		declarations, err := syntax.ParseDecls(d.Text)
		if err != nil {
			return nil, fmt.Errorf("the net's replay data is damaged: %w", err)
		}
		for _, declaration := range declarations {
			if val, ok := declaration.(*syntax.ValDecl); ok && len(val.Bindings) == 1 {
				if name, ok := val.Bindings[0].Pattern.(*syntax.Ident); ok &&
					stored.MatchString("val "+name.Name+"=") {
					values = append(values, namedValue{name.Name, val.Bindings[0].Body})
				}
			}
		}
	}
	return values, nil
}

// decode fills a struct from an ML constant, by way of JSON, which has the same shapes.
func (v namedValue) decode(into any) error {
	plain, err := constant(v.value)
	var text []byte
	if err == nil {
		text, err = json.Marshal(plain)
	}
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%q has the wrong type", strings.ToLower(wrong.Field))
	}
	if err != nil {
		return fmt.Errorf("the net's replay data is damaged: in %s, %w", v.name, err)
	}
	return nil
}

func constant(expr syntax.Expr) (_ any, err error) {
	switch x := expr.(type) {
	case *syntax.Literal:
		if x.Kind == syntax.String {
			return x.Value, nil
		}
		return strconv.Atoi(x.Value)
	case *syntax.Ident:
		if x.Name == "true" || x.Name == "false" {
			return x.Name == "true", nil
		}
	case *syntax.List:
		items := make([]any, len(x.Items))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = constant(x.Items[i])
		}
		return items, err
	case *syntax.Record:
		fields := map[string]any{}
		for i := 0; i < len(x.Fields) && err == nil; i++ {
			fields[x.Fields[i].Label], err = constant(x.Fields[i].Value)
		}
		return fields, err
	}
	return nil, errors.New("only records, lists and constants are allowed")
}
