package experiment

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"math"
	"os"
	"sync"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/textio"
)

// identity is all that decides what a run gives.
type identity struct {
	// Model is a digest.
	Model    string   `json:"model"`
	Seed     uint64   `json:"seed"`
	Set      []string `json:"set"`
	Vary     []string `json:"vary"`
	Until    float64  `json:"until"`
	Steps    int64    `json:"steps"`
	WarmUp   float64  `json:"warmUp"`
	Batches  int      `json:"batches"`
	Measures []string `json:"measures"`
}

func (e *Experiment) identify(model string, fixed []engine.Override) identity {
	p := e.plan
	id := identity{Model: model, Seed: e.seed, Until: p.Until, Steps: p.Steps, WarmUp: p.WarmUp, Batches: p.Batches}
	for _, setting := range fixed {
		id.Set = append(id.Set, setting.Name+"="+setting.Expr)
	}
	for _, parameter := range p.Vary {
		id.Vary = append(id.Vary, fmt.Sprintf("%s=%q", parameter.Name, parameter.Values))
	}
	for _, m := range p.Measures {
		id.Measures = append(id.Measures, string(m.Kind)+" "+m.Of)
	}
	return id
}

// aspects puts all but the model in words.
func (id identity) aspects() []string {
	return []string{
		fmt.Sprint("the seed ", id.Seed), fmt.Sprintf("the settings %q", id.Set),
		fmt.Sprint("the parameters ", id.Vary),
		fmt.Sprint("the time limit ", id.Until), fmt.Sprint("the step limit ", id.Steps),
		fmt.Sprint("the warm-up ", id.WarmUp), fmt.Sprint(id.Batches, " batches"),
		fmt.Sprintf("the measures %q", id.Measures),
	}
}

func (id identity) digest() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %q", id.Model, id.aspects()))
	return hex.EncodeToString(sum[:6])
}

// mismatch says how stored runs differ from the wanted ones, if they do.
func (id identity) mismatch(wanted identity) string {
	if id.Model != wanted.Model {
		return "is from another model"
	}
	want := wanted.aspects()
	for i, have := range id.aspects() {
		if have != want[i] {
			return fmt.Sprintf("is from another experiment: it has %s, and this one %s", have, want[i])
		}
	}
	return ""
}

// modelDigest sums up what a net does, and leaves out how it looks. It names each field, so that a field which is
// added to [cpn.Net] does not make strangers of stored runs.
type modelDigest struct {
	mutex sync.Mutex
	hash  hash.Hash
}

func newModelDigest(net *cpn.Net) *modelDigest {
	d := &modelDigest{hash: sha256.New()}
	d.add("real time", fmt.Sprint(net.RealTime))
	for declaration := range net.AllDeclarations() {
		d.add("declaration", declaration.Text)
	}
	for _, page := range net.Pages {
		d.addPage(page)
	}
	for _, fusion := range net.Fusions {
		d.add("fusion", fusion.Places...)
	}
	d.addInstances(net.Instances)
	for m := range net.AllMonitors() {
		d.add("monitor", m.Name, string(m.Kind), fmt.Sprint(m.Disabled, m.Timed, m.Negated),
			m.Init, m.Predicate, m.Observer, m.Action, m.Stop)
		for _, node := range m.Nodes {
			d.add("node", append([]string{node.ID}, node.Via...)...)
		}
	}
	return d
}

func (d *modelDigest) add(kind string, texts ...string) { fmt.Fprintf(d.hash, "%s %q\n", kind, texts) }

func (d *modelDigest) addPage(page *cpn.Page) {
	d.add("page", page.ID, page.Name)
	for _, p := range page.Places {
		d.add("place", p.ID, p.Name, p.ColorSet.Text, p.InitialMarking.Text, string(p.Port))
	}
	for _, t := range page.Transitions {
		d.add("transition", t.ID, t.Name, t.Guard.Text, t.Delay.Text, t.Code.Text, t.Priority.Text)
		if t.Substitution != nil {
			d.add("subpage", t.Substitution.Subpage)
			for _, assignment := range t.Substitution.Ports {
				d.add("port", assignment.Port, assignment.Socket)
			}
		}
	}
	for _, a := range page.Arcs {
		d.add("arc", string(a.Kind), a.Place, a.Transition, a.Inscription.Text)
	}
}

func (d *modelDigest) addInstances(instances []*cpn.Instance) {
	for _, instance := range instances {
		d.add("instance", instance.Page, instance.Transition)
		d.addInstances(instance.Children)
	}
}

// withLoadedFiles adds each file that the net opens under the context.
func (d *modelDigest) withLoadedFiles(ctx context.Context) context.Context {
	outer := textio.Opened(ctx)
	return textio.WithOpened(ctx, func(file *os.File) {
		outer(file)
		d.mutex.Lock()
		defer d.mutex.Unlock()
		// A file that cannot be read fails the net's own reading of it.
		io.Copy(d.hash, io.NewSectionReader(file, 0, math.MaxInt64))
	})
}

func (d *modelDigest) String() string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return hex.EncodeToString(d.hash.Sum(nil))
}
