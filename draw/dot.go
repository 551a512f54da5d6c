package draw

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/picture/instances"
	"github.com/cpnx/cpnx/internal/picture/sheet"
)

// Graphviz reads backslash codes and HTML entities in labels.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// dotLabel quotes the texts that are not blank, each on its own lines.
func dotLabel(texts ...string) string {
	var lines []string
	for _, text := range texts {
		for line := range strings.Lines(strings.TrimSpace(text)) {
			lines = append(lines, dotEscaper.Replace(instances.Printable(strings.Join(strings.Fields(line), " "))))
		}
	}
	return `"` + strings.Join(lines, `\n`) + `"`
}

var dotHeads = map[cpn.ArcKind]string{
	cpn.Double: ", dir=both", cpn.Inhibitor: ", arrowhead=odot", cpn.Reset: ", arrowhead=normalnormal",
}

// writeDOT leaves the layout to Graphviz. Several pages become clusters.
func writeDOT(ctx context.Context, w io.Writer, net *cpn.Net, options Options) error {
	pages, err := choosePages(net, options.Page)
	if err != nil {
		return err
	}
	net = net.Clone()
	tags := layout.TagsOf(net)
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "digraph %s {\n  rankdir=LR;\n", dotLabel(options.Title))
	for _, index := range pages {
		if err := ctx.Err(); err != nil {
			return err
		}
		page := net.Pages[index]
		layout.Abbreviate(page)
		layout.Fold(page)
		if len(pages) == 1 {
			writeDOTPage(out, page, "", tags)
			continue
		}
		fmt.Fprintf(out, "  subgraph cluster%d {\n  label=%s;\n", index+1, dotLabel(sheet.PageName(page)))
		writeDOTPage(out, page, fmt.Sprint("_", index+1), tags)
		out.WriteString("  }\n")
	}
	out.WriteString("}\n")
	return out.Flush()
}

func writeDOTPage(out *bufio.Writer, page *cpn.Page, suffix string, tags layout.Tags) {
	places, transitions := map[string]string{}, map[string]string{}
	node := func(name, look, tag string, texts ...string) {
		if tag != "" {
			look, texts = look+", peripheries=2", append(slices.Clip(texts), "<"+tag+">")
		}
		fmt.Fprintf(out, "  %s [%s, label=%s];\n", name, look, dotLabel(texts...))
	}
	for i, p := range page.Places {
		places[p.ID] = fmt.Sprint("p", i+1, suffix)
		node(places[p.ID], "shape=ellipse", tags.OfPlace(p), p.Name, prefixed(": ", p.ColorSet.Text),
			prefixed("= ", p.InitialMarking.Text))
	}
	for i, t := range page.Transitions {
		transitions[t.ID] = fmt.Sprint("t", i+1, suffix)
		look, name := "shape=box", t.Activity()
		if t.Silent {
			look, name = "shape=box, style=filled, fillcolor=black, fontcolor=white, width=0.2", ""
		}
		node(transitions[t.ID], look, tags.OfTransition(t), name, t.Guard.Text, t.Delay.Text, t.Priority.Text,
			t.Code.Text)
	}
	for _, a := range page.Arcs {
		from, to := places[a.Place], transitions[a.Transition]
		if a.Kind == cpn.Output {
			from, to = to, from
		}
		if a.Kind == cpn.Inhibitor || a.Kind == cpn.Reset {
			a.Inscription.Text = ""
		}
		if from != "" && to != "" {
			fmt.Fprintf(out, "  %s -> %s [label=%s%s];\n", from, to, dotLabel(a.Inscription.Text), dotHeads[a.Kind])
		}
	}
}

func prefixed(prefix, text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return prefix + text
}
