package cpnxml

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
)

// colorSetNames renames the colour sets that keep the state space tool from starting, unless that breaks the net, as
// it does when a loaded file uses the name. Constructors are left to the user, since their names show in tokens.
func (r *repairer) colorSetNames(ctx context.Context, options Options) error {
	before, err := options.check(ctx, r.net)
	if err != nil {
		return err
	}
	defer before.Env.Close()
	var scope mlname.Scope
	for _, set := range before.Env.ColorSets() {
		scope.Reserve(set.Name)
	}
	names := renaming{}
	for _, set := range before.Env.ColorSets() {
		if mlname.BreaksStateSpace(set.Name, mlname.ColorSet) {
			names[set.Name] = scope.Name(set.Name, mlname.ColorSet)
		}
	}
	if len(names) == 0 {
		return nil
	}
	renamed := r.net.Clone()
	for _, text := range code(renamed) {
		*text = names.inText(*text)
	}
	after, err := options.check(ctx, renamed)
	if err != nil {
		return err
	}
	if len(after.Diagnostics) == len(before.Diagnostics) {
		r.net, r.newNames = renamed, names
		for _, old := range slices.Sorted(maps.Keys(names)) {
			r.changed("unsafe-name", cpn.Location{Node: "colour set " + old}, "renamed to %s", names[old])
		}
	}
	return after.Env.Close()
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
	return texts
}

// renaming gives the new names of colour sets, by their old ones.
type renaming map[string]string

func (names renaming) inText(text string) string {
	tokens, _ := syntax.Scan(text)
	var b strings.Builder
	at := 0
	for _, token := range tokens {
		if old, _, _ := strings.Cut(token.Text, "."); names[old] != "" {
			b.WriteString(text[at:token.Start] + names[old])
			at = token.Start + len(old)
		}
	}
	return b.String() + text[at:]
}

func (names renaming) inCode(n *node) {
	if n.key == "ml" || n.key == "layout" {
		n.text = names.inText(n.text)
	}
	for _, child := range n.children {
		names.inCode(child)
	}
}
