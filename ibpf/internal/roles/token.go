package roles

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// aliases maps each alias and subset to the colour set that it comes from. Aliases of plain integers and strings
// stay apart, since those are how a net gives such values different meanings.
func aliases(net *cpn.Net) map[string]string {
	bases, plain := map[string]string{}, map[string]bool{}
	for d := range net.AllDeclarations() {
		decls, _ := syntax.ParseDecls(d.Text) // the net compiled, so nothing uses a declaration that does not parse
		for _, decl := range decls {
			switch set, ok := decl.(*syntax.ColorSetDecl); {
			case !ok:
			case set.Form != syntax.AliasForm && set.Form != syntax.SubsetForm:
				plain[set.Name.Name] = set.Bounds == nil &&
					slices.Contains([]syntax.Form{syntax.IntForm, syntax.IntInfForm, syntax.StringForm}, set.Form)
			case bases[set.Base.Name] != "":
				bases[set.Name.Name] = bases[set.Base.Name]
			case !plain[set.Base.Name]:
				bases[set.Name.Name] = set.Base.Name
			}
		}
	}
	return bases
}

func (m *Model) setName(set *engine.ColorSet) string {
	if base := m.aliases[set.Name()]; base != "" {
		return base
	}
	return set.Name()
}

// holdsData reports whether a colour set is one of trading parameters, not of sessions.
func holdsData(set *engine.ColorSet) bool {
	return set.Kind() == engine.BoolKind || set.Kind() == engine.UnionKind ||
		slices.ContainsFunc(set.Parts(), holdsData)
}

// Fact is one thing that a token says: that it belongs to a session, or, if Participant is nil, that it is tainted.
type Fact struct {
	// Parameter is the token's constructor as the designer calls it, and empty if it has none.
	Parameter   string
	Participant *Participant
	Session     string
}

// Facts takes a token apart.
func (m *Model) Facts(token engine.Value) []Fact { return m.facts(nil, "", token) }

func (m *Model) facts(list []Fact, parameter string, v engine.Value) []Fact {
	if p := m.SessionOf(v); p != nil {
		return append(list, Fact{parameter, p, v.String()})
	}
	switch v.ColorSet().Kind() {
	case engine.BoolKind:
		if !v.Bool() {
			list = append(list, Fact{Parameter: parameter})
		}
	case engine.UnionKind:
		if name, arg := v.Constructor(); arg.IsValid() {
			list = m.facts(list, m.Manifest.Parameter(name), arg)
		}
	case engine.ProductKind, engine.RecordKind, engine.ListKind:
		for _, part := range v.Parts() {
			list = m.facts(list, parameter, part)
		}
	}
	return list
}

// SessionOf returns the participant that a value is a session of, or nil. Where participants share a colour set,
// it is the one that starts with the value.
func (m *Model) SessionOf(v engine.Value) *Participant {
	name := m.setName(v.ColorSet())
	candidates := slices.DeleteFunc(slices.Clone(m.Participants), func(p *Participant) bool {
		return p.colorSet != name
	})
	if len(candidates) == 1 {
		return candidates[0]
	}
	for _, p := range candidates {
		for _, place := range p.Initial {
			same := func(t engine.Token) bool { return t.Value.String() == v.String() }
			if slices.ContainsFunc(m.Net.Initial().Tokens(place), same) {
				return p
			}
		}
	}
	return nil
}

// Constructors lists the constructors of the unions in a colour set.
func Constructors(set *engine.ColorSet) []string {
	if set.Kind() == engine.UnionKind {
		return set.Labels()
	}
	var all []string
	for _, part := range set.Parts() {
		all = append(all, Constructors(part)...)
	}
	return all
}
