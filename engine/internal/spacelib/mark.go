package spacelib

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Reader returns the tokens on a place in the node that ML knows by a number, or raises an exception.
// They need last only until the next call.
type Reader func(t *ml.Thread, node ml.Value, place int) []engine.Token

// Mark returns the structure of that name. Its functions lead from an instance and a node to the multiset on a place,
// which has stamps if the place is timed.
func Mark(net *check.Net, read Reader) ml.Structure {
	return ml.Structure{
		Member: func(place string) (ml.Native, error) { return markOf(net, place, read) },
		Names: func(yield func(string) bool) {
			for name := range net.PlaceDirectory().Names() {
				if strings.Contains(name, "'") && !strings.Contains(name, " ") && !yield(name) {
					return
				}
			}
		},
	}
}

func markOf(net *check.Net, place string, read Reader) (ml.Native, error) {
	instances, err := net.PlaceDirectory().Instances(place)
	if err != nil {
		return ml.Native{}, err
	}
	set := net.Places[instances[0].Index].ColorSet
	token := set.Type
	var stamp func(engine.Time) val
	if set.Timed {
		token, stamp = net.Env.TimedOf(token), net.TimeValue
	}
	mark := value.Binary(true, func(t *thread, instance, node val) val {
		at := slices.IndexFunc(instances, func(i check.Instance) bool { return instance.Is(i.Number) })
		if at < 0 {
			return noInstance(t, place, instance, len(instances))
		}
		tokens := read(t, node, instances[at].Index)
		t.Spend(int64(len(tokens)))
		return multiset(stamp, tokens)
	})
	return ml.Native{Type: ml.FuncOf(ml.Int, ml.FuncOf(ml.Int, ml.ListOf(token))), Value: mark}, nil
}

func noInstance(t *thread, name string, instance val, count int) val {
	return t.Raise(IllegalID, "%s has no instance %s: it has %d, numbered from 1", name,
		value.FormatInt(instance), count)
}

// multiset returns tokens as ML has them. Without stamp, they are just colours.
func multiset(stamp func(engine.Time) val, tokens []engine.Token) val {
	list := value.ListOfRuns(len(tokens))
	for i := range tokens {
		token := &tokens[i]
		color := inside.Value(token.Value).Raw()
		if stamp != nil {
			color = value.Tuple(color, stamp(token.Stamp))
		}
		list.AddRun(color, token.Count)
	}
	return list.List()
}
