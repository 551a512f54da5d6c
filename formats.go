package cpnx

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpntext"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/greatspn"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/unitnet"
	"github.com/cpnx/cpnx/lola"
	"github.com/cpnx/cpnx/pnml"
	"github.com/cpnx/cpnx/tapaal"
	"github.com/cpnx/cpnx/tina"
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
	// Extensions are in lower case, with the dot. The first chooses the target, and none chooses a reader.
	Extensions []string
	// Lossless is set if it holds all of any net, and Unfolds if it holds only place/transition nets.
	Lossless, Unfolds bool

	// generated is set if a file is what people write: its net needs a layout, and no conversion may replace it.
	generated  bool
	recognises func(*input) bool
	read       reader
	write      writer
	// holds reports whether a format that unfolds can take a net as it is, though that is no plain P/T net.
	holds func(*cpn.Net) bool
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
		write:      ofNet(cpnxml.Write),
	}, {
		Title: "TAPAAL", Kind: KindTAPAAL, Extensions: []string{".tapn", ".xml"}, generated: true,
		KnownBy:    "the root element <pnml> with TAPAAL's own elements",
		recognises: func(in *input) bool { return in.root.Local == "pnml" && tapaal.Recognises(in.text) },
		read:       withLimits(tapaal.Read),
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
		holds: pnml.FitsProM,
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
		Title: "GreatSPN", Kind: KindGreatSPN, Extensions: []string{".pnpro"}, generated: true,
		KnownBy:    "the root element <project>",
		recognises: hasRoot("project"),
		read:       withLimits(greatspn.Read),
	}, {
		Title: "LoLA", Kind: KindLoLA, Target: ToLoLA, Extensions: []string{".lola"}, generated: true, Unfolds: true,
		KnownBy:    `the first word "PLACE"`,
		recognises: func(in *input) bool { return in.root.Local == "" && lola.Recognises(in.text) },
		read:       withLimits(lola.Read),
		write:      ofNet(lola.Write),
	}, {
		Title: "Tina", Kind: KindTina, Target: ToTina, Extensions: []string{".net", ".ndr"}, generated: true,
		KnownBy:    `a first word such as "net", "tr" or "pl"`,
		recognises: func(in *input) bool { return in.root.Local == "" && tina.Recognises(in.text) },
		read:       withLimits(tina.Read),
		write:      ofNet(tina.Write),
		Unfolds:    true,
		holds:      unitnet.IsExtended,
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

// ofNet adapts a writer that needs only the net and its limits.
func ofNet(write func(context.Context, io.Writer, *cpn.Net, cpn.Limits) (cpn.Diagnostics, error)) writer {
	return func(ctx context.Context, w io.Writer, s *Source) (cpn.Diagnostics, error) {
		return write(ctx, w, s.Net, s.Limits)
	}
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
	format, _ := findFormat(func(f Format) bool { return f.write != nil && f.Extensions[0] == extension })
	return format.Target
}
