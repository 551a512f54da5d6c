package cpnxml_test

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/internal/xmlio"
)

func TestUnchangedFileKeepsEveryElement(t *testing.T) {
	file := load("testdata/quirks.cpn")
	written := write(t, read(t, file))
	if got, want := outline(written), outline(file); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	equal(t, "comment kept", strings.Contains(written, "<!-- drawn last -->"), true)
}

func TestFileInTheEditorsLayoutKeepsEveryByte(t *testing.T) {
	file := load("../examples/workshop.cpn")
	for name, file := range map[string]string{
		"as it is":    file,
		"CRLF":        strings.ReplaceAll(file, "\n", "\r\n"),
		"Latin-1":     strings.Replace(file, ">Sawn<", ">Sci\xe9 &apos;&lt;&amp;\n\x81<", 1),
		"blank name":  strings.Replace(file, ">Sawn<", "><", 1),
		"padded text": strings.Replace(file, "var w : WORKER;", "\nvar w:WORKER; ", 1),
	} {
		equal(t, name, write(t, read(t, file)) == file, true)
	}
}

func TestEditsOutrankKeptXML(t *testing.T) {
	for name, edit := range map[string]func(*cpn.Net, *cpn.Page){
		"name":               func(_ *cpn.Net, p *cpn.Page) { p.Places[0].Name = "Bar" },
		"respelled position": func(_ *cpn.Net, p *cpn.Page) { p.Places[0].Shape.Center.X = 7 },
		"respelled colour":   func(_ *cpn.Net, p *cpn.Page) { p.Places[0].Shape.Style = cpn.Style{} },
		"missing size": func(_ *cpn.Net, p *cpn.Page) {
			p.Places[0].Shape.Width, p.Places[0].Shape.Height = 9, 8
		},
		"placeholder":         func(_ *cpn.Net, p *cpn.Page) { p.Transitions[0].Guard.Text = "[n > 1]" },
		"missing inscription": func(_ *cpn.Net, p *cpn.Page) { p.Places[1].InitialMarking.Text = "2" },
		"orientation":         func(_ *cpn.Net, p *cpn.Page) { p.Arcs[0].Kind = cpn.Output },
		"bends out of order":  func(_ *cpn.Net, p *cpn.Page) { p.Arcs[0].Bends[0].X = 15 },
		"fewer bends":         func(_ *cpn.Net, p *cpn.Page) { p.Arcs[0].Bends = p.Arcs[0].Bends[:1] },
		"more bends": func(_ *cpn.Net, p *cpn.Page) {
			p.Arcs[0].Bends = append(p.Arcs[0].Bends, cpn.Point{X: 3})
		},
		"port": func(_ *cpn.Net, p *cpn.Page) {
			p.Places[0].Port, p.Places[1].Port = cpn.PortIn, cpn.NoPort
		},
		"substitution": func(_ *cpn.Net, p *cpn.Page) {
			p.Transitions[0].Substitution = &cpn.Substitution{Subpage: "id10"}
		},
		"removed arc":  func(_ *cpn.Net, p *cpn.Page) { p.Arcs = p.Arcs[1:] },
		"order":        func(_ *cpn.Net, p *cpn.Page) { slices.Reverse(p.Places) },
		"kind of note": func(_ *cpn.Net, p *cpn.Page) { p.Notes[0].Kind = cpn.EllipseNote },
		"real time":    func(n *cpn.Net, _ *cpn.Page) { n.RealTime = false },
		"colour set":   func(n *cpn.Net, _ *cpn.Page) { n.Declarations[0].Children[0].Text = "colset N = int;" },
		"unknown colour set": func(n *cpn.Net, _ *cpn.Page) {
			d := n.Declarations[0].Children[3]
			d.Kind, d.Text = cpn.ColorSet, "colset H = unit;"
		},
	} {
		net := read(t, load("testdata/quirks.cpn"))
		edit(net, net.Pages[0])
		written := write(t, net)
		equal(t, name, describe(read(t, written)), describe(net))
		equal(t, name+" keeps the monitor and the sticker",
			strings.Contains(written, `name="Count"`) && strings.Contains(written, "<x:sticker>mine"), true)
	}
}

// describe prints a net without its kept XML, and without the positions of labels, which a writer may add.
func describe(net *cpn.Net) string {
	var b strings.Builder
	var print func(v reflect.Value)
	print = func(v reflect.Value) {
		switch x := v.Interface().(type) {
		case cpn.Kept:
		case cpn.Label:
			b.WriteString(x.Text + ";")
		default:
			switch v.Kind() {
			case reflect.Pointer:
				if !v.IsNil() {
					print(v.Elem())
				}
			case reflect.Slice:
				for i := range v.Len() {
					print(v.Index(i))
				}
			case reflect.Struct:
				for i := range v.NumField() {
					print(v.Field(i))
				}
			default:
				fmt.Fprint(&b, x, ";")
			}
		}
	}
	print(reflect.ValueOf(net))
	return b.String()
}

func TestEveryFormOfDeclarationIsStructured(t *testing.T) {
	texts := []string{
		"colset UNIT = unit;", "colset E = unit with e;", "colset B = bool with (no, yes);",
		"colset N = int with (1 + 2) * 3..4 * (5 + 6) timed;", "colset G = intinf;", "colset R = real with 0.5..~1.5;",
		"colset T = time;",
		`colset S = string with "a".."z" and 1..3;`, "colset C = with red | green;",
		"colset X = index x with 1..f (2);",
		"colset P = product N * B declare ms;", "colset Q = record a : N * b : B;", "colset U = union none + some : N;",
		"colset L = list N with 0..2;", "colset A = N timed;", "colset V = subset N by (fn n => n > 9);",
		"colset W = subset N with [9, 10];",
		"var m, n : N;", "globref g = (1, 2);", `use "a" ^ ".sml";`,
	}
	written := write(t, &cpn.Net{
		Declarations: []*cpn.Declaration{{Kind: cpn.Unparsed, Text: strings.Join(texts, "\n")}},
	})
	var got []string
	for d := range read(t, regexp.MustCompile(`<layout>.*</layout>`).ReplaceAllString(written, "")).AllDeclarations() {
		got = append(got, d.Text)
	}
	equal(t, "declarations", strings.Join(got, "\n"), strings.Join(texts, "\n"))
}

func foreignNet() *cpn.Net {
	keptXML := etree.NewElement("tool")
	keptXML.CreateAttr("note", "*) \"<\n")
	keptXML.SetText("東")
	kept := cpn.Kept{{Format: "other", XML: keptXML}}
	return &cpn.Net{ID: "net", Name: "Demo", Kept: kept,
		Declarations: []*cpn.Declaration{{ID: "d", Kind: cpn.ML, Text: "val a = 1;", Kept: kept}},
		Pages: []*cpn.Page{
			{
				ID: "top", Name: "Top",
				Places: []*cpn.Place{
					{ID: "P1", Name: "Send (a)", InitialMarking: cpn.Label{Text: "2"}, Kept: kept},
					{ID: "P2", Name: "Send (b)"}, {ID: "ID1", Name: "1st"},
				},
				Transitions: []*cpn.Transition{
					{ID: "t"},
					{
						ID: "s", Name: "Sub", Substitution: &cpn.Substitution{
							Subpage: "sub", Ports: []cpn.PortAssignment{{Port: "port", Socket: "P2"}},
						},
					},
				},
				Arcs: []*cpn.Arc{
					{ID: "a", Kind: cpn.Input, Place: "P1", Transition: "t"},
					{ID: "b", Kind: cpn.Inhibitor, Place: "P2", Transition: "t", Inscription: cpn.Label{Text: "1"}},
					{ID: "c", Kind: cpn.Input, Place: "P2", Transition: "s"},
				},
			},
			{ID: "sub", Name: "Top", Places: []*cpn.Place{{ID: "port", Name: "Zürich \n東", Port: cpn.PortIn}}},
		},
	}
}

func TestForeignNetIsMadePortable(t *testing.T) {
	net := foreignNet()
	written := write(t, net)
	equal(t, "the caller's net", describe(net), describe(foreignNet()))
	for _, id := range regexp.MustCompile(`\b(id|idref|subpage|page|trans|instance)="([^"]*)"`).FindAllStringSubmatch(
		written, -1) {
		equal(t, id[0]+" is safe", regexp.MustCompile(`^ID\d+$`).MatchString(id[2]), true)
	}
	back := read(t, written)
	top := back.Pages[0]
	equal(t, "names", fmt.Sprintln(top.Places[0].Name, top.Places[1].Name, top.Places[2].Name, top.Transitions[0].Name,
		back.Pages[1].Name, back.Pages[1].Places[0].Name),
		"Send (a) Send_b P1st t Top_2 Zürich\n東\n")
	equal(t, "shorthands", top.Places[0].InitialMarking.Text+" "+top.Arcs[0].Inscription.Text+" "+
		top.Arcs[1].Inscription.Text, "2`() 1`() ")
	equal(t, "socket", top.Transitions[1].Substitution.Ports[0].Socket, top.Places[1].ID)
	equal(t, "subpage instance", back.Instances[0].Children[0].Transition, top.Transitions[1].ID)
	equal(t, "open sheet", strings.Contains(written, `instance="`+back.Instances[0].ID+`"`), true)
	equal(t, "laid out", *top.Places[0].Shape.Center != *top.Places[1].Shape.Center, true)
	equal(t, "errors", codes(must(cpnxml.Portable(t.Context(), back, cpnxml.Options{})), cpn.Error), "")
	equal(t, "written again", slices.Equal(outline(write(t, back))[:20], outline(written)[:20]), true)
}

func TestDataBlockSurvivesTheEditor(t *testing.T) {
	// The editor adds a layout to the comment; the user renames a place.
	doc := must(xmlio.Parse([]byte(write(t, foreignNet())), cpn.Limits{}))
	comment := doc.FindElement("//block/ml")
	comment.CreateElement("layout").SetText(comment.Text())
	doc.FindElement("//place[text='P1st']/text").SetText("First")
	saved := etree.NewDocumentWithRoot(doc.Root())

	net := read(t, must(saved.WriteToString()))
	for range 2 {
		places := net.Pages[0].Places
		equal(t, "net", net.ID+" "+net.Name, "net Demo")
		equal(t, "declarations", fmt.Sprint(len(net.Declarations), net.Declarations[1].ID), "2d")
		equal(t, "original", *places[1].Original.ID+" "+*places[1].Original.Name, "P2 Send (b)")
		equal(t, "original of a renamed place", places[2].Original, cpn.Original{})
		for _, kept := range []cpn.Kept{net.Kept, net.Declarations[1].Kept, places[0].Kept} {
			equal(t, "kept XML", kept.Of("other").SelectAttrValue("note", "")+kept.Of("other").Text(), "*) \"<\n東")
		}
		net = read(t, write(t, net))
	}
}

func TestDamagedDataBlockIsAWarning(t *testing.T) {
	damaged := strings.Replace(write(t, foreignNet()), "(*\n", "(*\nAAAA", 1)
	_, diagnostics, err := cpnxml.Read(t.Context(), strings.NewReader(damaged), cpn.Limits{})
	equal(t, "error", err, nil)
	equal(t, "warnings", codes(diagnostics, cpn.Warning), "damaged-data")
}

func TestAddedPageGetsAnInstance(t *testing.T) {
	net := read(t, load("../examples/workshop.cpn"))
	net.Pages = append(net.Pages, &cpn.Page{ID: "new", Name: "Station"})
	back := read(t, write(t, net))
	equal(t, "stored instance", back.Instances[0].ID, net.Instances[0].ID)
	equal(t, "new instance", back.Instances[1].Page, back.Pages[2].ID)
	equal(t, "names", back.Pages[1].Name+" "+back.Pages[2].Name, "Station Station_2")
}

func TestWriteWarns(t *testing.T) {
	net := foreignNet()
	net.Pages[0].Places[0].Name = "bell\a"
	net.Declarations[0] = &cpn.Declaration{Kind: cpn.ColorSet, Text: "colset = ;"}
	equal(t, "warnings", codes(must(cpnxml.Write(t.Context(), io.Discard, net, cpn.Limits{})), cpn.Warning),
		"illegal-character unparsed-declaration")
}

func TestWriteLimitsInstances(t *testing.T) {
	net := &cpn.Net{}
	for i := range 60 {
		next := &cpn.Substitution{Subpage: fmt.Sprint("p", i+1)}
		net.Pages = append(net.Pages, &cpn.Page{ID: fmt.Sprint("p", i), Transitions: []*cpn.Transition{
			{ID: fmt.Sprint("a", i), Substitution: next}, {ID: fmt.Sprint("b", i), Substitution: next},
		}})
	}
	_, err := cpnxml.Write(t.Context(), io.Discard, net, cpn.Limits{Instances: 1000})
	_, isLimit := errors.AsType[*cpn.LimitError](err)
	equal(t, fmt.Sprint(err), isLimit, true)
}

// BenchmarkFile sets reading and writing beside etree's own, on a ring of 2,000 places and transitions.
func BenchmarkFile(b *testing.B) {
	const size = 2000
	page := &cpn.Page{ID: "page"}
	for i := range size {
		p, t := fmt.Sprint("ID", 10+i), fmt.Sprint("ID", 10+size+i)
		page.Places, page.Transitions = append(page.Places, &cpn.Place{ID: p}), append(page.Transitions,
			&cpn.Transition{ID: t})
		page.Arcs = append(page.Arcs, &cpn.Arc{Kind: cpn.Input, Place: p, Transition: t},
			&cpn.Arc{Kind: cpn.Output, Place: fmt.Sprint("ID", 10+(i+1)%size), Transition: t})
	}
	file := write(b, &cpn.Net{Pages: []*cpn.Page{page}})
	net, doc := read(b, file), must(xmlio.Parse([]byte(file), cpn.Limits{}))
	for _, work := range []struct {
		name string
		do   func()
	}{
		{"read", func() { read(b, file) }},
		{"read-etree", func() { must(xmlio.Parse([]byte(file), cpn.Limits{})) }},
		{"write", func() { must(cpnxml.Write(b.Context(), io.Discard, net, cpn.Limits{})) }},
		{"write-etree", func() { must(doc.WriteTo(io.Discard)) }},
	} {
		b.Run(work.name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				work.do()
			}
		})
	}
}

func TestNewCommentsAndFusionPlacesSuitCPNTools(t *testing.T) {
	net := &cpn.Net{
		Declarations: []*cpn.Declaration{{Kind: cpn.ML, Text: "(* why *)"}},
		Fusions:      []*cpn.Fusion{{ID: "f", Name: "F", Places: []string{"p"}}},
		Pages: []*cpn.Page{{
			ID: "g", Name: "Top",
			Places:      []*cpn.Place{{ID: "p", Name: "P", InitialMarking: cpn.Label{Text: "2"}}},
			Transitions: []*cpn.Transition{{ID: "t", Name: "T"}},
			Arcs:        []*cpn.Arc{{ID: "a", Kind: cpn.Input, Place: "p", Transition: "t"}},
		}},
	}
	back := read(t, write(t, net))
	equal(t, "findings", fmt.Sprint(portable(t, back)), "[]")
	equal(t, "colour set", back.Pages[0].Places[0].ColorSet.Text, "FUSED_UNIT")
	equal(t, "state space", counts(t, back), "3 2")
}
