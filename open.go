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
	"regexp"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/xmlio"
	"github.com/cpnx/cpnx/pnml"
	"github.com/cpnx/cpnx/transform"
)

// Kind is a kind of input.
type Kind string

// The kinds of input.
const (
	KindCPN     Kind = "cpn"
	KindPNML    Kind = "pnml"
	KindOpenAPI Kind = "openapi"
	KindDesign  Kind = "ibpf"
)

// Options control how an input becomes a net. The zero value gives the defaults.
type Options struct {
	Limits cpn.Limits
	// Path is where the input lies. The files that it loads must be in that folder; without a path it can load none.
	Path    string
	OpenAPI OpenAPIOptions
	Design  DesignOptions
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

// Source is an input that was read.
type Source struct {
	Kind Kind
	Net  *cpn.Net
	// Diagnostics say what reading ignored or doubted.
	Diagnostics cpn.Diagnostics
	// Dir is the folder of the input, and empty if it came from no file.
	Dir    string
	Limits cpn.Limits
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

// Read reads a .cpn file, a PNML file, an OpenAPI document or an IBPF design, told apart by content.
func Read(ctx context.Context, r io.Reader, options Options) (*Source, error) {
	data, err := textio.ReadAll(r, options.Limits)
	if err != nil {
		return nil, err
	}
	source := &Source{Limits: options.Limits}
	if options.Path != "" {
		source.Dir = filepath.Dir(options.Path)
	}
	if source.Kind, err = kindOf(data); err != nil {
		return nil, err
	}
	if options.Design.Flat && source.Kind != KindDesign {
		return nil, errors.New("only an IBPF design can be built flat")
	}
	switch r := bytes.NewReader(data); source.Kind {
	case KindCPN:
		source.Net, source.Diagnostics, err = cpnxml.Read(ctx, r, options.Limits)
	case KindPNML:
		source.Net, source.Diagnostics, err = pnml.Read(ctx, r, options.Limits)
	case KindOpenAPI:
		source.Net, source.Diagnostics, err = transform.FromOpenAPI(ctx, r, options.Path, options.Limits, options.OpenAPI)
	case KindDesign:
		source.Net, err = ibpf.Read(ctx, r, ibpf.ReadOptions{Flat: options.Design.Flat, Limits: options.Limits})
	}
	if err != nil {
		return nil, err
	}
	if source.Net, err = ibpf.Configure(source.Net, options.Design.Setup); err != nil {
		return nil, err
	}
	return source, nil
}

// The version keys that mark the YAML and JSON inputs. They are matched as text so that a document with a syntax
// error still reaches its own reader, which can say what is wrong.
var (
	designKey  = regexp.MustCompile(`(?m)((^|\r) *|[{,]\s*)["']?ibpf["']?\s*:[\s\pZ]*["']?\d`)
	openAPIKey = regexp.MustCompile(`(?m)((^|\r) *|[{,]\s*)["']?(openapi|swagger)["']?\s*:[\s\pZ]*["']?\d`)
)

func kindOf(data []byte) (Kind, error) {
	text, err := io.ReadAll(textio.Decode(bytes.NewReader(data)))
	switch text = bytes.TrimSpace(text); {
	case err != nil:
		return "", err
	case len(text) == 0:
		return "", errors.New("the file is empty")
	case text[0] == '<':
		return kindOfXML(data)
	case openAPIKey.Match(text):
		return KindOpenAPI, nil
	case designKey.Match(text):
		return KindDesign, nil
	}
	return "", errors.New(`not a .cpn file, PNML, OpenAPI document or IBPF design: it is not XML, and has no "openapi", "swagger" or "ibpf" version key`)
}

func kindOfXML(data []byte) (Kind, error) {
	switch root, err := xmlio.RootName(data); {
	case err != nil:
		return "", err
	case root == "workspaceElements":
		return KindCPN, nil
	case root == "pnml":
		return KindPNML, nil
	default:
		return "", fmt.Errorf("not a .cpn or PNML file: the root element is <%s>, not <workspaceElements> or <pnml>", root)
	}
}
