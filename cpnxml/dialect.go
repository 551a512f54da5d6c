package cpnxml

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

const (
	toolName     = "CPN Tools"
	toolVersion  = "4.0.1"
	oldestFormat = 2
	newestFormat = 6
)

// dialect is what a file's generator line says about the rest of it.
type dialect struct {
	format  int
	version string
	// scale turns the file's coordinates into the model's.
	scale float64
}

func dialectOf(generator *node) dialect {
	d := dialect{format: newestFormat, version: cmp.Or(generator.get("version"), toolVersion), scale: 1}
	if format, err := strconv.Atoi(trim(generator.get("format"))); err == nil {
		d.format = format
	} else if generator != nil {
		d.format = oldestFormat
	}
	if d.format <= oldestFormat {
		d.scale = 2.83 // millimetres to points, as CPN Tools rounds it
	}
	return d
}

// The texts that the editor shows in an empty inscription, by the inscription's tag, without white space.
var placeholders = map[string]string{
	"annot":    "expr",
	"cond":     "[]",
	"time":     "@+",
	"priority": "P_NORMAL",
	"code":     "input();output();action();",
}

func isPlaceholder(tag, text string) bool {
	if tag == "initmark" {
		return text == "INIT MARK"
	}
	return len(text) < 64 && strings.Join(strings.Fields(text), "") == placeholders[tag]
}

var orientations = map[cpn.ArcKind]string{
	cpn.Input: "PtoT", cpn.Output: "TtoP", cpn.Double: "BOTHDIR", cpn.Inhibitor: "Inhibitor", cpn.Reset: "Reset",
}

func arcKind(orientation string) (kind cpn.ArcKind, known bool) {
	if orientation = trim(orientation); strings.EqualFold(orientation, "NODIR") {
		return cpn.Double, true
	}
	for kind, spelling := range orientations {
		if strings.EqualFold(orientation, spelling) {
			return kind, true
		}
	}
	return cpn.Input, false
}

var (
	colorNames = []string{
		"Black", "White", "Gray", "Silver", "Red", "Maroon", "Blue", "Navy",
		"Green", "Lime", "Olive", "Teal", "Purple", "Fucia", "Yellow", "Aqua",
	}
	lineTypes = []string{"Solid", "Dashed", "Dotted", "Dot/Dash"}
)

// oneOf returns the name that text spells in any case. Like CPN Tools, it takes other text for the first name.
// The result is empty if text is, or if it is the usual name.
func oneOf(names []string, text, usual string) string {
	if text = trim(text); text == "" {
		return ""
	}
	found := names[0]
	for _, name := range names {
		if strings.EqualFold(name, text) {
			found = name
		}
	}
	if found == usual {
		return ""
	}
	return found
}
