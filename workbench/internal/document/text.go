package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpntext"
	"github.com/cpnx/cpnx/internal/layout"
)

const byteOrderMark = "\ufeff"

// plainText returns text as a browser's field has it: with no byte order mark, and lines that end in a line feed.
func plainText(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, byteOrderMark))
}

// encode spells a new text with the line ends of the file. A file in another encoding becomes UTF-8 with a byte order
// mark, which outranks --encoding.
func (f *file) encode(text string) []byte {
	text = plainText(text)
	if bytes.Contains(f.content, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(f.content, []byte(byteOrderMark)) || plainText(string(f.content)) != f.text {
		text = byteOrderMark + text
	}
	return []byte(text)
}

func readText(ctx context.Context, content []byte, text string, limits cpn.Limits) (*version, error) {
	stored, _, err := cpntext.Read(ctx, strings.NewReader(text), limits)
	if err != nil {
		return nil, err
	}
	v := &version{net: stored.Clone(), floating: map[inscription]bool{}, lastID: highestID([]byte(text))}
	v.meaning = v.net
	v.file = &file{kind: cpnx.KindText, content: content, text: text, stored: stored, drawn: v.net}
	for _, page := range v.net.Pages {
		layout.ForgetAbsurd(page)
	}
	return v, nil
}

// smallPage is the most nodes of a page that is laid out afresh when its text gains or loses some.
const smallPage = 60

// loadText reads a text that the user wrote. If that is no net, the version keeps it with its errors.
func loadText(ctx context.Context, content []byte, text string, options cpnx.Options, last *version) (*version, error) {
	v, err := readText(ctx, content, text, options.Limits)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return brokenText(content, text, err, last), nil
	}
	if last != nil && last.file.kind == cpnx.KindText {
		stored := indexOf(last.file.stored)
		for pages, pairs := range pairPages(last.net, v.net) {
			count := len(objectsOn(pages.now))
			sameObjects := len(pairs) == count && count == len(objectsOn(pages.was))
			if sameObjects || len(pages.now.Places)+len(pages.now.Transitions) > smallPage {
				keepLayout(pairs, stored, last.floating, v.floating)
			}
		}
	}
	return v, v.arrange(ctx)
}

func brokenText(content []byte, text string, err error, last *version) *version {
	if last == nil {
		last = &version{net: &cpn.Net{}, file: &file{stored: &cpn.Net{}}}
	}
	faults := cpn.Diagnostics{{Severity: cpn.Error, Code: "syntax-error", Message: err.Error()}}
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
		faults = invalid.Diagnostics
	}
	return &version{net: last.net, floating: last.floating, meaning: last.meaning, file: &file{
		kind: cpnx.KindText, content: content, text: text, errors: faults, stored: last.file.stored, drawn: last.net,
	}}
}

// keepLayout leaves where they were the objects that neither the former text nor the new one gives a position.
func keepLayout(pairs []pair[object], stored index, wasFloating, floating map[inscription]bool) {
	stays := map[string]bool{}
	for _, p := range pairs {
		was, now := p.was.shape(), p.now.shape()
		switch arc := p.now.arc; {
		case now == nil:
			stays[p.now.id] = stays[arc.Place] && stays[arc.Transition]
			if stays[p.now.id] && arc.Bends == nil && stored[p.was.id].arc.Bends == nil {
				arc.Bends = slices.Clone(p.was.arc.Bends)
			}
			stays[p.now.id] = stays[p.now.id] && slices.Equal(arc.Bends, p.was.arc.Bends)
		case now.Center == nil && stored[p.was.id].shape().Center != nil:
		default:
			if now.Center == nil {
				now.Center = clonePoint(was.Center)
			}
			if now.Width == 0 && stored[p.was.id].shape().Width == 0 {
				now.Width, now.Height = was.Width, was.Height
			}
			stays[p.now.id] = samePoint(now.Center, was.Center)
		}
		for _, l := range p.now.labels() {
			former := p.was.label(l.part)
			if stays[p.now.id] && l.Center == nil && l.Text == former.Text &&
				wasFloating[inscription{p.was.id, l.part}] {
				l.Center = clonePoint(former.Center)
				floating[inscription{p.now.id, l.part}] = true
			}
		}
	}
}

// asText writes the edits into the text, and returns the version that is read from that, with the same picture.
func (v *version) asText(ctx context.Context, options cpnx.Options, result *Result) (*version, error) {
	var text strings.Builder
	if err := cpntext.Update(ctx, &text, strings.NewReader(v.file.text), v.toStore(), options.Limits); err != nil {
		return nil, err
	}
	read, err := readText(ctx, v.file.encode(text.String()), text.String(), options.Limits)
	if err != nil {
		return nil, fmt.Errorf("the text cannot hold this edit: %w", err)
	}
	ids := pairTheRest(v.net, read.net)
	for pages, pairs := range pairPages(v.net, read.net) {
		ids[pages.was.ID] = pages.now.ID
		for _, p := range pairs {
			ids[p.was.id] = p.now.id
			copyLayout(p, v.floating, read.floating)
		}
	}
	result.Renamed = map[string]string{}
	for id := range indexOf(v.file.drawn) {
		if ids[id] != id {
			result.Renamed[id] = ids[id]
		}
	}
	for i, id := range result.Created {
		result.Created[i] = ids[id]
	}
	return read, read.arrange(ctx)
}

func copyLayout(p pair[object], wasFloating, floating map[inscription]bool) {
	if p.now.arc != nil {
		p.now.arc.Bends = p.was.arc.Bends
	} else {
		*p.now.shape() = *p.was.shape()
	}
	for _, l := range p.now.labels() {
		l.Center = p.was.label(l.part).Center
		if wasFloating[inscription{p.was.id, l.part}] {
			floating[inscription{p.now.id, l.part}] = true
		}
	}
}
