package browsertest

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Eval returns the value of an expression, or of the promise that it gives.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	value, err := evaluate[T](p, expression)
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func evaluate[T any](p *Page, expression string) (T, error) {
	type outcome struct {
		Result           struct{ Value T }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	o, err := call[outcome](p.browser, p.session, "Runtime.evaluate",
		object{"expression": expression, "returnByValue": true, "awaitPromise": true})
	if o.ExceptionDetails != nil {
		err = errors.New(o.ExceptionDetails.Exception.Description)
	}
	return o.Result.Value, err
}

// Wait waits until an expression is true.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	p.until(expression, `(`+expression+`) ? "" : "it is false"`)
}

// until waits for an expression to give no complaint.
func (p *Page) until(what, complaint string) {
	p.t.Helper()
	for start := time.Now(); ; time.Sleep(10*time.Millisecond + time.Since(start)/10) {
		text, err := evaluate[string](p, complaint)
		if text == "" && err == nil {
			return
		}
		if time.Since(start) > patience/3 {
			p.Screenshot("failed")
			if err != nil {
				text = err.Error()
			}
			p.t.Fatalf("%s: %.900s", what, text)
		}
	}
}

// settle waits until the page is drawn.
func (p *Page) settle() {
	p.t.Helper()
	Eval[bool](p, `new Promise(done => requestAnimationFrame(() => setTimeout(() => done(true))))`)
}

func quote(text string) string {
	data, _ := json.Marshal(text) // it takes any string
	return string(data)
}

// all is an expression for the displayed elements that match a selector: CSS, then perhaps " >> " and a text that the
// element, or its aria-label, must hold.
func all(selector string) string {
	css, text, _ := strings.Cut(selector, " >> ")
	return fmt.Sprintf(`[...document.querySelectorAll(%s)].filter(e => e.checkVisibility() &&
		(e.textContent.includes(%[2]s) || e.ariaLabel?.includes(%[2]s)))`, quote(css), quote(text))
}

// first waits for an element, and returns an expression for it.
func (p *Page) first(selector string) string {
	p.t.Helper()
	p.until(selector, all(selector)+`.length > 0 ? "" : "there is none"`)
	return all(selector) + "[0]"
}

// Text returns that of the first element that matches.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return Eval[string](p, p.first(selector)+".textContent")
}

// WantText waits until an element that matches holds a text.
func (p *Page) WantText(selector, text string) {
	p.t.Helper()
	p.until(fmt.Sprintf("%s should hold %q", selector, text), fmt.Sprintf(
		`(texts => texts.some(t => t.includes(%s)) ? "" : "got " + JSON.stringify(texts))(%s.map(e => e.textContent))`,
		quote(text), all(selector)))
}

// WantCount waits until so many displayed elements match.
func (p *Page) WantCount(selector string, count int) {
	p.t.Helper()
	p.until(fmt.Sprintf("%s should match %d", selector, count),
		fmt.Sprintf(`(n => n === %d ? "" : "got " + n)(%s.length)`, count, all(selector)))
}

// WantVisible waits until the first element that matches lies wholly on the screen, and within all that clips it.
func (p *Page) WantVisible(selector string) {
	p.t.Helper()
	p.until(selector+" should be visible", `new Promise(done => {
		const observer = new IntersectionObserver(([{ intersectionRatio }]) => {
			observer.disconnect();
			done(intersectionRatio > 0.97 ? "" : "the share in sight is " + intersectionRatio);
		});
		observer.observe(`+p.first(selector)+`);
	})`)
}

// Point is a position on the screen.
type Point struct{ X, Y float64 }

// Middle returns that of the first element that matches, which it scrolls into sight unless it is part of a picture.
func (p *Page) Middle(selector string) Point {
	p.t.Helper()
	p.first(selector)
	p.settle()
	return Eval[Point](p, `(e => {
		if (e instanceof HTMLElement) e.scrollIntoView({ block: "nearest", inline: "nearest" });
		const { x, y, width, height } = e.getBoundingClientRect();
		return { X: x + width / 2, Y: y + height / 2 };
	})(`+p.first(selector)+`)`)
}

// Busy runs a script, and returns the processor time that the page's main thread takes until the result is drawn.
func (p *Page) Busy(script string) time.Duration {
	p.t.Helper()
	p.do("Performance.enable", object{"timeDomain": "threadTicks"})
	defer p.do("Performance.disable", nil)
	before := p.taskTime()
	Eval[bool](p, script+"; true")
	p.settle()
	return p.taskTime() - before
}

func (p *Page) taskTime() time.Duration {
	p.t.Helper()
	type metric struct {
		Name  string
		Value float64
	}
	all, err := call[struct{ Metrics []metric }](p.browser, p.session, "Performance.getMetrics", nil)
	at := slices.IndexFunc(all.Metrics, func(m metric) bool { return m.Name == "TaskDuration" })
	if at < 0 {
		p.t.Fatalf("the browser gives no time: %v", err)
	}
	return time.Duration(all.Metrics[at].Value * float64(time.Second))
}
