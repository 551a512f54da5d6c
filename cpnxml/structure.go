package cpnxml

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
)

// structure splits the new declarations into the kinds that .cpn has an element for, and warns of those it cannot.
func structure(net *cpn.Net, limits cpn.Limits) cpn.Diagnostics {
	s := &structurer{parser: syntax.Parser{MaxDepth: limits.Nesting}}
	net.Declarations = s.all(net.Declarations)
	return s.list
}

type structurer struct {
	findings
	parser syntax.Parser
}

func (s *structurer) all(declarations []*cpn.Declaration) []*cpn.Declaration {
	var result []*cpn.Declaration
	for _, d := range declarations {
		if d.Kind == cpn.Block {
			d.Children = s.all(d.Children)
			result = append(result, d)
			continue
		}
		parsed, err := s.parser.Decls(d.Text)
		s.parser.Fixity = s.parser.Fixity.After(parsed...)
		switch {
		case !isNew(d.Kept):
		case err == nil:
			if len(parsed) == 0 {
				d.Text = withNothing(d.Text)
			}
			result = append(result, split(d, parsed)...)
			continue
		case d.Kind != cpn.ML:
			s.add(cpn.Warning, "unparsed-declaration", d.Locate(),
				"written as plain text, since it does not parse: "+err.Error(), "")
		}
		result = append(result, d)
	}
	return result
}

// withNothing makes a declaration of a comment.
func withNothing(comment string) string { return trim(comment + "\n" + mlname.Nothing) }

// split cuts d where a declaration of CPN ML's own begins or ends. The first part keeps d's id and kept XML.
func split(d *cpn.Declaration, parsed []syntax.Decl) []*cpn.Declaration {
	text, start := d.Text, 0
	parts := []*cpn.Declaration{d}
	d.Kind = cpn.ML
	for i, decl := range parsed {
		part := parts[len(parts)-1]
		part.Kind = kindOf(decl)
		if i+1 == len(parsed) || part.Kind == cpn.ML && kindOf(parsed[i+1]) == cpn.ML {
			continue
		}
		end := decl.Range().End
		if gap := text[end:parsed[i+1].Range().Start]; strings.HasPrefix(strings.TrimLeft(gap, blanks+")"), ";") {
			end += strings.Index(gap, ";") + 1
		}
		part.Text, start = trim(text[start:end]), end
		parts = append(parts, &cpn.Declaration{})
	}
	parts[len(parts)-1].Text = trim(text[start:])
	return parts
}

// sameDeclarations reports whether two texts differ only in white space, comments and needless punctuation.
func sameDeclarations(a, b string) bool {
	if a == b {
		return true
	}
	first, errA := syntax.ParseDecls(a)
	second, errB := syntax.ParseDecls(b)
	if errA != nil || errB != nil {
		return errA != nil && errB != nil && strings.Join(strings.Fields(a), "") == strings.Join(strings.Fields(b), "")
	}
	return slices.EqualFunc(first, second, func(x, y syntax.Decl) bool { return syntax.Print(x) == syntax.Print(y) })
}
