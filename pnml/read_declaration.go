package pnml

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/term"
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
		if l.extra("auxiliary") != nil {
			continue // its symbols are declared when an edited term needs them
		}
		if l.given = l.block || len(l.decls) == 0 && l.structure == nil || l.isML(l.decls); l.given {
			r.ml.Given(text(l.text), l.decls)
		} else {
			translated = append(translated, l.decls...)
		}
	}
	r.ml.Name(translated)
	blocks := []*[]*cpn.Declaration{&r.net.Declarations}
	var continuable *cpn.Declaration
	for _, l := range labels {
		if l.extra("auxiliary") != nil {
			continue
		}
		if continuable != nil && l.given && attr(l.extra("ml"), "continued") == "true" {
			continuable.Text += text(l.text)
			continue
		}
		depth, _ := strconv.Atoi(attr(l.extra("ml"), "depth"))
		blocks = blocks[:min(max(depth, 0)+1, len(blocks))]
		into := blocks[len(blocks)-1]
		*into = append(*into, r.declare(l)...)
		if l.block {
			blocks = append(blocks, &(*into)[len(*into)-1].Children)
		}
		continuable = nil
		if l.given && !l.block && l.extra("ml") != nil {
			continuable = (*into)[len(*into)-1]
		}
	}
}

func (r *reader) parseDeclaration(e *etree.Element) declaration {
	d := declaration{block: e.Tag == "declarationBlock"}
	d.label = label{object: r.open(e), text: child(e, "text"), structure: term.First(take(e, "structure"))}
	markTaken(e)
	if d.structure == nil {
		return d
	}
	decls, others, err := r.terms.Declarations(d.structure)
	if err != nil {
		r.fail(cpn.Location{Part: "declarations"}, "%w", err)
	}
	d.decls = decls
	for _, other := range others {
		r.warnings.Add("ignored-declaration", cpn.Location{},
			fmt.Sprintf("the declaration <%s> is kept, but has no meaning here", other.Tag))
		e.AddChild(other.Copy())
	}
	return d
}

func (r *reader) declare(l declaration) []*cpn.Declaration {
	ml := l.extra("ml")
	if l.given {
		markTaken(l.text)
		d := &cpn.Declaration{
			ID: attr(ml, "id"), Kind: cpn.DeclarationKind(attr(ml, "kind")), Text: text(l.text),
			Kept: l.kept("declaration"),
		}
		switch {
		case l.block:
			d.Kind = cpn.Block
		case ml == nil && strings.TrimSpace(d.Text) == "":
			return nil
		case ml == nil || attr(ml, "continued") == "true" || d.Kind == cpn.Block:
			d.ID, d.Kind = r.ids.Fresh("declaration"), cpn.Unparsed
			r.warnTextOnly(l.label, cpn.Location{Part: "declaration"})
		}
		return []*cpn.Declaration{d}
	}
	for _, d := range l.decls {
		where := cpn.Location{Node: fmt.Sprintf("declaration %q", cmp.Or(d.Name, d.ID)), ID: d.ID}
		r.ml.Declare(d)
		if d.Kind == term.ArbitrarySort {
			r.warnings.Add("undefined-sort", where,
				fmt.Sprintf("the sort %q has no definition; it is taken to have one value", d.Name))
		} else if d.Kind == term.ArbitraryOperator {
			r.warnings.Add("undefined-operator", where, fmt.Sprintf(
				"the operator %q has no definition; it is taken to give the empty multiset, or the first value "+
					"of its sort", d.Name))
		}
		r.checkML(where)
	}
	if ml != nil || labelText(l.Element) == "" {
		markTaken(l.text)
	}
	r.takeGenerated(l.Element)
	generated := r.generated
	r.generated = nil
	if len(generated) == 0 {
		if rest := untaken(l.Element, "keptDeclaration"); rest != nil {
			r.self.AddChild(rest)
		}
	} else if attr(ml, "id") != "" {
		generated[len(generated)-1].ID = attr(ml, "id")
	}
	return generated
}

// takeGenerated moves the declarations that the generator has made to r.generated. Each keeps the ids and names that
// its symbols have in the file, and the first also what is left of the label that they came from.
func (r *reader) takeGenerated(from *etree.Element) {
	for _, g := range r.ml.Take() {
		rest := cmp.Or(untaken(from, "declaration"), etree.NewElement("declaration"))
		from = nil
		if g.Source != nil {
			recordSymbols(rest, g)
		}
		d := &cpn.Declaration{ID: r.ids.Fresh("declaration"), Kind: g.Kind, Text: g.Text}
		if len(rest.Child)+len(rest.Attr) > 0 {
			d.Kept = cpn.Kept{{Format: format, XML: rest}}
		}
		r.generated = append(r.generated, d)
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
		r.warnings.Add("text-only", where, "a label has text but no structure; the text is taken for CPN ML")
	}
}
