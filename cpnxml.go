package cpnx

import (
	"context"
	"io"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
)

func init() { readers[KindCPN], writers[ToCPN] = readCPN, writeCPN }

func readCPN(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
	return cpnxml.Read(ctx, r, options.Limits)
}

func writeCPN(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error) {
	return cpnxml.Write(ctx, w, s.Net, s.Limits)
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
