package transform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/internal/policy"
)

// policyDrawing draws places where they are first needed on each page, and fuses those of one name.
type policyDrawing struct {
	drawing
	pages  map[string]*cpn.Page
	copies map[string][]*cpn.Place
	titles mlname.Scope
}

func (d *policyDrawing) page(name string) *cpn.Page {
	if d.pages[name] == nil {
		d.pages[name] = &cpn.Page{ID: d.newID(), Name: d.titles.Name(mlname.Identifier(name, "P"), mlname.Field)}
		d.net.Pages = append(d.net.Pages, d.pages[name])
	}
	return d.pages[name]
}

func (d *policyDrawing) place(page *cpn.Page, name string) *cpn.Place {
	if at := slices.IndexFunc(page.Places, func(p *cpn.Place) bool { return p.Name == name }); at >= 0 {
		return page.Places[at]
	}
	place := d.addPlace(page, name, policyColorSets[name], policyMarkings[name])
	if name == httpmap.AttacksPlace {
		place.Shape.Style.LineColor = "Red"
	}
	d.copies[name] = append(d.copies[name], place)
	return place
}

func (d *policyDrawing) draw(rule ruleTransition) {
	page := d.page(rule.page)
	t := d.addTransition(page, rule.name)
	t.Priority.Text = rule.priority
	if rule.guard != "" {
		t.Guard.Text = "[" + rule.guard + "]"
	}
	connect := func(kind cpn.ArcKind, arcs []arcTo) {
		for _, arc := range arcs {
			d.addArc(page, kind, d.place(page, arc.place), t, arc.inscription)
		}
	}
	connect(cpn.Input, rule.takes)
	connect(cpn.Double, rule.reads)
	connect(cpn.Output, rule.gives)
}

func (p *policyPlan) reserveNames() {
	p.nodes.Reserve(httpmap.NewCaller, logPlace, nextPlace, readTransition, violationsPlace, violationTransition)
	p.nodes.Reserve(slices.Collect(maps.Keys(policyColorSets))...)
	for _, rule := range slices.Concat(ownershipRule(), serving()) {
		p.nodes.Reserve(rule.name)
	}
}

func (p *policyPlan) net(clients, ids int) *cpn.Net {
	d := &policyDrawing{
		drawing: drawing{net: &cpn.Net{Name: cmp.Or(printable(p.api.Title), "API")}, prefix: "ID"},
		pages:   map[string]*cpn.Page{}, copies: map[string][]*cpn.Place{},
	}
	p.drawSteps(d)
	for _, rule := range slices.Concat(ownershipRule(), serving()) {
		if rule.needs == "" || d.copies[rule.needs] != nil {
			d.draw(rule)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.copies)) {
		d.fuse(d.copies[name])
	}
	p.declareRule(&d.drawing)
	p.declareSamples(&d.drawing, clients, ids)
	d.addBlock("Replay data", p.replayData(d.net)...)
	return d.net
}

// drawSteps gives each kind of object its pages, after one for the users.
func (p *policyPlan) drawSteps(d *policyDrawing) {
	const usersPage, stepsOnPage = "Users", 10
	takes := func(name string) []arcTo {
		return []arcTo{{httpmap.EntryPlace, "(" + syntax.Quote(name) + ",n,c,id,v)"}}
	}
	d.draw(ruleTransition{
		page: usersPage, name: httpmap.NewCaller, takes: takes(httpmap.NewCaller),
		gives: []arcTo{{namesPlace, "(c," + syntax.Quote(policy.User) + ",c)"}},
	})
	drawn := map[string]int{}
	for _, s := range p.steps {
		if s.Transition == "" {
			continue
		}
		page := usersPage
		if s.Kind != "" {
			page = "Object " + s.Kind
		}
		if number := drawn[s.Kind]/stepsOnPage + 1; number > 1 {
			page = fmt.Sprint(page, " ", number)
		}
		drawn[s.Kind]++
		label := printable(s.Operations[0])
		if more := len(s.Operations) - 1; more > 0 {
			label += fmt.Sprintf("\nand %d more", more)
		}
		d.draw(ruleTransition{
			page: page, name: s.Transition + "\n(" + label + ")", takes: takes(s.Transition), gives: s.outputs,
		})
	}
}

func (p *policyPlan) declareRule(d *drawing) {
	var types, functions []*cpn.Declaration
	for _, text := range policyTypes {
		types = append(types, declare(cpn.ColorSet, "colset %s;", text))
	}
	for _, text := range policyVariables {
		types = append(types, declare(cpn.Variables, "var %s;", text))
	}
	d.addBlock("Users, objects and rights", types...)
	kinds := func(name string, test func(*policy.Kind) bool) *cpn.Declaration {
		var names []string
		for _, k := range p.Kinds {
			if test(k) {
				names = append(names, k.Name)
			}
		}
		return declare(cpn.ML, "val %s : KIND list = %s;", name, quoteAll(names))
	}
	d.addBlock("The policy",
		declare(cpn.ML, "val trusted : CLIENT list = %s;", quoteAll(canonicalIDs(p.Trusted))),
		kinds("owned", (*policy.Kind).Owned),
		kinds("shared", func(k *policy.Kind) bool {
			return k.Has(func(s policy.Showing) bool { return s.Member != nil && policy.InResponse(s.Member.Name) })
		}),
		kinds("nested", func(k *policy.Kind) bool {
			return k.Has(func(s policy.Showing) bool { return s.Parent != nil })
		}))
	for _, text := range policyFunctions {
		functions = append(functions, declare(cpn.ML, "%s", text))
	}
	d.addBlock("Judging a request", functions...)
}

const samplesBlock = "What the server does in a simulation"

// declareSamples says what can happen in a simulation, where each client has its own ids of every kind.
func (p *policyPlan) declareSamples(d *drawing, clients, ids int) {
	var names, objects, responses, requests []string
	for i := range clients {
		names = append(names, fmt.Sprint("client", i+1))
		for j := range ids {
			objects = append(objects, fmt.Sprintf(`("%s","%d")`, names[i], i*ids+j+1))
		}
	}
	for _, s := range p.steps {
		sample := "\n  " + s.samples + " " + syntax.Quote(s.Transition)
		if s.Does == httpmap.Asks {
			requests = append(requests, sample)
		} else if s.Transition != "" {
			responses = append(responses, sample)
		}
	}
	d.addBlock(samplesBlock,
		declare(cpn.ML, "val rounds = 2;"),
		declare(cpn.ML, "val clients = %s;", quoteAll(names)),
		declare(cpn.ML, "val objects = [%s];", strings.Join(objects, ",")),
		declare(cpn.ML, "fun each items f = List.concat (List.map f items);"),
		declare(cpn.ML, "fun ofUsers t : ENTRY list = each clients (fn c => [(t,0,c,c,c)]);"),
		declare(cpn.ML, "fun ofOwners t : ENTRY list = each objects (fn (c,id) => [(t,0,c,id,c)]);"),
		declare(cpn.ML, "fun ofParents t : ENTRY list = each objects (fn (c,id) => [(t,0,c,id,id)]);"),
		declare(cpn.ML, "fun ofValues values t : ENTRY list =\n"+
			"  each objects (fn (c,id) => each values (fn v => [(t,0,c,id,v)]));"),
		declare(cpn.ML, "fun ofRequests t : ENTRY list = each (\"\" :: clients) (fn c =>\n"+
			"  each objects (fn (_,id) => [(t,0,c,id,%q), (t,0,c,id,%q)]));", httpmap.Answered, httpmap.Refused),
		declare(cpn.ML, "val callers = ofUsers %q;", httpmap.NewCaller),
		declare(cpn.ML, "val responses : ENTRY list = List.concat [%s];", strings.Join(responses, ",")),
		declare(cpn.ML, "val requests : ENTRY list = List.concat [%s];", strings.Join(requests, ",")))
}

func (p *policyPlan) replayData(net *cpn.Net) []*cpn.Declaration {
	stored := &httpmap.Policy{Identity: p.Identity, IdentityLine: p.IdentityLine, Public: p.public}
	stored.Drawing = httpmap.DrawingOf(net)
	for _, s := range p.steps {
		stored.Steps = append(stored.Steps, s.Step)
	}
	operations := newPlan(p.api, nil).httpMap()
	for _, op := range operations.Operations {
		op.Responses = nil
	}
	return append(operations.Declarations(), stored.Declarations()...)
}

func canonicalIDs(ids []string) (all []string) {
	for _, id := range ids {
		all = append(all, httpmap.CanonicalID(id))
	}
	return all
}
