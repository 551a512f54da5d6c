package pnml

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/pnml/internal/term"
)

// declaration is a declaration label, or the start of one of our blocks.
type declaration struct {
	label
	block bool
	decls term.Declarations
	// given says that its text counts, and not its structure.
	given bool
}

func (r *reader) readDeclarations() {
	labels := make([]declaration, len(r.declarations))
	for i, e := range r.declarations {
		labels[i] = r.parseDeclaration(e)
	}
	if err := r.terms.Resolve(); err != nil {
		r.fail(cpn.Location{Part: "declarations"}, "%w", err)
	}
	if r.err != nil {
		return
	}
	var translated []*term.Decl
	for i := range labels {
		l := &labels[i]
		l.spell()
		if l.given = l.block || len(l.decls) == 0 && l.structure == nil || l.isML(l.decls); l.given {
			r.ml.Given(text(l.text), l.decls)
		} else {
			translated = append(translated, l.decls...)
		}
	}
	r.ml.Name(translated)
	blocks := []*[]*cpn.Declaration{&r.net.Declarations}
	for _, l := range labels {
		depth, _ := strconv.Atoi(attr(l.extra("ml"), "depth"))
		blocks = blocks[:min(max(depth, 0)+1, len(blocks))]
		into := blocks[len(blocks)-1]
		if *into = append(*into, r.declare(l)...); l.block {
			blocks = append(blocks, &(*into)[len(*into)-1].Children)
		}
	}
}

func (r *reader) parseDeclaration(e *etree.Element) declaration {
	d := declaration{block: e.Tag == "declarationBlock"}
	d.label = label{object: r.open(e), text: child(e, "text"), structure: term.First(take(e, "structure"))}
	if strike(e); d.structure == nil {
		return d
	}
	decls, others, err := r.terms.Declarations(d.structure)
	if err != nil {
		r.fail(cpn.Location{Part: "declarations"}, "%w", err)
	}
	d.decls = decls
	for _, other := range others {
		r.warnings.add("ignored-declaration", cpn.Location{}, fmt.Sprintf("the declaration <%s> is kept, but has no meaning here", other.Tag))
		e.AddChild(other.Copy())
	}
	return d
}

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
			symbol.ML = term.Spelling{Form: term.Form(attr(e, "form")), Labels: strings.Fields(attr(e, "labels"))}
			if name := cmp.Or(attr(e, "ml"), symbol.Name); name != "" && mlname.Identifier(name, "_") == name {
				symbol.ML.Name = name
			}
		}
	}
}

func (r *reader) declare(l declaration) []*cpn.Declaration {
	ml := l.extra("ml")
	if l.given {
		strike(l.text)
		d := &cpn.Declaration{ID: attr(ml, "id"), Kind: cpn.DeclarationKind(attr(ml, "kind")), Text: text(l.text), Kept: l.kept("declaration")}
		switch {
		case l.block:
			d.Kind = cpn.Block
		case ml == nil && strings.TrimSpace(d.Text) == "":
			return nil
		case ml == nil || d.Kind == cpn.Block:
			d.ID, d.Kind = r.ids.fresh("declaration"), cpn.Unparsed
			r.warnTextOnly(l.label, cpn.Location{Part: "declaration"})
		}
		return []*cpn.Declaration{d}
	}
	for _, d := range l.decls {
		where := cpn.Location{Node: fmt.Sprintf("declaration %q", cmp.Or(d.Name, d.ID)), ID: d.ID}
		if r.ml.Declare(d); d.Kind == term.ArbitrarySort {
			r.warnings.add("undefined-sort", where, fmt.Sprintf("the sort %q has no definition; it is taken to have one value", d.Name))
		} else if d.Kind == term.ArbitraryOperator {
			r.warnings.add("undefined-operator", where, fmt.Sprintf(
				"the operator %q has no definition; it is taken to give the empty multiset, or the first value of its sort", d.Name))
		}
		r.checkML(where)
	}
	if ml != nil || labelText(l.Element) == "" {
		strike(l.text)
	}
	r.takeGenerated(l.Element)
	generated := r.generated
	if r.generated = nil; len(generated) == 0 {
		if rest := residue(l.Element, "keptDeclaration"); rest != nil {
			r.self.AddChild(rest)
		}
	} else if ml != nil {
		generated[len(generated)-1].ID = attr(ml, "id")
	}
	return generated
}

// takeGenerated moves the declarations that the generator has made to r.generated. Each keeps the ids and names that
// its symbols have in the file, and the first also what is left of the label that they came from.
func (r *reader) takeGenerated(from *etree.Element) {
	for _, g := range r.ml.Take() {
		rest := cmp.Or(residue(from, "declaration"), etree.NewElement("declaration"))
		if from = nil; g.Source != nil {
			recordSymbols(rest, g.Source)
		}
		d := &cpn.Declaration{ID: r.ids.fresh("declaration"), Kind: g.Kind, Text: g.Text}
		if len(rest.Child)+len(rest.Attr) > 0 {
			d.Kept = cpn.Kept{{Format: format, XML: rest}}
		}
		r.generated = append(r.generated, d)
	}
}

// recordSymbols notes what the ML of a declaration does not tell.
func recordSymbols(rest *etree.Element, d *term.Decl) {
	for _, symbol := range d.Symbols() {
		e := etree.NewElement("symbol")
		e.CreateAttr("ml", symbol.ML.Name)
		if symbol.ID != symbol.ML.Name {
			e.CreateAttr("id", symbol.ID)
		}
		if symbol.Name != symbol.ML.Name {
			e.CreateAttr("name", symbol.Name)
		}
		if slices.Contains([]term.DeclKind{term.Partition, term.ArbitrarySort, term.ArbitraryOperator}, symbol.Kind) {
			e.CreateAttr("kind", string(symbol.Kind))
		} else if symbol.Kind == term.NamedSort && (symbol.Sort.Kind == term.FiniteEnumeration || symbol.Sort.Kind == term.Multiset) {
			e.CreateAttr("kind", string(symbol.Sort.Kind))
		}
		if len(e.Attr) > 1 {
			rest.AddChild(e)
		}
	}
}

// checkML fails if the last translation did.
func (r *reader) checkML(where cpn.Location) {
	if err := r.ml.Err(); err != nil {
		r.fail(where, "%w", err)
	}
}

func (r *reader) warnTextOnly(l label, where cpn.Location) {
	if l.extra("ml") == nil && strings.TrimSpace(text(l.text)) != "" {
		r.warnings.add("text-only", where, "a label has text but no structure; the text is taken for CPN ML")
	}
}
