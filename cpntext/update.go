package cpntext

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// Update writes the text again so that it holds net, which is a changed copy of what [Read] gave for that text, with
// the same ids. It changes only the lines of what differs, and keeps the comments. New pages and monitors go last.
// Blocks of monitors, the report and the name of the net stay as the text has them.
func Update(ctx context.Context, out io.Writer, text io.Reader, net *cpn.Net, limits cpn.Limits) error {
	r := newReader(ctx, limits)
	if err := r.parse(text); err != nil {
		return err
	}
	r.link()
	if err := r.err(); err != nil {
		return err
	}
	before, err := spellFacts(r, r.net)
	if err != nil {
		return err
	}
	after, err := spellFacts(r, net.Clone())
	if err != nil {
		return err
	}
	u := &update{outline: outlineOf(r), was: factsByTopic(before), is: factsByTopic(after), lives: map[string]bool{}}
	for _, f := range after {
		u.lives[f.id] = true
	}
	u.markDisplaced(after)
	u.revise(u.top)
	u.add(after)
	var b strings.Builder
	u.top.printChildren(&b, 0)
	_, err = io.WriteString(out, b.String()+u.tail)
	return err
}

type update struct {
	*outline
	was, is map[topic]*fact
	// lives has the ids of the objects that the net still has, on whatever page.
	lives map[string]bool
}

func factsByTopic(facts []*fact) map[topic]*fact {
	byTopic := make(map[topic]*fact, len(facts))
	for _, f := range facts {
		byTopic[f.topic] = f
	}
	return byTopic
}

// markDisplaced marks the declarations that no longer stand in their order or their block, with all that they hold.
func (u *update) markDisplaced(facts []*fact) {
	reached := map[topic]int{}
	for _, f := range facts {
		was := u.was[f.topic]
		if f.kind != aDeclaration || was == nil {
			continue
		}
		parent := u.is[f.parent]
		f.displaced = was.parent != f.parent || was.number < reached[f.parent] || parent != nil && parent.displaced
		if !f.displaced {
			reached[f.parent] = was.number
		}
	}
}

func (u *update) differs(t topic) bool {
	was, is := u.was[t], u.is[t]
	if was == nil || is == nil {
		// A line that says nothing, such as a bare name in a layout section, goes too: its name may be stale.
		return t.kind != somethingElse
	}
	return is.displaced || was.text != is.text || was.basis != is.basis
}

// revise writes anew, or removes, each statement below a parent that says something which is no longer so.
func (u *update) revise(parent *statement) {
	for _, s := range parent.children {
		if !s.isSection && slices.ContainsFunc(s.topics, u.differs) {
			u.rewrite(s)
		} else {
			for _, t := range s.topics {
				u.homes[t] = s
			}
		}
		u.revise(s)
		isLeft := func(child *statement) bool { return !child.removed }
		if s.isSection && len(s.children) > 0 && !slices.ContainsFunc(s.children, isLeft) {
			s.removed = true
			s.setText("")
		}
	}
}

func (u *update) rewrite(s *statement) {
	var texts []string
	keepsComments := false
	for _, t := range s.topics {
		f := u.is[t]
		keepsComments = keepsComments || u.lives[t.id] && t.kind != aDeclaration
		switch {
		case f == nil || f.text == "" || f.displaced || u.homes[t] != nil:
		case t.kind == aClause && s.topics[0].kind == aTransition:
			f.displaced = true // from the line of its transition to one of its own
		default:
			texts = append(texts, f.text)
			u.homes[t] = s
		}
	}
	text := strings.Join(texts, "\n")
	if keepsComments {
		text = withComments(text, s.text)
	}
	s.removed = len(texts) == 0
	s.setText(text)
}

// withComments puts those comments of a former text that a new one lacks on lines above it. Beside it they could
// become part of an inscription.
func withComments(text, former string) string {
	var lines []string
	for at := 0; at < len(former); {
		switch start := at; {
		case strings.HasPrefix(former[at:], "(*"):
			at, _ = skipComment(former, at)
			comment := former[start:at]
			if !strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(comment), " ")) {
				lines = append(lines, comment)
			}
		case former[at] == '"':
			at, _ = skipString(former, at)
		default:
			at++
		}
	}
	if text != "" {
		lines = append(lines, text)
	}
	return strings.Join(lines, "\n")
}

// add writes the facts that no statement holds yet, each near its like.
func (u *update) add(facts []*fact) {
	// latest has the statement after which the next fact of a group goes.
	latest := map[topic]*statement{}
	for _, f := range facts {
		group := topic{kind: f.kind, page: f.page, id: f.parent.id}
		s := u.homes[f.topic]
		if s == nil && f.text != "" && u.differs(f.topic) {
			s = u.insert(f, latest[group])
			s.setText(f.text)
			u.homes[f.topic] = s
		}
		if s != nil {
			latest[group] = s
		}
	}
}

func (u *update) insert(f *fact, previous *statement) *statement {
	parent := u.homes[f.parent]
	switch {
	case f.kind == aPage:
		return u.insertPage(f.page)
	case f.kind == aLook || f.kind == aForeignLine:
		return u.section(f).addLast()
	case f.kind == aMonitor || f.kind == theInstances:
		return u.top.addLast().apart()
	case f.kind == aClause || f.kind == aMonitorBody:
		return parent.addFirst()
	case previous != nil:
		s := previous.addAfter()
		if f.kind == aTransition || f.kind == aDeclaration && (f.isBlock || strings.Contains(f.text, "\n")) {
			s.apart()
		}
		return s
	case f.kind == anArc:
		return parent.addLast()
	case f.kind == aDeclaration && parent != nil:
		return parent.addFirst()
	case f.kind == aDeclaration:
		return u.heading.addAfter().apart()
	case f.kind == theTime:
		u.heading = u.heading.addAfter()
		return u.heading
	case f.page == "":
		return u.top.addLast().apart()
	}
	return u.endOfPage(f.page).apart()
}
