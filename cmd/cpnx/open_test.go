package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestOpen stands in for the browser with a script, which notes the address that it is given.
func TestOpen(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in is for xdg-open")
	}
	folder := t.TempDir()
	given := filepath.Join(folder, "given")
	script := "#!/bin/sh\nprintf %s \"$1\" >" + given + "\n"
	if err := os.WriteFile(filepath.Join(folder, "xdg-open"), []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	server := exec.CommandContext(t.Context(), "cpnx", "open", folder, "--timeout", "1s")
	server.Env = append(os.Environ(), "PATH="+folder)
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	url, _ := bufio.NewReader(stdout).ReadString('\n')
	url = strings.TrimSpace(url)
	post := func(path, args string) string {
		request, _ := http.NewRequest("POST", url+"api/"+path, strings.NewReader(args))
		request.Header.Set("Origin", "http://"+request.Host)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		answer, _ := io.ReadAll(response.Body)
		return string(answer)
	}
	await := func(want string, read func() string) {
		for start := time.Now(); !strings.Contains(read(), want); time.Sleep(50 * time.Millisecond) {
			if time.Since(start) > time.Minute {
				t.Fatalf("%q never came: %s", want, read())
			}
		}
	}
	invitation := func() string {
		data, _ := os.ReadFile(given)
		return string(data)
	}

	await("http://127.0.0.1:", invitation)
	response, err := http.Get(invitation())
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if got := response.Request.URL.String(); got != url || invitation() == url {
		t.Errorf("the browser was given %s, which leads to %s and not to %s", invitation(), got, url)
	}

	// A write to a tab that has just closed raises this.
	server.Process.Signal(syscall.SIGPIPE)

	// The limit ends a task, and not the workbench.
	post("open", `{"name": "queue.cpn", "example": true}`)
	post("start", `{"job": "experiment", "args": {"plan": {"steps": 1000000000000}}}`)
	await("more than 1s (raise it with --timeout)", func() string { return post("state", "") })

	server.Process.Signal(os.Interrupt)
	if err := server.Wait(); err != nil {
		t.Errorf("Ctrl-C: %v", err)
	}
}
