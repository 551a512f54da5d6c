package cpnxml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// The reader takes nearly any file, so that a broken model converts whole. These warnings tell where the net that
// it makes may not be the one that the author meant.

const (
	codeUnreadable = "unreadable-value"
	codeRepeated   = "repeated-element"
)

// warnOfRepeatedIDs looks at the objects that are referred to by id.
func (r *reader) warnOfRepeatedIDs(body *node) {
	first := map[string]string{}
	note := func(n *node, page string) {
		id := n.get("id")
		if earlier, repeated := first[id]; repeated && id != "" {
			r.warn(codeDuplicate, cpn.Location{Page: page, Node: fmt.Sprintf("<%s> with id %q", n.tag, id), ID: id},
				"an earlier <%s> has this id too, so a reference to it may mean either", earlier)
			return
		}
		first[id] = n.tag
	}
	for page := range body.all("page") {
		name := page.child("pageattr").get("name")
		note(page, name)
		for _, n := range page.children {
			if n.key == "place" || n.key == "trans" || n.key == "arc" {
				note(n, name)
			}
		}
	}
}

// singleChildren are the parts with a meaning that a place, transition or arc has once.
var singleChildren = []string{
	"type", "initmark", "port", "cond", "time", "code", "priority", "subst", "annot", "placeend", "transend",
}

var portTypes = []string{"in", "out", "i/o", "inout", "in/out", "general"}

// warnOfMisreading looks at the element of a place, transition or arc.
func (r *reader) warnOfMisreading(n *node, locate func() cpn.Location) {
	for _, part := range n.children {
		if !slices.Contains(singleChildren, part.key) {
			continue
		}
		switch {
		case part != n.child(part.key):
			r.warn(codeRepeated, locate(), "it has more than one <%s>, and only the first counts", part.tag)
		case part.content() != "":
			r.warn(codeUnreadable, locate(), "%q in <%s> is ignored, since it is not in a <text>",
				part.content(), part.tag)
		case part.key == "port" && !slices.Contains(portTypes, strings.ToLower(trim(part.get("type")))):
			r.warn(codeUnreadable, locate(), "the port type %q is unknown, and is taken for I/O", part.get("type"))
		case part.key == "subst" && part.get("subpage") == "":
			r.warn(codeUnreadable, locate(), "<subst> names no subpage, so this is taken for an ordinary transition")
		case part.key == "subst":
			if rest := trim(portSocket.ReplaceAllString(part.get("portsock"), "")); strings.Trim(rest,
				blanks+",") != "" {
				r.warn(codeUnreadable, locate(), "%q in portsock is not of the form (port,socket), and assigns no port",
					rest)
			}
		}
	}
}

// warnOfUnknownDeclaration looks at a child of globbox or of a block that is no declaration.
func (r *reader) warnOfUnknownDeclaration(n *node) {
	if n.key != "id" && n.tag != tagComment {
		r.warn(codeUnreadable, cpn.Location{Node: "declaration", ID: n.get("id")},
			"<%s> is no known kind of declaration, and is kept without meaning", n.tag)
	}
}
