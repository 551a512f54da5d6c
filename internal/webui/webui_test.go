package webui_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/browsertest"
	"github.com/cpnx/cpnx/internal/picture/sheet"
	"github.com/cpnx/cpnx/internal/webui"
)

// chain returns a net of so many nodes, in rows of 32, with each transition between two places.
func chain(nodes int) *cpn.Net {
	page := &cpn.Page{ID: "page"}
	for i := range nodes / 2 {
		x, y := float64(i%16*320), float64(-i/16*120)
		shape := func(dx float64) cpn.Shape {
			return cpn.Shape{Center: &cpn.Point{X: x + dx, Y: y}, Width: 60, Height: 40}
		}
		label := func(text string, dx, dy float64) cpn.Label {
			return cpn.Label{Text: text, Center: &cpn.Point{X: x + dx, Y: y + dy}}
		}
		p, t := fmt.Sprint("p", i), fmt.Sprint("t", i)
		page.Places = append(page.Places, &cpn.Place{ID: p, Name: p, Shape: shape(0), ColorSet: label("INT", 30, -30)})
		page.Transitions = append(page.Transitions, &cpn.Transition{ID: t, Name: t, Shape: shape(160)})
		page.Arcs = append(page.Arcs,
			&cpn.Arc{ID: "in" + t, Kind: cpn.Input, Place: p, Transition: t, Inscription: label("n", 80, 14)},
			&cpn.Arc{
				ID: "out" + t, Kind: cpn.Output, Place: fmt.Sprint("p", min(i+1, nodes/2-1)), Transition: t,
				Inscription: label("n+1", 240, 14),
			})
	}
	return &cpn.Net{Pages: []*cpn.Page{page}}
}

// drawn returns a net's picture, and a marking in which the first place differs with the variant.
func drawn(t testing.TB, net *cpn.Net, variant int) (string, []sheet.Tokens) {
	s, err := sheet.Of(t.Context(), net, 0, sheet.ToEdit)
	if err != nil {
		t.Fatal(err)
	}
	picture := s.SVG("")
	marking, err := s.Marking(t.Context(), func(place int) sheet.Content {
		return sheet.Content{Count: 1, Lines: []string{fmt.Sprint("1`", max(place*2, variant))}}
	})
	if err != nil {
		t.Fatal(err)
	}
	return picture, marking
}

// open serves testdata/page.js under a strict policy, with a net before and after its first place has moved.
func open(t testing.TB, b *browsertest.Browser, nodes int, screen browsertest.Screen) *browsertest.Page {
	var data struct {
		Pictures [2]string         `json:"pictures"`
		Markings [2][]sheet.Tokens `json:"markings"`
	}
	net := chain(nodes)
	data.Pictures[0], data.Markings[0] = drawn(t, net, 0)
	net.Pages[0].Places[0].Shape.Center.Y += 20
	data.Pictures[1], data.Markings[1] = drawn(t, net, 1)

	mux := http.NewServeMux()
	mux.Handle("/webui/", http.StripPrefix("/webui", http.FileServer(http.Dir("assets"))))
	mux.Handle("/page.js", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/data", func(w http.ResponseWriter, _ *http.Request) { json.NewEncoder(w).Encode(data) })
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'")
		io.WriteString(w, `<!DOCTYPE html><meta name="viewport" content="width=device-width">
			<link rel="stylesheet" href="/webui/style.css"><script type="module" src="page.js"></script>`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	p := b.Open(t, server.URL, screen)
	p.Wait("window.overlay")
	return p
}

func wantList(t *testing.T, p *browsertest.Page, expression string, want ...string) {
	t.Helper()
	if got := browsertest.Eval[[]string](p, expression); !slices.Equal(got, want) {
		t.Errorf("%s\ngot  %q\nwant %q", expression, got, want)
	}
}

func TestCanvas(t *testing.T) {
	b := browsertest.Start(t)
	t.Run("replaces only what has changed", func(t *testing.T) {
		p := open(t, b, 6, browsertest.Desktop)
		const groups = `[...canvas.picture.element.children]`
		before := browsertest.Eval[string](p, `canvas.show("a", pictures[0]);
			canvas.mark("error", [{ id: "p0", part: "colour set" }, { id: "t1", part: "guard" }]);
			canvas.mark("selected", ["int0"]);
			canvas.camera.pan(50, 0);
			window.old = new Set(`+groups+`);
			JSON.stringify(canvas.camera.view, ["x", "y", "scale"])`)
		wantList(t, p, `canvas.show("a", pictures[1]);
			`+groups+`.filter(g => !old.has(g)).map(g => g.getAttribute("class"))`,
			"arc selected", "place", "heads selected")
		wantList(t, p, `[JSON.stringify(canvas.camera.view, ["x", "y", "scale"])]`, before)
		wantList(t, p, `[...document.querySelectorAll(".error")].map(g => g.textContent)`, "t1", "INT")
		order := browsertest.Eval[[]string](p, `pictures[1].match(/(?<=data-id=")\w+/g)`)
		wantList(t, p, groups+`.map(g => g.dataset.id)`, order...)
	})
	for name, screen := range map[string]browsertest.Screen{"mouse": browsertest.Desktop, "finger": browsertest.Phone} {
		t.Run("tells its tool of a "+name, func(t *testing.T) {
			p := open(t, b, 4, screen)
			onScreen := func(x, y int) browsertest.Point {
				return browsertest.Eval[browsertest.Point](p, fmt.Sprintf("canvas.toScreen({ x: %d, y: %d })", x, y))
			}
			browsertest.Eval[bool](p, `canvas.show("a", pictures[0]); true`)
			p.Click(".inscription >> INT")
			p.ClickAt(onScreen(60, -2))
			p.DoubleClick(".transition")
			p.Drag(onScreen(0, 0), onScreen(100, 60))
			p.Click(".place")
			wantList(t, p, "told", "click inscription p0 colour set",
				"click arc int0", "click transition t0", "double t0", "drop 100,60", "cancel", "click place p0")

			from := onScreen(160, 0)
			p.Drag(from, browsertest.Point{X: from.X, Y: from.Y + 50})
			if to := onScreen(160, 0); int(to.Y-from.Y+0.5) != 50 {
				t.Errorf("a drag that the tool does not take moves the picture from %v to %v", from, to)
			}
		})
	}
	t.Run("leaves out text only where it is crowded and too small", func(t *testing.T) {
		p := open(t, b, 6, browsertest.Desktop)
		browsertest.Eval[bool](p, `canvas.show("a", pictures[0]); canvas.camera.set({ x: 0, y: 0, scale: 0.1 }); true`)
		p.WantCount(".place > text", 3)

		p = open(t, b, manyNodes, browsertest.Phone)
		browsertest.Eval[bool](p, `canvas.show("a", pictures[0]);
			canvas.mark("error", [{ id: "p7", part: "colour set" }]); true`)
		p.WantCount(".place > ellipse", manyNodes/2)
		p.WantCount(".picture text", 1)
		browsertest.Eval[bool](p, `canvas.reveal("p499"); true`)
		p.WantVisible(".place > text >> p499")
		p.WantVisible(".inscription[data-id=p499] > text")
	})
	t.Run("fits the tokens in too", func(t *testing.T) {
		p := open(t, b, 4, browsertest.Phone)
		browsertest.Eval[bool](p, `canvas.show("a", pictures[0]);
			overlay.show(markings[0].map(tokens => ({ ...tokens, text: "wide ".repeat(40) }))); true`)
		p.WantVisible(".marking[data-id=p0] .tokens")
		p.WantVisible(".marking[data-id=p1] .tokens")
	})
	t.Run("asks in a dialog", func(t *testing.T) {
		p := open(t, b, 2, browsertest.Desktop)
		const ask = `dialog("Save?", "It has changed.", ["Save", "Discard"]).then(choice => told.push(choice)); true`
		for i, answer := range []func(){
			func() { p.Press("Enter") }, func() { p.Click("button >> Discard") }, func() { p.Press("Escape") },
		} {
			browsertest.Eval[bool](p, ask)
			answer()
			p.Wait(fmt.Sprint("told.length > ", i))
		}
		wantList(t, p, "told", "Save", "Discard", "")
	})
}

func TestBundleHoldsWhatIsImportedAndNoMore(t *testing.T) {
	const circle = "import { b } from \"../main.js\";\n"
	own := fstest.MapFS{
		"main.js":    {Data: []byte("import { a } from \"./sub/a.js\";\r\n")},
		"sub/a.js":   {Data: []byte("import {\n  Layer,\n} from \"/webui/layer.js\";\n" + circle)},
		"broken.js":  {Data: []byte("import { a } from \"./gone.js\";\n")},
		"main.css":   {Data: []byte(`@import "sub/a.css"; b {}`)},
		"sub/a.css":  {Data: []byte("a {}")},
		"broken.css": {Data: []byte(`@import "gone.css";`)},
	}
	inlined, err := webui.Bundle(own, "main.css", "main.js")
	var importMap struct{ Imports map[string]string }
	if err != nil || json.Unmarshal([]byte(inlined.ImportMap), &importMap) != nil {
		t.Fatal(err, inlined.ImportMap)
	}
	want := []string{"page/main.js", "page/sub/a.js", "webui/dom.js", "webui/layer.js"}
	if got := slices.Sorted(maps.Keys(importMap.Imports)); !slices.Equal(got, want) || inlined.Style != "a {} b {}" {
		t.Errorf("got %v and %q", got, inlined.Style)
	}
	for _, files := range [][2]string{{"main.css", "broken.js"}, {"broken.css", "main.js"}} {
		_, err := webui.Bundle(own, files[0], files[1])
		if err == nil || !strings.Contains(err.Error(), "page/broken") {
			t.Errorf("%v give %v", files, err)
		}
	}
}
