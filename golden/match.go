package golden

import (
	"cmp"
	"context"
	"iter"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
)

// pair is an object of the first net and its partner in the second. One of them may be nil.
type pair[T any] struct{ first, second *T }

func (p pair[T]) both() bool { return p.first != nil && p.second != nil }

// pairUp pairs objects that agree in the first key, then those of the rest that agree in the second, and so on.
// An empty key agrees with nothing. The pairs are in the order of the first list, followed by the rest of the second.
func pairUp[T any](ctx context.Context, first, second []*T, keys ...func(*T) string) []pair[T] {
	pairs, taken := make([]pair[T], len(first)), make([]bool, len(second))
	for i, object := range first {
		pairs[i].first = object
	}
	for _, key := range until(ctx, keys) {
		waiting := map[string][]int{}
		for j, object := range second {
			if !taken[j] {
				k := key(object)
				waiting[k] = append(waiting[k], j)
			}
		}
		delete(waiting, "")
		for i := 0; i < len(pairs) && len(waiting) > 0; i++ {
			if pairs[i].second != nil {
				continue
			}
			if k := key(first[i]); len(waiting[k]) > 0 {
				j := waiting[k][0]
				pairs[i].second = second[j]
				taken[j] = true
				waiting[k] = waiting[k][1:]
			}
		}
	}
	for j, object := range second {
		if !taken[j] {
			pairs = append(pairs, pair[T]{second: object})
		}
	}
	return pairs
}

// identity is what an object is known by, now and before any rewriting for a format.
type identity struct{ id, name, originalID, originalName string }

func identify(id, name string, original cpn.Original) identity {
	return identity{id, phrase.OneLine(name), *cmp.Or(original.ID, &id), phrase.OneLine(*cmp.Or(original.Name, &name))}
}

func pageIdentity(p *cpn.Page) identity             { return identify(p.ID, p.Name, p.Original) }
func placeIdentity(p *cpn.Place) identity           { return identify(p.ID, p.Name, p.Original) }
func transitionIdentity(t *cpn.Transition) identity { return identify(t.ID, t.Name, t.Original) }

// match trusts a name above an id, since unrelated nets often number their objects alike.
func match[T any](ctx context.Context, first, second []*T, of func(*T) identity) []pair[T] {
	return pairUp(ctx, first, second,
		func(o *T) string { i := of(o); return i.originalID + "\x00" + i.originalName },
		func(o *T) string { return of(o).originalName },
		func(o *T) string { return of(o).name },
		func(o *T) string { return of(o).originalID },
		func(o *T) string { return "named " + of(o).originalName }, // those without a name, in order
		func(o *T) string { return of(o).id },
		func(o *T) string { return "named " + of(o).name },
	)
}

// until yields the elements of a list as long as the context lasts.
func until[T any](ctx context.Context, list []T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i, element := range list {
			if ctx.Err() != nil || !yield(i, element) {
				return
			}
		}
	}
}
