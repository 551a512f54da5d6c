package draw

import (
	"context"
	"io"
	"strings"

	"github.com/cpnx/cpnx/internal/picture/sheet"
)

// texPackages must be in the preamble: a library that one figure loads is lost at its end, and is not loaded again.
const texPackages = `\usepackage{tikz}\usetikzlibrary{arrows.meta,shapes.geometric}`

// texHead gives each picture a page of its own size. The class standalone would, but small installations lack it.
const texHead = `\documentclass{article}
` + texPackages + `
\ifdefined\pdfpagewidth\else\let\pdfpagewidth\pagewidth\let\pdfpageheight\pageheight\fi
\hoffset=\dimexpr4pt-1in\relax \voffset=\hoffset
\newsavebox{\sheet}
\newcommand{\shipsheet}{\pdfpagewidth=\dimexpr\wd\sheet+8pt\relax
  \pdfpageheight=\dimexpr\ht\sheet+\dp\sheet+8pt\relax \shipout\box\sheet}
\begin{document}
`

// writeTikZ writes a picture for each page, and with document all that LaTeX needs around them.
func (d *drawing) writeTikZ(ctx context.Context, w io.Writer, document bool) error {
	var pictures []string
	for _, page := range d.pages {
		picture, err := d.arranged.TikZ(ctx, page)
		if err != nil {
			return err
		}
		if document {
			picture = "\\begin{lrbox}{\\sheet}\n" + picture + "\n\\end{lrbox}\\shipsheet"
		}
		pictures = append(pictures, "% "+sheet.EscapeTeX(sheet.PageName(d.net.Pages[page]))+"\n"+picture+"%\n")
	}
	text := sheet.TeXPrelude + strings.Join(pictures, "\n")
	if document {
		text = texHead + text + "\\end{document}\n"
	} else {
		text = "% The preamble needs " + texPackages + "\n" + text
	}
	_, err := io.WriteString(w, text)
	return err
}
