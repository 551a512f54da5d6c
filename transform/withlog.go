package transform

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Play is a log entry as it bears on the net of an API: the transition that it tries, and the tokens that it needs
// and is granted.
type Play struct {
	Entry int
	// Transition is a name as [cpn.MLName] gives it.
	Transition  string
	Asks, Gives []Claim
	// Like is set if the entry has a status for which the net has no transition. Transition is then a new one, which
	// asks for what the transition of this name does, and gives nothing.
	Like string
}

// Claim is a token (client, id, ...) on a place, whose name is as [cpn.MLName] gives it.
type Claim struct {
	Place, Client string
	IDs           []string
}

// Names in a net that plays a log.
const (
	logPlace            = "Log"
	nextPlace           = "Next"
	requestPlace        = "Request"
	readTransition      = "Read"
	violationsPlace     = httpmap.ViolationsPlace
	violationTransition = "Violation"
	logValue            = "entries"
	ownedFunction       = "owned"
	entryVariable       = "e"
	numberVariable      = "n"
)

// WithLog returns a net that plays log entries, in order, on the places of a net made by [FromOpenAPI].
// Each is read onto the place Request, and fires its transition if the client holds what it asks for.
// Otherwise a transition of lower priority puts its number on the place Violations.
// So the net has one run, and one dead marking.
// Transitions that the log never tries are left out.
func WithLog(net *cpn.Net, plays []Play) (*cpn.Net, error) {
	if len(net.Pages) == 0 {
		return nil, errors.New("the net has no page")
	}
	if stored, err := httpmap.PolicyOf(net); err != nil {
		return nil, err
	} else if stored != nil {
		return policyWithLog(net, plays)
	}
	d := &logDrawing{
		drawing: drawing{net: net.Clone(), prefix: "log"}, tried: map[string]bool{},
		lengths: map[int]bool{}, first: "0",
	}
	for _, play := range slices.Backward(plays) {
		d.tried[play.Transition], d.first = true, strconv.Itoa(play.Entry)
	}
	for _, page := range d.net.Pages {
		d.addUndeclared(page, plays)
		if err := d.rewire(page); err != nil {
			return nil, err
		}
	}
	d.dropUnused()
	d.connectLog()
	d.declare(plays)
	return d.net, nil
}

// logDrawing turns the net of an API into one that plays a log.
type logDrawing struct {
	drawing
	tried   map[string]bool
	lengths map[int]bool
	// first is the number of the first entry.
	first string
}

// addUndeclared adds the transitions for statuses that the document does not declare.
func (d *logDrawing) addUndeclared(page *cpn.Page, plays []Play) {
	named := map[string]*cpn.Transition{}
	for _, t := range page.Transitions {
		named[cpn.MLName(t.Name)] = t
	}
	for _, play := range plays {
		like := named[play.Like]
		if play.Like == "" || like == nil || named[play.Transition] != nil {
			continue
		}
		t := d.addTransition(page, play.Transition)
		t.Guard, t.Code, t.Delay, t.Priority = like.Guard, like.Code, like.Delay, like.Priority
		named[play.Transition] = t
		for _, a := range page.Arcs {
			if a.Transition == like.ID && a.Kind != cpn.Output {
				page.Arcs = append(page.Arcs, &cpn.Arc{ID: d.newID(), Kind: a.Kind, Place: a.Place, Transition: t.ID})
			}
		}
	}
}

// rewire keeps the transitions that the log tries, and makes their arcs take their tokens from the entry.
func (d *logDrawing) rewire(page *cpn.Page) error {
	page.Transitions = slices.DeleteFunc(page.Transitions, func(t *cpn.Transition) bool {
		return !d.tried[cpn.MLName(t.Name)]
	})
	transitions := map[string]*cpn.Transition{}
	places := map[string]*cpn.Place{}
	used := map[string]bool{}
	for _, t := range page.Transitions {
		if t.Guard.Text != "" || t.Code.Text != "" || t.Delay.Text != "" || t.Priority.Text != "" {
			return editedError(page.LocateTransition(t))
		}
		transitions[t.ID] = t
	}
	for _, place := range page.Places {
		places[place.ID] = place
	}
	page.Arcs = slices.DeleteFunc(page.Arcs, func(a *cpn.Arc) bool {
		return transitions[a.Transition] == nil || places[a.Place] == nil ||
			strings.HasPrefix(places[a.Place].ColorSet.Text, httpmap.Issued)
	})
	for _, arc := range page.Arcs {
		place := places[arc.Place]
		suffix, owned := strings.CutPrefix(place.ColorSet.Text, ownedColorSet)
		length, err := strconv.Atoi(cmp.Or(suffix, "1"))
		if !owned || err != nil || arc.Kind != cpn.Output && arc.Kind != cpn.Double {
			return editedError(page.LocateArc(arc, place, transitions[arc.Transition]))
		}
		field := "asks"
		if arc.Kind == cpn.Output {
			field = "gives"
		}
		arc.Inscription.Text = fmt.Sprintf("%s(#%s %s,\n%s)", numbered(ownedFunction, length), field, entryVariable,
			syntax.Quote(cpn.MLName(place.Name)))
		used[place.ID], d.lengths[length] = true, true
	}
	page.Places = slices.DeleteFunc(page.Places, func(p *cpn.Place) bool { return !used[p.ID] })
	return nil
}

func editedError(where cpn.Location) error {
	return fmt.Errorf(
		"%s: a log can be put only into a net as cpnx made it, and this was edited; replay the log instead", where)
}

// dropUnused removes the pages, fusion members and declarations that rewiring left with nothing to do.
func (d *logDrawing) dropUnused() {
	first, kept := d.net.Pages[0], map[string]bool{}
	d.net.Pages = slices.DeleteFunc(d.net.Pages, func(p *cpn.Page) bool { return len(p.Transitions) == 0 })
	if len(d.net.Pages) == 0 {
		d.net.Pages = []*cpn.Page{first}
	}
	for _, page := range d.net.Pages {
		for _, place := range page.Places {
			kept[place.ID] = true
		}
	}
	for _, f := range d.net.Fusions {
		f.Places = slices.DeleteFunc(f.Places, func(id string) bool { return !kept[id] })
	}
	d.net.Fusions = slices.DeleteFunc(d.net.Fusions, func(f *cpn.Fusion) bool { return len(f.Places) < 2 })
	d.net.Declarations = slices.DeleteFunc(d.net.Declarations, func(block *cpn.Declaration) bool {
		return len(block.Children) > 0 && !slices.ContainsFunc(block.Children, func(d *cpn.Declaration) bool {
			return !httpmap.IsStored(d)
		})
	})
	// What a file held about its sheets and instances may name what is gone.
	d.net.Instances, d.net.Kept = nil, nil
}

func (d *logDrawing) connectLog() {
	const logged = "(" + numberVariable + "," + entryVariable + ")"
	var requests []*cpn.Place
	for _, page := range d.net.Pages {
		request := d.addPlace(page, requestPlace, "LOGGED", "")
		requests = append(requests, request)
		for _, t := range page.Transitions {
			t.Guard.Text = fmt.Sprintf("[#request %s = %s]", entryVariable, syntax.Quote(cpn.MLName(t.Name)))
			d.addArc(page, cpn.Input, request, t, logged)
		}
	}
	d.fuse(requests)

	page := d.net.Pages[0]
	violation, violations := d.addTransition(page, violationTransition), d.addPlace(page, violationsPlace, "NUMBER", "")
	violation.Priority.Text = "5000"
	violation.Shape.Style.LineColor = "Red"
	violations.Shape.Style.LineColor = "Red"
	d.addArc(page, cpn.Input, requests[0], violation, logged)
	d.addArc(page, cpn.Output, violations, violation, numberVariable)

	// With the lowest priority, this waits until the entry before is dealt with.
	read := d.addTransition(page, readTransition)
	read.Priority.Text = "10000"
	log, next := d.addPlace(page, logPlace, "LOGGED", logValue), d.addPlace(page, nextPlace, "NUMBER", "1`"+d.first)
	d.addArc(page, cpn.Input, next, read, numberVariable)
	d.addArc(page, cpn.Input, log, read, logged)
	d.addArc(page, cpn.Output, next, read, "#next "+entryVariable)
	d.addArc(page, cpn.Output, requests[0], read, logged)
}

func (d *logDrawing) declare(plays []Play) {
	all := []*cpn.Declaration{
		declare(cpn.ColorSet, "colset NUMBER = int;"),
		declare(cpn.ColorSet, "colset NAME = string;"),
		declare(cpn.ColorSet, "colset IDS = list ID;"),
		declare(cpn.ColorSet, "colset CLAIM = product NAME * CLIENT * IDS;"),
		declare(cpn.ColorSet, "colset CLAIMS = list CLAIM;"),
		declare(cpn.ColorSet, "colset ENTRY = record request:NAME * asks:CLAIMS * gives:CLAIMS * next:NUMBER;"),
		declare(cpn.ColorSet, "colset LOGGED = product NUMBER * ENTRY;"),
		declare(cpn.Variables, "var %s : NUMBER;", numberVariable),
		declare(cpn.Variables, "var %s : ENTRY;", entryVariable),
	}
	for _, length := range slices.Sorted(maps.Keys(d.lengths)) {
		ids := make([]string, length)
		for i := range ids {
			ids[i] = "i" + strconv.Itoa(i+1)
		}
		all = append(all, declare(cpn.ML, "fun %s (claims : CLAIMS, place) = List.mapPartial\n"+
			"  (fn (p, c, [%[2]s]) => if p = place then SOME (c,%[2]s) else NONE | _ => NONE) claims;",
			numbered(ownedFunction, length), strings.Join(ids, ",")))
	}
	tokens := make([]string, len(plays))
	for i, play := range plays {
		next := 0
		if i+1 < len(plays) {
			next = plays[i+1].Entry
		}
		tokens[i] = fmt.Sprintf("\n  (%d, {request=%s, asks=%s, gives=%s, next=%d})",
			play.Entry, syntax.Quote(play.Transition), formatClaims(play.Asks), formatClaims(play.Gives), next)
	}
	d.addBlock("The log",
		append(all, declare(cpn.ML, "val %s : LOGGED list = [%s];", logValue, strings.Join(tokens, ",")))...)
}

func formatClaims(claims []Claim) string {
	texts := make([]string, len(claims))
	for i, claim := range claims {
		ids := make([]string, len(claim.IDs))
		for j, part := range claim.IDs {
			ids[j] = syntax.Quote(part)
		}
		texts[i] = fmt.Sprintf("(%s,%s,[%s])", syntax.Quote(claim.Place), syntax.Quote(claim.Client),
			strings.Join(ids, ","))
	}
	return "[" + strings.Join(texts, ",") + "]"
}
