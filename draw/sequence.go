package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/draw/internal/chart"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/picture/canvas"
)

// attackOf names the vulnerability that a diagram shows, as far as it is known, and who is not trusted.
func attackOf(diagram *ibpf.Diagram) string {
	var sentences []string
	if diagram.Vulnerability != "" {
		sentences = append(sentences, "Vulnerability: "+strings.TrimSuffix(diagram.Vulnerability, ".")+".")
	}
	if len(diagram.Untrusted) > 0 {
		sentences = append(sentences, "Untrusted: "+strings.Join(diagram.Untrusted, ", ")+".")
	}
	return phrase.OneLine(strings.Join(sentences, " "))
}

// chartOf words the steps. Each says whose messages it takes, since an attack often lies in taking the wrong one.
func chartOf(diagram *ibpf.Diagram) *chart.Chart {
	c := &chart.Chart{Title: attackOf(diagram), Participants: diagram.Participants, Untrusted: diagram.Untrusted}
	waiting := senders{}
	for i, step := range diagram.Steps {
		s := chart.Step{Participant: step.Participant, Notes: step.Remarks}
		s.Heading = fmt.Sprintf("%d. %s", i+1, phrase.OneLine(step.Step))
		if step.Session != "" {
			s.Heading += " (" + step.Session + ")"
		}
		for _, m := range step.Receives {
			s.Detail += waiting.take(m) + "\n"
		}
		for _, m := range step.Sends {
			waiting.put(m, i+1)
			s.Sends = append(s.Sends, chart.Message{To: m.To, Text: messageText(m), Red: m.Tainted})
		}
		c.Steps = append(c.Steps, s)
	}
	for _, problem := range diagram.Problems {
		c.Notes = append(c.Notes, "Violation: "+problem)
	}
	return c
}

// senders lists the steps that have put a parameter on a channel, where it still waits.
type senders map[onChannel][]int

type onChannel struct{ channel, parameter string }

func (s senders) put(m ibpf.Message, step int) {
	for _, parameter := range m.Parameters {
		key := onChannel{m.Channel, parameter}
		s[key] = append(s[key], step)
	}
}

// take says which steps a message comes from.
func (s senders) take(m ibpf.Message) string {
	var from []int
	for _, parameter := range m.Parameters {
		if key := (onChannel{m.Channel, parameter}); len(s[key]) > 0 {
			from = append(from, s[key][0])
			s[key] = s[key][1:]
		}
	}
	slices.Sort(from)
	line, joint := "takes "+phrase.OneLine(m.Channel), " from "
	for _, sender := range slices.Compact(from) {
		line, joint = fmt.Sprint(line, joint, sender), ", "
	}
	return line
}

func messageText(m ibpf.Message) string {
	const columns = 44
	lines := []string{phrase.OneLine(m.Channel) + ":"}
	if m.Tainted {
		lines[0] = phrase.OneLine(m.Channel) + " (tainted):"
	}
	for _, parameter := range m.Parameters {
		if last := &lines[len(lines)-1]; len(*last)+len(parameter) < columns {
			*last += " " + parameter
		} else {
			lines = append(lines, parameter)
		}
	}
	return canvas.Excerpt(lines, 12, 2*columns)
}
