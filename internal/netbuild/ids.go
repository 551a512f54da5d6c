package netbuild

import "strconv"

// IDs hands out ids that differ from each other. The zero IDs is ready to use.
type IDs struct {
	// taken holds, for each id, the last number that was tried after it.
	taken map[string]int
}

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
