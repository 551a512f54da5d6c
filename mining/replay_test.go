package mining_test

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/mining"
)

// logOf has a trace for each word, whose letters are its activities.
func logOf(words ...string) string {
	var b strings.Builder
	b.WriteString(`<log><global scope="event"><string key="concept:name" value="unknown"/></global>` + "\n")
	for i, word := range words {
		fmt.Fprintf(&b, `<trace><string key="concept:name" value="c%d"/>`, i+1)
		for _, letter := range word {
			fmt.Fprintf(&b, `<event><string key="by" value="ann"><string key="concept:name" value="nested"/></string>`+
				`<string key="concept:name" value="%c"/>`+
				`<date key="time:timestamp" value="2025-01-01T00:00:00Z"/></event>`, letter)
		}
		b.WriteString("</trace>\n")
	}
	return b.String() + "</log>\n"
}

// twins has two transitions a, of which only the later events tell, and a silent way round and back.
func twins(t testing.TB) *engine.Net {
	net := nettest.Compile(t, `
place Start = 1
place Left
place Right
place End
transition a
  Start -> a -> Left
transition a2
  Start -> a2 -> Right
transition b
  Left -> b -> End
transition c
  Right -> c -> Right
transition skip
  silent
  Right -> skip -> End
transition d
  End -> d -> Start
final End`)
	net.Transitions()[1].Node.Name = "a"
	return net
}

func replayed(t *testing.T, net *engine.Net, log string, options mining.ReplayOptions) string {
	t.Helper()
	result, err := mining.Replay(t.Context(), net, strings.NewReader(log), options)
	if err != nil {
		return err.Error()
	}
	lines := []string{
		fmt.Sprintf("%d fit, %d deviate, %d undecided", result.Fitting, result.Deviating, result.Undecided),
	}
	for _, v := range result.Unfit {
		lines = append(lines, fmt.Sprint(v.Activities, v.Examples, " at ", v.Event, v.Possible, v.CanEnd))
	}
	return strings.Join(append(lines, result.Warnings...), "\n")
}

func want(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in\n%s", part, got)
		}
	}
}

func TestReplayIsExactWithSilentAndDuplicateTransitions(t *testing.T) {
	got := replayed(t, twins(t), logOf("ab", "acc", "a", "", "acb", "ad", "acb", "axb", "adab"), mining.ReplayOptions{})
	const all = `4 fit, 5 deviate, 0 undecided
[a c b] [{5 c5 6} {7 c7 8}] at 3 [c d] true
[] [{4 c4 5}] at 1 [a] false
[a d] [{6 c6 7}] at 3 [a] false
[a x b] [{8 c8 9}] at 2 [b c d] true`
	if got != all {
		t.Errorf("got\n%s\nwant\n%s", got, all)
	}
}

func TestEndlessSilentStepsAreNeverCalledADeviation(t *testing.T) {
	net := nettest.Compile(t, `
place P = 1
place Heap
place End
place Never
transition grow
  silent
  P -> grow -> P
  grow -> Heap
transition a
  P -> a -> End
transition b
  Heap -> b
transition c
  Never -> c
final End`)
	got := replayed(t, net, logOf("abb", "ac", "c", "ax"), mining.ReplayOptions{MaxStates: 500})
	want(t, got, "1 fit, 2 deviate, 1 undecided")
}

func TestReplayOnOtherKindsOfNet(t *testing.T) {
	const coloured = `
colset C = with x | y;
var v : C;
place In : C = C.all ()
place Out : C
transition a
  In -> a -> Out : v
`
	want(t, replayed(t, nettest.Compile(t, coloured+"final Out = 2"), logOf("aa", "a", "aaa"), mining.ReplayOptions{}),
		"1 fit, 2 deviate")
	want(t, replayed(t, nettest.Compile(t, coloured), logOf("aa"), mining.ReplayOptions{}), "needs a final marking")
	timed := nettest.Compile(t, `
colset T = unit timed;
place In : T = ()
place Out : T
transition a
  delay @+discrete (1, 5)
  In -> a -> Out : ()`)
	want(t, replayed(t, timed, logOf("a"), mining.ReplayOptions{}), "1 fit", "time", "no outgoing arc: Top'Out 1")
}

func TestActivityFromSeveralKeys(t *testing.T) {
	options := mining.ReplayOptions{Activity: []string{"concept:name", "by"}}
	want(t, replayed(t, twins(t), logOf("a"), options), `no activity of the log, such as "a+ann"`)
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	io.WriteString(w, text)
	w.Close()
	return b.String()
}

func TestEncodings(t *testing.T) {
	declared := func(name string) string { return `<?xml version="1.0" encoding="` + name + `"?>` + logOf("aé") }
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declared("UTF-16"))
	for _, log := range []string{
		gzipped(declared("utf8")), wide, "\uFEFF" + logOf("aé"), strings.Replace(declared("latin1"), "é", "\xe9", 1),
	} {
		want(t, replayed(t, twins(t), log, mining.ReplayOptions{}), "[a é]")
		if !mining.IsXES([]byte(log[:len(log)-9])) {
			t.Errorf("%q is not recognised", log)
		}
	}
}

func TestBrokenLogGetsItsLineAndCause(t *testing.T) {
	good := logOf("ab", "ab")
	zipped := gzipped(good)
	for log, message := range map[string]string{
		"":                                       "line 1: not an XES log",
		"\n<pnml/>":                              "line 2: not an XES log: the root element is <pnml>",
		good[:len(good)-20]:                      "line 3: not well-formed XML: unexpected EOF",
		good + good:                              "line 5: <log> follows the end of the log",
		zipped[:len(zipped)-4]:                   "the compressed file ends too early",
		zipped[:len(zipped)-8] + "12345678":      "invalid checksum",
		"<log>\n<Trace/></log>":                  "line 2: XES has no <Trace> in <log>",
		"<log>\n<event/></log>":                  "line 2: the <event> is in no <trace>",
		"<log><trace>\n<event/></trace></log>":   `line 2: the event has no value for "concept:name"`,
		"<log><trace>\n<event></trace></log>":    "line 2: not well-formed XML: element <event> closed",
		"<log>" + strings.Repeat("<list>", 2000): "--max-nesting",
		strings.Replace(good, `key="by"`, `key="concept:name"`, 1): "line 2: the event has two values",
		`<?xml version="1.0" encoding="klingon"?><log/>`:           "unknown encoding",
	} {
		want(t, replayed(t, twins(t), log, mining.ReplayOptions{}), message)
	}
}

func FuzzReplay(f *testing.F) {
	f.Add(logOf("ab", "acb", ""))
	net := twins(f)
	f.Fuzz(func(t *testing.T, log string) {
		r, err := mining.Replay(t.Context(), net, strings.NewReader(log), mining.ReplayOptions{})
		if err == nil && r.Fitting+r.Deviating != r.Traces {
			t.Errorf("the traces do not add up: %+v", r)
		}
	})
}

// BenchmarkReplay reports the speed as a share of that of a bare scan of the same XML. One trace in five deviates.
func BenchmarkReplay(b *testing.B) {
	for _, traces := range []int{1000, 10_000} {
		random := rand.New(rand.NewPCG(1, 1))
		words := make([]string, traces)
		for i := range words {
			for range 1 + random.IntN(4) {
				words[i] += "a" + strings.Repeat("c", random.IntN(5)) + "d"
			}
			words[i] += []string{"a", "ab", "ac", "acc", "acb"}[random.IntN(5)]
		}
		log, net := logOf(words...), twins(b)
		b.Run(fmt.Sprint(traces), func(b *testing.B) {
			var scanning, replaying time.Duration
			for b.Loop() {
				start := time.Now()
				decoder := xml.NewDecoder(strings.NewReader(log))
				for token, _ := decoder.Token(); token != nil; {
					token, _ = decoder.Token()
				}
				scanning += time.Since(start)
				start = time.Now()
				if _, err := mining.Replay(b.Context(), net, strings.NewReader(log),
					mining.ReplayOptions{}); err != nil {
					b.Fatal(err)
				}
				replaying += time.Since(start)
			}
			b.ReportMetric(scanning.Seconds()/replaying.Seconds(), "of-scan-speed")
			b.ReportMetric(float64(replaying.Nanoseconds())/float64(b.N*traces), "ns/trace")
		})
	}
}
