package cpnxml

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// flaw is something wrong with the XML of a file, beyond the model.
type flaw struct {
	cpn.Diagnostic
	// mend changes the tree, if that has no stand-ins, and says how. It is nil if there is no safe way.
	mend func() string
}

// inspector walks the XML of a file as CPN Tools' loader does.
type inspector struct {
	file   *file
	places map[string]cpn.Location // by id
	// The ids of all elements, and of page instances.
	ids, instances map[string]bool
	// The elements whose ids must not repeat.
	objects, inscriptions []located
	uses                  []use
	flaws                 []flaw
}

type located struct {
	*node
	where cpn.Location
}

// use is an element that is of no use without what one of its attributes refers to.
type use struct {
	node     *node
	id       string
	severity cpn.Severity
}

func (f *findings) file(file *file) {
	for _, flaw := range inspect(file, file.tree()) {
		f.list = append(f.list, flaw.Diagnostic)
	}
	ports := assignedPlaces(file.net)
	for _, r := range file.records {
		if severity, why := judgeID(r, ports); why != "" {
			f.add(severity, "unsafe-id", r.locate(), fmt.Sprintf("the id %q %s", *r.id, why),
				"give it an id such as ID123"+useRepair)
		}
	}
}

func assignedPlaces(net *cpn.Net) map[string]bool {
	assigned := map[string]bool{}
	for _, page := range net.Pages {
		for _, t := range page.Transitions {
			for _, pair := range cmp.Or(t.Substitution, &cpn.Substitution{}).Ports {
				assigned[pair.Port], assigned[pair.Socket] = true, true
			}
		}
	}
	return assigned
}

var portSocketID = regexp.MustCompile(`^..\d+$`)

// judgeID says why an object's id is unsafe, if it is.
func judgeID(r *record, assigned map[string]bool) (severity cpn.Severity, why string) {
	switch id := *r.id; {
	case r.original == nil || isSafeID(strings.ToUpper(id)):
		return "", ""
	case strings.HasPrefix(id, madeUpID):
		return cpn.Error, "is made up, since the file gives none, which CPN Tools does not expect"
	case r.kind == "place" && strings.ContainsAny(id, "PF"):
		return cpn.Error, "has a P or an F, which keeps CPN Tools' state space tool from starting"
	case r.kind == "place" && assigned[id] && !portSocketID.MatchString(id):
		return cpn.Error, "is not two characters and a number, so CPN Tools drops its port assignment"
	}
	return cpn.Warning, `is not "ID" and a number below 2^31, which is all that CPN Tools is known to handle`
}

func inspect(file *file, root *node) []flaw {
	in := &inspector{
		file: file, places: map[string]cpn.Location{}, ids: map[string]bool{}, instances: map[string]bool{},
	}
	for _, r := range file.records {
		in.places[*r.id] = r.locate()
	}
	in.generator(root)
	in.walk(root, cpn.Location{})
	in.duplicates()
	for _, u := range in.uses {
		if !in.ids[u.id] || u.node.key == "cpnsheet" && !in.instances[u.id] {
			in.add(u.severity, codeDangling, cpn.Location{Node: "<" + u.node.tag + ">"},
				fmt.Sprintf("it refers to %q, which does not exist", u.id),
				"remove it"+useRepair, func() string {
					*u.node = node{}
					return fmt.Sprintf("removed, since %q does not exist", u.id)
				})
		}
	}
	return in.flaws
}

func (in *inspector) add(
	severity cpn.Severity, code string, where cpn.Location, message, fix string, mend func() string,
) {
	in.flaws = append(in.flaws, flaw{
		cpn.Diagnostic{Severity: severity, Code: code, Where: where, Message: message, Fix: fix}, mend,
	})
}

func (in *inspector) generator(root *node) {
	generator := root.child("generator")
	format := dialectOf(generator).format
	if generator.find("tool") != nil && format <= newestFormat &&
		(generator.find("format") != nil || generator.get("tool") == toolName) {
		return
	}
	in.add(cpn.Error, "generator", cpn.Location{},
		"CPN Tools refuses a file unless <generator> names a tool and a format up to 6",
		"write CPN Tools' own generator line"+useRepair, func() string {
			usual := element("generator", "tool", toolName, "version", toolVersion, "format",
				strconv.Itoa(min(format, newestFormat)))
			root.children = slices.Insert(slices.DeleteFunc(root.children, func(n *node) bool {
				return n == generator
			}), 0, usual)
			return "wrote CPN Tools' own generator line"
		})
}

func (in *inspector) walk(parent *node, where cpn.Location) {
	for _, n := range parent.children {
		n = n.expand()
		here := cmp.Or(in.places[n.get("id")], where)
		in.id(parent, n, here)
		in.element(n, here)
		in.walk(n, here)
	}
}

var (
	loadedByID   = []string{"page", "place", "trans", "arc", "aux", "instance"}
	inscriptions = []string{"type", "initmark", "cond", "time", "code", "priority", "channel", "annot"}
)

func (in *inspector) id(parent, n *node, where cpn.Location) {
	id := n.get("id")
	if id == "" {
		return
	}
	in.ids[id] = true
	switch {
	case n.key == "instance":
		in.instances[id] = true
		fallthrough
	case slices.Contains(loadedByID, n.key) && (parent.key == "cpnet" || parent.key == "page"):
		in.objects = append(in.objects, located{n, where})
	case slices.Contains(inscriptions, n.key) && slices.Contains(loadedByID, parent.key):
		in.inscriptions = append(in.inscriptions, located{n, where})
	}
}

// duplicates blames an inscription rather than an object, since nothing refers to it.
func (in *inspector) duplicates() {
	loaded := map[string]bool{}
	for _, n := range slices.Concat(in.objects, in.inscriptions) {
		id := n.get("id")
		if loaded[id] {
			in.add(cpn.Error, codeDuplicate, n.where,
				fmt.Sprintf("CPN Tools refuses the file, since the id %q of <%s> is used twice", id, n.tag),
				"give it a new id"+useRepair, func() string {
					n.find("id").value = in.file.ids.fresh()
					return fmt.Sprintf("changed the id of <%s> from %q to %q", n.tag, id, n.get("id"))
				})
		}
		loaded[id] = true
	}
}

func (in *inspector) element(n *node, where cpn.Location) {
	switch n.key {
	case "arc":
		if _, known := arcKind(n.get("orientation")); !known {
			in.add(cpn.Error, "arc-orientation", where, "an arc without a known orientation crashes CPN Tools",
				"set its orientation to PtoT, TtoP, BOTHDIR, Inhibitor or Reset", nil)
		}
	case "color", "var", "ml", "globref", "use":
		in.layout(n, where)
		in.predicate(n.child("subset").child("by").child("ml"), where)
	case "constraints":
		if len(n.children) > 0 {
			in.add(cpn.Error, "declare-constraints", where,
				"CPN Tools' state space tool does not start on a net with Declare constraints", "remove them", nil)
		}
	case "monitor":
		if n.find("name") == nil || n.find("type") == nil {
			in.add(cpn.Error, "incomplete-monitor", cpn.Location{Node: "monitor", ID: n.get("id")},
				"a monitor without a name or a type crashes CPN Tools", "give it both, or remove it", nil)
		}
	case "cpnsheet":
		in.uses = append(in.uses, use{n, n.get("instance"), cpn.Error})
	case "textsheet":
		in.uses = append(in.uses, use{n, n.get("decl"), cpn.Error})
	case "node", "fusion_elm":
		in.uses = append(in.uses, use{n, n.get("idref"), cpn.Warning})
	case "text":
		if strings.ContainsFunc(n.text, func(r rune) bool { return r > 0xFF }) {
			in.add(cpn.Warning, "beyond-latin-1", where, "CPN Tools is not known to keep text outside Latin-1",
				"use Latin-1 if the net is to be saved there", nil)
		}
	}
}

var bareFunction = regexp.MustCompile(`^fn\b`)

func (in *inspector) predicate(ml *node, where cpn.Location) {
	text := ml.content()
	if !bareFunction.MatchString(text) {
		return
	}
	where.Text = text
	in.add(cpn.Error, codeSpelling, where, "CPN Tools refuses a subset by a fn without parentheses",
		"put them round it"+useRepair, func() string {
			ml.text = "(" + text + ")"
			return "put the function in parentheses"
		})
}

func (in *inspector) layout(n *node, where cpn.Location) {
	layout := n.child("layout")
	kind, meant := structuredText(n)
	if layout.content() == "" || kind == cpn.Unsupported || sameDeclarations(layout.content(), meant) {
		return
	}
	where.Text = layout.content()
	in.add(cpn.Warning, "layout-mismatch", where,
		fmt.Sprintf("the editor shows this, but the simulator gets %q", meant),
		"make the layout say what the simulator gets"+useRepair, func() string {
			layout.text = meant
			return fmt.Sprintf("made the layout say what the simulator gets, %q", meant)
		})
}
