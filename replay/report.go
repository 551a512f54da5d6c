package replay

import (
	"context"
	"io"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simreplay"
	"github.com/cpnx/cpnx/engine/simreport"
)

// ReportResult is the verdict on a simulation report, as in [simreplay.Result].
type ReportResult struct {
	Entries   int
	Mismatch  *ReportMismatch
	Undecided string
	Trace     *engine.Trace
}

// ReportMismatch is a step of a report that cannot happen.
type ReportMismatch simreplay.Mismatch

// Report reads a simulation report of CPN Tools or cpnx, and gives it to [simreplay.Replay]. limits bounds its size.
func Report(ctx context.Context, net *engine.Net, r io.Reader, limits cpn.Limits) (*ReportResult, error) {
	report, err := simreport.Read(r, limits)
	if err != nil {
		return nil, err
	}
	result, err := simreplay.Replay(ctx, net, report)
	if result == nil {
		return nil, err
	}
	return &ReportResult{result.Entries, (*ReportMismatch)(result.Mismatch), result.Undecided, result.Trace}, err
}
