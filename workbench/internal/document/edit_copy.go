package document

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// clip is some nodes and notes, and the arcs between those nodes, as they were when they were copied.
type clip struct {
	page     *cpn.Page
	floating map[inscription]bool
	// fusions has the name of the set of each fused place.
	fusions map[string]string
}

// Copy keeps objects for [Paste], whatever happens to them later.
func (d *Document) Copy(ids []string) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	v := d.history.current()
	copied, _, err := (&draft{version: v, objects: indexOf(v.net)}).clipOf(ids)
	if err == nil {
		d.clipboard = copied
	}
	return err
}

// clipOf also returns the page that the objects lie on.
func (d *draft) clipOf(ids []string) (*clip, *cpn.Page, error) {
	chosen, from, err := d.getOnPage(ids)
	if err != nil {
		return nil, nil, err
	}
	page, has := clonePage(from), chosen.has
	c := &clip{floating: maps.Clone(d.floating), fusions: map[string]string{}, page: &cpn.Page{
		Places:      take(&page.Places, func(p *cpn.Place) bool { return has[p.ID] }),
		Transitions: take(&page.Transitions, func(t *cpn.Transition) bool { return has[t.ID] }),
		Arcs:        take(&page.Arcs, func(arc *cpn.Arc) bool { return has[arc.Place] && has[arc.Transition] }),
		Notes:       take(&page.Notes, func(n *cpn.Note) bool { return has[n.ID] }),
	}}
	if len(objectsOn(c.page)) == 0 {
		return nil, nil, errors.New("an arc is copied only with both its ends")
	}
	for _, p := range c.page.Places {
		if fusion := fusionOf(d.net, p.ID); fusion != nil {
			c.fusions[p.ID] = fusion.Name
		}
	}
	return c, from, nil
}

func clonePage(page *cpn.Page) *cpn.Page {
	return (&cpn.Net{Pages: []*cpn.Page{page}}).Clone().Pages[0]
}

// Duplicate copies nodes and notes, and the arcs between those nodes, to a position that is By away.
type Duplicate struct {
	IDs []string  `json:"ids"`
	By  cpn.Point `json:"by"`
}

func (e Duplicate) apply(d *draft) error {
	copied, page, err := d.clipOf(e.IDs)
	if err != nil {
		return err
	}
	return d.insert(copied, page, e.By)
}

// Paste adds what [Document.Copy] has kept, with the middle of its nodes at a point.
type Paste struct {
	Page string    `json:"page"`
	At   cpn.Point `json:"at"`

	clip *clip
}

// withClip gives a clip to the edits that paste.
func (e Edits) withClip(c *clip) Edits {
	e = slices.Clone(e)
	for i, edit := range e {
		if paste, pastes := edit.(Paste); pastes {
			paste.clip = c
			e[i] = paste
		}
	}
	return e
}

func (e Paste) apply(d *draft) error {
	if e.clip == nil {
		return errors.New("nothing has been copied")
	}
	o, err := d.get(aPage, e.Page)
	if err != nil {
		return err
	}
	middle := middleOf(e.clip.page)
	if len(nodeNames(e.clip.page)) == 0 {
		middle = *e.clip.page.Notes[0].Shape.Center
	}
	return d.insert(e.clip, o.page, cpn.Point{X: e.At.X - middle.X, Y: e.At.Y - middle.Y})
}

// insert creates the objects of a clip on a page. A node keeps its name if that is free.
func (d *draft) insert(c *clip, page *cpn.Page, by cpn.Point) error {
	copied, names := clonePage(c.page), nodeNames(page)
	taken := takenBy(names)
	names = append(names, nodeNames(copied)...)
	copyIDs := map[string]string{}
	var added []string
	for _, o := range objectsOn(copied) {
		if err := d.fitSubpage(o.transition, page); err != nil {
			return err
		}
		copyIDs[o.id] = d.create()
		added = append(added, copyIDs[o.id])
		addCopy(page, o, copyIDs)
		if name, _ := o.name(); name != nil && (taken[*name] || taken[cpn.MLName(*name)]) {
			renameNode(o, freeName(*name, names))
			names = append(names, *name)
		}
		for _, l := range o.labels() {
			d.floating[inscription{copyIDs[o.id], l.part}] = c.floating[inscription{o.id, l.part}]
		}
	}
	d.objects = indexOf(d.net)
	for _, p := range c.page.Places {
		if set, fused := c.fusions[p.ID]; fused {
			if err := (Fuse{[]string{copyIDs[p.ID]}, set}).apply(d); err != nil {
				return err
			}
		}
	}
	return Move{IDs: added, By: by}.apply(d)
}

// fitSubpage checks that a copied transition can have its subpage on a page, and forgets the ports that have gone.
func (d *draft) fitSubpage(t *cpn.Transition, page *cpn.Page) error {
	if t == nil || t.Substitution == nil {
		return nil
	}
	subpage := d.objects.subpageOf(t)
	if subpage == nil {
		return fmt.Errorf("the net no longer has the subpage of %q", t.Name)
	}
	t.Substitution.Ports = slices.DeleteFunc(t.Substitution.Ports, func(pair cpn.PortAssignment) bool {
		port := d.objects[pair.Port]
		return port.place == nil || port.page != subpage || port.place.Port == cpn.NoPort
	})
	return d.objects.checkNesting(page, subpage)
}

// addCopy puts a copy on the page as a new object, which has nothing from a file and refers to the other copies.
func addCopy(page *cpn.Page, o object, ids map[string]string) {
	switch {
	case o.place != nil:
		p := o.place
		p.ID, p.Kept, p.Original = ids[o.id], nil, cpn.Original{}
		page.Places = append(page.Places, p)
	case o.transition != nil:
		t := o.transition
		t.ID, t.Kept, t.Original = ids[o.id], nil, cpn.Original{}
		if s := t.Substitution; s != nil {
			s.Ports = slices.DeleteFunc(s.Ports, func(pair cpn.PortAssignment) bool { return ids[pair.Socket] == "" })
			for i := range s.Ports {
				s.Ports[i].Socket = ids[s.Ports[i].Socket]
			}
		}
		page.Transitions = append(page.Transitions, t)
	case o.arc != nil:
		arc := o.arc
		arc.ID, arc.Kept, arc.Original = ids[o.id], nil, cpn.Original{}
		arc.Place, arc.Transition = ids[arc.Place], ids[arc.Transition]
		page.Arcs = append(page.Arcs, arc)
	default:
		o.note.ID, o.note.Kept = ids[o.id], nil
		page.Notes = append(page.Notes, o.note)
	}
}
