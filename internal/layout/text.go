package layout

import (
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// CPN Tools sets names and inscriptions in Verdana, at about this size.
const (
	FontSize   = 12
	LineHeight = 14
	// TagScale is the size of the text in port, fusion and subpage tags, relative to other text.
	TagScale = 0.8
)

// advances are Verdana's widths for the printable ASCII characters, in thousandths of the font size.
var advances = [...]int16{
	352, 394, 459, 818, 636, 1076, 727, 269, 454, 454, 636, 818, 364, 454, 364, 454,
	636, 636, 636, 636, 636, 636, 636, 636, 636, 636, 454, 454, 818, 818, 818, 545,
	1000, 684, 686, 698, 771, 632, 575, 775, 751, 421, 455, 693, 557, 843, 748, 787,
	603, 787, 695, 684, 616, 732, 684, 989, 685, 615, 685, 454, 454, 454, 818, 636,
	636, 601, 623, 521, 623, 596, 352, 623, 633, 274, 344, 592, 274, 973, 633, 607,
	623, 623, 427, 521, 394, 633, 592, 818, 592, 592, 525, 635, 454, 635, 818,
}

// TextSize returns the room that text takes, which is none for blank text.
func TextSize(text string) Size {
	var size Size
	for line := range strings.Lines(strings.TrimSpace(text)) {
		sum := 0
		for _, r := range strings.TrimRightFunc(line, unicode.IsSpace) {
			sum += advance(r)
		}
		size.W = max(size.W, math.Ceil(float64(sum)*FontSize/1000))
		size.H += LineHeight
	}
	return size
}

func advance(r rune) int {
	if r <= '~' {
		return int(advances[max(r-' ', 0)])
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 1000
	}
	return 700
}

// FittingSize returns the size of an ellipse or a box that holds a name.
func FittingSize(name string, round bool) Size {
	text := TextSize(name)
	if !round {
		return Size{even(max(text.W+16, 40)), even(max(text.H+14, 30))}
	}
	h := even(max(text.H*1.5+4, 34))
	// The corners of the text lie on the ellipse, but for the blank above and below the letters.
	rise := max(text.H-4, 0) / h
	return Size{even(max(text.W/math.Sqrt(1-rise*rise)+12, h)), h}
}

func even(length float64) float64 { return 2 * math.Ceil(length/2) }
