package replay

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/yamlio"
)

// Baseline lists the findings that somebody has accepted. The zero value accepts none.
type Baseline struct {
	// document is kept whole, so that writing it again keeps its comments. list is its list of findings.
	document, list *yaml.Node
	accepted       map[findingKey]bool
}

// findingKey is what stays the same when a violation is repeated. In a baseline, an empty field stands for any value.
type findingKey struct {
	Operation string  `yaml:"operation"`
	Kind      Kind    `yaml:"kind"`
	Outcome   Outcome `yaml:"outcome"`
	Client    string  `yaml:"client"`
	Asked     string  `yaml:"asked"`
}

func (v Violation) findingKey() findingKey {
	// An empty id must not be written as the field that accepts all.
	return findingKey{v.Operation, v.Kind, v.Outcome, v.Client, cmp.Or(v.Asked, `""`)}
}

func (f findingKey) fingerprint() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{
		f.Operation, string(f.Kind), string(f.Outcome), f.Client, f.Asked,
	}))
	return hex.EncodeToString(sum[:16])
}

const emptyBaseline = `# Findings that cpnx does not report again.
# Remove a field other than "operation" to accept any value of it.
cpnx-baseline: 1
accepted: []
`

// ReadBaseline reads a file that [Baseline.Write] has written, or a person.
func ReadBaseline(r io.Reader, limits cpn.Limits) (*Baseline, error) {
	text, err := textio.ReadText(r, limits)
	if err != nil {
		return nil, err
	}
	documents, err := yamlio.Documents([]byte(text), 2, limits)
	if err != nil {
		return nil, err
	}
	if len(documents) != 1 || !yamlio.HasTopKey([]byte(text), "cpnx-baseline") {
		return nil, errors.New(`not a baseline, which is one YAML document with "cpnx-baseline: 1"`)
	}
	b := &Baseline{document: documents[0], accepted: map[findingKey]bool{}}
	root := b.document
	if root.Kind == yaml.DocumentNode {
		root = root.Content[0]
	}
	for key, value := range members(root) {
		switch {
		case key.Value == "cpnx-baseline" && value.Value != "1":
			return nil, fmt.Errorf("line %d: the baseline has version %q, and this cpnx reads version 1", key.Line,
				value.Value)
		case key.Value == "accepted" && b.list == nil && (value.Kind == yaml.SequenceNode || value.Tag == "!!null"):
			b.list = value
		case key.Value != "cpnx-baseline":
			return nil, fmt.Errorf(`line %d: a baseline has only its version and one list, "accepted"`, key.Line)
		}
	}
	if b.list == nil {
		return nil, errors.New(`the baseline has no list "accepted"`)
	}
	for _, item := range b.list.Content {
		f, err := readFinding(item)
		if err != nil {
			return nil, err
		}
		b.accepted[f] = true
	}
	return b, nil
}

// readFinding is strict, since a field that went unread would accept more than was meant.
func readFinding(item *yaml.Node) (f findingKey, _ error) {
	fields := map[string]*string{
		"operation": &f.Operation, "kind": (*string)(&f.Kind), "outcome": (*string)(&f.Outcome), "client": &f.Client,
		"asked": &f.Asked, "reason": new(string),
	}
	for key, value := range members(item) {
		switch field := fields[key.Value]; {
		case field == nil:
			return f, fmt.Errorf("line %d: unknown field %q: use operation, kind, outcome, client, asked or reason",
				key.Line, key.Value)
		case value.Kind != yaml.ScalarNode || value.Value == "" || *field != "":
			return f, fmt.Errorf("line %d: %q takes one text", key.Line, key.Value)
		default:
			*field = value.Value
		}
	}
	switch {
	case f.Operation == "":
		return f, fmt.Errorf(`line %d: an accepted finding needs an "operation", such as GET /orders/{id}`, item.Line)
	case !slices.Contains([]Kind{"", DataFlow, ControlFlow}, f.Kind):
		return f, fmt.Errorf("line %d: unknown kind %q: use data-flow or control-flow", item.Line, f.Kind)
	case !slices.Contains([]Outcome{"", Succeeded, Refused, Unknown}, f.Outcome):
		return f, fmt.Errorf("line %d: unknown outcome %q: use succeeded, refused or unknown", item.Line, f.Outcome)
	}
	return f, nil
}

// Accepts reports whether the baseline, which may be nil, lists the violation.
func (b *Baseline) Accepts(v Violation) bool {
	if b == nil {
		return false
	}
	f := v.findingKey()
	for _, kind := range []Kind{f.Kind, ""} {
		for _, outcome := range []Outcome{f.Outcome, ""} {
			for _, client := range []string{f.Client, ""} {
				for _, asked := range []string{f.Asked, ""} {
					if b.accepted[findingKey{f.Operation, kind, outcome, client, asked}] {
						return true
					}
				}
			}
		}
	}
	return false
}

// Add accepts the violations that are not accepted yet.
func (b *Baseline) Add(violations ...Violation) error {
	if b.document == nil {
		empty, err := ReadBaseline(bytes.NewBufferString(emptyBaseline), cpn.Limits{})
		if err != nil {
			return err
		}
		*b = *empty
	}
	for _, v := range violations {
		if b.Accepts(v) {
			continue
		}
		item := &yaml.Node{}
		if err := item.Encode(v.findingKey()); err != nil {
			return err
		}
		b.list.Kind, b.list.Tag = yaml.SequenceNode, "!!seq"
		b.list.Style = 0
		b.list.Content = append(b.list.Content, item)
		b.accepted[v.findingKey()] = true
	}
	return nil
}

// Write writes the baseline as YAML, with the comments that it was read with.
func (b *Baseline) Write(w io.Writer) error {
	if err := b.Add(); err != nil {
		return err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode(b.document), encoder.Close())
}
