package workbench_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestFirefox(t *testing.T) {
	f := startFirefox(t)
	b := serve(t, "philosophers.cpn", example(t, "philosophers.cpn"))
	f.command("WebDriver:Navigate", map[string]string{"url": b.URL()})
	f.find(`//*[@class="marking"][contains(., "phil(5)")]`)
	f.click(`//*[contains(@class, "transition enabled")]`)
	f.click(`//*[@role="dialog"]//*[@role="option"][contains(., "phil(3)")]`)
	f.find(`//*[@role="status"][contains(., "Step 1")]`)
	f.click(`//button[. = "Analyse"]`)
	f.click(`//button[. = "Calculate"]`)
	f.click(`//button[. = "Explore the graph"]`)
	f.click(`//*[contains(@class, "state")][@data-id="2"]`)
	f.find(`//h3[. = "Marking 2"]`)
}

// firefox is driven by Marionette, which sends each message as its length, a colon and JSON.
type firefox struct {
	t          *testing.T
	connection net.Conn
	answers    *bufio.Reader
}

// offline lets Firefox choose a free port for Marionette, and keeps it from looking up any host.
const offline = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

func startFirefox(t *testing.T) *firefox {
	if _, err := exec.LookPath("firefox-esr"); err != nil && os.Getenv("CI") == "" {
		t.Skip("firefox-esr is not installed")
	}
	// Its helpers may still write there after it has ended, which would fail a t.TempDir.
	profile, err := os.MkdirTemp("", "cpnx-firefox")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(profile) })
	write(t, filepath.Join(profile, "user.js"), offline)
	process := exec.CommandContext(t.Context(), "firefox-esr", "--headless", "--marionette", "--no-remote",
		"--profile", profile)
	process.Env = append(os.Environ(), "HOME="+profile)
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { process.Wait() })
	deadline := time.Now().Add(5 * time.Minute)
	var port []byte
	for ; len(port) == 0 && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	}
	connection, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { connection.Close() })
	connection.SetDeadline(deadline)
	f := &firefox{t, connection, bufio.NewReader(connection)}
	f.receive() // its greeting
	f.command("WebDriver:NewSession", json.RawMessage(`{"timeouts": {"implicit": 60000}}`))
	return f
}

func (f *firefox) receive() []byte {
	var length int
	if _, err := fmt.Fscanf(f.answers, "%d:", &length); err != nil {
		f.t.Fatal(err)
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.answers, message); err != nil {
		f.t.Fatal(err)
	}
	return message
}

func (f *firefox) command(name string, parameters any) json.RawMessage {
	f.t.Helper()
	message, _ := json.Marshal([]any{0, 1, name, parameters})
	fmt.Fprintf(f.connection, "%d:%s", len(message), message)
	var answer [4]json.RawMessage
	if err := json.Unmarshal(f.receive(), &answer); err != nil || string(answer[2]) != "null" {
		f.t.Fatalf("%s: %v %.400s", message, err, answer[2])
	}
	return answer[3]
}

// find waits for an element, and returns Marionette's name for it.
func (f *firefox) find(xpath string) string {
	f.t.Helper()
	var found struct{ Value map[string]string }
	json.Unmarshal(f.command("WebDriver:FindElement", map[string]string{"using": "xpath", "value": xpath}), &found)
	return found.Value["element-6066-11e4-a52e-4f735466cecf"]
}

// click uses the mouse on the middle of an element.
func (f *firefox) click(xpath string) {
	f.t.Helper()
	f.command("WebDriver:PerformActions", json.RawMessage(`{"actions": [{"type": "pointer", "id": "mouse", "actions": [
		{"type": "pointerMove", "x": 0, "y": 0, "origin": {"element-6066-11e4-a52e-4f735466cecf": "`+f.find(xpath)+`"}},
		{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]}]}`))
}
