package pnml_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlgen"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/pnml"
)

var small = cpn.Limits{EvalSteps: 10_000, Instances: 100}

// requireWritable writes a net in each form that takes it, and reads each back.
func requireWritable(t *testing.T, net *cpn.Net) {
	options := pnml.Options{Limits: small}
	for name, write := range map[string]func(io.Writer) (cpn.Diagnostics, error){
		"pnml":    func(w io.Writer) (cpn.Diagnostics, error) { return pnml.Write(ctx, w, net, options) },
		"pnml-sn": func(w io.Writer) (cpn.Diagnostics, error) { return pnml.WriteSymmetric(ctx, w, net, options) },
		"pnml-pt": func(w io.Writer) (cpn.Diagnostics, error) { return pnml.WritePT(ctx, w, net, small) },
	} {
		var out bytes.Buffer
		diagnostics, err := write(&out)
		if err != nil {
			continue
		}
		back, _, err := pnml.Read(ctx, bytes.NewReader(out.Bytes()), small)
		if err != nil {
			t.Fatalf("%s cannot be read back: %v\n%s", name, err, &out)
		}
		if replaced := strings.Contains(strings.Join(codes(diagnostics), " "), "illegal-character"); name == "pnml" &&
			!replaced && describe(back) != describe(net) {
			t.Fatalf("got\n%s\nwant\n%s", describe(back), describe(net))
		}
	}
}

func FuzzRead(f *testing.F) {
	for name := range dialects {
		f.Add(dialect(f, name))
	}
	f.Add(highLevel(f, nettest.Parse(workshop)))
	f.Fuzz(func(t *testing.T, text string) {
		if net, _, err := pnml.Read(ctx, strings.NewReader(text), small); err == nil {
			requireWritable(t, net)
		}
	})
}

var termLeaves = []string{
	`<variable refvariable="vx"/>`, `<variable refvariable="vi"/>`, `<useroperator declaration="s1"/>`,
	`<useroperator declaration="low"/>`,
	`<all><usersort declaration="site"/></all>`, `<empty><usersort declaration="pair"/></empty>`, `<dotconstant/>`,
	`<numberconstant value="2"><positive/></numberconstant>`, `<numberconstant value="-1"><integer/></numberconstant>`,
	`<booleanconstant value="true"/>`, `<stringconstant value="a"/>`, `<emptylist><integer/></emptylist>`,
	`<finiteintrangeconstant value="1"><finiteintrange start="1" end="2"/></finiteintrangeconstant>`,
}

var termOperators = strings.Fields(
	`tuple and or not imply equality inequality lessthan successor ltp partitionelementof lt
	addition div lts stringconcatenation stringlength substring makelist listappend listconcatenation listlength memberatindex
	sublist numberof add subtract scalarproduct cardinality cardinalityof contains`)

// growTerm spells bytes as a well-formed term, which changes to the bytes of XML would seldom give.
func growTerm(choices *bytes.Reader) string {
	choice, err := choices.ReadByte()
	if err != nil || choice < 128 {
		return termLeaves[int(choice)%len(termLeaves)]
	}
	tag := termOperators[int(choice/4)%len(termOperators)]
	text := "<" + tag + ` refpartition="half" index="0" start="0" length="1">`
	if tag == "makelist" {
		text += "<integer/>"
	}
	for range choice % 4 {
		text += "<subterm>" + growTerm(choices) + "</subterm>"
	}
	return text + "</" + tag + ">"
}

// termFrom takes up to 16 choices from two numbers.
func termFrom(first, second uint64) string {
	choices := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, first), second)
	return growTerm(bytes.NewReader(choices))
}

// FuzzTerms checks that a term is refused or becomes ML that parses. It takes numbers, not bytes: that bounds a term,
// and the fuzzer spends no minute on shrinking each new input.
func FuzzTerms(f *testing.F) {
	parse := func(t testing.TB, text string) *etree.Element {
		doc := etree.NewDocument()
		if err := doc.ReadFromString(text); err != nil {
			t.Fatal(err)
		}
		return doc.Root()
	}
	declarations := parse(f, dialect(f, "symmetric")).FindElement("//declarations")
	f.Add(uint64(0x0007de), uint64(0), uint64(0x0100fe), uint64(0), uint8(0))
	f.Fuzz(func(t *testing.T, condition1, condition2, inscription1, inscription2 uint64, place uint8) {
		var reader term.Reader
		decls, _, err := reader.Declarations(declarations)
		if err := cmp.Or(err, reader.Resolve()); err != nil {
			t.Fatal(err)
		}
		condition, conditionErr := reader.Term(parse(t, termFrom(condition1, condition2)))
		inscription, inscriptionErr := reader.Term(parse(t, termFrom(inscription1, inscription2)))
		sorted := decls[int(place)%len(decls)]
		if conditionErr != nil || inscriptionErr != nil || sorted.Sort == nil {
			return
		}
		generator := mlgen.New()
		generator.Name(decls)
		rule := generator.Transition(condition, []mlgen.Arc{{Term: inscription, Place: sorted.Sort, Input: true}})
		if generator.Err() != nil {
			return
		}
		for _, text := range slices.Concat(rule.Arcs, rule.Before, rule.Guard, rule.After) {
			if _, err := syntax.ParseExpr(text); err != nil {
				t.Fatalf("%s: %v", text, err)
			}
		}
	})
}

// FuzzTermsInNet goes on to write the net in each form, which takes far longer.
func FuzzTermsInNet(f *testing.F) {
	const more = `<transition id="more"><condition><structure>%s</structure></condition></transition>
		<arc id="in" source="ring" target="more"><hlinscription><structure>%s</structure></hlinscription></arc></page>`
	before, after, _ := strings.Cut(dialect(f, "symmetric"), "</page>")
	f.Add(uint64(0x0007de), uint64(0), uint64(0x0100fe), uint64(0))
	f.Fuzz(func(t *testing.T, condition1, condition2, inscription1, inscription2 uint64) {
		condition, inscription := termFrom(condition1, condition2), termFrom(inscription1, inscription2)
		text := before + fmt.Sprintf(more, condition, inscription) + after
		if net, _, err := pnml.Read(ctx, strings.NewReader(text), small); err == nil {
			requireWritable(t, net)
		}
	})
}

func FuzzInscriptions(f *testing.F) {
	for _, expression := range expressions {
		parts := strings.Split(expression, "; ")
		f.Add(parts[0], strings.ReplaceAll(parts[1], "'", "`"))
	}
	f.Fuzz(func(t *testing.T, colorSet, inscription string) {
		net := netFor("I; 1; i l s p n u")
		page := net.Pages[0]
		page.Places[len(page.Places)-1].ColorSet.Text, page.Arcs[0].Inscription.Text = colorSet, inscription
		requireWritable(t, net)
	})
}
