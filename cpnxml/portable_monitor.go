package cpnxml

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/mlname"
)

// monitors holds the monitors that cpnx runs to the further rules of CPN Tools' editor.
func (f *findings) monitors(checked *check.Net) {
	timed := slices.ContainsFunc(checked.Places, func(p *check.Place) bool {
		return p.PlaceDecl != nil && p.ColorSet.Timed
	})
	for _, m := range checked.Monitors {
		refuse := func(message, fix string) { f.add(cpn.Error, "refused-monitor", m.Node.Locate(), message, fix) }
		if mlname.IsReserved(m.Name) {
			refuse("CPN Tools names a structure after it, and reserves this name", "rename it")
		}
		if m.Data.Timed && !timed {
			refuse("CPN Tools allows timed statistics only where a place has a timed colour set", "make it untimed")
		}
		for i, place := range m.Places {
			if slices.Index(m.Places, place) < i {
				refuse("two of its places are one, by a port or a fusion set", "watch only one of them")
				break
			}
		}
	}
}
