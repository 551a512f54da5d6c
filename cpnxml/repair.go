package cpnxml

import (
	"context"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/mlname"
)

// Repair returns a copy of net in which those findings of [Portable] are mended that need no decision, and lists its
// changes as [cpn.Info] diagnostics. A net that ran before has the same state space after.
func Repair(ctx context.Context, net *cpn.Net, options Options) (*cpn.Net, cpn.Diagnostics, error) {
	r := &repairer{
		net: net.Clone(), newIDs: map[string]string{}, newInstanceIDs: map[string]string{},
	}
	r.danglingReferences()
	r.drawing()
	r.declarations()
	r.spellings()
	if err := r.unsafeNames(ctx, options); err != nil {
		return nil, nil, err
	}
	if err := r.guardsAndActions(ctx, options); err != nil {
		return nil, nil, err
	}
	if err := r.bindings(ctx, options); err != nil {
		return nil, nil, err
	}
	if isNew(net.Kept) {
		return r.net, r.list, nil // the rest is what Write does to such a net anyway
	}
	if err := r.positions(ctx); err != nil {
		return nil, nil, err
	}
	if err := r.identities(options.Limits); err != nil {
		return nil, nil, err
	}
	repaired, err := r.file(ctx, options.Limits)
	return repaired, r.list, err
}

type repairer struct {
	findings
	net *cpn.Net
	// What the references in kept XML must follow.
	newIDs, newInstanceIDs map[string]string
}

func (r *repairer) changed(code string, where cpn.Location, format string, args ...any) {
	r.add(cpn.Info, code, where, fmt.Sprintf(format, args...), "")
}

func (r *repairer) danglingReferences() {
	type placeOn struct{ page, id string }
	exists := map[placeOn]bool{}
	for _, page := range r.net.Pages {
		for _, place := range page.Places {
			exists[placeOn{page.ID, place.ID}] = true
		}
	}
	for _, page := range r.net.Pages {
		var whole []*cpn.Arc
		eachArc(page, func(arc *cpn.Arc, place *cpn.Place, t *cpn.Transition) {
			if place != nil && t != nil {
				whole = append(whole, arc)
			} else {
				r.changed(codeDangling, page.LocateArc(arc, place, t), "removed, since one end is not on its page")
			}
		})
		page.Arcs = whole
		for _, t := range page.Transitions {
			if s := t.Substitution; s != nil {
				s.Ports = slices.DeleteFunc(s.Ports, func(pair cpn.PortAssignment) bool {
					dangles := !exists[placeOn{s.Subpage, pair.Port}] || !exists[placeOn{page.ID, pair.Socket}]
					if dangles {
						r.changed(codeDangling, page.LocateTransition(t),
							"removed the assignment of the port %q to the socket %q", pair.Port, pair.Socket)
					}
					return dangles
				})
			}
		}
	}
}

func (r *repairer) drawing() {
	if lacksUnit(r.net) {
		declareUnit(r.net)
		r.changed("undeclared-unit", cpn.Location{}, "declared the colour set UNIT")
	}
	for _, page := range r.net.Pages {
		eachInscribedTest(page, func(arc *cpn.Arc, where cpn.Location) {
			r.changed("needless-inscription", where, "removed the inscription %q", arc.Inscription.Text)
			arc.Inscription.Text = ""
		})
	}
	marked := markFusedPlaces(r.net, func(place *cpn.Place) bool { return !isNew(place.Kept) })
	retyped := retypeFusedUnits(r.net, func(place *cpn.Place) bool { return !isNew(place.Kept) })
	for _, page := range r.net.Pages {
		for _, place := range page.Places {
			if marked[place] {
				r.changed(codeFusedMarking, page.LocatePlace(place), "gave it the initial marking of its fusion set")
			}
			if retyped[place] {
				r.changed(codeFusedUnit, page.LocatePlace(place), "changed the colour set to %s", place.ColorSet.Text)
			}
		}
	}
}

// declarations makes declarations of the comments and expressions that stand for one.
func (r *repairer) declarations() {
	for d, parsed := range parsedDeclarations(r.net) {
		if d.Kind != cpn.ML {
			continue
		}
		if len(parsed) == 0 && !isNew(d.Kept) {
			r.changed(codeComment, locateDeclaration(d), "added %q", mlname.Nothing)
			d.Text = withNothing(d.Text)
		}
		for _, decl := range slices.Backward(parsed) {
			if isBareExpression(decl) {
				r.changed(codeRefused, locateDeclaration(d), `put "val it =" before the expression`)
				at := decl.Range().Start
				d.Text = d.Text[:at] + "val it = " + d.Text[at:]
			}
		}
	}
}

func (r *repairer) positions(ctx context.Context) error {
	unplaced := func(page *cpn.Page) bool {
		return slices.ContainsFunc(page.Places, func(place *cpn.Place) bool { return place.Shape.Center == nil }) ||
			slices.ContainsFunc(page.Transitions, func(t *cpn.Transition) bool { return t.Shape.Center == nil })
	}
	if !slices.ContainsFunc(r.net.Pages, unplaced) {
		return nil
	}
	r.changed("no-position", cpn.Location{}, "laid out the nodes that had no position")
	return layout.Arrange(ctx, r.net)
}

// identities mends the ids and names of the objects that came from a .cpn file, and the instance tree.
func (r *repairer) identities(limits cpn.Limits) error {
	f := newFile(r.net)
	uses := references(r.net)
	assigned := assignedPlaces(r.net)
	seen := map[string]bool{}
	f.claimKeptIDs(uses)
	for _, record := range f.records {
		if isNew(*record.kept) || record.kind == "declaration" || record.kind == "fusion" {
			continue
		}
		code := codeDuplicate
		if _, why := judgeID(record, assigned); !seen[*record.id] && why != "" {
			code = "unsafe-id"
		} else if !seen[*record.id] {
			seen[*record.id] = true
			continue
		}
		*record.id = f.ids.fresh()
		if !seen[record.oldID] {
			seen[record.oldID], r.newIDs[record.oldID] = true, *record.id
		}
		r.changed(code, record.locate(), "changed the id from %q to %q", record.oldID, *record.id)
	}
	f.follow(uses)
	f.rename(func(record *record) bool { return !isNew(*record.kept) })
	for _, record := range f.records {
		if record.name != nil && *record.name != record.oldName {
			r.changed("renamed", record.locate(), "renamed to %q", *record.name)
		}
	}
	if r.net.Instances == nil {
		return nil
	}
	changed, err := completeInstances(r.net, f.ids, limits)
	if changed {
		r.changed("instance-tree", cpn.Location{}, "rebuilt the instance tree")
	}
	r.instanceIDs(seen, f.ids)
	return err
}

// instanceIDs gives a new id to each page instance that shares its own with an object.
func (r *repairer) instanceIDs(taken map[string]bool, ids *idPool) {
	eachInstance(r.net.Instances, func(instance *cpn.Instance) {
		if old := instance.ID; taken[old] {
			instance.ID = ids.fresh()
			r.newInstanceIDs[old] = instance.ID
			r.changed(codeDuplicate, cpn.Location{Node: "page instance"}, "changed the id from %q to %q", old,
				instance.ID)
		}
	})
}

// file mends what lies in the kept XML, by way of the XML.
func (r *repairer) file(ctx context.Context, limits cpn.Limits) (*cpn.Net, error) {
	f, err := prepare(r.net, limits)
	if err != nil {
		return nil, err
	}
	if f.envelope.commentOnly {
		f.envelope.commentOnly = false
		r.changed(codeComment, locateDataBlock(), "added %q", mlname.Nothing)
	}
	if err := f.addDataBlock(); err != nil {
		return nil, err
	}
	root := f.tree()
	r.finishTree(root, f.ids)
	for _, flaw := range inspect(f, root) {
		if flaw.mend != nil {
			r.changed(flaw.Code, flaw.Where, "%s", flaw.mend())
		}
	}
	dropBlanked(root)
	net, _, err := readTree(ctx, root, f.envelope, limits)
	return net, err
}

// finishTree renders the stand-ins, gives the fresh ids, and follows the references in kept XML to changed ids.
func (r *repairer) finishTree(parent *node, ids *idPool) {
	for i, n := range parent.children {
		n = n.expand()
		parent.children[i] = n
		for j, a := range n.attrs {
			if a.name == "id" && a.value == freshID {
				n.attrs[j].value = ids.fresh()
			} else if id := r.newIDs[a.value]; id != "" && a.name == "idref" {
				n.attrs[j].value = id
			} else if id := r.newInstanceIDs[a.value]; id != "" &&
				(a.name == "instance" || a.name == "pageinstanceidref") {
				n.attrs[j].value = id
			}
		}
		r.finishTree(n, ids)
	}
}

// dropBlanked drops the nodes that a mend has blanked.
func dropBlanked(parent *node) {
	parent.children = slices.DeleteFunc(parent.children, func(n *node) bool { return n.tag == "" })
	for _, n := range parent.children {
		dropBlanked(n)
	}
}
