package cpntext

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Options control writing.
type Options struct {
	Limits cpn.Limits
	// Positions adds where and how everything is drawn.
	Positions bool
}

// Write writes a net, which need not be sound, as text from which [Read] gets a net of the same meaning. It leaves out,
// each with a warning, the references to objects that do not exist.
func Write(ctx context.Context, out io.Writer, net *cpn.Net, options Options) (cpn.Diagnostics, error) {
	w := &writer{
		printer: printer{out: bufio.NewWriter(out)}, net: net.Clone(), options: options, ids: map[string]bool{},
	}
	w.parser.MaxDepth = options.Limits.Nesting
	w.listSheets()
	order, err := w.instanceOrder()
	if err != nil {
		return nil, err
	}
	w.ordered = order != nil
	netData := w.keptXML(net.Kept)
	w.keepsIDs = netData != ""

	w.line(0, magic, " ", strconv.Itoa(version))
	if net.Name != "" {
		w.line(0, "net ", spell(net.Name))
	}
	if net.RealTime {
		w.line(0, "realtime")
	}
	w.gap()
	w.declarations(net.Declarations, 0)
	for i, s := range w.sheets {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		w.page(i, s)
	}
	w.fusions()
	w.finalMarkings()
	if w.ordered {
		w.gap()
		w.line(0, "instances\n  ", strings.Join(order, ",\n  "))
	}
	w.monitors(net.Monitors, 0)
	w.report()
	if netData != "" {
		w.section("foreign", []string{"net" + netData})
	}
	w.tellOfPositions()
	return w.diagnostics, cmp.Or(ctx.Err(), w.out.Flush())
}

type writer struct {
	printer
	// net is a copy, whose inscriptions are made as the text has them.
	net     *cpn.Net
	options Options
	parser  syntax.Parser

	sheets []*sheet
	// anywhere has the nodes by id.
	anywhere map[string]*spot
	// ordered says that the text lists the page instances.
	ordered bool
	// keepsIDs says that the net has kept XML, which may refer to any id. ids has those that were written.
	keepsIDs bool
	ids      map[string]bool

	diagnostics cpn.Diagnostics
}

func (w *writer) dangling(where cpn.Location, what string) {
	w.diagnostics = append(w.diagnostics, cpn.Diagnostic{
		Severity: cpn.Warning, Code: "dangling-reference", Where: where,
		Message: what + " does not exist, so the reference is left out",
	})
}

func (w *writer) tellOfPositions() {
	placed := func(s *sheet) bool {
		return slices.ContainsFunc(s.Places, func(p *cpn.Place) bool { return p.Shape.Center != nil })
	}
	if !w.options.Positions && slices.ContainsFunc(w.sheets, placed) {
		w.diagnostics = append(w.diagnostics, cpn.Diagnostic{
			Severity: cpn.Info, Code: "positions-dropped",
			Message: "positions and colours are left out; --positions keeps them",
		})
	}
}

func (w *writer) section(title string, lines []string) {
	if len(lines) == 0 {
		return
	}
	w.gap()
	w.line(0, title)
	for _, line := range lines {
		w.line(1, line)
	}
}

// ml writes a head and its ML: on the same line, or under it if it has several lines.
func (w *writer) ml(depth int, head, ml string) {
	switch {
	case !isPlain(ml):
		w.line(depth, head, " ", rawMark, strconv.Quote(ml))
	case strings.Contains(ml, "\n"):
		w.line(depth, head)
		w.line(depth+1, ml)
	default:
		w.line(depth, head, " ", ml)
	}
}

// tidy gives ML the white space that it has after reading.
func tidy(ml string) string {
	tidied := shift(strings.Trim(strings.ReplaceAll(ml, "\r\n", "\n"), spaces), 0)
	if !isPlain(tidied) {
		return ml
	}
	return withoutCommentsIfCount(tidied)
}

// isPlain reports whether ML can stand in the text as it is.
func isPlain(ml string) bool {
	_, flaws := splitLines(ml)
	c := cursor{src: ml, end: len(ml)}
	likeArc := c.accept(",") || c.arrow() != ""
	return flaws == nil && !likeArc && !isRaw(ml) && !strings.Contains(ml, "\r") && utf8.ValidString(ml)
}

// printer writes lines at a depth, with at most one blank line between them.
type printer struct {
	out            *bufio.Writer
	started, apart bool
}

// gap puts a blank line before the next line, if there is one.
func (p *printer) gap() { p.apart = p.started }

func (p *printer) line(depth int, parts ...string) {
	if p.apart {
		p.out.WriteByte('\n')
	}
	p.started = true
	p.apart = false
	p.out.WriteString(strings.Repeat(" ", depth*step))
	p.out.WriteString(shift(strings.Join(parts, ""), depth*step))
	p.out.WriteByte('\n')
}

// step is the indentation of one level.
const step = 2
