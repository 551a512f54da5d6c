package cpnxml

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
)

// unsafeNames renames the reserved words that the net declares, and the colour sets that keep the state space tool
// from starting. A name stays if its change breaks the net, as it does when a loaded file uses the name.
func (r *repairer) unsafeNames(ctx context.Context, options Options) error {
	unsafe := unsafeDeclaredNames(r.net)
	if len(unsafe) == 0 {
		return nil
	}
	faults, err := options.countFaults(ctx, r.net)
	if err != nil {
		return err
	}
	var scope mlname.Scope
	for _, text := range code(r.net) {
		scope.Reserve(identifiers(*text)...)
	}
	for _, old := range unsafe {
		name, renamed := scope.Name(old, mlname.ColorSet), r.net.Clone()
		for _, text := range code(renamed) {
			*text = renaming{old: name}.inText(*text)
		}
		faultsAfter, err := options.countFaults(ctx, renamed)
		if err != nil {
			return err
		}
		if faultsAfter > faults {
			continue
		}
		r.net = renamed
		if mlname.IsReserved(old) {
			r.changed(codeReserved, cpn.Location{}, "renamed %s to %s", old, name)
		} else {
			r.changed(codeUnsafeName, cpn.Location{Node: "colour set " + old}, "renamed to %s", name)
		}
	}
	return nil
}

func (o Options) countFaults(ctx context.Context, net *cpn.Net) (int, error) {
	checked, err := o.check(ctx, net)
	if err != nil {
		return 0, err
	}
	return len(checked.Diagnostics), checked.Env.Close()
}

func unsafeDeclaredNames(net *cpn.Net) []string {
	var names, parameters []string
	isDesign := false
	for d, parsed := range parsedDeclarations(net) {
		isDesign = isDesign || strings.Contains(d.Text, "cpnx-ibpf")
		for _, decl := range parsed {
			names = append(names, reservedNames(decl)...)
			set, ok := decl.(*syntax.ColorSetDecl)
			if !ok {
				continue
			}
			if mlname.BreaksStateSpace(set.Name.Name, mlname.ColorSet) {
				names = append(names, set.Name.Name)
			}
			for _, constructor := range syntax.Defined(set) {
				parameters = append(parameters, constructor.Name)
			}
		}
	}
	if isDesign { // its constructors are the parameters that its configurations and its user go by
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(parameters, name) })
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func identifiers(text string) []string {
	tokens, _ := syntax.Scan(text)
	var names []string
	for _, token := range tokens {
		if token.Kind == syntax.NameToken {
			names = append(names, strings.Split(token.Text, ".")...)
		}
	}
	return names
}

// code lists the texts of a net that are ML.
func code(net *cpn.Net) (texts []*string) {
	for d := range net.AllDeclarations() {
		texts = append(texts, &d.Text)
	}
	for _, page := range net.Pages {
		for _, place := range page.Places {
			texts = append(texts, &place.ColorSet.Text, &place.InitialMarking.Text)
		}
		for _, t := range page.Transitions {
			texts = append(texts, &t.Guard.Text, &t.Delay.Text, &t.Code.Text, &t.Priority.Text)
		}
		for _, arc := range page.Arcs {
			texts = append(texts, &arc.Inscription.Text)
		}
	}
	for m := range net.AllMonitors() {
		for _, function := range m.Functions() {
			texts = append(texts, function.Code)
		}
	}
	return texts
}

// renaming gives new names, by the old ones.
type renaming map[string]string

func (names renaming) inText(text string) string {
	tokens, _ := syntax.Scan(text)
	var b strings.Builder
	at := 0
	for i, token := range tokens {
		if old, _, _ := strings.Cut(token.Text, "."); names[old] != "" && !isColorSetSyntax(tokens, i) {
			b.WriteString(text[at:token.Start] + names[old])
			at = token.Start + len(old)
		}
	}
	return names.inOwnData(b.String() + text[at:])
}

var colorSetForms = []string{
	"unit", "bool", "int", "real", "time", "string", "index", "product", "record", "list", "subset",
}

// isColorSetSyntax reports whether a token is the form of a colour set, or one of the functions that it declares.
func isColorSetSyntax(tokens []syntax.Token, i int) bool {
	if i >= 3 && (tokens[i-3].Text == "colset" || tokens[i-3].Text == "color") {
		return slices.Contains(colorSetForms, tokens[i].Text)
	}
	for i >= 2 && tokens[i-1].Text == "," {
		i -= 2
	}
	return i >= 1 && tokens[i-1].Text == "declare"
}

// quotedName matches where the replay data of a net names a variable, and where its IBPF data names a colour set.
var quotedName = regexp.MustCompile(`(\{variable="|"colset":")(\w+)`)

func (names renaming) inOwnData(text string) string {
	if !strings.Contains(text, "cpnx_replay") && !strings.Contains(text, "cpnx-ibpf") {
		return text
	}
	return quotedName.ReplaceAllStringFunc(text, func(match string) string {
		parts := quotedName.FindStringSubmatch(match)
		return parts[1] + cmp.Or(names[parts[2]], parts[2])
	})
}
