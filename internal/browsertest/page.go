package browsertest

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// Screen is the device that a page is shown on.
type Screen struct {
	Width, Height int
	// Touch makes clicks and drags come from a finger.
	Touch bool
}

// The screens that tests cover.
var (
	Desktop = Screen{Width: 1400, Height: 860}
	Phone   = Screen{Width: 390, Height: 720, Touch: true}
)

// Page is a tab. Its methods end the test if they fail.
type Page struct {
	t               testing.TB
	browser         *Browser
	screen          Screen
	target, session string
	// clock is the time of the gesture, in seconds.
	clock float64
	// faults is under the browser's mutex.
	faults []string
}

// Open loads an address in a new tab, which lasts until the test ends. An error in a script, a call of console.error,
// or a breach of the content security policy fails the test.
func (b *Browser) Open(t testing.TB, url string, screen Screen) *Page {
	t.Helper()
	target, err := call[struct{ TargetID string }](b, "", "Target.createTarget",
		object{"url": "about:blank", "newWindow": true})
	session, err2 := call[struct{ SessionID string }](b, "", "Target.attachToTarget",
		object{"targetId": target.TargetID, "flatten": true})
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	p := &Page{t: t, browser: b, screen: screen, target: target.TargetID, session: session.SessionID}
	b.mutex.Lock()
	b.pages[p.session] = p
	b.mutex.Unlock()
	t.Cleanup(p.Close)
	p.do("Runtime.enable", nil)
	p.do("Page.enable", nil)
	p.do("Page.addScriptToEvaluateOnNewDocument", object{
		"source": `addEventListener("securitypolicyviolation", e => console.error("refused", e.blockedURI))`,
	})
	p.do("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	p.do("Emulation.setDeviceMetricsOverride",
		object{"width": screen.Width, "height": screen.Height, "deviceScaleFactor": 1, "mobile": screen.Touch})
	p.do("Emulation.setTouchEmulationEnabled", object{"enabled": screen.Touch, "maxTouchPoints": 2})
	p.load("Page.navigate", object{"url": url})
	return p
}

// note collects the events that show a fault.
func (p *Page) note(m message) {
	var event struct{ Type string }
	json.Unmarshal(m.Params, &event) // events of other shapes have no type
	if m.Method == "Runtime.exceptionThrown" || m.Method == "Runtime.consoleAPICalled" && event.Type == "error" {
		p.faults = append(p.faults, string(m.Params))
	}
}

// Close closes the tab, if it is open.
func (p *Page) Close() {
	p.browser.mutex.Lock()
	_, open := p.browser.pages[p.session]
	delete(p.browser.pages, p.session)
	p.browser.mutex.Unlock()
	if !open {
		return
	}
	for _, fault := range p.faults {
		p.t.Errorf("in the browser: %.900s", fault)
	}
	if _, err := call[struct{}](p.browser, "", "Target.closeTarget", object{"targetId": p.target}); err != nil {
		p.t.Error(err)
	}
}

func (p *Page) do(method string, params object) {
	p.t.Helper()
	if _, err := call[struct{}](p.browser, p.session, method, params); err != nil {
		p.t.Fatal(err)
	}
}

// load gives a command that replaces the document, and waits for the new one.
func (p *Page) load(method string, params object) {
	p.t.Helper()
	Eval[bool](p, "window.replaced = true")
	p.do(method, params)
	p.Wait(`!window.replaced && document.readyState === "complete"`)
}

// Reload loads the page again.
func (p *Page) Reload() {
	p.t.Helper()
	p.load("Page.reload", nil)
}

// Back goes back in the history of the document.
func (p *Page) Back() {
	p.t.Helper()
	Eval[bool](p, `new Promise(done => { addEventListener("popstate", () => done(true)); history.back(); })`)
}

// Dark sets the system's colour scheme.
func (p *Page) Dark(dark bool) {
	p.t.Helper()
	scheme := map[bool]string{false: "light", true: "dark"}[dark]
	p.do("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
}

// Screenshot writes name.png to the folder that CPNX_SCREENSHOTS names, if it is set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	folder := os.Getenv("CPNX_SCREENSHOTS")
	if folder == "" {
		return
	}
	p.settle()
	shot, err := call[struct{ Data []byte }](p.browser, p.session, "Page.captureScreenshot", nil)
	if err := errors.Join(err, os.WriteFile(filepath.Join(folder, name+".png"), shot.Data, 0o666)); err != nil {
		p.t.Error(err)
	}
}
