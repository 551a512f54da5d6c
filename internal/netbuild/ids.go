package netbuild

import (
	"slices"
	"strconv"
)

// IDs hands out ids that differ from each other. The zero IDs is ready to use.
type IDs struct {
	// taken holds, for each id, the last number that was tried after it.
	taken map[string]int
}

// IDsFor returns IDs with room for so many.
func IDsFor(n int) IDs { return IDs{make(map[string]int, n)} }

// Add takes an id, and reports whether it was free.
func (s *IDs) Add(id string) bool {
	if s.taken == nil {
		s.taken = map[string]int{}
	}
	if _, taken := s.taken[id]; taken {
		return false
	}
	s.taken[id] = 1
	return true
}

// Fresh takes the wanted id, or else that with a number after it.
func (s *IDs) Fresh(wanted string) string {
	id := wanted
	for !s.Add(id) {
		s.taken[wanted]++
		id = wanted + "_" + strconv.Itoa(s.taken[wanted])
	}
	return id
}

// Distinct returns the names with a number after each repetition. A name that occurs once stays as it is.
func Distinct(names []string) []string {
	var ids IDs
	distinct := slices.Clone(names)
	var repeats []int
	for i, name := range names {
		if !ids.Add(name) {
			repeats = append(repeats, i)
		}
	}
	for _, i := range repeats {
		distinct[i] = ids.Fresh(names[i])
	}
	return distinct
}
