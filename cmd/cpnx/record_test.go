package main

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// TestRecordJudgesLive records twice into one log. The second run knows from the first whose basket is whose.
func TestRecordJudgesLive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no interrupt can be sent")
	}
	shop := httptest.NewServer(carelessShop())
	defer shop.Close()
	log := filepath.Join(t.TempDir(), "api.log")
	var url string
	start := func(args ...string) (*exec.Cmd, *bufio.Reader) {
		args = append([]string{"record", "--listen", "0", "--to", shop.URL, "-o", log, "--timeout", "1m"}, args...)
		recorder := exec.CommandContext(t.Context(), "cpnx", args...)
		stdout, _ := recorder.StdoutPipe()
		stderr, _ := recorder.StderrPipe()
		if err := recorder.Start(); err != nil {
			t.Fatal(err)
		}
		greeting, _ := bufio.NewReader(stderr).ReadString('\n')
		if url = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(greeting); url == "" {
			t.Fatal(greeting)
		}
		return recorder, bufio.NewReader(stdout)
	}
	send := func(token, method, path, body string) {
		request, _ := http.NewRequest(method, url+"/api"+path, strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if _, err := io.Copy(io.Discard, response.Body); err != nil {
			t.Fatal(err)
		}
	}

	recorder, _ := start()
	send("", "POST", "/login", `{"email":"ann","password":"hunter2"}`)
	send("", "POST", "/login", `{"email":"mallory"}`)
	recorder.Process.Signal(os.Interrupt)
	if err := recorder.Wait(); err != nil {
		t.Fatal(err)
	}

	recorder, findings := start("../../examples/shop.yaml")
	send("token-ann", "GET", "/baskets/3", "")
	send("token-mallory", "GET", "/baskets/3", "")
	if finding, _ := findings.ReadString('\n'); !strings.Contains(finding, "api.log:4: entry 4: data-flow") {
		t.Errorf("while recording: %s", finding)
	}
	recorder.Process.Signal(os.Interrupt)
	summary, _ := io.ReadAll(findings)
	recorder.Wait()
	if code := recorder.ProcessState.ExitCode(); code != 1 || !strings.Contains(string(summary), "1 data-flow") {
		t.Errorf("exit %d after %s", code, summary)
	}
	text, _ := os.ReadFile(log)
	if info, _ := os.Stat(log); info.Mode().Perm() != 0o600 || regexp.MustCompile("hunter2|token-").Match(text) {
		t.Errorf("the log has mode %v, or a credential", info.Mode())
	}
}
