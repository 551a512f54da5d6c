package mining

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/mining/internal/xes"
)

// layout says what the events of one transition hold.
type layout struct {
	recorded   bool
	activity   string
	caseID     *part
	attributes []part
}

// part is a variable of a transition, or a field within one.
type part struct {
	// key is its path, or the key that it is written under.
	key      string
	variable int
	fields   []int
	// leaf is set unless it is a record or a product.
	leaf bool
}

// partsOf lists each variable, and each field at any depth.
func partsOf(t *engine.Transition) (parts []part) {
	var add func(p part, set *engine.ColorSet)
	add = func(p part, set *engine.ColorSet) {
		p.leaf = set.Kind() != engine.RecordKind && set.Kind() != engine.ProductKind
		parts = append(parts, p)
		if p.leaf {
			return
		}
		for i, field := range set.Parts() {
			name := strconv.Itoa(i + 1)
			if set.Kind() == engine.RecordKind {
				name = set.Labels()[i]
			}
			add(part{key: p.key + "." + name, variable: p.variable, fields: append(slices.Clip(p.fields), i)}, field)
		}
	}
	for i, v := range t.Variables {
		add(part{key: v.Name, variable: i}, v.ColorSet)
	}
	return parts
}

func firstOf(paths []string, parts []part) *part {
	for _, path := range paths {
		if i := slices.IndexFunc(parts, func(p part) bool { return p.key == path }); i >= 0 {
			return new(parts[i])
		}
	}
	return nil
}

func layoutsOf(net *engine.Net, options RecordOptions) ([]layout, error) {
	layouts := make([]layout, len(net.Transitions()))
	known := map[string]bool{}
	for i, t := range net.Transitions() {
		parts := partsOf(t)
		for _, p := range parts {
			known[p.key] = true
		}
		l := layout{activity: t.Node.Activity(), caseID: firstOf(options.Case, parts)}
		if t.Node.Silent || l.caseID == nil && len(options.Case) > 0 {
			continue
		}
		l.recorded = true
		if resource := firstOf(options.Resource, parts); resource != nil {
			resource.key = resourceKey
			l.attributes = append(l.attributes, *resource)
		}
		l.attributes = append(l.attributes, slices.DeleteFunc(parts, func(p part) bool { return !p.leaf })...)
		layouts[i] = l
	}
	for _, path := range slices.Concat(options.Case, options.Resource) {
		if !known[path] {
			return nil, fmt.Errorf("no transition has the variable or field %q; there is %s", path,
				cmp.Or(phrase.Or(slices.Sorted(maps.Keys(known))), "none"))
		}
	}
	return layouts, nil
}

// of gives numbers and truth values their types, a string its text, and any other colour as CPN Tools prints it.
func (p *part) of(step engine.Step) xes.Attribute {
	v := step.Values[p.variable]
	for _, field := range p.fields {
		v = v.Parts()[field]
	}
	a := xes.Attribute{Type: xes.String, Key: p.key, Value: v.String()}
	switch v.ColorSet().Kind() {
	case engine.StringKind:
		a.Value = v.Text()
	case engine.BoolKind:
		a.Type, a.Value = xes.Boolean, strconv.FormatBool(v.Bool())
	case engine.RealKind:
		a.Type, a.Value = xes.Float, strings.Replace(strconv.FormatFloat(v.Real(), 'g', -1, 64), "Inf", "INF", 1)
	case engine.IntKind:
		a.Value = strings.ReplaceAll(strings.Trim(a.Value, "()"), "~", "-")
		if _, err := strconv.ParseInt(a.Value, 10, 64); err == nil {
			a.Type = xes.Int
		}
	}
	if p.key == resourceKey {
		a.Type = xes.String
	}
	return a
}
