package cpnx

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpntext"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/pnml"
	"github.com/cpnx/cpnx/transform"
)

// Format describes a file format that nets are read from or written in.
type Format struct {
	// Title is what people call it.
	Title string
	// Kind is what a file of this format is read as, and KnownBy says in words how such a file is recognised. A dialect
	// that another format's reader takes has that format's Kind, and no KnownBy.
	Kind    Kind
	KnownBy string
	// Target is its name for [Source.Convert], and empty if it is only read.
	Target Target
	// Extensions are in lower case, with the dot. They choose a target, and never a reader.
	Extensions []string
	// Lossless is set if it holds all of any net, and Unfolds if it holds only place/transition nets.
	Lossless, Unfolds bool

	// generated is set if a file is what people write: its net needs a layout, and no conversion may replace it.
	generated  bool
	recognises func(*input) bool
	read       reader
	write      writer
}

type (
	// A reader is given text in UTF-8.
	reader func(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error)
	// A writer says in its diagnostics what the format could not hold.
	writer func(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error)
)

// Formats lists the formats. The first that recognises an input reads it, and the first with an extension writes it.
func Formats() []Format {
	return []Format{{
		Title: "CPN Tools", Kind: KindCPN, Target: ToCPN, Extensions: []string{".cpn"}, Lossless: true,
		KnownBy:    "the root element <workspaceElements>",
		recognises: hasRoot("workspaceElements"),
		read:       readCPN,
		write: func(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error) {
			return cpnxml.Write(ctx, w, s.Net, s.Limits)
		},
	}, {
		Title: "PNML", Kind: KindPNML, Target: ToPNML, Extensions: []string{".pnml"}, Lossless: true,
		KnownBy:    "the root element <pnml>",
		recognises: hasRoot("pnml"),
		read:       readPNML,
		write:      asPNML(pnml.Write),
	}, {
		Title: "PNML symmetric net", Kind: KindPNML, Target: ToSymmetric, Extensions: []string{".pnml"},
		write: asPNML(pnml.WriteSymmetric),
	}, {
		Title: "PNML place/transition net", Kind: KindPNML, Target: ToPT, Extensions: []string{".pnml"}, Unfolds: true,
		write: func(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error) {
			return pnml.WritePT(ctx, w, s.Net, s.Limits)
		},
	}, {
		Title: "PNML for process mining", Kind: KindPNML, Target: ToProM, Extensions: []string{".pnml"}, Unfolds: true,
		write: func(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error) {
			return pnml.WriteProM(ctx, w, s.Net, s.Limits)
		},
	}, {
		Title: "Text", Kind: KindText, Target: ToText, Extensions: []string{".cpnx"}, generated: true,
		KnownBy:    `the first word "cpnx-net"`,
		recognises: func(in *input) bool { return in.root.Local == "" && cpntext.Recognises(in.text) },
		read:       withLimits(cpntext.Read),
		write:      writeText,
	}, {
		Title: "OpenAPI", Kind: KindOpenAPI, Extensions: []string{".yaml", ".yml", ".json"}, generated: true,
		KnownBy:    `the top-level key "openapi" or "swagger"`,
		recognises: hasTopKey("openapi", "swagger"),
		read: func(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
			return transform.FromOpenAPI(ctx, r, options.Path, options.Limits, options.OpenAPI)
		},
	}, {
		Title: "IBPF design", Kind: KindDesign, Extensions: []string{".ibpf.yaml"}, generated: true,
		KnownBy:    `the top-level key "ibpf"`,
		recognises: hasTopKey("ibpf"),
		read: func(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
			net, err := ibpf.Read(ctx, r, ibpf.ReadOptions{Flat: options.Design.Flat, Limits: options.Limits})
			return net, nil, err
		},
	}}
}

// withLimits adapts a reader that needs no other option.
func withLimits(read func(context.Context, io.Reader, cpn.Limits) (*cpn.Net, cpn.Diagnostics, error)) reader {
	return func(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
		return read(ctx, r, options.Limits)
	}
}

func readCPN(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
	net, diagnostics, err := withLimits(cpnxml.Read)(ctx, r, options)
	if err != nil {
		return nil, nil, err
	}
	return net, append(diagnostics, pnml.Upgrade(net)...), nil
}

func readPNML(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
	net, diagnostics, err := pnml.Read(ctx, r, options.Limits)
	if err != nil {
		return nil, nil, err
	}
	return net, append(diagnostics, cpnxml.Upgrade(net)...), nil
}

// findFormat returns the first format that matches, or the zero Format.
func findFormat(matches func(Format) bool) (Format, bool) {
	for _, format := range Formats() {
		if matches(format) {
			return format, true
		}
	}
	return Format{}, false
}

// Format returns the format that the target names.
func (t Target) Format() (Format, error) {
	if format, ok := findFormat(func(f Format) bool { return f.write != nil && f.Target == t }); ok {
		return format, nil
	}
	var names []string
	for _, format := range Formats() {
		if format.write != nil {
			names = append(names, string(format.Target))
		}
	}
	return Format{}, fmt.Errorf("unknown target %q: use %s", t, phrase.Or(names))
}

// TargetOf returns the target that a file's extension stands for, or "" if there is none.
func TargetOf(path string) Target {
	extension := strings.ToLower(filepath.Ext(path))
	format, _ := findFormat(func(f Format) bool { return f.write != nil && slices.Contains(f.Extensions, extension) })
	return format.Target
}
