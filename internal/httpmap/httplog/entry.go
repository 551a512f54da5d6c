// Package httplog reads logs of HTTP requests and their responses, as a stream: JSON objects one after another or
// in an array, and HAR; plain or gzipped.
package httplog

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
)

// Entry is one request with its response.
type Entry struct {
	// Log is the name of the log, and Line is where the entry starts in it.
	Log  string
	Line int
	// Method and URI are empty in an entry that is no request. Status is 0 if none was logged.
	Method, URI string
	Status      int

	fields *Fields
	raw    []byte
	values [][]byte
	// bodies holds the request's and the response's, once decoded.
	bodies [2][]byte
	// address stands in for one that is not logged.
	address string
}

// keep notes the fields that lie in the value of a top-level member.
func (e *Entry) keep(locations []location, value []byte) {
	for _, l := range locations {
		if found := jsonscan.Find(value, l.below...); found != nil {
			e.values[l.slot] = found
		}
	}
}

// text returns a field's text. A dash is how web servers log that there is none.
func (e *Entry) text(s slot) string {
	if text := jsonscan.Text(e.values[s]); text != "-" {
		return text
	}
	return ""
}

// complete fills in the exported fields from the values.
func (e *Entry) complete() {
	if method := jsonscan.Unquote(e.values[methodSlot]); string(method) != e.Method {
		e.Method = e.text(methodSlot)
	}
	e.URI = e.text(uriSlot)
	if e.values[requestLineSlot] != nil {
		if line := strings.Fields(e.text(requestLineSlot)); len(line) >= 2 {
			e.Method, e.URI = line[0], line[1]
		}
	}
	if query := strings.TrimPrefix(e.text(querySlot), "?"); query != "" && !strings.Contains(e.URI, "?") {
		e.URI += "?" + query
	}
	e.Method = strings.ToUpper(e.Method)
	e.Status, _ = strconv.Atoi(string(jsonscan.Scalar(e.values[statusSlot])))
	e.bodies = [2][]byte{}
}

// Authorization returns the request's first Authorization header, which is valid as long as the entry.
func (e *Entry) Authorization() []byte {
	if value := e.values[authorizationSlot]; isGiven(value) && !jsonscan.IsArray(value) {
		return jsonscan.Scalar(value)
	}
	if values := e.Header(false, "Authorization"); len(values) > 0 {
		return []byte(values[0])
	}
	return nil
}

// Address returns the client's address, without a port and with an IPv4 address written as one.
// Of a list, as in X-Forwarded-For, it is the first.
func (e *Entry) Address() string {
	text, _, _ := strings.Cut(e.text(ipSlot), ",")
	if !strings.Contains(text, ":") {
		return cmp.Or(text, e.address)
	}
	if address, err := netip.ParseAddr(text); err == nil {
		return address.Unmap().String()
	}
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap().String()
	}
	return text
}

// HasResponseBody reports whether a response body was logged.
func (e *Entry) HasResponseBody() bool { return isGiven(e.values[responseBodySlot]) }

func isGiven(value []byte) bool {
	return len(value) > 0 && string(value) != "null" && string(value) != `""` && string(value) != `"-"`
}

// Body returns the response's or the request's body, whether it was logged as a JSON value or in a string.
func (e *Entry) Body(response bool) []byte {
	body, value := &e.bodies[0], e.values[requestBodySlot]
	if response {
		body, value = &e.bodies[1], e.values[responseBodySlot]
	}
	switch {
	case *body != nil:
	case isGiven(value):
		*body = jsonscan.Unquote(value)
		if response && e.text(encodingSlot) == "base64" {
			// What precedes a fault is still worth reading.
			*body, _ = base64.StdEncoding.AppendDecode(nil, *body)
		}
		*body = bytes.TrimSpace(*body)
	case !response && e.values[formSlot] != nil:
		form := url.Values{}
		for _, pair := range jsonscan.Elements(e.values[formSlot]) {
			form.Add(jsonscan.Text(jsonscan.Find(pair, "name")), jsonscan.Text(jsonscan.Find(pair, "value")))
		}
		*body = []byte(form.Encode())
	}
	return *body
}

// Header returns the values of a header of the response or the request.
func (e *Entry) Header(response bool, name string) (values []string) {
	add := func(value []byte) {
		if text := jsonscan.Text(value); text != "" && text != "-" {
			values = append(values, text)
		}
		for _, element := range jsonscan.Elements(value) {
			values = append(values, jsonscan.Text(element))
		}
	}
	for i, h := range e.fields.headers {
		if h.response == response && strings.EqualFold(h.name, name) {
			add(e.values[fixedSlots+slot(i)])
		}
	}
	all := e.values[responseHeadersSlot]
	if !response {
		all = e.values[requestHeadersSlot]
		if strings.EqualFold(name, "Authorization") {
			add(e.values[authorizationSlot])
		}
	}
	for logged, value := range jsonscan.Members(all) {
		if strings.EqualFold(string(logged), name) {
			add(value)
		}
	}
	for _, pair := range jsonscan.Elements(all) {
		if strings.EqualFold(jsonscan.Text(jsonscan.Find(pair, "name")), name) {
			add(jsonscan.Find(pair, "value"))
		}
	}
	return values
}

// Cookie returns the values of a cookie that the response sets or the request sends.
func (e *Entry) Cookie(response bool, name string) (values []string) {
	header, separator := "Cookie", ";"
	if response {
		header, separator = "Set-Cookie", "\n"
	}
	for _, line := range e.Header(response, header) {
		for cookie := range strings.SplitSeq(line, separator) {
			cookie, _, _ = strings.Cut(cookie, ";")
			if value, ok := strings.CutPrefix(strings.TrimSpace(cookie), name+"="); ok && value != "" {
				values = append(values, strings.Trim(value, `"`))
			}
		}
	}
	return values
}

// Field returns the text of any field of the entry. A name with dots may lead into nested objects.
func (e *Entry) Field(name string) string {
	value := jsonscan.FindDotted(e.raw, name)
	if !isGiven(value) {
		return ""
	}
	return jsonscan.Text(value)
}

var timeLayouts = []string{
	time.RFC3339Nano, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05", "02/Jan/2006:15:04:05 -0700",
}

// time returns the entry's time stamp: a date, or a Unix time in seconds or in thousandths, millionths or billionths.
func (e *Entry) time() (time.Time, bool) {
	text := e.text(timeSlot)
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 0 && seconds < 1e20 {
		for seconds >= 1e11 {
			seconds /= 1000
		}
		return time.UnixMicro(int64(seconds*1e6 + 0.5)), true
	}
	// Go prints a zone's name and a monotonic reading after the offset.
	if parts := strings.Fields(text); len(parts) > 3 {
		text = strings.Join(parts[:3], " ")
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
