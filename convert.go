package cpnx

import (
	"context"
	"io"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpntext"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/pnml"
)

// Target is a format that a net can be written in.
type Target string

// The targets.
const (
	ToCPN       Target = "cpn"       // CPN Tools
	ToPNML      Target = "pnml"      // high-level PNML, without loss
	ToSymmetric Target = "pnml-sn"   // a symmetric net
	ToPT        Target = "pnml-pt"   // an unfolded place/transition net
	ToProM      Target = "pnml-prom" // the same for ProM and pm4py, and as it came for other tools
	ToText      Target = "text"      // for people to read and write
	ToTina      Target = "tina"      // the .net format of Tina, unfolded
	ToLoLA      Target = "lola"      // LoLA 2, unfolded
)

// Convert writes the net in the target format. The diagnostics say what the target could not hold.
func (s *Source) Convert(ctx context.Context, w io.Writer, target Target) (cpn.Diagnostics, error) {
	format, err := target.Format()
	if err != nil {
		return nil, err
	}
	written := *s
	var notes cpn.Diagnostics
	if format.Unfolds && !pnml.IsPT(s.Net) && (format.holds == nil || !format.holds(s.Net)) {
		if notes, err = written.UnfoldFor(ctx, engine.Options{}, target); err != nil {
			return nil, err
		}
	}
	if format.Unfolds && format.Kind != KindPNML && (len(s.Net.FinalMarkings) > 0 || s.Net.HasSilent()) {
		notes = append(notes, cpn.Diagnostic{
			Severity: cpn.Warning, Code: "mining-dropped",
			Message: "final markings and the marks of silent transitions are left out; --to pnml-prom keeps them",
		})
	}
	losses, err := format.write(ctx, w, &written)
	return slices.Concat(notes, losses), err
}

// TargetFor is [TargetOf], but a net that came as place/transition PNML, or is a mined one, stays such.
func (s *Source) TargetFor(path string) Target {
	target := TargetOf(path)
	if target == ToPNML && pnml.PrefersProM(s.Net) {
		return ToProM
	}
	return target
}

// generated reports whether the net was made from a description, and not read as it stands.
func (s *Source) generated() bool {
	format, _ := findFormat(func(f Format) bool { return f.Kind == s.Kind })
	return format.generated
}

// CanBeReplacedBy reports whether a file in the format may take the place of the input: it is of the same kind, or
// holds all that the input did.
func (s *Source) CanBeReplacedBy(format Format) bool {
	return !s.generated() && (format.Kind == s.Kind || format.Lossless)
}

// asPNML adapts a writer of high-level PNML.
func asPNML(write func(context.Context, io.Writer, *cpn.Net, pnml.Options) (cpn.Diagnostics, error)) writer {
	return func(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error) {
		net, err := s.laidOut(ctx)
		if err != nil {
			return nil, err
		}
		return write(ctx, w, net, pnml.Options{Limits: s.Limits, Dir: s.Dir})
	}
}

func writeText(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error) {
	net := s.Net
	if s.Positions && slices.ContainsFunc(net.Pages, lacksPositions) {
		net = net.Clone()
		if err := layout.Arrange(ctx, net); err != nil {
			return nil, err
		}
	}
	return cpntext.Write(ctx, w, net, cpntext.Options{Limits: s.Limits, Positions: s.Positions})
}

func lacksPositions(page *cpn.Page) bool {
	return slices.ContainsFunc(page.Places, func(p *cpn.Place) bool { return p.Shape.Center == nil }) ||
		slices.ContainsFunc(page.Transitions, func(t *cpn.Transition) bool { return t.Shape.Center == nil })
}

// laidOut gives a generated net the positions that it has in .cpn and in pictures. Any other keeps just those it had.
func (s *Source) laidOut(ctx context.Context) (*cpn.Net, error) {
	if !s.generated() {
		return s.Net, nil
	}
	net := s.Net.Clone()
	return net, layout.Arrange(ctx, net)
}

// Repair replaces the net by one in which the mechanical obstacles to CPN Tools are removed. The diagnostics list the
// changes, followed by a warning for each obstacle that is left.
func (s *Source) Repair(ctx context.Context) (cpn.Diagnostics, error) {
	options := cpnxml.Options{Limits: s.Limits, Dir: s.Dir}
	repaired, changes, err := cpnxml.Repair(ctx, s.Net, options)
	if err != nil {
		return nil, err
	}
	left, err := cpnxml.Portable(ctx, repaired, options)
	if err != nil {
		return nil, err
	}
	for _, d := range left {
		if d.Severity == cpn.Error {
			d.Severity, d.Message = cpn.Warning, "not repaired: "+d.Message
			changes = append(changes, d)
		}
	}
	s.Net = repaired
	return changes, nil
}
