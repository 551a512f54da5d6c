package pnml

import (
	"regexp"
	"slices"

	"github.com/beevik/etree"
)

var anyValue = regexp.MustCompile(``)

// graphicsAttributes has the values that the grammar allows on fill, line and font.
var graphicsAttributes = map[[2]string]*regexp.Regexp{
	{"fill", "color"}: anyValue, {"fill", "gradient-color"}: anyValue,
	{"fill", "gradient-rotation"}: regexp.MustCompile(`^(vertical|horizontal|diagonal)$`),
	{"fill", "image"}:             regexp.MustCompile(`^([a-z]+:)?[\w./-]+$`),
	{"line", "color"}:             anyValue,
	{"line", "shape"}:             regexp.MustCompile(`^(line|curve)$`),
	{"line", "width"}:             regexp.MustCompile(`^([1-9]\d{0,2}(\.\d)?|0\.[1-9])$`),
	{"line", "style"}:             regexp.MustCompile(`^(solid|dash|dot)$`),
	{"font", "family"}:            anyValue, {"font", "style"}: anyValue, {"font", "weight"}: anyValue,
	{"font", "size"}:       anyValue,
	{"font", "decoration"}: regexp.MustCompile(`^(underline|overline|line-through)$`),
	{"font", "align"}:      regexp.MustCompile(`^(left|center|right)$`),
	{"font", "rotation"}:   regexp.MustCompile(`^-?\d+(\.\d+)?$`),
}

// adopt writes a fill, line or font with the given attributes, and those of the kept one that the grammar allows.
func (d *document) adopt(tag string, attrs []string, graphics *etree.Element) {
	if kept := child(graphics, tag); kept != nil {
		kept.Attr = slices.DeleteFunc(kept.Attr, func(a etree.Attr) bool {
			allowed := graphicsAttributes[[2]string{tag, a.FullKey()}]
			if allowed == nil || !allowed.MatchString(a.Value) || slices.Contains(attrs, a.Key) {
				return false
			}
			attrs = append(attrs, a.Key, a.Value)
			return true
		})
		if len(kept.Attr)+len(kept.Child) == 0 {
			markTaken(kept)
		}
	}
	if len(attrs) > 0 {
		d.Empty(tag, attrs...)
	}
}

// otherTools writes the tool-specific elements of kept XML that the grammar allows.
func (d *document) otherTools(rest *etree.Element) {
	for _, specific := range children(rest, "toolspecific") {
		if isValidToolData(specific) {
			d.Tree(specific)
			markTaken(specific)
		}
	}
}

func isValidToolData(e *etree.Element) bool {
	named := 0
	for _, a := range e.Attr {
		if key := a.FullKey(); key == "tool" || key == "version" {
			named++
		} else if a.Space != "xmlns" {
			return false
		}
	}
	hasText := slices.ContainsFunc(e.Child, func(token etree.Token) bool {
		data, ok := token.(*etree.CharData)
		return ok && !data.IsWhitespace()
	})
	return e.Space == "" && named == 2 && !hasText && !holdsStandardObject(e)
}

// holdsStandardObject reports whether e has an element inside that a validator's check of ids would stumble over.
func holdsStandardObject(e *etree.Element) bool {
	for c := range e.ChildElementsSeq() {
		switch c.FullTag() {
		case "net", "page", "place", "transition", "referencePlace", "referenceTransition", "arc", "variabledecl",
			"namedsort", "namedoperator", "variable", "usersort", "useroperator", "arbitrarysort", "arbitraryoperator",
			"unparsed", "partition", "partitionelement", "partitionelementof", "feconstant":
			return true
		}
		if holdsStandardObject(c) {
			return true
		}
	}
	return false
}

// foreign writes, into our data, what is left of kept XML. It is in no namespace, so that no tool mistakes a
// final marking's <place> for one of the net.
func (d *document) foreign(rest *etree.Element) {
	if left := untaken(rest, "foreign"); left != nil {
		d.noteHidden(left)
		left.CreateAttr("xmlns", "")
		d.Tree(left)
	}
}
