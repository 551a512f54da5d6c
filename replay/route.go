package replay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/transform"
)

// route is an operation, tied to its transitions.
type route struct {
	*httpmap.Operation
	summary   OperationSummary
	pathNames []string
	asks      extractor
	// outcomes has an element for each response. undeclared checks a status that has no transition.
	outcomes   []outcome
	undeclared outcome
	// stem starts the names that such statuses get in a net that plays a log.
	stem string
	// transitions has those of the whole net, by name.
	transitions map[string]*engine.Transition
	// nearly is set once a request has matched in part, and givesNothing once one has succeeded with a status that
	// has no link.
	nearly, givesNothing bool
}

// outcome is what a status does. Its firing is nil if it neither asks nor gives.
type outcome struct {
	*firing
	extractors []extractor
}

// extractor reads the values of variables from an exchange.
type extractor struct {
	values []httpmap.Value
	tuple  *linkexpr.Tuple
	yields *yields
}

func newExtractor(values []httpmap.Value) (extractor, error) {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.From
	}
	tuple, err := linkexpr.NewTuple(texts...)
	return extractor{values, tuple, &yields{found: make([]bool, len(values))}}, err
}

func (e extractor) rows(x *linkexpr.Exchange) ([][]string, error) {
	return e.hide(e.tuple.Rows(x))
}

// hide puts fingerprints in the place of secrets.
func (e extractor) hide(rows [][]string, err error) ([][]string, error) {
	for _, row := range rows {
		for i, text := range row {
			// The mark for any id must not be something that a client can have the server echo.
			if text != httpmap.NoID && e.values[i].Secret || text == httpmap.AnyID {
				row[i] = fingerprint(text)
			}
		}
	}
	return rows, err
}

// newRoutes ties a map to a net. A transition that is gone is a warning, since deleting one is a fair edit.
func newRoutes(net *engine.Net, m *httpmap.Map) (routes []*route, warnings []string, _ error) {
	transitions := map[string]*engine.Transition{}
	for _, t := range slices.Backward(net.Transitions()) {
		transitions[cpn.MLName(t.Node.Name)] = t
	}
	delete(transitions, "")
	stems := map[string]bool{}
	for _, op := range m.Operations {
		r, err := newRoute(net, op, transitions)
		if err != nil {
			return nil, nil, fmt.Errorf("the net's replay data for %s is damaged: %w", op, err)
		}
		for _, response := range op.Responses {
			if response.Transition != "" && transitions[response.Transition] == nil {
				warnings = append(warnings,
					fmt.Sprintf("the net has no transition %s, so %s %s is read as an undeclared status",
						response.Transition, op, response.Status))
			}
		}
		if r.undeclared.firing != nil {
			name := cpn.MLName(r.undeclared.transition.Node.Name)
			r.stem = name[:strings.LastIndex(name, "_")+1]
			for r.stem == "" || stems[r.stem] {
				r.stem += name + "_"
			}
			stems[r.stem] = true
		}
		routes = append(routes, r)
	}
	return routes, warnings, nil
}

func newRoute(net *engine.Net, op *httpmap.Operation, transitions map[string]*engine.Transition) (_ *route, err error) {
	r := &route{
		Operation: op, summary: OperationSummary{Operation: op.String()}, pathNames: httpmap.PathParameters(op.Path),
		transitions: transitions,
	}
	if r.asks, err = newExtractor(op.Asks); err != nil {
		return nil, err
	}
	r.outcomes = make([]outcome, len(op.Responses))
	for i, response := range op.Responses {
		t, o := transitions[response.Transition], &r.outcomes[i]
		if t == nil {
			continue
		}
		o.firing, o.extractors = newFiring(net, t, op.Asks, response.Gives), make([]extractor, len(response.Gives))
		for j, values := range response.Gives {
			if o.extractors[j], err = newExtractor(values); err != nil {
				return nil, err
			}
		}
		r.summary.InNet = true
		if len(op.Asks) > 0 && r.undeclared.firing == nil {
			r.undeclared.firing = o.firing
		}
	}
	return r, nil
}

func (r *route) edited() bool {
	return slices.ContainsFunc(r.outcomes, func(o outcome) bool { return o.firing != nil && !o.plain })
}

func (r *route) outcome(status int) outcome {
	if i := r.Response(status); i >= 0 && r.outcomes[i].firing != nil {
		return r.outcomes[i]
	}
	return r.undeclared
}

// nameIn says which transition a play tries. A status that has none gets its own, lest it pass for another.
func (r *route) nameIn(play *transform.Play, status int) {
	play.Transition = cpn.MLName(r.outcome(status).transition.Node.Name)
	if i := r.Response(status); i >= 0 && r.outcomes[i].firing != nil {
		return
	}
	play.Like, play.Transition = play.Transition, r.stem+"nostatus"
	if status > 0 {
		play.Transition = r.stem + strconv.Itoa(status)
	}
	for r.transitions[play.Transition] != nil {
		play.Transition += "_undeclared"
	}
}

// request shows a request without its query, and without its path if that holds a secret.
func (r *route) request(x *linkexpr.Exchange) string {
	secret := slices.ContainsFunc(r.pathNames, httpmap.IsSecret) ||
		slices.ContainsFunc(r.Asks, func(v httpmap.Value) bool { return v.Secret })
	if secret {
		return x.Method + " " + r.Path
	}
	return x.Method + " " + httpmap.RequestPath(x.URI)
}
