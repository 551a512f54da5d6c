// Package tapaal reads the timed-arc and coloured nets of the TAPAAL editor, without their time.
package tapaal

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/internal/xmlio"
)

// Recognises reports whether a document with the root <pnml> is TAPAAL's own. It looks no further than the first place.
func Recognises(text []byte) bool {
	for decoder := xmlio.NewDecoder(text); ; {
		token, err := decoder.RawToken()
		if end, ok := token.(xml.EndElement); err != nil || ok && end.Name.Local == "place" {
			return false
		}
		start, _ := token.(xml.StartElement)
		value := func(name string) string {
			i := slices.IndexFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == name })
			if i < 0 {
				return ""
			}
			return start.Attr[i].Value
		}
		switch start.Name.Local {
		case "shared-place", "shared-transition", "constant", "invariant":
			return true
		case "net":
			if value("active") != "" || value("type") != "P/T net" && value("type") != "" {
				return value("active") != ""
			}
		case "page", "toolspecific":
			return false
		case "place":
			if value("positionX") != "" {
				return true
			}
		}
	}
}

// Read reads a .tapn file, or an older .xml file. Each active component becomes a page, a shared place a fusion set,
// and a shared transition one transition. The diagnostics are warnings about what the net does not model, such as ages.
func Read(ctx context.Context, r io.Reader, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	root, lines, err := xmlio.ReadWithLines(r, "pnml", limits)
	if err != nil {
		return nil, nil, err
	}
	rd := &reader{
		Builder: netbuild.New(), lines: lines, constants: map[string]*constant{}, shared: map[string]*sharedNode{},
		uncolored: root.FindElement("feature[@isColored='false']") != nil,
	}
	components := root.SelectElements("net")
	rd.readDeclarations(append([]*etree.Element{root}, components...))
	rd.readShared(root)
	active := 0
	for _, component := range components {
		if component.SelectAttrValue("active", "true") == "false" {
			rd.Omit(lines[component], "a component that is not active is left out")
		} else if rd.Going(ctx) {
			rd.readComponent(ctx, component)
			active++
		}
	}
	if active == 0 {
		rd.fail(root, "the file has no active component: <pnml> needs a <net>")
	}
	return rd.Build(ctx)
}

type reader struct {
	*netbuild.Builder
	lines xmlio.Lines
	// uncolored is set if the file says so. It may still have terms, which then mean nothing.
	uncolored bool
	terms     term.Reader
	constants map[string]*constant
	shared    map[string]*sharedNode
}

// node is a place or a transition.
type node struct {
	place      *netbuild.Place
	transition *netbuild.Transition
}

// sharedNode gets its node from the first active component that has it.
type sharedNode struct {
	node
	declaration *etree.Element
}

type constant struct {
	element *etree.Element
	// decl is made when a weight needs it. Most constants only bound ages.
	decl *term.Decl
}

func (r *reader) fail(e *etree.Element, format string, args ...any) {
	r.Fail(r.lines[e], format, args...)
}

// value returns an attribute, or the label that older files have in its place.
func value(e *etree.Element, name string) string {
	if a := e.SelectAttr(name); a != nil {
		return strings.TrimSpace(a.Value)
	}
	label := e.SelectElement(name)
	if label == nil {
		return ""
	}
	content := cmp.Or(label.SelectElement("value"), label.SelectElement("text"), label)
	return strings.TrimSpace(label.SelectAttrValue("value", content.Text()))
}

// structure returns the sort or term in a label, or nil if the element has no such label.
func (r *reader) structure(e *etree.Element, tag string) *etree.Element {
	label := e.SelectElement(tag)
	if label == nil || r.uncolored {
		return nil
	}
	content := term.First(label.SelectElement("structure"))
	if content == nil {
		r.fail(label, "<%s> has no <structure>", tag)
	}
	return content
}

func (r *reader) term(e *etree.Element, tag string) *term.Term {
	content := r.structure(e, tag)
	if content == nil {
		return nil
	}
	t, err := r.terms.Term(content)
	if err != nil {
		r.fail(content, "%w", err)
		return nil
	}
	return t
}

func (r *reader) readDeclarations(holders []*etree.Element) {
	var decls []*term.Decl
	first := holders[0]
	for _, holder := range holders {
		for e := range holder.SelectElementsSeq("constant") {
			r.constants[value(e, "name")] = &constant{element: e}
		}
		content := r.structure(holder, "declaration")
		if content == nil {
			continue
		}
		first = content
		read, others, err := r.terms.Declarations(content)
		if err != nil {
			r.fail(content, "%w", err)
			return
		}
		for _, other := range others {
			r.fail(other, "<%s> is no declaration that TAPAAL has", other.Tag)
		}
		decls = append(decls, read...)
	}
	if err := r.terms.Resolve(); err != nil {
		r.fail(first, "%w", err)
		return
	}
	r.ML.Name(decls)
	for _, d := range decls {
		if d.Kind != term.NamedSort || d.Sort.Kind != term.Dot {
			r.ML.Declare(d)
		}
	}
	r.CheckML(r.lines[first])
}

func (r *reader) readShared(root *etree.Element) {
	for e := range root.ChildElementsSeq() {
		switch e.Tag {
		case "shared-place", "shared-transition":
			if r.shared[value(e, "name")] != nil {
				r.fail(e, "the shared name %q is declared twice", value(e, "name"))
			}
			r.shared[value(e, "name")] = &sharedNode{declaration: e}
		case "net", "constant", "declaration", "feature", "k-bound", "custom_distribution":
		default:
			r.skip(e)
		}
	}
}

func (r *reader) skip(e *etree.Element) {
	if e.Tag == "query" || e.Tag == "queries" {
		r.Omit(r.lines[e], "queries are left out")
	} else {
		r.Warn(r.lines[e], "unreadable-value", fmt.Sprintf("<%s> is unknown, and is ignored", e.Tag))
	}
}

// tokens reads a number, or the name of a constant.
func (r *reader) tokens(e *etree.Element, name string, usual int64) netbuild.Tokens {
	written := value(e, name)
	c := r.constants[written]
	if c == nil || written == "" {
		return netbuild.Tokens{Count: r.natural(e, name, cmp.Or(written, strconv.FormatInt(usual, 10)))}
	}
	if c.decl == nil {
		first, _, several := strings.Cut(value(c.element, "value"), ",")
		if several {
			r.Ignore(r.lines[c.element], "a constant with several values has the first; give another with --set")
		}
		number := term.Number(r.natural(c.element, "value", strings.TrimSpace(first)))
		c.decl = &term.Decl{Kind: term.NamedOperator, Name: written, Terms: []*term.Term{number}}
	}
	return netbuild.Tokens{Number: term.Ref(c.decl)}
}

func (r *reader) natural(e *etree.Element, name, written string) int64 {
	n, err := strconv.ParseUint(written, 10, 47)
	if err != nil {
		r.fail(e, "the %s %.40q of <%s> is neither a number of tokens nor a constant", name, written, e.Tag)
	}
	return int64(n)
}
