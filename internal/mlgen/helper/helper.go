// Package helper defines the ML functions that stand for PNML operators which CPN ML lacks. Import declares them, and
// export knows them again by their text.
package helper

import (
	"regexp"
	"strings"
)

// Kind is one of the functions.
type Kind int

// The functions.
const (
	None        Kind = iota
	Successor        // wraps around
	Predecessor      // wraps around
	Minus            // multiset subtraction that stops at zero
	Numeral          // the number that digits spell; lets CPN Tools enumerate a large colour set
	Identity         // turns a pattern into a plain expression; export treats it like any other function
)

var definitions = [...]struct{ name, text string }{
	Successor:   {"next_$C", "fun $f x' = $C.col (($C.ord x' + 1) mod $C.size ());"},
	Predecessor: {"prev_$C", "fun $f x' = $C.col (($C.ord x' - 1) mod $C.size ());"},
	Minus:       {"minus", "fun $f (a', b') = List.foldl (fn (x', rest') => rm x' rest') a' b';"},
	Numeral:     {"numeral", "fun $f (base', digits') = List.foldl (fn (d', n') => base' * n' + d') 0 digits';"},
	Identity:    {"same", "fun $f x' = x';"},
}

// Name returns the usual name of the function for a colour set.
func (k Kind) Name(colorSet string) string {
	return strings.ReplaceAll(definitions[k].name, "$C", colorSet)
}

// Text returns the declaration of the function.
func (k Kind) Text(name, colorSet string) string {
	return strings.NewReplacer("$f", name, "$C", colorSet).Replace(definitions[k].text)
}

var head = regexp.MustCompile(`^fun ([\w']+) (?:x' = ([\w']+)\.)?`)

// Recognize tells which function a declaration is, its name, and the colour set that it is for.
func Recognize(text string) (kind Kind, name, colorSet string) {
	text = strings.TrimSuffix(strings.Join(strings.Fields(text), " "), ";") + ";"
	if match := head.FindStringSubmatch(text); match != nil {
		for k := Successor; k <= Numeral; k++ {
			if k.Text(match[1], match[2]) == text {
				return k, match[1], match[2]
			}
		}
	}
	return None, "", ""
}

// Classifier names the function that maps a value to its class in a partition.
func Classifier(partition string) string { return partition + "_of" }

// MaxInt is the greatest integer of CPN ML, and so the bound of the colour sets for naturals and positives.
const MaxInt = 1<<30 - 1
