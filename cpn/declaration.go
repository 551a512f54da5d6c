package cpn

import "iter"

// Declaration is CPN ML text, or a block that groups declarations. Blocks open no scope.
type Declaration struct {
	ID   string
	Kind DeclarationKind
	// Text is the title of a block, and otherwise whole CPN ML declarations, such as "colset N = int;".
	Text     string
	Children []*Declaration
	Kept     Kept
	Origin   *Origin `json:"-"`
}

// Locate returns the location of the declaration.
func (d *Declaration) Locate() Location {
	return Location{Node: "declaration", ID: d.ID, Text: d.Text, Origin: d.Origin}
}

// DeclarationKind says what a [Declaration] holds.
type DeclarationKind string

// The kinds of declaration.
const (
	Block       DeclarationKind = "block"
	ColorSet    DeclarationKind = "colset"   // one colour set
	Variables   DeclarationKind = "var"      // variables of one colour set
	ML          DeclarationKind = "ml"       // Standard ML declarations
	Globref     DeclarationKind = "globref"  // one reference variable
	Use         DeclarationKind = "use"      // one file to load
	Unparsed    DeclarationKind = "unparsed" // any number of declarations of any kind
	Unsupported DeclarationKind = "unsupported"
)

// AllDeclarations yields the declarations in order, opening blocks and leaving out the blocks themselves.
func (n *Net) AllDeclarations() iter.Seq[*Declaration] {
	return func(yield func(*Declaration) bool) { yieldLeaves(n.Declarations, yield) }
}

func yieldLeaves(declarations []*Declaration, yield func(*Declaration) bool) bool {
	for _, d := range declarations {
		if d.Kind == Block {
			if !yieldLeaves(d.Children, yield) {
				return false
			}
		} else if !yield(d) {
			return false
		}
	}
	return true
}
