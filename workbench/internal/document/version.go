package document

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"sync"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpntext"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/xmlio"
)

// targets has the formats that are saved in place.
var targets = map[cpnx.Kind]cpnx.Target{
	cpnx.KindCPN: cpnx.ToCPN, cpnx.KindPNML: cpnx.ToPNML, cpnx.KindText: cpnx.ToText,
}

// file is the content of a file, and what was read from it.
type file struct {
	kind    cpnx.Kind
	content []byte
	// stored is the net as the file has it, and drawn is the same with a position for everything.
	stored, drawn *cpn.Net
	diagnostics   cpn.Diagnostics
	// text is the content of a file in the text format. If it has errors, the nets are those of an earlier text.
	text   string
	errors cpn.Diagnostics
}

// version is one step of the history: a file, and the net that edits have made of it.
type version struct {
	file *file
	net  *cpn.Net
	// floating has the inscriptions whose positions the layout chose, and may choose again.
	floating map[inscription]bool
	// meaning is shared by the versions that differ only in their pictures.
	meaning *cpn.Net
	// lastID is the number of the newest id that edits gave.
	lastID int

	mutex    sync.Mutex
	rendered []byte
}

// isPristine reports whether the version is just what its file holds.
func (v *version) isPristine() bool { return v.net == v.file.drawn }

func (v *version) isSame(other *version) bool {
	return v == other || v.isPristine() && other.isPristine() && bytes.Equal(v.file.content, other.file.content)
}

func (v *version) source(options cpnx.Options) *cpnx.Source {
	return &cpnx.Source{
		Kind: v.file.kind, Net: v.net, Diagnostics: v.file.diagnostics, Dir: filepath.Dir(options.Path),
		Limits: options.Limits,
	}
}

const firstPage = "Top"

func emptyNet() *cpn.Net { return &cpn.Net{Pages: []*cpn.Page{{ID: "ID1000", Name: firstPage}}} }

// savedKind returns the format that a file of this name is saved in.
func savedKind(name string) (cpnx.Kind, error) {
	for kind, target := range targets {
		if target == cpnx.TargetOf(name) {
			return kind, nil
		}
	}
	return "", errors.New("a net is saved as .cpn, .pnml or .cpnx; other formats can be exported")
}

func emptyFile(ctx context.Context, name string) ([]byte, error) {
	kind, err := savedKind(name)
	if err != nil {
		return nil, errors.New("there is no net in this file, and the name of a new one ends in .cpn, .pnml or .cpnx")
	}
	content, _, err := convert(ctx, &cpnx.Source{Net: emptyNet()}, targets[kind])
	return content, err
}

func convert(ctx context.Context, source *cpnx.Source, target cpnx.Target) ([]byte, cpn.Diagnostics, error) {
	var out bytes.Buffer
	diagnostics, err := source.Convert(ctx, &out, target)
	return out.Bytes(), diagnostics, err
}

// load reads the content of a file. The previous version, which may be nil, lends its picture to a text.
func load(ctx context.Context, content []byte, options cpnx.Options, previous *version) (*version, error) {
	decoded, err := xmlio.Decode(content, options.Encoding)
	if err != nil {
		return nil, err
	}
	// A text that has lost its first line is still the user's text.
	wasText := previous != nil && previous.file.kind == cpnx.KindText && cpnx.TargetOf(options.Path) == cpnx.ToText
	if wasText || cpntext.Recognises(decoded) {
		return loadText(ctx, content, plainText(string(decoded)), options, previous)
	}
	source, err := cpnx.Read(ctx, bytes.NewReader(content), options)
	if err != nil {
		return nil, err
	}
	v := &version{lastID: highestID(decoded)}
	v.giveIDs(source.Net)
	v.net = source.Net.Clone()
	v.meaning = v.net
	v.file = &file{
		kind: source.Kind, content: content, stored: source.Net, drawn: v.net, diagnostics: source.Diagnostics,
	}
	fromOtherEditor := source.Kind != cpnx.KindCPN && !bytes.Contains(decoded, []byte(`tool="cpnx"`))
	tags := layout.TagsOf(v.net)
	for _, page := range v.net.Pages {
		layout.ForgetAbsurd(page)
		if fromOtherEditor {
			restore := layout.Abbreviate(page)
			layout.Loosen(ctx, page, tags)
			restore()
		}
	}
	return v, v.arrange(ctx)
}

// arrange fills in the positions that the net lacks.
func (v *version) arrange(ctx context.Context) error {
	if v.floating == nil {
		v.floating = map[inscription]bool{}
	}
	for key, label := range inscriptionsOf(v.net) {
		if label.Center == nil && label.Text != "" {
			v.floating[key] = true
		}
	}
	return layout.Arrange(ctx, v.net)
}
