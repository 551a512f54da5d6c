package core

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/internal/ml/value"
)

func TestABacklogChangesNothingThatCanBeSeen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var eager, lazy Bag
		timed := rapid.Bool().Draw(t, "timed")
		colors := rapid.Int64Range(backlogBlock, 2000).Draw(t, "colors")
		var added int64
		for range 4 {
			var last Token
			most := rapid.Int64Range(1, 3).Draw(t, "most")
			for range rapid.IntRange(1, 700).Draw(t, "tokens") {
				added++
				last = Token{Value: value.Int(added % colors), Count: 1 + added%most}
				if timed {
					last.Stamp = Time(added % 7)
				}
				eager.Add(&last, timed)
				if len(lazy.Items) < backlogBlock {
					lazy.Add(&last, timed)
				} else {
					lazy.addLater(&last, timed)
				}
			}
			same := eager.Size == lazy.Size
			switch rapid.IntRange(0, 4).Draw(t, "look") {
			case 0:
				same = same && lazy.Colors() == len(eager.Items)
			case 1:
				same = same && lazy.HasMoreColors(len(eager.Items)-1) && !lazy.HasMoreColors(len(eager.Items))
			case 2:
				same = same && eager.Remove(&last, timed) && lazy.Remove(&last, timed)
			case 3:
				lazy = lazy.Clone()
			}
			if !same || eager.Size != lazy.Size {
				t.Fatalf("the bags differ after %d tokens", added)
			}
		}
		if !slices.EqualFunc(eager.Tokens(nil, 0), lazy.Tokens(nil, 0), func(a, b Token) bool {
			return value.Equal(a.Value, b.Value) && a.Count == b.Count && a.Stamp == b.Stamp
		}) {
			t.Fatal("the tokens differ")
		}
	})
}

func TestABacklogOfFewColoursStaysShort(t *testing.T) {
	var bag Bag
	for i := range int64(backlogBlock) {
		bag.Add(&Token{Value: value.Int(i), Count: 1}, false)
	}
	for range 100_000 {
		bag.addLater(&Token{Value: value.Int(1), Count: 1}, false)
	}
	if held := len(bag.backlog.blocks) * backlogBlock; held > 20_000 {
		t.Errorf("it has room for %d tokens", held)
	}
}
