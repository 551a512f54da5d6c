package httplog

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"regexp"
	"strings"
	"time"

	"github.com/cpnx/cpnx/internal/textio"
)

var burpStart = regexp.MustCompile(`^\x{FEFF}?\s*(<\?xml[^>]*>\s*)?(?s:<!--.*?-->\s*)*<(!DOCTYPE\s+)?items[\s>]`)

// IsBurp reports whether a file starts like an export of Burp Suite, plain or gzipped.
func IsBurp(head []byte) bool {
	if bytes.HasPrefix(head, gzipMagic) {
		head, _ = decompress(head, "gzip", 1<<10) // a head ends too early
	}
	return burpStart.Match(head)
}

// burpLog turns the XML of Burp Suite's "Save items" into a JSON log, with each entry on the line of its item.
type burpLog struct {
	decoder  *xml.Decoder
	maxEntry int64
	ready    bytes.Buffer
	line     int
	// err lasts, since a reader that only peeks drops the first.
	err error
}

type burpItem struct {
	Time     string      `xml:"time"`
	URL      string      `xml:"url"`
	Method   string      `xml:"method"`
	Status   int         `xml:"status"`
	Request  burpMessage `xml:"request"`
	Response burpMessage `xml:"response"`
}

type burpMessage struct {
	Base64 bool   `xml:"base64,attr"`
	Text   string `xml:",chardata"`
}

// newBurpReader reads an export, of which head has been taken from rest.
func newBurpReader(name string, head []byte, rest io.Reader, maxEntry int64) (*Reader, error) {
	// Some releases of Burp declare XML 1.1, which Go refuses.
	head = bytes.Replace(head, []byte(`<?xml version="1.1"`), []byte(`<?xml version="1.0"`), 1)
	decoder := xml.NewDecoder(io.MultiReader(bytes.NewReader(head), rest))
	decoder.CharsetReader = textio.DecodeDeclared
	fields, err := NewFields(nil)
	if err != nil {
		return nil, err
	}
	log, err := NewReader(name, &burpLog{decoder: decoder, maxEntry: maxEntry, line: 1}, fields, maxEntry)
	if err == nil {
		log.isCapture = true
		log.entry.address = name // an export is what one tester sent, and has no client's address
	}
	return log, err
}

func (b *burpLog) Read(buffer []byte) (int, error) {
	for b.ready.Len() == 0 && b.err == nil {
		if b.err = b.next(); b.err != nil && b.err != io.EOF {
			b.err = fmt.Errorf("in the Burp export: %w", b.err)
		}
	}
	if b.ready.Len() == 0 {
		return 0, b.err
	}
	return b.ready.Read(buffer)
}

func (b *burpLog) next() error {
	token, err := b.decoder.Token()
	start, ok := token.(xml.StartElement)
	if !ok || start.Name.Local != "item" {
		return err
	}
	line, _ := b.decoder.InputPos()
	var item burpItem
	if err := b.decoder.DecodeElement(&item, &start); err != nil {
		if bad, ok := errors.AsType[*xml.SyntaxError](err); ok && !strings.Contains(bad.Msg, "EOF") {
			return fmt.Errorf(`%w; save the items with "Base64-encode requests and responses"`, err)
		}
		return err
	}
	text, err := b.entry(item)
	if err != nil {
		return fmt.Errorf("the item on line %d: %w", line, err)
	}
	b.ready.WriteString(strings.Repeat("\n", line-b.line))
	b.ready.Write(text)
	b.line = line
	return nil
}

func (b *burpLog) entry(item burpItem) ([]byte, error) {
	entry := Line{Method: item.Method, URI: item.URL, Status: item.Status}
	// A zone's abbreviation is ambiguous, so all count as UTC.
	if parts := strings.Fields(item.Time); len(parts) == 6 {
		entry.Time, _ = time.Parse(time.ANSIC, strings.Join(append(parts[:4], parts[5]), " "))
	}
	var request, response []byte
	var requestErr, responseErr error
	entry.RequestHeaders, request, requestErr = item.Request.split(b.maxEntry)
	entry.ResponseHeaders, response, responseErr = item.Response.split(b.maxEntry)
	if err := cmp.Or(requestErr, responseErr); err != nil {
		return nil, err
	}
	entry.RequestBody, entry.ResponseBody = BodyValue(request), BodyValue(response)
	return entry.JSON()
}

var blankLine = regexp.MustCompile(`\r?\n\r?\n`)

// split returns the headers and the body. It is more lenient than net/http, since Burp writes "HTTP/2" messages in
// this form too, and a tester's edits leave lengths wrong.
func (m burpMessage) split(limit int64) (http.Header, []byte, error) {
	if m.Base64 {
		raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(m.Text))
		if err != nil {
			return nil, nil, err
		}
		m.Text = string(raw)
	}
	parts := append(blankLine.Split(m.Text, 2), "", "")
	if _, status, _ := strings.Cut(parts[0], " "); strings.HasPrefix(status, "10") && parts[1] != "" {
		parts = append(blankLine.Split(parts[1], 2), "") // an interim response came first
	}
	header := http.Header{}
	for _, line := range strings.Split(parts[0], "\n")[1:] {
		name, value, _ := strings.Cut(line, ":")
		header.Add(name, strings.TrimSpace(value))
	}
	body := []byte(parts[1])
	// Burp may have unpacked a body and left its headers.
	if strings.EqualFold(header.Get("Transfer-Encoding"), "chunked") {
		if joined, _ := io.ReadAll(httputil.NewChunkedReader(bufio.NewReader(bytes.NewReader(body)))); len(joined) > 0 {
			body = joined
		}
	}
	if plain, _ := Decompress(body, header, limit); len(plain) > 0 {
		body = plain
	}
	return header, body, nil
}
