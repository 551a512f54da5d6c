package build

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf/internal/design"
	"github.com/cpnx/cpnx/internal/mlname"
)

// vocabulary holds the ML names of a design, formed by the paper's naming rules.
type vocabulary struct {
	values, colorSets mlname.Scope
	union             string
	roles             map[string]*role
	parameters        map[string]*parameter
	// products holds the declarations of the parameters' colour sets.
	products []string
}

// role holds the ML names of a participant.
type role struct {
	colorSet, prefix string
	sessions         []string
	// variables range over the sessions. In the participant's own steps, the first is the session itself.
	variables []string
	// entrySet is the colour set of the participant's session stores, if it has any.
	entrySet string
}

// parameter holds the ML names of a trading parameter.
type parameter struct {
	constructor, flag, colorSet string
	owners                      []string
}

func newVocabulary(d *design.Design) *vocabulary {
	v := &vocabulary{roles: map[string]*role{}, parameters: map[string]*parameter{}}
	v.colorSets.Reserve("UNIT", "BOOL")
	v.union = v.colorSets.Name("Parameter", mlname.ColorSet)
	for _, p := range d.Participants {
		r := &role{colorSet: v.colorSets.Name(cmp.Or(p.Naming.ColorSet.Text, p.Name.Text), mlname.ColorSet)}
		r.prefix = cmp.Or(p.Naming.Prefix.Text, r.colorSet)
		for _, session := range p.Sessions {
			r.sessions = append(r.sessions, v.values.Name(session.Text, mlname.Constructor))
		}
		v.roles[p.Name.Text] = r
	}
	products := map[string]string{}
	for _, p := range d.Parameters {
		key := strings.Join(p.Owners.Texts(), " ")
		if products[key] == "" {
			products[key] = v.product(p.Owners)
		}
		v.parameters[p.Name.Text] = &parameter{
			constructor: v.values.Name(p.Name.Text, mlname.Constructor), colorSet: products[key],
			owners: p.Owners.Texts(),
		}
	}
	for _, p := range d.Parameters {
		v.parameters[p.Name.Text].flag = v.values.Name(p.Name.Text+"BOOL", mlname.Value)
	}
	for _, p := range d.Participants {
		r := v.roles[p.Name.Text]
		r.variables = []string{
			v.values.Name(cmp.Or(p.Naming.Variable.Text, strings.ToLower(r.colorSet[:1])), mlname.Value),
		}
		v.variable(r, 1)
	}
	return v
}

func (v *vocabulary) product(owners design.Names) string {
	var prefixes, components string
	for _, owner := range owners {
		prefixes, components = prefixes+v.roles[owner.Text].prefix, components+v.roles[owner.Text].colorSet+"*"
	}
	name := v.colorSets.Name(prefixes+"Para", mlname.ColorSet)
	v.products = append(v.products, fmt.Sprintf("colset %s = product %sBOOL;", name, components))
	return name
}

// variable returns the participant's variable number i, and declares it if it is new.
func (v *vocabulary) variable(r *role, i int) string {
	for len(r.variables) <= i {
		r.variables = append(r.variables, v.values.Name(r.variables[0]+strconv.Itoa(len(r.variables)), mlname.Value))
	}
	return r.variables[i]
}

func (v *vocabulary) entrySet(r *role) string {
	if r.entrySet == "" {
		r.entrySet = v.colorSets.Name(r.prefix+"Entry", mlname.ColorSet)
	}
	return r.entrySet
}

func (v *vocabulary) declarations(d *design.Design) []*cpn.Declaration {
	standard := &cpn.Declaration{Kind: cpn.Block, Text: "Standard declarations"}
	participants := &cpn.Declaration{Kind: cpn.Block, Text: "Participants"}
	parameters := &cpn.Declaration{Kind: cpn.Block, Text: "Trading parameters"}
	declare := func(block *cpn.Declaration, kind cpn.DeclarationKind, format string, args ...any) {
		block.Children = append(block.Children, &cpn.Declaration{Kind: kind, Text: fmt.Sprintf(format, args...)})
	}
	declare(standard, cpn.ColorSet, "colset UNIT = unit;")
	declare(standard, cpn.ColorSet, "colset BOOL = bool;")
	for _, product := range v.products {
		declare(parameters, cpn.ColorSet, "%s", product)
	}
	var flags, alternatives []string
	for _, p := range d.Parameters {
		names := v.parameters[p.Name.Text]
		flags, alternatives = append(flags, names.flag), append(alternatives, names.constructor+": "+names.colorSet)
	}
	declare(parameters, cpn.Variables, "var %s: BOOL;", strings.Join(flags, ", "))
	declare(parameters, cpn.ColorSet, "colset %s = union %s;", v.union, strings.Join(alternatives, " + "))
	for _, p := range d.Participants {
		r := v.roles[p.Name.Text]
		declare(participants, cpn.ColorSet, "colset %s = with %s;", r.colorSet, strings.Join(r.sessions, " | "))
		declare(participants, cpn.Variables, "var %s: %s;", strings.Join(r.variables, ", "), r.colorSet)
		if r.entrySet != "" {
			declare(parameters, cpn.ColorSet, "colset %s = product %s*%s;", r.entrySet, r.colorSet, v.union)
		}
	}
	return []*cpn.Declaration{standard, participants, parameters}
}
