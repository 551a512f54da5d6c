package document

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/golden"
	"github.com/cpnx/cpnx/pnml"
	"github.com/cpnx/cpnx/workbench/internal/document/xmlpatch"
)

// ErrNeedsName says that a net cannot be saved in place, but can be under a new name.
var ErrNeedsName = errors.New("writing this net to its file would lose part of the file: save it under a new name")

func (d *Document) convert(ctx context.Context, s *cpnx.Source, to cpnx.Target) ([]byte, cpn.Diagnostics, error) {
	if to == cpnx.ToCPN || to == cpnx.ToText {
		return convert(ctx, s, to)
	}
	return d.withML(ctx, s, to)
}

// content returns a version as a file of its own format.
func (d *Document) content(ctx context.Context, v *version, options cpnx.Options) ([]byte, error) {
	if v.isPristine() {
		return v.file.content, nil
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.rendered != nil {
		return v.rendered, nil
	}
	r := rendering{ctx: ctx, options: options, convert: d.convert, version: v}
	var err error
	switch v.file.kind {
	case cpnx.KindCPN:
		v.rendered, err = r.asCPN()
	case cpnx.KindPNML:
		v.rendered, err = r.asPNML()
	default:
		err = ErrNeedsName
	}
	if err != nil {
		v.rendered = nil
	}
	return v.rendered, err
}

// rendering saves an XML file. A writer spells the net as it was read and as it is now, and what differs between the
// two is changed in the file. The result counts only if it reads as the writer's own does.
type rendering struct {
	ctx     context.Context
	options cpnx.Options
	convert Converter
	*version
}

// written is a net before and after the edits, as a writer spells it, with how many remarks it has on each.
type written struct {
	before, after               []byte
	remarksBefore, remarksAfter int
}

func (r rendering) write(before, after *cpn.Net, target cpnx.Target) (written, error) {
	source := r.source(r.options)
	source.Net = before
	old, oldRemarks, err := r.convert(r.ctx, source, target)
	if err != nil {
		return written{}, err
	}
	source.Net = after
	now, remarks, err := r.convert(r.ctx, source, target)
	return written{old, now, len(oldRemarks), len(remarks)}, err
}

// patch returns nil if the edits cannot be made in the file as it stands.
func (r rendering) patch(w written, wanted *cpn.Net) []byte {
	patched, err := xmlpatch.Apply(r.file.content, r.options.Encoding, w.before, w.after)
	if err != nil || !r.holds(patched, r.options.Encoding, wanted) {
		return nil
	}
	return patched
}

func (r rendering) read(content []byte, encoding string) (*cpn.Net, error) {
	source, err := cpnx.Read(r.ctx, bytes.NewReader(content), cpnx.Options{Limits: r.options.Limits, Encoding: encoding})
	if err != nil {
		return nil, err
	}
	return source.Net, nil
}

func (r rendering) holds(content []byte, encoding string, wanted *cpn.Net) bool {
	net, err := r.read(content, encoding)
	if err != nil {
		return false
	}
	differences, err := golden.DiffContext(r.ctx, wanted, net, golden.DiffOptions{Layout: true})
	return err == nil && len(differences) == 0
}

func (r rendering) asCPN() ([]byte, error) {
	w, err := r.write(r.file.stored, r.toStore(), cpnx.ToCPN)
	if err != nil || bytes.Equal(w.before, r.file.content) {
		return w.after, err
	}
	wanted, err := r.read(w.after, "")
	if err != nil {
		return nil, err
	}
	if patched := r.patch(w, wanted); patched != nil {
		return patched, nil
	}
	return w.after, r.ctx.Err()
}

func (r rendering) asPNML() ([]byte, error) {
	before, after := r.file.stored, r.toStore()
	full, err := r.write(before, after, cpnx.ToPNML)
	if err != nil || bytes.Equal(full.before, r.file.content) {
		return full.after, err
	}
	wanted, err := r.read(full.after, "")
	if err != nil {
		return nil, err
	}
	// A patch must not put into a file what its type of net cannot have.
	fitsType := r.meaning == r.file.drawn || !pnml.PrefersProM(before) && full.remarksAfter <= full.remarksBefore &&
		slices.EqualFunc(withBlocks(before.Declarations), withBlocks(after.Declarations), sameDeclaration)
	whole := full.after
	if pnml.PrefersProM(before) && pnml.PrefersProM(after) {
		// A net that has errors is no P/T net to that writer, and is left to the other.
		if plain, err := r.write(before, after, cpnx.ToProM); err == nil {
			if patched := r.patch(plain, wanted); patched != nil {
				return patched, nil
			} else if r.holds(plain.after, "", wanted) {
				whole = plain.after
			}
		}
	}
	if fitsType {
		if patched := r.patch(full, wanted); patched != nil {
			return patched, nil
		}
	}
	if err := r.ctx.Err(); err != nil {
		return nil, err
	} else if len(r.file.diagnostics) > 0 || bytes.Contains(r.file.content, []byte("<!--")) {
		return nil, ErrNeedsName
	}
	return whole, nil
}

func sameDeclaration(a, b *cpn.Declaration) bool { return a.Text == b.Text }
