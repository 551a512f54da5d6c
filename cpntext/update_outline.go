package cpntext

import (
	"slices"
	"strings"
)

// statement is an entry of a text that is being updated.
type statement struct {
	// gap is the blank lines before it, and text is its own lines with their indentation.
	gap, text string
	indent    int
	// topics are those of the facts that it states.
	topics []topic
	// page is the id of the page that it puts something on.
	page               string
	isSection, removed bool
	parent             *statement
	children           []*statement
}

func (s *statement) setText(text string) {
	s.text = ""
	if text != "" {
		s.text = strings.Repeat(" ", s.indent) + shift(text, s.indent)
	}
}

// apart puts a blank line before a new statement.
func (s *statement) apart() *statement {
	s.gap = "\n"
	return s
}

func (s *statement) addAt(index, indent int) *statement {
	added := &statement{parent: s, indent: indent}
	s.children = slices.Insert(s.children, index, added)
	return added
}

func (s *statement) addFirst() *statement {
	for _, child := range s.children {
		if child.topics != nil {
			return s.addAt(0, child.indent)
		}
	}
	return s.addAt(0, s.indent+step)
}

func (s *statement) addLast() *statement {
	for _, child := range slices.Backward(s.children) {
		if child.topics != nil {
			return s.addAt(len(s.children), child.indent)
		}
	}
	return s.addAt(len(s.children), s.indent+step)
}

func (s *statement) addAfter() *statement {
	added := s.parent.addAt(slices.Index(s.parent.children, s)+1, s.indent)
	added.page = s.page
	return added
}

// printChildren writes them so many columns further left. What stood under a removed statement takes its place.
func (s *statement) printChildren(b *strings.Builder, left int) {
	gap := ""
	for _, child := range s.children {
		if len(child.gap) > len(gap) {
			gap = child.gap
		}
		out := left
		if s.removed {
			out += child.indent - s.indent
		}
		if child.text != "" {
			text := child.text
			if out != 0 {
				text = shift("\n"+text, -out)[1:]
			}
			b.WriteString(gap + text + "\n")
			gap = ""
		}
		child.printChildren(b, out)
	}
}

// outline is a text as a tree of statements.
type outline struct {
	top *statement
	// heading is the last of the lines that start the text, and tail is the blank lines that end it.
	heading *statement
	tail    string
	// homes has the last statement of each fact that the new text states.
	homes    map[topic]*statement
	sections map[topic]*statement
}

func (o *outline) insertPage(page string) *statement {
	at := slices.IndexFunc(o.top.children, func(s *statement) bool { return s.page == page })
	if at < 0 {
		at = len(o.top.children)
	}
	s := o.top.addAt(at, 0).apart()
	s.page = page
	return s
}

// endOfPage adds a statement after the last that puts something on a page, but before its sections.
func (o *outline) endOfPage(page string) *statement {
	var last *statement
	var search func(*statement)
	search = func(parent *statement) {
		for _, s := range parent.children {
			if s.page == page && (last == nil || !s.isSection) {
				last = s
				if len(s.topics) > 0 && s.topics[0].kind == aPage {
					search(s)
				}
			}
		}
	}
	search(o.top)
	if last == nil {
		last = o.top.children[len(o.top.children)-1]
	}
	s := last.addAfter()
	s.page = page
	return s
}

var sectionTitles = map[factKind]string{aLook: "layout", aForeignLine: "foreign"}

// section returns the section of its page that a fact belongs in, and adds it if need be.
func (o *outline) section(f *fact) *statement {
	key := topic{kind: f.kind, page: f.page}
	if o.sections[key] == nil {
		o.sections[key] = o.endOfPage(f.page).apart()
		o.sections[key].isSection = true
	}
	if s := o.sections[key]; s.text == "" {
		s.removed = false
		s.setText(sectionTitles[f.kind])
	}
	return o.sections[key]
}
