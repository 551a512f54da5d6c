package cpnxml

import (
	"context"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml/internal/binding"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
)

// refusal is a transition whose variables CPN Tools cannot bind.
type refusal struct {
	page  *cpn.Page
	rule  *check.Rule
	code  string
	where cpn.Location
}

// guardsAndActions writes out the guards that CPN Tools would ignore, and drops the results that it would refuse.
func (r *repairer) guardsAndActions(ctx context.Context, options Options) error {
	checked, err := options.check(ctx, r.net)
	if err != nil {
		return err
	}
	for _, page := range r.net.Pages {
		for _, t := range page.Transitions {
			rule := checked.Rules[t]
			if rule == nil {
				continue
			}
			if hasUnwantedResult(rule) {
				text, action := t.Code.Text, rule.Code.Action.AST.Range()
				t.Code.Text = text[:action.Start] + "(" + text[action.Start:action.End] + "); ()" + text[action.End:]
				r.changed(codeResult, page.LocateTransition(t), `added "; ()" to the action`)
			}
			if rule.ComputedGuard {
				t.Guard.Text = rule.ListedGuard()
				r.changed(codeIgnoredGuard, page.LocateTransition(t), "changed the guard to %s", t.Guard.Text)
			}
		}
	}
	return checked.Env.Close()
}

// bindings tries the remedies for such transitions in turn, from the lightest.
func (r *repairer) bindings(ctx context.Context, options Options) error {
	remedies := []func([]refusal, binding.Judge){
		// A place of values can make a tuple tempting as a pattern, so the patterns get a second look.
		r.unnestGuards, r.rewritePatterns, r.supplyValues, r.rewritePatterns, r.hideTests,
	}
	for _, remedy := range remedies {
		checked, err := options.check(ctx, r.net)
		if err != nil {
			return err
		}
		judge := binding.Judge{Env: checked.Env}
		refused := refusals(checked, judge)
		remedy(refused, judge)
		if err := checked.Env.Close(); err != nil || refused == nil {
			return err
		}
	}
	return nil
}

var doubts = []string{binding.CodeComputed, binding.CodeRebinding}

func refusals(checked *check.Net, judge binding.Judge) (refused []refusal) {
	for _, page := range checked.Source.Pages {
		for _, t := range page.Transitions {
			if rule, where := checked.Rules[t], page.LocateTransition(t); rule != nil {
				found := judge.Check(rule, where)
				if found.HasErrors() || len(found) > 0 && slices.Contains(doubts, found[0].Code) {
					refused = append(refused, refusal{page, rule, found[0].Code, where})
				}
			}
		}
	}
	return refused
}

func (r *repairer) rewrote(t refusal) {
	r.changed(t.code, t.where, "rewrote it so that CPN Tools can bind it; the guard is now %s",
		strings.Join(strings.Fields(t.rule.Node.Guard.Text), " "))
}

func (r *repairer) unnestGuards(refused []refusal, judge binding.Judge) {
	for _, t := range refused {
		if t.code != binding.CodeRebinding && judge.Unnest(t.rule) {
			r.rewrote(t)
		}
	}
}

func (r *repairer) rewritePatterns(refused []refusal, judge binding.Judge) {
	rewriter := &binding.Rewriter{Judge: judge}
	for _, t := range refused {
		if t.code != binding.CodeRebinding && rewriter.Rewrite(t.rule) {
			r.rewrote(t)
			r.openMonitorPatterns(constructor(t.page, t.rule.Node))
		}
	}
	for _, d := range rewriter.Declarations {
		r.changed("new-variable", cpn.Location{}, "declared %s", d.Text)
	}
	r.net.Declarations = append(r.net.Declarations, rewriter.Declarations...)
}

// openMonitorPatterns lets the monitors' patterns for a transition's binding elements take its new variables.
func (r *repairer) openMonitorPatterns(constructor string) {
	for m := range r.net.AllMonitors() {
		for _, f := range m.Functions() {
			tokens, _ := syntax.Scan(*f.Code)
			tokens = slices.DeleteFunc(tokens, func(t syntax.Token) bool { return t.Kind == syntax.CommentToken })
			for i, token := range slices.Backward(tokens) {
				if token.Text != constructor {
					continue
				}
				if end := closedRecordEnd(tokens[i+1:]); end > 0 {
					*f.Code = (*f.Code)[:end] + ", ..." + (*f.Code)[end:]
				}
			}
		}
	}
}

// closedRecordEnd returns where the fields end if the tokens start as "(1, {a, b}" does, and otherwise 0.
func closedRecordEnd(tokens []syntax.Token) int {
	if len(tokens) < 5 || tokens[0].Text != "(" || tokens[2].Text != "," || tokens[3].Text != "{" {
		return 0
	}
	depth := 0
	for i := 3; i < len(tokens); i++ {
		switch tokens[i].Text {
		case "{":
			depth++
		case "}":
			depth--
		}
		if depth == 0 && tokens[i-1].Text == "..." {
			break
		} else if depth == 0 {
			return tokens[i-1].End
		}
	}
	return 0
}

func (r *repairer) hideTests(refused []refusal, judge binding.Judge) {
	for _, t := range refused {
		if t.code == binding.CodeRebinding && judge.HideTests(t.rule) {
			r.rewrote(t)
		}
	}
}

// supplyValues lets each variable that is left be read from a place that holds its whole colour set.
// The transitions of a page share that place, whose marking never changes.
func (r *repairer) supplyValues(refused []refusal, judge binding.Judge) {
	type variableOn struct {
		page *cpn.Page
		name string
	}
	f, supplies := newFile(r.net), map[variableOn]*cpn.Place{}
	f.claimKeptIDs(references(r.net))
	var names mlname.Scope
	for _, record := range f.records {
		f.ids.claim(*record.id)
		if record.kind == "place" {
			names.Reserve(cpn.MLName(*record.name))
		}
	}
	for _, t := range refused {
		for _, v := range judge.Lacking(t.rule) {
			place := supplies[variableOn{t.page, v.Name}]
			if place == nil {
				place = &cpn.Place{
					ID: f.ids.fresh(), Name: names.Node("Any "+v.Name, ""),
					ColorSet:       cpn.Label{Text: v.ColorSet.Name},
					InitialMarking: cpn.Label{Text: v.ColorSet.Name + ".all()"},
				}
				supplies[variableOn{t.page, v.Name}], t.page.Places = place, append(t.page.Places, place)
			}
			t.page.Arcs = append(t.page.Arcs, &cpn.Arc{
				ID: f.ids.fresh(), Kind: cpn.Double, Place: place.ID, Transition: t.rule.Node.ID,
				Inscription: cpn.Label{Text: v.Name},
			})
			r.changed(t.code, t.where, "it now reads %s from the new place %q, which holds %s", v.Name, place.Name,
				place.InitialMarking.Text)
		}
	}
}
