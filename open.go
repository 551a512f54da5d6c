// Package cpnx is the front door of the library: it opens any kind of input as a coloured Petri net, and converts
// it to any target. The net itself is in package cpn, and package engine runs it.
package cpnx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/xmlio"
	"github.com/cpnx/cpnx/transform"
)

// Kind is a kind of input.
type Kind string

// The kinds of input.
const (
	KindCPN     Kind = "cpn"
	KindPNML    Kind = "pnml"
	KindText    Kind = "text"
	KindOpenAPI Kind = "openapi"
	KindDesign  Kind = "ibpf"

	KindTina     Kind = "tina"
	KindLoLA     Kind = "lola"
	KindTAPAAL   Kind = "tapaal"
	KindGreatSPN Kind = "greatspn"
)

// Options control how an input becomes a net. The zero value gives the defaults.
type Options struct {
	Limits cpn.Limits
	// Path is where the input lies. The files that it loads must be in that folder; without a path it can load none.
	Path string
	// Encoding is a name such as "windows-1251". It overrides what the input declares, but not a byte order mark.
	Encoding string
	OpenAPI  OpenAPIOptions
	Design   DesignOptions
}

// OpenAPIOptions control how an OpenAPI document becomes a net.
type OpenAPIOptions = transform.OpenAPIOptions

// DesignOptions control how an IBPF design becomes a net.
type DesignOptions struct {
	// Flat puts the net on one page.
	Flat bool
	// Setup chooses the initial configuration. It also applies to an IBPF net that is read from .cpn or PNML.
	Setup ibpf.Setup
}

func (o DesignOptions) configures() bool {
	return o.Setup.Configuration != "" || len(o.Setup.Sessions)+len(o.Setup.Taint)+len(o.Setup.Without) > 0
}

// Source is an input that was read.
type Source struct {
	Kind Kind
	Net  *cpn.Net
	// Diagnostics say what reading ignored or doubted.
	Diagnostics cpn.Diagnostics
	// Dir is the folder of the input, and empty if it came from no file.
	Dir    string
	Limits cpn.Limits
	// Positions makes [Source.Convert] write the layout in text too, as it does in the other formats.
	Positions bool

	path string
}

// Open reads the file at path. Its errors name the file.
func Open(ctx context.Context, path string, options Options) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	options.Path = path
	source, err := Read(ctx, file, options)
	if pathErr, ok := errors.AsType[*fs.PathError](err); err != nil && !(ok && pathErr.Path == path) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return source, err
}

// Read reads a net in any of the [Formats], which it tells apart by content.
func Read(ctx context.Context, r io.Reader, options Options) (*Source, error) {
	data, err := textio.ReadAll(r, options.Limits)
	if err != nil {
		return nil, err
	}
	text, err := xmlio.Decode(data, options.Encoding)
	if err != nil {
		return nil, err
	}
	format, err := recognise(text)
	if err != nil {
		return nil, err
	}
	if options.Design.Flat && format.Kind != KindDesign {
		return nil, errors.New("only an IBPF design can be built flat")
	}
	if options.OpenAPI.Policy != nil && format.Kind != KindOpenAPI {
		return nil, errors.New("a policy needs an OpenAPI document; a net that was made from one holds its policy")
	}
	source := &Source{Kind: format.Kind, Limits: options.Limits, path: options.Path}
	if options.Path != "" {
		source.Dir = filepath.Dir(options.Path)
	}
	inUTF8 := utf8.Valid(text) // asked first, so that a large text can be freed while it is read
	source.Net, source.Diagnostics, err = format.read(ctx, bytes.NewReader(text), options)
	if err != nil && !inUTF8 {
		return nil, fmt.Errorf("%w (the file is not in UTF-8: name its encoding with --encoding)", err)
	}
	if err == nil && options.Design.configures() {
		source.Net, err = ibpf.Configure(source.Net, options.Design.Setup)
	}
	if err != nil {
		return nil, err
	}
	return source, nil
}
