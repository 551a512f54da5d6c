package spec

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/yamlio"
)

// parse reads a YAML or JSON document as a tree that knows its lines. Aliases are not expanded.
func parse(r io.Reader, limits cpn.Limits) (root *yaml.Node, size int, err error) {
	limits = limits.OrDefaults()
	text, err := textio.ReadAll(textio.Decode(r), limits)
	if err != nil {
		return nil, 0, err
	}
	// YAML parsers refuse some JSON, such as surrogate pairs; but text in braces may also be YAML.
	var jsonErr error
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		root, jsonErr = parseJSON(text, limits)
		if _, tooDeep := errors.AsType[*cpn.LimitError](jsonErr); jsonErr == nil || tooDeep {
			return root, len(text), jsonErr
		}
	}
	documents, err := yamlio.Documents(text, 1, limits)
	_, tooDeep := errors.AsType[*cpn.LimitError](err)
	switch {
	case tooDeep || len(documents) > 0 && deeperThan(documents[0], limits.Nesting+1):
		return nil, 0, yamlio.TooDeep(limits)
	case err != nil && jsonErr != nil:
		return nil, 0, jsonErr
	case err != nil:
		return nil, 0, fmt.Errorf("malformed YAML: %w", err)
	case len(documents) == 0 || len(documents[0].Content) == 0:
		return nil, 0, errors.New("the file is empty")
	}
	return documents[0].Content[0], len(text), nil
}

func deeperThan(n *yaml.Node, levels int) bool {
	for _, c := range n.Content {
		if levels == 0 || deeperThan(c, levels-1) {
			return true
		}
	}
	return false
}

func parseJSON(text []byte, limits cpn.Limits) (*yaml.Node, error) {
	decoder := jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true))
	document := &yaml.Node{}
	open := []*yaml.Node{document}
	for line, counted := 1, int64(0); ; {
		token, err := decoder.ReadToken()
		line += bytes.Count(text[counted:decoder.InputOffset()], []byte("\n"))
		counted = decoder.InputOffset()
		switch {
		case err == io.EOF:
			return document.Content[0], nil
		case err != nil:
			return nil, fmt.Errorf("malformed JSON after line %d: %w", line, err)
		case len(open) == 1 && len(document.Content) == 1:
			return nil, fmt.Errorf("malformed JSON: line %d starts a second document", line)
		}
		n := &yaml.Node{Kind: yaml.ScalarNode, Line: line}
		switch token.Kind() {
		case '}', ']':
			open = open[:len(open)-1]
			continue
		case '{':
			n.Kind = yaml.MappingNode
		case '[':
			n.Kind = yaml.SequenceNode
		case 'n':
			n.Tag = nullTag
		default:
			n.Value = token.String()
		}
		parent := open[len(open)-1]
		parent.Content = append(parent.Content, n)
		if n.Kind != yaml.ScalarNode {
			open = append(open, n)
		}
		if len(open) > limits.Nesting+1 {
			return nil, yamlio.TooDeep(limits)
		}
	}
}
