package replay

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
)

// show gives the net what the present exchange shows, unless it has had that before.
func (p *policyReplay) show(ctx context.Context, sources []*source, caller *user, onlyMarks bool) error {
	succeeded := outcomeOf(p.exchange.Status) == Succeeded
	isLeftOut := func(r reading) bool {
		return !succeeded && r.Does != httpmap.Implies || r.byCaller && caller.name == "" ||
			onlyMarks && r.Does != httpmap.Marks
	}
	for _, from := range sources {
		s := showing{policyReplay: p, source: from, readings: from.readings, caller: caller, memo: p.memo}
		if slices.ContainsFunc(s.readings, isLeftOut) {
			p.kept = slices.DeleteFunc(append(p.kept[:0], s.readings...), isLeftOut)
			s.readings, s.memo = p.kept, nil
		}
		if len(s.readings) > 0 {
			if err := s.playAll(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// showing is the steps that one source plays for an exchange.
type showing struct {
	*policyReplay
	source   *source
	readings []reading
	caller   *user
	// memo is nil unless these are all the steps of the source.
	memo *policyMemo
	// found is set once there was a row, and yielded once a step had all that it needs.
	found, yielded bool
}

func (s *showing) playAll(ctx context.Context) error {
	err := s.playResponse(ctx)
	if err == nil && !s.found {
		var rows [][]string
		if rows, err = s.source.rows(&s.exchange); err == nil {
			s.yielded, err = s.playRows(ctx, rows)
		}
	}
	s.granted = s.granted || s.yielded
	for i := 0; i < len(s.readings) && err == nil; i++ {
		r := &s.readings[i]
		r.tried++
		if !s.yielded && r.Empties && r.byCaller && s.exchange.HasResponseBody() {
			err = s.playOnce(ctx, r.step, "", "")
		}
	}
	return err
}

// playResponse plays a response that can be split into items, unless the same list was played before.
func (s *showing) playResponse(ctx context.Context) error {
	var outer []string
	s.items, outer = s.source.tuple.Items(s.items[:0], &s.exchange)
	around := s.memo.aroundItems(s.source, s.caller, outer)
	if len(s.items) < 2 {
		return s.playItems(ctx, around)
	}
	key := s.memo.itemKey(around, linkexpr.Item{Text: s.exchange.Body(true)})
	if yielded, played := s.memo.recallItem(key); played {
		s.found, s.yielded = true, yielded
		return nil
	}
	err := s.playItems(ctx, around)
	if err == nil && s.found {
		s.memo.rememberItem(key, several, s.yielded)
	}
	return err
}

// playItems skips the items that were played before, in this list or another.
func (s *showing) playItems(ctx context.Context, around uint64) error {
	for _, item := range s.items {
		key := s.memo.itemKey(around, item)
		yielded, played := s.memo.recallItem(key)
		if !played {
			rows, err := s.source.hide(s.source.tuple.RowsOf(item))
			if err != nil {
				return err
			}
			if len(rows) == 0 {
				continue
			}
			s.facts.touched = 0
			if yielded, err = s.playRows(ctx, rows); err != nil {
				return err
			}
			s.memo.rememberItem(key, s.facts.touched, yielded)
		}
		s.found = true
		s.yielded = s.yielded || yielded
	}
	return nil
}

// playRows reports whether any row has all that one of the steps needs.
func (s *showing) playRows(ctx context.Context, rows [][]string) (yielded bool, _ error) {
	for i := range s.readings {
		r := &s.readings[i]
		for _, row := range rows {
			id, value := r.of(row)
			whole := value != "" || len(r.Value) == 0
			if id == "" && len(r.ID) > 0 || !whole && !r.Empties {
				continue
			}
			if whole {
				r.yielded = true
				yielded = true
			}
			if err := s.playOnce(ctx, r.step, id, value); err != nil {
				return false, err
			}
		}
	}
	return yielded, nil
}

func (s *showing) playOnce(ctx context.Context, step *step, id, value string) (err error) {
	name, number := "", 0
	if step.byCaller {
		name, number = s.caller.name, s.caller.number
	}
	if s.facts.note(step, number, id, value) {
		_, err = s.playStep(ctx, step.transition, s.result.Entries, name, id, value)
	}
	return err
}
