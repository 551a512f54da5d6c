package record

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cpnx/cpnx/internal/httpmap/httplog"
)

// body is a request's or a response's, decompressed.
type body struct {
	content             []byte
	mediaType, boundary string
	// whole is false if the content is only a start.
	whole bool
}

func newBody(sent []byte, header http.Header, limit int64) body {
	content, err := httplog.Decompress(sent, header, limit+1)
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return body{
		content:   bytes.TrimPrefix(content[:min(int64(len(content)), limit)], []byte("\uFEFF")),
		mediaType: mediaType, boundary: parameters["boundary"],
		whole: err == nil && int64(max(len(sent), len(content))) <= limit,
	}
}

// body returns a body for the log. One in which credentials cannot be told by their names is left out.
func (r *redactor) body(b body) []byte {
	start := jsontext.Value(b.content).Kind()
	switch {
	case len(b.content) == 0 && b.whole:
		return nil
	case start == '{' || start == '[' && !strings.HasPrefix(b.mediaType, "text/") ||
		b.whole && jsontext.Value(b.content).IsValid(lenient...):
		// Clients and servers often give JSON another type, or none.
		if text, _ := r.json(b.content); len(text) > 0 {
			return text
		}
	case !b.whole:
		return httplog.Unrecorded("too large, or damaged")
	case b.mediaType == "application/x-www-form-urlencoded" && start != '<':
		return []byte(r.parameters("?" + string(b.content))[1:])
	case b.mediaType == "multipart/form-data":
		if text, err := r.multipart(b); err == nil {
			return text
		}
	}
	return httplog.Unrecorded(cmp.Or(b.mediaType, "unknown type"))
}

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// json keeps order, repeated names and every digit. If the text is not one whole value, it returns what precedes
// the fault, in a form that is no whole value either.
func (r *redactor) json(text []byte) (_ []byte, whole bool) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient...)
	var out []byte
	copied := 0
	// fields has the field at each depth that is open. The elements of an array are in the array's field.
	fields := []field{{}}
	for values := 0; ; {
		kind, count := decoder.StackIndex(decoder.StackDepth())
		before := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if err != nil {
			out = append(out, text[copied:before]...)
			if err != io.EOF {
				out = append(out, httplog.Unrecorded("the rest")...)
			}
			return out, err == io.EOF && values == 1
		}
		last := len(fields) - 1
		switch token.Kind() {
		case '{', '[':
			fields = append(fields, fields[last])
		case '}', ']':
			fields = fields[:last]
		case '"', '0':
			value := token.String()
			if kind == '{' && count%2 == 0 {
				fields[last] = r.fieldIn(fields[last-1], value)
			} else if replaced := r.jsonValue(fields[last], value, token.Kind()); replaced != value {
				end := int(decoder.InputOffset())
				start := end - len(bytes.TrimLeft(text[before:end], ",: \t\r\n"))
				out, _ = jsontext.AppendQuote(append(out, text[copied:start]...), replaced)
				copied = end
			}
		}
		if decoder.StackDepth() == 0 {
			values++
		}
	}
}

func (r *redactor) jsonValue(f field, value string, kind jsontext.Kind) string {
	// A number called "tokens" is a count.
	if kind == '0' && f.role < password && !f.named {
		return value
	}
	return r.value(f, value)
}

// multipart keeps a form's fields, and of its files only the names.
func (r *redactor) multipart(b body) ([]byte, error) {
	var out bytes.Buffer
	writer := multipart.NewWriter(&out)
	if err := writer.SetBoundary(b.boundary); err != nil {
		return nil, err
	}
	for reader := multipart.NewReader(bytes.NewReader(b.content), b.boundary); ; {
		part, err := reader.NextPart()
		if err == io.EOF {
			err = writer.Close()
			return out.Bytes(), err
		} else if err != nil {
			return nil, err
		}
		content, readErr := io.ReadAll(part)
		kept, writeErr := writer.CreatePart(part.Header)
		if err := cmp.Or(readErr, writeErr); err != nil {
			return nil, err
		}
		if part.FileName() == "" || part.Header.Get("Content-Type") == "application/json" && part.FileName() == "blob" {
			io.WriteString(kept, r.value(r.field(part.FormName()), string(content)))
		}
	}
}
