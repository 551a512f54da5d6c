package policy

import (
	"fmt"
	"regexp"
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

func (w *writer) operation(depth int, lead string, op Operation) {
	note := ""
	if op.Note != "" {
		note = "  # " + oneLine(op.Note)
	}
	w.line(depth, "%s%s%s", lead, scalar(op.Name), note)
}

// rule starts an item of a list, whose further keys go one level deeper.
func (w *writer) rule(depth int, rule Rule) {
	w.comment(depth, rule.Note)
	if len(rule.In) == 1 {
		w.operation(depth, "- in: ", rule.In[0])
		return
	}
	w.line(depth, "- in:")
	for _, op := range rule.In {
		w.operation(depth+1, "- ", op)
	}
}

func (w *writer) nameRules(depth int, rules []NameRule) {
	for _, rule := range rules {
		w.rule(depth, rule.Rule)
		w.line(depth+1, "name: %s", value(rule.Name))
		if rule.Of != "" {
			w.line(depth+1, "of: %s", value(rule.Of))
		}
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
	w.rule(2, s.Rule)
	w.line(3, "id: %s", id(s.ID))
	w.person("owner", s.Owner)
	w.person("member", s.Member)
	if s.Parent != nil {
		w.line(3, "parent: {%s: %s}", s.Parent.Kind, id(s.Parent.ID))
	}
	if s.Public != nil {
		w.line(3, "public-if: {%s: %s}", value(s.Public.Field), list(s.Public.Values, inList))
	}
}

func (w *writer) person(key string, p *Person) {
	switch {
	case p == nil:
	case p.Name == "":
		w.line(3, "%s: caller", key)
	default:
		w.line(3, "%s: {%s: %s}", key, p.Naming, value(p.Name))
	}
}

func (w *writer) use(use Use) {
	if len(use.ID) == 0 && use.When == "" {
		for _, op := range use.In {
			w.operation(2, "- ", op)
		}
		return
	}
	w.rule(2, use.Rule)
	if len(use.ID) > 0 {
		w.line(3, "id: %s", id(use.ID))
	}
	if use.When != "" {
		w.line(3, "when: %s", value(use.When))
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
