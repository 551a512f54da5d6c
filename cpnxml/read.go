package cpnxml

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/xmlio"
)

// Read reads a .cpn file of format 2 to 6. The net need not be sound: its ML is not checked, and references to
// missing objects are kept. The diagnostics are warnings about what had to be guessed or left without meaning.
func Read(ctx context.Context, r io.Reader, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	data, err := textio.ReadAll(r, limits)
	if err != nil {
		return nil, nil, err
	}
	doc, err := xmlio.ParseLarge(data, limits, "workspaceElements")
	if err != nil {
		return nil, nil, err
	}
	root := fromXML(doc.Root())
	for _, token := range doc.Child {
		if comment, ok := token.(*etree.Comment); ok {
			root.add(leaf(tagComment, comment.Data))
		}
	}
	return readTree(ctx, root, envelopeOfFile(data, doc), limits)
}

type reader struct {
	dialect
	limits      cpn.Limits
	diagnostics cpn.Diagnostics
	unnamed     int  // objects met that have no id
	commentOnly bool // the data block has no declaration
}

func readTree(
	ctx context.Context, root *node, envelope envelope, limits cpn.Limits,
) (*cpn.Net, cpn.Diagnostics, error) {
	body := root.child("cpnet")
	switch {
	case root.key != "workspaceelements":
		return nil, nil, fmt.Errorf("not a .cpn file: the root element is <%s>, not <workspaceElements>", root.tag)
	case body == nil:
		return nil, nil, errors.New("the file holds no net: <workspaceElements> has no <cpnet>")
	}
	r := &reader{dialect: dialectOf(root.child("generator")), limits: limits}
	if r.format > newestFormat {
		r.warn("newer-format", cpn.Location{}, "the file has format %d, and was read as format %d", r.format,
			newestFormat)
	}
	r.warnOfRepeatedIDs(body)
	stored, err := r.takeDataBlock(body.child("globbox"))
	if err != nil {
		return nil, nil, err
	}
	net := &cpn.Net{Declarations: r.declarations(body.child("globbox")), RealTime: r.realTime(body.child("options"))}
	for page := range body.all("page") {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		net.Pages = append(net.Pages, r.page(page))
	}
	net.Fusions = r.fusions(body, net)
	if tree := body.child("instances"); tree != nil {
		net.Instances = append([]*cpn.Instance{}, r.instances(tree)...)
	}
	net.Monitors = r.topMonitors(body, net)
	net.Report = r.report(body.child("options"))
	renderer := newRenderer(net)
	renderer.dialect = r.dialect
	keep(&object{&net.Kept, renderer.root}, root)
	envelope.commentOnly = r.commentOnly
	envelope.store(net.Kept.Of(keptFormat))
	if err := restoreData(net, stored, limits); err != nil {
		return nil, nil, err
	}
	return net, r.diagnostics, nil
}

func (r *reader) warn(code string, where cpn.Location, format string, args ...any) {
	r.diagnostics = append(r.diagnostics, cpn.Diagnostic{
		Severity: cpn.Warning, Code: code, Where: where, Message: fmt.Sprintf(format, args...),
	})
}

const madeUpID = "cpnx-no-id-"

// id returns the id of an object, or makes one up, since the model needs it.
func (r *reader) id(n *node) string {
	if id := n.get("id"); id != "" {
		return id
	}
	r.unnamed++
	return madeUpID + strconv.Itoa(r.unnamed)
}

func (r *reader) realTime(options *node) bool {
	for option := range options.all("option") {
		if option.get("name") == keyRealTime {
			option.key = keyRealTime
			value := option.child("value").child("boolean").content()
			if !isTrue(value) && !strings.EqualFold(value, "false") {
				r.warn(codeUnreadable, cpn.Location{Node: "option " + keyRealTime},
					"%q is neither true nor false, so time is taken to be whole numbers", value)
			}
			return isTrue(value)
		}
	}
	return false
}

func (r *reader) fusions(body *node, net *cpn.Net) []*cpn.Fusion {
	places, names := map[string]bool{}, map[string]bool{}
	for _, page := range net.Pages {
		for _, place := range page.Places {
			places[place.ID] = true
		}
	}
	var fusions []*cpn.Fusion
	for n := range body.all("fusion") {
		fusion := &cpn.Fusion{ID: r.id(n), Name: n.get("name")}
		where := cpn.Location{Node: fmt.Sprintf("fusion set %q", fusion.Name), ID: fusion.ID}
		if names[fusion.Name] {
			n.key = keyIgnored
			r.warn("ignored-fusion", where, "an earlier fusion set has this name, so CPN Tools ignores this one")
			continue
		}
		names[fusion.Name] = true
		for member := range n.all("fusion_elm") {
			if id := member.get("idref"); places[id] {
				fusion.Places = append(fusion.Places, id)
			} else {
				member.key = keyIgnored
				r.warn("ignored-fusion", where, "no place has the id %q, so CPN Tools ignores this member", id)
			}
		}
		fusions = append(fusions, fusion)
	}
	return fusions
}

func (r *reader) instances(parent *node) []*cpn.Instance {
	var instances []*cpn.Instance
	for n := range parent.all("instance") {
		instance := &cpn.Instance{ID: r.id(n), Transition: n.get("trans"), Children: r.instances(n)}
		if instance.Transition == "" {
			instance.Page = n.get("page")
		}
		instances = append(instances, instance)
	}
	return instances
}
