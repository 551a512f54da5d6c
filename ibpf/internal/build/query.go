package build

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf/internal/structure"
	"github.com/cpnx/cpnx/internal/mlname"
)

// queryWriter states Definitions 5 and 6 in ML, for CPN Tools' state space tool.
type queryWriter struct {
	*builder
	// mark returns the expression for a place's marking in the node.
	mark func(*process, *cpn.Place) string
	// node, x and xs are pattern variables, which no constructor of the design hides.
	node, x, xs string
}

func (b *builder) query(top *cpn.Page, flat bool) string {
	name := func(text string) string { return b.values.Name(text, mlname.Value) }
	q := &queryWriter{builder: b, node: name("n"), x: name("x"), xs: name("xs")}
	q.mark = func(p *process, place *cpn.Place) string {
		page := p.page
		if flat {
			page = top
		}
		return fmt.Sprintf("Mark.%s'%s 1 %s", page.Name, place.Name, q.node)
	}
	finished := name("isFinished")
	kept := name("kept")
	intact := name("isIntact")
	single := name("single")
	consistent := name("isConsistent")
	var ends, memories, definitions []string
	conditions := []string{fmt.Sprintf("List.all %s (%s %s)", intact, kept, q.node)}
	for _, p := range b.processes {
		sessions := name("sessionsOf" + p.role.colorSet)
		ends, memories = append(ends, q.finished(p)), append(memories, q.mark(p, p.memory))
		definitions = append(definitions, q.sessions(sessions, p))
		conditions = append(conditions, fmt.Sprintf("%s (%s ^^ List.concat (map %s (%s %s)))", single,
			q.mark(p, p.terminal), sessions, kept, q.node))
	}
	return strings.Join(slices.Concat(
		[]string{
			"(* Calculate the state space, then evaluate this text as ML. *)",
			fmt.Sprintf("fun %s %s =\n  %s;", finished, q.node, strings.Join(ends, " andalso\n  ")),
			fmt.Sprintf("fun %s %s = %s;", kept, q.node, strings.Join(memories, " ^^\n  ")),
			q.clauses(intact, func(p *parameter) (string, string) {
				return strings.Repeat("_,", len(p.owners)) + q.x, q.x
			}),
		},
		definitions,
		[]string{
			fmt.Sprintf("fun %s %s = length (remdupl %[2]s) <= 1;", single, q.xs),
			fmt.Sprintf("fun %s %s =\n  %s;", consistent, q.node, strings.Join(conditions, " andalso\n  ")),
			fmt.Sprintf("val %s = PredAllNodes %s;", name("finishedStates"), finished),
			fmt.Sprintf("val %s = PredAllNodes (fn %s => %s %[2]s andalso not (%[4]s %[2]s));", name("violatingStates"),
				q.node, finished, consistent),
		}), "\n")
}

// finished tests that a participant's end places hold what one of its routes leaves there.
func (q *queryWriter) finished(p *process) string {
	var routes []string
	for _, sizes := range p.graph.Finish(func(n structure.Node) bool { return p.control[n] }).Sizes {
		routes = append(routes, fmt.Sprintf("(%d,%d)", sizes[0], sizes[1]))
	}
	return fmt.Sprintf("mem [%s] (size (%s), size (%s))", strings.Join(routes, ","), q.mark(p, p.terminal),
		q.mark(p, p.memory))
}

// sessions declares the function that lists the sessions of a participant that a parameter names.
func (q *queryWriter) sessions(function string, of *process) string {
	return q.clauses(function, func(p *parameter) (string, string) {
		i := slices.Index(p.owners, of.graph.Participant)
		if i < 0 {
			return "", ""
		}
		return strings.Repeat("_,", i) + q.x + strings.Repeat(",_", len(p.owners)-i), "[" + q.x + "]"
	})
}

// clauses declares a function by cases. The parameters that get no pattern give the empty list.
func (q *queryWriter) clauses(function string, clause func(*parameter) (pattern, result string)) string {
	var lines []string
	for _, declared := range q.design.Parameters {
		p := q.parameters[declared.Name.Text]
		if pattern, result := clause(p); pattern != "" {
			lines = append(lines, fmt.Sprintf("%s (%s (%s)) = %s", function, p.constructor, pattern, result))
		}
	}
	if len(lines) < len(q.design.Parameters) { // SML/NJ refuses a clause that cannot be reached
		lines = append(lines, function+" _ = []")
	}
	return "fun " + strings.Join(lines, "\n  | ") + ";"
}
