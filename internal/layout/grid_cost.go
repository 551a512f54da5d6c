package layout

func (c cell) minus(d cell) cell { return cell{c.column - d.column, c.row - d.row} }
func (c cell) dot(d cell) int    { return c.column*d.column + c.row*d.row }
func (c cell) cross(d cell) int  { return c.column*d.row - c.row*d.column }

func (a *grid) length(offset cell) int {
	return a.lengths[max(offset.row, -offset.row)*a.columns+max(offset.column, -offset.column)]
}

// stress is low where the movers' distances from other nodes are those in the graph, and their links point down.
func (a *grid) stress(movers []int, _ int) (cost int) {
	a.budget.spend(2 * len(movers) * len(a.cells))
	for _, i := range movers {
		for k, hops := range a.hops[i] {
			if !a.moving[k] {
				off := a.length(a.cells[i].minus(a.cells[k]))/hops - 1.2*unit
				cost += off * off / unit
			}
		}
		for _, l := range a.incident[i] {
			cost += a.flowCost(a.links[l])
		}
	}
	return cost
}

// clutter is the part of a drawing's cost that depends on the movers.
func (a *grid) clutter(movers []int, limit int) (cost int) {
	a.moved = a.moved[:0]
	for _, node := range movers {
		for _, i := range a.incident[node] {
			if l := a.links[i]; node == l.from || !a.moving[l.from] {
				a.moved, cost = append(a.moved, i), cost+a.linkCost(l)
			}
		}
	}
	for _, i := range a.moved {
		if cost > limit {
			return cost
		}
		a.budget.spend(2 * len(a.links))
		p, q := a.cells[a.links[i].from], a.cells[a.links[i].to]
		for row := min(p.row, q.row); row <= max(p.row, q.row); row++ {
			for column := min(p.column, q.column); column <= max(p.column, q.column); column++ {
				if c := (cell{column, row}); *a.at(c) != none && grazes(p, q, c) {
					cost += throughCost
				}
			}
		}
		low, high := min(p.row, q.row), max(p.row, q.row)
		for k := range a.links {
			m := &a.links[k]
			r, s := a.cells[m.from], a.cells[m.to]
			if max(r.row, s.row) >= low && min(r.row, s.row) <= high &&
				(k < i || !a.moving[m.from] && !a.moving[m.to]) {
				cost += pairCost(p, q, r, s)
			}
		}
	}
	a.budget.spend(len(movers) * len(a.links))
	for i := 0; i < len(a.links) && cost <= limit; i++ {
		if l := &a.links[i]; !a.moving[l.from] && !a.moving[l.to] {
			for _, node := range movers {
				if grazes(a.cells[l.from], a.cells[l.to], a.cells[node]) {
					cost += throughCost
				}
			}
		}
	}
	return cost
}

func (a *grid) linkCost(l link) int {
	d := a.cells[l.to].minus(a.cells[l.from])
	cost := a.length(d) + a.flowCost(l)
	if d.column != 0 {
		cost += l.aside
		if d.row != 0 {
			cost += slantCost
		}
	}
	return cost
}

func (a *grid) flowCost(l link) int {
	switch d := a.cells[l.to].minus(a.cells[l.from]); {
	case d.row < 0:
		return l.up
	case d.row > 0:
		return l.down
	case d.column < 0:
		return l.level + leftwardCost
	}
	return l.level
}

// grazes reports whether the segment from p to q passes within 0.4 cells of a third cell.
func grazes(p, q, c cell) bool {
	if c.column < min(p.column, q.column) || c.column > max(p.column, q.column) ||
		c.row < min(p.row, q.row) || c.row > max(p.row, q.row) || c == p || c == q {
		return false
	}
	d := q.minus(p)
	off := d.cross(c.minus(p))
	return 100*off*off < 16*d.dot(d)
}

// pairCost is what the segments from p to q and from r to s cost together.
func pairCost(p, q, r, s cell) int {
	if max(p.column, q.column) < min(r.column, s.column) || max(r.column, s.column) < min(p.column, q.column) {
		return 0
	}
	if q == r || q == s {
		p, q = q, p
	}
	if p == s {
		r, s = s, r
	}
	u, v := q.minus(p), s.minus(r)
	if p == r {
		if dot := u.dot(v); dot > 0 && 100*dot*dot > 85*u.dot(u)*v.dot(v) {
			return narrowCost
		}
	} else if u.cross(r.minus(p))*u.cross(s.minus(p)) < 0 && v.cross(p.minus(r))*v.cross(q.minus(r)) < 0 {
		return crossingCost
	}
	return 0
}
