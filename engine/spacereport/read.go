package spacereport

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/textio"
)

var (
	figureLine = regexp.MustCompile(`^(Nodes|Arcs|Secs):\s*(\d{1,18})$|^(Status):\s*(Full|Partial)$`)
	// itemLine is a place or transition instance, and what follows it.
	itemLine = regexp.MustCompile("^([^\\s`\"']*'[^\\s`\"]*)\\s+(\\d+)(?:\\s+(.*))?$")

	// wholeValue matches an entry that is neither cut short nor damaged.
	wholeValue = map[form]*regexp.Regexp{
		figures:   regexp.MustCompile(``),
		integers:  regexp.MustCompile(`^\d+\s+\d+$`),
		multisets: regexp.MustCompile("(?s)^(empty|\\d+`.*[^+])$"),
		markings: regexp.MustCompile(
			`^(None|All|(\d{1,18}\s*)?\[[\d,.\s]+\]|Initial Marking is (not )?a home marking)$`),
		transitions: regexp.MustCompile(`^(None|All|No infinite occurrence sequences\.|(\S*'\S* \d+\n?)+)$`),
	}
)

// Read reads a report that CPN Tools saved, or that [Report.Write] wrote. An error names the line.
func Read(r io.Reader, limits cpn.Limits) (*Report, error) {
	data, err := textio.ReadAll(textio.Decode(r), limits)
	if err != nil {
		return nil, err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the file is empty")
	}
	p := parser{report: &Report{entries: map[string][]entry{}}}
	for line := range strings.SplitSeq(text, "\n") {
		p.line++
		if err := p.take(strings.TrimSpace(line)); err != nil {
			return nil, err
		}
	}
	return p.finish()
}

type parser struct {
	report  *Report
	line    int
	section string
	heading *heading
	// headingLine is where the heading stands, while nothing has followed it.
	headingLine int
	// open is the entry whose lines are being read, since openLine.
	open     string
	values   []string
	openLine int
	quotes   int // in values
}

func (p *parser) take(line string) error {
	at := slices.IndexFunc(outline, func(h heading) bool { return h.name == line })
	isSection := slices.ContainsFunc(outline, func(h heading) bool { return h.section == line })
	switch {
	case strings.Trim(line, "-") == "":
		return nil
	case at >= 0 || isSection:
		err := p.closeHeading()
		p.section, p.heading = line, nil
		if at >= 0 {
			p.heading, p.headingLine = &outline[at], p.line
		}
		return err
	case p.section == "":
		return nil // the header
	case p.heading == nil:
		return p.unexpected(line)
	}
	p.headingLine = 0
	return p.takeEntry(line)
}

func (p *parser) takeEntry(line string) error {
	item := itemLine.FindStringSubmatch(line)
	switch form := p.heading.form; {
	case form == figures:
		figure := figureLine.FindStringSubmatch(line)
		if figure == nil {
			return p.unexpected(line)
		}
		if figure[1] != seconds {
			p.report.add(p.heading.name, figure[1]+figure[3], figure[2]+figure[4])
		}
	case form == integers && slices.Equal(strings.Fields(line), []string{"Upper", "Lower"}):
	case p.heading.name == fairness && item != nil:
		return p.takeFairness(item[1]+" "+item[2], item[3])
	case form == markings || form == transitions:
		if p.openLine == 0 {
			p.openLine = p.line
		}
		p.values = append(p.values, strings.Join(strings.Fields(line), " "))
	case item != nil:
		err := p.closeEntry()
		p.open = item[1] + " " + item[2]
		p.values = []string{item[3]}
		p.openLine = p.line
		p.quotes = strings.Count(item[3], `"`)
		return err
	case p.openLine == 0 || !p.continuedBy(line):
		return p.unexpected(line)
	default:
		p.values, p.quotes = append(p.values, line), p.quotes+strings.Count(line, `"`)
	}
	return nil
}

// continuedBy reports whether a line can belong to the open entry. Strings are printed without escapes, so they may
// hold line breaks.
func (p *parser) continuedBy(line string) bool {
	before := p.values[len(p.values)-1]
	return before == "" || p.quotes%2 == 1 || strings.HasSuffix(before, "++") || strings.HasPrefix(line, "++")
}

// takeFairness reads a line of the table that older versions of CPN Tools print: a transition and its kind.
func (p *parser) takeFairness(transition, kind string) error {
	at := slices.Index([]string{"Impartial", "Fair", "Just", "No Fairness"}, kind)
	if at < 0 {
		return p.unexpected(transition + " " + kind)
	}
	if len(p.report.entries[impartial]) == 0 {
		for _, heading := range fairnessHeadings {
			p.report.add(heading, "", none)
		}
	}
	if list := &p.report.entries[fairnessHeadings[at]][0]; list.value == none {
		list.value = transition
	} else {
		list.value += "\n" + transition
	}
	return nil
}

func (p *parser) closeEntry() error {
	if p.openLine == 0 {
		return nil
	}
	value := strings.TrimSpace(strings.Join(p.values, "\n"))
	if !wholeValue[p.heading.form].MatchString(value) {
		return fmt.Errorf("line %d: an entry under %q is cut short or damaged: %.60q",
			p.openLine, p.heading.name, strings.TrimSpace(p.open+" "+value))
	}
	p.report.add(p.heading.name, p.open, value)
	p.open = ""
	p.values = nil
	p.openLine = 0
	return nil
}

func (p *parser) closeHeading() error {
	if p.heading == nil {
		return nil
	}
	form := p.heading.form
	if p.headingLine != 0 && p.heading.name != fairness && form != integers && form != multisets {
		return fmt.Errorf("line %d: nothing follows %q; the report may be cut short", p.headingLine, p.heading.name)
	}
	return p.closeEntry()
}

func (p *parser) unexpected(line string) error {
	return fmt.Errorf("line %d: unexpected text under %q: %.60q", p.line, p.section, line)
}

func (p *parser) finish() (*Report, error) {
	if p.section == "" {
		return nil, errors.New(`not a state space report: it has no "Statistics" section`)
	}
	if err := p.closeHeading(); err != nil {
		return nil, err
	}
	if p.heading == nil || p.headingLine != 0 {
		return nil, fmt.Errorf("line %d: nothing follows %q; the report may be cut short", p.line, p.section)
	}
	for _, name := range []string{nodes, arcs, status} {
		if p.report.value(stateSpace, name) == "" {
			return nil, fmt.Errorf("the report gives no %q under %q; save it with its statistics", name, stateSpace)
		}
	}
	return p.report, nil
}
