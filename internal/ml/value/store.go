package value

import (
	"maps"
	"sync/atomic"
	"unsafe"

	"github.com/cpnx/cpnx/internal/ml/files"
)

// Store holds what ML changes as it runs: the contents of references and arrays, and the open files.
//
// Closures point at their cells, so cells cannot be copied for each run. Instead a cell remembers the generation in
// which it was made. Only that generation changes it in place, and any other keeps its own content beside it.
type Store struct {
	Files *files.Set

	generation int64
	contents   Contents
	// shared is set while saved contents use the same map.
	shared bool
}

// Contents is what all references and arrays held at one moment. It never changes.
type Contents struct {
	changed map[*Value]Value
}

var generations atomic.Int64

// NewStore returns a store that starts from the given contents, and affects no other.
func NewStore(contents Contents, open *files.Set) *Store {
	s := &Store{Files: open}
	s.Restore(contents)
	return s
}

// Fork returns a store with the same files that starts from the present contents. It only reads s, which must
// take no more assignments.
func (s *Store) Fork() *Store { return NewStore(s.contents, s.Files) }

// Save returns the present contents. The next assignment to an older cell pays for copying those that have changed.
func (s *Store) Save() Contents {
	s.Restore(s.contents)
	return s.contents
}

// Restore goes back, or forth, to saved contents. What was written to files stays there.
func (s *Store) Restore(contents Contents) {
	s.contents = contents
	s.shared = true
	s.generation = generations.Add(1)
}

// cells allocates n cells after a hidden one, which holds their generation.
func cells(generation int64, n int) Value {
	all := make([]Value, 1+n)
	all[0].n = generation
	return slice(cellsKind, all[1:])
}

func (v Value) generation() int64 { return (*Value)(unsafe.Add(v.p, -int(unsafe.Sizeof(v)))).n }

// Cells returns an array, or with one item a reference, that belongs to no store.
func Cells(items ...Value) Value {
	made := cells(0, len(items))
	copy(made.Fields(), items)
	return made
}

// Cells returns an array, or with one item a reference.
func (t *Thread) Cells(items ...Value) Value {
	if t.Store == nil {
		return Cells(items...)
	}
	made := cells(t.Store.generation, len(items))
	copy(made.Fields(), items)
	return made
}

// Cell returns the content of a reference, whose index is 0, or of an array's cell.
func (t *Thread) Cell(of Value, index int) Value {
	if checked {
		of.mustBe(cellsKind)
	}
	cell := &of.Fields()[index]
	if s := t.Store; s != nil && len(s.contents.changed) > 0 && of.generation() != s.generation {
		if content, ok := s.contents.changed[cell]; ok {
			return content
		}
	}
	return *cell
}

// Assign changes what [Thread.Cell] returns.
func (t *Thread) Assign(of Value, index int, content Value) {
	if checked {
		of.mustBe(cellsKind)
	}
	cell, s := &of.Fields()[index], t.Store
	if s == nil || of.generation() == s.generation {
		*cell = content
		return
	}
	if s.shared {
		own := make(map[*Value]Value, len(s.contents.changed)+1)
		maps.Copy(own, s.contents.changed)
		s.contents.changed = own
		s.shared = false
	}
	s.contents.changed[cell] = content
}
