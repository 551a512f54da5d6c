package ibpf

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// WriteText writes the report for people: the participants, a table like the paper's Table II, and then the
// details of each configuration.
func (r *Report) WriteText(w io.Writer) error {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Participant\tInitial\tTerminal\tMemory")
	for _, p := range r.Participants {
		if p.Untrusted {
			p.Name += " (untrusted)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", p.Name, cell(p.Initial...), cell(p.Terminal...), cell(p.Memory...))
	}
	fmt.Fprintln(table, "\nConfiguration\tVulnerability\tNodes\tArcs\tFinished\tViolating\tExists?")
	for _, c := range r.Configurations {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%d\t%s\n", cell(c.Name), cell(c.Vulnerability), c.Nodes, c.Arcs,
			c.Finished, c.Violating, answers[c.Verdict])
	}
	for _, c := range r.Configurations {
		c.writeDetails(table)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for line := range strings.Lines(b.String()) {
		if _, err := fmt.Fprintln(w, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

var answers = map[Verdict]string{
	Vulnerable: "yes", Safe: "no (safe)", NeverFinishes: "no (never finishes)", Unknown: "unknown",
}

// cell puts texts on one line, without the tabs that would end a column.
func cell(texts ...string) string {
	return cmp.Or(strings.Join(strings.Fields(strings.Join(texts, ", ")), " "), "-")
}

func (c Result) rationality() string {
	switch {
	case c.Bounded == nil:
		return "not explored to the end"
	case !*c.Bounded:
		return "unbounded, so not rational"
	case !*c.Terminable:
		return "bounded but not terminable, so not rational"
	}
	return "bounded, terminable and rational"
}

// contrast continues "no transaction finishes" with what that says about the attack.
func (c Result) contrast() string {
	switch {
	case c.Blocked == nil:
		return ""
	case *c.Blocked:
		return ", though some do without the taint: the attack is blocked"
	}
	return ", nor does any without the taint: this says nothing about the attack"
}

func (c Result) writeDetails(w io.Writer) {
	if c.SameAs != "" {
		fmt.Fprintf(w, "\n%s: the same net as %s\n", cell(c.Name), cell(c.SameAs))
		return
	}
	fmt.Fprintf(w, "\n%s: %s\n", cell(c.Name), c.rationality())
	if c.Stopped != "" {
		fmt.Fprintf(w, "  The search stopped: %s.\n", cell(c.Stopped))
	}
	switch c.Verdict {
	case Safe:
		fmt.Fprintln(w, "  Transactions finish, and every finished state is consistent.")
	case NeverFinishes:
		fmt.Fprintf(w, "  No transaction finishes%s.\n", c.contrast())
	}
	for _, parameter := range c.Ignored {
		fmt.Fprintf(w, "  Not covered: %s is tainted, and nobody validates or keeps it.\n", cell(parameter))
	}
	for _, obstacle := range c.Obstacles {
		fmt.Fprintf(w, "  - %s\n", cell(obstacle))
	}
	for i, f := range c.Findings {
		fmt.Fprintf(w, "  Violation %d, in %d of %d finished states:\n", i+1, f.States, c.Finished)
		f.write(w)
	}
	for i, marking := range c.Markings {
		fmt.Fprintf(w, "  Violating marking %d:\n", i+1)
		marking.write(w)
	}
}

func (f Finding) write(w io.Writer) {
	for _, problem := range f.Problems {
		fmt.Fprintf(w, "  - %s\n", cell(problem))
	}
	fmt.Fprintln(w, "  A shortest attack:")
	for i, step := range f.Steps {
		var sends []string
		for _, m := range step.Sends {
			sends = append(sends, fmt.Sprintf("to %s: %s", m.To, cell(m.Parameters...)))
		}
		fmt.Fprintf(w, "    %2d\t%s\t%s\t%s\n", i+1, cell(step.Participant+" "+step.Session), step.Step,
			strings.Join(sends, "; "))
		for _, remark := range step.Remarks {
			fmt.Fprintf(w, "\t\t\t! %s\n", cell(remark))
		}
	}
	fmt.Fprintln(w, "  It ends in:")
	f.Marking.write(w)
}

func (m Marking) write(w io.Writer) {
	for _, place := range slices.Sorted(maps.Keys(m)) {
		fmt.Fprintf(w, "    %s\t%s\n", place, cell(m[place]))
	}
}
