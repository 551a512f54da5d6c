package nettest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Reference runs a net by the definition: it tries every value of every variable, evaluates whole inscriptions, and
// ticks the clock one unit at a time. It knows the nets of [Gen]: finite variables, integer time, constant arc
// delays and no code segments. It panics on anything else.
type Reference struct {
	env      *ml.Env
	initial  State
	elements []element
}

// token is one token. Places are numbered as the engine numbers them.
type token struct {
	place int
	color string
	stamp int
}

// element is a binding whose guard holds. The stamps of its tokens are delays.
type element struct {
	name               string
	priority           int
	takes, gives       []token
	inhibitors, resets []int
}

const untimed = -1 << 30

// NewReference prepares a net.
func NewReference(net *cpn.Net) *Reference {
	r := &Reference{env: ml.NewEnv(context.Background(), ml.Options{})}
	for d := range net.AllDeclarations() {
		if errs := r.env.Declare(d.Text); errs != nil {
			panic(errs[0])
		}
	}
	flat := must(check.Flatten(net, cpn.Limits{}))
	places := map[*check.PageInstance]map[string]*check.Place{}
	for _, instance := range flat.Pages {
		places[instance] = map[string]*check.Place{}
	}
	for _, place := range flat.Places {
		for _, m := range place.Members {
			places[m.PageInstance][m.Node.ID] = place
		}
		r.initial.tokens = append(r.initial.tokens,
			r.tokens(place, place.Members[0].Node.InitialMarking.Text, nil, 0)...)
	}
	for _, instance := range flat.Pages {
		for _, t := range instance.Page.Transitions {
			if t.Substitution == nil {
				r.addElements(instance, t, places[instance])
			}
		}
	}
	r.initial.sort()
	return r
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

type binding map[string]ml.Value

// eval evaluates text as the given type, or reports that it has another.
func (r *Reference) eval(text string, want ml.Type, b binding) (ml.Value, bool) {
	checked, err := r.env.Check(must(syntax.ParseExpr(text)), want)
	if err != nil {
		return ml.Value{}, false
	}
	names := slices.Sorted(maps.Keys(b))
	var frame []ml.Value
	for _, name := range names {
		frame = append(frame, b[name])
	}
	code := checked.Compile(func(v *ml.Variable) int { return slices.Index(names, v.Name) })
	return must(code.Eval(r.env.NewThread(context.Background()), frame)), true
}

func (r *Reference) tokens(place *check.Place, text string, b binding, delay int) (tokens []token) {
	set := must(r.env.ColorSet(place.Members[0].Node.ColorSet.Text))
	text, arcDelay, _ := strings.Cut(text, "@+")
	delay += must(strconv.Atoi(cmp.Or(arcDelay, "0")))
	if !set.Timed {
		delay = untimed
	}
	if text == "" {
		return nil
	}
	colors, single := r.eval(text, set.Type, b)
	if single {
		colors = value.List(colors)
	} else {
		colors, _ = r.eval(text, ml.ListOf(set.Type), b)
	}
	for color := range colors.All() {
		tokens = append(tokens, token{place.Index, set.Format(color), delay})
	}
	return tokens
}

func (r *Reference) addElements(instance *check.PageInstance, t *cpn.Transition, places map[string]*check.Place) {
	arcs := slices.DeleteFunc(slices.Clone(instance.Page.Arcs), func(arc *cpn.Arc) bool {
		return arc.Transition != t.ID
	})
	texts := t.Guard.Text + " " + t.Delay.Text
	for _, arc := range arcs {
		texts += " " + arc.Inscription.Text
	}
	for _, b := range r.bindings(texts) {
		if !r.holds(t.Guard.Text, b) {
			continue
		}
		e := element{name: r.name(instance, t, b), priority: must(strconv.Atoi(cmp.Or(t.Priority.Text, "1000")))}
		delay, _ := r.eval(cmp.Or(strings.TrimPrefix(t.Delay.Text, "@+"), "0"), ml.Int, b)
		for _, arc := range arcs {
			place := places[arc.Place]
			if arc.Kind == cpn.Input || arc.Kind == cpn.Double {
				e.takes = append(e.takes, r.tokens(place, arc.Inscription.Text, b, 0)...)
			}
			switch arc.Kind {
			case cpn.Output, cpn.Double:
				e.gives = append(e.gives, r.tokens(place, arc.Inscription.Text, b, int(delay.Int()))...)
			case cpn.Inhibitor:
				e.inhibitors = append(e.inhibitors, place.Index)
			case cpn.Reset:
				e.resets = append(e.resets, place.Index)
			}
		}
		// the least early choose first
		slices.SortStableFunc(e.takes, func(a, b token) int { return a.stamp - b.stamp })
		r.elements = append(r.elements, e)
	}
}

// bindings returns every binding of the variables that occur in text.
func (r *Reference) bindings(text string) []binding {
	all := []binding{{}}
	for _, word := range must(syntax.Scan(text)) {
		v := r.env.Variable(word.Text)
		if _, seen := all[0][word.Text]; v == nil || seen {
			continue
		}
		var extended []binding
		for _, b := range all {
			for color := range v.ColorSet.All() {
				b = maps.Clone(b)
				b[v.Name], extended = color, append(extended, b)
			}
		}
		all = extended
	}
	return all
}

func (r *Reference) holds(guard string, b binding) bool {
	conditions := []syntax.Expr{must(syntax.ParseExpr(cmp.Or(guard, "true")))}
	if list, ok := conditions[0].(*syntax.List); ok {
		conditions = list.Items
	}
	return !slices.ContainsFunc(conditions, func(condition syntax.Expr) bool {
		v, _ := r.eval(syntax.Print(condition), ml.Bool, b)
		return !v.Bool()
	})
}

func (r *Reference) name(instance *check.PageInstance, t *cpn.Transition, b binding) string {
	var assignments []string
	for _, name := range slices.Sorted(maps.Keys(b)) {
		assignments = append(assignments, name+"="+r.env.Variable(name).ColorSet.Format(b[name]))
	}
	return fmt.Sprintf("%s'%s %d: {%s}", instance.Page.Name, t.Name, instance.Number, strings.Join(assignments, ","))
}
