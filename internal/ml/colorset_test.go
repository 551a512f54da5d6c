package ml_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// In these, # is the new set's number, and @ an earlier set.
var (
	simpleSets = []string{"unit", "unit with u#", "bool with (no#, yes#)", "int with ~1..1",
		"intinf with 9999999999..10000000000",
		"with b# | a#", "index i# with ~1..0", `string with "(".."*" and 0..1`, `string with ","..","and 1..2`}
	compoundSets = []string{"product @ * @", "record z : @ * a : @", "union L# : @ + N# + R# : @", "union Only# : @",
		"list @ with 0..2", "@",
		"subset @ by (fn _ => true)"}
)

func TestColorSetLaws(t *testing.T) {
	env := ml.NewEnv(t.Context(), ml.Options{})
	thread := env.NewThread(t.Context())
	rapid.Check(t, func(t *rapid.T) {
		for i, forms := range [][]string{simpleSets, simpleSets, compoundSets, compoundSets} {
			form := strings.ReplaceAll(rapid.SampledFrom(forms).Draw(t, "form"), "#", fmt.Sprint(i))
			for strings.Contains(form, "@") {
				form = strings.Replace(form, "@", fmt.Sprint("C", rapid.IntRange(0, i-1).Draw(t, "part")), 1)
			}
			if faults := env.Declare(fmt.Sprintf("colset C%d = %s;", i, form)); faults != nil {
				t.Fatal(form, faults)
			}
		}
		set, _ := env.ColorSet("C3")
		seen, hasSequence := map[string]bool{}, false
		var previous ml.Value
		for color := range set.All() {
			text := set.Format(color)
			read, err := set.Parse(text)
			legal, _ := set.Legal(thread, color)
			if err != nil || !value.Equal(read, color) || value.Hash(read) != value.Hash(color) || !legal ||
				seen[text] {
				t.Fatalf("%s: read as %s, %v; legal %v; repeated %v", text, set.Format(read), err, legal, seen[text])
			}
			// Lists and strings are enumerated by length, and numbered in yet another way.
			hasSequence = hasSequence || strings.ContainsAny(text, `["`)
			if !hasSequence &&
				(set.Ord(color) != int64(len(seen)) || len(seen) > 0 && set.Compare(previous, color) >= 0) {
				t.Fatalf("%s is out of order after %s", text, set.Format(previous))
			}
			seen[text], previous = true, color
		}
		if n, finite := set.Size(); !finite || n != int64(len(seen)) {
			t.Fatalf("the size is %d, but there are %d colours", n, len(seen))
		}
	})
}

const mixedSets = `colset S = string; colset N = int; colset X = real; colset P = product S * N; colset R = record s : S * x : X;
	colset L = list S; colset U = union Pair : P + Rec : R + Items : L + Nothing;`

func TestParseColors(t *testing.T) {
	set, _ := declared(t, ml.Options{}, mixedSets).ColorSet("U")
	for text, want := range map[string]string{
		`Pair(("say "hi" (twice)",(~1)))`:  `Pair(("say "hi" (twice)",(~1)))`,
		` Rec ( { x = 1E~05, s = "a}" } )`: `Rec({s="a}",x=1E~05})`,
		`Items(["a,b","","å"])`:            `Items(["a,b","","å"])`,
		`Pair(("a",9999999999))`:           `expected a number, found "9999999999))"`,
		`Rec({s="a"})`:                     `expected a closing quote`,
		`Nothing more`:                     `expected the end, found "more"`,
		``:                                 `expected a constructor of U`,
	} {
		if v, err := set.Parse(text); err == nil && set.Format(v) != want ||
			err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseColor(f *testing.F) {
	set, _ := declared(f, ml.Options{}, mixedSets).ColorSet("U")
	for _, seed := range []string{`Pair(("a",(~1)))`, `Rec({s="",x=1.5E3})`, `Items(["a","b"])`, "Nothing"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := set.Parse(text); err == nil && (set.Format(v) == "" || set.Compare(v, v) != 0) {
			t.Errorf("%q gives a faulty value", text)
		}
	})
}
