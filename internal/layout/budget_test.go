package layout

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"
)

func TestWorkEndsWithTheBudget(t *testing.T) {
	const steps = 20_000_000
	for _, size := range [][2]int{{10, 300}, {30, 80}, {50, 390}} {
		net := randomNet(1, size[0], size[0], size[1])
		d := newDraft(t.Context(), net.Pages[0], TagsOf(net))
		b := &budget{t.Context(), steps}
		layOutParts(d.parts, generous, b)
		if spent := steps - b.steps; spent < steps/4 || spent > 2*steps {
			t.Errorf("%v: %d steps of %d are spent", size, spent, steps)
		}
		d.finish(generous, unlimited(t.Context()))
		checkApart(t, net)
	}
}

func TestNothingOverlapsWithoutABudget(t *testing.T) {
	net := randomNet(1, 10, 10, 30)
	for range 2 {
		d := newDraft(t.Context(), net.Pages[0], TagsOf(net))
		layOutParts(d.parts, generous, &budget{ctx: t.Context()})
		d.finish(generous, &budget{ctx: t.Context()})
		checkApart(t, net)
		forgetLabels(net.Pages[0])
	}
}

// endsAfter is a context that ends when it has been asked so many times.
type endsAfter struct {
	context.Context
	questions int
}

func (c *endsAfter) Err() error {
	c.questions--
	if c.questions < 0 {
		return context.Canceled
	}
	return nil
}

func TestLayoutEndsWithItsContextAndKeepsTheText(t *testing.T) {
	for _, arcs := range []int{20, 2000} {
		for questions := 0; ; questions = 2*questions + 1 {
			net := randomNet(1, 8, 8, arcs)
			err := Arrange(&endsAfter{t.Context(), questions}, net)
			if err == nil {
				checkApart(t, net)
				break
			}
			Forget(net)
			if !errors.Is(err, context.Canceled) || !reflect.DeepEqual(net, randomNet(1, 8, 8, arcs)) {
				t.Fatalf("after %d questions, the error is %v, or the net has changed", questions, err)
			}
		}
	}
}

// BenchmarkArrange has each kind of net at one and ten times the size.
func BenchmarkArrange(b *testing.B) {
	for _, kind := range []struct {
		name        string
		nodes, arcs int
	}{{"sparse", 50, 70}, {"dense", 10, 30}, {"complete", 50, 12_500}, {"large", 10_000, 20_000}} {
		for _, scale := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/nodes=%d/arcs=%d", kind.name, scale*kind.nodes, scale*kind.arcs), func(b *testing.B) {
				net := randomNet(1, scale*kind.nodes/2, scale*kind.nodes/2, scale*kind.arcs)
				for b.Loop() {
					Forget(net)
					arrange(b, net)
				}
			})
		}
	}
}
