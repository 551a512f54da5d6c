package replay

import (
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap"
)

// FieldsOf returns the [Options.Fields] for the JSON access log of a server: "caddy", "envoy", "kong" or "nginx".
// None of them logs bodies until it is set up as the manual says.
func FieldsOf(server string) (map[string]string, error) {
	switch strings.ToLower(server) {
	case "caddy":
		return map[string]string{
			"timestamp": "ts", "ip": "request.client_ip", "method": "request.method", "uri": "request.uri",
			"statusCode": "status", "requestHeaders": "request.headers", "responseHeaders": "resp_headers",
			"requestBody": "request_body", "responseBody": "response_body",
		}, nil
	case "envoy":
		return map[string]string{
			"timestamp": "start_time", "ip": "downstream_remote_address", "uri": "path", "statusCode": "response_code",
			"headerAuthorization": "authorization", "requestBody": "request_body", "responseBody": "response_body",
		}, nil
	case "kong":
		return map[string]string{
			"timestamp": "started_at", "ip": "client_ip", "method": "request.method", "uri": "request.uri",
			"statusCode": "response.status", "requestHeaders": "request.headers", "responseHeaders": "response.headers",
			"headerAuthorization": "authorization", "requestBody": "request.body", "responseBody": "response.body",
		}, nil
	case "nginx":
		return map[string]string{
			"timestamp": "time", "ip": "remote_addr", "request": "request", "statusCode": "status",
			"headerAuthorization": "authorization", "requestBody": "request_body", "responseBody": "response_body",
		}, nil
	}
	return nil, fmt.Errorf("unknown server %q: use caddy, envoy, kong or nginx", server)
}

// withoutPrefix takes whole segments from the start of the path in a URI or URL.
func withoutPrefix(uri, prefix string) string {
	if prefix = strings.Trim(prefix, "/"); prefix == "" {
		return uri
	}
	path := httpmap.RequestPath(uri)
	n := len(prefix) + 1
	if len(path) < n || !strings.EqualFold(path[1:n], prefix) || len(path) > n && path[n] != '/' {
		return uri
	}
	end := strings.IndexAny(uri+"?", "?#")
	start := max(end-len(path), 0)
	return uri[:start] + "/" + strings.TrimPrefix(path[n:], "/") + uri[end:]
}
