package netbuild

import (
	"fmt"

	"github.com/cpnx/cpnx/cpn"
)

// Findings collects warnings, and tells of one that holds for many objects only once.
type Findings struct {
	diagnostics cpn.Diagnostics
	repeats     map[string]int
}

// Add adds a warning.
func (f *Findings) Add(code string, where cpn.Location, message string) {
	if f.repeats == nil {
		f.repeats = map[string]int{}
	}
	f.repeats[message]++
	if f.repeats[message] == 1 {
		f.diagnostics = append(f.diagnostics, cpn.Diagnostic{
			Severity: cpn.Warning, Code: code, Where: where, Message: message,
		})
	}
}

// List returns the warnings. Call it once.
func (f *Findings) List() cpn.Diagnostics {
	for i, d := range f.diagnostics {
		if others := f.repeats[d.Message] - 1; others > 0 {
			f.diagnostics[i].Message += fmt.Sprintf(" (and %d more like it)", others)
		}
	}
	return f.diagnostics
}
