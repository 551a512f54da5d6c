package space

import (
	"context"
	"unsafe"

	"github.com/cpnx/cpnx/internal/sysmem"
)

// workPerPoll takes about 50 microseconds.
const workPerPoll = 1 << 13

// Meter counts work in units of a few nanoseconds, such as a look at an arc, and asks the context now and then.
type Meter struct {
	ctx        context.Context
	work, poll int64
}

// Work returns all the work so far. It is the same on every run.
func (m *Meter) Work() int64 { return m.work }

// Add counts work, and leaves it to the next [Meter.Spend] to ask the context.
func (m *Meter) Add(work int) { m.work += int64(work) }

// Spend counts work, and fails once the context has ended.
func (m *Meter) Spend(work int) error {
	if m.work += int64(work); m.work < m.poll {
		return nil
	}
	return m.ask()
}

func (m *Meter) ask() error {
	if m.ctx.Err() != nil {
		return context.Cause(m.ctx)
	}
	m.poll = m.work + workPerPoll
	return nil
}

// Grow makes room for so many more elements in a list, if the memory guard allows.
func Grow[T any](m *Meter, list *[]T, more int) error {
	if len(*list)+more <= cap(*list) {
		return nil
	}
	return enlarge(m, list, more)
}

func enlarge[T any](m *Meter, list *[]T, more int) error {
	var element T
	size := max(len(*list)+more, 2*cap(*list), 16)
	if err := sysmem.Claim(m.ctx, int64(size)*int64(unsafe.Sizeof(element))); err != nil {
		return err
	}
	*list = append(make([]T, 0, size), *list...)
	return nil
}

// Push appends to a list, if the memory guard allows.
func Push[T any](m *Meter, list *[]T, element T) error {
	if len(*list) == cap(*list) {
		if err := enlarge(m, list, 1); err != nil {
			return err
		}
	}
	*list = append(*list, element)
	return nil
}

// Cover lengthens with zeros a list that never shrinks, until it has an element for a state.
func Cover[T any](m *Meter, list *[]T, s State) error {
	if int(s) < len(*list) {
		return nil
	}
	if err := enlarge(m, list, int(s)+1-len(*list)); err != nil {
		return err
	}
	*list = (*list)[:cap(*list)]
	return nil
}
