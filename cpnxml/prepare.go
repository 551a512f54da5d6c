package cpnxml

import (
	"github.com/cpnx/cpnx/cpn"
)

// file is a copy of a net, made ready for writing.
type file struct {
	net      *cpn.Net
	records  []*record
	ids      *idPool
	envelope envelope
	// hasNewNodes says that some place, transition or arc did not come from a .cpn file.
	hasNewNodes bool
	diagnostics cpn.Diagnostics
}

// record is an object with the id and name that it had before it was made ready.
type record struct {
	entry
	oldID, oldName string
}

// isNew reports whether an object did not come from a .cpn file.
func isNew(kept cpn.Kept) bool { return kept.Of(keptFormat) == nil }

func newFile(net *cpn.Net) *file {
	f := &file{net: net, ids: newIDPool(), envelope: storedEnvelope(net.Kept.Of(keptFormat))}
	for _, e := range entries(net) {
		r := &record{entry: e, oldID: *e.id}
		if e.name != nil {
			r.oldName = *e.name
		}
		f.records = append(f.records, r)
	}
	return f
}

func prepare(net *cpn.Net, limits cpn.Limits) (*file, error) {
	net = net.Clone()
	markFusedPlaces(net, func(place *cpn.Place) bool { return isNew(place.Kept) })
	usesUnit := spellOutShorthands(net)
	respellNewObjects(net)
	diagnostics := structure(net, limits)
	if (usesUnit || isNew(net.Kept)) && !declaresUnit(net) {
		declareUnit(net)
	}
	retypeFusedUnits(net, func(place *cpn.Place) bool { return isNew(place.Kept) })
	f := newFile(net)
	f.diagnostics = diagnostics
	hasNewPages := isNew(net.Kept)
	for _, e := range f.records {
		f.hasNewNodes = f.hasNewNodes || e.page != nil && isNew(*e.kept)
		hasNewPages = hasNewPages || (e.kind == "page" || e.kind == "transition") && isNew(*e.kept)
		hasNewPages = hasNewPages || e.kind == "monitor" && isNew(*e.kept) // its nodes need page instances
	}
	f.renumber()
	f.rename(func(r *record) bool {
		return isNew(*r.kept) || r.kept.Of(keptFormat).SelectAttr(markID) != nil
	})
	if hasNewPages {
		if _, err := completeInstances(f.net, f.ids, limits); err != nil {
			return nil, err
		}
	}
	return f, nil
}
