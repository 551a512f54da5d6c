package browsertest

import (
	"strings"
	"time"
	"unicode/utf8"
)

// Click clicks or taps the first element that matches.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.ClickAt(p.Middle(selector))
}

// DoubleClick does so twice.
func (p *Page) DoubleClick(selector string) {
	p.t.Helper()
	p.click(p.Middle(selector), 2)
}

// ClickAt clicks or taps a point.
func (p *Page) ClickAt(at Point) {
	p.t.Helper()
	p.click(at, 1)
}

// tick starts a gesture. Gestures are at least a second apart and their events come at once, however quick or busy the
// machine is, so that a double click counts as one and nothing else does.
func (p *Page) tick() { p.clock = max(p.clock+1, float64(time.Now().UnixMilli())/1000) }

func (p *Page) stamp(event object) object {
	event["timestamp"] = p.clock
	return event
}

func (p *Page) click(at Point, times int) {
	p.t.Helper()
	p.tick()
	for count := 1; count <= times; count++ {
		if p.screen.Touch {
			p.touch("touchStart", at)
			p.touch("touchEnd")
		} else {
			p.mouse("mouseMoved", at, "none", 0)
			p.mouse("mousePressed", at, "left", count)
			p.mouse("mouseReleased", at, "left", count)
		}
	}
	p.settle()
}

func (p *Page) mouse(kind string, at Point, button string, clicks int) {
	p.t.Helper()
	p.do("Input.dispatchMouseEvent",
		p.stamp(object{"type": kind, "x": at.X, "y": at.Y, "button": button, "clickCount": clicks}))
}

func (p *Page) touch(kind string, fingers ...Point) {
	p.t.Helper()
	points := []object{}
	for id, at := range fingers {
		points = append(points, object{"id": id, "x": at.X, "y": at.Y})
	}
	p.do("Input.dispatchTouchEvent", p.stamp(object{"type": kind, "touchPoints": points}))
}

// Drag moves the mouse with its button down, or a finger.
func (p *Page) Drag(from, to Point) {
	p.t.Helper()
	p.tick()
	halfway := Point{(from.X + to.X) / 2, (from.Y + to.Y) / 2}
	if p.screen.Touch {
		p.touch("touchStart", from)
		p.touch("touchMove", halfway)
		p.touch("touchMove", to)
		p.touch("touchEnd")
	} else {
		p.mouse("mouseMoved", from, "none", 0)
		p.mouse("mousePressed", from, "left", 1)
		p.mouse("mouseMoved", halfway, "left", 0)
		p.mouse("mouseMoved", to, "left", 0)
		p.mouse("mouseReleased", to, "left", 1)
	}
	p.settle()
}

// Pinch moves two fingers round a point, until their distance has grown by a factor.
func (p *Page) Pinch(at Point, factor float64) {
	p.t.Helper()
	p.tick()
	fingers := func(gap float64) []Point { return []Point{{at.X - gap, at.Y}, {at.X + gap, at.Y}} }
	p.touch("touchStart", fingers(40)...)
	p.touch("touchMove", fingers(20+20*factor)...)
	p.touch("touchMove", fingers(40*factor)...)
	p.touch("touchEnd")
	p.settle()
}

// Wheel scrolls at a point, by so many pixels.
func (p *Page) Wheel(at Point, right, down float64) {
	p.t.Helper()
	p.tick()
	p.do("Input.dispatchMouseEvent",
		p.stamp(object{"type": "mouseWheel", "x": at.X, "y": at.Y, "deltaX": right, "deltaY": down}))
	p.settle()
}

// Type enters text in the field that has the focus.
func (p *Page) Type(text string) {
	p.t.Helper()
	p.do("Input.insertText", object{"text": text})
}

var (
	modifierBits = map[string]int{"Alt": 1, "Ctrl": 2, "Shift": 8}
	keyCodes     = map[string]int{
		"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageUp": 33, "PageDown": 34, "End": 35,
		"Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46, "F2": 113,
	}
)

// Press presses keys in turn. They are named as in KeyboardEvent.key, perhaps after "Ctrl+", "Alt+" or "Shift+".
func (p *Page) Press(keys ...string) {
	p.t.Helper()
	for _, key := range keys {
		modifiers := 0
		for name, rest, _ := strings.Cut(key, "+"); modifierBits[name] != 0; name, rest, _ = strings.Cut(key, "+") {
			modifiers |= modifierBits[name]
			key = rest
		}
		event := object{"type": "keyDown", "key": key, "modifiers": modifiers, "windowsVirtualKeyCode": keyCodes[key]}
		if len(key) == 1 && key >= "a" && key <= "z" {
			event["windowsVirtualKeyCode"] = int(strings.ToUpper(key)[0])
		}
		if key == "Enter" {
			event["text"] = "\r"
		} else if utf8.RuneCountInString(key) == 1 && modifiers&^modifierBits["Shift"] == 0 {
			event["text"] = key
		}
		p.do("Input.dispatchKeyEvent", event)
		event["type"] = "keyUp"
		p.do("Input.dispatchKeyEvent", event)
	}
}
