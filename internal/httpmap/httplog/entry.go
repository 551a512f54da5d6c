// Package httplog reads logs of HTTP requests and their responses, as a stream: JSON objects one after another or
// in an array, and HAR; plain or gzipped.
package httplog

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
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
	// Early is set if the entry's time stamp is before that of the one above it.
	Early bool
	// OtherHost is the host of a captured request that did not go to the API.
	OtherHost string

	fields *Fields
	raw    []byte
	values [][]byte
	// bodies holds the request's and the response's, once decoded. cut marks a form that is not whole.
	bodies [2][]byte
	cut    [2]bool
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

// clone returns a copy that does not lie in the reader's memory.
func (e *Entry) clone() *Entry {
	copied := *e
	copied.raw = slices.Clone(e.raw)
	copied.values = make([][]byte, len(e.values))
	for i, value := range e.values {
		if value != nil {
			copied.values[i] = copied.raw[cap(e.raw)-cap(value):][:len(value)] // both end where that memory does
		}
	}
	return &copied
}

// text returns a field's text. A dash is how web servers log that there is none.
func (e *Entry) text(s slot) string {
	if text := jsonscan.Text(e.values[s]); text != "-" {
		return text
	}
	return ""
}

var usualMethods = []string{"GET", "POST", "PUT", "PATCH", "DELETE"}

// complete fills in the exported fields from the values.
func (e *Entry) complete() {
	logged := jsonscan.Unquote(e.values[methodSlot])
	if at := slices.IndexFunc(usualMethods, func(m string) bool { return m == string(logged) }); at >= 0 {
		e.Method = usualMethods[at]
	} else {
		e.Method = strings.ToUpper(strings.TrimSpace(e.text(methodSlot)))
	}
	e.URI = e.text(uriSlot)
	if e.values[requestLineSlot] != nil {
		if line := strings.Fields(e.text(requestLineSlot)); len(line) >= 2 {
			e.Method, e.URI = strings.ToUpper(line[0]), line[1]
		}
	}
	if query := strings.TrimPrefix(e.text(querySlot), "?"); query != "" && !strings.Contains(e.URI, "?") {
		e.URI += "?" + query
	}
	e.Status, _ = strconv.Atoi(string(jsonscan.Scalar(e.values[statusSlot])))
	e.bodies, e.cut = [2][]byte{}, [2]bool{}
}

// Authorization returns the request's first Authorization header, which is valid as long as the entry.
func (e *Entry) Authorization() []byte {
	if value := e.values[authorizationSlot]; isGiven(value) && !jsonscan.IsArray(value) {
		return jsonscan.Scalar(value)
	}
	return e.FirstHeader(false, "Authorization")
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

func isGiven(value []byte) bool {
	return len(value) > 0 && string(value) != "null" && string(value) != `""` && string(value) != `"-"`
}

// Query returns the values of a name in the query, also when written as a list: name[]=1 or name[0]=1.
// The name matches in any case, as it does on some servers.
func (e *Entry) Query(name string) (values []string) {
	uri, _, _ := strings.Cut(e.URI, "#")
	_, query, _ := strings.Cut(uri, "?")
	for key, value := range Pairs(query) {
		if len(key) < len(name) || !strings.EqualFold(key[:len(name)], name) {
			continue
		}
		if index := key[len(name):]; index == "" ||
			index[0] == '[' && strings.TrimLeft(index[1:], "0123456789") == "]" {
			values = append(values, value)
		}
	}
	return values
}

// HeaderNames returns the names of the request's logged headers, but for an Authorization that has a field to itself.
func (e *Entry) HeaderNames() (names []string) {
	for _, h := range e.fields.headers {
		if !h.response {
			names = append(names, h.name)
		}
	}
	for name := range jsonscan.Members(e.values[requestHeadersSlot]) {
		names = append(names, string(name))
	}
	for _, pair := range jsonscan.Elements(e.values[requestHeadersSlot]) {
		names = append(names, jsonscan.Text(jsonscan.Find(pair, "name")))
	}
	return names
}

// Header returns the values of a header of the response or the request.
func (e *Entry) Header(response bool, name string) (values []string) {
	e.visitHeader(response, name, func(value []byte) bool {
		values = append(values, string(value))
		return true
	})
	return values
}

// FirstHeader returns the first of those values, which is valid as long as the entry.
func (e *Entry) FirstHeader(response bool, name string) (first []byte) {
	e.visitHeader(response, name, func(value []byte) bool {
		first = value
		return false
	})
	return first
}

// visitHeader visits the values of a header until visit returns false.
func (e *Entry) visitHeader(response bool, name string, visit func(value []byte) bool) {
	visitAll := func(value []byte) bool {
		for _, element := range jsonscan.Elements(value) {
			if !visit(jsonscan.Scalar(element)) {
				return false
			}
		}
		text := jsonscan.Scalar(value)
		return len(text) == 0 || string(text) == "-" || visit(text)
	}
	isNamed := func(logged []byte) bool { return len(logged) == len(name) && bytes.EqualFold(logged, []byte(name)) }
	for i, h := range e.fields.headers {
		if h.response == response && strings.EqualFold(h.name, name) && !visitAll(e.values[fixedSlots+slot(i)]) {
			return
		}
	}
	all := e.values[responseHeadersSlot]
	if !response {
		all = e.values[requestHeadersSlot]
		if strings.EqualFold(name, "Authorization") && !visitAll(e.values[authorizationSlot]) {
			return
		}
	}
	for logged, value := range jsonscan.Members(all) {
		if isNamed(logged) && !visitAll(value) {
			return
		}
	}
	for _, pair := range jsonscan.Elements(all) {
		if isNamed(jsonscan.Scalar(jsonscan.Find(pair, "name"))) && !visitAll(jsonscan.Find(pair, "value")) {
			return
		}
	}
}

// Cookie is a name with its value.
type Cookie struct{ Name, Value string }

// Cookies returns those that the response sets or the request sends, leaving out empty ones.
func (e *Entry) Cookies(response bool) (all []Cookie) {
	header, separator := "Cookie", ";"
	if response {
		header, separator = "Set-Cookie", "\n"
	}
	for _, line := range e.Header(response, header) {
		for cookie := range strings.SplitSeq(line, separator) {
			cookie, _, _ = strings.Cut(cookie, ";")
			if name, value, _ := strings.Cut(strings.TrimSpace(cookie), "="); value != "" {
				all = append(all, Cookie{name, strings.Trim(value, `"`)})
			}
		}
	}
	if len(all) > 0 {
		return all
	}
	_, m := sideOf(response)
	for _, pair := range jsonscan.Elements(e.harValue(m.cookies)) {
		if value := jsonscan.Text(jsonscan.Find(pair, "value")); value != "" {
			all = append(all, Cookie{jsonscan.Text(jsonscan.Find(pair, "name")), strings.Trim(value, `"`)})
		}
	}
	return all
}

// Cookie returns the values of a cookie that the response sets or the request sends.
func (e *Entry) Cookie(response bool, name string) (values []string) {
	for _, cookie := range e.Cookies(response) {
		if cookie.Name == name {
			values = append(values, cookie.Value)
		}
	}
	return values
}

// Field returns the text of any field, which is valid as long as the entry. A name with dots may lead into objects.
func (e *Entry) Field(name string) []byte {
	value := e.values[keptSlot]
	if name != e.fields.kept {
		value = jsonscan.FindDotted(e.raw, name)
	}
	if !isGiven(value) {
		return nil
	}
	return jsonscan.Scalar(value)
}

var timeLayouts = []string{
	time.RFC3339Nano, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05", "02/Jan/2006:15:04:05 -0700",
}

func (e *Entry) time() (time.Time, bool) { return parseTime(e.text(timeSlot)) }

// parseTime reads a date, or a Unix time in seconds or in thousandths, millionths or billionths.
func parseTime(text string) (time.Time, bool) {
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
