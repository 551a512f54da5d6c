package cpnxml

import (
	"strconv"

	"github.com/cpnx/cpnx/cpn"
)

// renderer spells the model as CPN Tools 4 would save it. Kept XML is the difference between that and a file.
type renderer struct {
	dialect
	net       *cpn.Net
	pageNames map[string]string // by page id
	fusedIn   map[string]string // the name of each fused place's set
}

func newRenderer(net *cpn.Net) *renderer {
	r := &renderer{net: net, pageNames: map[string]string{}, fusedIn: map[string]string{}}
	for _, page := range net.Pages {
		r.pageNames[page.ID] = page.Name
	}
	for _, fusion := range net.Fusions {
		for _, id := range fusion.Places {
			r.fusedIn[id] = fusion.Name
		}
	}
	return r
}

// hold adds an attribute that the model holds. The usual value stands for an empty one.
func (n *node) hold(name, value, usual string) *node {
	if value == "" {
		n.attrs = append(n.attrs, attr{name, usual, defaulted})
	} else {
		n.attrs = append(n.attrs, attr{name, value, modelled})
	}
	return n
}

// holdText is hold for the text.
func (n *node) holdText(value, usual string) *node {
	n.text, n.textOrigin = value, modelled
	if value == "" {
		n.text, n.textOrigin = usual, defaulted
	}
	return n
}

// custom adds an attribute that the model does not hold.
func (n *node) custom(name, value string) *node {
	n.attrs = append(n.attrs, attr{name: name, value: value})
	return n
}

// freshID is the id of a node that the model has no id for. The writer replaces it.
const freshID = ""

func identified(tag, id string) *node { return element(tag).hold("id", id, freshID) }

func standIn(key string, kept *cpn.Kept, render func() *node) *node {
	return &node{key: key, object: &object{kept, render}}
}

func truth(value bool) string {
	if value {
		return "true"
	}
	return ""
}

func (r *renderer) root() *node {
	body := element("cpnet").add(element("globbox").add(declarationStandIns(r.net.Declarations)...))
	for _, page := range r.net.Pages {
		body.add(standIn("page", &page.Kept, func() *node { return r.page(page) }))
	}
	for _, fusion := range r.net.Fusions {
		body.add(standIn("fusion", &fusion.Kept, func() *node { return renderFusion(fusion) }))
	}
	if r.net.Instances != nil {
		body.add(element("instances").add(renderInstances(r.net.Instances)...))
	}
	body.add(r.options(), element("binders"), r.topMonitors())
	generator := element("generator", "tool", toolName, "version", toolVersion, "format", strconv.Itoa(newestFormat))
	return element("workspaceElements").add(generator, body)
}

func renderFusion(fusion *cpn.Fusion) *node {
	n := identified("fusion", fusion.ID).hold("name", fusion.Name, "")
	for _, id := range fusion.Places {
		n.add(element("fusion_elm").hold("idref", id, ""))
	}
	return n
}

func renderInstances(instances []*cpn.Instance) []*node {
	nodes := make([]*node, len(instances))
	for i, instance := range instances {
		nodes[i] = identified("instance", instance.ID).add(renderInstances(instance.Children)...)
		if instance.Transition != "" {
			nodes[i].hold("trans", instance.Transition, "")
		} else {
			nodes[i].hold("page", instance.Page, "")
		}
	}
	return nodes
}

// renderBinder opens a window with a sheet for each of the first few top pages, panned to the middle of its nodes.
func renderBinder(net *cpn.Net) *node {
	const mostSheets = 8
	pages, sheets := pagesByID(net), element("sheets")
	order := element("zorder")
	for _, instance := range net.Instances {
		page := pages[instance.Page]
		if page == nil || len(sheets.children) == mostSheets {
			continue
		}
		middle := middleOf(page)
		order.add(element("position", "value", strconv.Itoa(len(sheets.children))))
		sheets.add(element("cpnsheet", "id", freshID, "panx", decimal(-middle.X), "pany", decimal(middle.Y),
			"zoom", decimal(1), "instance", instance.ID).add(element("zorder").add(element("position", "value", "0"))))
	}
	if len(sheets.children) == 0 {
		return nil
	}
	return element("cpnbinder", "id", freshID, "x", "260", "y", "40", "width", "960", "height", "680").add(sheets,
		order)
}

func pagesByID(net *cpn.Net) map[string]*cpn.Page {
	pages := make(map[string]*cpn.Page, len(net.Pages))
	for _, page := range net.Pages {
		if pages[page.ID] == nil {
			pages[page.ID] = page
		}
	}
	return pages
}

func middleOf(page *cpn.Page) cpn.Point {
	var sum cpn.Point
	for _, place := range page.Places {
		center := offset(place.Shape.Center, 0, 0)
		sum.X, sum.Y = sum.X+center.X, sum.Y+center.Y
	}
	count := float64(max(len(page.Places), 1))
	return cpn.Point{X: float64(int(sum.X / count)), Y: float64(int(sum.Y / count))}
}

func decimal(value float64) string {
	if value == 0 {
		return "0.000000" // also for a negative zero
	}
	return strconv.FormatFloat(value, 'f', 6, 64)
}
