package stubborn

import "github.com/cpnx/cpnx/engine/internal/logic"

// Fillers returns the transitions that leave more tokens on a place than they find.
func (s *Sets) Fillers(place int) []int32 { return s.fillers.Of(place) }

// Drainers returns those that leave fewer.
func (s *Sets) Drainers(place int) []int32 { return s.drainers.Of(place) }

// Lowerers returns those that may lower the sum of a comparison.
func (s *Sets) Lowerers(atMost *logic.Formula) []int32 { return s.lowerers(atMost) }
