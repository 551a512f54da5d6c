package ml

import (
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
)

// names has the names that declarations bind, by the keyword that declares each kind.
type names map[string][]string

func namesOf(d syntax.Decl) names {
	found, keyword := names{}, "val"
	switch d := d.(type) {
	case *syntax.VarDecl:
		keyword = "var"
	case *syntax.ColorSetDecl:
		found["colset"] = []string{d.Name.Name}
	case *syntax.StructureDecl:
		for _, b := range d.Bindings {
			found["structure"] = append(found["structure"], b.Name.Name)
		}
	case *syntax.TypeDecl:
		for _, b := range d.Bindings {
			found["type"] = append(found["type"], b.Name.Name)
		}
	case *syntax.DatatypeDecl:
		for _, b := range d.Bindings {
			found["type"] = append(found["type"], b.Name.Name)
		}
	}
	for _, id := range syntax.Defined(d) {
		found[keyword] = append(found[keyword], id.Name)
	}
	return found
}

var declaringKeywords = map[string]string{
	"val": "val", "fun": "val", "globref": "val", "exception": "val", "var": "var",
	"colset": "colset", "color": "colset", "type": "type", "datatype": "type", "structure": "structure",
}

// guessNames finds the names that follow a declaring keyword at the top level of a text that does not parse.
func guessNames(text string) names {
	tokens, _ := syntax.Scan(text)
	found := names{}
	depth := 0
	pending := ""
	for _, token := range tokens {
		switch {
		case token.Kind == syntax.CommentToken:
		case pending != "" && token.Kind == syntax.NameToken:
			found[pending] = append(found[pending], token.Text)
			if pending != "var" {
				pending = ""
			}
		case token.Text == "let" || token.Text == "struct" || token.Text == "sig" || token.Text == "local":
			depth++
		case token.Text == "end":
			depth--
		case depth <= 0 && (token.Text != "," || pending != "var"):
			pending = declaringKeywords[token.Text]
		}
	}
	return found
}

// maxReason keeps the message short where many broken declarations use each other.
const maxReason = 400

// breakNames makes each use of the names an error that gives the fault.
func (e *Env) breakNames(broken names, fault *Error) {
	message := fault.Message
	if excess := []rune(message); len(excess) > maxReason {
		message = "..." + string(excess[len(excess)-maxReason:])
	}
	reason := &Error{Kind: fault.Kind, Message: "its declaration failed: " + message, cause: fault.cause}
	for _, name := range broken["val"] {
		e.top.Define(name, &types.Symbol{Name: name, Broken: reason})
	}
	for _, name := range broken["var"] {
		delete(e.variables, name)
		e.inscriptions.Define(name, &types.Symbol{Name: name, Broken: reason})
	}
	for _, name := range broken["colset"] {
		delete(e.colorSets, name)
		e.brokenSets[name] = reason
	}
	for _, name := range append(broken["type"], broken["colset"]...) {
		e.top.DefineType(name, &types.TypeName{Broken: reason})
	}
	for _, name := range append(broken["structure"], broken["colset"]...) {
		e.top.DefineStructure(name, &types.Scope{Broken: reason})
	}
}
