package report

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	plotWidth, plotHeight vg.Length = 340, 240
	margin                vg.Length = 8
	longestLabel                    = 50
	// mostGaps is between the ticks of an axis.
	mostGaps = 7
)

// palette is Okabe and Ito's, which the colour-blind can tell apart, with grey for its yellow.
var palette = []color.NRGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}, {140, 140, 140, 255},
}

var typeface = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10}

// SVG writes the plot.
func (p Plot) SVG(w io.Writer) error {
	chart, legend, err := p.build()
	if err != nil {
		return err
	}
	canvas := vgsvg.New(plotWidth+legend.width(), plotHeight)
	legend.drawBeside(chart, draw.New(canvas))
	var text strings.Builder
	if _, err := canvas.WriteTo(&text); err != nil {
		return err
	}
	// Few machines have the font. Arial has the same measures.
	const family = "font-family:Liberation Sans"
	_, err = io.WriteString(w, strings.ReplaceAll(text.String(), family, family+",Arial,sans-serif"))
	return err
}

// repeatablePDF keeps the date and the order of a map out of the file. The canvas hides its document, so only the
// defaults can be set.
var repeatablePDF = sync.OnceFunc(func() {
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
})

// PDF writes the plot. Its font has only the letters of Western Europe.
func (p Plot) PDF(w io.Writer) error {
	chart, legend, err := p.build()
	if err != nil {
		return err
	}
	repeatablePDF()
	canvas := vgpdf.New(plotWidth+legend.width(), plotHeight)
	legend.drawBeside(chart, draw.New(canvas))
	_, err = canvas.WriteTo(w)
	return err
}

func (p Plot) build() (*plot.Plot, *legend, error) {
	chart := plot.New()
	chart.X.Label.Text = shortLabel(p.xLabel)
	chart.Y.Label.Text = shortLabel(p.yLabel)
	for _, axis := range []*plot.Axis{&chart.X, &chart.Y} {
		axis.Label.TextStyle.Font = typeface
		axis.Label.Padding = margin / 2
		axis.Tick.Label.Font = font.From(typeface, 9)
		axis.Tick.Length = margin / 2
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	grid := plotter.NewGrid()
	grid.Horizontal.Color = color.Gray{Y: 225}
	grid.Vertical.Color = nil
	chart.Add(grid)
	key := &legend{Legend: plot.NewLegend()}
	for i, c := range p.curves {
		samples, err := c.addTo(chart, palette[i], p.ticks == nil)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot draw %s: %w", p.Name, err)
		}
		key.add(shortLabel(c.name), samples)
	}
	p.finishAxes(chart)
	return chart, key, nil
}

func (p Plot) finishAxes(chart *plot.Plot) {
	// An axis from zero shows proportions, but would hide small differences between large values.
	if chart.Y.Min > 0 && chart.Y.Min < chart.Y.Max/2 {
		chart.Y.Min = 0
	}
	if chart.X.Min > 0 && chart.X.Min < chart.X.Max/20 {
		chart.X.Min = 0
	}
	if p.whole {
		chart.X.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
			isFraction := func(tick plot.Tick) bool { return strings.Contains(tick.Label, ".") && high-low < mostGaps }
			return slices.DeleteFunc(roundTicks(low, high), isFraction)
		})
	}
	if p.ticks != nil {
		const mostTicks = 8
		var ticks plot.ConstantTicks
		for i := 0; i < len(p.ticks); i += 1 + (len(p.ticks)-1)/mostTicks {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: shortLabel(p.ticks[i])})
		}
		chart.X.Tick.Marker = ticks
		chart.X.Min, chart.X.Max = -0.5, float64(len(p.ticks))-0.5
	}
	if p.warmUp > 0 {
		line := &plotter.Line{XYs: plotter.XYs{{X: p.warmUp, Y: chart.Y.Min}, {X: p.warmUp, Y: chart.Y.Max}}}
		line.LineStyle = draw.LineStyle{Color: color.Gray{Y: 90}, Width: 0.8, Dashes: []vg.Length{4, 3}}
		chart.Add(line)
	}
	for _, axis := range []*plot.Axis{&chart.X, &chart.Y} {
		if size := max(math.Abs(axis.Max), math.Abs(axis.Min)); axis.Max-axis.Min <= size*1e-9 {
			axis.Min -= max(size/10, 1)
			axis.Max += max(size/10, 1)
		}
	}
}

// roundTicks puts a handful of ticks at multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/mostGaps)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > mostGaps {
			step *= factor
		}
	}
	const slack = 1e-9
	for n := math.Ceil(low/step - slack); n <= high/step+slack && len(ticks) <= mostGaps; n++ {
		value := n*step + 0 // -0 would print its sign
		ticks = append(ticks, plot.Tick{Value: min(max(value, low), high), Label: fmt.Sprintf("%.10g", value)})
	}
	return ticks
}

// addTo returns what stands for the curve in a legend.
func (c curve) addTo(chart *plot.Plot, ink color.NRGBA, joined bool) (samples []plot.Thumbnailer, err error) {
	line, dots, err := plotter.NewLinePoints(c.points)
	if err != nil {
		return nil, err
	}
	line.Color = ink
	line.Width = 1.2
	if c.filled {
		line.FillColor = color.NRGBA{ink.R, ink.G, ink.B, 36}
	}
	if joined {
		chart.Add(line)
		samples = append(samples, line)
	}
	if c.halfLengths != nil || len(c.points) == 1 {
		dots.GlyphStyle = draw.GlyphStyle{Color: ink, Radius: 2.2, Shape: draw.CircleGlyph{}}
		chart.Add(dots)
		samples = append(samples, dots)
	}
	if c.halfLengths != nil {
		bars := &plotter.YErrorBars{XYs: c.points, YErrors: c.halfLengths, CapWidth: 6}
		bars.LineStyle = draw.LineStyle{Color: ink, Width: 0.9}
		chart.Add(bars)
	}
	return samples, nil
}

func shortLabel(text string) string {
	letters := []rune(label(text))
	if len(letters) > longestLabel {
		return string(letters[:longestLabel]) + "..."
	}
	return string(letters)
}

// legend stands beside the chart, where it hides nothing.
type legend struct {
	plot.Legend
	widest vg.Length
}

func (l *legend) add(name string, samples []plot.Thumbnailer) {
	if name == "" {
		return
	}
	l.TextStyle.Font = font.From(typeface, 9)
	l.Add(name, samples...)
	l.widest = max(l.widest, l.TextStyle.Width(name)+l.ThumbnailWidth+margin)
}

func (l *legend) width() vg.Length { return l.widest + margin }

func (l *legend) drawBeside(chart *plot.Plot, canvas draw.Canvas) {
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Rectangle.Path())
	chart.Draw(draw.Crop(canvas, margin, -l.width()-margin, margin, -margin))
	l.Top, l.Left = true, true
	l.Padding = margin / 2
	l.Draw(draw.Crop(canvas, plotWidth+margin/2, 0, 0, -margin))
}
