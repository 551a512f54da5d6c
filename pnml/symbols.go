package pnml

import (
	"cmp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlgen"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/pnml/internal/termgen"
)

// A sort, variable or operator has an id and a name in PNML, and another name in ML. Each side records the other's.

// spell says how the ML text that we wrote refers to the symbols of the structure.
func (d declaration) spell() {
	if d.extra("ml") == nil {
		return
	}
	recorded := map[string]*etree.Element{}
	for _, e := range d.extras {
		if e.Tag == "symbol" {
			recorded[attr(e, "for")] = e
		}
	}
	for _, decl := range d.decls {
		for _, symbol := range decl.Symbols() {
			e := recorded[symbol.ID]
			symbol.ML = term.Spelling{
				Form: term.Form(attr(e, "form")), Labels: strings.Fields(attr(e, "labels")),
				Timed: attr(e, "timed") == "true",
			}
			if name := cmp.Or(attr(e, "ml"), symbol.Name); name != "" && mlname.Identifier(name, "_") == name {
				symbol.ML.Name = name
			}
		}
	}
}

// spelling writes what [declaration.spell] needs beyond the name of a symbol.
func (d *document) spelling(symbol *term.Decl) {
	ml := symbol.ML
	attrs := nonEmpty("form", string(ml.Form), "labels", strings.Join(ml.Labels, " "), "timed", trueOrEmpty(ml.Timed))
	if ml.Name != symbol.Name {
		attrs = append(attrs, "ml", ml.Name)
	}
	if len(attrs) > 0 {
		d.Empty("symbol", append([]string{"for", symbol.ID}, attrs...)...)
	}
}

// recordSymbols notes what the ML of a declaration does not tell.
func recordSymbols(rest *etree.Element, g mlgen.Declaration) {
	for _, symbol := range g.Source.WithParameters() {
		e := etree.NewElement("symbol")
		if symbol != g.Source && symbol.Kind == term.VariableDecl {
			e.CreateAttr("ml", termgen.ParameterKey(g.Source.ML.Name, symbol.ML.Name))
		} else {
			e.CreateAttr("ml", symbol.ML.Name)
		}
		if symbol.ID != symbol.ML.Name {
			e.CreateAttr("id", symbol.ID)
		}
		if symbol.Name != symbol.ML.Name {
			e.CreateAttr("name", symbol.Name)
		}
		if slices.Contains([]term.DeclKind{term.Partition, term.ArbitrarySort, term.ArbitraryOperator}, symbol.Kind) {
			e.CreateAttr("kind", string(symbol.Kind))
		} else if symbol.Kind == term.NamedSort &&
			(symbol.Sort.Kind == term.FiniteEnumeration || symbol.Sort.Kind == term.Multiset) {
			e.CreateAttr("kind", string(symbol.Sort.Kind))
		}
		if symbol.Kind == term.Partition && symbol.Sort.Decl != nil {
			e.CreateAttr("divides", symbol.Sort.Decl.ML.Name)
		} else if symbol.Kind == term.ArbitraryOperator {
			e.CreateAttr("text", textChecksum(g.Text))
		}
		if len(e.Attr) > 1 {
			rest.AddChild(e)
		}
	}
}

func textChecksum(text string) string {
	return term.Checksum([]byte(strings.Join(strings.Fields(text), " ")))
}

// recordedSymbols returns what [recordSymbols] noted, by ML name.
func recordedSymbols(net *cpn.Net) map[string]termgen.Symbol {
	symbols := map[string]termgen.Symbol{}
	for d := range net.AllDeclarations() {
		checksum := textChecksum(d.Text)
		for _, e := range children(d.Kept.Of(format), "symbol") {
			ml := attr(e, "ml")
			own := ml[strings.LastIndex(ml, ".")+1:]
			symbols[ml] = termgen.Symbol{
				ID: e.SelectAttrValue("id", own), Name: e.SelectAttrValue("name", own), Kind: attr(e, "kind"),
				Divides: attr(e, "divides"), Unedited: attr(e, "text") == checksum,
			}
		}
	}
	return symbols
}
