package ml_test

import (
	"fmt"
	"regexp"
	"strings"
)

// sample is a type, a value of it, and a function to int that takes such a value apart.
type sample struct{ typ, value, use string }

var samples = []sample{
	{"int", "(3 : int)", "(fn n => n + 1)"},
	{"string", `"ab"`, "String.size"},
	{"bool", "true", "(fn b => if b then 1 else 0)"},
	{"(int list)", "[1, 2 : int]", "(foldl Int.+ 0)"},
	{"(int * string)", `(1 : int, "a")`, "(fn (n, s) => n + String.size s)"},
	{"{a : int, b : string}", `{b = "b", a = 2 : int}`, "(fn {a, b} => a + String.size b)"},
	{"(int -> int)", "Int.abs", "(fn f => f (1 : int) + 0)"},
	{"(int ref)", "(ref (2 : int))", "(fn ref n => n + 0)"},
	{"tree", "(One 4)", "sum"},
}

// member is a part of a structure, its specification, and an int that is computed from it.
// <T>, <v> and <u> are the parts of a sample, and <T2>, <v2> and <u2> those of another. $ is the member's number, and
// S the structure. In <<a¦b¦c>> the first is the usual one, and the others are likely to be faults.
type member struct{ decl, spec, use string }

var members = []member{
	{"val x$ = <v>", "val x$ : <<<T>¦'a>>", "<u> S.x$"},
	{
		"val r$ = ref <<[<v>]¦[]¦([] : 'a list)>>", "val r$ : <<<T>¦'a¦''a>> list ref",
		"(S.r$ := [<v>]; <u> (hd (!S.r$)))",
	},
	{"val r$ = ref []", "val r$ : <<'a¦<T>>> list ref", "(S.r$ := [<v>]; <<<u2>¦<u>>> (hd (!S.r$)))"},
	{"val a$ = Array.array (1, <<SOME <v>¦NONE>>)", "val a$ : <<<T>¦'a>> option array",
		"(Array.update (S.a$, 0, SOME <v>); <u> (valOf (Array.sub (S.a$, 0))))"},
	{"fun id$ <<x¦(x : 'a)¦(x : ''a)¦(x : <T>)>> = <<x¦<v>¦let val y : 'a = x in y end¦if x = x then x else x>>",
		"val id$ : <<'a -> 'a¦'a -> 'b¦''a -> ''a¦<T> -> <T>¦'a -> <T>>>", "<u> (S.id$ <v>) + <u2> (S.id$ <v2>)"},
	{"val keep$ = <<fn x => hd (!(ref [x]))¦let val r = ref [] in fn x => (r := !r ^^ [x]; hd (!r)) end>>",
		"val keep$ : <<'a -> 'a¦<T> -> <T>>>", "<u> (S.keep$ <v>) + <u2> (S.keep$ <v2>)"},
	{"type t$ = <T> fun put$ (x : <T>) : t$ = x fun get$ (x : <<t$¦'a>>) = x",
		"<<type t$¦eqtype t$¦type t$ = <T>¦type 'a t$>> val put$ : <T> -> t$ val get$ : t$ -> <T>",
		"<<<u> (S.get$ (S.put$ <v>))¦<u> (S.put$ <v>)¦<u> (S.get$ <v>)¦if S.put$ <v> = S.put$ <v> then 1 else 0>>"},
	{"type 'a box$ = <<'a¦<T>¦'a list>> ref fun box$ x = ref x fun open$ (b : 'a box$) = !b",
		"<<type 'a box$¦eqtype 'a box$¦type 'a box$ = 'a ref¦type box$>> " +
			"val box$ : 'a -> 'a box$ val open$ : <<'a¦'b>> box$ -> 'a",
		"<u> (S.open$ (S.box$ <v>))"},
	{"datatype d$ = A$ | B$ of <T> | C$ of <T2>",
		"<<datatype d$ = C$ of <T2> | B$ of <T> | A$¦datatype d$ = A$ | B$ of <T>¦" +
			"datatype d$ = A$ of <T> | B$ | C$ of <T2>¦type d$ val A$ : d$ val B$ : <T> -> d$ val C$ : <T2> -> d$>>",
		"case <<S.B$ <v>¦S.C$ <v>¦S.A$>> of S.A$ => 0 | S.B$ x => <u> x | S.C$ y => <u2> y"},
	{"datatype ('a, 'b) e$ = L$ of <<'a¦'b>> | R$ of 'b * ('a, 'b) e$",
		"datatype <<('b, 'a)¦('a, 'b)>> e$ = L$ of 'b | R$ of 'a * ('b, 'a) e$",
		"case S.R$ (<v2>, S.L$ <v>) of S.R$ (y, S.L$ x) => <u> x + <u2> y | _ => 0"},
	{"<<exception E$ of <T>¦exception E$¦datatype e$ = E$ of <T>¦fun E$ (_ : <T>) = Div>>",
		"<<exception E$ of <T>¦exception E$¦val E$ : <T> -> exn>>", "(raise S.E$ <v>) handle S.E$ x => <u> x"},
	{"abstype a$ = H$ of <T> with val hide$ = H$ fun show$ (H$ x) = x end",
		"<<type¦eqtype>> a$ val hide$ : <T> -> a$ val show$ : a$ -> <T>", "<u> (S.show$ (S.hide$ <v>))"},
	{"datatype o$ = O$ of <T> val old$ = O$ <v> <<¦datatype o$ = O$ of <T2>>> fun new$ (O$ x) = x",
		"type o$ val old$ : o$ val new$ : o$ -> <<<T>¦<T2>>>", "<<<u>¦<u2>>> (S.new$ S.old$)"},
	{"fun f$ (r : {a : <T>, b : <T2>}) = <<#a r¦#b r¦#c r¦(fn {a, ...} => a) r>>",
		"val f$ : {b : <T2>, a : <T>} -> <T>", "<u> (S.f$ {a = <v>, b = <v2><<¦, c = 1>>})"},
	{"fun less$ (a : <<int¦string¦bool¦'a>>, b) = a < b", "val less$ : <<int * int¦string * string¦'a * 'a>> -> bool",
		`if S.less$ <<(1, 2)¦("a", "b")>> then 1 else 0`},
	{"structure N$ = struct type t = <T> val x = <v> end",
		"structure N$ : sig type t val x : t end<< where type t = <T>¦>>", "<u> S.N$.x"},
}

// settings are the ways to put a structure behind a signature. BODY and SIG stand for them, and USE for a use of S.
var settings = [][]string{
	{"structure S : SIG = BODY"},
	{"structure S :> SIG = BODY"},
	{"signature G$ = SIG", "structure S = (BODY : G$) :> G$"},
	{"functor F$ (X : SIG) = X", "structure S = F$ (BODY)"},
	{"functor F$ () :> SIG = BODY", "structure S = F$ ()"},
	{"functor F$ (S : SIG) = struct val n = USE end", "structure R$ = F$ (BODY)", "structure S : SIG = BODY"},
	{"structure O$ :> sig structure I : SIG end = struct structure I = BODY end", "structure S = struct open O$.I end"},
}

var (
	sampleHole = regexp.MustCompile(`<([Tvu])(2?)>`)
	choice     = regexp.MustCompile(`<<(.*?)>>`)
	structureS = regexp.MustCompile(`\bS\b`)
)

// faultyProgram returns the lines of a program with a few faults, or none. Its names end in the number.
func (g *generator) faultyProgram(number int) (lines []line) {
	g.faults = pick(g, []int{4, 10, 30})
	var decls, specs, uses []string
	for i := range 1 + g.IntN(2) {
		m, both := pick(g, members), []sample{pick(g, samples), pick(g, samples)}
		decls = append(decls, g.instance(m.decl, i, both))
		specs = append(specs, g.instance(m.spec, i, both))
		uses = append(uses, "("+g.instance(m.use, i, both)+")")
	}
	use := strings.Join(uses, " + ")
	parts := strings.NewReplacer("$", fmt.Sprint(number), "USE", use,
		"BODY", "struct "+strings.Join(decls, " ")+" end", "SIG", "sig "+strings.Join(specs, " ")+" end")
	add := func(text string, expression bool) {
		text = structureS.ReplaceAllString(parts.Replace(text), fmt.Sprint("S", number))
		lines = append(lines, line{number: number, text: text, expression: expression})
	}
	for _, text := range pick(g, settings) {
		add(text, false)
	}
	add("USE", true)
	add("SOME ("+g.expr("int", 2, nil)+" : int)", true)
	return lines
}

func (g *generator) instance(text string, number int, both []sample) string {
	text = sampleHole.ReplaceAllStringFunc(text, func(hole string) string {
		s := both[len(hole)-len("<T>")]
		if g.errs() && g.IntN(3) == 0 {
			s = pick(g, samples)
		}
		return map[byte]string{'T': s.typ, 'v': s.value, 'u': s.use}[hole[1]]
	})
	text = choice.ReplaceAllStringFunc(text, func(all string) string {
		options := strings.Split(all[2:len(all)-2], "¦")
		if g.errs() {
			return pick(g, options[1:])
		}
		return options[0]
	})
	return strings.ReplaceAll(text, "$", fmt.Sprint(number))
}
