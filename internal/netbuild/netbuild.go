// Package netbuild makes nets that CPN Tools accepts from what other tools describe: weights, terms, test arcs,
// inhibitor arcs with thresholds, and priorities.
package netbuild

import "github.com/cpnx/cpnx/internal/term"

// The sorts of plain tokens and of numbers.
var (
	Dot     = &term.Sort{Kind: term.Dot}
	Integer = &term.Sort{Kind: term.Integer}
)
