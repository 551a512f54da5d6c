package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/yamlio"
)

const (
	nullTag = "!!null"
	// visitsPerByte is added to the budget for each byte of text, since reading visits even a plain value several
	// times.
	visitsPerByte = 20
)

// node is a value in one of the document's files. The zero node is a value that is not there.
type node struct {
	*yaml.Node
	// file is relative to the document's folder, and empty for the document itself.
	file string
}

// member is an entry of a mapping.
type member struct {
	key   string
	at    cpn.Location
	value node
}

func (n node) where() cpn.Location { return cpn.Location{File: n.file, Line: n.Line} }

func (n node) is(kind yaml.Kind) bool { return n.Node != nil && n.Kind == kind }

// text returns a scalar as it is written, and "" for anything else.
func (n node) text() string {
	if !n.is(yaml.ScalarNode) || n.Tag == nullTag {
		return ""
	}
	return n.Value
}

func (n node) isTrue() bool { return strings.EqualFold(n.text(), "true") }

func (n node) child(c *yaml.Node) node { return node{cmp.Or(c.Alias, c), n.file} }

// tree walks the files of a document. A value of the wrong kind reads as an empty one.
type tree struct {
	ctx    context.Context
	limits cpn.Limits
	// path is that of the document, and empty if it came from no file.
	path    string
	files   map[string]node
	indexes map[*yaml.Node]map[string]node
	// names holds, for each file that has been searched, its schemas by their $id, or by # and their $anchor.
	names map[string]map[string]node
	// budget bounds the work; err says why the walk stopped.
	budget      *yamlio.Budget
	err         error
	diagnostics cpn.Diagnostics
	warned      map[cpn.Diagnostic]bool
}

func newTree(ctx context.Context, r io.Reader, path string, limits cpn.Limits) (*tree, node, error) {
	t := &tree{
		ctx: ctx, limits: limits.OrDefaults(), path: path, budget: yamlio.NewBudget(limits),
		names: map[string]map[string]node{},
		files: map[string]node{}, indexes: map[*yaml.Node]map[string]node{}, warned: map[cpn.Diagnostic]bool{},
	}
	root, err := t.parse(r, "")
	return t, root, err
}

func (t *tree) parse(r io.Reader, file string) (node, error) {
	root, size, err := parse(r, t.limits)
	if err != nil {
		return node{}, err
	}
	t.budget.Allow(int64(size) * visitsPerByte)
	t.files[file] = node{root, file}
	return t.files[file], nil
}

func (t *tree) warn(at cpn.Location, code, format string, args ...any) {
	d := cpn.Diagnostic{Severity: cpn.Warning, Code: code, Message: fmt.Sprintf(format, args...), Where: at}
	if !t.warned[d] {
		t.warned[d], t.diagnostics = true, append(t.diagnostics, d)
	}
}

// visit pays for looking into a node, and reports whether the walk may go on.
func (t *tree) visit(n node) bool {
	t.spend(n, len(n.Content)+1)
	t.err = cmp.Or(t.err, t.ctx.Err())
	return t.err == nil
}

func (t *tree) spend(at node, values int) {
	if err := t.budget.Spend(values); err != nil && t.err == nil {
		t.err = fmt.Errorf("line %d: %w", at.Line, err)
	}
}

func (t *tree) items(n node) []node {
	if !n.is(yaml.SequenceNode) || !t.visit(n) {
		return nil
	}
	items := make([]node, len(n.Content))
	for i, c := range n.Content {
		items[i] = n.child(c)
	}
	return items
}

// members lists a mapping in the order written, with YAML's merge keys applied. Of a repeated key the last counts.
func (t *tree) members(n node) []member {
	all := t.appendMembers(nil, n, 0)
	index := make(map[string]int, len(all))
	members := all[:0]
	for _, m := range all {
		if at, repeated := index[m.key]; repeated {
			members[at] = m
		} else {
			index[m.key], members = len(members), append(members, m)
		}
	}
	return members
}

func (t *tree) appendMembers(members []member, n node, depth int) []member {
	if depth > t.limits.Nesting {
		t.err = cmp.Or(t.err, yamlio.TooDeep(t.limits))
	}
	if !n.is(yaml.MappingNode) || !t.visit(n) {
		return members
	}
	var own []member
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.child(n.Content[i]), n.child(n.Content[i+1])
		if key.Value != "<<" {
			own = append(own, member{key.Value, key.where(), value})
			continue
		}
		merged := append(t.items(value), value)
		for i := len(merged) - 1; i >= 0; i-- {
			members = t.appendMembers(members, merged[i], depth+1)
		}
	}
	return append(members, own...)
}

// warnOfRepeats tells of the keys that members would drop from a mapping.
func (t *tree) warnOfRepeats(n node) {
	seen := map[string]bool{}
	for i := 0; n.is(yaml.MappingNode) && i < len(n.Content); i += 2 {
		key := n.child(n.Content[i])
		if seen[key.Value] {
			t.warn(key.where(), "repeated-key", "%q is repeated; only the last one is read", key.Value)
		}
		seen[key.Value] = true
	}
}

func (t *tree) get(n node, key string) node {
	if !n.is(yaml.MappingNode) {
		return node{}
	}
	index := t.indexes[n.Node]
	if index == nil {
		index = map[string]node{}
		for _, m := range t.appendMembers(nil, n, 0) {
			index[m.key] = m.value
		}
		t.indexes[n.Node] = index
	}
	return index[key]
}

// resolve follows a chain of $refs. One that leads nowhere is a warning, and reads as a value that is not there.
func (t *tree) resolve(n node) node {
	hops := t.limits.Nesting
	target, err := t.follow(n, &hops)
	if _, limit := errors.AsType[*cpn.LimitError](err); limit {
		t.err = cmp.Or(t.err, err)
	} else if err != nil {
		ref := t.get(n, "$ref")
		t.warn(ref.where(), "broken-ref", "$ref %q is left out: %v", ref.text(), err)
	}
	return target
}

func (t *tree) follow(n node, hops *int) (_ node, err error) {
	for ref := t.get(n, "$ref"); ref.text() != "" && t.visit(n); ref = t.get(n, "$ref") {
		*hops--
		if *hops < 0 {
			return node{}, errors.New("it leads in a circle")
		}
		if n, err = t.find(ref, hops); err != nil {
			return node{}, err
		}
	}
	return n, nil
}

// find returns the value that a reference names.
func (t *tree) find(ref node, hops *int) (node, error) {
	file, pointer := splitReference(ref.text())
	var n node
	var err error
	if file != "" {
		n = t.named(ref.file, file)
	}
	if n.Node == nil {
		if n, err = t.open(file, ref.file); err != nil {
			return node{}, err
		}
	}
	if len(pointer) == 1 && !strings.Contains(ref.text(), "#/") {
		if anchored := t.named(n.file, "#"+pointer[0]); anchored.Node != nil {
			return anchored, nil
		}
	}
	for _, segment := range pointer {
		if t.get(n, segment).Node == nil {
			if n, err = t.follow(n, hops); err != nil {
				return node{}, err
			}
		}
		if i, err := strconv.Atoi(segment); err == nil && n.is(yaml.SequenceNode) && i >= 0 && i < len(n.Content) {
			n = n.child(n.Content[i])
			continue
		}
		n = t.get(n, segment)
		if n.Node == nil {
			return node{}, fmt.Errorf("there is no %q", segment)
		}
	}
	return n, nil
}

// named returns the first schema in a file that JSON Schema's $id or $anchor gives a name.
func (t *tree) named(file, name string) node {
	if t.names[file] == nil {
		t.names[file] = map[string]node{}
		t.addNames(t.files[file])
	}
	return t.names[file][name]
}

// addNames does not follow aliases, so it visits each value once.
func (t *tree) addNames(n node) {
	for i, c := range n.Content {
		if n.Kind != yaml.MappingNode || i%2 == 1 {
			t.addNames(node{c, n.file})
			continue
		}
		value := n.child(n.Content[i+1]).text()
		switch c.Value {
		case "$anchor", "$dynamicAnchor":
			t.addName("#"+value, n)
		case "$id":
			t.addName(value, n)
			t.addName(path.Base(value), n) // as a sibling refers to it
		}
	}
}

func (t *tree) addName(name string, schema node) {
	if _, taken := t.names[schema.file][name]; !taken {
		t.names[schema.file][name] = schema
	}
}

func splitReference(ref string) (file string, pointer []string) {
	decode := func(text string) string {
		if decoded, err := url.PathUnescape(text); err == nil {
			return decoded
		}
		return text
	}
	file, fragment, _ := strings.Cut(ref, "#")
	return decode(file), linkexpr.SplitPointer(decode(fragment))
}

// open returns the root of a file that another one names. It never leaves the document's folder.
func (t *tree) open(name, from string) (node, error) {
	switch {
	case name == "":
		return t.files[from], nil
	case strings.Contains(name, "://") || strings.HasPrefix(name, "//"):
		return node{}, errors.New("remote references are never fetched")
	case t.path == "":
		return node{}, errors.New("a document that is not read from a file can load no other")
	}
	file := path.Join(path.Dir(from), name)
	if path.IsAbs(name) || !filepath.IsLocal(file) {
		return node{}, errors.New("the file is outside the document's folder")
	}
	if file == filepath.Base(t.path) {
		file = ""
	}
	if root, ok := t.files[file]; ok {
		return root, nil
	}
	opened, err := os.OpenInRoot(filepath.Dir(t.path), filepath.FromSlash(file))
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return node{}, fmt.Errorf("%s: %w", file, failed.Err)
	} else if err != nil {
		return node{}, err
	}
	defer opened.Close()
	textio.Opened(t.ctx)(opened)
	root, err := t.parse(opened, file)
	if err != nil {
		return node{}, fmt.Errorf("%s: %w", file, err)
	}
	return root, nil
}
