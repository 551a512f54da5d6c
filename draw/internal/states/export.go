package states

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/picture/instances"
)

// Graphviz reads backslash codes and HTML entities in labels.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\l`)

// DOT writes the graph for Graphviz, with an edge for each binding.
func (g Graph) DOT(ctx context.Context, w io.Writer) error {
	l, err := g.labeller()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "digraph \"%s\" {\n  node [shape=box, style=rounded];\n",
		dotEscaper.Replace(instances.Printable(g.Title)))
	for _, n := range g.shown {
		label, look := l.heading(n), ""
		if lines := l.marking(n, g.Net().Places()); lines != nil {
			label += "\n" + strings.Join(lines, "\n") + "\n"
		}
		if n == 0 {
			look = ", penwidth=3"
		}
		if l.dead[n] {
			look += ", color=red, peripheries=2"
		} else if !l.whole(n) {
			look += `, style="rounded,dashed"`
		}
		if l.highlighted(n) {
			look += ", fontcolor=blue"
		}
		if _, err := fmt.Fprintf(out, "  %d [label=\"%s\"%s];\n", n+1, dotEscaper.Replace(label), look); err != nil {
			return err
		}
		arcs, err := l.arcs(ctx, n)
		if err != nil {
			return err
		}
		for _, arc := range arcs {
			fmt.Fprintf(out, "  %d -> %d [label=\"%s\"];\n", n+1, arc.target+1, dotEscaper.Replace(arc.label))
		}
	}
	out.WriteString("}\n")
	return out.Flush()
}

// Aldebaran writes the graph as a labelled transition system in the .aut format, which numbers states from 0. The
// format has no way to escape a quotation mark, so a label has ML's code for it.
func (g Graph) Aldebaran(ctx context.Context, w io.Writer) error {
	l, err := g.labeller()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "des (0,%d,%d)\n", g.Arcs(), g.Nodes())
	for n := range statespace.Node(g.Nodes()) {
		arcs, err := l.arcs(ctx, n)
		if err != nil {
			return err
		}
		for _, arc := range arcs {
			_, err = fmt.Fprintf(out, "(%d,\"%s\",%d)\n", n, strings.ReplaceAll(arc.label, `"`, `\034`), arc.target)
			if err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
