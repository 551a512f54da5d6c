package configure

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf/internal/design"
	"github.com/cpnx/cpnx/ibpf/internal/manifest"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
)

// sessions sets the marking of every initial place. It needs no record, since every configuration does so.
func (e *editor) sessions(counts map[string]int) error {
	var known []string
	for _, p := range e.Participants {
		known = append(known, p.Name)
		count := cmp.Or(counts[p.Name], p.Sessions)
		if count < 1 || count > design.MaxSessions {
			return fmt.Errorf("%s cannot have %d sessions: give a number from 1 to %d", p.Name, count,
				design.MaxSessions)
		}
		names, err := e.sessionNames(p, count)
		if err != nil {
			return err
		}
		place, err := e.place(p.Initial)
		if err != nil {
			return err
		}
		place.InitialMarking.Text = "1`" + strings.Join(names, "++1`")
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no participant %s; there are %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// sessionNames returns the first constants of a participant's colour set, and adds more if it has too few.
func (e *editor) sessionNames(p manifest.Participant, count int) ([]string, error) {
	var declaration *cpn.Declaration
	var constants []*syntax.Ident
	eachDeclaration(e.net, func(d *cpn.Declaration, decl syntax.Decl) {
		if set, ok := decl.(*syntax.ColorSetDecl); ok && set.Name.Name == p.ColorSet && set.Form == syntax.EnumForm {
			declaration, constants = d, set.Names
		}
	})
	if declaration == nil {
		return nil, fmt.Errorf("the net no longer declares the enumeration %s, which holds the sessions of %s",
			p.ColorSet, p.Name)
	}
	var names []string
	for _, id := range constants {
		names = append(names, id.Name)
	}
	if count <= len(names) {
		return names[:count], nil
	}
	scope, stem := declaredWords(e.net), strings.TrimRight(names[0], "0123456789")
	for len(names) < count {
		names = append(names, scope.Name(stem+strconv.Itoa(len(names)+1), mlname.Constructor))
	}
	end := constants[len(constants)-1].End
	declaration.Text = declaration.Text[:end] + " | " + strings.Join(names[len(constants):], " | ") +
		declaration.Text[end:]
	return names, nil
}

func declaredWords(net *cpn.Net) *mlname.Scope {
	var scope mlname.Scope
	for d := range net.AllDeclarations() {
		tokens, _ := syntax.Scan(d.Text)
		for _, token := range tokens {
			scope.Reserve(token.Text)
		}
	}
	return &scope
}
