// Package simreport reads and writes the simulation reports of CPN Tools, which list one step a line, each followed
// by its binding:
//
//	1	0	Send_Packet @ (1:Sender)
//	 - n = 1
//	 - d = "COL"
//
// Package simreplay holds a report against a net.
package simreport

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/engine"
)

const (
	titleLine       = "CPN Tools simulation report for:"
	generatedPrefix = "Report generated: "
	// Where CPN Tools writes the date, we write what makes the report reproducible.
	ourMark    = "by cpnx"
	seedPrefix = ourMark + " with seed "
)

// Header is the head of a report.
type Header struct {
	// Model names the net, as a rule by its path.
	Model string
	// Seed is that of the simulation, and nil where it is not known.
	Seed *uint64
}

// Writer writes a report step by step.
type Writer struct {
	w     io.Writer
	net   *engine.Net
	steps int64
	line  []byte
}

// NewWriter writes the header of a report on net.
func NewWriter(w io.Writer, net *engine.Net, header Header) (*Writer, error) {
	origin := ourMark
	if header.Seed != nil {
		origin = seedPrefix + strconv.FormatUint(*header.Seed, 10)
	}
	model := strings.NewReplacer("\n", " ", "\r", " ").Replace(header.Model)
	_, err := fmt.Fprintf(w, "%s\n%s\n%s%s\n\n", titleLine, model, generatedPrefix, origin)
	return &Writer{w: w, net: net}, err
}

// Step writes the next step, with its binding.
func (w *Writer) Step(b engine.Binding) error {
	w.steps++
	t := b.Transition
	page, name := t.Names()
	w.line = fmt.Appendf(w.line[:0], "%d\t%s\t%s @ (%d:%s)\n",
		w.steps, w.net.FormatTime(b.Time), name, t.Number, page)
	for i, v := range b.Values {
		if v.IsValid() {
			// A line break in a string is spelt out, or the string could pass for further steps.
			w.line = fmt.Appendf(w.line, " - %s = %s\n", t.Variables[i].Name,
				strings.ReplaceAll(v.String(), "\n", `\010`))
		}
	}
	_, err := w.w.Write(w.line)
	return err
}

// Write writes the report of a whole trace. model names the net.
func Write(w io.Writer, model string, trace *engine.Trace) error {
	writer, err := NewWriter(w, trace.Start.Net(), Header{Model: model})
	for i := 0; err == nil && i < len(trace.Steps); i++ {
		err = writer.Step(trace.Steps[i].Binding)
	}
	return err
}
