package colorset

import (
	"errors"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Random draws a colour as CPN ML's ran does. It fails for a set that has no range to draw from.
func (s *Set) Random(t *value.Thread) (color value.Value, err error) {
	t.Spend(1)
	part := func(part *Set) (v value.Value) {
		if err == nil && part != nil {
			v, err = part.Random(t)
		}
		return v
	}
	switch {
	case s.Form == syntax.AliasForm:
		return s.Base.Random(t)
	case s.Bounds != nil && s.isReal():
		low, high := s.Bounds.Low.Real(), s.Bounds.High.Real()
		return value.Real(low + (high-low)*t.Continuous().Float64()), nil
	case s.Form == syntax.ProductForm || s.Form == syntax.RecordForm:
		color = s.assemble(func(c Component) value.Value { return part(c.ColorSet) })
	case s.Form == syntax.UnionForm:
		at := t.Choose(int64(len(s.Components)))
		color = s.Constructors[at].Apply(part(s.Components[at].ColorSet))
	case s.Length != nil && s.Form == syntax.ListForm:
		var list value.ListBuilder
		for n := s.Length.draw(t); n > 0 && err == nil; n-- {
			list.Add(part(s.Base))
		}
		color = list.List()
	case s.Length != nil:
		var text []byte
		for range s.Length.draw(t) {
			text = append(text, byte(s.Bounds.draw(t)))
		}
		color = value.String(string(text))
	default:
		n, err := s.count()
		if err != nil {
			return color, err
		}
		if n == 0 {
			return color, errEmpty
		}
		color = s.Color(t.Choose(n))
	}
	return color, err
}

var errEmpty = errors.New("the colour set is empty")

func (r *Range) draw(t *value.Thread) int64 {
	t.Spend(1)
	return r.Low.Int() + t.Choose(r.High.Int()-r.Low.Int()+1)
}
