package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// writer lays a policy out for a person to edit.
type writer struct{ strings.Builder }

// Format returns the policy as a file, with its notes as comments.
func (p *Policy) Format() []byte {
	w := &writer{}
	w.comment(0, p.Note)
	w.line(0, "%s: %d", versionKey, Version)
	if p.Identity != "" {
		w.line(0, "identity: %s", scalar(p.Identity))
	}
	if len(p.Trusted) > 0 {
		w.line(0, "trusted: %s", list(p.Trusted, inList))
	}
	if len(p.Caller) > 0 {
		w.line(0, "caller:")
		w.nameRules(0, p.Caller)
	}
	if len(p.Namings) > 0 {
		w.line(0, "names:")
	}
	for _, naming := range p.Namings {
		w.line(1, "%s:", naming.Name)
		w.nameRules(1, naming.Rules)
	}
	if len(p.Kinds) == 0 {
		w.line(0, "objects: {}")
	} else {
		w.line(0, "objects:")
	}
	for _, k := range p.Kinds {
		w.kind(k)
	}
	w.comment(0, p.Closing)
	return []byte(w.String())
}

func (w *writer) line(depth int, format string, args ...any) {
	w.WriteString(strings.Repeat("  ", depth) + fmt.Sprintf(format, args...) + "\n")
}

func (w *writer) comment(depth int, text string) {
	for line := range strings.Lines(text) {
		w.line(depth, "%s", strings.TrimSpace("# "+oneLine(line)))
	}
}

// oneLine keeps text from a log from ending a comment.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

func (w *writer) noted(depth int, text, note string) {
	if note != "" {
		text += "  # " + oneLine(note)
	}
	w.line(depth, "%s", text)
}

// width is how long a line may be, without its comment.
const width = 120

// rule writes an item of a list, on one line if it fits there. Each key comes with its value.
func (w *writer) rule(depth int, rule Rule, keys ...string) {
	w.comment(depth, rule.Note)
	if len(rule.In) == 1 {
		op := rule.In[0]
		whole := fmt.Sprintf("- {in: %s, %s}", inList(op.Name), strings.Join(keys, ", "))
		if 2*depth+len(whole) <= width {
			w.noted(depth, whole, op.Note)
			return
		}
	}
	w.operations(depth, rule.In)
	for _, key := range keys {
		w.line(depth+1, "%s", key)
	}
}

// operations gives each a line only if there are notes to stand beside them.
func (w *writer) operations(depth int, in []Operation) {
	switch {
	case len(in) == 1:
		w.noted(depth, "- in: "+scalar(in[0].Name), in[0].Note)
	case slices.ContainsFunc(in, func(op Operation) bool { return op.Note != "" }):
		w.line(depth, "- in:")
		for _, op := range in {
			w.noted(depth+1, "- "+scalar(op.Name), op.Note)
		}
	default:
		const lead = "- in: ["
		line := lead + inList(in[0].Name)
		for _, op := range in[1:] {
			name := inList(op.Name)
			if 2*depth+len(line+", "+name+"]") <= width {
				line += ", " + name
				continue
			}
			w.line(depth, "%s,", line)
			line = strings.Repeat(" ", len(lead)) + name
		}
		w.line(depth, "%s]", line)
	}
}

func (w *writer) nameRules(depth int, rules []NameRule) {
	for _, rule := range rules {
		keys := []string{"name: " + value(rule.Name)}
		if rule.Of != "" {
			keys = append(keys, "of: "+value(rule.Of))
		}
		w.rule(depth, rule.Rule, keys...)
	}
}

func (w *writer) kind(k *Kind) {
	w.comment(1, k.Note)
	w.line(1, "%s:", k.Name)
	if k.IDNames != "" {
		w.line(2, "id-names: %s", k.IDNames)
	}
	if len(k.Shown) > 0 {
		w.line(2, "shown:")
	}
	for _, s := range k.Shown {
		w.showing(s)
	}
	for _, access := range Accesses {
		started := false
		for _, use := range k.Uses {
			if use.Access != access {
				continue
			}
			if !started {
				w.line(2, "%s:", access)
				started = true
			}
			w.use(use)
		}
	}
}

func (w *writer) showing(s Showing) {
	keys := []string{"id: " + id(s.ID)}
	if s.Owner != nil {
		keys = append(keys, "owner: "+person(s.Owner))
	}
	if s.Member != nil {
		keys = append(keys, "member: "+person(s.Member))
	}
	if s.Parent != nil {
		keys = append(keys, fmt.Sprintf("parent: {%s: %s}", s.Parent.Kind, id(s.Parent.ID)))
	}
	if s.Public != nil {
		keys = append(keys, fmt.Sprintf("public-if: {%s: %s}", value(s.Public.Field), list(s.Public.Values, inList)))
	}
	w.rule(2, s.Rule, keys...)
}

func person(p *Person) string {
	if p.Name == "" {
		return "caller"
	}
	return fmt.Sprintf("{%s: %s}", p.Naming, value(p.Name))
}

func (w *writer) use(use Use) {
	var keys []string
	if len(use.ID) > 0 {
		keys = append(keys, "id: "+id(use.ID))
	}
	if use.When != "" {
		keys = append(keys, "when: "+value(use.When))
	}
	if len(keys) > 0 {
		w.rule(2, use.Rule, keys...)
		return
	}
	for _, op := range use.In {
		w.noted(2, "- "+scalar(op.Name), op.Note)
	}
}

var (
	plainScalar = regexp.MustCompile(`^[\w/$]([\w/$.*~@{}+-]|[#:][\w/]| [\w/])*$`)
	nullScalar  = regexp.MustCompile(`^(?i:null)$`)
)

func scalar(text string) string {
	if plainScalar.MatchString(text) && !nullScalar.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// inList writes a scalar that may stand between brackets or braces.
func inList(text string) string {
	if strings.ContainsAny(text, "{}") {
		return strconv.Quote(text)
	}
	return scalar(text)
}

func value(text string) string {
	if pointer, ok := strings.CutPrefix(text, responseBody+"/"); ok {
		text = "/" + pointer
	}
	return inList(text)
}

func id(parts []string) string {
	if len(parts) == 1 {
		return value(parts[0])
	}
	return list(parts, value)
}

func list(items []string, format func(string) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
