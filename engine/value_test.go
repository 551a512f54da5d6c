package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
)

const colorSets = `
colset UNIT = unit; colset BOOL = bool; colset INT = int; colset REAL = real; colset TEXT = string;
colset SMALL = int with 1..3; colset ODD = subset INT by (fn n => n mod 2 = 1);
colset E = with red | green; colset ID = index id with 1..2;
colset P = product SMALL * TEXT; colset R = record z: INT * a: E; colset U = union Some: P + None; colset L = list SMALL;
place Pairs: P = 1` + "`" + `(1,"a")++2` + "`" + `(1,"b")++1` + "`" + `(2,"a")
`

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func TestValuesAreBuiltPrintedAndParsed(t *testing.T) {
	set := nettest.Compile(t, colorSets).ColorSet
	one, green := must(set("INT").Int(1)), must(set("E").Construct("green"))
	pair := must(set("P").Of(one, must(set("TEXT").Text("é"))))
	for _, c := range []struct {
		value engine.Value
		kind  engine.Kind
		text  string
	}{
		{must(set("UNIT").Of()), engine.UnitKind, "()"},
		{must(set("ODD").Int(-3)), engine.IntKind, "(~3)"},
		{green, engine.EnumKind, "green"},
		{must(set("ID").Int(2)), engine.IndexKind, "id(2)"},
		{pair, engine.ProductKind, `(1,"é")`},
		{must(set("R").Of(one, green)), engine.RecordKind, "{z=1,a=green}"},
		{must(set("U").Construct("Some", pair)), engine.UnionKind, `Some((1,"é"))`},
		{must(set("U").Construct("None")), engine.UnionKind, "None"},
		{must(set("L").Of(one, one)), engine.ListKind, "[1,1]"},
	} {
		set := c.value.ColorSet()
		if c.value.String() != c.text || set.Kind() != c.kind {
			t.Errorf("got the %s %s, want the %s %s", set.Kind(), c.value, c.kind, c.text)
		}
		if parsed, err := set.Parse(c.text); err != nil || !parsed.Equal(c.value) {
			t.Errorf("%s parses as %s, %v", c.text, parsed, err)
		}
	}
}

func TestValuesAreTakenApart(t *testing.T) {
	set := nettest.Compile(t, colorSets).ColorSet
	parse := func(name, text string) engine.Value { return must(set(name).Parse(text)) }
	name, arg := parse("U", `Some((2,"x"))`).Constructor()
	got := fmt.Sprintln(name, arg.Parts()[0].Int(), arg.Parts()[1].Text(), parse("R", "{z=5,a=red}").Parts(),
		set("R").Labels(),
		parse("ID", "id(2)").Int(), parse("REAL", "~0.5").Real(), parse("BOOL", "true").Bool(),
		parse("L", "[3,1]").Parts(),
		parse("TEXT", `"7"`).Int(), engine.Value{}.Parts())
	if want := "Some 2 x [5 red] [z a] 2 -0.5 true [3 1] 0 []\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
	if parse("R", "{z=1,a=green}").Compare(parse("R", "{z=2,a=red}")) >= 0 {
		t.Error("records are not ordered by their fields as declared")
	}
	if parse("INT", "0").Equal(parse("E", "red")) || !parse("INT", "1").Equal(parse("SMALL", "1")) {
		t.Error("equality does not follow the types")
	}
}

func TestValuesOutsideTheColorSetAreRefused(t *testing.T) {
	set := nettest.Compile(t, colorSets).ColorSet
	four, failure := must(set("INT").Int(4)), func(_ engine.Value, err error) string { return fmt.Sprint(err) }
	for _, c := range [][2]string{
		{failure(set("SMALL").Int(4)), "not in the colour set SMALL"},
		{failure(set("ODD").Int(4)), "not in the colour set ODD"},
		{failure(set("INT").Int(1 << 30)), "has no value 1073741824"},
		{failure(set("ID").Int(1 << 40)), "1099511627776"},
		{failure(set("INT").Text("4")), "has no strings"},
		{failure(set("L").Of(four)), "not in the colour set SMALL"},
		{failure(set("P").Of(four)), "values of 1 parts"},
		{failure(set("R").Of(four, four)), "does not have the type of the colour set E"},
		{failure(set("R").Of(four, engine.Value{})), "is missing"},
		{failure(set("U").Construct("Some")), "constructor Some of 0 arguments"},
		{failure(set("SMALL").Parse("9")), "SMALL"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("got the error %q, want %q in it", c[0], c[1])
		}
	}
}

func TestMarkingsAreEdited(t *testing.T) {
	net := nettest.Compile(t, colorSets)
	start, place := net.Initial(), net.Place("Pairs")
	marking, b := start.Clone(), must(place.ColorSet.Parse(`(1,"b")`))
	if err := marking.Remove(engine.Token{Place: place, Value: b, Count: 3}); err == nil {
		t.Error("three of two tokens were removed")
	}
	if err := marking.Add(engine.Token{Place: place, Value: b}); err == nil {
		t.Error("no tokens were added without an error")
	}
	if err := marking.Add(engine.Token{
		Place: nettest.Compile(t, colorSets).Place("Pairs"), Value: b, Count: 1,
	}); err == nil {
		t.Error("tokens were added to a place of another net")
	}
	if err := marking.Remove(engine.Token{Place: place, Value: b, Count: 1}); err != nil {
		t.Fatal(err)
	}
	if marking.Count(place, b) != 1 || marking.Size(place) != 3 || start.Count(place, b) != 2 {
		t.Errorf("the copy is %s, and the original %s", marking, start)
	}
	if found := slices.Collect(marking.WithFirst(place, b.Parts()[0])); len(found) != 2 {
		t.Errorf("the tokens that begin with 1 are %v", found)
	}
}
