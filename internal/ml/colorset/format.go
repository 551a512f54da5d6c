package colorset

import (
	"fmt"
	"strconv"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// MaxText bounds the text of one colour, since a few cells can stand for a list of a billion elements.
const MaxText = 64 << 20

// Format prints a colour as CPN ML's mkstr does. A text beyond [MaxText] is cut short and ends in "...".
func (s *Set) Format(v value.Value) string {
	text := s.format(make([]byte, 0, 32), v)
	if len(text) > MaxText {
		text = append(text[:MaxText], "..."...)
	}
	return string(text)
}

func (s *Set) format(text []byte, v value.Value) []byte {
	switch s = s.root; {
	case len(text) > MaxText:
		return text
	case s.Names != nil:
		return append(text, s.Names[v.Int()]...)
	}
	switch s.Form {
	case syntax.UnitForm:
		return append(text, "()"...)
	case syntax.BoolForm:
		return strconv.AppendBool(text, v.Bool())
	case syntax.IntForm:
		if v.Int() < 0 {
			return fmt.Appendf(text, "(~%d)", -v.Int())
		}
		return strconv.AppendInt(text, v.Int(), 10)
	case syntax.StringForm:
		return append(append(append(text, '"'), v.Str()...), '"')
	case syntax.EnumForm:
		return append(text, s.Constructors[v.Tag()].Name...)
	case syntax.IndexForm:
		return append(text, s.Constructors[0].Name+"("+value.FormatInt(v)+")"...)
	case syntax.UnionForm:
		at, arg := s.alternative(v)
		c := s.Components[at]
		text = append(text, c.Label...)
		if c.ColorSet == nil {
			return text
		}
		return append(c.ColorSet.format(append(text, '('), arg), ')')
	case syntax.ProductForm, syntax.RecordForm:
		return s.formatFields(text, v)
	case syntax.ListForm:
		return s.formatList(text, v)
	}
	if s.isReal() {
		return append(text, value.FormatReal(v.Real())...)
	}
	return append(text, value.FormatInt(v)...)
}

func (s *Set) brackets() (open, closing byte) {
	if s.Form == syntax.RecordForm {
		return '{', '}'
	}
	return '(', ')'
}

func (s *Set) formatFields(text []byte, v value.Value) []byte {
	separator, closing := s.brackets()
	for _, c := range s.Components {
		text, separator = append(text, separator), ','
		if c.Label != "" {
			text = append(append(text, c.Label...), '=')
		}
		text = c.ColorSet.format(text, v.Field(c.Index))
	}
	return append(text, closing)
}

func (s *Set) formatList(text []byte, v value.Value) []byte {
	text = append(text, '[')
	for ; !v.IsNil() && len(text) <= MaxText; v = v.Tail() {
		text = s.Base.format(text, v.Head())
		if !v.Tail().IsNil() {
			text = append(text, ',')
		}
	}
	return append(text, ']')
}

// WhyIllegal says why a value is not in the set, as CPN ML's illegal_msg does, or returns "" if it is.
func (s *Set) WhyIllegal(t *value.Thread, v value.Value) string {
	switch {
	case s.Contains(t, v):
		return ""
	case s.Form == syntax.AliasForm || s.Form == syntax.SubsetForm && !s.Base.Contains(t, v):
		return s.Base.WhyIllegal(t, v)
	case s.Form == syntax.SubsetForm:
		return "Illegal color: " + s.Format(v) + " is not in subset color set."
	case s.Form == syntax.IndexForm:
		return fmt.Sprintf("Illegal color: %s, index %s not in range %s..%s.",
			s.Format(v), value.FormatInt(v), value.FormatInt(s.Bounds.Low), value.FormatInt(s.Bounds.High))
	case s.Bounds != nil && s.Form != syntax.StringForm:
		return fmt.Sprintf(" Illegal color: %s not in range %s..%s.", s.Format(v), s.Format(s.Bounds.Low),
			s.Format(s.Bounds.High))
	case s.Form == syntax.UnionForm:
		return "Illegal union color: " + s.Format(v) + "."
	case s.Components != nil:
		return "Illegal component in color: " + s.Format(v)
	}
	return "Illegal color: " + s.Format(v) + "."
}
