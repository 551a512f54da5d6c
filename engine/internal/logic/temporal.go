package logic

func temporal(op Op, args ...*Formula) *Formula { return &Formula{Op: op, Need: NeedPaths, Args: args} }

// EX holds where some successor has p.
func EX(p *Formula) *Formula {
	switch p {
	case False:
		return False
	case True:
		return Not(Dead)
	}
	return temporal(OpEX, p)
}

// EU holds where some path has p until it has q.
func EU(p, q *Formula) *Formula { return until(OpEU, p, q) }

func until(op Op, p, q *Formula) *Formula {
	if q.IsConstant() || p == False {
		return q
	}
	return temporal(op, p, q)
}

// EG holds where some path has p for ever, or up to and including a dead marking.
func EG(p *Formula) *Formula {
	if p.IsConstant() {
		return p
	}
	return temporal(OpEG, p)
}

// EF holds where some path comes to p.
func EF(p *Formula) *Formula { return EU(True, p) }

// AX holds where every successor has p.
func AX(p *Formula) *Formula { return Not(EX(Not(p))) }

// AF holds where every path comes to p.
func AF(p *Formula) *Formula { return Not(EG(Not(p))) }

// AG holds where no path leaves p.
func AG(p *Formula) *Formula { return Not(EF(Not(p))) }

// AU holds where every path has p until it has q.
func AU(p, q *Formula) *Formula {
	notQ := Not(q)
	return And(Not(EU(notQ, And(Not(p), notQ))), Not(EG(notQ)))
}

// Next is LTL's X.
func Next(p *Formula) *Formula {
	if p.IsConstant() {
		return p
	}
	return temporal(OpNext, p)
}

// Until is LTL's strong U.
func Until(p, q *Formula) *Formula { return until(OpUntil, p, q) }

// Finally is LTL's F.
func Finally(p *Formula) *Formula { return Until(True, p) }

// Globally is LTL's G.
func Globally(p *Formula) *Formula { return Not(Finally(Not(p))) }

// Target returns p if the formula only asks whether a predicate p can come to hold: if it is EF p, or with negated,
// its negation. Otherwise it returns nil.
func (f *Formula) Target() (p *Formula, negated bool) {
	if negated = f.Op == OpNot; negated {
		f = f.Args[0]
	}
	if f.Op != OpEU || f.Args[0] != True || !f.Args[1].IsPredicate() {
		return nil, false
	}
	return f.Args[1], negated
}
