package httplog

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const testMaxEntry = 1000

func open(ctx context.Context, mapping map[string]string, sources ...io.Reader) iter.Seq2[*Entry, error] {
	fields, err := NewFields(mapping)
	readers := make([]*Reader, len(sources))
	for i := 0; i < len(sources) && err == nil; i++ {
		readers[i], err = NewReader(fmt.Sprint("log", i), sources[i], fields, testMaxEntry)
	}
	if err != nil {
		return func(yield func(*Entry, error) bool) { yield(nil, err) }
	}
	return Entries(ctx, readers)
}

// outline gives each entry as its line and URI, and each bad line as its number and a question mark.
func outline(sources ...io.Reader) string {
	var all []string
	for entry, err := range open(context.Background(), nil, sources...) {
		if bad, ok := errors.AsType[*BadLine](err); ok {
			all = append(all, fmt.Sprint(bad.Line, "?"))
		} else if err != nil {
			all = append(all, err.Error())
		} else {
			all = append(all, fmt.Sprint(entry.Line, entry.URI))
		}
	}
	return strings.Join(all, " ")
}

func har(entries string) string { return `{"log":{"version":"1.2","entries":[` + entries + `]}}` }

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	io.WriteString(w, text)
	w.Close()
	return b.String()
}

func TestShapesOfLog(t *testing.T) {
	const a, b, harA, harB = `{"uri":"/a"}`, `{"uri":"/b"}`, `{"request":{"url":"/a"}}`, `{"request":{"url":"/b"}}`
	huge := `{"x":"}\"` + strings.Repeat("x", 2*firstWindow) + `"}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"uri":"/é"}` + "\r\n" + b)
	for name, c := range map[string]struct{ log, want string }{
		"lines":              {a + "\n\n" + b + "\n", "1/a 3/b"},
		"BOM and CRLF":       {"\uFEFF" + a + "\r\n" + b + "\r\n", "1/a 2/b"},
		"UTF-16":             {utf16, "1/é 2/b"},
		"array":              {"[\n" + a + ",\n" + b + "\n]", "2/a 3/b"},
		"array on one line":  {"[" + a + "," + b + "]", "1/a 1/b"},
		"indented":           {"[\n {\n  \"uri\": \"/a\"\n },\n {\n  \"uri\": \"/b\"\n }\n]", "2/a 5/b"},
		"gzip, joined":       {zipped(a+"\n") + zipped(b), "1/a 2/b"},
		"gzip, cut":          {zipped(a + "\n")[:len(zipped(a+"\n"))-4], "1/a log0: line 2: unexpected EOF"},
		"zero bytes":         {"\x00\x00" + a, "1/a"},
		"not HAR":            {`{"log":{"level":1},"uri":"/a"}`, "1/a"},
		"text between":       {a + "\nrestarting\n" + b, "1/a 2? 3/b"},
		"cut in a string":    {`{"uri":"/` + "\n" + b, "1? 2/b"},
		"cut before a value": {`{"uri":` + "\n" + a + "\n" + b, "1? 2/a 3/b"},
		"cut in a body":      {`{"uri":"/x","responseBody":[{"id":1}` + "\n" + b, "1? 2/b"},
		"cut at the end":     {a + "\n" + `{"uri":"/b"`, "1/a 2?"},
		"damaged, indented":  {"[\n {\n  \"uri\": oops\n },\n {\n  \"uri\": \"/b\"\n }\n]", "2? 5/b"},
		"damaged, on a line": {"[" + a + `,{"uri":oops},` + b + "]", "1/a 1? 1/b"},
		"too large":          {huge + "\n" + b, "1? 2/b"},
		"HAR":                {har(harA + ",\n" + harB), "1/a 2/b"},
		"HAR, too large":     {har(harA + "," + huge + "," + harB), "1/a 1? 1/b"},
		"HAR, cut":           {strings.TrimSuffix(har(harA), "]}}"), "1/a 1?"},
		"HAR without entries": {
			`{"log":{"version":"1.2"}}`,
			`log0: a HAR file with no list of "entries" to read: the entry is cut short or is not valid JSON`,
		},
	} {
		for how, r := range map[string]io.Reader{
			"whole": strings.NewReader(c.log), "by bytes": iotest.OneByteReader(strings.NewReader(c.log)),
		} {
			if got := outline(r); got != c.want {
				t.Errorf("%s, %s: got %q, want %q", name, how, got, c.want)
			}
		}
	}
}

func TestLongLogKeepsItsEntriesApart(t *testing.T) {
	var log strings.Builder
	const length = 30_000
	for i := range length {
		fmt.Fprintf(&log, `{"uri":"/%d","responseBody":{"id":%[1]d}}`+"\n", i+1)
	}
	count := 0
	for e, err := range open(t.Context(), nil, strings.NewReader(log.String())) {
		count++
		if err != nil || e.Line != count || string(e.Body(true)) != fmt.Sprintf(`{"id":%d}`, count) {
			t.Fatalf("entry %d is on line %d with the body %s, %v", count, e.Line, e.Body(true), err)
		}
	}
	if count != length {
		t.Errorf("read %d entries", count)
	}
}

// The readers of merged logs take turns with the same pieces of memory.
func TestMergedLongLogsKeepTheirText(t *testing.T) {
	const entries = 12_000
	var logs [3]strings.Builder
	body := func(i int) string { return fmt.Sprintf("[%s%d]", strings.Repeat("0,", i%400), i) }
	for i := range entries {
		fmt.Fprintf(&logs[i*i%7%3], `{"timestamp":%d,"method":"GET","uri":"/","responseBody":%s}`+"\n", i+1, body(i))
	}
	read := 0
	for entry, err := range open(t.Context(), nil, strings.NewReader(logs[0].String()),
		strings.NewReader(logs[1].String()), strings.NewReader(logs[2].String())) {
		if err != nil || string(entry.Body(true)) != body(read) {
			t.Fatalf("entry %d has the body %s; %v", read, entry.Body(true), err)
		}
		read++
	}
	if read != entries {
		t.Errorf("read %d entries", read)
	}
}

func TestFields(t *testing.T) {
	for name, c := range map[string]struct {
		log     string
		mapping map[string]string
		want    string
	}{
		"the paper's": {
			log:  `{"ip":"::ffff:192.0.2.1","method":"post","uri":"/a?q","statusCode":201,"headerAuthorization":"Bearer t","requestBody":{"a":1},"responseBody":"{\"b\":2}"}`,
			want: `192.0.2.1 POST /a?q 201 auth=Bearer t {"a":1} {"b":2} sid=[] []`,
		},
		"mapped": {
			log: `{"from":"[2001:db8::1]:443","http":{"line":"GET /a HTTP/1.1","status":"200"},"args":"q=1","cookie":"x=1; sid=s","set":"sid=n; Path=/","requestBody":"-"}`,
			mapping: map[string]string{
				"ip": "from", "request": "http.line", "statusCode": "http.status", "query": "args",
				"requestHeader.Cookie": "cookie", "responseHeader.set-cookie": "set",
			},
			want: `2001:db8::1 GET /a?q=1 200 auth=   sid=[s] [n]`,
		},
		"headers in an object": {
			log:  `{"ip":"192.0.2.1, 10.0.0.1","method":"GET","uri":"/","requestHeaders":{"authorization":["Bearer t"]}}`,
			want: `192.0.2.1 GET / 0 auth=Bearer t   sid=[] []`,
		},
		"HAR": {
			log: har(`{"request":{"method":"POST","url":"https://shop.example/a","headers":[{"name":"authorization","value":"Bearer t"}],` +
				`"postData":{"params":[{"name":"id","value":"a b"}]}},"response":{"status":200,"content":{"encoding":"base64","text":"eyJpZCI6MX0="}}}`),
			want: `log0 POST https://shop.example/a 200 auth=Bearer t {"id":"a b"} {"id":1} sid=[] []`,
		},
		"unknown": {mapping: map[string]string{"address": "x"}, want: `unknown log field "address"`},
	} {
		var got string
		for e, err := range open(t.Context(), c.mapping, strings.NewReader(c.log)) {
			if err != nil {
				got, _, _ = strings.Cut(err.Error(), ":")
				break
			}
			got += fmt.Sprintf("%s %s %s %d auth=%s %s %s sid=%v %v", e.Address(), e.Method, e.URI, e.Status,
				e.Authorization(),
				e.Body(false), e.Body(true), e.Cookie(false, "sid"), e.Cookie(true, "sid"))
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestMergeByTime(t *testing.T) {
	log := func(name string, stamps ...string) io.Reader {
		var text string
		for _, stamp := range stamps {
			text += fmt.Sprintf(`{"method":"GET","uri":"/%s","timestamp":%s}`+"\n", name, stamp)
		}
		return strings.NewReader(text)
	}
	got := outline(
		log("a", `"2026-03-02T09:00:01Z"`, `null`, `"2026-03-02 06:00:04.5 -0300 -03 m=+10.59"`),
		log("b", `"02/Mar/2026:10:00:00 +0100"`, `1772442001`, `1772442003000`, `"1772442004.6"`))
	if want := "1/b 1/a 2/a 2/b 3/b 3/a 4/b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := outline(log("a", `1`), log("b", `"noon"`)); !strings.HasPrefix(got, "log1: line 1: no time stamp") {
		t.Errorf("logs without times merge as %s", got)
	}
}

func TestFollowThroughRotation(t *testing.T) {
	path := filepath.Join(t.TempDir(), "access.log")
	write := func(flag int, text string) error {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|flag, 0o600)
		if err == nil {
			_, err = file.WriteString(text)
			file.Close()
		}
		return err
	}
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	err := write(0, `{"uri":"/first"}`+"\n"+`{"uri":"/sec`)
	file, openErr := Follow(ctx, path)
	if err = errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var got []string
	for e, err := range open(t.Context(), nil, file) {
		if _, cut := errors.AsType[*BadLine](err); cut {
			got = append(got, "?")
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		got = append(got, e.URI)
		switch e.URI {
		case "/first":
			err = write(os.O_APPEND, `ond"}`+"\n")
		case "/second":
			err = write(os.O_TRUNC, `{"uri":"/longer","than":"all that was there before"}`+"\n"+`{"uri":"/cu`)
		case "/longer":
			err = write(os.O_TRUNC, `{"uri":"/truncated"}`+"\n")
		case "/truncated":
			os.Rename(path, path+".1") // where an open file cannot be renamed, the entry is appended
			err = write(os.O_APPEND, `{"uri":"/rotated"}`+"\n")
		default:
			stop()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{"/first", "/second", "/longer", "?", "/truncated", "/rotated"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFollowNoticesATruncationBetweenTwoReads(t *testing.T) {
	path := filepath.Join(t.TempDir(), "access.log")
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	err := os.WriteFile(path, nil, 0o600)
	file, openErr := Follow(ctx, path)
	if err = errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	buffer := make([]byte, 100)
	for _, content := range []string{"short\n", "longer than before\n"} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if n, err := file.Read(buffer); err != nil || string(buffer[:n]) != content {
			t.Errorf("read %q and %v, want %q", buffer[:n], err, content)
		}
	}
}

func TestCancellingEndsAWaitForInput(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	go io.WriteString(w, `{"uri":"/a"}`+"\n")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var last error
	for _, last = range open(ctx, nil, r) {
		stop()
	}
	if last != context.Canceled {
		t.Errorf("the entries end with %v", last)
	}
}

func FuzzReader(f *testing.F) {
	f.Add(`{"method":"GET","uri":"/a","responseBody":"{\"id\":1}","requestHeaders":{"Cookie":"a=b"}}` +
		"\n[\n {\n  \"uri\": 1\n }\n]")
	f.Add(har(`{"startedDateTime":"2026-03-02T09:00:01Z","request":{"url":"/a","postData":{"params":[]}},"response":{"content":{"text":"e30="}}}`))
	f.Fuzz(func(t *testing.T, log string) {
		count := 0
		for e, err := range open(t.Context(), nil, strings.NewReader(log)) {
			count++
			if count > 1000*len(log)+1 {
				t.Fatal("the reader does not advance")
			}
			if err == nil {
				e.time()
				e.Body(false)
				e.Body(true)
				e.Cookie(false, e.Address()+string(e.Field("a.b")))
			}
		}
	})
}
