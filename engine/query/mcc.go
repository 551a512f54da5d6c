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
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/xmlio"
)

// ReadFormulas reads a reachability, upper bound or CTL file of the Model Checking Contest. A question's Text is the
// property's id. A fault within a formula shows when it is asked, as a [FormulaError].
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
		return goal{measure: tokenCount(places)}, err
	}
	f, err := c.contestFormula(e)
	return goal{formula: f}, err
}

func onlyChild(e *etree.Element) (*etree.Element, error) {
	children := e.ChildElements()
	if len(children) != 1 {
		return nil, fmt.Errorf("<%s> holds %d elements, not one", e.Tag, len(children))
	}
	return children[0], nil
}

// contestOperand compiles the one formula within e.
func (c *compiler) contestOperand(e *etree.Element) (*formula, error) {
	child, err := onlyChild(e)
	if err != nil {
		return nil, err
	}
	return c.contestFormula(child)
}

func (c *compiler) contestFormula(e *etree.Element) (*formula, error) {
	switch e.Tag {
	case "true":
		return and(), nil
	case "false":
		return or(), nil
	case "deadlock":
		return deadAtom(), nil
	case "is-fireable":
		transitions, err := contestNodes(e, c.transitions)
		return enabledAtom(transitions), err
	case "integer-le":
		return c.contestComparison(e)
	case "exists-path":
		return c.contestPath(e, "E")
	case "all-paths":
		return c.contestPath(e, "A")
	case "negation":
		p, err := c.contestOperand(e)
		if err != nil {
			return nil, err
		}
		return not(p), nil
	case "conjunction", "disjunction":
		var args []*formula
		for _, child := range e.ChildElements() {
			arg, err := c.contestFormula(child)
			if err != nil {
				return nil, err
			}
			args = append(args, arg)
		}
		if e.Tag == "conjunction" {
			return and(args...), nil
		}
		return or(args...), nil
	case "next", "finally", "globally", "until":
		return nil, fmt.Errorf("<%s> has no path quantifier of its own: LTL is not supported", e.Tag)
	}
	return nil, fmt.Errorf("<%s> is not a formula", e.Tag)
}

func (c *compiler) contestPath(quantifier *etree.Element, letter string) (*formula, error) {
	e, err := onlyChild(quantifier)
	if err != nil {
		return nil, err
	}
	switch e.Tag {
	case "next", "finally", "globally":
		p, err := c.contestOperand(e)
		if err != nil {
			return nil, err
		}
		return prefixOperators[letter+map[string]string{"next": "X", "finally": "F", "globally": "G"}[e.Tag]](p), nil
	case "until":
		before, reach := e.SelectElement("before"), e.SelectElement("reach")
		if before == nil || reach == nil {
			return nil, errors.New("<until> needs <before> and <reach>")
		}
		p, err := c.contestOperand(before)
		if err != nil {
			return nil, err
		}
		q, err := c.contestOperand(reach)
		if err != nil {
			return nil, err
		}
		return untilOperators[letter+"U"](p, q), nil
	}
	return nil, fmt.Errorf("<%s> holds <%s>, not a temporal operator: LTL is not supported", quantifier.Tag, e.Tag)
}

func (c *compiler) contestComparison(e *etree.Element) (*formula, error) {
	sides := e.ChildElements()
	if len(sides) != 2 {
		return nil, fmt.Errorf("<%s> holds %d elements, not two", e.Tag, len(sides))
	}
	// The comparison holds if left minus right is at most zero.
	var difference linearSum
	if err := cmp.Or(c.addTerm(&difference, sides[0], true), c.addTerm(&difference, sides[1], false)); err != nil {
		return nil, err
	}
	return atom(needMarking, func(s *state) (bool, error) {
		return difference.constant+s.count(difference.added) <= s.count(difference.subtracted), nil
	}), nil
}

// linearSum is a constant, plus the tokens on some places, minus those on others.
type linearSum struct {
	constant          int64
	added, subtracted []int
}

// addTerm adds an integer expression to the sum, or subtracts it.
func (c *compiler) addTerm(sum *linearSum, e *etree.Element, plus bool) error {
	switch e.Tag {
	case "tokens-count":
		places, err := contestNodes(e, c.places)
		if plus {
			sum.added = append(sum.added, places...)
		} else {
			sum.subtracted = append(sum.subtracted, places...)
		}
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
