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
		return nil, fmt.Errorf("the links file has version %s, and this cpnx reads version %s", version, linksFileVersion)
	}
	list := t.get(root, "links")
	if list.Node == nil || list.is(yaml.MappingNode) || list.text() != "" {
		return nil, errors.New(`the links file has no list under "links"`)
	}
	operations := newDirectory(api)
	for _, n := range t.items(list) {
		if err := t.addFileLink(n, operations); err != nil {
			t.warn(n.where(), "broken-link", "the link is left out: %v", err)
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
	var ends [2]*Operation
	for i, key := range []string{"from", "to"} {
		name := t.get(n, key).text()
		method, path, _ := strings.Cut(name, " ")
		if ends[i] = cmp.Or(operations.byID[name], operations.request(method, path)); ends[i] == nil {
			return fmt.Errorf("%s: %q is neither an operationId nor a method and path of the document", key, name)
		}
	}
	from, to, status := ends[0], ends[1], t.get(n, "status").text()
	link, added := t.link("to "+to.String(), n.where(), to, n), false
	for _, r := range from.Responses {
		if strings.EqualFold(r.Status, status) || status == "" && from.Succeeds(r) {
			r.Links, added = append(r.Links, link), true
		}
	}
	if !added {
		// A status that the document forgot is no reason to lose the link.
		from.Responses = append(from.Responses, &Response{Status: cmp.Or(status, "2XX"), Links: []*Link{link}})
	}
	return nil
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
	To          string            `yaml:"to"`
	Parameters  map[string]string `yaml:"parameters,omitempty"`
	RequestBody map[string]string `yaml:"requestBody,omitempty"`
	Reason      string            `yaml:"reason"`
}

// FormatLinks returns the text of a links file.
func FormatLinks(links []FileLink) ([]byte, error) {
	list, err := yaml.Dump(map[string][]FileLink{"links": links}, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	const head = "# Guessed links. Delete the wrong ones, add the missing ones, and pass this file to --links.\n"
	return fmt.Appendf(nil, "%s%s: %s\n%s", head, linksFileKey, linksFileVersion, list), err
}
