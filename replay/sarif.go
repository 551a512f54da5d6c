package replay

import (
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"strings"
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
	sarifRule struct {
		ID               Kind      `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool          `json:"executionSuccessful"`
		Notifications       []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	// sarifResult also serves as a notification, which has no rule.
	sarifResult struct {
		RuleID     Kind            `json:"ruleId,omitempty"`
		Level      string          `json:"level"`
		Message    sarifText       `json:"message"`
		Locations  []sarifLocation `json:"locations,omitempty"`
		Properties *Violation      `json:"properties,omitempty"`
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
func (r *Result) WriteSARIF(w io.Writer) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name = "cpnx"
	run.Tool.Driver.Rules = []sarifRule{
		{
			DataFlow, sarifText{
				"Broken object level authorization (CWE-639): a client asked for an id other than those it was handed.",
			},
		},
		{ControlFlow, sarifText{"A client asked for an id before it was handed any."}},
	}
	for _, v := range r.Violations {
		level := "error"
		if v.Kind == ControlFlow {
			level = "note"
		} else if v.Outcome == Refused {
			level = "warning"
		}
		run.Results = append(run.Results, sarifResult{
			v.Kind, level, sarifMessage(v.String()), sarifLine(v.Log, v.Line), &v,
		})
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
