package cpnx

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/unfold"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/replay"
	"github.com/cpnx/cpnx/transform"
)

// Compile compiles the net, so that it can run. Where the options leave the folder or the limits open, it takes those
// of the source, and so the net finds the files that it loads. It cannot write to the file that it was read from.
func (s *Source) Compile(ctx context.Context, options engine.Options) (*engine.Net, cpn.Diagnostics, error) {
	options.Dir = cmp.Or(options.Dir, s.Dir)
	options.Limits = cmp.Or(options.Limits, s.Limits)
	if own, err := os.Stat(s.path); err == nil {
		ctx = textio.WithProtected(ctx, own)
	}
	return engine.Compile(ctx, s.Net, options)
}

// Unfold replaces the net by a place/transition net that behaves as it does under the options.
func (s *Source) Unfold(ctx context.Context, options engine.Options) (cpn.Diagnostics, error) {
	return s.UnfoldFor(ctx, options, ToPT)
}

// UnfoldFor is [Source.Unfold] with the names that a target needs: for [ToProM], transitions keep theirs.
func (s *Source) UnfoldFor(ctx context.Context, options engine.Options, target Target) (cpn.Diagnostics, error) {
	unfoldNet := unfold.Net
	if target == ToProM {
		unfoldNet = unfold.ByActivity
	}
	compiled, warnings, err := s.Compile(ctx, options)
	if err != nil {
		return nil, err
	}
	defer compiled.Close()
	unfolded, notes, err := unfoldNet(ctx, compiled, cmp.Or(options.Limits, s.Limits))
	if err != nil {
		return nil, err
	}
	if len(s.Net.Monitors) > 0 {
		notes = append(notes, cpn.Diagnostic{
			Severity: cpn.Warning, Code: "monitors-dropped", Message: "monitors are left out of the unfolded net",
		})
	}
	s.Net = unfolded
	return slices.Concat(warnings, notes), nil
}

// DefaultMaxPlays is how many log entries [Source.PlayLogs] puts into a net, unless its options say otherwise.
const DefaultMaxPlays = 10_000

// ErrUndecided says that logs could not be judged. The result of their replay says why.
var ErrUndecided = errors.New("the logs could not be judged")

// PlayLogs replays HTTP logs, and replaces the net by one that plays them and collects their violations on a place.
// It fails with [ErrUndecided] rather than make a net that shows no violation because none could be seen.
func (s *Source) PlayLogs(ctx context.Context, logs []replay.Log, options replay.Options) (*replay.Result, error) {
	compiled, _, err := s.Compile(ctx, engine.Options{})
	if err != nil {
		return nil, err
	}
	defer compiled.Close()
	options.MaxPlays = cmp.Or(options.MaxPlays, DefaultMaxPlays)
	result, err := replay.HTTP(ctx, compiled, logs, options)
	switch {
	case err != nil:
		return nil, err
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case result.Undecided != "" && result.DataFlow == 0:
		return result, ErrUndecided
	}
	playing, err := transform.WithLog(s.Net, result.Plays)
	if err == nil {
		s.Net = playing
	}
	return result, err
}
