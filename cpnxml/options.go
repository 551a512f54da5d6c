package cpnxml

import (
	"slices"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
)

// Of the options for reports, only those that depart from their defaults are rendered. The others are kept XML.

const (
	optionDirectory = "outputdirectory"
	usualDirectory  = "<same as model>"
)

var tablePrefixes = map[cpn.ReportTable]string{cpn.UntimedTable: "untimed", cpn.ReplicationsTable: "rep"}

func (r *reader) report(options *node) cpn.Report {
	byName := map[string]*node{}
	for option := range options.all("option") {
		byName[option.get("name")] = option
	}
	var report cpn.Report
	option := byName[optionDirectory]
	if directory := option.child("value").child("text").content(); directory != "" && directory != usualDirectory {
		option.key = optionKey(optionDirectory)
		report.Directory = directory
	}
	for _, table := range cpn.ReportTables() {
		usual := report.Shown(table)
		var shown []cpn.ReportColumn
		for _, column := range table.Columns() {
			name := tablePrefixes[table] + string(column)
			isShown := slices.Contains(usual, column)
			value := byName[name].child("value").child("boolean")
			if value != nil && r.boolean(value.content(), cpn.Location{Node: "option " + name}) != isShown {
				byName[name].key = optionKey(name)
				isShown = !isShown
			}
			if isShown {
				shown = append(shown, column)
			}
		}
		report.Show(table, shown)
	}
	return report
}

func (r *renderer) options() *node {
	options := element("options")
	add := func(name, key string, value *node) {
		option := element("option", "name", name).add(element("value").add(value))
		option.key = key
		options.add(option)
	}
	add(keyRealTime, keyRealTime, element("boolean").holdText(truth(r.net.RealTime), "false"))
	report := r.net.Report
	if report.Directory != "" {
		add(optionDirectory, optionKey(optionDirectory), element("text").holdText(report.Directory, ""))
	}
	for _, table := range cpn.ReportTables() {
		shown := report.Shown(table)
		usual := cpn.Report{}.Shown(table)
		for _, column := range table.Columns() {
			if isShown := slices.Contains(shown, column); isShown != slices.Contains(usual, column) {
				name := tablePrefixes[table] + string(column)
				add(name, optionKey(name), element("boolean").holdText(strconv.FormatBool(isShown), ""))
			}
		}
	}
	return options
}

// dropOverruledOptions removes the kept options for which the model now has another value.
func dropOverruledOptions(options *node) {
	if options == nil {
		return
	}
	options.children = slices.DeleteFunc(slices.Clone(options.children), func(n *node) bool {
		return n.key == "option" && options.child(optionKey(n.get("name"))) != nil
	})
}
