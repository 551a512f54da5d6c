package syntax

import "strings"

// Print is [Fixity.Print] with the standard operators.
func Print(n Node) string { return Fixity{}.Print(n) }

// Print returns text on one line that parses to the same tree as n. A declaration ends in a semicolon.
func (f Fixity) Print(n Node) string {
	p := &printer{fixity: f}
	switch n := n.(type) {
	case Expr:
		p.expr(n, anyLevel)
	case Pattern:
		p.pattern(n, anyLevel)
	case Type:
		p.typ(n, anyLevel)
	case Decl:
		p.decl(n)
		p.write(";")
	case Structure:
		p.structure(n)
	case Signature:
		p.signature(n)
	}
	return string(p.text)
}

// How tightly a phrase binds. One that binds more loosely than its place demands gets parentheses.
const (
	anyLevel = iota
	orLevel
	andLevel
	typedLevel
	infixLevel
	applyLevel = infixLevel + 11
	atomLevel  = applyLevel + 1
)

type printer struct {
	text   []byte
	fixity Fixity
}

// write adds words, with a blank wherever two would run together.
func (p *printer) write(words ...string) {
	for _, w := range words {
		if len(p.text) > 0 && w != "" {
			last := p.text[len(p.text)-1]
			if isSymbol(last) && isSymbol(w[0]) || last == '(' && w[0] == '*' || last == '*' && w[0] == ')' ||
				isNameByte(last) && isNameByte(w[0]) {
				p.text = append(p.text, ' ')
			}
		}
		p.text = append(p.text, w...)
	}
}

func join[T any](p *printer, open, separator, closing string, items []T, item func(T)) {
	p.write(open)
	for i, x := range items {
		if i > 0 {
			p.write(separator)
		}
		item(x)
	}
	p.write(closing)
}

func (p *printer) name(id *Ident) {
	if len(id.Path) == 0 && (p.fixity.Of(id.Name).Infix || id.Name == "=") {
		p.write("op ")
	}
	p.write(id.String())
}

func (p *printer) literal(l *Literal) {
	switch l.Kind {
	case String:
		p.write(Quote(l.Value))
	case Char:
		p.write("#" + Quote(l.Value))
	default:
		p.write(l.Value)
	}
}

// operandLevels returns what op demands of its operands.
func (p *printer) operandLevels(op *Ident) (left, right int) {
	o := p.fixity.Of(op.Name)
	if o.Right {
		return infixLevel + o.Level + 1, infixLevel + o.Level
	}
	return infixLevel + o.Level, infixLevel + o.Level + 1
}

func (p *printer) operator(op *Ident) {
	if op.Name == "`" || op.Name == "::" || strings.HasPrefix(op.Name, "@") {
		p.write(op.Name)
	} else {
		p.write(" ", op.Name, " ")
	}
}

func (p *printer) exprLevel(e Expr) int {
	switch e := e.(type) {
	case *If, *While, *Case, *Fn, *Raise, *Handle:
		return anyLevel
	case *OrElse:
		return orLevel
	case *AndAlso:
		return andLevel
	case *Typed:
		return typedLevel
	case *Infix:
		return infixLevel + p.fixity.Of(e.Op.Name).Level
	case *Apply:
		return applyLevel
	}
	return atomLevel
}

func (p *printer) anyExpr(e Expr) { p.expr(e, anyLevel) }

// leftOperand also brackets an operator of the same level that groups to the right, which would take what follows.
func (p *printer) leftOperand(e Expr, level int) {
	if inner, ok := e.(*Infix); ok && p.fixity.Of(inner.Op.Name).Right {
		level++
	}
	p.expr(e, level)
}

func (p *printer) expr(e Expr, level int) {
	if p.exprLevel(e) < level {
		p.write("(")
		defer p.write(")")
	}
	switch e := e.(type) {
	case *Literal:
		p.literal(e)
	case *Ident:
		p.name(e)
	case *Selector:
		p.write("#", e.Label)
	case *Tuple:
		join(p, "(", ",", ")", e.Items, p.anyExpr)
	case *Vector:
		p.write("#")
		join(p, "[", ",", "]", e.Items, p.anyExpr)
	case *List:
		join(p, "[", ",", "]", e.Items, p.anyExpr)
	case *Sequence:
		join(p, "(", "; ", ")", e.Items, p.anyExpr)
	case *Record:
		join(p, "{", ",", "}", e.Fields, func(f Field[Expr]) { p.write(f.Label, "="); p.anyExpr(f.Value) })
	case *Apply:
		p.expr(e.Func, applyLevel)
		if _, tuple := e.Arg.(*Tuple); !tuple && p.exprLevel(e.Arg) == atomLevel {
			p.write(" ")
		}
		p.expr(e.Arg, atomLevel)
	case *Infix:
		left, right := p.operandLevels(e.Op)
		p.leftOperand(e.Left, left)
		p.operator(e.Op)
		p.expr(e.Right, right)
	case *Typed:
		p.expr(e.Expr, typedLevel)
		p.write(" : ")
		p.anyType(e.Type)
	case *AndAlso:
		p.expr(e.Left, andLevel)
		p.phrase(" andalso ", e.Right, typedLevel)
	case *OrElse:
		p.expr(e.Left, orLevel)
		p.phrase(" orelse ", e.Right, andLevel)
	default:
		p.keywordExpr(e)
	}
}

func (p *printer) phrase(keyword string, e Expr, level int) {
	p.write(keyword)
	p.expr(e, level)
}

func (p *printer) keywordExpr(e Expr) {
	switch e := e.(type) {
	case *If:
		p.phrase("if ", e.Cond, anyLevel)
		p.phrase(" then ", e.Then, anyLevel)
		p.phrase(" else ", e.Else, anyLevel)
	case *While:
		p.phrase("while ", e.Cond, anyLevel)
		p.phrase(" do ", e.Body, anyLevel)
	case *Raise:
		p.phrase("raise ", e.Expr, anyLevel)
	case *Case:
		p.phrase("case ", e.Expr, anyLevel)
		p.rules(" of ", e.Rules)
	case *Fn:
		p.rules("fn ", e.Rules)
	case *Handle:
		p.expr(e.Expr, orLevel)
		p.rules(" handle ", e.Rules)
	case *Let:
		outer := p.fixity
		p.decls("let", e.Decls)
		p.phrase(" in ", e.Body, anyLevel)
		p.write(" end")
		p.fixity = outer
	}
}

func (p *printer) rules(keyword string, rules []Rule) {
	remaining := len(rules)
	join(p, keyword, " | ", "", rules, func(r Rule) {
		remaining--
		p.anyPattern(r.Pattern)
		p.phrase(" => ", r.Body, bodyLevel(remaining))
	})
}

// bodyLevel keeps the body of a rule from swallowing the rules that remain.
func bodyLevel(remaining int) int {
	if remaining > 0 {
		return orLevel
	}
	return anyLevel
}

// infixOperands returns the operands of a pattern that is printed as an infix one.
func (p *printer) infixOperands(c *ConPattern) []Pattern {
	if pair, ok := c.Arg.(*TuplePattern); ok && len(pair.Items) == 2 && len(c.Con.Path) == 0 && c.Con.Name != "=" &&
		p.fixity.Of(c.Con.Name).Infix {
		return pair.Items
	}
	return nil
}

func (p *printer) patternLevel(pattern Pattern) int {
	switch pattern := pattern.(type) {
	case *AsPattern:
		return anyLevel
	case *TypedPattern:
		return typedLevel
	case *ConPattern:
		if p.infixOperands(pattern) != nil {
			return infixLevel + p.fixity.Of(pattern.Con.Name).Level
		}
		return applyLevel
	}
	return atomLevel
}

func (p *printer) anyPattern(pattern Pattern) { p.pattern(pattern, anyLevel) }

func (p *printer) pattern(pattern Pattern, level int) {
	if p.patternLevel(pattern) < level {
		p.write("(")
		defer p.write(")")
	}
	switch n := pattern.(type) {
	case *Literal:
		p.literal(n)
	case *Ident:
		p.name(n)
	case *Wildcard:
		p.write("_")
	case *TuplePattern:
		join(p, "(", ",", ")", n.Items, p.anyPattern)
	case *VectorPattern:
		p.write("#")
		join(p, "[", ",", "]", n.Items, p.anyPattern)
	case *ListPattern:
		join(p, "[", ",", "]", n.Items, p.anyPattern)
	case *OrPattern:
		join(p, "(", " | ", ")", n.Items, p.anyPattern)
	case *RecordPattern:
		closing := "}"
		if n.Flexible {
			closing = strings.Repeat(",", min(len(n.Fields), 1)) + "...}"
		}
		join(p, "{", ",", closing, n.Fields, func(f Field[Pattern]) { p.write(f.Label, "="); p.anyPattern(f.Value) })
	case *ConPattern:
		if operands := p.infixOperands(n); operands != nil {
			left, right := p.operandLevels(n.Con)
			p.pattern(operands[0], left+1)
			p.operator(n.Con)
			p.pattern(operands[1], right)
			return
		}
		p.name(n.Con)
		p.write(" ")
		p.pattern(n.Arg, atomLevel)
	case *TypedPattern:
		p.pattern(n.Pattern, typedLevel)
		p.write(" : ")
		p.anyType(n.Type)
	case *AsPattern:
		p.name(n.Name)
		p.write(" as ")
		p.anyPattern(n.Pattern)
	}
}

func (p *printer) anyType(t Type)  { p.typ(t, anyLevel) }
func (p *printer) atomType(t Type) { p.typ(t, atomLevel) }

func (p *printer) typ(t Type, level int) {
	_, function := t.(*FuncType)
	if _, tuple := t.(*TupleType); function && level > anyLevel || tuple && level > infixLevel {
		p.write("(")
		defer p.write(")")
	}
	switch t := t.(type) {
	case *TypeVar:
		p.write(t.Name)
	case *NamedType:
		if len(t.Args) == 1 {
			join(p, "", "", " ", t.Args, p.atomType)
		} else if len(t.Args) > 1 {
			join(p, "(", ", ", ") ", t.Args, p.anyType)
		}
		p.write(t.Name.String())
	case *TupleType:
		join(p, "", " * ", "", t.Items, p.atomType)
	case *RecordType:
		join(p, "{", ", ", "}", t.Fields, func(f Field[Type]) { p.write(f.Label, ": "); p.anyType(f.Value) })
	case *FuncType:
		p.typ(t.From, infixLevel)
		p.write(" -> ")
		p.anyType(t.To)
	}
}
