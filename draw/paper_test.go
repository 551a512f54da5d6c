package draw_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/internal/nettest"
)

// paperNet has each kind of node and arc, and names full of markup.
func paperNet() *cpn.Net {
	net := nettest.Parse(`place A = 2
place B
transition T
transition U
transition S
  subpage Sub : In = B
A -> T: 2
T -> B
A -o U
B -x U
page Sub
colset N = int; var x: N;
port In
place Own: N = 1
transition V
  guard [x<2]
Own -> V: x
V -> Own: x+1
In <-> V`)
	top := net.Pages[0]
	top.Places[0].Name = ""
	top.Places[1].Name = "a_b $x$ 100% #1 {\\relax} ^~\n\n[\"q\"] 1`x -- <>|& é ą τ 東"
	top.Places[1].Shape.Style = cpn.Style{LineColor: "Navy", FillColor: "Red", Filled: true, Line: "Dashed", Bold: true}
	top.Transitions[1].Silent = true
	return net
}

func TestNetsForPapers(t *testing.T) {
	for format, judge := range map[draw.Format][]string{
		draw.LaTeX: {"pdflatex", "-halt-on-error", "-interaction=nonstopmode"},
		draw.DOT:   {"dot", "-Tsvg"},
	} {
		t.Run(string(format), func(t *testing.T) {
			var out bytes.Buffer
			if err := draw.Net(t.Context(), &out, paperNet(), draw.Options{Format: format}); err != nil {
				t.Fatal(err)
			}
			name := "paper." + string(format)
			goldie.New(t).Assert(t, name, out.Bytes())
			if _, err := exec.LookPath(judge[0]); err != nil {
				t.Skip(judge[0], " is not installed")
			}
			if format == draw.LaTeX && exec.Command("kpsewhich", "tikz.sty").Run() != nil {
				t.Skip("TikZ is not installed")
			}
			command := exec.Command(judge[0], append(judge[1:], name)...)
			command.Dir = t.TempDir()
			if err := os.WriteFile(filepath.Join(command.Dir, name), out.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
			if said, err := command.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, said)
			}
		})
	}
}

func TestTikZRefusesWhatTeXCannotMeasure(t *testing.T) {
	net := nettest.Parse("place A\nplace B")
	net.Pages[0].Places[0].Shape.Center = &cpn.Point{}
	net.Pages[0].Places[1].Shape.Center = &cpn.Point{X: 30_000}
	err := draw.Net(t.Context(), &bytes.Buffer{}, net, draw.Options{Format: draw.TikZ})
	if err == nil || !strings.Contains(err.Error(), "too much for TeX") {
		t.Errorf("got %v", err)
	}
}
