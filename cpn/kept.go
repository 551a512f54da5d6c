package cpn

import "github.com/beevik/etree"

// Kept is what files held about an object beyond this model: window positions, guide lines, other tools' data.
// The writer of a remainder's own format puts it back; any other writer carries it along unopened, and its reader
// restores it. Remainders are shared between copies of a net, so nothing may change one after reading.
type Kept []Remainder

// Remainder is the part of an object's XML that one format's reader did not interpret.
type Remainder struct {
	// Format is the reader's name for itself, such as "cpn" or "pnml".
	Format string
	XML    *etree.Element
}

// Of returns the remainder that the given format left, or nil.
func (k Kept) Of(format string) *etree.Element {
	for _, r := range k {
		if r.Format == format {
			return r.XML
		}
	}
	return nil
}
