package replay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/transform"
)

// maxHeld bounds the held ids that a violation lists.
const maxHeld = 20

// heldIDs is what a client has on a place: how many ids, and the first few, with numbers in their order.
type heldIDs struct {
	count int
	least []string
}

func listHeld(m *engine.Marking, place *engine.Place, client engine.Value) heldIDs {
	held := heldIDs{least: []string{}}
	if !holdsIDs(place) {
		return held
	}
	for token := range m.WithFirst(place, client) {
		if ids := idsOf(token.Value); namesID(ids) {
			text := formatIDs(ids)
			at, _ := slices.BinarySearchFunc(held.least, text, func(a, b string) int {
				return cmp.Or(len(a)-len(b), cmp.Compare(a, b))
			})
			held.count++
			if at < maxHeld {
				held.least = slices.Insert(held.least[:min(len(held.least), maxHeld-1)], at, text)
			}
		}
	}
	return held
}

// cover looks for a held token that agrees with the wanted one wherever both name an id.
func cover(m *engine.Marking, wanted engine.Token) (engine.Value, bool) {
	const shortTuple = 4
	switch asked := idsOf(wanted.Value); {
	case !namesID(asked):
		return wanted.Value, true
	case len(asked) <= shortTuple && !slices.Contains(asked, httpmap.NoID):
		return lookUpCover(m, wanted, len(asked))
	default:
		return searchCover(m, wanted, asked)
	}
}

// lookUpCover tries each way to leave some of the ids open, but not all.
func lookUpCover(m *engine.Marking, wanted engine.Token, ids int) (engine.Value, bool) {
	for open := 1; open < 1<<ids-1; open++ {
		parts := wanted.Value.Parts()
		for i := range ids {
			if open>>i&1 == 1 {
				parts[i+1], _ = parts[i+1].ColorSet().Text(httpmap.AnyID) // a failure shows in Of
			}
		}
		if token, err := wanted.Place.ColorSet.Of(parts...); err == nil && m.Count(wanted.Place, token) > 0 {
			return token, true
		}
	}
	return wanted.Value, false
}

func searchCover(m *engine.Marking, wanted engine.Token, asked []string) (engine.Value, bool) {
	best, found := wanted.Value, false
	for token := range m.WithFirst(wanted.Place, wanted.Value.Parts()[0]) {
		held := idsOf(token.Value)
		agrees := slices.EqualFunc(asked, held, func(a, h string) bool {
			return a == h || a == httpmap.NoID || h == httpmap.AnyID
		})
		if agrees && namesID(held) && (!found || token.Value.Compare(best) < 0) {
			best, found = token.Value, true
		}
	}
	return best, found
}

func placeName(p *engine.Place) string { return cpn.MLName(p.Instances[0].Node.Name) }

// holdsIDs reports whether a place's tokens are tuples of a client and ids.
func holdsIDs(p *engine.Place) bool {
	parts := p.ColorSet.Parts()
	return len(parts) > 1 && !slices.ContainsFunc(parts, func(c *engine.ColorSet) bool {
		return c.Kind() != engine.StringKind
	})
}

// idsOf returns the parts of a token that follow its client.
func idsOf(token engine.Value) []string {
	parts := token.Parts()[1:]
	ids := make([]string, len(parts))
	for i, part := range parts {
		ids[i] = part.Text()
	}
	return ids
}

func namesID(ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return id != httpmap.NoID && id != httpmap.AnyID })
}

func formatIDs(ids []string) string {
	if len(ids) < 2 {
		return strings.Join(ids, "")
	}
	return "(" + strings.Join(ids, ", ") + ")"
}

// appendClaim adds a token to a play, unless it names no id.
func appendClaim(claims []transform.Claim, token engine.Token) []transform.Claim {
	if !holdsIDs(token.Place) || !namesID(idsOf(token.Value)) {
		return claims
	}
	return append(claims, transform.Claim{
		Place: placeName(token.Place), Client: token.Value.Parts()[0].Text(), IDs: idsOf(token.Value),
	})
}

// distinct sorts claims and drops repeats: an id that is asked for twice need be held only once.
func distinct(claims []transform.Claim) []transform.Claim {
	compare := func(a, b transform.Claim) int {
		return cmp.Or(cmp.Compare(a.Place, b.Place), cmp.Compare(a.Client, b.Client), slices.Compare(a.IDs, b.IDs))
	}
	slices.SortFunc(claims, compare)
	return slices.CompactFunc(claims, func(a, b transform.Claim) bool { return compare(a, b) == 0 })
}
