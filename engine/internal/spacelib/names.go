package spacelib

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// defineNames adds the structures that have the net's names, and the functions of their values.
func (l *Library) defineNames(private, public *module) {
	l.places = placeFamilies(l.checked)
	l.transitions = transitionFamilies(l.checked)
	l.bindings = l.transitions.datatype("Elem", l.bindingType)
	for _, m := range []*module{private, public} {
		m.DefineStructure("PI", l.places.structure())
		m.DefineStructure("TI", l.transitions.structure())
		m.DefineStructure("Bind", ml.Structure{
			Datatypes: []ml.Datatype{l.bindings},
			Names:     slices.Values([]string{}),
			Member:    func(name string) (ml.Native, error) { return ml.Native{}, l.transitions.missing(name) },
		})
	}
	var tokens []engine.Token
	public.DefineStructure("Mark", Mark(l.checked, func(t *thread, n val, place int) []engine.Token {
		tokens = l.graph(t).AppendTokens(tokens[:0], l.node(t, n), place)
		return tokens
	}))
	public.DefineStructure("st_Mark", ml.Structure{Member: l.shownMark, Names: l.placeNames})

	public.fn1("ArcToTI : int -> TI.TransInst", func(t *thread, a val) val {
		at, instance := l.familyOf(l.graph(t).Arc(l.arc(t, a)).Transition)
		return l.transitions.Constructors[at].Apply(instance)
	})
	public.fn1("ArcToBE : int -> Bind.Elem", func(t *thread, a val) val {
		return l.bindingElement(l.graph(t).binding(t, l.arc(t, a)))
	})
	public.fn1("BEToTI : Bind.Elem -> TI.TransInst", func(_ *thread, element val) val {
		at, argument := split(l.bindings, element)
		return l.transitions.Constructors[at].Apply(argument.Field(0))
	})
	private.fn1("placeParts : PI.PlaceInst -> string * string * string", l.places.parts)
	private.fn1("transitionParts : TI.TransInst -> string * string * string", l.transitions.parts)
	private.fn1("variablesText : Bind.Elem -> string", l.variablesText)
	private.fn2("markingText : PI.PlaceInst * int -> string", func(t *thread, place, n val) val {
		return l.markingText(t, l.places.index(t, place), l.node(t, n))
	})
	private.fn1("setShowMark : (PI.PlaceInst -> int -> string) -> unit", func(_ *thread, show val) val {
		l.showMark = show
		return value.Unit
	})
	private.fn1("arcOfAny : TI.TransInst list -> int -> bool", func(t *thread, list val) val {
		chosen := make([]bool, len(l.checked.Transitions))
		for instance := range t.Each(list) {
			chosen[l.transitions.index(t, instance)] = true
		}
		return value.Unary(func(t *thread, a val) val {
			return value.Bool(chosen[l.graph(t).Arc(l.arc(t, a)).Transition])
		})
	})
}

func (l *Library) placeNames(yield func(string) bool) {
	for _, one := range l.places.all {
		if !yield(one.name) {
			return
		}
	}
}

func (l *Library) shownMark(name string) (ml.Native, error) {
	at := slices.IndexFunc(l.places.all, func(one *family) bool { return one.name == name })
	if at < 0 {
		return ml.Native{}, l.places.missing(name)
	}
	show := value.Unary(func(t *thread, instance val) val {
		return t.Call(l.showMark, l.places.Constructors[at].Apply(instance))
	})
	return ml.Native{Type: ml.FuncOf(ml.Int, ml.FuncOf(ml.Int, types.String)), Value: show}, nil
}

// markingText prints a multiset as mkstr_ms does.
func (l *Library) markingText(t *thread, place int, n statespace.Node) val {
	var terms []string
	plus := "++\n"
	for _, token := range l.space.AppendTokens(nil, n, place) {
		t.Spend(1)
		term := fmt.Sprintf("%d`%s", token.Count, token.Value)
		if l.checked.Places[place].ColorSet.Timed {
			term += "@" + l.net.FormatTime(token.Stamp)
			plus = "+++\n"
		}
		terms = append(terms, term)
	}
	return value.String(cmp.Or(strings.Join(terms, plus), "empty"))
}

// familyOf returns the position of a transition's family, and its instance.
func (l *Library) familyOf(transition int) (at int, instance val) {
	t := l.checked.Transitions[transition]
	return l.transitions.position[drawn{t.Page.Page, t.Node.ID}], integer(t.Page.Number)
}

func (l *Library) transitionList(keep func(*engine.Transition) bool) val {
	return l.transitions.list(func(index int) bool { return keep(l.net.Transitions()[index]) })
}

// includes reports whether a transition is among some that are in the net's order.
func includes(sorted []*engine.Transition, t *engine.Transition) bool {
	_, found := slices.BinarySearchFunc(sorted, t, func(a, b *engine.Transition) int { return a.Index - b.Index })
	return found
}

// bindingType is that of an instance with a record of the variables. These are sorted by name, as its fields are.
func (l *Library) bindingType(one *family) ml.Type {
	var (
		labels []string
		fields []ml.Type
	)
	for _, v := range l.checked.Transitions[one.indexes[0]].Variables {
		labels = append(labels, v.Name)
		fields = append(fields, v.ColorSet.Type)
	}
	return ml.TupleOf(ml.Int, ml.RecordOf(labels, fields))
}

func (l *Library) bindingElement(b engine.Binding) val {
	fields := make([]val, len(b.Values))
	for i, v := range b.Values {
		fields[i] = inside.Value(v).Raw()
	}
	at, instance := l.familyOf(b.Transition.Index)
	return l.bindings.Constructors[at].Apply(value.Tuple(instance, value.Tuple(fields...)))
}

func (l *Library) variablesText(_ *thread, element val) val {
	at, argument := split(l.bindings, element)
	var fields []string
	for _, v := range inWrittenOrder(l.checked.Transitions[l.transitions.all[at].indexes[0]].Rule) {
		fields = append(fields, v.Name+"="+v.ColorSet.Format(argument.Field(1).Field(v.Slot)))
	}
	return value.String("{" + strings.Join(fields, ",") + "}")
}

// inWrittenOrder returns the variables as the input arcs name them, and then the others.
func inWrittenOrder(rule *check.Rule) (ordered []*check.Variable) {
	add := func(name string) {
		at := slices.IndexFunc(rule.Variables, func(v *check.Variable) bool { return v.Name == name })
		if at >= 0 && !slices.Contains(ordered, rule.Variables[at]) {
			ordered = append(ordered, rule.Variables[at])
		}
	}
	for _, arc := range rule.Arcs {
		if arc.Takes() {
			for _, id := range syntax.FreeIdents(arc.Inscription.AST) {
				add(id.Name)
			}
		}
	}
	for _, v := range rule.Variables {
		add(v.Name)
	}
	return ordered
}
