package replay

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// String gives the violation on one line, without its position in the log.
func (v Violation) String() string {
	who := shown(v.Client)
	if v.Address != v.Client && v.Address != "" {
		who += " at " + shown(v.Address)
	}
	start := fmt.Sprintf("%s violation: %s answered %d (%s): %s asked for ", v.Kind, shown(v.Request), v.Status,
		v.Outcome, who)
	if v.Object != "" {
		return start + shown(v.Object) + " " + shown(v.Asked) + v.whose()
	}
	return start + shown(v.Asked) + " and holds " + v.holds()
}

func (v Violation) holds() string {
	held := make([]string, len(v.Held))
	for i, id := range v.Held {
		held[i] = shown(id)
	}
	holds := strings.Join(held, ", ")
	if more := v.HeldCount - len(v.Held); more > 0 {
		holds += fmt.Sprintf(" and %d more", more)
	} else if v.HeldCount == 0 {
		holds = "none"
	}
	return holds
}

// whose ends the sentence about a violation of a policy.
func (v Violation) whose() string {
	o := v.Owner
	if o == nil {
		return ", which is private"
	}
	text, name := ", which", shown(o.Name)
	if o.Parent != "" {
		text += " is in " + shown(o.Parent) + ", which"
	}
	if o.Naming != "" {
		name = "the user with " + shown(o.Naming) + " " + name
	}
	if o.Member {
		text += " is shared with " + name
	} else {
		text += " belongs to " + name
	}
	text += fmt.Sprintf(" (entry %d)", o.Entry)
	if v.Kind == ControlFlow {
		text += "; the log has not shown who else may use it"
	}
	return text
}

// shown cuts and quotes text from a log where needed, so that an attacker cannot forge or flood a report.
func shown(text string) string {
	const longest = 200
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	if text == "" || strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsPrint(r) || r == unicode.ReplacementChar
	}) {
		return strconv.Quote(text)
	}
	return text
}

// WriteSummary writes the counts by operation, those of the worst clients, and the totals.
func (r *Result) WriteSummary(w io.Writer) error {
	const maxClients = 10
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	const columns = "checked\tgrants\tdata-flow\tsucceeded\tcontrol-flow\n"
	row := func(head string, c Counts) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\n", head, c.Checked, c.Grants, c.DataFlow, c.Succeeded,
			c.ControlFlow)
	}
	if r.Covered > 0 {
		fmt.Fprint(table, "operation\trequests\t"+columns)
		for _, op := range r.Operations {
			if op.InNet {
				row(fmt.Sprintf("%s\t%d", shown(op.Operation), op.Requests), op.Counts)
			}
		}
		fmt.Fprintln(table)
	}
	if len(r.Clients) > 0 {
		fmt.Fprint(table, "client\t"+columns)
		for _, c := range r.Clients[:min(len(r.Clients), maxClients)] {
			row(shown(c.Client), c.Counts)
		}
		if more := len(r.Clients) - maxClients; more > 0 {
			fmt.Fprintf(table, "and %d more; --json lists all\n", more)
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	fmt.Fprintf(&b, "Entries: %d; %d match the API; the net covers %d (%.1f%%); bad lines: %d\n",
		r.Entries, r.Matched, r.Covered, 100*float64(r.Covered)/float64(max(r.Entries, 1)), r.Skipped)
	fmt.Fprintf(&b, "Violations: %d data-flow (%d succeeded), %d control-flow\n", r.DataFlow, r.Succeeded,
		r.ControlFlow)
	if r.Accepted > 0 {
		fmt.Fprintf(&b, "Accepted by the baseline: %d\n", r.Accepted)
	}
	_, err := io.WriteString(w, b.String())
	return err
}
