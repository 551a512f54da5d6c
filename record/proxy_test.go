package record_test

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/record"
)

// call is a request, and the response that the server is to give. Headers are "Name: value", one a line.
type call struct{ request, header, body, responseHeader, response string }

func setHeaders(header http.Header, lines string) {
	for line := range strings.Lines(lines) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		header.Add(name, value)
	}
}

// recorded makes the calls through a proxy, checks that both sides get what the other sent, and returns the log.
func recorded(t *testing.T, options record.Options, calls ...call) string {
	t.Helper()
	expected := make(chan call, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := <-expected
		if body, _ := io.ReadAll(r.Body); string(body) != c.body || r.Method+" "+r.RequestURI != c.request {
			t.Errorf("for %s the server got %s %q", c.request, r.RequestURI, body)
		}
		w.Header()["Date"] = nil
		w.Header()["Content-Type"] = nil
		setHeaders(w.Header(), c.responseHeader)
		io.WriteString(w, c.response)
	}))
	defer server.Close()
	var log bytes.Buffer
	proxy, err := record.NewProxy(server.URL, &log, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range calls {
		expected <- c
		method, uri, _ := strings.Cut(c.request, " ")
		request := httptest.NewRequest(method, uri, strings.NewReader(c.body))
		setHeaders(request.Header, c.header)
		response := httptest.NewRecorder()
		proxy.ServeHTTP(response, request)
		if response.Body.String() != c.response {
			t.Errorf("for %s the client got %q", c.request, response.Body)
		}
	}
	return regexp.MustCompile(`"timestamp":"[^"]+",`).ReplaceAllString(log.String(), "")
}

const (
	form   = "Content-Type: application/x-www-form-urlencoded"
	issued = "SECRET+0123456789/abc="
)

var (
	encode = base64.RawURLEncoding.EncodeToString
	jwt    = encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(`{"sub":"ann","api_key":"k"}`)) + ".SECRET"
	basic  = func(pair string) string {
		return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(pair))
	}
)

func TestCredentialsAreReplaced(t *testing.T) {
	log := recorded(t, record.Options{Key: []byte("k"), Secret: []string{"x-house"}, Keep: []string{"nextToken"}},
		call{"POST /login", form, "user=ann&user%5Bpassword%5D=SECRET;1&otp=SECRET", "Set-Cookie: s=SECRET; Path=/",
			`{"token_type": "bearer", "access_token" : "Bearer SECRET", "id": 12345678901234567890, "id": 1e2}`},
		call{"GET /a;jsessionid=SECRET0123456789/b?x=%zz&api_key=SECRET&nextToken=7", "X-House: SECRET\n" +
			"Cookie: a=SECRET; b=\"SECRET\"\nAuthorization: AWS4 SECRET\nReferer: http://h/?x=1&token=SECRET", "",
			"Location: https://u:SECRET@h/cb#access_token=" + jwt, `[{"note": "use ` + jwt + `.", "tokens": 3}]`},
		call{"PUT /me", basic("ann:SECRET"), `{"pin": 1234, "inner": "{\"secret\":\"SECRET\"}", "tokens": ["SECRET"],` +
			`"credentials": {"user": "ann", "value": "SECRET"}, "sessionId": "7", "key": "CP-1"}`, "", `17`},
		call{"POST /upload", "Content-Type: multipart/form-data; boundary=b\n" + basic("SECRET:"),
			"--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\nSECRET\r\n" +
				"--b\r\nContent-Disposition: form-data; name=\"id\"\r\n\r\n7\r\n" +
				"--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a\"\r\n\r\nSECRET\r\n--b--\r\n",
			"Content-Type: text/html", `<input name="csrf" value="SECRET">`},
		call{"POST /cut", "Authorization: Bearer null", `{"id": 7, "password": "SECRET`, "", `{"a": 1} SECRET`},
	)
	if strings.Contains(log, "SECRET") {
		t.Errorf("a credential is in\n%s", log)
	}
	goldie.New(t).Assert(t, "credentials", []byte(log))
}

func TestAnIssuedTokenMatchesWhereverItIsShown(t *testing.T) {
	const escaped = "SECRET%2B0123456789%2Fabc%3D"
	calls := []call{
		{request: "POST /users/ann/tokens", response: `{"sha1": "SECRET+0123456789\/abc="}`},
		{request: "GET /", header: "Authorization: token " + issued},
		{request: "GET /", header: "Cookie: s=" + escaped},
		{request: "GET /", header: "X-Odd: " + issued},
		{request: "GET /?t=" + escaped},
		{request: "GET /reset/" + escaped},
		{request: "POST /", header: form, body: "t=" + escaped},
		{request: "POST /", body: `{"t": "` + issued + `"}`},
	}
	log := recorded(t, record.Options{}, calls...)
	digest := regexp.MustCompile(`cpnx_\w+`).FindString(log)
	if strings.Count(log, digest) != len(calls) || strings.Contains(log, "SECRET") {
		t.Errorf("not one digest in each entry:\n%s", log)
	}
	if again := recorded(t, record.Options{}, calls[1]); !strings.Contains(again, digest) {
		t.Errorf("another run gives %s", again)
	}
}

func TestAPasswordHasNoDigestThatOthersCanMake(t *testing.T) {
	c := call{request: "GET /", header: basic("ann:1234")}
	first, second, _ := strings.Cut(recorded(t, record.Options{}, c, c), "\n")
	if other := recorded(t, record.Options{}, c); first+"\n" != second || other == second {
		t.Errorf("one run gives\n%s\n%sand another\n%s", first, second, other)
	}
}

func TestAnIDSentAsATokenStaysReadable(t *testing.T) {
	const id = "0b8f6c1e-3a57-4a0e-9d53-7c2f1e6b9a10"
	var warnings []string
	log := recorded(t, record.Options{OnWarning: func(text string) { warnings = append(warnings, text) }},
		call{request: "GET /?token=" + id},
		call{request: "GET /orders/" + id, response: `{"ref": "` + id + `"}`},
		call{request: "GET /?token=" + id, response: `{"token": "` + id + `"}`},
		call{request: "GET /orders/" + id},
	)
	if strings.Count(log, "/orders/"+id) != 2 || len(warnings) != 1 ||
		!strings.Contains(warnings[0], `--secret "ref"`) {
		t.Errorf("warnings %q and log\n%s", warnings, log)
	}
}

func TestCompressedBodies(t *testing.T) {
	for name, compressor := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"Deflate": func(w io.Writer) io.WriteCloser {
			bare, _ := flate.NewWriter(w, 1)
			return bare
		},
		"zstd": func(w io.Writer) io.WriteCloser {
			encoder, _ := zstd.NewWriter(w)
			return encoder
		},
	} {
		var packed strings.Builder
		w := compressor(&packed)
		io.WriteString(w, `{"id": 7}`)
		w.Close()
		header := "Content-Encoding: " + name
		log := recorded(t, record.Options{}, call{"POST /", header, packed.String(), header, packed.String()})
		if strings.Count(log, `Body":{"id":7}`) != 2 {
			t.Errorf("%s gives %s", name, log)
		}
	}
}

func TestBodiesThatCannotBeKept(t *testing.T) {
	long := `{"id":7,"more":"` + strings.Repeat("x", 100_000) + `"}`
	deep := strings.Repeat("[", 10_000) + strings.Repeat("]", 10_000)
	log := recorded(t, record.Options{MaxBodyBytes: 30_000}, call{"POST /", "", long, "", long},
		call{"POST /", "", deep, "", ""}, call{"GET /", "", "", "Content-Encoding: new", "{}"})
	for _, want := range []string{`"requestBody":"{\"id\":7,\"more\"<not recorded`, "nested too deeply", "or damaged"} {
		if !strings.Contains(log, want) {
			t.Errorf("no %s in\n%.2000s", want, log)
		}
	}
}

// serve runs a proxy on a free port, until the function that it returns is called.
func serve(t *testing.T, to string, log io.Writer) (url string, stop func() error) {
	proxy, err := record.NewProxy(to, log, record.Options{})
	if err != nil {
		t.Fatal(err)
	}
	listener, err := record.Listen(":0")
	if err != nil || !strings.HasPrefix(listener.Addr().String(), "127.0.0.1:") {
		t.Fatalf("%v: not on loopback: %v", listener, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- proxy.Serve(ctx, listener) }()
	return "http://" + listener.Addr().String(), func() error {
		cancel()
		return <-ended
	}
}

func get(t *testing.T, url string) int {
	response, err := http.Get(url)
	if err != nil {
		t.Error(err)
		return 0
	}
	defer response.Body.Close()
	io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

func TestEachClientsEntriesAreWholeAndInOrder(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "[%q]", strings.Repeat("x", 5000))
	}))
	defer server.Close()
	var log bytes.Buffer
	url, stop := serve(t, server.URL, &log)
	var clients sync.WaitGroup
	for client := range 8 {
		clients.Go(func() {
			for i := range 20 {
				get(t, fmt.Sprintf("%s/%d/%d", url, client, i))
			}
		})
	}
	clients.Wait()
	if err := stop(); err != nil {
		t.Fatal(err)
	}
	var next [8]int
	for line := range strings.Lines(log.String()) {
		var entry struct{ URI string }
		var client, i int
		err := json.Unmarshal([]byte(line), &entry)
		fmt.Sscanf(entry.URI, "/%d/%d", &client, &i)
		if err != nil || next[client] != i {
			t.Fatalf("%v in %.200s", err, line)
		}
		next[client]++
	}
	if next != [8]int{20, 20, 20, 20, 20, 20, 20, 20} {
		t.Errorf("entries by client: %v", next)
	}
}

func TestAStreamPassesAndDoesNotHoldUpTheEnd(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, "{\"id\":1}\n")
		http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	var log bytes.Buffer
	url, stop := serve(t, server.URL, &log)
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	line, _ := bufio.NewReader(response.Body).ReadString('\n')
	if err := stop(); err != nil || line == "" || !strings.Contains(log.String(), `"responseBody":{"id":1}`) {
		t.Errorf("%v; the client got %q, and the log %s", err, line, &log)
	}
}

func TestAnUpgradedConnectionPasses(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		connection, _, _ := http.NewResponseController(w).Hijack()
		defer connection.Close()
		io.WriteString(connection, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
		io.Copy(connection, connection)
	}))
	defer server.Close()
	var log bytes.Buffer
	url, stop := serve(t, server.URL, &log)
	request, _ := http.NewRequest("GET", url, nil)
	setHeaders(request.Header, "Connection: Upgrade\nUpgrade: echo")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	io.WriteString(response.Body.(io.Writer), "hello\n")
	line, _ := bufio.NewReader(response.Body).ReadString('\n')
	if err := stop(); err != nil || line != "hello\n" || !strings.Contains(log.String(), `"statusCode":101`) {
		t.Errorf("%v; the client got %q, and the log %s", err, line, &log)
	}
}

func TestAServerThatDoesNotAnswerHasNoStatus(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		panic(http.ErrAbortHandler)
	}))
	defer server.Close()
	var log bytes.Buffer
	url, stop := serve(t, server.URL, &log)
	status := get(t, url+"/a")
	stop()
	if text := log.String(); status != 502 || !strings.Contains(text, `"/a"`) || strings.Contains(text, "status") {
		t.Errorf("status %d, log %s", status, text)
	}
}

func TestALogThatCannotBeWrittenEndsTheProxy(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	reader, log := io.Pipe()
	reader.Close()
	url, stop := serve(t, server.URL, log)
	if response, err := http.Get(url); err == nil {
		response.Body.Close()
	}
	if err := stop(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestAProxyForItselfIsRefused(t *testing.T) {
	listener, err := record.Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	proxy, _ := record.NewProxy("http://"+listener.Addr().String(), io.Discard, record.Options{})
	if err := proxy.Serve(t.Context(), listener); err == nil || !strings.Contains(err.Error(), "itself") {
		t.Errorf("got %v", err)
	}
}
