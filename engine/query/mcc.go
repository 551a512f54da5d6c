package query

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/xmlio"
)

// ReadFormulas reads a reachability, upper bound, CTL or LTL file of the Model Checking Contest. A question's Text is
// the property's id. A fault within a formula shows when it is asked, as a [FormulaError].
func ReadFormulas(r io.Reader, limits cpn.Limits) ([]Question, error) {
	data, err := textio.ReadAll(r, limits)
	if err != nil {
		return nil, err
	}
	document, err := xmlio.Parse(data, limits)
	if err != nil {
		return nil, err
	}
	if root := document.Root().Tag; root != "property-set" {
		return nil, fmt.Errorf("not a formula file: the root element is <%s>, not <property-set>", root)
	}
	var questions []Question
	for i, property := range document.Root().SelectElements("property") {
		id, body := property.SelectElement("id"), property.SelectElement("formula")
		if id == nil || strings.TrimSpace(id.Text()) == "" {
			return nil, fmt.Errorf("property %d needs an <id>", i+1)
		}
		name := strings.Join(strings.Fields(id.Text()), "_") // an answer's line has the id as one word
		questions = append(questions, Question{Text: name, compile: func(c *compiler) (goal, error) {
			g, err := c.contestGoal(body)
			if err != nil {
				return g, &FormulaError{name, err}
			}
			return g, nil
		}})
	}
	if questions == nil {
		return nil, errors.New("the file has no <property>")
	}
	return questions, nil
}

// FormulaError is a fault in a property of a formula file.
type FormulaError struct {
	ID  string
	Err error
}

func (e *FormulaError) Error() string { return "property " + e.ID + ": " + e.Err.Error() }
func (e *FormulaError) Unwrap() error { return e.Err }

func (c *compiler) contestGoal(body *etree.Element) (goal, error) {
	if body == nil {
		return goal{}, errors.New("it has no <formula>")
	}
	e, err := onlyChild(body)
	if err != nil {
		return goal{}, err
	}
	if e.Tag == "place-bound" {
		places, err := contestNodes(e, c.places)
		return goal{kind: task.Bound, measure: tokenCount(places)}, err
	}
	if inner, err := onlyChild(e); err == nil && e.Tag == "all-paths" && isLinear(inner) {
		f, err := contestReader{c, true}.formula(inner)
		return goal{kind: task.LTL, formula: f}, err
	}
	f, err := contestReader{c, false}.formula(e)
	return goal{kind: task.CTL, formula: f}, err
}

// isLinear reports whether what stands under "all-paths" is LTL. So is a lone X, F, G or U, which CTL has too, if
// the property's id says so: the two differ on X at a dead marking.
func isLinear(e *etree.Element) bool {
	if e.FindElement(".//all-paths") != nil || e.FindElement(".//exists-path") != nil ||
		e.Tag == "all-paths" || e.Tag == "exists-path" {
		return false
	}
	if id := e.FindElement("../../../id"); id != nil && strings.Contains(id.Text(), "LTL") {
		return true
	}
	nested := func(tag string) bool { return e.FindElement(".//"+tag) != nil }
	return !slices.Contains(temporalTags, e.Tag) || slices.ContainsFunc(temporalTags, nested)
}

var temporalTags = []string{"next", "finally", "globally", "until"}

var linearOperators = map[string]func(*logic.Formula) *logic.Formula{
	"next": logic.Next, "finally": logic.Finally, "globally": logic.Globally,
}

// contestReader compiles the formulas of one logic.
type contestReader struct {
	*compiler
	linear bool
}

func onlyChild(e *etree.Element) (*etree.Element, error) {
	children := e.ChildElements()
	if len(children) != 1 {
		return nil, fmt.Errorf("<%s> holds %d elements, not one", e.Tag, len(children))
	}
	return children[0], nil
}

// contestOperand compiles the one formula within e.
func (c contestReader) operand(e *etree.Element) (*logic.Formula, error) {
	child, err := onlyChild(e)
	if err != nil {
		return nil, err
	}
	return c.formula(child)
}

func (c contestReader) formula(e *etree.Element) (*logic.Formula, error) {
	switch e.Tag {
	case "true":
		return logic.True, nil
	case "false":
		return logic.False, nil
	case "deadlock":
		return logic.Dead, nil
	case "is-fireable":
		transitions, err := contestNodes(e, c.transitions)
		return logic.Enabled(transitions), err
	case "integer-le":
		return c.contestComparison(e)
	case "exists-path":
		return c.path(e, "E")
	case "all-paths":
		return c.path(e, "A")
	case "negation":
		p, err := c.operand(e)
		if err != nil {
			return nil, err
		}
		return logic.Not(p), nil
	case "conjunction", "disjunction":
		var args []*logic.Formula
		for _, child := range e.ChildElements() {
			arg, err := c.formula(child)
			if err != nil {
				return nil, err
			}
			args = append(args, arg)
		}
		if e.Tag == "conjunction" {
			return logic.And(args...), nil
		}
		return logic.Or(args...), nil
	case "next", "finally", "globally", "until":
		if !c.linear {
			return nil, fmt.Errorf("<%s> has no path quantifier of its own, in a formula that is not LTL", e.Tag)
		}
		return c.temporal(e, "")
	}
	return nil, fmt.Errorf("<%s> is not a formula", e.Tag)
}

func (c contestReader) path(quantifier *etree.Element, letter string) (*logic.Formula, error) {
	e, err := onlyChild(quantifier)
	if err != nil {
		return nil, err
	}
	return c.temporal(e, letter)
}

// temporal compiles an operator under the path quantifier of the given letter, or in LTL under none.
func (c contestReader) temporal(e *etree.Element, letter string) (*logic.Formula, error) {
	switch e.Tag {
	case "next", "finally", "globally":
		p, err := c.operand(e)
		if err != nil {
			return nil, err
		}
		if c.linear {
			return linearOperators[e.Tag](p), nil
		}
		return prefixOperators[letter+map[string]string{"next": "X", "finally": "F", "globally": "G"}[e.Tag]](p), nil
	case "until":
		before, reach := e.SelectElement("before"), e.SelectElement("reach")
		if before == nil || reach == nil {
			return nil, errors.New("<until> needs <before> and <reach>")
		}
		p, err := c.operand(before)
		if err != nil {
			return nil, err
		}
		q, err := c.operand(reach)
		if err != nil {
			return nil, err
		}
		if c.linear {
			return logic.Until(p, q), nil
		}
		return untilOperators[letter+"U"](p, q), nil
	}
	return nil, fmt.Errorf("<%s> holds <%s>, not a temporal operator", e.Parent().Tag, e.Tag)
}

func (c *compiler) contestComparison(e *etree.Element) (*logic.Formula, error) {
	sides := e.ChildElements()
	if len(sides) != 2 {
		return nil, fmt.Errorf("<%s> holds %d elements, not two", e.Tag, len(sides))
	}
	// The comparison holds if left minus right is at most zero.
	var difference linearSum
	if err := cmp.Or(c.addTerm(&difference, sides[0], true), c.addTerm(&difference, sides[1], false)); err != nil {
		return nil, err
	}
	return logic.AtMost(difference.sum, -difference.constant), nil
}

// addTerm adds an integer expression to the sum, or subtracts it.
func (c *compiler) addTerm(sum *linearSum, e *etree.Element, plus bool) error {
	switch e.Tag {
	case "tokens-count":
		places, err := contestNodes(e, c.places)
		tokens := logic.Tokens(places)
		if !plus {
			tokens = tokens.Times(-1)
		}
		sum.sum = sum.sum.Plus(tokens)
		return err
	case "integer-constant":
		n, err := strconv.ParseInt(strings.TrimSpace(e.Text()), 10, 62)
		if !plus {
			n = -n
		}
		sum.constant += n
		if err != nil || max(sum.constant, -sum.constant) > 1<<62 {
			return fmt.Errorf("%q is not an integer in range", e.Text())
		}
		return nil
	case "integer-sum", "integer-difference":
		for i, term := range e.ChildElements() {
			keepsSign := i == 0 || e.Tag == "integer-sum"
			if err := c.addTerm(sum, term, plus == keepsSign); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("<%s> is not a supported integer expression", e.Tag)
}

// contestNodes returns the sorted indexes of the places or transitions that e lists.
func contestNodes(e *etree.Element, d *check.Directory) (all []int, err error) {
	if text := strings.TrimSpace(e.Text()); text != "" {
		return nil, fmt.Errorf("<%s> holds the bare text %q; put each name in <%s>", e.Tag, text, d.Kind)
	}
	for _, child := range e.ChildElements() {
		if child.Tag != d.Kind {
			return nil, fmt.Errorf("<%s> holds <%s>, not <%s>", e.Tag, child.Tag, d.Kind)
		}
		found, err := d.FindID(strings.TrimSpace(child.Text()))
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.Sort(all)
	return all, nil
}
