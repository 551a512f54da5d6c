package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// hungry lists commands whose input outgrows any memory, each in another way. $0 is the net.
var hungry = []struct{ name, command, net string }{
	{"large multisets", "statespace $0", collector},
	{"many multisets", "statespace $0", counter},
	{"packed states", "statespace $0", switches},
	{"one marking", "statespace $0", manyBindings},
	{"side effects", "statespace $0", collector + "\nval r = ref 0;\ntransition U code action r := !r + 1"},
	{"labelling", "query $0 --ctl 'AG (EF dead)' --technique breadth-first", switches},
	{"techniques in turn", "query $0 --ctl 'AG EF (ms_to_col A < 0 orelse dead)'", counter},
	{"techniques that race", "query $0 --any-trace --invariant 'ms_to_col A >= 0' --ltl 'F dead'", counter},
	{"trace", "query $0 --bound 'ms_to_col A'", counter},
	{"tokens", "simulate $0 --quiet --steps 0", collector},
	{"time stamps", "simulate $0 --quiet --steps 0", "colset U = unit timed;\nplace A: U = ()\nplace B: U\n" +
		"transition T\nA -> T: ()\nT -> A: () @+ 1\nT -> B: ()"},
	{"references", "simulate $0 --quiet --steps 0", "val r = ref [0];\ntransition T code action r := 1 :: !r"},
	{"string", "eval $0 --max-eval-steps 9000000000 --expr 'double \"a\" nil'",
		"fun double s l = double (String.concat [s, if String.size s < 5000000 then s else \"a\"]) (s :: l);"},
	{"stack", "eval $0 --expr 'deep 0'", "fun deep x = 1 + deep x;"},
	{"log", "replay ../../examples/shop.yaml -", ""},
	{"design", "verify ../../examples/checkout.ibpf.yaml --sessions Shopper=5,Merchant=5,TPP=5", ""},
	{"bindings to unfold", "convert $0 --to pnml-pt -o -", manyBindings},
	{"markings to unfold", "convert $0 --to pnml-pt -o - --max-unfolded 1000000000", collector},
}

const (
	counter   = "colset N = int; var x: N;\nplace A: N = 0\ntransition T\nA -> T: x\nT -> A: x + 1"
	collector = counter + "\nplace B: N\nT -> B: x"
	switches  = "colset N = int with 1..40; var x: N;\nplace Off: N = N.all ()\nplace On: N\n" +
		"transition T\nOff -> T: x\nT -> On: x"
	manyBindings = "colset N = int with 1..100; var a, b, c, d, e: N;\nplace P: N\n" +
		"transition T guard [a + b + c + d + e > 0]\nT -> P: a"
)

// endlessLog logs in to the example shop for ever, each time with a new token.
type endlessLog struct {
	pending bytes.Buffer
	entries int
}

func (l *endlessLog) Read(p []byte) (int, error) {
	if l.pending.Len() == 0 {
		l.entries++
		fmt.Fprintf(&l.pending, `{"timestamp":"2026-03-02T09:00:00Z","ip":"192.0.2.1","method":"POST",`+
			`"uri":"/api/login","statusCode":200,"responseBody":{"token":"%0900d","basketId":%[1]d}}`+"\n",
			l.entries)
	}
	return l.pending.Read(p)
}

func TestMaxMemoryHoldsToATenth(t *testing.T) {
	const limit = 96 << 20
	for _, test := range hungry {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "net.cpn")
			if err := os.WriteFile(path, []byte(cpnFile(t, test.net)), 0o666); err != nil {
				t.Fatal(err)
			}
			line := fmt.Sprintf("exec cpnx %s --max-memory %d", test.command, limit)
			command := exec.Command("sh", "-c", line, path)
			command.Stdin = &endlessLog{}
			var out bytes.Buffer
			command.Stdout, command.Stderr = &out, &out
			peak := peakMemory(t, command)
			code := status(command.ProcessState.ExitCode())
			if code != statusUndecided || !strings.Contains(out.String(), "--max-memory") {
				t.Errorf("exit %d after:\n%.600s", code, &out)
			}
			if peak == 0 || peak > limit+limit/10 {
				t.Errorf("the peak is %d MiB", peak>>20)
			}
		})
	}
}

// peakMemory runs a command. It cannot use the peak that wait gives, which starts at that of the test itself.
func peakMemory(t *testing.T, command *exec.Cmd) (peak int64) {
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- command.Wait() }()
	for {
		select {
		case <-done:
			return peak
		case <-time.After(time.Millisecond):
		}
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
		_, rest, _ := strings.Cut(string(text), "VmHWM:")
		var kib int64
		if _, err := fmt.Sscan(rest, &kib); err == nil {
			peak = kib << 10
		}
	}
}
