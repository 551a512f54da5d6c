package webui_test

import (
	"fmt"
	"testing"

	"github.com/cpnx/cpnx/internal/browsertest"
	"github.com/cpnx/cpnx/internal/picture/sheet"
)

// The benchmarks take a page of 1,000 nodes and 1,000 arcs, with a token on every place.
const manyNodes = 1000

func BenchmarkDrawPage(b *testing.B) {
	net := chain(manyNodes)
	b.Run("picture", func(b *testing.B) {
		for b.Loop() {
			s, err := sheet.Of(b.Context(), net, 0, sheet.ToEdit)
			if err != nil {
				b.Fatal(err)
			}
			s.SVG("")
		}
	})
	b.Run("with a first marking", func(b *testing.B) {
		for b.Loop() {
			drawn(b, net, 0)
		}
	})
}

// BenchmarkShowPage gives the processor time of the browser's main thread: scripts, style, layout and paint.
func BenchmarkShowPage(b *testing.B) {
	browser := browsertest.Start(b)
	b.Run("fitted", func(b *testing.B) { timeChanges(b, browser, `canvas.camera.fit()`) })
	b.Run("with text", func(b *testing.B) { timeChanges(b, browser, `canvas.camera.set({ x: 0, y: 0, scale: 1 })`) })
}

func timeChanges(b *testing.B, browser *browsertest.Browser, aim string) {
	for _, change := range []struct{ name, script string }{
		{"whole", `canvas.show("none", '<svg viewBox="0 0 1 1">'); overlay.show([]);
			canvas.show("a", pictures[%[1]d]); overlay.show(markings[0])`},
		{"edit", `canvas.show("a", pictures[%[1]d]); overlay.show(markings[%[1]d])`},
		{"firing", `canvas.mark("enabled", ["t%[1]d"]); overlay.show(markings[%[1]d])`},
		{"pan", `canvas.camera.pan(%[1]d ? 9 : -9, 0)`},
		{"zoom", `canvas.camera.zoom(%[1]d ? 1.25 : 0.8)`},
	} {
		b.Run(change.name, func(b *testing.B) {
			p := open(b, browser, manyNodes, browsertest.Desktop)
			p.Busy(`canvas.show("a", pictures[1]); overlay.show(markings[1]); ` + aim)
			var seconds float64
			for i := 0; b.Loop(); i++ {
				seconds += p.Busy(fmt.Sprintf(change.script, i%2)).Seconds()
			}
			b.ReportMetric(seconds*1000/float64(b.N), "browser-ms/op")
		})
	}
}
