package replay

import (
	_ "embed"
	"html/template"
	"io"
	"net/http"
	"slices"
	"strings"
)

//go:embed report.html
var reportPage string

// reportGroup is the violations of one client, or of one client on one object.
type reportGroup struct {
	Name string
	Counts
	Objects    []*reportGroup
	Violations []Violation
}

// WriteHTML writes one page that needs no other file, with the violations by client and object, worst first.
func (r *Result) WriteHTML(w io.Writer, title string) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"shown": shown, "statusText": http.StatusText, "why": Violation.why,
	}).Parse(reportPage)
	if err != nil {
		return err
	}
	clients := groupBy(r.Violations, func(v Violation) string { return v.Client })
	for _, client := range clients {
		client.Objects = groupBy(client.Violations, func(v Violation) string {
			if v.Object == "" {
				return v.Asked + " in " + v.Operation // links do not say what kind of object an id names
			}
			return v.Object + " " + v.Asked
		})
	}
	return page.Execute(w, struct {
		*Result
		Title  string
		Groups []*reportGroup
	}{r, title, clients})
}

func groupBy(violations []Violation, nameOf func(Violation) string) (groups []*reportGroup) {
	byName := map[string]*reportGroup{}
	for _, v := range violations {
		name := nameOf(v)
		if byName[name] == nil {
			byName[name] = &reportGroup{Name: name}
			groups = append(groups, byName[name])
		}
		byName[name].count(v)
		byName[name].Violations = append(byName[name].Violations, v)
	}
	slices.SortStableFunc(groups, func(a, b *reportGroup) int {
		return slices.Compare([]int{b.Succeeded, b.DataFlow}, []int{a.Succeeded, a.DataFlow})
	})
	return groups
}

// why says what made the request a violation.
func (v Violation) why() string {
	if v.Object != "" {
		return "It" + strings.TrimPrefix(v.whose(), ", which")
	}
	return "The client holds " + v.holds()
}
