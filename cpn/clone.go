package cpn

import "slices"

// Clone returns a copy that can be changed without changing n. The XML of kept remainders is shared.
func (n *Net) Clone() *Net {
	c := *n
	c.Declarations = cloneEach(n.Declarations, (*Declaration).detach)
	c.Pages = cloneEach(n.Pages, (*Page).detach)
	c.Fusions = cloneEach(n.Fusions, func(f *Fusion) {
		f.Places, f.Kept = slices.Clone(f.Places), slices.Clone(f.Kept)
	})
	c.Instances = cloneEach(n.Instances, (*Instance).detach)
	c.Kept = slices.Clone(n.Kept)
	c.Monitors = cloneEach(n.Monitors, (*Monitor).detach)
	c.Report = n.Report.clone()
	c.FinalMarkings = slices.Clone(n.FinalMarkings)
	for i, marking := range c.FinalMarkings {
		c.FinalMarkings[i] = slices.Clone(marking)
	}
	return &c
}

// cloneEach copies each item, then lets detach replace what the copy still shares with the original.
func cloneEach[T any](items []*T, detach func(*T)) []*T {
	copies := slices.Clone(items)
	for i, item := range items {
		copies[i] = new(*item)
		detach(copies[i])
	}
	return copies
}

func detachPoints(points ...**Point) {
	for _, p := range points {
		if *p != nil {
			*p = new(**p)
		}
	}
}

func (d *Declaration) detach() {
	d.Children, d.Kept = cloneEach(d.Children, (*Declaration).detach), slices.Clone(d.Kept)
}

func (i *Instance) detach() {
	i.Children = cloneEach(i.Children, (*Instance).detach)
}

func (p *Page) detach() {
	p.Kept = slices.Clone(p.Kept)
	p.Places = cloneEach(p.Places, func(p *Place) {
		detachPoints(&p.Shape.Center, &p.ColorSet.Center, &p.InitialMarking.Center)
		p.Kept = slices.Clone(p.Kept)
	})
	p.Transitions = cloneEach(p.Transitions, func(t *Transition) {
		detachPoints(&t.Shape.Center, &t.Guard.Center, &t.Delay.Center, &t.Code.Center, &t.Priority.Center)
		if s := t.Substitution; s != nil {
			t.Substitution = &Substitution{Subpage: s.Subpage, Ports: slices.Clone(s.Ports)}
		}
		t.Kept = slices.Clone(t.Kept)
	})
	p.Arcs = cloneEach(p.Arcs, func(a *Arc) {
		detachPoints(&a.Inscription.Center)
		a.Bends, a.Kept = slices.Clone(a.Bends), slices.Clone(a.Kept)
	})
	p.Notes = cloneEach(p.Notes, func(n *Note) {
		detachPoints(&n.Shape.Center)
		n.Kept = slices.Clone(n.Kept)
	})
}
