package pnml_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/nettest"
)

// In these tests ' stands for the backquote.
const prelude = `
colset I = int; colset S = string; colset B = bool; colset L = list I; colset Real = real;
colset E = with a | b | c; colset X = index id with 1..3; colset Odd = subset I with [1, 3];
colset Pair = product I * S; colset R = record z: I * y: E; colset Nest = product R * X;
colset U = union None + Some: I; colset Mixed = union Whole: I + Part: Real + Last: I;
var i, j: I; var s: S; var t: B; var l: L; var e: E; var x: X; var odd: Odd; var p: Pair; var r: R; var n: Nest; var u: U; var f: Real;
val k = 2;
fun twice g v = g (g v);
fun sign 0 = "zero" | sign v = if v < 0 then "minus" else "plus";
fun fact 0 = 1 | fact v = v * fact (v - 1);
fun number (id v) = v;
fun first [] = 0 | first (v :: _) = v;
fun spread v = let val w = v + 1 in 1'v ++ 2'w end;
fun shadowed v = v + k;
fun count v = length v;
place Is: I = 1'0 ++ 1'(~3) ++ 1'4
place Ss: S = 1'"" ++ 1'"ab"
place Ls: L = 1'[] ++ 1'[5, 6]
place Ps: Pair = 1'(1, "x")
place Ns: Nest = 1'({y=b, z=7}, id 2)
place Us: U = 1'None ++ 1'(Some 3)
transition T
`

var sources = map[string]string{"i": "Is", "s": "Ss", "l": "Ls", "p": "Ps", "n": "Ns", "u": "Us"}

// Each expression is an output of the colour set, with the variables that follow it taken from their places.
var expressions = []string{
	`I; ~i + k * 3 - i div 2 + i mod 3; i`, `I; twice (fn v => v * v) i; i`, `S; sign i; i`, `I; fact 5 + i; i`,
	`I; abs i + Int.max (i, 1) - Int.min (i, 1); i`, `I; spread i; i`, `I; [i, i, 7]; i`, `I; i'9; i`,
	`I; (i + 1) ** (1'1 ++ 2'i); i`,
	`I; if i > 0 then 1'i else empty; i`, `I; case i of 0 => 1 | 4 => 2 | _ => 3; i`, `I; 1'i ++ 1'4 -- 1'4; i`,
	`I; size (1'i ++ 2'4) + cf (4, 1'i ++ 1'4); i`, `B; 1'i ++ 1'4 == 2'4 orelse 1'i <<= 1'0; i`, `B; mem [0, 4] i; i`,
	`S; s ^ "\"<&" ^ substring (s ^ "xyz", 1, 2); s`, `B; s < "a" andalso not (String.size s = 2); s`,
	`L; i :: l ^^ [1]; i l`, `L; ins l 3; l`, `I; first l + count l; l`, `B; List.null l; l`,
	`L; List.take (List.drop (l ^^ [1, 2], 1), 1); l`, `I; if l = [] then 0 else hd l + List.nth (l, 1); l`,
	`Pair; (#1 p + 1, #2 p); p`, `I; #z (#1 n) + number (#2 n); n`, `E; let val ({y, ...}, _) = n in y end; n`,
	`R; {y = e, z = 1}`, `I; E.ord e`, `B; E.ord e < E.ord b`, `I; fact (number x)`, `X; id (number x mod 3 + 1)`,
	`E; E.all () -- 1'e`,
	`I; ext_col number (X.all ())`, `I; List.tabulate (4, fn v => v div 2)`, `I; odd`, `I; Odd.all ()`, `B; not t`,
	`I; if t then 1 else 2`,
	`B; u = Some 3; u`, `U; if i = 0 then None else Some i; i`, `I; case Some i of None => 0 | Some v => v; i`,
	`I; (fn _ => 1) e`, `R; R.set_z (#1 n) 5; n`, `Pair; Pair.set_2 p "y"; p`,
}

func netFor(expression string) *cpn.Net {
	parts := append(strings.Split(expression, "; "), "")
	text := fmt.Sprintf("%splace Out: %s\nT -> Out: %s\n", prelude, parts[0], parts[1])
	for variable := range strings.FieldsSeq(parts[2]) {
		text += fmt.Sprintf("%s -> T: %s\n", sources[variable], variable)
	}
	return nettest.Parse(strings.ReplaceAll(text, "'", "`"))
}

// outputs lists what each enabled binding puts on the place Out.
func outputs(t *testing.T, net *cpn.Net) (tokens []string) {
	compiled := compile(t, net)
	enabled, err := compiled.Initial().Enabled(ctx)
	if err != nil {
		t.Fatal(err)
	}
	for _, binding := range enabled {
		marking := compiled.Initial()
		if _, err := marking.Fire(ctx, binding); err != nil {
			t.Fatal(err)
		}
		tokens = append(tokens, marking.Format(compiled.Place("Out")))
	}
	slices.Sort(tokens)
	return tokens
}

func TestTermsHaveTheValuesOfTheirText(t *testing.T) {
	for _, expression := range expressions {
		t.Run(expression, func(t *testing.T) {
			net := netFor(expression)
			text, diagnostics := write(t, net)
			if len(diagnostics) > 0 {
				t.Fatal(diagnostics)
			}
			// Without their text, the terms become ML for the same colour sets, so that the tokens can be compared.
			back := readNet(t, edit(t, text, "//page//ml[@structure]", func(e *etree.Element) {
				e.CreateAttr("structure", "other")
			}))
			if got, want := outputs(t, back), outputs(t, net); !slices.Equal(got, want) || len(want) == 0 {
				t.Errorf("got %q, want %q\n%s", got, want, describe(back))
			}
		})
	}
}

func TestTermsThatTheStandardLacks(t *testing.T) {
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, "val v%d = v%d + v%[2]d ", i+1, i)
	}
	for expression, want := range map[string]string{
		`I; fact i; i`:            "fact is recursive",
		`L; tl l; l`:              "nothing like tl",
		`I; 1'1 ++ l; l`:          "cannot use a list as a multiset",
		`I; discrete (1, 6)`:      "nothing like discrete",
		`Mixed; Whole i; i`:       "Mixed",
		`Mixed; Last 1`:           "Mixed",
		`Real; 1.5`:               "no real numbers",
		`S; "\255"`:               "bytes that XML cannot hold",
		`I; List.nth (l, i); l i`: "only constant positions",
		`I; case u of Some v => v | None => 0; u`:                  "cannot take Some apart",
		`I; let val v0 = i ` + doubling.String() + `in v40 end; i`: "too large",
		`I; twice twice twice twice twice (fn v => v + 1) i; i`:    "too large",
		`I; i` + strings.Repeat(" + i", 600) + `; i`:               "too deep",
	} {
		text, diagnostics := write(t, netFor(expression))
		if len(diagnostics) != 1 || !strings.Contains(diagnostics[0].Message, want) {
			t.Errorf("%.60s: got %v, want %q", expression, diagnostics, want)
		}
		if parseXML(t, text).FindElement("//arc[@target='Out']//structure") != nil {
			t.Errorf("%.60s has a structure", expression)
		}
	}
}

// A function must not take a later declaration for the one that it saw.
func TestLaterDeclarationsAreNotInlined(t *testing.T) {
	for _, later := range []string{"val k = 100;", "fun length _ = 100;"} {
		_, diagnostics := write(t, netFor("I; shadowed i + count l\n"+later+"; i l"))
		if len(diagnostics) != 1 || !strings.Contains(diagnostics[0].Message, "declared again later") {
			t.Errorf("after %s: got %v", later, diagnostics)
		}
	}
}
