package greatspn

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/internal/netbuild"
)

// parser reads the expression in one attribute. After a fault it is at the end, and its results have no meaning.
type parser struct {
	*reader
	element         *etree.Element
	attribute, text string
	// transition is the one that the expression belongs to. Only then may it have variables, or count tokens.
	transition *netbuild.Transition
	// filtered has the parts of the tuple that "@" stands for.
	filtered []value

	// token is empty at the end.
	token, rest string
	failed      bool
}

func (r *reader) parser(e *etree.Element, name string, t *netbuild.Transition) *parser {
	p := &parser{reader: r, element: e, attribute: name, text: attribute(e, name), transition: t}
	p.rest = p.text
	p.next()
	return p
}

var token = regexp.MustCompile(`\A(?:!in\b|[A-Za-z_]\w*|\d*\.\d+(?:[eE][-+]?\d+)?|\d+|` +
	`<->|->|\+\+|--|&&|\|\||[=!<>]=|\.\.|(?s:.))`)

func (p *parser) next() {
	p.rest = strings.TrimSpace(p.rest)
	p.token = token.FindString(p.rest)
	p.rest = p.rest[len(p.token):]
}

func (p *parser) fail(format string, args ...any) {
	if !p.failed {
		p.reader.fail(p.element, "the %s %.80q: %s", p.attribute, p.text, fmt.Sprintf(format, args...))
	}
	p.token, p.rest = "", ""
	p.failed = true
}

func (p *parser) unexpected(wanted string) {
	if p.token == "" {
		p.fail("expected %s at the end", wanted)
	} else {
		p.fail("expected %s, found %.40q", wanted, p.token)
	}
}

func (p *parser) take(token string) bool {
	found := p.token == token
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.take(token) {
		p.unexpected(strconv.Quote(token))
	}
}

func (p *parser) finish() {
	if p.token != "" {
		p.unexpected("the end")
	}
}

func (p *parser) atName() bool {
	return p.token != "" && (p.token[0] == '_' || p.token[0] < utf8.RuneSelf && unicode.IsLetter(rune(p.token[0])))
}

func (p *parser) name() string {
	name := p.token
	if !p.atName() {
		p.unexpected("a name")
	}
	p.next()
	return name
}
