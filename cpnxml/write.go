package cpnxml

import (
	"bufio"
	"context"
	"io"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// Write writes net as a .cpn file, and leaves net unchanged. What came from a .cpn file is written as it was read.
// Everything else is made to meet CPN Tools' rules: it gets safe ids, unique names, structured declarations, a place
// in the instance tree and a position. The old ids and names, and other formats' kept XML, travel in a comment
// among the declarations, from which [Read] restores them.
func Write(ctx context.Context, w io.Writer, net *cpn.Net, limits cpn.Limits) (cpn.Diagnostics, error) {
	f, err := prepare(net, limits)
	if err != nil {
		return nil, err
	}
	if f.hasNewNodes {
		if err := layout.Arrange(ctx, f.net); err != nil {
			return nil, err
		}
	}
	if err := f.addDataBlock(); err != nil {
		return nil, err
	}
	p := &printer{out: bufio.NewWriterSize(w, 64<<10), envelope: f.envelope, ids: f.ids}
	if err := p.document(ctx, f.tree()); err != nil {
		return nil, err
	}
	for _, id := range p.replaced {
		f.diagnostics = append(f.diagnostics, cpn.Diagnostic{
			Severity: cpn.Warning, Code: "illegal-character", Where: cpn.Location{Node: "object " + id, ID: id},
			Message: "a control character, which XML cannot hold, was replaced by U+FFFD",
		})
	}
	return f.diagnostics, nil
}

// tree returns the file's root element, with stand-ins for the objects below it.
func (f *file) tree() *node {
	r := newRenderer(f.net)
	root := standIn("", &f.net.Kept, r.root).expand()
	r.dialect = dialectOf(root.child("generator"))
	dropOverruledOptions(root.child("cpnet").child("options"))
	if isNew(f.net.Kept) {
		root.child("cpnet").child("binders").add(renderBinder(f.net))
	}
	return root
}
