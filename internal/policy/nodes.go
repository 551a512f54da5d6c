package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/internal/yamlio"
)

// Errorf returns the error for a mistake on a line of a policy.
func Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
}

// nodes reads the shapes that a policy is made of. It keeps the first mistake, and goes on with zero values.
type nodes struct {
	budget *yamlio.Budget
	err    error
}

func (r *nodes) fail(at *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = Errorf(at.Line, format, args...)
	}
}

// resolve follows an alias. It returns nil for a node that is missing, and after a mistake.
func (r *nodes) resolve(n *yaml.Node) *yaml.Node {
	if r.err == nil {
		r.err = r.budget.Spend(1)
	}
	switch {
	case n == nil || r.err != nil:
		return nil
	case n.Kind == yaml.AliasNode:
		return n.Alias
	}
	return n
}

type member struct{ key, value *yaml.Node }

// members returns those of a mapping, in order. what names it in messages.
func (r *nodes) members(n *yaml.Node, what string) (all []member) {
	if n = r.resolve(n); n == nil {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		r.fail(n, "%s must be a mapping", what)
		return nil
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := r.text(pair[0], "a key")
		if seen[key] {
			r.fail(pair[0], "%q is written twice in %s", key, what)
		}
		seen[key] = true
		if r.err != nil {
			return nil
		}
		all = append(all, member{r.resolve(pair[0]), pair[1]})
	}
	return all
}

// fields reads a mapping with fixed keys.
func (r *nodes) fields(n *yaml.Node, what string, required []string, optional ...string) map[string]*yaml.Node {
	known := slices.Concat(required, optional)
	found := map[string]*yaml.Node{}
	for _, m := range r.members(n, what) {
		if r.err != nil {
			break
		}
		if !slices.Contains(known, m.key.Value) {
			r.fail(m.key, "%s has no key %q; it takes %s", what, m.key.Value, strings.Join(known, ", "))
		}
		found[m.key.Value] = m.value
	}
	for _, key := range required {
		if found[key] == nil {
			r.fail(n, "%s needs the key %q", what, key)
		}
	}
	return found
}

// only returns the one member of a mapping such as {email: /user/email}.
func (r *nodes) only(n *yaml.Node, key, form string) (m member, ok bool) {
	if n = r.resolve(n); n == nil {
		return m, false
	}
	if n.Kind != yaml.MappingNode || len(n.Content) != 2 {
		r.fail(n, "%q must be %s", key, form)
	}
	if all := r.members(n, key); len(all) == 1 && r.err == nil {
		return all[0], true
	}
	return m, false
}

// items returns those of a list. Anything else is a list of one.
func (r *nodes) items(n *yaml.Node) []*yaml.Node {
	switch n = r.resolve(n); {
	case n == nil:
		return nil
	case n.Kind == yaml.SequenceNode:
		return n.Content
	}
	return []*yaml.Node{n}
}

// someItems is like items for a list that must not be empty.
func (r *nodes) someItems(n *yaml.Node, what string) []*yaml.Node {
	items := r.items(n)
	if n != nil && len(items) == 0 {
		r.fail(n, "%s is empty", what)
	}
	return items
}

func (r *nodes) text(n *yaml.Node, what string) string {
	if n = r.resolve(n); n == nil {
		return ""
	}
	if n.Kind != yaml.ScalarNode || n.Value == "" || n.ShortTag() == "!!null" {
		r.fail(n, "%s must be text", what)
	}
	return n.Value
}

var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]*$`)

// name reads what the policy itself calls a kind or a naming.
func (r *nodes) name(n *yaml.Node) string {
	text := r.text(n, "a name")
	if n != nil && !plainName.MatchString(text) {
		r.fail(n, "%q cannot be a name: use a letter, then letters, digits, - and _", text)
	}
	return text
}

// value reads a runtime expression, or a pointer into the response's body.
func (r *nodes) value(n *yaml.Node) string {
	text := r.text(n, "a value")
	if text == "" {
		return ""
	}
	if text[0] == '/' {
		text = responseBody + text
	}
	e, err := linkexpr.Parse(text)
	if err != nil {
		r.fail(n, "%v", err)
	} else if len(e.Refs) == 0 {
		r.fail(n, "%q reads nothing from the log: write a pointer into the response, such as /%[1]s, or an "+
			"expression, such as $request.path.%[1]s", text)
	}
	return text
}

// id reads a value, or the list of values that make an id together.
func (r *nodes) id(n *yaml.Node) (parts []string) {
	for _, item := range r.someItems(n, "the id") {
		parts = append(parts, r.value(item))
	}
	return parts
}
