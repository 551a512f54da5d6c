package httplog

import (
	"bytes"
	"encoding/base64"
	"io"
	"iter"
	"mime/multipart"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
)

// message says where an entry has the parts of its request or response. The paths are those in a HAR file.
type message struct {
	body                    slot
	encoding, size, cookies []string
}

var (
	messages = [2]message{{
		requestBodySlot, []string{"request", "postData", "encoding"}, []string{"request", "bodySize"},
		[]string{"request", "cookies"},
	}, {
		responseBodySlot, []string{"response", "content", "encoding"}, []string{"response", "content", "size"},
		[]string{"response", "cookies"},
	}}
	formPath = []string{"request", "postData", "params"}
)

func sideOf(response bool) (int, *message) {
	if response {
		return 1, &messages[1]
	}
	return 0, &messages[0]
}

// HasResponseBody reports whether a response body was logged.
func (e *Entry) HasResponseBody() bool { return isGiven(e.values[responseBodySlot]) }

// Body returns the response's or the request's body, whether it was logged as a JSON value or in a string.
// A form, URL-encoded or multipart, is returned as the JSON object that it stands for.
func (e *Entry) Body(response bool) []byte {
	side, m := sideOf(response)
	if e.bodies[side] != nil {
		return e.bodies[side]
	}
	var body []byte
	if value := e.values[m.body]; isGiven(value) {
		body = jsonscan.Unquote(value)
		if string(jsonscan.Scalar(e.harValue(m.encoding))) == "base64" {
			body = fromBase64(body)
		}
		body = bytes.TrimSpace(body)
	}
	if !isJSON(body) && (len(body) > 0 || e.fields.isHAR) {
		body = e.fromForm(body, response)
	}
	e.bodies[side] = body
	return body
}

// IsBodyReadable reports whether the log has all of a body, in a form that has fields. No body at all is readable.
func (e *Entry) IsBodyReadable(response bool) bool {
	side, m := sideOf(response)
	switch body := e.Body(response); {
	case len(body) == 0:
		size, _ := strconv.Atoi(jsonscan.Text(e.harValue(m.size)))
		if size == 0 && !response {
			size, _ = strconv.Atoi(string(e.FirstHeader(false, "Content-Length")))
		}
		return size <= 0
	case !isJSON(body) || e.cut[side]:
		return false
	case isJSON(e.values[m.body]):
		return true
	case response: // which may be long, so only its end is looked at
		return body[len(body)-1] == body[0]+'}'-'{'
	default:
		return jsonscan.IsClosed(body)
	}
}

func isJSON(body []byte) bool { return jsonscan.IsObject(body) || jsonscan.IsArray(body) }

// fromBase64 keeps text that is only said to be encoded, as in Firefox's files. What precedes a fault is worth reading.
func fromBase64(text []byte) []byte {
	decoded, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil && bytes.ContainsAny(text, `{["&-`) {
		return text
	}
	return decoded
}

// formStart does not match a padded base64 text.
var formStart = regexp.MustCompile(`^[^\s<>="]+=(&|=*[^=])`)

// fromForm returns a form as JSON, and any other body as it is.
func (e *Entry) fromForm(body []byte, response bool) []byte {
	side, _ := sideOf(response)
	form := &formField{}
	switch {
	case bytes.HasPrefix(body, []byte("--")):
		e.cut[side] = !form.addParts(body)
	case formStart.Match(body):
		for name, value := range Pairs(string(body)) {
			form.add(name, value)
		}
	}
	if len(form.names) == 0 && !response {
		for _, pair := range jsonscan.Elements(e.harValue(formPath)) {
			e.cut[side] = false
			form.add(unescape(jsonscan.Text(jsonscan.Find(pair, "name"))), jsonscan.Text(jsonscan.Find(pair, "value")))
		}
	}
	if len(form.names) == 0 {
		return body
	}
	return form.appendObject(nil)
}

// Pairs yields the names and values in a query or form. Unlike url.ParseQuery it keeps their order, and a pair with a
// bad escape or a semicolon, since a server may well accept it.
func Pairs(form string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for pair := range strings.SplitSeq(form, "&") {
			name, value, _ := strings.Cut(pair, "=")
			if name != "" && !yield(unescape(name), unescape(value)) {
				return
			}
		}
	}
}

func unescape(text string) string {
	if decoded, err := url.QueryUnescape(text); err == nil {
		return decoded
	}
	return text
}

// formField is a part of a form, whose names may nest, as in items[0][id] and order.id.
type formField struct {
	values []string
	names  []string
	fields map[string]*formField
}

func (f *formField) add(name, value string) {
	const deepest = 32
	path := strings.FieldsFunc(name, func(r rune) bool { return r == '[' || r == ']' || r == '.' })
	for _, part := range path[:min(len(path), deepest)] {
		if f.fields == nil {
			f.fields = map[string]*formField{}
		}
		if f.fields[part] == nil {
			f.fields[part] = &formField{}
			f.names = append(f.names, part)
		}
		f = f.fields[part]
	}
	f.values = append(f.values, value)
}

// addParts adds the fields of a multipart body but for its files, and reports whether the body is whole.
// The boundary is taken from the first line, since few logs have the header that names it.
func (f *formField) addParts(body []byte) bool {
	line, _, _ := bytes.Cut(body, []byte("\n"))
	parts := multipart.NewReader(bytes.NewReader(body), string(bytes.TrimSpace(line[len("--"):])))
	for {
		part, err := parts.NextPart()
		if err != nil {
			return err == io.EOF && bytes.HasSuffix(body, []byte("--"))
		}
		if part.FileName() != "" && !strings.Contains(part.Header.Get("Content-Type"), "json") {
			continue
		}
		value, err := io.ReadAll(part)
		if err != nil {
			return false
		}
		f.add(part.FormName(), string(value))
	}
}

// appendObject writes a field that has several values as a repeated key.
func (f *formField) appendObject(text []byte) []byte {
	text = append(text, '{')
	for _, name := range f.names {
		for _, value := range f.fields[name].asJSON() {
			text, _ = jsontext.AppendQuote(text, name) // it mends bad UTF-8, which is its only fault
			text = append(append(append(text, ':'), value...), ',')
		}
	}
	return append(bytes.TrimSuffix(text, []byte(",")), '}')
}

func (f *formField) asJSON() (all [][]byte) {
	for _, value := range f.values {
		text := []byte(value)
		if !isJSON(text) || !jsontext.Value(text).IsValid(lenient...) {
			text, _ = jsontext.AppendQuote(nil, value)
		}
		all = append(all, text)
	}
	if slices.ContainsFunc(f.names, func(name string) bool { return strings.Trim(name, "0123456789") != "" }) {
		return append(all, f.appendObject(nil))
	}
	var elements [][]byte
	for _, index := range f.names {
		elements = append(elements, f.fields[index].asJSON()...)
	}
	if len(elements) > 0 {
		all = append(all, slices.Concat([]byte("["), bytes.Join(elements, []byte(",")), []byte("]")))
	}
	return all
}
