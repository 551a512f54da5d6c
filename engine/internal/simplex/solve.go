package simplex

import "math"

// Outcome is the end of a search for a solution.
type Outcome uint8

// The outcomes.
const (
	Unsure     Outcome = iota // the effort has run out, or floating point has failed
	Feasible                  // within rounding errors
	Infeasible                // for certain
)

const (
	// leastPivot is the smallest number to divide by.
	leastPivot = 1e-7
	// shortlist is how many of the latest suspects compete to leave the basis.
	shortlist = 64
)

// Solve goes on from where it last stopped.
func (p *Program) Solve() Outcome {
	if !p.refresh() {
		return p.startAgain()
	}
	p.follow()
	for {
		leaving, found := p.worst()
		if !found {
			return Feasible
		}
		if p.meter.Over() {
			return Unsure
		}
		if !p.refresh() {
			return p.startAgain()
		}
		sense := -math.Copysign(1, p.variables[leaving].excess())
		p.computeLine(leaving)
		entering, found := p.cheapest(sense)
		if !found && p.prove(sense) {
			return Infeasible
		}
		if found && p.pivot(leaving, entering, sense) {
			continue
		}
		// Rounding errors have piled up. Fresh factors and values may mend that.
		if len(p.factors.exchanges) == 0 || !p.refactor() {
			return p.startAgain()
		}
		p.recompute()
	}
}

func (p *Program) startAgain() Outcome {
	p.Reset(len(p.basic))
	return Unsure
}

func (p *Program) refresh() bool {
	return !p.stale && p.factors.burden < p.factors.price || p.refactor()
}

// follow moves each variable outside the basis to the nearer of its new bounds.
func (p *Program) follow() {
	if len(p.moved) == 0 {
		return
	}
	p.column.clear(len(p.basic))
	for _, index := range p.moved {
		v := &p.variables[index]
		target := float64(v.lower)
		v.cost = math.Abs(v.cost)
		if v.lower == NoLower && v.upper == NoUpper {
			target, v.cost = v.value, 0
		} else if float64(v.upper)-v.value < v.value-target && v.upper != NoUpper || v.lower == NoLower {
			target, v.cost = float64(v.upper), -v.cost
		}
		if target != v.value {
			p.addColumn(&p.column, index, target-v.value)
			v.value = target
		}
	}
	p.meter.Spend(3 * len(p.moved))
	p.moved = p.moved[:0]
	p.factors.solve(&p.column)
	p.shift(1)
}

// shift takes a multiple of the solved column from the variables of the basis.
func (p *Program) shift(step float64) {
	for _, position := range p.column.filled {
		index := p.basic[position]
		p.variables[index].value -= step * p.column.values[position]
		p.review(index)
	}
	p.meter.Spend(10 + 4*len(p.column.filled))
}

// recompute works out the variables inside the basis from those outside.
func (p *Program) recompute() {
	p.column.clear(len(p.basic))
	for index := range p.variables {
		if v := &p.variables[index]; v.position != outside {
			v.value = 0
		} else if v.value != 0 {
			p.addColumn(&p.column, int32(index), v.value)
		}
	}
	p.meter.Spend(len(p.variables))
	p.factors.solve(&p.column)
	p.shift(1)
	for _, index := range p.basic {
		p.review(index)
	}
}

// worst returns a variable that is far out of its bounds.
func (p *Program) worst() (index int32, found bool) {
	best, looked := 0.0, 0
	for i := len(p.suspects) - 1; i >= 0 && looked < shortlist; i-- {
		v := &p.variables[p.suspects[i]]
		excess := v.excess()
		if excess == 0 {
			v.suspect = false
			p.suspects[i] = p.suspects[len(p.suspects)-1]
			p.suspects = p.suspects[:len(p.suspects)-1]
			continue
		}
		looked++
		if score := excess * excess / v.weight; score > best || !found {
			best, index, found = score, p.suspects[i], true
		}
	}
	p.meter.Spend(5 + 2*looked)
	return index, found
}

// computeLine finds the multipliers of the rows that give an equation with a 1 for a variable of the basis, and 0 for
// the others. The line is the rest of that equation.
func (p *Program) computeLine(index int32) {
	p.multipliers.clear(len(p.basic))
	p.multipliers.add(p.variables[index].position, 1)
	p.factors.solveRow(&p.multipliers)
	p.line.clear(len(p.variables))
	for _, row := range p.multipliers.filled {
		p.line.add(int32(len(p.byColumn))+row, p.multipliers.values[row])
		p.line.addAll(p.byRow[row], p.multipliers.values[row])
		p.meter.Spend(2 + len(p.byRow[row]))
	}
	p.line.tidy()
	p.meter.Spend(3 * len(p.line.filled))
}

// cheapest returns the variable that moves the line's own one up, or with a negative sense down, at the least cost.
func (p *Program) cheapest(sense float64) (entering int32, found bool) {
	best := math.Inf(1)
	for _, index := range p.line.filled {
		v, slope := &p.variables[index], sense*p.line.values[index]
		rises := slope < -leastPivot && v.value < float64(v.upper)
		falls := slope > leastPivot && v.value > float64(v.lower)
		if v.position != outside || !rises && !falls {
			continue
		}
		// The small addition favours a large pivot among equals.
		ratio := max(-v.cost/slope, 0) + 1e-7/math.Abs(slope)
		if ratio < best {
			best, entering, found = ratio, index, true
		}
	}
	return entering, found
}

// pivot exchanges two variables, unless the line and the column disagree on where they cross.
func (p *Program) pivot(leaving, entering int32, sense float64) bool {
	out, in := &p.variables[leaving], &p.variables[entering]
	p.column.clear(len(p.basic))
	p.addColumn(&p.column, entering, 1)
	p.factors.solve(&p.column)
	crossing := p.column.values[out.position]
	if !(math.Abs(crossing-p.line.values[entering]) < 1e-6*math.Abs(crossing)) {
		return false
	}
	rate := in.cost / crossing
	for _, index := range p.line.filled {
		p.variables[index].cost -= rate * p.line.values[index]
	}
	in.cost, out.cost = 0, -rate
	length := 0.0
	for _, row := range p.multipliers.filled {
		length += p.multipliers.values[row] * p.multipliers.values[row]
	}
	in.weight = length / (crossing * crossing)
	for _, position := range p.column.filled {
		v, slope := &p.variables[p.basic[position]], p.column.values[position]
		v.weight = max(v.weight, slope*slope*in.weight)
	}
	target := float64(out.lower)
	if sense < 0 {
		target = float64(out.upper)
	}
	step := (out.value - target) / crossing
	p.shift(step)
	in.value += step
	out.value = target
	p.factors.exchange(out.position, &p.column)
	p.basic[out.position] = entering
	in.position, out.position = out.position, outside
	p.review(entering)
	return true
}
