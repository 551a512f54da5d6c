package types

import "slices"

// maxTypeSize bounds one pass over a type, since a few lines of ML can describe one of exponential size.
const maxTypeSize = 500_000

// tooLarge is the panic of a pass that met maxTypeSize.
type tooLarge struct{}

// solver makes, unifies and generalises type variables.
type solver struct {
	level int
	work  int
	// overloaded holds the variables that get a default type in the end.
	overloaded []*Type
}

func (s *solver) visit(t *Type) *Type {
	s.work++
	if s.work > maxTypeSize {
		panic(tooLarge{})
	}
	return t.Resolved()
}

func (s *solver) fresh() *Type { return &Type{variable: &variable{level: s.level}} }

func (s *solver) oneOf(choices []*Con) *Type {
	t := s.fresh()
	t.choices = choices
	if choices != nil {
		s.overloaded = append(s.overloaded, t)
	}
	return t
}

// flexible returns a record type with at least the fields of known.
func (s *solver) flexible(known *Type) *Type {
	t := s.fresh()
	t.flexible = true
	t.Labels = known.Labels
	t.Args = known.Args
	return t
}

func (s *solver) unify(a, b *Type) bool {
	s.work = 0
	return s.match(a, b)
}

func (s *solver) match(a, b *Type) bool {
	a, b = s.visit(a), b.Resolved()
	switch {
	case a == b:
		return true
	case a.variable != nil && b.variable != nil:
		return s.merge(a, b)
	case a.variable != nil:
		return s.bind(a, b)
	case b.variable != nil:
		return s.bind(b, a)
	}
	return a.Con == b.Con && slices.Equal(a.Labels, b.Labels) &&
		(sharesArgs(a, b) || slices.EqualFunc(a.Args, b.Args, s.match))
}

// bind makes the variable v stand for t, which is no variable.
func (s *solver) bind(v, t *Type) bool {
	excluded := v.written != "" || v.choices != nil && !slices.Contains(v.choices, t.Con) || v.flexible && t.Con != nil
	if excluded || !s.adjust(t, v) {
		return false
	}
	for i, label := range v.Labels {
		if at, ok := t.Field(label); !ok || !s.match(v.Args[i], t.Args[at]) {
			return false
		}
	}
	if v.equality && !s.demandEquality(t) {
		return false
	}
	v.link = t
	return true
}

// merge makes two variables one, with the demands of both.
func (s *solver) merge(a, b *Type) bool {
	if a.written != "" || b.written == "" && a.rank > b.rank {
		a, b = b, a
	}
	if b.written != "" && (a.written != "" || a.choices != nil || a.flexible || a.equality && !b.equality) {
		return false
	}
	b.rank = max(b.rank, a.rank+1)
	choices := b.choices
	if choices == nil {
		choices = a.choices
	} else if a.choices != nil {
		choices = slices.DeleteFunc(slices.Clone(choices), func(c *Con) bool { return !slices.Contains(a.choices, c) })
	}
	if choices != nil && (len(choices) == 0 || a.flexible || b.flexible) || !s.adjust(b, a) || !s.adjust(a, b) {
		return false
	}
	for i, label := range a.Labels {
		if at, ok := b.Field(label); !ok {
			b.Labels, b.Args = slices.Insert(slices.Clone(b.Labels), at, label), slices.Insert(slices.Clone(b.Args),
				at, a.Args[i])
		} else if !s.match(a.Args[i], b.Args[at]) {
			return false
		}
	}
	a.link = b
	b.choices = choices
	b.flexible = a.flexible || b.flexible
	return !a.equality && !b.equality || s.demandEquality(b)
}

// adjust lowers the variables of t to the level of v. It fails if v is among them.
func (s *solver) adjust(t, v *Type) bool {
	if t = s.visit(t); t.ground || t == v {
		return t != v
	}
	if t.variable != nil {
		t.level = min(t.level, v.level)
	}
	for _, arg := range t.Args {
		if !s.adjust(arg, v) {
			return false
		}
	}
	return true
}

func (s *solver) demandEquality(t *Type) bool {
	return s.equality(t, func(v *Type) bool {
		v.equality = v.equality || v.written == ""
		return v.equality
	})
}

// equality reports whether t admits equality, and leaves its variables to ofVariable.
func (s *solver) equality(t *Type, ofVariable func(*Type) bool) bool {
	switch t = s.visit(t); {
	case t.alias != "":
		return true
	case t.variable != nil && !ofVariable(t):
		return false
	case t.Con != nil && t.Con.Equality != IfArguments:
		return t.Con.Equality == Always
	}
	return !slices.ContainsFunc(t.Args, func(arg *Type) bool { return !s.equality(arg, ofVariable) })
}

func (s *solver) admitsEquality(t *Type) bool {
	s.work = 0
	return s.equality(t, func(*Type) bool { return true })
}

// variables calls f for each occurrence of a variable in t.
func (s *solver) variables(t *Type, f func(*Type)) {
	if t = s.visit(t); t.ground {
		return
	}
	if t.variable != nil {
		f(t)
	}
	for _, arg := range t.Args {
		s.variables(arg, f)
	}
}

// generalize makes generic the variables of t that belong to the declaration just left.
// Overloaded variables and flexible records stay, to be settled by their uses; so do all if the value is expansive.
func (s *solver) generalize(t *Type, expansive bool) {
	s.work = 0
	here := s.fresh()
	s.variables(t, func(v *Type) {
		if v.level > s.level && v.level != generic && (expansive || v.choices != nil || v.flexible) {
			s.adjust(v, here)
		}
	})
	s.variables(t, func(v *Type) {
		if v.level > s.level {
			v.level = generic
		}
	})
}

// rewrite copies t, with each part that replace has a type for replaced.
func (s *solver) rewrite(t *Type, replace func(*Type) *Type) *Type {
	if t = s.visit(t); t.alias != "" {
		return t
	}
	if replacement := replace(t); replacement != nil {
		return replacement
	}
	if t.variable != nil || len(t.Args) == 0 {
		return t
	}
	args := make([]*Type, len(t.Args))
	for i, arg := range t.Args {
		args[i] = s.rewrite(arg, replace)
	}
	return compound(t.Con, t.Labels, args)
}

// instantiate gives each generic variable of t a new type.
func (s *solver) instantiate(t *Type, newType func(v *Type) *Type) *Type {
	if t.Resolved().ground {
		return t
	}
	s.work = 0
	made := map[*Type]*Type{}
	return s.rewrite(t, func(v *Type) *Type {
		if v.ground {
			return v
		}
		if v.variable == nil || v.level != generic {
			return nil
		}
		if made[v] == nil {
			made[v] = newType(v)
		}
		return made[v]
	})
}

func (s *solver) instance(t *Type) *Type {
	return s.instantiate(t, func(v *Type) *Type {
		fresh := s.oneOf(v.choices)
		fresh.equality = v.equality
		return fresh
	})
}

func (s *solver) substitute(t *Type, params, args []*Type) *Type {
	return s.instantiate(t, func(v *Type) *Type {
		if i := slices.Index(params, v); i >= 0 {
			return args[i]
		}
		return v
	})
}

// rigid returns a type that equals no other, in place of a variable.
func rigid(v *Type) *Type {
	con := &Con{Name: "?.X", Equality: Never}
	if v.equality {
		con.Equality = Always
	}
	return Apply(con)
}

func (s *solver) applyDefaults() {
	for _, t := range s.overloaded {
		if t = t.Resolved(); t.variable != nil {
			t.link = Apply(t.choices[0])
		}
	}
	s.overloaded = nil
}
