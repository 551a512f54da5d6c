package workbench

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/picture/outline"
	"github.com/cpnx/cpnx/internal/picture/sheet"
	"github.com/cpnx/cpnx/workbench/internal/document"
	"github.com/cpnx/cpnx/workbench/internal/jobs"
	"github.com/cpnx/cpnx/workbench/internal/topics"
	"github.com/cpnx/cpnx/workbench/internal/worker"
)

// session is the open net, with the processes that work on it.
type session struct {
	document *document.Document
	options  Options
	board    *topics.Board
	// ctx ends when the net is closed.
	ctx context.Context
	end context.CancelFunc
	// lanes has "play", which also checks the net, and one for each of taskNames.
	lanes    map[string]*lane
	pictures pictures

	// mutex orders what goes on the board, and guards the rest.
	mutex     sync.Mutex
	announced *document.Snapshot
	// model packs the net as it was announced.
	model func() (*worker.Model, error)
	// checks counts those that were begun.
	checks int
}

func newSession(opened *document.Document, board *topics.Board, options Options) *session {
	s := &session{document: opened, options: options, board: board, lanes: map[string]*lane{}}
	s.ctx, s.end = context.WithCancel(context.Background())
	for _, name := range append([]string{"play"}, taskNames...) {
		s.lanes[name] = newLane(s.ctx, options.newWorker())
	}
	first := s.announce()
	// The top page is drawn while the browser loads its code. A window that asks for it hears of any fault.
	go s.drawPage(s.ctx, pageRequest{outline.Of(first.Source.Net, nil).Top, sheet.ToRead})
	go func() {
		for latest := first; ; latest = s.announce() {
			select {
			case <-latest.Changed:
			case <-s.ctx.Done():
				return
			}
		}
	}()
	return s
}

func (o Options) newWorker() *worker.Worker {
	return worker.New(o.Worker, worker.Limits{Memory: o.MaxMemory, Timeout: o.Timeout})
}

func (s *session) close() error {
	s.mutex.Lock()
	s.end()
	s.mutex.Unlock()
	err := s.document.Close()
	for _, l := range s.lanes {
		l.worker.Close()
	}
	return err
}

// publish needs the mutex.
func publish[Value any](s *session, topic string, value Value) {
	// The values hold only text, whole numbers and JSON.
	if data, err := json.Marshal(value); err == nil && s.ctx.Err() == nil {
		s.board.Publish(topic, data)
	}
}

// announce tells the windows of the latest snapshot, and has it checked if it may behave differently.
func (s *session) announce() *document.Snapshot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	latest, before := s.document.Snapshot(), s.announced
	if latest == before {
		return latest
	}
	s.announced = latest
	publish(s, "outline", outline.Of(latest.Source.Net, nil))
	publish(s, "document", latest)
	if before == nil || before.Behaviour != latest.Behaviour {
		s.beginCheck()
	}
	return latest
}

// beginCheck needs the mutex. It ends the game, and any check that is under way.
func (s *session) beginCheck() {
	s.model = sync.OnceValues(jobs.Model{Name: s.announced.Name, Source: *s.announced.Source}.Pack)
	s.checks++
	s.lanes["play"].interrupt()
	publish(s, "check", checkStatus{Behaviour: s.announced.Behaviour, Running: true})
	go s.check(s.bind("play"))
}

// checkAgain is for a check that was stopped, and for a change in a file that the net loads.
func (s *session) checkAgain(context.Context, nothing) (nothing, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.beginCheck()
	return nothing{}, nil
}

type checkStatus struct {
	Behaviour int  `json:"behaviour"`
	Running   bool `json:"running"`
	// Checked has the diagnostics and the page instances.
	Checked json.RawMessage `json:"checked"`
	// Failure says why the check came to no end.
	Failure *worker.Failure `json:"failure"`
}

// check compiles the net, and shows its initial marking.
func (s *session) check(play binding) {
	var checked struct{ Runs bool }
	data, err := play.call(s.ctx, "check", nil, nil)
	if err == nil {
		err = json.Unmarshal(data, &checked)
	}
	if checked.Runs {
		_, err = play.call(s.ctx, "play.show", nil, s.showFrame(play))
	}
	s.ifCurrent(play, func() {
		if !checked.Runs || err != nil {
			publish(s, "play", json.RawMessage(nil))
		}
		publish(s, "check", checkStatus{Behaviour: play.behaviour, Checked: data, Failure: worker.FailureOf(err)})
	})
}

// ifCurrent publishes what a job has found, unless another check has begun meanwhile.
func (s *session) ifCurrent(b binding, publish func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if b.check == s.checks {
		publish()
	}
}

func (s *session) showFrame(play binding) func(json.RawMessage) {
	return func(frame json.RawMessage) { s.ifCurrent(play, func() { publish(s, "play", frame) }) }
}

// convert writes a net in a process of its own, since some formats run its ML. It is a [document.Converter].
func (o Options) convert(ctx context.Context, source *cpnx.Source, to cpnx.Target) ([]byte, cpn.Diagnostics, error) {
	model, err := jobs.Model{Source: *source}.Pack()
	if err != nil {
		return nil, nil, err
	}
	args, err := json.Marshal(to)
	if err != nil {
		return nil, nil, err
	}
	w := o.newWorker()
	defer w.Close()
	var exported jobs.Exported
	data, err := w.Call(ctx, worker.Job{Method: "export", Args: args, Model: model}, nil)
	if err == nil {
		err = json.Unmarshal(data, &exported)
	}
	return exported.Data, exported.Diagnostics, err
}
