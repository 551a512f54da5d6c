// Package linkexpr parses OpenAPI's runtime expressions, and evaluates them on a logged request and response.
//
// Beyond the standard it reads $request.cookie.NAME, a * segment for each element of an array, dotted pointers,
// and a #regex: suffix that picks parts out of a value.
package linkexpr

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Source is the part of an exchange that a [Ref] reads.
type Source string

// The sources. Those that can hold a parameter are spelt as OpenAPI's "in".
const (
	URL        Source = "url"
	Method     Source = "method"
	StatusCode Source = "statusCode"
	Path       Source = "path"
	Query      Source = "query"
	Header     Source = "header"
	Cookie     Source = "cookie"
	Body       Source = "body"
)

// Ref is one expression that starts with a dollar sign.
type Ref struct {
	Response bool
	Source   Source
	// Name is that of a parameter or header, and Pointer leads into a body.
	Name    string
	Pointer []string
	// Pattern, if any, turns a value into the first group of each of its matches.
	Pattern *regexp.Regexp
}

// Expr is text with references set in it. A constant has no reference, and a bare reference no text.
type Expr struct {
	Refs []Ref
	// texts holds what stands before each reference, and after the last.
	texts  []string
	source string
}

// String returns the text that the expression was parsed from.
func (e *Expr) String() string { return e.source }

// Parse reads a link's value: an expression, text with expressions in braces, or a constant.
func Parse(text string) (*Expr, error) {
	e := &Expr{source: text}
	if strings.HasPrefix(text, "$") {
		text = strings.TrimSpace(text)
		return e, e.add("", text, "")
	}
	for {
		open := strings.Index(text, "{$")
		if open < 0 {
			e.texts = append(e.texts, text)
			return e, nil
		}
		length := closingBrace(text[open:])
		if length < 0 {
			return nil, fmt.Errorf("%q has a { that is not closed", e.source)
		}
		if err := e.add(text[:open], text[open+1:open+length]); err != nil {
			return nil, err
		}
		text = text[open+length+1:]
	}
}

func (e *Expr) add(before, reference string, after ...string) error {
	ref, err := parseRef(reference)
	if err != nil {
		return fmt.Errorf("%q is not a runtime expression: %w", reference, err)
	}
	e.Refs, e.texts = append(e.Refs, ref), append(append(e.texts, before), after...)
	return nil
}

func closingBrace(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

func parseRef(text string) (ref Ref, err error) {
	text, pattern, ok := strings.Cut(text, "#regex:")
	if ok {
		if ref.Pattern, err = regexp.Compile(pattern); err != nil {
			return ref, err
		}
		if ref.Pattern.NumSubexp() == 0 {
			return ref, errors.New("its #regex: needs a group in parentheses")
		}
	}
	if ref.Source = Source(text[1:]); ref.Source == URL || ref.Source == Method || ref.Source == StatusCode {
		return ref, nil
	}
	side, rest, _ := strings.Cut(text, ".")
	if ref.Response = side == "$response"; !ref.Response && side != "$request" {
		return ref, errors.New("it must be $url, $method or $statusCode, or read $request or $response")
	}
	if pointer, ok := strings.CutPrefix(rest, "body"); ok && (pointer == "" || pointer[0] == '#' || pointer[0] == '.') {
		ref.Source, ref.Pointer = Body, SplitPointer(pointer[min(1, len(pointer)):])
		return ref, nil
	}
	source, name, _ := strings.Cut(rest, ".")
	ref.Source, ref.Name = Source(source), name
	switch {
	case ref.Source != Path && ref.Source != Query && ref.Source != Header && ref.Source != Cookie:
		return ref, fmt.Errorf("%s. must be followed by path, query, header, cookie or body", side)
	case ref.Response && (ref.Source == Path || ref.Source == Query):
		return ref, fmt.Errorf("a response has no %s", source)
	case name == "":
		return ref, fmt.Errorf("the name after %s. is missing", source)
	}
	return ref, nil
}

var (
	pointerEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// SplitPointer returns the segments of a JSON pointer, whose first slash may be missing.
func SplitPointer(pointer string) []string {
	if pointer = strings.TrimPrefix(pointer, "/"); pointer == "" {
		return nil
	}
	segments := strings.Split(pointer, "/")
	for i, s := range segments {
		segments[i] = pointerUnescaper.Replace(s)
	}
	return segments
}

// String writes the reference as an expression.
func (r Ref) String() string {
	text := "$request." + string(r.Source)
	if r.Response {
		text = "$response." + string(r.Source)
	}
	switch {
	case r.Source == URL || r.Source == Method || r.Source == StatusCode:
		text = "$" + string(r.Source)
	case r.Source != Body:
		text += "." + r.Name
	case len(r.Pointer) > 0:
		text += "#"
		for _, segment := range r.Pointer {
			text += "/" + pointerEscaper.Replace(segment)
		}
	}
	if r.Pattern != nil {
		text += "#regex:" + r.Pattern.String()
	}
	return text
}

// Expr returns the expression that is just this reference.
func (r Ref) Expr() *Expr { return &Expr{Refs: []Ref{r}, texts: []string{"", ""}, source: r.String()} }

// Field returns the name of the parameter, header or innermost body field that the reference reads.
func (r Ref) Field() string {
	for i := len(r.Pointer) - 1; i >= 0; i-- {
		if segment := r.Pointer[i]; strings.Trim(segment, "*.0123456789") != "" {
			segment = strings.TrimRight(segment, ".")
			return segment[strings.LastIndexByte(segment, '.')+1:]
		}
	}
	if r.Name == "" {
		return string(r.Source)
	}
	if _, member, _ := strings.Cut(strings.TrimSuffix(r.Name, "]"), "["); member != "" {
		return member
	}
	return r.Name
}
