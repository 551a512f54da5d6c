// Package record is a reverse proxy that writes the log that package replay reads, with bodies and without
// credentials. To judge traffic as it passes, let it write to an [io.Pipe] from which replay.HTTP reads.
package record

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/cpnx/cpnx/internal/httpmap/httplog"
)

// DefaultMaxBodyBytes is how much of a body is recorded, unless the options say otherwise.
const DefaultMaxBodyBytes = 4 << 20

// Options control a [Proxy]. The zero value gives the defaults.
type Options struct {
	// Secret names more headers, parameters and fields that hold credentials, and Keep those that only seem to.
	Secret, Keep []string
	// Key goes into every digest. Without it, a token has the same digest in every run. A password could be guessed
	// from such a digest, so it gets one that is the same only within a run.
	Key []byte
	// MaxBodyBytes bounds what is recorded of a body. All of it is passed on.
	MaxBodyBytes int64
	// Transport, if set, makes the requests to the server, as for one with its own certificate authority.
	Transport http.RoundTripper
	// OnWarning, if set, is told of what went wrong with an exchange. It is called for one at a time.
	OnWarning func(string)
}

// Proxy passes requests on to one server, and logs each exchange before the client has the end of the response.
type Proxy struct {
	to      *url.URL
	options Options
	// failed ends when the log cannot be written.
	failed context.Context
	fail   context.CancelCauseFunc

	// mutex guards the rest.
	mutex    sync.Mutex
	log      io.Writer
	redactor *redactor
	entries  int
}

// NewProxy returns a proxy for the server at the URL to. It writes each entry to log with one call.
func NewProxy(to string, log io.Writer, options Options) (*Proxy, error) {
	target, err := url.Parse(to)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" ||
		target.User != nil || target.RawQuery != "" {
		return nil, errors.New("the server must be a URL such as http://127.0.0.1:3000, with no user or query")
	}
	options.MaxBodyBytes = cmp.Or(max(options.MaxBodyBytes, 0), DefaultMaxBodyBytes)
	if options.Transport == nil {
		options.Transport = &http.Transport{
			DisableCompression: true, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute,
		}
	}
	if options.OnWarning == nil {
		options.OnWarning = func(string) {}
	}
	p := &Proxy{to: target, options: options, log: log, redactor: newRedactor(options)}
	p.failed, p.fail = context.WithCancelCause(context.Background())
	return p, nil
}

// Listen listens on HOST:PORT. A port without a host is on loopback, so that other machines must be let in by name.
func Listen(address string) (net.Listener, error) {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		address = "127.0.0.1:" + port
	}
	return net.Listen("tcp", address)
}

// Entries returns the number of entries written so far.
func (p *Proxy) Entries() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.entries
}

var quiet = log.New(io.Discard, "", 0)

// Serve serves until the context ends, which is no error, or the log cannot be written. It closes the listener.
func (p *Proxy) Serve(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	if strings.Replace(p.to.Host, "localhost:", "127.0.0.1:", 1) == listener.Addr().String() {
		return fmt.Errorf("the proxy at %s would pass requests on to itself", listener.Addr())
	}
	requests, abort := context.WithCancel(context.Background())
	defer abort()
	var serving sync.RWMutex
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			serving.RLock()
			defer serving.RUnlock()
			if requests.Err() != nil {
				panic(http.ErrAbortHandler) // how net/http is told to drop a connection
			}
			p.ServeHTTP(w, r)
		}),
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: time.Minute, ErrorLog: quiet,
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
	case <-p.failed.Done():
	}
	// Exchanges that are under way get a moment, and are then logged as far as they have come.
	moment, cancel := context.WithTimeout(requests, 200*time.Millisecond)
	defer cancel()
	server.Shutdown(moment)
	abort()
	server.Close()
	serving.Lock()
	defer serving.Unlock()
	return cmp.Or(err, context.Cause(p.failed))
}

// ServeHTTP passes one request on. Once the log cannot be written, it answers 503 instead.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if p.failed.Err() != nil {
		http.Error(w, "cpnx record: the log cannot be written", http.StatusServiceUnavailable)
		return
	}
	// The body is read first, since a server that refuses a request may never read it.
	body, err := io.ReadAll(io.LimitReader(r.Body, p.options.MaxBodyBytes+1))
	if err != nil {
		http.Error(w, "cpnx record: the request's body cannot be read", http.StatusBadRequest)
		return
	}
	// net/http closes r.Body when the response starts, and a read after that would break the exchange off.
	var passed io.Reader = bytes.NewReader(body)
	if int64(len(body)) > p.options.MaxBodyBytes {
		http.NewResponseController(w).EnableFullDuplex()
		passed = io.MultiReader(passed, r.Body)
	}
	x := &exchange{request: r, requestBody: body}
	record := sync.OnceFunc(func() { p.record(x) })
	defer record()
	proxy := httputil.ReverseProxy{
		Transport: p.options.Transport, ErrorLog: quiet,
		Rewrite: func(pass *httputil.ProxyRequest) {
			pass.SetURL(p.to)
			pass.Out.URL.RawQuery = r.URL.RawQuery // also the parts that Go cannot parse
			pass.Out.Header["X-Forwarded-For"] = r.Header["X-Forwarded-For"]
			pass.SetXForwarded()
			if pass.Out.Body != nil {
				pass.Out.Body = io.NopCloser(passed)
			}
		},
		ModifyResponse: func(response *http.Response) error {
			x.status, x.responseHeader = response.StatusCode, response.Header.Clone()
			if response.StatusCode == http.StatusSwitchingProtocols || response.ContentLength == 0 ||
				strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
				record()
			} else {
				response.Body = &tap{response.Body, x, response.ContentLength, p.options.MaxBodyBytes, record}
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			x.err = err
			record()
			http.Error(w, "cpnx record: the server did not answer", http.StatusBadGateway)
		},
	}
	proxy.ServeHTTP(w, r)
}

// exchange is what has passed. Its status is 0 if the server gave none.
type exchange struct {
	request                   *http.Request
	status                    int
	responseHeader            http.Header
	requestBody, responseBody []byte
	err                       error
}

// tap keeps the start of a response's body, and records the exchange before it hands on the last of it.
// So a request that uses what a response said comes after it in the log.
type tap struct {
	io.ReadCloser
	exchange      *exchange
	length, limit int64
	record        func()
}

func (t *tap) Read(buffer []byte) (int, error) {
	n, err := t.ReadCloser.Read(buffer)
	kept := &t.exchange.responseBody
	if int64(len(*kept)) <= t.limit {
		*kept = append(*kept, buffer[:n]...)
	}
	if size := int64(len(*kept)); err != nil || size == t.length || size > t.limit {
		t.record()
	}
	return n, err
}

func (p *Proxy) record(x *exchange) {
	request := newBody(x.requestBody, x.request.Header, p.options.MaxBodyBytes)
	response := newBody(x.responseBody, x.responseHeader, p.options.MaxBodyBytes)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	line := httplog.Line{Time: time.Now().UTC(), Method: x.request.Method, Status: x.status}
	line.Address, _, _ = net.SplitHostPort(x.request.RemoteAddr)
	p.redactor.fill(&line, x, request, response)
	if x.err != nil && x.request.Context().Err() == nil {
		p.options.OnWarning(fmt.Sprintf("the server did not answer: %v", x.err))
	}
	text, err := line.JSON()
	if err != nil {
		// A body can be too deep to stand in an entry, which must not cost the entry.
		line.RequestBody = httplog.BodyValue(httplog.Unrecorded("nested too deeply"))
		line.ResponseBody = line.RequestBody
		text, err = line.JSON()
	}
	if err == nil {
		_, err = p.log.Write(append(text, '\n'))
	}
	if err != nil {
		p.fail(fmt.Errorf("cannot write the log: %w", err))
		return
	}
	p.entries++
}
