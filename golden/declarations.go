package golden

import (
	"context"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/internal/phrase"
)

// definition is a single declaration, whatever it is grouped with in its net.
type definition struct {
	// subject names what it declares, as in "colour set INT", and is empty if that is not known.
	subject       string
	text, meaning string
	// sees says how often each name in it was declared before it.
	sees string
}

func (d *definition) locate() cpn.Location {
	if d.subject == "" {
		return cpn.Location{Node: "declaration"}
	}
	return cpn.Location{Node: "declaration of " + d.subject}
}

func (d *differ) declarations(first, second *cpn.Net) {
	before := len(d.found)
	pairs := pairUp(d.ctx, definitions(d.ctx, first), definitions(d.ctx, second),
		func(d *definition) string { return d.meaning }, func(d *definition) string { return d.subject })
	for _, p := range pairs {
		switch {
		case p.second == nil:
			d.add(Removed, p.first.locate(), p.first.text, "")
		case p.first == nil:
			d.add(Added, p.second.locate(), "", p.second.text)
		case p.first.meaning != p.second.meaning:
			d.add(Changed, p.first.locate(), p.first.text, p.second.text)
		}
	}
	if len(d.found) == before {
		for _, p := range pairs {
			if p.first.sees != p.second.sees {
				d.changed(p.first.locate(), "order among the declarations that it uses", "", "")
			}
		}
	}
	if d.layout {
		d.comments(first, second)
	}
}

func definitions(ctx context.Context, net *cpn.Net) []*definition {
	var all []*definition
	var parser syntax.Parser
	declared := map[string]int{}
	add := func(subject, text, meaning string, names ...*syntax.Ident) {
		var sees strings.Builder
		tokens, _ := syntax.Scan(meaning)
		for _, token := range tokens {
			sees.WriteString(strconv.Itoa(declared[token.Text]) + " ")
		}
		for _, name := range names {
			declared[name.Name]++
		}
		all = append(all, &definition{subject, text, meaning, sees.String()})
	}
	for d := range net.AllDeclarations() {
		if ctx.Err() != nil {
			break
		}
		parsed, err := parser.Decls(d.Text)
		if err != nil {
			add("", d.Text, words(d.Text))
			continue
		}
		for _, decl := range until(ctx, parsed) {
			text, meaning := syntax.Text(d.Text, decl), parser.Fixity.Print(decl)
			if text+";" == mlname.Nothing || text+";" == mlname.FusedUnitDeclaration {
				continue // these only help CPN Tools
			}
			switch decl := decl.(type) {
			case *syntax.VarDecl:
				for _, name := range decl.Names {
					alone := "var " + name.Name + " : " + decl.ColorSet.Name
					add("variable "+name.Name, alone, alone, name)
				}
			case *syntax.ColorSetDecl:
				// A net has UNIT whether it says so or not.
				if decl.Name.Name != unit || decl.Form != syntax.UnitForm || decl.Timed || len(decl.Names) > 0 {
					add("colour set "+decl.Name.Name, text, meaning, decl.Name)
				}
			default:
				names := syntax.Defined(decl)
				add(joinNames(names), text, meaning, names...)
			}
			parser.Fixity = parser.Fixity.After(decl)
		}
	}
	return all
}

func joinNames(names []*syntax.Ident) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = name.Name
	}
	return strings.Join(texts, ", ")
}

func (d *differ) comments(first, second *cpn.Net) {
	defer d.asLayout(len(d.found))
	where := cpn.Location{Node: "comment among the declarations"}
	wording := func(text *string) string { return phrase.OneLine(*text) }
	for _, p := range pairUp(d.ctx, comments(first), comments(second), wording) {
		if p.second == nil {
			d.add(Removed, where, *p.first, "")
		} else if p.first == nil {
			d.add(Added, where, "", *p.second)
		}
	}
}

func comments(net *cpn.Net) []*string {
	var all []*string
	for d := range net.AllDeclarations() {
		tokens, _ := syntax.Scan(d.Text)
		for _, token := range tokens {
			if token.Kind == syntax.CommentToken {
				all = append(all, &token.Text)
			}
		}
	}
	return all
}
