package mining_test

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/mining"
)

func record(t testing.TB, net *engine.Net, runs int, options mining.RecordOptions) error {
	recorder, err := mining.NewRecorder(net, options)
	if err != nil {
		return err
	}
	for seed := range uint64(runs) {
		run, err := net.NewRun(t.Context(), seed)
		if err != nil {
			return err
		}
		run.Observe(recorder.Step)
		if _, err := run.Simulate(t.Context(), engine.Bounds{}); err != nil {
			return err
		}
		if err := recorder.EndRun(); err != nil {
			return err
		}
	}
	return recorder.Close()
}

const orders = `
colset INT = int;
colset REAL = real;
colset BOOL = bool;
colset STRING = string;
colset LINE = product REAL * BOOL;
colset ORDER = record id : INT * note : STRING * line : LINE timed;
colset ID = int timed;
colset CLERK = with ann;
var order : ORDER;
var id : ID;
var clerk : CLERK;
place New : ORDER = [{id=1, note="=<a> & \"b\"", line=(~1.5, true)} @ 0, {id= ~2, note="", line=(2.0, false)} @ 10]
place Packed : ID
place Checked : ID
place Staff : CLERK = ann
place Once = 1
transition Pack
  delay @+36
  New -> Pack : order
  Staff <-> Pack : clerk
  Pack -> Packed : #id order
transition Check
  silent
  Packed -> Check -> Checked : id
transition Ship
  Checked -> Ship : id
transition Sweep
  Once -> Sweep
`

func TestRecordTakesCasesFromBindings(t *testing.T) {
	var log, table bytes.Buffer
	err := record(t, nettest.Compile(t, orders), 1, mining.RecordOptions{
		XES: &log, CSV: &table, Case: []string{"order.id", "id"}, Resource: []string{"clerk"}, Unit: time.Hour,
		Start: time.Date(2024, time.February, 28, 9, 0, 0, 0, time.FixedZone("", 3600)),
	})
	if err != nil {
		t.Fatal(err)
	}
	goldie.New(t).Assert(t, "orders.xes", log.Bytes())
	goldie.New(t).Assert(t, "orders.csv", table.Bytes())
}

func TestRecordRefuses(t *testing.T) {
	net := nettest.Compile(t, orders)
	want(t, fmt.Sprint(record(t, net, 1, mining.RecordOptions{Case: []string{"order.di"}})),
		`no transition has the variable or field "order.di"`, "order.line.2")
	want(t, fmt.Sprint(record(t, net, 1, mining.RecordOptions{Unit: 280 * 365 * 24 * time.Hour})),
		"after the year 9999")
}

func TestRecordedRunsFitTheirNet(t *testing.T) {
	net := nettest.Compile(t, workflow('i', "i>ab i>z a>c b>d cd>z cd>ab")+"final z")
	for _, silent := range []int{1, 2} {
		net.Transitions()[silent].Node.Silent = true
	}
	var log bytes.Buffer
	if err := record(t, net, 50, mining.RecordOptions{XES: &log}); err != nil {
		t.Fatal(err)
	}
	want(t, replayed(t, net, log.String(), mining.ReplayOptions{}), "50 fit, 0 deviate")
}

func BenchmarkRecord(b *testing.B) {
	for _, cases := range []int{1000, 10_000} {
		net := nettest.Compile(b, fmt.Sprintf(`
colset ID = int with 1..%d;
var id : ID;
place New : ID = ID.all ()
place Open : ID
transition Begin
  New -> Begin -> Open : id
transition Finish
  Open -> Finish : id`, cases))
		b.Run(fmt.Sprint(cases), func(b *testing.B) {
			for b.Loop() {
				options := mining.RecordOptions{XES: io.Discard, CSV: io.Discard, Case: []string{"id"}}
				if err := record(b, net, 1, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
