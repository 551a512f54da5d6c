//go:build unix

package pnml_test

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/pnml"
)

const (
	benchDeclarations = `<declaration><structure><declarations>
 <namedsort id="C" name="C"><cyclicenumeration><feconstant id="a" name="a"/><feconstant id="b" name="b"/></cyclicenumeration></namedsort>
 <namedsort id="N" name="N"><finiteintrange start="1" end="1000"/></namedsort>
 <namedsort id="P" name="P"><productsort><usersort declaration="C"/><usersort declaration="N"/></productsort></namedsort>
 <variabledecl id="c" name="c"><usersort declaration="C"/></variabledecl>
 <variabledecl id="n" name="n"><usersort declaration="N"/></variabledecl>
</declarations></structure></declaration>`
	benchConstant = `<finiteintrangeconstant value="%[4]d"><finiteintrange start="1" end="1000"/></finiteintrangeconstant>`
	benchOne      = `<subterm><numberconstant value="1"><positive/></numberconstant></subterm>`
	benchPlace    = `<place id="p%[1]d"><name><text>Place %[1]d</text></name><graphics><position x="%[2]d" y="%[3]d"/></graphics>`
	benchStep     = `<transition id="t%[1]d"><name><text>Step %[1]d</text></name><graphics><position x="%[2]d" y="%[3]d.5"/></graphics>`

	coloredLink = benchPlace + `<type><text>P</text><structure><usersort declaration="P"/></structure></type></place>
` + benchStep + `<condition><structure><inequality><subterm><variable refvariable="n"/></subterm><subterm>` +
		benchConstant + `</subterm></inequality></structure></condition></transition>
<arc id="i%[1]d" source="p%[1]d" target="t%[1]d"><hlinscription><structure><numberof>` + benchOne + `<subterm><tuple>
 <subterm><variable refvariable="c"/></subterm><subterm><variable refvariable="n"/></subterm></tuple></subterm></numberof></structure></hlinscription></arc>
<arc id="o%[1]d" source="t%[1]d" target="p%[5]d"><hlinscription><structure><numberof>` + benchOne + `<subterm><tuple>
 <subterm><successor><subterm><variable refvariable="c"/></subterm></successor></subterm><subterm>` + benchConstant +
		`</subterm></tuple></subterm></numberof></structure></hlinscription></arc>
`
	plainLink = benchPlace + `<initialMarking><text>%[4]d</text></initialMarking></place>
` + benchStep + `</transition>
<arc id="i%[1]d" source="p%[1]d" target="t%[1]d"><inscription><text>2</text></inscription></arc>
<arc id="o%[1]d" source="t%[1]d" target="p%[5]d"><inscription><text>1</text></inscription></arc>
`
)

// chain repeats a place, a transition and two arcs until the file has the size.
func chain(declarations, link string, size int) []byte {
	text := []byte(`<pnml><net id="net">` + declarations + `<page id="page">`)
	for i := 0; len(text) < size; i++ {
		text = fmt.Appendf(text, link, i, i%100*200, i/100*200, i%1000+1, max(i-1, 0))
	}
	return append(text, `</page></net></pnml>`...)
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// cost returns the processor time that f takes and the bytes that it allocates.
func cost(b *testing.B, f func() error) (seconds, bytes float64) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := cpuTime(b)
	if err := f(); err != nil {
		b.Fatal(err)
	}
	seconds = (cpuTime(b) - start).Seconds()
	runtime.ReadMemStats(&after)
	return seconds, float64(after.TotalAlloc - before.TotalAlloc)
}

// BenchmarkConvert holds a conversion against etree's bare work: reading the input and writing it again (x-copy), and
// reading the input and writing the conversion's output (x-etree).
func BenchmarkConvert(b *testing.B) {
	writers := map[string]func(io.Writer, *cpn.Net) (cpn.Diagnostics, error){
		"cpn":  func(w io.Writer, n *cpn.Net) (cpn.Diagnostics, error) { return cpnxml.Write(ctx, w, n, cpn.Limits{}) },
		"pnml": func(w io.Writer, n *cpn.Net) (cpn.Diagnostics, error) { return pnml.Write(ctx, w, n, pnml.Options{}) },
		"pnml-sn": func(w io.Writer, n *cpn.Net) (cpn.Diagnostics, error) {
			return pnml.WriteSymmetric(ctx, w, n, pnml.Options{})
		},
		"pnml-pt": func(w io.Writer, n *cpn.Net) (cpn.Diagnostics, error) {
			return pnml.WritePT(ctx, w, n, cpn.Limits{})
		},
	}
	for _, c := range []struct{ net, declarations, link, to string }{
		{"colored", benchDeclarations, coloredLink, "pnml"}, {"colored", benchDeclarations, coloredLink, "pnml-sn"},
		{"colored", benchDeclarations, coloredLink, "cpn"},
		{"plain", "", plainLink, "pnml"}, {"plain", "", plainLink, "pnml-pt"}, {"plain", "", plainLink, "cpn"},
	} {
		for _, megabytes := range []int{3, 30} {
			b.Run(fmt.Sprintf("%s/%s/%dMB", c.net, c.to, megabytes), func(b *testing.B) {
				file := chain(c.declarations, c.link, megabytes*1e6)
				convert := func(w io.Writer) error {
					net, _, err := pnml.Read(ctx, bytes.NewReader(file), cpn.Limits{})
					if err == nil {
						_, err = writers[c.to](w, net)
					}
					return err
				}
				var ours, read, rewrite, allocated float64
				for b.Loop() {
					reading, writing := etreeCost(b, file)
					read, rewrite = read+reading, rewrite+writing
					var seconds float64
					seconds, allocated = cost(b, func() error { return convert(io.Discard) })
					ours += seconds
				}
				var output bytes.Buffer
				if err := convert(&output); err != nil {
					b.Fatal(err)
				}
				_, write := etreeCost(b, output.Bytes())
				b.ReportMetric(ours/(read+rewrite), "x-copy")
				b.ReportMetric(ours/(read+write*float64(b.N)), "x-etree")
				b.ReportMetric(allocated/float64(len(file)), "B/input-byte")
			})
		}
	}
}

func etreeCost(b *testing.B, file []byte) (read, write float64) {
	doc := etree.NewDocument()
	read, _ = cost(b, func() error { return doc.ReadFromBytes(file) })
	write, _ = cost(b, func() error {
		_, err := doc.WriteTo(io.Discard)
		return err
	})
	return read, write
}
