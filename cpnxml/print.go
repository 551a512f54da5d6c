package cpnxml

import (
	"bufio"
	"context"
	"strconv"
	"strings"
	"unicode/utf8"
)

// printer writes XML in Latin-1 and in CPN Tools' layout: two blanks a level, and one attribute a line.
type printer struct {
	out *bufio.Writer
	envelope
	ids *idPool
	// replaced lists the ids of the objects that had characters which XML cannot hold.
	replaced []string
	current  string
}

func (p *printer) document(ctx context.Context, root *node) error {
	p.out.WriteString(`<?xml version="1.0" encoding="iso-8859-1"?>`)
	p.newLine(0)
	if p.doctype != "" {
		p.out.WriteString("<!" + p.doctype + ">")
		p.newLine(0)
	}
	p.newLine(0)
	if err := p.element(ctx, root, 0); err != nil {
		return err
	}
	if p.finalBreak {
		p.newLine(0)
	}
	return p.out.Flush()
}

func (p *printer) element(ctx context.Context, n *node, indent int) error {
	if n.object != nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		n = n.expand()
		p.current = n.get("id")
	}
	if n.tag == tagComment {
		p.comment(n.text)
		return nil
	}
	p.out.WriteByte('<')
	p.latin1(n.tag)
	p.attributes(n, indent+len(n.tag)+2)
	if n.text == "" && len(n.children) == 0 && !(p.openNames && n.key == "text" && len(n.attrs) == 0) {
		p.out.WriteString("/>")
		return nil
	}
	p.out.WriteByte('>')
	p.escaped(n.text, true)
	for _, child := range n.children {
		p.newLine(indent + 2)
		if err := p.element(ctx, child, indent+2); err != nil {
			return err
		}
	}
	if len(n.children) > 0 {
		p.newLine(indent)
	}
	p.out.WriteString("</")
	p.latin1(n.tag)
	return p.out.WriteByte('>')
}

func (p *printer) attributes(n *node, column int) {
	for i, a := range n.attrs {
		if i == 0 {
			p.out.WriteByte(' ')
		} else {
			p.newLine(column)
		}
		if a.name == "id" && a.value == freshID {
			a.value = p.ids.fresh()
		}
		p.latin1(a.name)
		p.out.WriteString(`="`)
		p.escaped(a.value, p.rawBreaks)
		p.out.WriteByte('"')
	}
}

func (p *printer) newLine(indent int) {
	const spaces = "                                                                                "
	if p.crlf {
		p.out.WriteByte('\r')
	}
	p.out.WriteByte('\n')
	p.out.WriteString(spaces[:min(indent, len(spaces))])
}

func (p *printer) latin1(text string) {
	encoded := p.out.AvailableBuffer()
	for _, r := range text {
		encoded = append(encoded, byte(r))
	}
	p.out.Write(encoded)
}

// comment writes what a comment can hold of text, which has no way to escape a character.
func (p *printer) comment(text string) {
	text = strings.Map(func(r rune) rune {
		if r > 0xFF || !isXML(r) {
			return '?'
		}
		return r
	}, text)
	for strings.Contains(text, "--") || strings.HasSuffix(text, "-") {
		text = strings.ReplaceAll(text, "--", "- -") + " "
	}
	p.latin1("<!--" + text + "-->")
}

var entities = [128]string{'<': "&lt;", '>': "&gt;", '&': "&amp;", '"': "&quot;", '\'': "&apos;"}

func (p *printer) escaped(text string, rawBreaks bool) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || entities[r] != "" }) {
		p.out.WriteString(text)
		return
	}
	for _, r := range text {
		if !isXML(r) {
			r = utf8.RuneError
			if len(p.replaced) == 0 || p.replaced[len(p.replaced)-1] != p.current {
				p.replaced = append(p.replaced, p.current)
			}
		}
		switch {
		case r < 128 && entities[r] != "":
			p.out.WriteString(entities[r])
		case r == '\n' && rawBreaks:
			p.newLine(0)
		case r > 0xFF || r < ' ' && (r == '\r' || !rawBreaks):
			p.out.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		default:
			p.out.WriteByte(byte(r))
		}
	}
}

func isXML(r rune) bool {
	return r >= ' ' && r != 0xFFFE && r != 0xFFFF || r == '\t' || r == '\n' || r == '\r'
}
