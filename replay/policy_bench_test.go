//go:build unix

package replay_test

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx/replay"
)

// BenchmarkPolicy holds learning, and a replay with what was learned, against a bare scan of the same file in CPU
// time. The users and objects are the same at both lengths, and so should the memory be.
func BenchmarkPolicy(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(sites)) {
		for _, entries := range []int{*benchmarkEntries / 10, *benchmarkEntries} {
			b.Run(fmt.Sprintf("%s/entries=%d", name, entries), func(b *testing.B) {
				benchmarkPolicy(b, newSite(name, 1, 1000), entries)
			})
		}
	}
}

func benchmarkPolicy(b *testing.B, s *site, entries int) {
	s.padding = `,"timestamp":"2026-01-05T09:01:39Z","responseHeaders":{` +
		strings.Repeat(`"X-Some-Header":"with a value of a usual length",`, 14) + `"Server":"test"}`
	file, err := os.Create(filepath.Join(b.TempDir(), "access.log"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	out := bufio.NewWriter(file)
	s.write(out, entries, 1)
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	size, _ := file.Seek(0, io.SeekCurrent)
	timed := func(total *time.Duration, run func(io.Reader) error) {
		runtime.GC()
		start := cpuTime()
		if err := run(io.NewSectionReader(file, 0, size)); err != nil {
			b.Fatal(err)
		}
		*total += cpuTime() - start
	}
	api := drawAPI(b, s.document())
	var proposal *replay.Proposal
	var result *replay.Result
	var options replay.Options
	learn := func(r io.Reader) (err error) {
		learning := replay.LearnOptions{Log: options}
		learning.Log.Identity = s.identity
		proposal, err = replay.Learn(b.Context(), api, []replay.Log{{Name: "log", Reader: r}}, learning)
		return err
	}
	play := func(r io.Reader) (err error) {
		net := compile(b, policyNet(b, s.document(), proposal.Policy))
		result, err = replay.HTTP(b.Context(), net, []replay.Log{{Name: "log", Reader: r}}, options)
		return err
	}
	var scanning, learning, replaying, unused time.Duration
	timed(&unused, scan) // the first reading of a file costs more
	for b.Loop() {
		timed(&scanning, scan)
		timed(&learning, learn)
		timed(&replaying, play)
	}
	found, wrong := s.alarms(result)
	b.Logf("%d bytes an entry; %d of %d attacks, %d false alarms", size/int64(s.entries), found,
		len(s.attacks), len(wrong))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*s.entries)/replaying.Seconds(), "entries/cpu-s")
	b.ReportMetric(float64(scanning)/float64(replaying), "x-scan-cpu")
	b.ReportMetric(float64(learning)/float64(replaying), "learn/replay")

	result = nil
	options.OnViolation = func(replay.Violation) error { return nil }
	for unit, run := range map[string]func(io.Reader) error{"learn-MB": learn, "replay-MB": play} {
		before, atEnd := liveBytes(), 0.0
		options.Progress = func(done int) {
			if atEnd == 0 && done > entries-5000 {
				atEnd = liveBytes()
			}
		}
		timed(&unused, run)
		b.ReportMetric((atEnd-before)/1e6, unit)
	}
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
