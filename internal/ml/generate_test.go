package ml_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

const generatorPrelude = `datatype tree = Leaf | One of int | Node of tree * int * tree exception Stop of int ` +
	`fun sum Leaf = 0 | sum (One n) = n | sum (Node (a, n, b)) = sum a + n + sum b fun twice f x = f (f x) val log = ref ([] : int list)`

// forms has the ways to write an expression of each type, those without parts first.
// <T> is an expression, <x:T> binds a new variable up to the next |, and <x> repeats the name.
var forms = map[string][]string{
	"int": {"0", "1", "2", "7", "~3", "1000", "40000",
		"<int> + <int>", "<int> - <int>", "<int> * <int>", "<int> div <int>", "<int> mod <int>", "~ <int>", "abs <int>",
		"Int.max (<int>, <int>)",
		"length <list>", "hd <list>", "sum <tree>", "#1 <pair>", "String.size <string>", "<func> <int>",
		"twice <func> <int>", "floor <real>",
		"#b {b = <int>, a = <bool>}", "List.nth (<list>, <int>)", "raise Stop <int>",
		"<int> handle Stop <n:int> => <int> | Div => <int>",
		"(log := <int> :: !log; <int>)", "foldl (fn (<a:int>, <b:int>) => <int>) 0 (!log)",
		"case <list> of <l:list> => foldr (fn (<a:int>, <b:int>) => <int>) 1 <l>",
		"let val r = ref <int> in while !r > 0 do r := !r div 2 - 1; !r + <int> end",
		"let fun go 0 <a:int> = <int> | go <n:int> <a> = go (<n> - 1) <int> in go 3 1 end",
		"let fun go (<a:int>, []) = <int> | go (<a>, <x:int> :: <r:list>) = go (<int>, <r>) + <x> in go (0, " +
			"[1, 2, 3]) end",
		"let fun even 0 = <int> | even n = odd (n - 1) and odd 0 = <int> | odd n = even (n - 1) in even " +
			"(<int> mod 5) end"},
	"bool": {"true", "false", "<int> < <int>", "<int> <= <int>", "<int> > <int>", "<int> >= <int>", "<int> = <int>",
		"<int> <> <int>", "<list> = <list>",
		"<tree> <> <tree>", "<pair> = <pair>", "<string> < <string>", "<string> = <string>", "<real> < <real>",
		"not <bool>", "<bool> = <bool>",
		"<bool> andalso <bool>", "<bool> orelse <bool>", "List.null <list>",
		"List.exists (fn <x:int> => <bool>) [1, 5]"},
	"list": {"([] : int list)", "[1, 2, 3]", "[<int>]", "[<int>, <int>]", "<int> :: <list>", "<list> ^^ <list>",
		"rev <list>", "tl <list>", "map <func> <list>",
		"List.take (<list>, <int>)", "List.tabulate (3, <func>)",
		"case <list> of <l:list> => List.filter (fn <x:int> => <bool>) <l>"},
	"string": {
		`""`, `"ab"`, `"b\n"`, "<string> ^ <string>", "Int.toString <int>", "Bool.toString <bool>",
		"implode (rev (explode <string>))",
	},
	"real": {"0.5", "3.0", "real <int>", "<real> + <real>", "<real> * <real>", "<real> / 4.0", "<real> - <real>"},
	"pair": {"(1, true)", "(<int>, <bool>)", "{2 = <bool>, 1 = <int>}"},
	"tree": {"Leaf", "One 4", "One <int>", "Node (<tree>, <int>, <tree>)"},
	"func": {"(abs : int -> int)", "fn <x:int> => <int>", "fn 0 => <int> | 1 => <int> | <x:int> => <int>",
		"<func> o <func>", "twice <func>",
		"let fun f <x:int> <y:int> = <int> in f 2 end"},
}

// anyType has the forms whose parts T have the type of the whole.
var anyType = []string{
	"if <bool> then <T> else <T>", "<T> handle _ => <T>",
	"case <int> of <x:int> => <T>", "case <func> of <f:func> => <T>",
	"case <string> of \"\" => <T> | <s:string> => <T>",
	"case <pair> of (0, _) => <T> | (_, true) => <T> | (<x:int>, _) => <T>",
	"case (<int>, <list>) of (1, []) => <T> | (_, [_, 2]) => <T> | (<x:int>, <l:list>) => <T>",
	"case <list> of [] => <T> | [_] => <T> | <l:list> as <x:int> :: _ => <T>",
	"case <tree> of Leaf => <T> | One 4 => <T> | Node (Leaf, _, _) => <T> | Node (<a:tree>, <n:int>, _) => <T>",
	"let val given = <pair> val (<x:int>, <b:bool>) = given in <T> end",
}

var hole = regexp.MustCompile(`<(\w+)(?::(\w+))?>`)

type variable struct{ name, of string }

// generator writes programs that end. Without faults they are well typed.
type generator struct {
	*rand.Rand
	names int
	// With faults, about one choice in so many ignores the type that is needed.
	faults int
}

func newGenerator(seed int) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
}

func (g *generator) errs() bool { return g.faults > 0 && g.IntN(g.faults) == 0 }

func pick[T any](g *generator, choices []T) T { return choices[g.IntN(len(choices))] }

func (g *generator) program() string {
	parts := []string{"log := []"}
	for _, of := range []string{"int", "bool", "list", "string", "tree"} {
		parts = append(parts, "SOME "+g.expr(of, 4, nil)+" handle _ => NONE")
	}
	return "(" + strings.Join(parts, ", ") + ", !log)"
}

func (g *generator) expr(of string, depth int, scope []variable) string {
	if g.errs() {
		of = pick(g, slices.Sorted(maps.Keys(forms)))
	}
	for _, i := range g.Perm(len(scope)) {
		if scope[i].of == of && g.IntN(depth+1) == 0 {
			return scope[i].name
		}
	}
	choices := forms[of]
	if depth > 0 && g.IntN(4) == 0 {
		choices = anyType
	}
	form := choices[g.IntN(len(choices))]
	for depth == 0 && hole.MatchString(form) {
		form = choices[g.IntN(len(choices))]
	}
	bound, rules := map[string]string{}, strings.Split(strings.ReplaceAll(form, "<T>", "<"+of+">"), "|")
	for i, rule := range rules {
		rules[i] = g.fill(rule, depth, scope, bound)
	}
	return "(" + strings.Join(rules, "|") + ")"
}

func (g *generator) fill(rule string, depth int, scope []variable, bound map[string]string) string {
	return hole.ReplaceAllStringFunc(rule, func(text string) string {
		parts := hole.FindStringSubmatch(text)
		if parts[2] != "" {
			g.names++
			bound[parts[1]] = fmt.Sprint("v", g.names)
			scope = append(scope[:len(scope):len(scope)], variable{bound[parts[1]], parts[2]})
		}
		if name, ok := bound[parts[1]]; ok {
			return name
		}
		return g.expr(parts[1], depth-1, scope)
	})
}
