// Package xmlpatch makes the difference between two XML documents in a third that is spelled otherwise, and leaves
// all other bytes of that one alone.
package xmlpatch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/xmlio"
)

// Apply changes file as before was changed to after. Elements correspond by their tags, ids and order, which is a
// guess: the caller must check the result. The encoding is that of the file, if it overrides what that declares.
func Apply(file []byte, encoding string, before, after []byte) ([]byte, error) {
	var roots []*element
	for i, data := range [][]byte{file, before, after} {
		if i > 0 {
			encoding = ""
		}
		text, err := xmlio.Decode(data, encoding)
		if err != nil {
			return nil, err
		}
		root, err := parse(text)
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	p := &patch{ids: map[string]*element{}}
	roots[0].collectIDs(p.ids)
	p.element(roots[0], roots[1], roots[2])
	patched, err := p.applyTo(roots[0].document)
	if err != nil {
		return nil, err
	}
	return encodeLike(file, roots[0].document, patched), nil
}

type patch struct {
	// ids has the elements of the file by their tags and ids.
	ids     map[string]*element
	splices []splice
}

type splice struct {
	start, end int
	text       string
}

func (p *patch) replace(start, end int, text string) {
	p.splices = append(p.splices, splice{start, end, text})
}

func (p *patch) applyTo(document string) (string, error) {
	slices.SortStableFunc(p.splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var b strings.Builder
	at := 0
	for _, s := range p.splices {
		if s.start < at {
			return "", errors.New("two changes concern one part of the file")
		}
		b.WriteString(document[at:s.start] + s.text)
		at = s.end
	}
	return b.String() + document[at:], nil
}

func (p *patch) element(file, before, after *element) {
	switch leaves := len(before.children)+len(after.children) == 0; {
	case before.raw() == after.raw():
	case leaves && before.inner() == after.inner():
		p.attributes(file, before, after)
	// The parts of a term have no identity of their own.
	case file.isEmptyTag() || file.tag == "structure" || !leaves && (before.hasText || after.hasText):
		p.replace(file.start, file.end, after.spell(file.margin()))
	case leaves:
		p.attributes(file, before, after)
		p.replace(file.content, file.endTag, after.inner())
	default:
		p.attributes(file, before, after)
		p.children(file, before, after)
	}
}

var attributeForm = regexp.MustCompile(`\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')`)

type attribute struct {
	name string
	// value has its quotes. The offsets are those of the white space before the name, of the value, and of the end.
	value               string
	start, valueAt, end int
}

func attributesOf(e *element) []attribute {
	var list []attribute
	tag := e.startTag()
	for _, at := range attributeForm.FindAllStringSubmatchIndex(tag, -1) {
		list = append(list, attribute{
			tag[at[2]:at[3]], tag[at[4]:at[5]], e.start + at[0], e.start + at[4], e.start + at[1],
		})
	}
	return list
}

func named(list []attribute, name string) attribute {
	for _, a := range list {
		if a.name == name {
			return a
		}
	}
	return attribute{}
}

func (p *patch) attributes(file, before, after *element) {
	if before.startTag() == after.startTag() {
		return
	}
	have, were, are := attributesOf(file), attributesOf(before), attributesOf(after)
	for _, a := range were {
		if own := named(have, a.name); own.name != "" && named(are, a.name).name == "" {
			p.replace(own.start, own.end, "")
		}
	}
	for _, a := range are {
		switch own := named(have, a.name); {
		case a.value == named(were, a.name).value:
		case own.name != "":
			p.replace(own.valueAt, own.end, a.value)
		default:
			end := file.start + len(strings.TrimRight(file.startTag(), blanks+"/>"))
			p.replace(end, end, " "+a.name+"="+a.value)
		}
	}
}

func (p *patch) children(file, before, after *element) {
	own, were := byKey(file.children), byKey(before.children)
	counterpart := func(e *element) *element { return cmp.Or(own[e.key], p.ids[e.id]) }
	at, margin := file.content, deeper(file.margin())
	if len(file.children) > 0 {
		margin = file.children[0].margin()
	}
	kept := map[*element]bool{}
	reached := 0
	for _, now := range after.children {
		was, found := were[now.key], counterpart(now)
		switch {
		case was != nil && was.start >= reached && found != nil:
			kept[was], reached = true, was.start
			p.element(found, was, now)
			at, margin = found.end, found.margin()
		case was != nil && was.raw() == now.raw() && found == nil:
		case was != nil && found == nil && (now.tag == "page" || now.tag == "net"):
			p.children(cmp.Or(first(file, now.tag), file), was, now)
		default:
			p.replace(at, at, margin+now.spell(margin))
		}
	}
	for _, was := range before.children {
		if found := counterpart(was); found != nil && !kept[was] {
			p.replace(found.start-len(found.lead()), found.end, "")
		}
	}
}

// first returns the first child with a tag, or nil.
func first(parent *element, tag string) *element {
	for _, child := range parent.children {
		if child.tag == tag {
			return child
		}
	}
	return nil
}

// encodeLike spells a changed text as its file is. In another encoding than UTF-8, the lines that are as they were
// keep their bytes, and the others get character references. UTF-16 becomes UTF-8.
func encodeLike(file []byte, decoded, changed string) []byte {
	if string(file) == decoded || bytes.IndexByte(file, 0) >= 0 {
		return []byte(changed)
	} else if mark, found := bytes.CutSuffix(file, []byte(decoded)); found {
		return slices.Concat(mark, []byte(changed))
	}
	spelled := map[string][]byte{}
	lines := bytes.SplitAfter(file, []byte("\n"))
	for i, line := range strings.SplitAfter(decoded, "\n") {
		spelled[line] = lines[min(i, len(lines)-1)]
	}
	var out []byte
	for line := range strings.Lines(changed) {
		if same, found := spelled[line]; found {
			out = append(out, same...)
			continue
		}
		for _, r := range line {
			if r < 0x80 {
				out = append(out, byte(r))
			} else {
				out = fmt.Appendf(out, "&#%d;", r)
			}
		}
	}
	return out
}
