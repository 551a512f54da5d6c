package cpnx

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/pnml"
	"github.com/cpnx/cpnx/transform"
)

// Target is a format that a net can be written in.
type Target string

// The targets.
const (
	ToCPN       Target = "cpn"     // CPN Tools
	ToPNML      Target = "pnml"    // high-level PNML, without loss
	ToSymmetric Target = "pnml-sn" // a symmetric net
	ToPT        Target = "pnml-pt" // an unfolded place/transition net
)

// Convert writes the net in the target format. The diagnostics say what the target could not hold.
func (s *Source) Convert(ctx context.Context, w io.Writer, target Target) (cpn.Diagnostics, error) {
	switch target {
	case ToCPN:
		return cpnxml.Write(ctx, w, s.Net, s.Limits)
	case ToPNML, ToSymmetric:
		net, err := s.laidOut(ctx)
		if err != nil {
			return nil, err
		}
		if target == ToSymmetric {
			return pnml.WriteSymmetric(ctx, w, net, pnml.Options{Limits: s.Limits, Dir: s.Dir})
		}
		return pnml.Write(ctx, w, net, pnml.Options{Limits: s.Limits, Dir: s.Dir})
	case ToPT:
		return s.writePT(ctx, w)
	}
	return nil, fmt.Errorf("unknown target %q: use cpn, pnml, pnml-sn or pnml-pt", target)
}

// laidOut gives a generated net the positions that it has in .cpn and in pictures. Any other keeps just those it had.
func (s *Source) laidOut(ctx context.Context) (*cpn.Net, error) {
	if s.Kind != KindOpenAPI && s.Kind != KindDesign {
		return s.Net, nil
	}
	net := s.Net.Clone()
	return net, layout.Arrange(ctx, net)
}

func (s *Source) writePT(ctx context.Context, w io.Writer) (cpn.Diagnostics, error) {
	if pnml.IsPT(s.Net) {
		return pnml.WritePT(ctx, w, s.Net, s.Limits)
	}
	compiled, warnings, err := engine.Compile(ctx, s.Net, engine.Options{Limits: s.Limits, Dir: s.Dir})
	if err != nil {
		return nil, err
	}
	defer compiled.Close()
	unfolded, notes, err := transform.Unfold(ctx, compiled, s.Limits)
	if err != nil {
		return nil, err
	}
	losses, err := pnml.WritePT(ctx, w, unfolded, s.Limits)
	return slices.Concat(warnings, notes, losses), err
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
