package ml_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func TestAChildHidesButDoesNotChange(t *testing.T) {
	parent := declared(t, ml.Options{},
		"colset C = with a | b; var c : C; val n = 1 fun twice () = 2 * n; globref r = 1;")
	child := parent.Child(t.Context())
	runCasesIn(t, child, parseCases(`
		val n = "hidden" val extra = 3 infix 7 by fun x by y = x * y; colset C = int with 1..5; var c : C;
		(n, twice (), extra by 2, C.size (), a) ==> ("hidden",2,6,5,a)
		(inc r; !r) ==> 2`))
	runCasesIn(t, parent, parseCases(`
		(n, C.size (), let val by = 1 in by end, !r) ==> (1,2,1,1)
		extra ==> error not declared`))
	if set, _ := parent.ColorSet("C"); parent.Variable("c").ColorSet != set || len(parent.ColorSets()) != 1 {
		t.Error("the parent has the child's colour set or variable")
	}
}

func TestAHostAddsStructuresAndValues(t *testing.T) {
	env := ml.NewEnv(t.Context(), ml.Options{})
	nodes := ml.NewDatatype("Node", []ml.Alternative{{Name: "Top'T", Argument: ml.Int}, {Name: "Nowhere"}})
	var made []string
	env.DefineStructure("Net", ml.Structure{
		Datatypes: []ml.Datatype{nodes},
		Names:     slices.Values([]string{"x", "xx"}),
		Member: func(name string) (ml.Native, error) {
			if strings.Trim(name, "x") != "" {
				return ml.Native{}, errors.New("it has other letters")
			}
			made = append(made, name)
			return ml.Native{Type: nodes.Type, Value: nodes.Constructors[0].Apply(value.Int(int64(len(name))))}, nil
		},
	})
	pair, err := env.ParseType("'a -> 'a * Net.Node")
	if err != nil {
		t.Fatal(err)
	}
	env.Define("locate",
		ml.Native{Type: pair, Effects: value.IO, Value: value.Unary(func(_ *ml.Thread, v ml.Value) ml.Value {
			return value.Tuple(v, nodes.Constructors[1].Apply(value.Unit))
		})})
	runCasesIn(t, env, parseCases(`
		(Net.xxx, Net.xxx = Net.Top'T 3, locate 1, locate "a") ==> (Top'T 3,true,(1,Nowhere),("a",Nowhere))
		Net.y ==> error Net.y cannot be used: it has other letters
		let open Net in case xx of Top'T n => n | Nowhere => 0 end ==> 2
		Net.x + 1 ==> error type error
		fun indirect () = locate ()`))
	if want := []string{"xxx", "x", "xx"}; !slices.Equal(made, want) {
		t.Errorf("the members %v were made, want %v", made, want)
	}
	if got := check(t, env, "indirect ()").Effects(); got != value.IO {
		t.Errorf("got the effects %b", got)
	}
	if _, err := env.ParseType("Net.Arc list"); err == nil {
		t.Error("an undeclared type was accepted")
	}
}

func TestTablesAndBuffersBelongToTheirStore(t *testing.T) {
	env := ml.NewEnv(t.Context(), ml.Options{})
	runCasesIn(t, env, parseCases(`
		val table : int IntHashTable.hash_table = IntHashTable.mkTable (0, Empty)
		val bytes = Word8Array.array (2, 0w0)`))
	for range 2 {
		runCasesIn(t, env.Child(t.Context()), parseCases(`
			(IntHashTable.numItems table, IntHashTable.find table 1, Word8Array.sub (bytes, 1)) ==> (0,NONE,0wx0)
			(List.tabulate (99, fn i => IntHashTable.insert table (i, i)); IntHashTable.numItems table) ==> 99
			(Word8ArraySlice.modify (fn b => b + 0w1) (Word8ArraySlice.full bytes); Word8Array.sub (bytes, 1)) ==> 0wx1`))
	}
}
