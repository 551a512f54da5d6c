package transform

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// policyWithLog puts a log in the place of the server in the net of a policy. Each claim of a play is a step: its
// place is the name of the step's transition, and its ids are the step's id and value.
func policyWithLog(net *cpn.Net, plays []Play) (*cpn.Net, error) {
	d := &drawing{net: net.Clone(), prefix: "log"}
	entry, page := d.placeOn(serverPage, httpmap.EntryPlace)
	attacks, judge := d.placeOn("Judge", httpmap.AttacksPlace)
	if entry == nil || attacks == nil {
		return nil, errors.New("a log can be put only into a net with the pages that cpnx gave it; replay it instead")
	}
	page.Places, page.Transitions = []*cpn.Place{entry}, nil
	page.Arcs = nil
	read := d.addTransition(page, readTransition)
	read.Priority.Text = "10000"
	next := d.addPlace(page, nextPlace, "NUMBER", "1`1")
	d.addArc(page, cpn.Input, next, read, "n")
	d.addArc(page, cpn.Input, d.addPlace(page, logPlace, "LOGGED", logValue), read, "(n,e)")
	d.addArc(page, cpn.Output, next, read, "n + 1")
	d.addArc(page, cpn.Output, entry, read, "e")
	d.addArc(judge, cpn.Output, d.addPlace(judge, violationsPlace, "NUMBER", ""), feeder(judge, attacks), "#entry q")

	d.net.Declarations = slices.DeleteFunc(d.net.Declarations, func(block *cpn.Declaration) bool {
		return block.Text == samplesBlock || slices.ContainsFunc(block.Children, httpmap.IsStored)
	})
	// What a file held about its sheets and instances may name what is gone.
	d.net.Instances, d.net.Kept = nil, nil
	var tokens []string
	for _, play := range plays {
		for _, step := range play.Asks {
			if len(step.IDs) != 2 {
				return nil, fmt.Errorf("entry %d was not played on the net of a policy", play.Entry)
			}
			tokens = append(tokens, fmt.Sprintf("\n  (%d, (%s,%d,%s,%s,%s))", len(tokens)+1, syntax.Quote(step.Place),
				play.Entry, syntax.Quote(step.Client), syntax.Quote(step.IDs[0]), syntax.Quote(step.IDs[1])))
		}
	}
	d.addBlock("The log",
		declare(cpn.ColorSet, "colset LOGGED = product NUMBER * ENTRY;"),
		declare(cpn.ML, "val %s : LOGGED list = [%s];", logValue, strings.Join(tokens, ",")))
	return d.net, nil
}

// placeOn finds a place that a transition gives tokens to, by its page's name and its own.
func (d *drawing) placeOn(pageName, name string) (*cpn.Place, *cpn.Page) {
	for _, page := range d.net.Pages {
		for _, place := range page.Places {
			if page.Name == pageName && place.Name == name && feeder(page, place) != nil {
				return place, page
			}
		}
	}
	return nil, nil
}

// feeder returns the first transition that gives tokens to a place.
func feeder(page *cpn.Page, place *cpn.Place) *cpn.Transition {
	for _, t := range page.Transitions {
		if slices.ContainsFunc(page.Arcs, func(a *cpn.Arc) bool {
			return a.Kind == cpn.Output && a.Place == place.ID && a.Transition == t.ID
		}) {
			return t
		}
	}
	return nil
}
