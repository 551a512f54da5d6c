package ibpf

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf/internal/configure"
	"github.com/cpnx/cpnx/ibpf/internal/manifest"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
	"github.com/cpnx/cpnx/ibpf/internal/search"
)

// asDrawn names the only configuration of a hand-drawn net.
const asDrawn = "as-drawn"

// VerifyOptions control [Verify]. The zero value verifies every configuration.
type VerifyOptions struct {
	// Configuration names the only configuration to verify.
	Configuration string
	// TaintAll tries each parameter that an untrusted participant sends, one at a time, on top of Configuration,
	// or else of one session for each participant.
	TaintAll bool
	// Terminal and Memory name all terminal and memory places, and Untrusted all untrusted participants.
	// Each is taken from the design, or inferred from the net, where it is empty.
	Terminal, Memory, Untrusted []string
	// Markings asks for [Result.Markings].
	Markings bool
	Engine   engine.Options
	// Search bounds the state space of each configuration.
	Search statespace.Options
}

// Verify checks Transaction-Logical Consistency under each initial configuration of a net, which may come from
// [Read], from its export, or from someone's drawing. A limit or a cancelled context that ends a search is no
// error: it gives the verdict [Unknown], unless a violation was already found.
func Verify(ctx context.Context, net *cpn.Net, options VerifyOptions) (*Report, error) {
	v := &verifier{
		options: options, net: net, report: &Report{Diagnostics: cpn.Diagnostics{}}, warned: map[cpn.Diagnostic]bool{},
		done: map[fingerprint]Result{}, finishes: map[fingerprint]*bool{}, untainted: map[string]fingerprint{},
	}
	model, warnings, err := v.compile(ctx, net)
	if err != nil {
		return nil, err
	}
	v.describe(model, warnings)
	plan, err := v.plan(ctx, model)
	if err != nil {
		return nil, err
	}
	for _, result := range plan {
		if err := v.verify(ctx, &result); err != nil {
			if !errors.Is(err, ctx.Err()) && !errors.Is(err, context.Cause(ctx)) {
				return nil, err
			}
			result.Stopped = context.Cause(ctx).Error()
		}
		v.warnAbout(result)
		v.report.Configurations = append(v.report.Configurations, result)
	}
	return v.report, nil
}

type verifier struct {
	options VerifyOptions
	net     *cpn.Net
	report  *Report
	warned  map[cpn.Diagnostic]bool
	// done holds the results so far, and finishes whether any transaction does, by the inscriptions of the nets.
	done     map[fingerprint]Result
	finishes map[fingerprint]*bool
	// untainted has the inscriptions of each named configuration without its taint.
	untainted map[string]fingerprint
}

func (v *verifier) compile(ctx context.Context, net *cpn.Net) (*roles.Model, cpn.Diagnostics, error) {
	compiled, warnings, err := engine.Compile(ctx, net, v.options.Engine)
	if err != nil {
		return nil, nil, err
	}
	model, err := roles.Infer(compiled, roles.Overrides{
		Terminal: v.options.Terminal, Memory: v.options.Memory, Untrusted: v.options.Untrusted,
	})
	return model, warnings, err
}

func (v *verifier) describe(model *roles.Model, warnings cpn.Diagnostics) {
	names := func(places []*engine.Place) []string {
		list := []string{}
		for _, place := range places {
			list = append(list, model.PlaceName(place))
		}
		return list
	}
	for _, p := range model.Participants {
		v.report.Participants = append(v.report.Participants, Participant{
			p.Name, p.Untrusted, names(p.Initial), names(p.Terminal), names(p.Memory),
		})
	}
	v.report.Diagnostics = append(v.report.Diagnostics, warnings...)
	for _, fault := range model.Faults() {
		v.warn("ibpf-structure", "%s", fault)
	}
}

// plan lists the configurations to verify, as results without a verdict yet.
func (v *verifier) plan(ctx context.Context, model *roles.Model) ([]Result, error) {
	chosen, configurations := v.options.Configuration, model.Manifest.Configurations
	if chosen == "" && v.options.TaintAll && len(configurations) > 0 {
		chosen = manifest.OneSession
	}
	var plan []Result
	if len(configurations) == 0 {
		plan = []Result{{Name: asDrawn, Setup: Setup{Configuration: chosen}, Verdict: Unknown}}
	} else if chosen != "" {
		c, err := model.Manifest.Configuration(chosen)
		if err != nil {
			return nil, err
		}
		configurations = []manifest.Configuration{c}
	}
	for _, c := range configurations {
		plan = append(plan, Result{
			Name: c.Name, Vulnerability: c.Vulnerability, Setup: Setup{Configuration: c.Name}, Verdict: Unknown,
		})
	}
	if !v.options.TaintAll {
		return plan, nil
	}
	tainted, err := taintEach(ctx, model, plan[0])
	return append(plan, tainted...), err
}

func (v *verifier) verify(ctx context.Context, result *Result) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	net, err := Configure(v.net, result.Setup)
	if err != nil {
		return err
	}
	key := inscriptions(net)
	if same, ok := v.done[key]; ok {
		same.SameAs, same.Name = same.Name, result.Name
		same.Vulnerability, same.Setup = result.Vulnerability, result.Setup
		*result = same
		return nil
	}
	model, graph, err := v.explore(ctx, net)
	if err != nil {
		return err
	}
	if err := v.judge(ctx, model, graph, result); err != nil {
		return err
	}
	if result.Verdict == NeverFinishes {
		if result.Blocked, err = v.blocked(ctx, result.Setup, key); err != nil {
			return err
		}
	}
	v.done[key] = *result
	if result.Verdict != Unknown {
		v.finishes[key] = new(result.Finished > 0)
	}
	return nil
}

func (v *verifier) explore(ctx context.Context, net *cpn.Net) (*roles.Model, *statespace.Graph, error) {
	model, _, err := v.compile(ctx, net)
	if err != nil {
		return nil, nil, err
	}
	limits := v.options.Search
	limits.CountOnly, limits.StopUnbounded = false, true
	limits.Visit = nil
	graph, err := statespace.Explore(ctx, model.Net, limits)
	return model, graph, err
}

// blocked tells an attack that a validation stops from a design that cannot finish at all, by searching once more
// without the taint. It returns nil if there is no taint to take out, or if a limit ends that search.
func (v *verifier) blocked(ctx context.Context, setup Setup, tainted fingerprint) (*bool, error) {
	if finishes, ok := v.finishes[v.untainted[setup.Configuration]]; ok {
		return finishes, nil
	}
	net, err := Configure(v.net, Setup{Configuration: setup.Configuration})
	if err == nil {
		net, err = configure.Untainted(net)
	}
	if err != nil {
		return nil, err
	}
	key := inscriptions(net)
	v.untainted[setup.Configuration] = key
	if finishes, ok := v.finishes[key]; ok || key == tainted {
		return finishes, nil
	}
	model, graph, err := v.explore(ctx, net)
	if err != nil {
		return nil, err
	}
	if outcome := search.New(ctx, model, graph).Run(ctx); verdict(outcome) != Unknown {
		v.finishes[key] = new(outcome.Finished > 0)
	}
	return v.finishes[key], nil
}

type fingerprint [sha256.Size]byte

// inscriptions sums up all that a configuration can change in a net.
func inscriptions(net *cpn.Net) fingerprint {
	var texts []string
	for _, page := range net.Pages {
		for _, place := range page.Places {
			texts = append(texts, place.InitialMarking.Text)
		}
		for _, t := range page.Transitions {
			texts = append(texts, t.Guard.Text)
		}
		for _, arc := range page.Arcs {
			texts = append(texts, arc.Inscription.Text)
		}
	}
	return sha256.Sum256([]byte(strings.Join(texts, "\x00")))
}

func (v *verifier) warnAbout(result Result) {
	if result.Verdict == NeverFinishes {
		v.warn("ibpf-never-finishes", "no transaction finishes in configuration %q%s", result.Name, result.contrast())
	}
	if result.Rational != nil && !*result.Rational {
		v.warn("ibpf-not-rational", "Definition 8: configuration %q is %s", result.Name, result.rationality())
	}
}

func (v *verifier) warn(code, format string, args ...any) {
	warning := cpn.Diagnostic{Severity: cpn.Warning, Code: code, Message: fmt.Sprintf(format, args...)}
	if !v.warned[warning] {
		v.warned[warning] = true
		v.report.Diagnostics = append(v.report.Diagnostics, warning)
	}
}
