// Package draw makes pictures of nets, traces and state spaces, as SVG or as an HTML viewer that loads nothing.
// It also writes nets as TikZ and DOT, exports state spaces, and lays nets out. Each function ends with its context,
// and returns that one's error.
package draw

import (
	"context"
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// Format is a kind of file. The zero Format stands for SVG.
type Format string

// The formats.
const (
	SVG       Format = "svg"
	HTML      Format = "html" // one file, with a page tree, a search and a player for traces
	DOT       Format = "dot"  // a state space or a net for Graphviz
	Aldebaran Format = "aut"  // a state space as a labelled transition system
	TikZ      Format = "tikz" // a net as pictures for a LaTeX document to include
	LaTeX     Format = "tex"  // the same as a whole document
)

// FormatNamed returns the format that has a name or a file extension, such as "svg" or ".gv".
func FormatNamed(name string) (format Format, ok bool) {
	format, ok = formats[strings.ToLower(strings.TrimPrefix(name, "."))]
	return format, ok
}

var formats = map[string]Format{
	"svg": SVG, "html": HTML, "htm": HTML, "dot": DOT, "gv": DOT, "aut": Aldebaran, "tikz": TikZ, "tex": LaTeX,
}

func (f Format) checkPicture() error {
	if f != "" && f != SVG && f != HTML {
		return fmt.Errorf("a picture is svg or html, not %q", f)
	}
	return nil
}

// Layout returns a copy of the net in which every node and inscription has a position: the one that it would get in
// a .cpn file. With rearrange, stored positions are ignored, and boxes, ellipses and lines among the notes are dropped.
// The same net always gets the same layout.
func Layout(ctx context.Context, net *cpn.Net, rearrange bool) (*cpn.Net, error) {
	net = net.Clone()
	if rearrange {
		layout.Forget(net)
	}
	if err := layout.Arrange(ctx, net); err != nil {
		return nil, err
	}
	return net, nil
}
