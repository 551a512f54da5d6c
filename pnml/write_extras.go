package pnml

import (
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// The methods here write into our tool-specific element what the standard labels and graphics of an object leave
// unsaid.

func (d *document) identity(written, id, name string, original cpn.Original) {
	var attrs []string
	if id != written {
		attrs = append(attrs, "id", id)
	}
	if original.ID != nil {
		attrs = append(attrs, "originalId", *original.ID)
	}
	if original.Name != nil {
		attrs = append(attrs, "name", name, "originalName", *original.Name)
	} else if name != strings.TrimSpace(name) {
		attrs = append(attrs, "name", name)
	}
	if attrs != nil {
		d.Empty("identity", append([]string{"for", written}, attrs...)...)
	}
}

func (d *document) exactShape(s cpn.Shape) {
	if width, height := standardSize(s); width != s.Width || height != s.Height {
		d.Empty("size", "width", decimal(s.Width), "height", decimal(s.Height))
	}
	d.exactStyle(s.Style, roomAt(s.Center))
}

func (d *document) exactStyle(s cpn.Style, room room) {
	if standardStyle(s, room) != s {
		d.Empty("style", nonEmpty("lineColor", s.LineColor, "fillColor", s.FillColor, "textColor", s.TextColor,
			"thickness", nonZero(s.Thickness), "line", s.Line, "filled", trueOrEmpty(s.Filled), "bold",
			trueOrEmpty(s.Bold))...)
	}
}

// writeKept writes the kept XML of other formats unopened, and then what is left of ours.
func (d *document) writeKept(kept cpn.Kept, rest *etree.Element) {
	for _, r := range kept {
		if r.Format != format && r.XML != nil {
			d.Open("kept", "format", r.Format, "xmlns", "")
			d.Tree(r.XML)
			d.Close()
		}
	}
	d.foreign(rest)
}
