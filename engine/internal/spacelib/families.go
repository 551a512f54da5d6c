package spacelib

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// family is a place or a transition as drawn, with its instances.
type family struct {
	// page and node are the names that reports show, and name is that of its constructors.
	page, node, name string
	// indexes has, from the first instance on, the place or transition of the flattened net.
	indexes []int
}

// families are the places or the transitions of a net. They are the constructors of a datatype, such as TI.TransInst.
type families struct {
	kind string
	all  []*family
	// position is the index in all for a node as drawn, by its page and its ID.
	position map[drawn]int
	ml.Datatype
}

type drawn struct {
	page *cpn.Page
	id   string
}

func placeFamilies(net *check.Net) *families {
	f := &families{kind: "place", position: map[drawn]int{}}
	for _, place := range net.Places {
		for _, m := range place.Members {
			f.add(m.PageInstance, m.Node.ID, m.Node.Name, m.PlaceName(m.Node), place.Index)
		}
	}
	return f.declare("PlaceInst")
}

func transitionFamilies(net *check.Net) *families {
	f := &families{kind: "transition", position: map[drawn]int{}}
	for _, t := range net.Transitions {
		f.add(t.Page, t.Node.ID, t.Node.Name, t.Page.TransitionName(t.Node), t.Index)
	}
	return f.declare("TransInst")
}

func (f *families) add(page *check.PageInstance, id, name, shown string, index int) {
	at, known := f.position[drawn{page.Page, id}]
	if !known {
		at = len(f.all)
		f.position[drawn{page.Page, id}] = at
		inML := cmp.Or(cpn.MLName(page.Page.Name), page.Page.ID) + "'" + cmp.Or(cpn.MLName(name), id)
		f.all = append(f.all, &family{page: page.Name, node: shown, name: inML})
	}
	one := f.all[at]
	for len(one.indexes) < page.Number {
		one.indexes = append(one.indexes, 0)
	}
	one.indexes[page.Number-1] = index
}

// declare makes the datatype. Nodes that CPN Tools cannot tell apart get the names that reports show.
func (f *families) declare(typeName string) *families {
	uses := map[string]int{}
	for _, one := range f.all {
		uses[one.name]++
	}
	for _, one := range f.all {
		if uses[one.name] > 1 {
			one.name = one.page + "'" + one.node
		}
	}
	f.Datatype = f.datatype(typeName, func(*family) ml.Type { return ml.Int })
	return f
}

func (f *families) datatype(name string, argument func(*family) ml.Type) ml.Datatype {
	var alternatives []ml.Alternative
	for _, one := range f.all {
		alternatives = append(alternatives, ml.Alternative{Name: one.name, Argument: argument(one)})
	}
	return ml.NewDatatype(name, alternatives)
}

// split returns the position of the constructor that built a value, and its argument.
func split(d ml.Datatype, v val) (at int, argument val) {
	if len(d.Constructors) == 1 {
		return 0, v
	}
	return v.Tag(), v.Argument()
}

// index returns that of a place or transition instance in the flattened net.
func (f *families) index(t *thread, v val) int {
	at, instance := split(f.Datatype, v)
	one := f.all[at]
	if instance.Int() < 1 || instance.Int() > int64(len(one.indexes)) {
		noInstance(t, one.name, instance, len(one.indexes))
	}
	return one.indexes[instance.Int()-1]
}

// parts returns the page, the name and the number of an instance, as strings.
func (f *families) parts(t *thread, v val) val {
	f.index(t, v)
	at, instance := split(f.Datatype, v)
	number := strconv.FormatInt(instance.Int(), 10)
	return value.Tuple(value.String(f.all[at].page), value.String(f.all[at].node), value.String(number))
}

// list returns the instances that are kept, which are told by their index.
func (f *families) list(keep func(index int) bool) val {
	var list value.ListBuilder
	for at, one := range f.all {
		for i, index := range one.indexes {
			if keep(index) {
				list.Add(f.Constructors[at].Apply(integer(i + 1)))
			}
		}
	}
	return list.List()
}

func (f *families) missing(name string) error {
	return fmt.Errorf("the net has no %s %q", f.kind, name)
}

// structure returns TI or PI.
func (f *families) structure() ml.Structure {
	return ml.Structure{
		Datatypes: []ml.Datatype{f.Datatype},
		Names:     slices.Values([]string{"All"}),
		Member: func(name string) (ml.Native, error) {
			if name != "All" {
				return ml.Native{}, f.missing(name)
			}
			return ml.Native{Type: ml.ListOf(f.Type), Value: f.list(func(int) bool { return true })}, nil
		},
	}
}
