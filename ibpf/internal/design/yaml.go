package design

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/yamlio"
)

// loadYAML returns the root of the only document, which is safe to walk through its aliases.
func loadYAML(r io.Reader, limits cpn.Limits) (*yaml.Node, error) {
	text, err := textio.ReadAll(textio.Decode(r), limits)
	if err != nil {
		return nil, err
	}
	documents, err := yamlio.Documents(text, 2, limits)
	switch {
	case err != nil:
		return nil, loadError(err)
	case len(documents) == 0:
		return nil, errors.New("the design is empty")
	case len(documents) == 2 && !isNull(documents[1].Content[0]):
		return nil, Mistakes{{documents[1].Line, "a second YAML document starts here, but a file holds one design"}}
	}
	limits = limits.OrDefaults()
	root := documents[0].Content[0]
	e := expansion{budget: yamlio.NewBudget(limits), limits: limits, open: map[*yaml.Node]bool{}}
	return root, e.walk(root, 1, false)
}

func loadError(err error) error {
	if failed, ok := errors.AsType[*yaml.LoadError](err); ok && failed.Mark.Line > 0 {
		cause := strings.Replace(failed.Message, "cannot start any token",
			"cannot start a value, such as a tab, ` or @", 1)
		return Mistakes{{failed.Mark.Line, "not valid YAML: " + cause}}
	}
	return err
}

// expansion bounds the size and depth of a document with its aliases written out.
type expansion struct {
	budget *yamlio.Budget
	limits cpn.Limits
	open   map[*yaml.Node]bool
}

func (e *expansion) walk(n *yaml.Node, depth int, aliased bool) error {
	if aliased {
		if err := e.budget.Spend(1); err != nil {
			return err
		}
	}
	if n.Kind == yaml.AliasNode {
		if e.open[n] {
			return Mistakes{{n.Line, "the alias *" + n.Value + " is part of what it stands for"}}
		}
		e.open[n] = true
		defer delete(e.open, n)
		return e.walk(n.Alias, depth, true)
	}
	if n.Kind != yaml.ScalarNode && depth > e.limits.Nesting {
		return yamlio.TooDeep(e.limits)
	}
	for _, child := range n.Content {
		if err := e.walk(child, depth+1, aliased); err != nil {
			return err
		}
	}
	return nil
}

func resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool {
	return n == nil || n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null"
}

// decoder turns YAML nodes into values. It notes each mistake and carries on. A nil node is a key left out.
type decoder struct {
	Mistakes
}

type entry struct {
	key, value *yaml.Node
}

// entries lists a mapping in order, with merge keys (<<) written out.
func (d *decoder) entries(n *yaml.Node, what string) []entry {
	n = resolve(n)
	if isNull(n) {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		d.Add(n.Line, "%s must be a mapping (key: value)", what)
		return nil
	}
	var own, merged []entry
	seen := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		switch key := resolve(pair[0]); {
		case key.ShortTag() == "!!merge":
			for _, source := range items(pair[1]) {
				merged = append(merged, d.entries(source, "the value of <<")...)
			}
		case seen[key.Value] > 0:
			d.Add(key.Line, "%q is already given on line %d", key.Value, seen[key.Value])
		default:
			seen[key.Value] = key.Line
			own = append(own, entry{key, resolve(pair[1])})
		}
	}
	for _, e := range merged {
		if seen[e.key.Value] == 0 {
			seen[e.key.Value] = e.key.Line
			own = append(own, e)
		}
	}
	return own
}

// fields reads a mapping with fixed keys. A key that ends in "!" is required.
func (d *decoder) fields(n *yaml.Node, what string, keys ...string) map[string]*yaml.Node {
	known := make([]string, len(keys))
	for i, key := range keys {
		known[i] = strings.TrimSuffix(key, "!")
	}
	before := len(d.Mistakes)
	values := map[string]*yaml.Node{}
	for _, e := range d.entries(n, what) {
		if slices.Contains(known, e.key.Value) {
			values[e.key.Value] = e.value
		} else {
			d.Add(e.key.Line, "unknown key %q in %s; the keys are %s", e.key.Value, what, strings.Join(known, ", "))
		}
	}
	if len(d.Mistakes) > before { // a missing key is most likely the misspelt one
		return values
	}
	for i, key := range known {
		if v := values[key]; key != keys[i] && (isNull(v) || v.Kind != yaml.ScalarNode && len(v.Content) == 0) {
			d.Add(n.Line, "%s needs %q", what, key)
		}
	}
	return values
}

// items lists a sequence. Anything else counts as a sequence of one.
func items(n *yaml.Node) []*yaml.Node {
	n = resolve(n)
	if isNull(n) {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	list := make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		list[i] = resolve(item)
	}
	return list
}

func (d *decoder) text(n *yaml.Node) string {
	if isNull(n) {
		return ""
	}
	if n.Kind != yaml.ScalarNode {
		d.Add(n.Line, "expected text, not a list or a mapping")
	}
	return strings.TrimSpace(n.Value)
}

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

func (d *decoder) word(text string, line int) Name {
	if !identifier.MatchString(text) {
		d.Add(line, "%q cannot be a name in CPN ML: use an ASCII letter, then letters, digits and underscores", text)
	}
	return Name{text, line}
}

func (d *decoder) name(n *yaml.Node) Name {
	if n == nil {
		return Name{}
	}
	if n.Kind != yaml.ScalarNode {
		d.Add(n.Line, "expected a name, not a list or a mapping")
		return Name{Line: n.Line}
	}
	return d.word(n.Value, n.Line)
}

func (d *decoder) names(n *yaml.Node) Names {
	var list Names
	seen := map[string]bool{}
	for _, item := range items(n) {
		name := d.name(item)
		if seen[name.Text] {
			d.Add(name.Line, "%q is listed twice", name)
		}
		seen[name.Text] = true
		list = append(list, name)
	}
	return list
}

// phrase reads "name" or "name keyword other".
func (d *decoder) phrase(n *yaml.Node, keyword string) (name, other Name) {
	if words := strings.Fields(n.Value); len(words) == 3 && words[1] == keyword {
		return d.word(words[0], n.Line), d.word(words[2], n.Line)
	}
	return d.name(n), Name{}
}

func (d *decoder) boolean(n *yaml.Node) (value bool) {
	if n != nil && n.Decode(&value) != nil {
		d.Add(n.Line, "expected true or false")
	}
	return value
}

// MaxSessions bounds the sessions of one participant. Far fewer already give more states than any search can hold.
const MaxSessions = 100

func (d *decoder) sessionCount(n *yaml.Node) int {
	count, err := strconv.Atoi(n.Value)
	if err != nil || count < 1 || count > MaxSessions {
		d.Add(n.Line, "expected a number of sessions from 1 to %d", MaxSessions)
		return 1
	}
	return count
}
