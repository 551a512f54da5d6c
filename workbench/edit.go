package workbench

import (
	"context"
	"errors"
	"net/http"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/workbench/internal/document"
)

func (s *Server) editRoutes(mux *http.ServeMux) {
	mux.Handle("POST /api/form", onNet(s, (*session).form))
	mux.Handle("POST /api/edit", onNet(s, (*session).edit))
	mux.Handle("POST /api/copy", onNet(s, (*session).copyObjects))
	mux.Handle("POST /api/save", onNet(s, (*session).save))
	mux.Handle("POST /api/export", onNet(s, (*session).exportAs))
	mux.Handle("POST /api/targets", answer(listTargets))
	for name, do := range map[string]func(*document.Document, context.Context) error{
		"undo":      func(d *document.Document, _ context.Context) error { return d.Undo() },
		"redo":      func(d *document.Document, _ context.Context) error { return d.Redo() },
		"keep-mine": func(d *document.Document, _ context.Context) error { return d.KeepMine() },
		"keep-recovered": func(d *document.Document, _ context.Context) error {
			d.KeepRecovered()
			return nil
		},
		"revert": (*document.Document).Revert,
	} {
		mux.Handle("POST /api/"+name, onNet(s, func(open *session, ctx context.Context, _ nothing) (nothing, error) {
			return nothing{}, do(open.document, ctx)
		}))
	}
}

func (s *session) form(_ context.Context, args struct{ Page string }) (document.Form, error) {
	return s.document.Snapshot().Form(args.Page), nil
}

func (s *session) edit(ctx context.Context, batch document.Batch) (document.Result, error) {
	return s.document.Apply(ctx, batch)
}

func (s *session) copyObjects(_ context.Context, args struct{ IDs []string }) (nothing, error) {
	return nothing{}, s.document.Copy(args.IDs)
}

// saving has a name to save under a new one.
type saving struct {
	Name    string
	Replace bool
}

// saveOutcome says what the user must be asked before the net can be saved, if anything.
type saveOutcome struct {
	NeedsName bool `json:"needsName"`
	Exists    bool `json:"exists"`
}

func (s *session) save(ctx context.Context, args saving) (saveOutcome, error) {
	var err error
	if args.Name == "" {
		err = s.document.Save(ctx)
	} else {
		err = s.document.SaveAs(ctx, args.Name, args.Replace)
	}
	outcome := saveOutcome{NeedsName: errors.Is(err, document.ErrNeedsName), Exists: errors.Is(err, document.ErrExists)}
	if outcome.NeedsName || outcome.Exists {
		err = nil
	}
	return outcome, err
}

func (s *session) exportAs(ctx context.Context, args struct{ Target cpnx.Target }) (document.Exported, error) {
	return s.document.Export(ctx, args.Target)
}

// exportTarget is a format that a net can be written in.
type exportTarget struct {
	Target    cpnx.Target `json:"target"`
	Title     string      `json:"title"`
	Extension string      `json:"extension"`
}

func listTargets(context.Context, nothing) ([]exportTarget, error) {
	var targets []exportTarget
	for _, format := range cpnx.Formats() {
		if format.Target != "" {
			targets = append(targets, exportTarget{format.Target, format.Title, format.Extensions[0]})
		}
	}
	return targets, nil
}
