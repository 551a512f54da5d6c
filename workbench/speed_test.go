package workbench_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/internal/browsertest"
)

// rings returns a .cpn file with 1,000 nodes: 25 rings of 20 places, every other of which has a token.
func rings(b *testing.B, pages int) string {
	const count, length = 25, 20
	var text, file strings.Builder
	text.WriteString("cpnx-net 1\ncolset INT = int;\nvar n : INT;\n")
	for ring := range count {
		if ring%(count/pages) == 0 {
			fmt.Fprintf(&text, "page Rings%d\n", ring)
		}
		for i := range length {
			fmt.Fprintf(&text, "place P%d_%d : INT = %d`%d\n", ring, i, 1-i%2, i)
			fmt.Fprintf(&text, "transition T%[1]d_%[2]d\n  P%[1]d_%[2]d -> T%[1]d_%[2]d -> P%[1]d_%[3]d : n\n",
				ring, i, (i+1)%length)
		}
	}
	source, err := cpnx.Read(b.Context(), strings.NewReader(text.String()), cpnx.Options{})
	if err == nil {
		_, err = source.Convert(b.Context(), &file, cpnx.ToCPN)
	}
	if err != nil {
		b.Fatal(err)
	}
	return file.String()
}

// painted is a function that resolves, after the frame in which a condition first holds, to the time since the page
// was asked for.
const painted = `(holds => new Promise(done => {
	const look = () => holds() ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look);
	requestAnimationFrame(look);
}))`

// BenchmarkThousandNodes times what a user waits for in Chromium, up to the frame that shows it.
func BenchmarkThousandNodes(b *testing.B) {
	browser := browsertest.Start(b)
	browser.Open(b, serve(b, "", "").URL(), browsertest.Desktop).Text(".start") // so that it has finished starting
	for _, pages := range []int{25, 1} {
		b.Run(fmt.Sprint("pages=", pages), func(b *testing.B) { timeRings(b, browser, pages) })
	}
}

func timeRings(b *testing.B, browser *browsertest.Browser, pages int) {
	net := rings(b, pages)
	b.Run("first page", func(b *testing.B) {
		var opening time.Duration
		var loading float64
		for b.Loop() {
			start := time.Now()
			w := serve(b, "rings.cpn", net)
			opening += time.Since(start)
			p := browser.Open(b, w.URL(), browsertest.Desktop)
			loading += browsertest.Eval[float64](p, painted+`(() => document.querySelector(".picture .place"))`)
			p.WantCount(".picture :is(.place, .transition)", 1000/pages)
			p.Close()
			w.end()
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric((float64(opening.Milliseconds())+loading)/float64(b.N), "ms/page")
	})
	b.Run("firing", func(b *testing.B) {
		p := browser.Open(b, serve(b, "rings.cpn", net).URL(), browsertest.Desktop)
		p.WantCount(".marking", 250/pages)
		var waiting float64
		for b.Loop() {
			waiting += browsertest.Eval[float64](p, `(async () => {
				const tokens = document.querySelector(".markings"), before = tokens.innerHTML;
				const list = document.querySelector('.list[aria-label^=Enabled]');
				const single = [...list.querySelectorAll(".row")].find(row => !row.querySelector(".aside"));
				const click = new MouseEvent("click", { bubbles: true, clientY: single.getBoundingClientRect().y + 5 });
				const start = performance.now();
				single.dispatchEvent(click);
				return await `+painted+`(() => tokens.innerHTML !== before) - start;
			})()`)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(waiting/float64(b.N), "ms/firing")
	})
	b.Run("edit", func(b *testing.B) {
		p := browser.Open(b, serve(b, "rings.cpn", net).URL(), browsertest.Desktop)
		p.WantCount(".marking", 250/pages)
		p.Click(".modes button >> Edit")
		p.Wait(`document.querySelector(".inspector h3")`)
		p.Click(".picture .place")
		var waiting float64
		for b.Loop() {
			time.Sleep(time.Second / 2) // the check that follows an edit is not waited for
			waiting += browsertest.Eval[float64](p, `(async () => {
				const place = () => document.querySelector(".picture .place").innerHTML, before = place();
				const start = performance.now();
				document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp", bubbles: true }));
				return await `+painted+`(() => place() !== before) - start;
			})()`)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(waiting/float64(b.N), "ms/edit")
	})
}
