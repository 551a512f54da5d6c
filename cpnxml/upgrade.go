package cpnxml

import (
	"slices"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// Upgrade moves the monitors and report options of a .cpn file out of the net's kept XML and into the net. Version 1 of
// our data in PNML carried them there, so call it on a net that was read from PNML. The diagnostics are as for [Read].
func Upgrade(net *cpn.Net) cpn.Diagnostics {
	at := slices.IndexFunc(net.Kept, func(r cpn.Remainder) bool { return r.Format == keptFormat && r.XML != nil })
	if at < 0 || len(net.Monitors) > 0 || net.Report.Directory != "" || len(net.Report.Columns) > 0 {
		return nil
	}
	keptXML := net.Kept[at].XML.Copy()
	keptBody := keptXML.SelectElement("cpnet")
	if keptBody == nil {
		return nil
	}
	r := &reader{}
	renderer := newRenderer(net)
	reread(keptBody.SelectElement("monitorblock"), renderer.topMonitors, func(n *node) {
		net.Monitors = r.topMonitors(element("cpnet").add(n), net)
	})
	reread(keptBody.SelectElement("options"), renderer.options, func(n *node) { net.Report = r.report(n) })
	net.Kept = slices.Clone(net.Kept)
	net.Kept[at].XML = keptXML
	return r.diagnostics
}

// reread restores the element that part describes, lets read take from it, and leaves in part what is left.
func reread(part *etree.Element, render func() *node, read func(*node)) {
	if part == nil {
		return
	}
	actual := render()
	actual.restore(part)
	read(actual)
	part.Attr = nil
	part.Child = nil
	difference(part, render(), actual)
}
