package httplog

import (
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Line is an entry as cpnx writes it, with the default names of the fields.
type Line struct {
	Time            time.Time      `json:"timestamp,omitzero"`
	Address         string         `json:"ip,omitempty"`
	Method          string         `json:"method"`
	URI             string         `json:"uri"`
	Status          int            `json:"statusCode,omitzero"`
	RequestHeaders  http.Header    `json:"requestHeaders,omitempty"`
	RequestBody     jsontext.Value `json:"requestBody,omitzero"`
	ResponseHeaders http.Header    `json:"responseHeaders,omitempty"`
	ResponseBody    jsontext.Value `json:"responseBody,omitzero"`
}

// JSON returns the entry on one line, without a line end.
func (l *Line) JSON() ([]byte, error) {
	return json.Marshal(l, json.Deterministic(true), json.JoinOptions(lenient...))
}

// BodyValue returns a body for a [Line]: a JSON object or array as it is, and anything else as a string.
func BodyValue(body []byte) jsontext.Value {
	if len(body) == 0 {
		return nil
	}
	if value := jsontext.Value(body); (value.Kind() == '{' || value.Kind() == '[') && value.IsValid(lenient...) {
		return value
	}
	quoted, _ := jsontext.AppendQuote(nil, body) // it mends the bad UTF-8 of which it complains
	return quoted
}

// Unrecorded stands for a body that was there, but is not in the log.
func Unrecorded(reason string) []byte { return []byte("<not recorded: " + reason + ">") }
