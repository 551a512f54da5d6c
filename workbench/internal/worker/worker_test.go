package worker_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx/workbench/internal/worker"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "work" {
		worker.Serve(context.Background(), os.Stdin, os.Stdout, handle)
		return
	}
	os.Exit(m.Run())
}

var (
	modelsSeen int
	hoard      [][]byte
)

func handle(ctx context.Context, job worker.Job, progress func(json.RawMessage)) (json.RawMessage, error) {
	if job.Model != nil {
		modelsSeen++
	}
	progress(json.RawMessage(`"begun"`))
	switch job.Method {
	case "wait":
		<-ctx.Done()
		return nil, ctx.Err()
	case "partial":
		<-ctx.Done()
	case "hang":
		time.Sleep(time.Hour)
	case "grow":
		for range 1 << 10 {
			hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
		}
	case "crash":
		panic("a fault")
	}
	return fmt.Append(nil, modelsSeen), nil
}

func TestAJobEndsAlone(t *testing.T) {
	model := &worker.Model{Data: []byte("net")}
	for _, c := range []struct {
		method, want string
		stop, lost   bool
		timeout      time.Duration
	}{
		{method: "count", want: "1"},
		{method: "partial", stop: true, want: "1"},
		{method: "wait", stop: true, want: "stopped on request"},
		{method: "wait", timeout: 500 * time.Millisecond, want: "more than 500ms (raise it with --timeout)"},
		{method: "hang", stop: true, lost: true, want: "did not stop in time"},
		{method: "grow", lost: true, want: "--max-memory"},
		{method: "crash", lost: true, want: "process ended: panic: a fault"},
	} {
		t.Run(c.method, func(t *testing.T) {
			t.Parallel()
			w := worker.New([]string{os.Args[0], "work"}, worker.Limits{Memory: 50 << 20, Timeout: c.timeout})
			defer w.Close()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			result, err := w.Call(ctx, worker.Job{Method: c.method, Model: model}, func(json.RawMessage) {
				if c.stop {
					stop()
				}
			})
			lost := err != nil && worker.FailureOf(err).Lost
			if got := fmt.Sprint(string(result), err); !strings.Contains(got, c.want) || lost != c.lost {
				t.Errorf("got %s, lost %t; want %s, lost %t", got, lost, c.want, c.lost)
			}
			// The next job finds the model in the old process, or brings it to a new one.
			result, err = w.Call(t.Context(), worker.Job{Method: "count", Model: model}, func(json.RawMessage) {})
			if string(result) != "1" {
				t.Errorf("the next job saw %s models: %v", result, err)
			}
		})
	}
}

func TestAMissingProgramIsAnError(t *testing.T) {
	w := worker.New([]string{t.TempDir() + "/none"}, worker.Limits{})
	if _, err := w.Call(t.Context(), worker.Job{}, nil); err == nil || !strings.Contains(err.Error(), "cannot start") {
		t.Errorf("got %v", err)
	}
}
