package document

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// draft is a version while a batch changes it.
type draft struct {
	*version
	// objects are those that there were before the current edit.
	objects index
	created []string
}

// create returns the id for an object that the batch reports.
func (d *draft) create() string {
	id := d.freshID()
	d.created = append(d.created, id)
	return id
}

func (d *draft) find(id string) (object, error) {
	if o, found := d.objects[id]; found {
		return o, nil
	}
	if digits, isNumbered := strings.CutPrefix(id, "$"); isNumbered {
		if n, err := strconv.Atoi(digits); err == nil && 1 <= n && n <= len(d.created) {
			return d.find(d.created[n-1])
		}
	}
	return object{}, fmt.Errorf("nothing in the net has the id %q", id)
}

// kind is what an edit may demand of an object.
type kind struct {
	name  string
	holds func(object) bool
}

var (
	anything     = kind{"object", func(object) bool { return true }}
	aPage        = kind{"page", object.isPage}
	aNode        = kind{"place or transition", object.isNode}
	aPlace       = kind{"place", func(o object) bool { return o.place != nil }}
	aTransition  = kind{"transition", func(o object) bool { return o.transition != nil }}
	anArc        = kind{"arc", func(o object) bool { return o.arc != nil }}
	aDeclaration = kind{"declaration", func(o object) bool { return o.declaration != nil }}
	aMonitor     = kind{"monitor", func(o object) bool { return o.monitor != nil }}
	aDrawnObject = kind{"node, arc or note", func(o object) bool { return o.page != nil && !o.isPage() }}
)

func (d *draft) get(wanted kind, id string) (object, error) {
	o, err := d.find(id)
	if err == nil && !wanted.holds(o) {
		return object{}, fmt.Errorf("the id %q belongs to no %s", id, wanted.name)
	}
	return o, err
}

// selection is some objects, each once.
type selection struct {
	objects []object
	has     map[string]bool
}

func (d *draft) getAll(wanted kind, ids []string) (selection, error) {
	s := selection{has: map[string]bool{}}
	for _, id := range ids {
		o, err := d.get(wanted, id)
		if err != nil {
			return s, err
		}
		if !s.has[o.id] {
			s.has[o.id] = true
			s.objects = append(s.objects, o)
		}
	}
	if len(ids) == 0 {
		return s, errors.New("nothing is selected")
	}
	return s, nil
}

// getOnPage returns objects that lie on one page, with that page.
func (d *draft) getOnPage(ids []string) (selection, *cpn.Page, error) {
	s, err := d.getAll(aDrawnObject, ids)
	if err != nil {
		return s, nil, err
	}
	for _, o := range s.objects {
		if o.page != s.objects[0].page {
			return s, nil, errors.New("the selection lies on several pages")
		}
	}
	return s, s.objects[0].page, nil
}

// farthest is well within the positions that every format and picture can hold.
const farthest = 1e7

func checkPoints(points ...cpn.Point) error {
	for _, p := range points {
		if !(math.Abs(p.X) <= farthest && math.Abs(p.Y) <= farthest) {
			return fmt.Errorf("the position (%g, %g) is too far out", p.X, p.Y)
		}
	}
	return nil
}

// takenBy has the names, also as ML sees them.
func takenBy(names []string) map[string]bool {
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
		taken[cpn.MLName(name)] = true
	}
	return taken
}

// freeName returns the stem with the least number after it that makes it differ from the names.
func freeName(stem string, names []string) string {
	taken := takenBy(names)
	stem = strings.TrimRight(stem, "0123456789")
	for n := 1; ; n++ {
		if name := stem + strconv.Itoa(n); !taken[name] {
			return name
		}
	}
}

func nodeNames(page *cpn.Page) []string {
	var names []string
	for _, p := range page.Places {
		names = append(names, p.Name)
	}
	for _, t := range page.Transitions {
		names = append(names, t.Name)
	}
	return names
}
