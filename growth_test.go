package cpnx_test

import (
	"io"
	"strings"
	"testing"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/internal/formattest"
)

// BenchmarkWriters shows how the writers grow that have no package of their own.
func BenchmarkWriters(b *testing.B) {
	writers := []struct {
		name  string
		write func(*cpnx.Source) error
	}{
		{"pnml-prom", func(s *cpnx.Source) error {
			_, err := s.Convert(b.Context(), io.Discard, cpnx.ToProM)
			return err
		}},
		{"tikz", func(s *cpnx.Source) error {
			return draw.Net(b.Context(), io.Discard, s.Net, draw.Options{Format: draw.TikZ})
		}},
		{"dot", func(s *cpnx.Source) error {
			return draw.Net(b.Context(), io.Discard, s.Net, draw.Options{Format: draw.DOT})
		}},
	}
	for _, writer := range writers {
		b.Run(writer.name, func(b *testing.B) {
			formattest.Growth(b, func(size int) func() {
				source := drawnPages(b, size)
				return func() {
					if err := writer.write(source); err != nil {
						b.Fatal(err)
					}
				}
			})
		})
	}
}

// drawnPages grows by pages, since TeX bounds the size of one. It is laid out already, so that no layout is timed.
func drawnPages(b *testing.B, size int) *cpnx.Source {
	pages := formattest.Repeat(size, "page Page%[1]d\nplace From%[1]d\nplace To%[2]d\n"+
		"transition Move%[1]d\n  From%[1]d -> Move%[1]d -> To%[2]d\n")
	source, err := cpnx.Read(b.Context(), strings.NewReader("cpnx-net 1\n"+pages), cpnx.Options{})
	if err != nil {
		b.Fatal(err)
	}
	if source.Net, err = draw.Layout(b.Context(), source.Net, false); err != nil {
		b.Fatal(err)
	}
	return source
}
