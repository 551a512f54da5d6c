package workbench_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx/examples"
	"github.com/cpnx/cpnx/internal/browsertest"
	"github.com/cpnx/cpnx/workbench"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "work" {
		workbench.Work(context.Background(), os.Stdin, os.Stdout)
		return
	}
	os.Exit(m.Run())
}

// bench is a workbench on a folder of its own.
type bench struct {
	*workbench.Server
	folder string
	// end stops the server before the test ends.
	end func()
}

// serve opens a file with a text. Without a text the file does not exist, and without a name no net is open.
func serve(t testing.TB, name, text string) *bench {
	t.Helper()
	return serveWith(t, name, text, workbench.Options{})
}

func serveWith(t testing.TB, name, text string, options workbench.Options) *bench {
	t.Helper()
	folder := t.TempDir()
	options.Path, options.Worker = filepath.Join(folder, name), []string{os.Args[0], "work"}
	if text != "" {
		write(t, options.Path, text)
	}
	server, err := workbench.Listen(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := server.Serve(ctx); err != nil {
			t.Error(err)
		}
	}()
	end := func() {
		cancel()
		<-ended
	}
	t.Cleanup(end)
	return &bench{server, folder, end}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func example(t testing.TB, name string) string {
	t.Helper()
	data, err := examples.Files.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// post sends JSON to api/PATH as the window does, and returns the answer or the refusal.
func (b *bench) post(t testing.TB, path, args string) (string, error) {
	t.Helper()
	request, err := http.NewRequest("POST", b.URL()+"api/"+path, strings.NewReader(args))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Origin", "http://"+request.Host)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = errors.New(string(answer))
	}
	return string(answer), err
}

func (b *bench) must(t testing.TB, path, args string) string {
	t.Helper()
	answer, err := b.post(t, path, args)
	if err != nil {
		t.Fatalf("%s %s: %v", path, args, err)
	}
	return answer
}

// await returns the JSON of a topic once it holds a text.
func (b *bench) await(t testing.TB, topic, part string) string {
	t.Helper()
	var last json.RawMessage
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10*time.Millisecond + time.Since(start)/10) {
		var messages []struct {
			Topic string
			Value json.RawMessage
		}
		if err := json.Unmarshal([]byte(b.must(t, "state", "")), &messages); err != nil {
			t.Fatal(err)
		}
		for _, m := range messages {
			if m.Topic == topic {
				last = m.Value
			}
		}
		if bytes.Contains(last, []byte(part)) {
			return string(last)
		}
	}
	t.Fatalf("%s never held %s: %.2000s", topic, part, last)
	return ""
}

// opener shows a workbench in a new tab.
type opener func(t *testing.T, b *bench) *browsertest.Page

// bothSizes runs a test on a desktop and on a phone, in one browser.
func bothSizes(t *testing.T, test func(t *testing.T, open opener)) {
	browser := browsertest.Start(t)
	for _, size := range []struct {
		name   string
		screen browsertest.Screen
	}{{"desktop", browsertest.Desktop}, {"phone", browsertest.Phone}} {
		t.Run(size.name, func(t *testing.T) {
			test(t, func(t *testing.T, b *bench) *browsertest.Page { return browser.Open(t, b.URL(), size.screen) })
		})
	}
}

// showPanel opens a panel by its title. On a phone, a click on the open one would fold it away.
func showPanel(p *browsertest.Page, title string) {
	p.Text("[role=tab] >> " + title)
	if browsertest.Eval[bool](p, `!document.querySelector('.panel[aria-label="`+title+`"]').checkVisibility()`) {
		p.Click("[role=tab] >> " + title)
	}
}

// shoot names a screenshot after the test.
func shoot(t *testing.T, p *browsertest.Page, name string) {
	p.Screenshot(strings.ReplaceAll(t.Name(), "/", "-") + "-" + name)
}
