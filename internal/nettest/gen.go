package nettest

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
)

// Feature is something that generated nets may use.
type Feature int

// The features.
const (
	Time Feature = iota
	Priorities
	SpecialArcs // inhibitor and reset arcs
	Hierarchy   // a subpage with two instances, and a fusion set
	// FragilePatterns are those that CPN Tools cannot bind, such as a variable twice in one tuple.
	FragilePatterns
)

// Gen generates small nets that check and never raise an exception. All their variables have finite colour sets.
// Their state spaces may be infinite.
func Gen(without ...Feature) *rapid.Generator[*cpn.Net] {
	return rapid.Map(GenText(without...), Parse)
}

// GenText generates the nets of [Gen] as text for [Parse], which reads better in a failing test's log.
func GenText(without ...Feature) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		g := &generator{t: t, on: map[Feature]bool{}}
		for feature := Time; feature <= FragilePatterns; feature++ {
			g.on[feature] = !slices.Contains(without, feature) && rapid.Bool().Draw(t, "feature")
		}
		g.net()
		return g.text.String()
	})
}

const declarations = `colset UNIT = unit;
colset N = int with 0..2;
colset C = with red | green;
colset P = product N * C;
colset Q = product N * N;
colset R = record z: N * a: C;
colset U = union Num: N + Nothing;
colset L = list C with 0..2;
var x, y: N;
var c, d: C;
var u: U;
var l: L;
fun next n = (n + 1) mod 3;
`

// palette is what can be written on the arcs of a place.
type palette struct {
	colorSet                        string
	markings, inputs, fragile, more []string
}

var palettes = []palette{
	{"UNIT", []string{"1`()", "2`()"}, []string{"1`()", "2`()"}, nil, []string{"x`()"}},
	{"N", []string{"1`0", "N.all()", "2`1++1`2"}, []string{"x", "y", "1", "2`x", "1`x++1`y"},
		[]string{"next x", "x`y", "1`x++1`(next x)", "if c = red then 1`x else empty"},
		[]string{"next y", "if x > 0 then 1`x else empty"}},
	{"C", []string{"1`red", "C.all()"}, []string{"c", "d", "red"}, []string{"C.all() -- 1`c"}, []string{"C.all()"}},
	{
		"P", []string{"P.all()", "1`(0,red)++1`(1,green)"}, []string{"(x,c)", "(y,red)", "(1,d)"},
		[]string{"(next x,c)"}, []string{"(next x,d)"},
	},
	{
		"Q", []string{"Q.all()", "1`(0,1)++2`(1,1)"}, []string{"(x,y)", "(0,x)"},
		[]string{"(x,x)", "(x,next x)", "1`(x,y)++1`(y,x)"}, []string{"(y,x)"},
	},
	{"R", []string{"R.all()", "1`{z=1,a=red}"}, []string{"{z=x,a=c}", "{a=green,z=y}"}, nil, nil},
	{
		"U", []string{"U.all()", "1`Nothing++1`Num(2)"}, []string{"u", "Num(x)", "Nothing"},
		[]string{"1`Num(x)++1`Num(y)"}, nil,
	},
	{
		"L", []string{"1`[]", "1`[red]++1`[green,red]"}, []string{"l", "[c]", "[c,d]", "[]"}, []string{"[c,c]"},
		[]string{"rev l"},
	},
}

var (
	guards = []string{
		"[x <> y]", "[x < 2]", "[y = next x]", "[c = red orelse x = 0]", "[l <> [], hd l = c]", "[c <> d, x >= y]",
	}
	fragileGuards = []string{
		"x > 0 andalso y = x - 1", "[(x,c) = (next y,d)]", "[x <> y, 2 div (x - y) > 0]", "[u = Num(x)]", "[l = c::[]]",
	}
)

type generator struct {
	t    *rapid.T
	on   map[Feature]bool
	text strings.Builder
}

type place struct {
	palette
	name  string
	timed bool
}

func (g *generator) printf(format string, args ...any) { fmt.Fprintf(&g.text, format, args...) }
func (g *generator) number(low, high int) int          { return rapid.IntRange(low, high).Draw(g.t, "number") }

func (g *generator) oneOf(lists ...[]string) string {
	return rapid.SampledFrom(slices.Concat(lists...)).Draw(g.t, "text")
}

// sometimes reports, one time in three, that a feature is to be used.
func (g *generator) sometimes(feature Feature) bool { return g.on[feature] && g.number(0, 2) == 2 }

func (g *generator) ifFragile(texts []string) []string {
	if g.on[FragilePatterns] {
		return texts
	}
	return nil
}

func (g *generator) net() {
	g.printf("%s", declarations)
	for i := 0; g.on[Time] && i < len(palettes); i++ {
		g.printf("colset T%s = %[1]s timed;\n", palettes[i].colorSet)
	}
	var places []place
	for i := range g.number(2, 4) {
		p := place{
			rapid.SampledFrom(palettes).Draw(g.t, "colour set"), fmt.Sprint("P", i), g.on[Time] && g.number(0, 1) == 1,
		}
		marking := g.oneOf(p.markings, []string{""})
		if p.timed && marking != "" {
			marking = fmt.Sprintf("(%s)@+%d", marking, g.number(0, 3))
		}
		if marking != "" {
			marking = " = " + marking
		}
		g.printf("place %s: %s%s\n", p.name, p.setName(), marking)
		places = append(places, p)
	}
	for i := range g.number(1, 3) {
		g.transition(fmt.Sprint("T", i), places)
	}
	if g.on[Hierarchy] {
		port, own := places[0], places[1]
		port.name, own.name = "Port", "Own"
		g.printf("transition S1 subpage Sub : Port = P0\ntransition S2 subpage Sub : Port = P0\npage Sub\nport "+
			"Port: %s\nplace Own: %s = %s\n",
			port.setName(), own.setName(), own.markings[0])
		g.transition("Inner", []place{port, own})
		if g.number(0, 1) == 1 {
			g.printf("fusion Shared : Sub.Own\n")
		}
	}
}

func (p place) setName() string {
	if p.timed {
		return "T" + p.colorSet
	}
	return p.colorSet
}

func (g *generator) transition(name string, places []place) {
	g.printf("transition %s", name)
	if g.number(0, 1) == 1 {
		g.printf("\n  guard %s", g.oneOf(guards, g.ifFragile(fragileGuards)))
	}
	if g.sometimes(Time) {
		g.printf("\n  delay %s", g.oneOf([]string{"@+1", "@+x"}))
	}
	if g.sometimes(Priorities) {
		g.printf("\n  priority %s", g.oneOf([]string{"100", "10000"}))
	}
	g.printf("\n")
	anyPlace := func() place { return places[g.number(0, len(places)-1)] }
	for range g.number(1, 2) {
		p, arrow := anyPlace(), g.oneOf([]string{"->", "->", "<->"})
		g.printf("%s %s %s: %s\n", p.name, arrow, name,
			g.delayed(p, g.oneOf(p.inputs, g.ifFragile(p.fragile)), arrow == "->"))
	}
	for range g.number(0, 2) {
		p := anyPlace()
		g.printf("%s -> %s: %s\n", name, p.name, g.delayed(p, g.oneOf(p.inputs, p.more), true))
	}
	if g.sometimes(SpecialArcs) {
		g.printf("%s %s %s\n", anyPlace().name, g.oneOf([]string{"-o", "-x"}), name)
	}
}

func (g *generator) delayed(p place, inscription string, allowed bool) string {
	if allowed && p.timed && g.sometimes(Time) {
		return fmt.Sprintf("%s@+%d", inscription, g.number(1, 3))
	}
	return inscription
}
