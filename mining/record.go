package mining

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/mining/internal/xes"
)

const (
	timeKey     = "time:timestamp"
	resourceKey = "org:resource"
)

// RecordOptions say how steps become events, and where these go.
//
// A path is a variable, followed by the fields or the positions, from 1, that lead to a part of it: "order",
// "order.id" or "pair.1". Of several paths, a transition takes the first whose variable it has.
type RecordOptions struct {
	// XES and CSV get the log. Either may be nil.
	XES, CSV io.Writer
	// Case has paths to the id of the case. A transition that has none of them leaves no event. With no paths, each
	// run is one case.
	Case []string
	// Resource has paths to who does the work.
	Resource []string
	// Start is the date of model time 0. The zero value stands for the start of 2025 in UTC.
	Start time.Time
	// Unit is how long one unit of model time lasts, or in an untimed net one step. Zero means a minute.
	Unit time.Duration
}

// Recorder writes runs of a net as an event log. Each step of a transition that is not silent is an event, with its
// variables as attributes. CSV is written step by step. XES groups events by case, so a run's are held until it ends.
type Recorder struct {
	options RecordOptions
	timed   bool
	// layouts is parallel to the net's transitions.
	layouts []layout
	table   *csv.Writer
	columns map[string]int
	row     []string

	// runs counts those that have ended. The next starts at their total time.
	runs          int
	before, clock float64
	open          map[string]*xes.TraceText
	order         []*xes.TraceText
}

// NewRecorder starts a log. Give [Recorder.Step] to [engine.Run.Observe], call [Recorder.EndRun] after each run, and
// [Recorder.Close] after the last.
func NewRecorder(net *engine.Net, options RecordOptions) (*Recorder, error) {
	if options.Unit < 0 {
		return nil, errors.New("the unit of time is negative")
	}
	options.Unit = cmp.Or(options.Unit, time.Minute)
	if options.Start.IsZero() {
		options.Start = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	layouts, err := layoutsOf(net, options)
	if err != nil {
		return nil, err
	}
	r := &Recorder{options: options, timed: net.Timed(), layouts: layouts, open: map[string]*xes.TraceText{}}
	if options.XES != nil {
		if _, err := io.WriteString(options.XES, xes.Head); err != nil {
			return nil, err
		}
	}
	if options.CSV != nil {
		return r, r.startTable()
	}
	return r, nil
}

func (r *Recorder) startTable() error {
	r.table, r.columns = csv.NewWriter(r.options.CSV), map[string]int{}
	add := func(key string) {
		if _, seen := r.columns[key]; !seen {
			r.columns[key], r.row = len(r.row), append(r.row, key)
		}
	}
	add("case:" + xes.NameKey)
	add(xes.NameKey)
	add(timeKey)
	for _, l := range r.layouts {
		for _, a := range l.attributes {
			add(a.key)
		}
	}
	return r.table.Write(r.row)
}

// Step is an [engine.Observer].
func (r *Recorder) Step(run *engine.Run, step engine.Step) error {
	r.clock = step.Time
	if !r.timed {
		r.clock = float64(run.Steps())
	}
	l := &r.layouts[step.Transition.Index]
	if !l.recorded {
		return nil
	}
	date, err := r.date()
	if err != nil {
		return err
	}
	event := []xes.Attribute{
		{Type: xes.String, Key: xes.NameKey, Value: l.activity}, {Type: xes.Date, Key: timeKey, Value: date},
	}
	for _, part := range l.attributes {
		event = append(event, part.of(step))
	}
	id := r.caseOf(l, step)
	if r.options.XES != nil {
		r.trace(id.Value).Add(event)
	}
	if r.table == nil {
		return nil
	}
	clear(r.row)
	r.row[0] = cell(id)
	for _, a := range event {
		r.row[r.columns[a.Key]] = cell(a)
	}
	return r.table.Write(r.row)
}

// caseOf keeps the cases of later runs apart from those of the first.
func (r *Recorder) caseOf(l *layout, step engine.Step) xes.Attribute {
	run := strconv.Itoa(r.runs + 1)
	if l.caseID == nil {
		return xes.Attribute{Type: xes.Int, Value: run}
	}
	id := l.caseID.of(step)
	if r.runs > 0 {
		id.Type, id.Value = xes.String, "run "+run+": "+id.Value
	}
	return id
}

func (r *Recorder) trace(id string) *xes.TraceText {
	if r.open[id] == nil {
		r.open[id] = xes.NewTrace(id)
		r.order = append(r.order, r.open[id])
	}
	return r.open[id]
}

// date works in milliseconds, since a Duration ends after 292 years.
func (r *Recorder) date() (string, error) {
	const lastYear = 9999
	milliseconds := math.Round((r.before + r.clock) * r.options.Unit.Seconds() * 1000)
	date := time.UnixMilli(r.options.Start.UnixMilli() + int64(min(milliseconds, 1e15))).In(r.options.Start.Location())
	if date.Year() > lastYear {
		return "", errors.New("an event's date is after the year 9999: choose a shorter --time-unit")
	}
	return date.Format("2006-01-02T15:04:05.000-07:00"), nil
}

// cell keeps a spreadsheet from taking text for a formula.
func cell(a xes.Attribute) string {
	text := strings.ToValidUTF8(a.Value, "\uFFFD")
	if a.Type == xes.String && strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}

// EndRun writes the cases of a run. The next one starts at the time of this one's last step.
func (r *Recorder) EndRun() error {
	if r.options.XES != nil && len(r.options.Case) == 0 {
		r.trace(strconv.Itoa(r.runs + 1)) // a case may have no events
	}
	for _, trace := range r.order {
		if _, err := r.options.XES.Write(trace.End()); err != nil {
			return err
		}
	}
	r.runs++
	r.before, r.clock = r.before+r.clock, 0
	r.order = nil
	clear(r.open)
	return nil
}

// Close completes the log, with the run that has events and has not ended. It does not close the writers.
func (r *Recorder) Close() error {
	if r.order != nil {
		if err := r.EndRun(); err != nil {
			return err
		}
	}
	if r.table != nil {
		r.table.Flush()
		if err := r.table.Error(); err != nil {
			return err
		}
	}
	if r.options.XES == nil {
		return nil
	}
	_, err := io.WriteString(r.options.XES, xes.Tail)
	return err
}
