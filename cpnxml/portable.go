package cpnxml

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml/internal/binding"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
)

// Options are for [Portable] and [Repair], which run a net's declarations.
type Options struct {
	Limits cpn.Limits
	// Dir is the folder whose files the net may load. AllowFiles lifts that restriction.
	Dir        string
	AllowFiles bool
}

func (o Options) check(ctx context.Context, net *cpn.Net) (*check.Net, error) {
	return check.Check(ctx, net, check.Options{Limits: o.Limits, Dir: o.Dir, AllowFiles: o.AllowFiles})
}

// Portable says whether CPN Tools will take the file that [Write] makes of net. An error among the diagnostics is
// something that it refuses to load, check or explore, or that it damages. The net's own faults, such as type errors,
// are among them. The error result is for a limit or a cancelled context.
func Portable(ctx context.Context, net *cpn.Net, options Options) (cpn.Diagnostics, error) {
	checked, err := options.check(ctx, net)
	if err != nil {
		return nil, err
	}
	defer checked.Env.Close()
	f, err := prepare(net, options.Limits)
	if err != nil {
		return nil, err
	}
	found := &findings{list: checked.Diagnostics}
	for i, d := range found.list {
		if d.Code == check.BrokenMonitor {
			found.list[i].Severity = cpn.Error
			found.list[i].Fix = "mend the monitor, or remove it"
		}
		if d.Code == codeDangling && d.Fix == "" {
			found.list[i].Fix = "connect it to something that exists, or remove it"
		}
	}
	found.declarations(f)
	found.stateSpaceNames(checked.Env)
	found.transitions(checked)
	found.joinedColorSets(checked)
	found.fusedMarkings(f.net)
	found.monitors(checked)
	found.names(f)
	found.drawing(f.net)
	found.spellings(f.net)
	if err := found.instances(f, options.Limits); err != nil {
		return nil, err
	}
	found.file(f)
	return found.list, ctx.Err()
}

const (
	codeDangling     = "dangling-reference"
	codeIgnoredGuard = "ignored-guard"
	codeDuplicate    = "duplicate-id"
	codeFusedUnit    = "fused-unit"
	codeFusedMarking = "fused-marking"
	codeResult       = "unwanted-result"
	codeComment      = "comment-declaration"
	codeRefused      = "refused-declaration"
	codeReserved     = "reserved-name"
	codeUnsafeName   = "unsafe-name"
	useRepair        = ", as convert --repair does"
)

type findings struct{ list cpn.Diagnostics }

func (f *findings) add(severity cpn.Severity, code string, where cpn.Location, message, fix string) {
	f.list = append(f.list, cpn.Diagnostic{Severity: severity, Code: code, Where: where, Message: message, Fix: fix})
}

func (f *findings) transitions(checked *check.Net) {
	for _, page := range checked.Source.Pages {
		for _, t := range page.Transitions {
			rule, where := checked.Rules[t], page.LocateTransition(t)
			if rule == nil {
				continue
			}
			f.list = append(f.list, binding.Judge{Env: checked.Env}.Check(rule, where)...)
			if rule.ComputedGuard {
				where.Part, where.Text = "guard", t.Guard.Text
				f.add(cpn.Error, codeIgnoredGuard, where,
					"CPN Tools ignores or refuses a list of conditions that is not written out",
					"write "+rule.ListedGuard()+useRepair)
			}
			if hasUnwantedResult(rule) {
				where.Part, where.Text = "code segment", t.Code.Text
				f.add(cpn.Error, codeResult, where,
					"CPN Tools refuses an action that has no outputs and gives a value", `end it in "; ()"`+useRepair)
			}
			if rule.Priority < 0 {
				where.Part, where.Text = "priority", t.Priority.Text
				f.add(cpn.Error, "negative-priority", where, "a negative priority crashes CPN Tools' scheduler",
					"add a constant to all priorities")
			}
		}
	}
	if len(checked.Rules)+len(checked.BrokenRules) == 0 {
		f.add(cpn.Error, "no-transition", cpn.Location{},
			"CPN Tools' state space tool does not start on a net without transitions", "add a transition")
	}
}

// hasUnwantedResult reports whether an action without outputs gives anything but ().
func hasUnwantedResult(rule *check.Rule) bool {
	return rule.Code != nil && len(rule.Code.Outputs) == 0 &&
		!ml.SameType(rule.Code.Action.Checked.Type(), ml.TupleOf())
}

// locate describes an object by the id and name that the user knows it by.
func (r *record) locate() cpn.Location {
	where := cpn.Location{Node: fmt.Sprintf("%s with id %q", r.kind, r.oldID), ID: r.oldID}
	if name := strings.Join(strings.Fields(r.oldName), " "); name != "" {
		where.Node = fmt.Sprintf("%s %q", r.kind, name)
	}
	if r.page != nil {
		where.Page = r.page.Name
	}
	return where
}

func (f *findings) names(file *file) {
	type qualified struct {
		kind, name string
		page       *cpn.Page
	}
	taken := map[qualified]bool{}
	for _, r := range file.records {
		if r.name == nil || r.kind == "fusion" {
			continue
		}
		name := qualified{r.kind, cpn.MLName(*r.name), r.page}
		switch {
		case name.name == "":
			f.add(cpn.Error, "empty-name", r.locate(),
				"CPN Tools' state space tool needs a name that starts with a letter", "give it one"+useRepair)
		case taken[name]:
			f.add(cpn.Error, "name-clash", r.locate(),
				fmt.Sprintf("CPN Tools' state space tool knows this and an earlier %s by the same name, %s",
					r.kind, name.name),
				"make the names differ before their first punctuation mark"+useRepair)
		case r.kind == "place" && blankBeforeBreak.MatchString(*r.name):
			f.add(cpn.Warning, "blank-before-break", r.locate(),
				"a blank before a line break in a name is reported to crash the editor", "remove it"+useRepair)
		}
		taken[name] = true
	}
}

func (f *findings) drawing(net *cpn.Net) {
	if lacksUnit(net) {
		f.add(cpn.Error, "undeclared-unit", cpn.Location{},
			"a place without a colour set has UNIT, which is not declared", `declare "colset UNIT = unit;"`+useRepair)
	}
	fused := fusedUnits(net, everyPlace)
	for _, page := range net.Pages {
		for _, place := range page.Places {
			if fused[place] {
				f.add(cpn.Warning, codeFusedUnit, page.LocatePlace(place),
					"CPN Tools 4's editor gives its simulator no colour set for a fusion place of UNIT",
					"give it an alias of UNIT, and write its tokens as 1`()"+useRepair)
			}
		}
		eachInscribedTest(page, func(arc *cpn.Arc, where cpn.Location) {
			f.add(cpn.Error, "needless-inscription", where,
				"CPN Tools allows no inscription on an inhibitor or reset arc", "remove it"+useRepair)
		})
	}
}

func everyPlace(*cpn.Place) bool { return true }

func lacksUnit(net *cpn.Net) bool {
	return !declaresUnit(net) && slices.ContainsFunc(net.Pages, func(page *cpn.Page) bool {
		return slices.ContainsFunc(page.Places, func(place *cpn.Place) bool { return trim(place.ColorSet.Text) == "" })
	})
}

// eachArc visits the arcs of a page with their ends, which are nil if they are not on the page.
func eachArc(page *cpn.Page, visit func(*cpn.Arc, *cpn.Place, *cpn.Transition)) {
	places, transitions := map[string]*cpn.Place{}, map[string]*cpn.Transition{}
	for _, place := range page.Places {
		places[place.ID] = place
	}
	for _, t := range page.Transitions {
		transitions[t.ID] = t
	}
	for _, arc := range page.Arcs {
		visit(arc, places[arc.Place], transitions[arc.Transition])
	}
}

// eachInscribedTest visits the inhibitor and reset arcs that have an inscription, but for the one that the editor
// itself writes and drops.
func eachInscribedTest(page *cpn.Page, visit func(*cpn.Arc, cpn.Location)) {
	eachArc(page, func(arc *cpn.Arc, place *cpn.Place, t *cpn.Transition) {
		text := trim(arc.Inscription.Text)
		editors := text == "1`()" && place != nil && isUnit(place)
		if (arc.Kind == cpn.Inhibitor || arc.Kind == cpn.Reset) && text != "" && !editors {
			visit(arc, page.LocateArc(arc, place, t))
		}
	})
}

func (f *findings) instances(file *file, limits cpn.Limits) error {
	if file.net.Instances == nil {
		return nil // CPN Tools works the tree out
	}
	trial := *file.net
	changed, err := completeInstances(&trial, file.ids, limits)
	if changed {
		f.add(cpn.Error, "instance-tree", cpn.Location{},
			"the instance tree does not match the pages; CPN Tools crashes on an instance of nothing, and drops a "+
				"page that has no instance",
			"rebuild the tree"+useRepair)
	}
	return err
}
