package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// DefaultMaxDepth is the nesting that a [Parser] accepts unless told otherwise.
const DefaultMaxDepth = 1000

// maxOperators bounds the height of a tree that is deep without being nested, such as a long sum,
// so that the passes that recurse over it stay within Go's stack.
const maxOperators = 400_000

// Parser holds the settings for parsing. The zero value is ready to use. Errors are of type *[Error].
type Parser struct {
	Fixity   Fixity
	MaxDepth int
	// AnyAlphabet lets names have the letters of all languages, for questions about nodes that have them.
	AnyAlphabet bool
	// Formula, if set, allows the forms that CTL or LTL adds.
	Formula *Formula
	start   int
}

// ParseExpr is [Parser.Expr] with the standard settings.
func ParseExpr(src string) (Expr, error) { return Parser{}.Expr(src) }

// ParseDecls is [Parser.Decls] with the standard settings.
func ParseDecls(src string) ([]Decl, error) { return Parser{}.Decls(src) }

// Expr parses one expression.
func (c Parser) Expr(src string) (Expr, error) { return parseAll(c, src, (*parser).expr) }

// ExprFrom parses the expression that src has from an offset on.
func (c Parser) ExprFrom(src string, start int) (Expr, error) {
	c.start = start
	return c.Expr(src)
}

// Type parses one type.
func (c Parser) Type(src string) (Type, error) { return parseAll(c, src, (*parser).typ) }

// Decls parses any number of top-level declarations. On an error it returns those before the fault.
func (c Parser) Decls(src string) (decls []Decl, err error) {
	_, err = parse(c, src, func(p *parser) struct{} {
		for p.skipSemicolons(); p.tok.Kind != EndToken; p.skipSemicolons() {
			d := p.topDecl()
			decls, p.fixity = append(decls, d), p.fixity.After(d)
		}
		return struct{}{}
	})
	return decls, err
}

// ColorSet parses one colour set declaration.
func (c Parser) ColorSet(src string) (*ColorSetDecl, error) {
	return parseAll(c, src, func(p *parser) *ColorSetDecl {
		d := p.colorSet()
		p.skipSemicolons()
		return d
	})
}

// CodeSegment parses a transition's code segment, each of whose three parts is optional.
func (c Parser) CodeSegment(src string) (*CodeSegment, error) {
	return parseAll(c, src, (*parser).codeSegment)
}

func parse[T any](c Parser, src string, rule func(*parser) T) (result T, err error) {
	defer catch(&err)
	p := &parser{
		scanner: scanner{src, c.start, c.AnyAlphabet}, fixity: c.Fixity, maxDepth: cmp.Or(c.MaxDepth, DefaultMaxDepth),
	}
	p.formula = c.Formula
	p.next()
	return rule(p), nil
}

func parseAll[T any](c Parser, src string, rule func(*parser) T) (T, error) {
	return parse(c, src, func(p *parser) T {
		result := rule(p)
		if p.tok.Kind != EndToken {
			p.unexpected("the end of the text")
		}
		return result
	})
}

type parser struct {
	scanner
	tok             Token
	lastEnd         int
	fixity          Fixity
	depth, maxDepth int
	operators       int
	// inColorSet makes "timed" and "declare" end an expression.
	inColorSet bool
	formula    *Formula
	// until is the offset of the U that ends the present expression, or 0.
	until int
}

// next returns the current token and moves on.
func (p *parser) next() Token {
	t := p.tok
	p.lastEnd = t.End
	for p.tok = p.scan(); p.tok.Kind == CommentToken; {
		p.tok = p.scan()
	}
	return t
}

// peek returns the token n places after the current one.
func (p *parser) peek(n int) Token {
	ahead := *p
	for range n {
		ahead.next()
	}
	return ahead.tok
}

func (p *parser) is(text string) bool { return p.tok.Text == text }

func (p *parser) accept(text string) bool {
	if !p.is(text) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(`"` + text + `"`)
	}
}

func (p *parser) skipSemicolons() {
	for p.accept(";") {
	}
}

func (p *parser) unexpected(wanted string) {
	if p.tok.Kind == EndToken {
		fail(p.tok.Span, "syntax error: expected %s, but the text ends", wanted)
	}
	fail(p.tok.Span, "syntax error: expected %s, found %.40q", wanted, p.tok.Text)
}

// from returns the span from start to the end of the last token read.
func (p *parser) from(start int) Span { return Span{start, p.lastEnd} }

func (p *parser) enter() {
	p.depth++
	if p.depth > p.maxDepth {
		panic(&Error{p.tok.Span, fmt.Sprintf("ML is nested more than %d deep", p.maxDepth), true})
	}
}

func (p *parser) leave() { p.depth-- }

// chain counts an operator or an application.
func (p *parser) chain() {
	p.operators++
	if p.operators > maxOperators {
		panic(&Error{p.tok.Span, fmt.Sprintf("one piece of ML has more than %d operators", maxOperators), true})
	}
}

func separated[T any](p *parser, separator string, item func() T) []T {
	items := []T{item()}
	for p.accept(separator) {
		items = append(items, item())
	}
	return items
}

// commaList parses any number of items and the bracket that closes them.
func commaList[T any](p *parser, closing string, item func() T) []T {
	if p.accept(closing) {
		return nil
	}
	items := separated(p, ",", item)
	p.expect(closing)
	return items
}

func identOf(t Token) *Ident {
	id := &Ident{Span: t.Span, Name: t.Text}
	if dot := strings.LastIndexByte(t.Text, '.'); dot >= 0 {
		id.Path, id.Name = strings.Split(t.Text[:dot], "."), t.Text[dot+1:]
	}
	return id
}

// longName parses a name that may have a path.
func (p *parser) longName() *Ident {
	if p.tok.Kind != NameToken {
		p.unexpected("a name")
	}
	return identOf(p.next())
}

// shortName parses a name that is being declared.
func (p *parser) shortName() *Ident {
	p.accept("op")
	if strings.Contains(p.tok.Text, ".") {
		p.unexpected("a name without a dot")
	}
	return p.longName()
}

func (p *parser) label() string {
	numeric := p.tok.Kind == LiteralToken && p.tok.Text[0] != '0' && skip(p.tok.Text, 0, isDigit) == len(p.tok.Text)
	if !numeric && (p.tok.Kind != NameToken || strings.Contains(p.tok.Text, ".")) {
		p.unexpected("a field name")
	}
	return p.next().Text
}

// fields parses a record expression or type after its opening brace.
func fields[T Node](p *parser, separator string, value func() T) []Field[T] {
	start := p.tok.Start
	all := commaList(p, "}", func() Field[T] {
		label := p.label()
		p.expect(separator)
		return Field[T]{label, value()}
	})
	checkLabels(p.from(start), all)
	return all
}

func checkLabels[T Node](at Span, fields []Field[T]) {
	labels := make([]string, len(fields))
	for i, f := range fields {
		labels[i] = f.Label
	}
	slices.Sort(labels)
	for i := 1; i < len(labels); i++ {
		if labels[i] == labels[i-1] {
			fail(at, "the field %s occurs twice", labels[i])
		}
	}
}

// operator returns the fixity of the current token.
func (p *parser) operator() Operator {
	if p.tok.Kind != NameToken && !p.is("=") {
		return Operator{}
	}
	return p.fixity.Of(p.tok.Text)
}

// rightLevel is the least level of an operator that belongs to op's right operand.
func (op Operator) rightLevel() int {
	if op.Right {
		return op.Level
	}
	return op.Level + 1
}

func (p *parser) literalNode() *Literal {
	t := p.next()
	return &Literal{t.Span, t.literal, t.value}
}
