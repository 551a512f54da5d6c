//go:build unix

package replay_test

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cpnx/cpnx/replay"
)

var benchmarkEntries = flag.Int("entries", 1_000_000, "the length of BenchmarkHTTP's log")

// BenchmarkHTTP holds a replay against a bare scan of the same file, in elapsed time and in CPU time.
func BenchmarkHTTP(b *testing.B) {
	for _, size := range []struct{ clients, moreOperations int }{{10_000, 0}, {100, 0}, {10_000, 2000}} {
		b.Run(fmt.Sprintf("clients=%d/operations=%d", size.clients, 6+size.moreOperations), func(b *testing.B) {
			log := &traffic{entries: *benchmarkEntries, clients: size.clients, attackEvery: 1000}
			benchmarkReplay(b, log, withOperations(readExample(b, "shop.yaml"), size.moreOperations))
		})
	}
}

// withOperations adds linked pairs of operations to a document.
func withOperations(document string, n int) string {
	var paths strings.Builder
	for i := range n / 2 {
		fmt.Fprintf(&paths, `
  /things%[1]d: {get: {responses: {"200": {links: {one: {operationId: thing%[1]d, parameters: {id: $response.body#/id}}}}}}}
  /things%[1]d/{id}: {get: {operationId: thing%[1]d}}`, i)
	}
	return strings.Replace(document, "\npaths:", "\npaths:"+paths.String(), 1)
}

func benchmarkReplay(b *testing.B, log *traffic, document string) {
	net := compile(b, drawAPI(b, document))
	file, err := os.Create(filepath.Join(b.TempDir(), "access.log"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	err = log.write(file)
	size, seekErr := file.Seek(0, io.SeekCurrent)
	if err = cmp.Or(err, seekErr); err != nil {
		b.Fatal(err)
	}
	measure := func(total *cost, run func(io.Reader) error) {
		runtime.GC()
		start, cpu := time.Now(), cpuTime()
		if err := run(io.NewSectionReader(file, 0, size)); err != nil {
			b.Fatal(err)
		}
		total.elapsed, total.cpu = total.elapsed+time.Since(start), total.cpu+cpuTime()-cpu
	}
	measure(&cost{}, scan) // the first reading of a file costs more
	var result *replay.Result
	var scanning, replaying cost
	for b.Loop() {
		measure(&scanning, scan)
		measure(&replaying, func(r io.Reader) (err error) {
			result, err = replay.HTTP(b.Context(), net, []replay.Log{{Name: "log", Reader: r}}, replay.Options{})
			return err
		})
	}
	attempts, successes := log.check(b, result)
	b.Logf("%d bytes an entry; attempts %+v; successes %+v", size/int64(log.entries), attempts, successes)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*log.entries)/replaying.elapsed.Seconds(), "entries/s")
	b.ReportMetric(float64(b.N*log.entries)/replaying.cpu.Seconds(), "entries/cpu-s")
	b.ReportMetric(float64(scanning.elapsed)/float64(replaying.elapsed), "x-scan")
	b.ReportMetric(float64(scanning.cpu)/float64(replaying.cpu), "x-scan-cpu")
}

type cost struct{ elapsed, cpu time.Duration }

// scan is jsontext at its fastest: whole values, a large buffer, and no check of names or UTF-8.
func scan(r io.Reader) error {
	decoder := jsontext.NewDecoder(bufio.NewReaderSize(r, 256<<10), jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true))
	for {
		if _, err := decoder.ReadValue(); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
