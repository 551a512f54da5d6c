package draw

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/cpnx/cpnx/draw/internal/viewer"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/picture/canvas"
	"github.com/cpnx/cpnx/internal/picture/instances"
	"github.com/cpnx/cpnx/internal/picture/sheet"
	"github.com/cpnx/cpnx/replay"
)

// TraceOptions say how to draw a trace. The zero value gives an SVG of the marking in which it starts.
type TraceOptions struct {
	Options
	// Step is the number of steps after which the marking is shown, or in HTML shown first.
	Step int
	// Instance, unless zero, is the one instance of each page that SVG shows. They count from 1.
	Instance int
	// Sequence asks for the sequence diagram of an IBPF net, which SVG then shows alone. For other nets the error is
	// [ibpf.ErrNotIBPF]. HTML has the diagram wherever there is one.
	Sequence bool
	// Notice stands above the picture. It is for what the reader must not miss, such as why the trace ends early.
	Notice string
	// Violations are those of the HTTP logs that the net plays. HTML lists them, each at its step, and SVG tells those
	// of the step that it shows.
	Violations []replay.Violation
}

// Trace draws the net that a trace runs on, with a marking on each page instance. HTML can step through the trace.
// A trace with no steps shows just a marking.
func Trace(ctx context.Context, w io.Writer, trace *engine.Trace, options TraceOptions) error {
	if trace == nil || trace.Start == nil {
		return errors.New("the trace has no marking to start from")
	}
	if options.Step < 0 || options.Step > len(trace.Steps) {
		return fmt.Errorf("there is no step %d: the trace has %d", options.Step, len(trace.Steps))
	}
	if err := options.Format.checkPicture(); err != nil {
		return err
	}
	var diagram *ibpf.Diagram
	var err error
	if options.Sequence || options.Format == HTML && len(trace.Steps) > 0 {
		diagram, err = ibpf.Sequence(trace.Start.Net(), trace)
	}
	if err != nil && (options.Sequence || !errors.Is(err, ibpf.ErrNotIBPF)) {
		return err
	}
	if options.Format == HTML {
		return writePlayer(ctx, w, trace, diagram, options)
	}
	var picture *canvas.Canvas
	if options.Sequence {
		picture, err = chartOf(diagram).Picture(ctx)
	} else {
		picture, err = markedPages(ctx, trace, options)
	}
	if err != nil {
		return err
	}
	for _, f := range findingsOfLog(trace, options.Violations) {
		if f.Step == options.Step {
			picture.Notice(f.Text)
		}
	}
	picture.Notice(options.Notice)
	return picture.WriteSVG(w, options.Title)
}

// writePlayer writes a viewer that steps through the trace, and has its sequence diagram unless that is nil.
func writePlayer(
	ctx context.Context, w io.Writer, trace *engine.Trace, diagram *ibpf.Diagram, options TraceOptions,
) error {
	d, err := newDrawing(ctx, trace.Start.Net().Source(), options.Options)
	if err != nil {
		return err
	}
	index, err := instances.Of(trace.Start.Net())
	if err != nil {
		return err
	}
	playback, err := viewer.PlaybackOf(ctx, trace, index, options.Step)
	if err != nil {
		return err
	}
	playback.Findings = findingsOfLog(trace, options.Violations)
	v, err := d.viewer(ctx, playback, index)
	if err != nil {
		return err
	}
	v.Notify(options.Notice)
	if diagram != nil {
		sequence := chartOf(diagram)
		v.Notify(sequence.Title, sequence.Notes...)
		sequence.Title = ""
		picture, err := sequence.Picture(ctx)
		if err != nil {
			return err
		}
		if id := v.AddPage("Sequence diagram", picture); options.Page == "" {
			v.Outline.Top = id
		}
		playback.Findings = append(playback.Findings, findingsOfAttack(diagram)...)
	}
	return v.Write(w)
}

func markedPages(ctx context.Context, trace *engine.Trace, options TraceOptions) (*canvas.Canvas, error) {
	net := trace.Start.Net()
	d, err := newDrawing(ctx, net.Source(), options.Options)
	if err != nil {
		return nil, err
	}
	index, err := instances.Of(net)
	if err != nil {
		return nil, err
	}
	marking, fired := after(ctx, trace, options.Step)
	places := net.Places()
	var panels []canvas.Panel
	for _, page := range d.pages {
		for i, instance := range index.OfPage[page] {
			if options.Instance != 0 && options.Instance != i+1 {
				continue
			}
			s, err := d.arranged.Sheet(ctx, page)
			if err != nil {
				return nil, err
			}
			if fired != nil && index.Pages[fired.Page] == page && fired.Number == i+1 {
				s.MarkFired(index.Transitions[fired.Node])
			}
			content := func(place int) sheet.Content { return sheet.ContentOf(marking, places[instance.Places[place]]) }
			if err := s.Mark(ctx, content); err != nil {
				return nil, err
			}
			heading := sheet.PageName(d.net.Pages[page])
			if len(index.OfPage[page]) > 1 {
				heading += " (" + instance.Name + ")"
			}
			panels = append(panels, canvas.Panel{Heading: heading, Canvas: s.Canvas})
		}
	}
	if panels == nil && options.Instance != 0 {
		return nil, fmt.Errorf("there is no page instance %d", options.Instance)
	}
	return canvas.Tile(panels), nil
}

// after returns the marking after so many steps, and the transition that fired last.
// It stops short if the context ends.
func after(ctx context.Context, trace *engine.Trace, steps int) (marking *engine.Marking, fired *engine.Transition) {
	for i, m := range trace.Markings() {
		marking = m
		if i == steps || ctx.Err() != nil {
			break
		}
		fired = trace.Steps[i].Transition
	}
	return marking, fired
}
