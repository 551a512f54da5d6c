package httplog

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
)

var harMembers = []string{"version", "creator", "browser", "pages", "entries", "comment"}

// startsHAR tells a HAR file by its first members, passing over custom ones, whose names start with an underscore.
// It is not sure if the text ends before them.
func startsHAR(text []byte) (isHAR, sure bool) {
	firstMember := func(object []byte) (name string, value []byte, sure bool) {
		size := jsonscan.ReadObject(object, func(n, v []byte) bool {
			if !bytes.HasPrefix(n, []byte("_")) {
				name, value = string(n), v
			}
			return value == nil
		})
		return name, value, value != nil || size > 0 || len(object) > 0 && !jsonscan.IsObject(object)
	}
	name, value, sure := firstMember(bytes.TrimLeft(text, " \t\r\n"))
	if name != "log" {
		return false, sure
	}
	name, _, sure = firstMember(value)
	return slices.Contains(harMembers, name), sure
}

func harFields() *Fields {
	f := &Fields{isHAR: true}
	for s, name := range map[slot]string{
		timeSlot: "startedDateTime", ipSlot: "clientIPAddress", methodSlot: "request.method", uriSlot: "request.url",
		requestHeadersSlot: "request.headers", requestBodySlot: "request.postData.text",
		statusSlot: "response.status", responseHeadersSlot: "response.headers",
		responseBodySlot: "response.content.text",
	} {
		f.add(s, name)
	}
	return f
}

// harValue returns what only a HAR file has. It has no slot, since each slot slows the reading of other logs.
func (e *Entry) harValue(path []string) []byte {
	if !e.fields.isHAR {
		return nil
	}
	return jsonscan.Find(e.raw, path...)
}

// findHAREntries reads up to and including the bracket that opens log.entries.
func (r *Reader) findHAREntries() error {
	for {
		token, err := r.decoder.ReadToken()
		if err != nil ||
			token.Kind() == '[' && r.decoder.StackDepth() == 3 && r.decoder.StackPointer() == "/log/entries" {
			return err
		}
	}
}

// capturedEntry is an entry of a capture, or the error that came in its place.
type capturedEntry struct {
	entry *Entry
	err   error
	time  time.Time
}

// nextCaptured serves a file that a client wrote. Such a file promises no order and holds requests to any host, so
// it is read whole first.
func (r *Reader) nextCaptured(read func() (*Entry, error)) (*Entry, error) {
	if r.captured == nil {
		r.readCapture(read)
	}
	next := r.captured[0]
	if len(r.captured) > 1 {
		r.captured[0] = capturedEntry{}
		r.captured = r.captured[1:]
	}
	return next.entry, next.err
}

func (r *Reader) readCapture(read func() (*Entry, error)) {
	var last capturedEntry
	for !endsReading(last.err) {
		last.entry, last.err = read()
		if last.err == nil {
			last.entry = last.entry.clone()
			if t, ok := last.entry.time(); ok {
				last.time = t
			}
		}
		r.captured = append(r.captured, last)
	}
	entries := r.captured[:len(r.captured)-1]
	slices.SortStableFunc(entries, func(a, b capturedEntry) int { return a.time.Compare(b.time) })
	// If no request goes to a host of the API, it was captured elsewhere, as on a test server.
	if r.IsAPIHost == nil || !slices.ContainsFunc(entries, func(c capturedEntry) bool {
		return c.err == nil && r.IsAPIHost(c.entry.host())
	}) {
		return
	}
	for _, c := range entries {
		if c.err == nil && !r.IsAPIHost(c.entry.host()) {
			c.entry.OtherHost = c.entry.host()
		}
	}
}

func (e *Entry) host() string {
	_, rest, ok := strings.Cut(e.URI, "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	if origin, err := url.Parse("//" + rest); ok && err == nil {
		return strings.ToLower(origin.Hostname())
	}
	return ""
}
