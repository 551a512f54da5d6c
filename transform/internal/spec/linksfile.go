package spec

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/cpn"
)

const (
	linksFileKey     = "cpnx-links"
	linksFileVersion = "1"
)

var linksFileKeys = []string{"from", "status", "to", "parameters", "requestBody", "reason"}

// AddLinks adds the links of a links file to the API's responses. The name is for messages.
func (api *API) AddLinks(ctx context.Context, file []byte, name string, limits cpn.Limits) (cpn.Diagnostics, error) {
	t, root, err := newTree(ctx, bytes.NewReader(file), "", limits)
	if err != nil {
		return nil, err
	}
	root.file = name
	switch version := t.get(root, linksFileKey).text(); version {
	case linksFileVersion:
	case "":
		return nil, fmt.Errorf("not a links file: it must start with %q", linksFileKey+": "+linksFileVersion)
	default:
		return nil, fmt.Errorf("the links file has version %s, and this cpnx reads version %s", version,
			linksFileVersion)
	}
	list := t.get(root, "links")
	if list.Node == nil || list.is(yaml.MappingNode) || list.text() != "" {
		return nil, errors.New(`the links file has no list under "links"`)
	}
	operations := newDirectory(api)
	for _, n := range t.items(list) {
		if err := t.addFileLink(n, operations); err != nil {
			t.warn(n.where(), "broken-link", "a link is left out: %v", err)
		}
	}
	return t.diagnostics, t.err
}

func (t *tree) addFileLink(n node, operations directory) error {
	for _, m := range t.members(n) {
		if !slices.Contains(linksFileKeys, m.key) {
			return fmt.Errorf("%q is not one of %s", m.key, strings.Join(linksFileKeys, ", "))
		}
	}
	from, err := operations.named(t.get(n, "from").text())
	if err != nil {
		return fmt.Errorf("from: %w", err)
	}
	targets := t.items(t.get(n, "to"))
	if targets == nil {
		targets = []node{t.get(n, "to")}
	}
	for _, target := range targets {
		to, missing := operations.named(target.text())
		if missing != nil {
			err = cmp.Or(err, fmt.Errorf("to: %w", missing))
			continue
		}
		from.addLink(t.get(n, "status").text(), t.link("to "+to.String(), n.where(), to, n))
	}
	return err
}

func (d directory) named(name string) (*Operation, error) {
	method, path, _ := strings.Cut(name, " ")
	if op := cmp.Or(d.byID[name], d.request(method, path)); op != nil {
		return op, nil
	}
	return nil, fmt.Errorf("%q is neither an operationId nor a method and path of the document", name)
}

// addLink adds a link to the response with the status or, if that is empty, to all that stand for success.
func (o *Operation) addLink(status string, link *Link) {
	added := false
	for _, r := range o.Responses {
		if strings.EqualFold(r.Status, status) || status == "" && o.Succeeds(r) {
			r.Links, added = append(r.Links, link), true
		}
	}
	if !added {
		// A status that the document forgot is no reason to lose the link.
		o.Responses = append(o.Responses, &Response{Status: cmp.Or(status, "2XX"), Links: []*Link{link}})
	}
}

// Succeeds reports whether one of the operation's responses stands for success.
func (o *Operation) Succeeds(r *Response) bool {
	is2xx := func(r *Response) bool { return strings.HasPrefix(r.Status, "2") }
	return is2xx(r) || r.Status == "default" && !slices.ContainsFunc(o.Responses, is2xx)
}

// FileLink is an entry of a links file.
type FileLink struct {
	From        string            `yaml:"from"`
	Status      string            `yaml:"status"`
	Parameters  map[string]string `yaml:"parameters,omitempty"`
	RequestBody map[string]string `yaml:"requestBody,omitempty"`
	To          []string          `yaml:"to"`
	Reason      string            `yaml:"reason"`
}

// FormatLinks returns the text of a links file.
func FormatLinks(links []FileLink) ([]byte, error) {
	list, err := yaml.Dump(map[string][]FileLink{"links": links}, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	const head = "# Guessed links. Delete the wrong ones, add the missing ones, and pass this file to --links.\n"
	return fmt.Appendf(nil, "%s%s: %s\n%s", head, linksFileKey, linksFileVersion, list), err
}
