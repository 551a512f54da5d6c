package httpmap

import (
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
)

// Style says how a parameter is written, if that is not as one plain value.
type Style struct {
	// Source is OpenAPI's "in", which is a reserved word in ML.
	Source, Name string
	// Style is one of OpenAPI's, or one of those below.
	Style   string
	Explode bool
	// Shape is [Array], [Object], or empty for one value.
	Shape string
}

// The shapes, and the styles that OpenAPI 3 has no word for.
const (
	Array, Object = "array", "object"

	TabDelimited = "tabDelimited"
	// JSON is the style of a parameter that has a media type in place of a schema.
	JSON = "json"
	// Slashes is the style of a path parameter that may span several segments.
	Slashes = "slashes"
)

// SpreadsMembers reports whether each member of an object is written as a parameter of its own.
func (s *Style) SpreadsMembers() bool {
	return s.Shape == Object && s.Explode && (s.Style == "form" || s.Style == "cookie")
}

// Values returns the value that a parameter's text stands for, or the elements of an array. Given the name of a
// member of an object, it returns that member's.
func (s *Style) Values(text, member string) (values []string) {
	if s.Style == JSON {
		return jsonValues([]byte(text), member)
	}
	parts := s.split(text)
	if member == "" {
		return parts
	}
	for i, part := range parts {
		if name, value, ok := strings.Cut(part, "="); s.Explode && ok && name == member {
			values = append(values, value)
		} else if !s.Explode && i%2 == 1 && parts[i-1] == member {
			values = append(values, part)
		}
	}
	return values
}

func (s *Style) split(text string) []string {
	separators := ","
	switch s.Style {
	case "label":
		text = strings.TrimPrefix(text, ".")
		separators = ".," // OpenAPI before 3.0.4 has dots also where it is not exploded
	case "matrix":
		if s.Shape != Object || !s.Explode {
			text = strings.TrimPrefix(strings.ReplaceAll(text, ";"+s.Name+"=", ";"), ";")
		}
		separators = ";,"
	case "spaceDelimited":
		separators = " "
	case "pipeDelimited":
		separators = "|"
	case TabDelimited:
		separators = "\t"
	}
	if s.Shape == "" {
		return []string{text}
	}
	for _, separator := range separators[1:] {
		text = strings.ReplaceAll(text, string(separator), separators[:1])
	}
	parts := strings.Split(text, separators[:1])
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

func jsonValues(value []byte, member string) (values []string) {
	if member != "" {
		value = jsonscan.Find(value, member)
	}
	for _, element := range jsonscan.Elements(value) {
		values = append(values, jsonscan.Text(element))
	}
	return append(values, jsonscan.Text(value))
}

// CanonicalID returns a UUID in lower case, since it means the same in either, and any other id as it is.
func CanonicalID(id string) string {
	if len(id) != 36 || id[8] != '-' || id[13] != '-' || id[18] != '-' || id[23] != '-' {
		return id
	}
	if lower := strings.ToLower(id); lower != id && strings.Trim(lower, "0123456789abcdef-") == "" {
		return lower
	}
	return id
}
