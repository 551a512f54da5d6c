package logic

// Apart divides an "and" or an "or" with temporal operands into those, and one predicate for all the others. [And]
// and [Or] take in the operands of a predicate, which may be thousands. Of any other formula, it returns nil and the
// operands.
func (f *Formula) Apart() (predicate *Formula, others []*Formula) {
	if f.IsPredicate() || f.Op != OpAnd && f.Op != OpOr {
		return nil, f.Args
	}
	var predicates []*Formula
	for _, arg := range f.Args {
		if arg.IsPredicate() {
			predicates = append(predicates, arg)
		} else {
			others = append(others, arg)
		}
	}
	if predicates == nil {
		return nil, others
	}
	return f.With(predicates), others
}
