package value

import "hash/crc32"

// Effects is a set of ways in which evaluation depends on more than its arguments, or changes something.
type Effects uint64

// The effects. Code with none is pure.
const (
	ReadsClock Effects = 1 << iota
	ReadsStep
	ReadsInstance
	Random
	ReadsRefs
	WritesRefs
	IO
	// StoredCode is the use of a lasting reference that can hold a function, whose effects its name does not tell.
	StoredCode
	// MakesRefs and SharesRefs only serve to tell the references of one evaluation from those that outlive it.
	MakesRefs
	SharesRefs
	// Unsupported is the call of a function that is only declared here, such as one for sockets. It just raises.
	Unsupported
)

// Homes are the further bits, which tell roughly whose references code can reach: each declaration that makes some
// has one, by its name.
const Homes = ^Effects(1<<firstHome - 1)

const firstHome = 16

// Home returns the bit of a declaration.
func Home(name string) Effects {
	return 1 << (firstHome + crc32.ChecksumIEEE([]byte(name))%(64-firstHome))
}

// Observable leaves out the use of references that no other evaluation can reach.
func (e Effects) Observable() Effects {
	if e&SharesRefs == 0 {
		e &^= ReadsRefs | WritesRefs
	}
	if e&(ReadsRefs|WritesRefs) == 0 {
		e &^= StoredCode
	}
	return e &^ (MakesRefs | SharesRefs | Unsupported | Homes)
}

// OfResult returns the effects of a value that code with these effects has computed, and that is kept.
func (e Effects) OfResult() Effects {
	if e&MakesRefs != 0 {
		e |= SharesRefs | StoredCode
	}
	return e
}

// StoresCode reports whether code with these effects can put a function in a lasting reference.
func (e Effects) StoresCode() bool { return e&StoredCode != 0 && e&WritesRefs != 0 }
