package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx/examples"
)

// TestExperimentOnSlurm submits the manual's recipe to a Slurm of its own. The namespaces keep that from the machine's
// network, and end its daemons with the test.
func TestExperimentOnSlurm(t *testing.T) {
	_, missing := exec.LookPath("slurmctld")
	if (missing != nil || os.Geteuid() != 0) && os.Getenv("CI") == "" {
		t.Skip("it needs Slurm and root")
	}
	dir := t.TempDir()
	write := func(name string, content []byte, err error) {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	manual, err := os.ReadFile("../../docs/experiments.md")
	names := []string{"study.sh", "submit.sh"}
	for _, block := range codeBlock.FindAllSubmatch(manual, -1) {
		if string(block[1]) == "bash" {
			write(names[0], block[2], err)
			names = names[1:]
		}
	}
	net, err := examples.Files.ReadFile("queue.cpn")
	write("queue.cpn", net, err)
	cluster, err := os.ReadFile("testdata/slurm.sh")
	write("slurm.sh", cluster, err)

	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	run := func(line string) {
		words := strings.Fields(line)
		command := exec.CommandContext(ctx, words[0], words[1:]...)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, output)
		}
	}
	run("unshare --net --uts --pid --fork --kill-child --mount-proc bash slurm.sh submit.sh")
	run("sh study.sh --store single --csv single-results.csv --html single-report.html")
	for _, name := range []string{"results.csv", "report.html"} {
		merged, err := os.ReadFile(filepath.Join(dir, name))
		single, _ := os.ReadFile(filepath.Join(dir, "single-"+name))
		if err != nil || !bytes.Equal(merged, single) {
			t.Errorf("%s differs from that of a single call: %v", name, err)
		}
	}
}
