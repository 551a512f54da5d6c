package simreport

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/textio"
)

// Report is a simulation report that was read.
type Report struct {
	Header
	Entries []Entry
}

// Entry is one step of a report.
type Entry struct {
	// Step is the number that the report gives the step, and Line its line in the file.
	Step, Line int
	Time       engine.Time
	// Transition and Page are names as [cpn.MLName] or [engine.Transition.Names] gives them. They may be empty.
	Transition, Page string
	Instance         int
	// Binding is empty if the report was saved without bindings.
	Binding []Assignment
}

// Assignment is the value of a variable, as printed.
type Assignment struct {
	Variable, Value string
}

// Is reports whether a file that begins with head is a simulation report. 128 bytes are enough.
func Is(head []byte) bool {
	text, _ := io.ReadAll(textio.Decode(bytes.NewReader(head))) // head may end in the middle of a character
	return bytes.HasPrefix(bytes.TrimSpace(text), []byte(titleLine))
}

var (
	stepLine       = regexp.MustCompile(`^\s*(\d+)\s+(\S+)\s+(?:(\S+)\s+)?@ \((\d+):(.*)\)\s*$`)
	assignmentLine = regexp.MustCompile(`^\s*- (\S+) = (.*)$`)
)

// Read reads a report. Its errors name the line.
func Read(r io.Reader, limits cpn.Limits) (*Report, error) {
	data, err := textio.ReadAll(textio.Decode(r), limits)
	if err != nil {
		return nil, err
	}
	if !Is(data[:min(len(data), 1024)]) {
		return nil, fmt.Errorf("not a simulation report: it does not begin with %q", titleLine)
	}
	var p parser
	for line := range strings.Lines(string(data)) {
		p.line++
		if err := p.take(strings.TrimRight(line, "\r\n")); err != nil {
			return nil, fmt.Errorf("line %d: %w", p.line, err)
		}
	}
	if p.headerLines < headerLength {
		return nil, fmt.Errorf("the report ends within its header, on line %d; lines must end in LF or CRLF", p.line)
	}
	p.endValue()
	return &p.Report, nil
}

const headerLength = 3

type parser struct {
	Report
	line, headerLines int
	// value holds the lines of the last value. CPN Tools escapes nothing, so a string may run over several.
	value    []string
	inString bool
}

func (p *parser) take(line string) error {
	if p.headerLines < headerLength {
		return p.takeHeader(line)
	}
	if parts := assignmentLine.FindStringSubmatch(line); parts != nil && len(p.Entries) > 0 {
		p.endValue()
		entry := &p.Entries[len(p.Entries)-1]
		entry.Binding = append(entry.Binding, Assignment{Variable: parts[1]})
		p.addToValue(parts[2])
		return nil
	}
	switch parts := stepLine.FindStringSubmatch(line); {
	case parts != nil:
		p.endValue()
		return p.takeStep(parts)
	case p.inString:
		p.addToValue(line)
	case strings.TrimSpace(line) != "":
		return errors.New(`expected a step, as in "1 0 Send @ (1:Page)", or a binding, as in " - n = 1"`)
	}
	return nil
}

func (p *parser) takeHeader(line string) error {
	line = strings.TrimSpace(line)
	origin, isLast := strings.CutPrefix(line, strings.TrimSpace(generatedPrefix))
	switch {
	case isLast:
		p.headerLines = headerLength
		if digits, ok := strings.CutPrefix(strings.TrimSpace(origin), seedPrefix); ok {
			if seed, err := strconv.ParseUint(digits, 10, 64); err == nil {
				p.Seed = &seed
			}
		}
	case line == "":
	case p.headerLines == headerLength-1:
		return fmt.Errorf("expected %q, and found %+.40q", generatedPrefix, line)
	default:
		p.headerLines++
		if p.headerLines == 2 {
			p.Model = line
		}
	}
	return nil
}

func (p *parser) takeStep(parts []string) error {
	step, stepErr := strconv.Atoi(parts[1])
	instance, instanceErr := strconv.Atoi(parts[4])
	if stepErr != nil || instanceErr != nil {
		return errors.New("the number of the step or of the page instance is too large")
	}
	time, err := strconv.ParseFloat(strings.ReplaceAll(parts[2], "~", "-"), 64)
	if err != nil || time-time != 0 {
		return fmt.Errorf("%q is not a model time", parts[2])
	}
	p.Entries = append(p.Entries, Entry{
		Step: step, Line: p.line, Time: time, Transition: parts[3], Instance: instance, Page: parts[5],
	})
	return nil
}

func (p *parser) addToValue(line string) {
	p.value = append(p.value, line)
	p.inString = p.inString != (strings.Count(line, `"`)%2 == 1)
}

func (p *parser) endValue() {
	if len(p.value) > 0 {
		binding := p.Entries[len(p.Entries)-1].Binding
		binding[len(binding)-1].Value = strings.TrimSpace(strings.Join(p.value, "\n"))
	}
	p.value, p.inString = p.value[:0], false
}
