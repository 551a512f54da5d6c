package tina_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/formattest"
	"github.com/cpnx/cpnx/tina"
)

var (
	read  = formattest.Reader(tina.Read)
	write = formattest.Writer(tina.Write)
)

type counts = formattest.Counts

func TestFiles(t *testing.T) {
	read.Golden(t, "buffer.net", counts{Nodes: 7, Arcs: 6})
	read.Golden(t, "lamp.ndr", counts{Nodes: 2, Arcs: 2})
}

func TestArcs(t *testing.T) {
	for text, firings := range map[string]int{
		"pl p (5) tr t p*2 p ->":                  1,
		"pl p (5) tr t p?3 p ->":                  3,
		"pl p (5) -> t?3 t?2 t":                   3,
		"pl p t*2 -> t?-5":                        3,
		"pl p (1) tr t p q?-0 ->":                 0,
		"pl p (1) tr t p q!1 r!-1 ->":             1,
		"pl p (2K) tr t p*1K ->":                  2,
		"pl p (5) tr t p** p*2 -> p":              1,
		"pl p (1)\n# pl p (2)\ntr t\n p\n ->\n q": 1,
	} {
		read.Behaves(t, text, counts{Nodes: firings + 1, Arcs: firings})
	}
}

// Random nets are held against Tina's rule, spelt out.
func TestPrioritiesAreAPartialOrder(t *testing.T) {
	const places, transitions = 3, 4
	type marking [places]int
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		initial := marking{2, 1, 1}
		text := "pl p0 (2) pl p1 (1) pl p2 (1)\n"
		var from, to, tested, bound [transitions]int
		var above [transitions][transitions]bool
		for i := range transitions {
			from[i], to[i] = random.IntN(places), random.IntN(places)
			tested[i], bound[i] = random.IntN(places), 1+random.IntN(4)
			text += fmt.Sprintf("tr t%d p%d p%d?-%d -> p%d\n", i, from[i], tested[i], bound[i], to[i])
			for higher := range i {
				if random.IntN(2) == 0 {
					continue
				}
				text += fmt.Sprintf("pr t%d < t%d\n", i, higher)
				above[i][higher] = true
				for k := range higher {
					above[i][k] = above[i][k] || above[higher][k]
				}
			}
		}
		seen, want := map[marking]bool{initial: true}, counts{}
		for queue := []marking{initial}; len(queue) > 0; queue = queue[1:] {
			m := queue[0]
			enabled := func(i int) bool { return m[from[i]] > 0 && m[tested[i]] < bound[i] }
			want.Nodes++
			for i := range transitions {
				fires := enabled(i)
				for higher := range i {
					fires = fires && !(above[i][higher] && enabled(higher))
				}
				if !fires {
					continue
				}
				next := m
				next[from[i]]--
				next[to[i]]++
				want.Arcs++
				if !seen[next] {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
		net, _ := read.Net(t, text)
		if got := formattest.Explore(t, net); got != want {
			t.Fatalf("got %v, want %v\n%s", got, want, text)
		}
	}
}

func TestBrokenFiles(t *testing.T) {
	read.Refuses(t, map[string]string{
		"net n\ntr t p q\npl p":    `line 2: expected "->", but the declaration ends`,
		"net n\n\npl p (x)":        `line 3: expected a number of tokens, found "x)"`,
		"pl p (1,000)":             `line 1: expected ")"`,
		"pl p (9E)":                "line 1: the number 9E is too large",
		"net n\nplace p (1)":       `line 2: expected net, tr, pl, pr, nt or lb, found "place"`,
		"tr t -> p?1":              `line 1: "?" belongs on an arc from a place`,
		"tr t [3,1] p ->":          "line 1: the interval ends before it starts",
		"tr {t p ->\npl {p}":       `line 1: a "{" is not closed`,
		"tr t p ->\npl {\xff}":     "line 2: invalid UTF-8",
		"pr a > b\npr b > a":       "the priorities form a cycle",
		"tr t p -> q\nsync 2":      `line 2: "sync" belongs to a .tpn script`,
		"p 1 1 a 0 n\np 1 1 a 0 n": `line 2: another node has the name "a" too`,
		"p 1 1 a 0 n\ne a b 1 n":   `line 2: no place or transition "b"`,
		"p 1 1 a 0 n\ne a a 1 n":   "line 2: an edge cannot join two places",
		"p 1 1 a 0\nt 1 1 b 0 w n": "line 1: expected an anchor, but the line ends",
		"p 1 y a 0 n":              "line 1: expected two coordinates",
		"tr x\npr" + formattest.Repeat(1500, " a%[1]d") + " >" + formattest.Repeat(1500, " b%[1]d"): "line 2: the " +
			"priorities cannot be kept exactly",
	})
}

func TestWrite(t *testing.T) {
	const text = `net {two words}
pl {tr} (2)
pl {a \{b\} \\}
pl same
tr same_2 {tr}*2 {a \{b\} \\}?-1 -> same
tr low same -> {tr}
pr same_2 > low
`
	net, _ := read.Net(t, strings.ReplaceAll(text, "same_2", "same"))
	if got := write.Text(t, net); got != text {
		t.Errorf("got\n%swant\n%s", got, text)
	}
	net, _ = read.Net(t, "tr t p?-2 ->")
	if _, err := tina.Write(t.Context(), io.Discard, net, cpn.Limits{}); err == nil {
		t.Error("a net with a guard was written")
	}
}

func FuzzRead(f *testing.F) { read.Fuzz(f, "buffer.net", "lamp.ndr") }

func BenchmarkReadNet(b *testing.B) {
	read.Benchmark(b, func(size int) string {
		return formattest.Repeat(size, "pl p%[1]d (1)\ntr t%[1]d [0,2] p%[1]d p%[2]d?-2 -> p%[2]d\ntr u%[1]d\n") +
			"pr" + formattest.Repeat(size, " t%[1]d") + " >" + formattest.Repeat(size, " u%[1]d")
	})
}

func BenchmarkReadDrawing(b *testing.B) {
	read.Benchmark(b, func(size int) string {
		return formattest.Repeat(size, "p %[1]d 0 p%[1]d 1 n\nt %[1]d 50 t%[1]d 0 w n\n") +
			formattest.Repeat(size, "e p%[1]d t%[1]d 1 n\ne t%[1]d p%[2]d 1 n\n")
	})
}

func BenchmarkWrite(b *testing.B) {
	formattest.Growth(b, func(size int) func() {
		net, _ := read.Net(b, formattest.Repeat(size, "tr t%[1]d p%[1]d -> p%[2]d\n"))
		return func() { write.Text(b, net) }
	})
}
