// Package worker runs jobs in a process of their own. Go can neither stop a goroutine nor bound its memory, so only a
// process keeps a model that runs away from taking others with it.
package worker

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/cpnx/cpnx/cpn"
)

// Job is one call of a worker.
type Job struct {
	Method string
	Args   json.RawMessage
	// Model is what the job works on. A [Handler] gets it only when it differs from that of the job before.
	Model *Model
}

// Model is data that many jobs share. It never changes.
type Model struct {
	Data []byte
}

// Limits bound each job. A zero Timeout is no limit.
type Limits struct {
	Memory  int64
	Timeout time.Duration
}

// Failure is why a job has no result.
type Failure struct {
	Message     string          `json:"message"`
	Diagnostics cpn.Diagnostics `json:"diagnostics,omitempty"`
	// Lost is set if the process has ended, and with it what earlier jobs left there.
	Lost bool `json:"lost,omitempty"`
}

func (f *Failure) Error() string { return f.Message }

// FailureOf puts an error into the form that a window shows.
func FailureOf(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok || err == nil {
		return failure
	}
	failure := &Failure{Message: err.Error()}
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
		failure.Diagnostics = invalid.Diagnostics
	}
	return failure
}

// request goes to the process: a job, or else the order to stop the present one.
type request struct {
	Job    *Job
	Limits Limits
}

// reply comes from the process: any number with Progress, and then one that is Done.
type reply struct {
	Progress, Result json.RawMessage
	Failure          *Failure
	Done             bool
}
