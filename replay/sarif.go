package replay

import (
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"net/url"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/yamlio"
)

// The parts of SARIF 2.1.0 that a replay fills in.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool          `json:"executionSuccessful"`
		Notifications       []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	// sarifResult also serves as a notification, which has no rule.
	sarifResult struct {
		RuleID       Kind              `json:"ruleId,omitempty"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations,omitempty"`
		Related      []sarifLocation   `json:"relatedLocations,omitempty"`
		Fingerprints map[string]string `json:"partialFingerprints,omitempty"`
		Properties   *Violation        `json:"properties,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// WriteSARIF writes the result as SARIF 2.1.0. An attack that was not refused is an error, one that was is a
// warning, and a control-flow violation is a note.
// Each stands at its line in the log.
func (r *Result) WriteSARIF(w io.Writer) error { return r.WriteSARIFFor(w, "", nil) }

// WriteSARIFFor is [Result.WriteSARIF] for code scanning, which shows only findings in a repository's files. Each
// stands at its operation in the OpenAPI document that has this path and text, or else on that file's first line.
func (r *Result) WriteSARIFFor(w io.Writer, path string, document []byte) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name = "cpnx"
	run.Tool.Driver.Rules = sarifRules
	lines := operationLines(document)
	for _, v := range r.Violations {
		level := "error"
		if v.Kind == ControlFlow {
			level = "note"
		} else if v.Outcome == Refused {
			level = "warning"
		}
		fingerprint := v.findingKey().fingerprint()
		result := sarifResult{
			RuleID: v.Kind, Level: level, Message: sarifMessage(v.String()), Locations: sarifLine(v.Log, v.Line),
			// GitHub tells alerts apart by the second alone.
			Fingerprints: map[string]string{"cpnxFinding/v1": fingerprint, "primaryLocationLineHash": fingerprint},
			Properties:   &v,
		}
		if path != "" {
			_, template, _ := strings.Cut(v.Operation, " ")
			result.Related = result.Locations
			result.Locations = sarifLine(path, cmp.Or(lines[v.Operation], lines[template], 1))
		}
		run.Results = append(run.Results, result)
	}
	var notes []sarifResult
	if r.Undecided != "" {
		notes = append(notes, sarifResult{Level: "error", Message: sarifMessage(r.Undecided)})
	}
	for _, warning := range r.Warnings {
		notes = append(notes, sarifResult{Level: "warning", Message: sarifMessage(warning)})
	}
	for _, bad := range r.BadLines {
		notes = append(notes, sarifResult{
			Level: "warning", Message: sarifMessage(bad.Reason), Locations: sarifLine(bad.Log, bad.Line),
		})
	}
	run.Invocations = []sarifInvocation{{r.Undecided == "", notes}}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// operationLines returns the lines of a document's paths, and of the operations that stand under them.
func operationLines(document []byte) map[string]int {
	lines := map[string]int{}
	documents, _ := yamlio.Documents(document, 1, cpn.Limits{})
	for _, root := range documents {
		if root.Kind == yaml.DocumentNode {
			root = root.Content[0]
		}
		for key, paths := range members(root) {
			if key.Value != "paths" {
				continue
			}
			for path, item := range members(paths) {
				lines[path.Value] = path.Line
				for method := range members(item) {
					lines[strings.ToUpper(method.Value)+" "+path.Value] = method.Line
				}
			}
		}
	}
	return lines
}

// members yields the keys and values of a mapping, and nothing of another node.
func members(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			if !yield(node.Content[i], cmp.Or(node.Content[i+1].Alias, node.Content[i+1])) {
				return
			}
		}
	}
}

// sarifEscaper keeps text from being read as a link or a placeholder.
var sarifEscaper = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(text string) sarifText { return sarifText{sarifEscaper.Replace(text)} }

func sarifLine(path string, line int) []sarifLocation {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	var l sarifLocation
	l.Physical.Artifact.URI, l.Physical.Region.StartLine = uri.String(), line
	return []sarifLocation{l}
}
