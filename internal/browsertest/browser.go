// Package browsertest drives headless Chromium for tests, with a real mouse, keyboard and touch screen. It speaks the
// DevTools protocol over a pipe, so it opens no port.
package browsertest

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"
)

// patience is how long anything may take on a busy machine.
const patience = 90 * time.Second

// Browser is a running Chromium.
type Browser struct {
	commands *os.File
	ended    chan struct{}

	mutex   sync.Mutex
	lastID  int
	waiting map[int]chan message
	pages   map[string]*Page
}

// message is an answer, or with a method, an event.
type message struct {
	ID             int
	SessionID      string
	Method         string
	Params, Result json.RawMessage
	Error          *struct{ Message string }
}

// object is the parameters of a command.
type object = map[string]any

// Start runs Chromium until the test ends. Without Chromium it skips the test, unless CI is set.
func Start(t testing.TB) *Browser {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not installed")
	}
	profile, err := os.MkdirTemp("", "cpnx-chromium")
	theirCommands, commands, err1 := os.Pipe()
	answers, theirAnswers, err2 := os.Pipe()
	if err := errors.Join(err, err1, err2); err != nil {
		t.Fatal(err)
	}
	process := exec.Command("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", "--no-proxy-server",
		"--remote-debugging-pipe", "--no-startup-window", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		process.Args = append(process.Args, "--no-sandbox") // it does not start as root otherwise
	}
	process.ExtraFiles = []*os.File{theirCommands, theirAnswers}
	if err := errors.Join(process.Start(), theirCommands.Close(), theirAnswers.Close()); err != nil {
		t.Fatal(err)
	}
	b := &Browser{
		commands: commands, ended: make(chan struct{}), waiting: map[int]chan message{}, pages: map[string]*Page{},
	}
	go b.read(answers)
	t.Cleanup(func() {
		commands.Close() // which ends Chromium
		defer time.AfterFunc(patience, func() { process.Process.Kill() }).Stop()
		process.Wait()
		os.RemoveAll(profile) // its helpers may still be writing there, which would fail a t.TempDir
	})
	return b
}

func (b *Browser) read(answers *os.File) {
	defer close(b.ended)
	defer answers.Close()
	for r := bufio.NewReader(answers); ; {
		data, err := r.ReadBytes(0)
		var m message
		if err != nil || json.Unmarshal(data[:len(data)-1], &m) != nil {
			return
		}
		b.mutex.Lock()
		if answer, ok := b.waiting[m.ID]; ok {
			delete(b.waiting, m.ID)
			answer <- m
		} else if page, ok := b.pages[m.SessionID]; ok {
			page.note(m)
		}
		b.mutex.Unlock()
	}
}

// call gives a command to a page's session, or with none to the browser, and decodes the result into a T.
func call[T any](b *Browser, session, method string, params object) (result T, err error) {
	answer := make(chan message, 1)
	b.mutex.Lock()
	b.lastID++
	b.waiting[b.lastID] = answer
	data, err := json.Marshal(struct {
		ID        int    `json:"id"`
		SessionID string `json:"sessionId,omitempty"`
		Method    string `json:"method"`
		Params    object `json:"params,omitempty"`
	}{b.lastID, session, method, params})
	b.mutex.Unlock()
	if err != nil {
		return result, err
	}
	if _, err := b.commands.Write(append(data, 0)); err != nil {
		return result, err
	}
	select {
	case m := <-answer:
		if m.Error != nil {
			return result, fmt.Errorf("%s: %s", method, m.Error.Message)
		}
		return result, json.Unmarshal(m.Result, &result)
	case <-b.ended:
		return result, fmt.Errorf("%s: Chromium has ended", method)
	case <-time.After(patience):
		return result, fmt.Errorf("%s: Chromium does not answer", method)
	}
}
