// Package yamlio parses YAML for OpenAPI documents and designs, within the limit on nesting.
package yamlio

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/cpnx/cpnx/cpn"
)

var versionDirective = regexp.MustCompile(`(%YAML[ \t]+1\.)2\b`)

// TooDeep returns the error for a document that is nested beyond the limit.
func TooDeep(limits cpn.Limits) error {
	return &cpn.LimitError{What: "levels of nesting", Limit: int64(limits.OrDefaults().Nesting), Flag: "max-nesting"}
}

// Documents returns the first documents in UTF-8 text, at most so many. Aliases are not expanded.
func Documents(text []byte, most int, limits cpn.Limits) (documents []*yaml.Node, err error) {
	tooDeep, nesting := TooDeep(limits), limits.OrDefaults().Nesting
	checkDepth := loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > nesting {
			return tooDeep
		}
		return nil
	})
	// The parser refuses any directive but that of 1.1, though it reads the scalars of 1.2.
	if start := preamble.Find(text); bytes.Contains(start, []byte("%YAML")) {
		text = slices.Concat(versionDirective.ReplaceAll(start, []byte("${1}1")), text[len(start):])
	}
	loader, err := yaml.NewLoader(bytes.NewReader(text), yaml.WithPlugin(loaderlimits.New(checkDepth)))
	for err == nil && len(documents) < most {
		document := &yaml.Node{}
		if err = loader.Load(document); err == nil {
			documents = append(documents, document)
		}
	}
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return documents, nil
	case strings.Contains(err.Error(), tooDeep.Error()): // the scanner keeps only the text of a plugin's error
		return nil, tooDeep
	}
	return nil, err
}
