package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"

	"github.com/cpnx/cpnx/engine/experiment"
)

//go:embed page.html
var pageTemplate string

type page struct {
	Title, About    string
	Notes, Headings []string
	Sections        []section
}

type section struct {
	Measure string
	Rows    [][]string
	Figures []figure
}

type figure struct {
	Plot
	Source template.URL
}

// HTML writes one page with the tables and the plots. It loads nothing and has no script.
func HTML(w io.Writer, title string, result *experiment.Result) error {
	p := page{Title: title, About: describe(result), Notes: footnotes(result), Headings: headings(result)}
	for i, measure := range result.Plan.Measures {
		p.Sections = append(p.Sections, section{Measure: label(measure.Name), Rows: rows(result, i)})
	}
	for _, plot := range Plots(result) {
		var svg bytes.Buffer
		if err := plot.SVG(&svg); err != nil {
			return err
		}
		source := template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes()))
		section := &p.Sections[plot.measure]
		section.Figures = append(section.Figures, figure{plot, source})
	}
	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return layout.Execute(w, p)
}
