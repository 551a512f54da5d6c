package value

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"

	"github.com/cpnx/cpnx/internal/sysmem"
)

// Limits bound one evaluation.
type Limits struct {
	// Steps counts calls, and the elements that library functions go through.
	Steps int64
	// Memory is in bytes.
	Memory int64
}

// Resource is something that an evaluation can use up.
type Resource uint8

// The resources.
const (
	Steps Resource = iota
	Memory
	Stack
)

// Exhausted is the error of an evaluation that reached a limit.
type Exhausted struct {
	Resource Resource
	Limit    int64
}

func (e *Exhausted) Error() string {
	return fmt.Sprintf("more than %d %s", e.Limit, e.Resource)
}

func (r Resource) String() string {
	return [...]string{"steps in one ML evaluation", "bytes in one ML evaluation", "levels of ML recursion"}[r]
}

// Raised is the error of an evaluation that ended in an exception.
type Raised struct {
	Exception Value
	// Detail explains an exception that the language or the library raised.
	Detail string
}

func (r *Raised) Error() string {
	text := "uncaught exception " + ExceptionOf(r.Exception).Name
	for _, more := range []string{Message(r.Exception), r.Detail} {
		if more != "" {
			text += ": " + more
		}
	}
	return text
}

const (
	// maxDepth bounds the Go calls in progress, to keep the stack well below the 1 GB at which Go ends the program.
	maxDepth = 1_500_000
	// pollInterval is the number of steps between looks at the context and the heap.
	pollInterval = 1 << 16
	// throwSteps is the price of an exception, which unwinds Go's stack.
	throwSteps = 30
	// bytesPerStep is the price of memory.
	bytesPerStep = 64
	// stackBytes is about twice what one Go call in progress takes.
	stackBytes = 256
)

// Thread evaluates ML on one goroutine. Its exported fields may be set between evaluations.
type Thread struct {
	// Clock, Step and Instance are the results of time(), step() and inst().
	Clock    Value
	Step     int64
	Instance int
	// Store is nil only while the library is being loaded.
	Store *Store
	// Host, if set, is the simulation or script that the thread works for.
	Host Host
	// Draw, if set, is asked before each random draw. Size is the number of outcomes, or 0 if that is not finite.
	// With ok, the draw has the outcome of that index.
	Draw func(size int64) (index int64, ok bool)
	// Explain, if set, rewrites the errors of evaluations.
	Explain func(error) error

	fuel      int64 // steps until the next poll
	spent     int64 // steps up to the last poll
	earlier   int64 // steps of the evaluations before this one
	depth     int
	stack     []Value
	top       int
	afterBody afterBody
	tail      *Proto
	tailFrame []Value
	raised    *Raised

	ctx       context.Context
	limits    Limits
	heapStart int64
	source    rand.PCG
	random    *rand.Rand
}

// Host is what the library's structures for monitors and replications stand on. A host may offer them more.
type Host interface {
	// StopSimulation ends the simulation once the step is complete.
	StopSimulation(reason string)
}

// NewThread returns a thread that stops at the limits, and when ctx ends.
func NewThread(ctx context.Context, limits Limits) *Thread {
	t := &Thread{Instance: 1, ctx: ctx, limits: limits}
	t.fuel = t.allowance(0)
	t.random = rand.New(&t.source)
	t.Seed(0)
	return t
}

// SetContext makes ctx the one that ends evaluations.
func (t *Thread) SetContext(ctx context.Context) { t.ctx = ctx }

// Context returns the context that ends evaluations.
func (t *Thread) Context() context.Context { return t.ctx }

// SetLimits changes the limits, also of the evaluation that is running.
func (t *Thread) SetLimits(limits Limits) {
	before := t.allowance(t.spent)
	t.limits = limits
	t.fuel += t.allowance(t.spent) - before
}

// Seed restarts the random numbers.
func (t *Thread) Seed(seed uint64) { t.source.Seed(seed, 0x9e3779b97f4a7c15) }

// Rand returns the source of the thread's random numbers.
func (t *Thread) Rand() *rand.Rand { return t.random }

// ForcedDraw announces a random draw with size outcomes, and returns the one that [Thread.Draw] demands, if any.
func (t *Thread) ForcedDraw(size int64) (index int64, ok bool) {
	if t.Draw == nil {
		return 0, false
	}
	index, ok = t.Draw(size)
	return index, ok && 0 <= index && index < size
}

// Continuous announces a draw whose outcomes cannot be listed, and returns the source to make it with.
func (t *Thread) Continuous() *rand.Rand {
	t.ForcedDraw(0)
	return t.random
}

// Choose draws one of size outcomes, all equally likely.
func (t *Thread) Choose(size int64) int64 {
	if index, ok := t.ForcedDraw(size); ok {
		return index
	}
	return t.random.Int64N(size)
}

// Run evaluates code in a frame, with a new budget.
// The error is a *[Raised], an *[Exhausted], the context's, or one given to [Thread.Abort].
func (t *Thread) Run(code Code, frame []Value) (result Value, err error) {
	t.earlier = t.Spent()
	t.fuel = t.allowance(0)
	t.spent = 0
	t.depth = 0
	t.top = 0
	finished := false
	defer func() {
		if !finished {
			err = t.failure(recover())
			if t.Explain != nil {
				err = t.Explain(err)
			}
		}
	}()
	result = code(t, frame)
	finished = true
	return result, nil
}

func (t *Thread) failure(cause any) error {
	t.raised = nil
	t.afterBody = returning
	t.stack = nil
	t.tailFrame = nil
	if _, bug := cause.(runtime.Error); !bug {
		if err, ok := cause.(error); ok {
			return err
		}
	}
	return fmt.Errorf("internal error: %v", cause)
}

// Abort ends the evaluation with an error that ML cannot handle.
func (t *Thread) Abort(err error) Value { panic(err) }

// Throw raises an exception. It never returns; the result lets a caller write "return t.Throw(...)".
func (t *Thread) Throw(r *Raised) Value {
	t.Spend(throwSteps)
	t.raised = r
	panic(r)
}

// Raise throws the exception c, with a message if it takes one.
func (t *Thread) Raise(c *Constructor, format string, args ...any) Value {
	message := fmt.Sprintf(format, args...)
	if c.HasArg {
		return t.Throw(&Raised{Exception: c.Apply(String(message))})
	}
	return t.Throw(&Raised{c.Apply(Unit), message})
}

// Try runs code and catches its exception.
func (t *Thread) Try(code Code, frame []Value) (result Value, raised *Raised) {
	top, depth := t.top, t.depth
	defer func() {
		if t.raised != nil && recover() != nil {
			raised = t.raised
			t.raised = nil
			t.top = top
			t.depth = depth
		}
	}()
	return code(t, frame), nil
}

// Checked returns n as an int, or raises Overflow.
func (t *Thread) Checked(n int64) Value {
	if uint64(n-MinInt) > MaxInt-MinInt {
		t.overflow()
	}
	return Value{n: n}
}

//go:noinline
func (t *Thread) overflow() { t.Raise(Overflow, "an int has 31 bits") }

// Spend takes steps from the budget.
func (t *Thread) Spend(steps int64) {
	t.fuel -= steps
	if t.fuel < 0 {
		t.poll()
	}
}

// Spent returns the steps that the thread has taken in all its evaluations.
func (t *Thread) Spent() int64 { return t.earlier + t.spent + t.allowance(t.spent) - t.fuel }

// Reserve is called before an allocation whose size the model controls.
func (t *Thread) Reserve(bytes int64) {
	if bytes > t.limits.Memory || bytes < 0 {
		t.Abort(&Exhausted{Memory, t.limits.Memory})
	}
	t.claim(bytes)
	t.Spend(bytes / bytesPerStep)
}

// claim holds an allocation to the memory limit of the whole process.
func (t *Thread) claim(bytes int64) {
	if err := sysmem.Claim(t.ctx, bytes); err != nil {
		t.Abort(err)
	}
}

func (t *Thread) descend(weight int) {
	t.depth += weight
	if t.depth > maxDepth {
		panic(&Exhausted{Stack, maxDepth})
	}
}

func (t *Thread) allowance(spent int64) int64 { return min(pollInterval, t.limits.Steps-spent) }

func (t *Thread) poll() {
	first := t.spent == 0
	t.spent += t.allowance(t.spent) - t.fuel
	if t.spent > t.limits.Steps {
		t.Abort(&Exhausted{Steps, t.limits.Steps})
	}
	t.fuel = t.allowance(t.spent)
	if err := t.ctx.Err(); err != nil {
		t.Abort(err)
	}
	t.claim(int64(t.depth) * stackBytes) // Go doubles a full stack in one go
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	heap := int64(sample[0].Value.Uint64())
	if first {
		t.heapStart = heap
	}
	// The heap is shared, so its growth is blamed only on an evaluation that has done enough work to cause it.
	if heap-t.heapStart > t.limits.Memory && t.spent > t.limits.Memory/(16*bytesPerStep) {
		t.Abort(&Exhausted{Memory, t.limits.Memory})
	}
}

// Saved is what evaluations can change, but for files.
type Saved struct {
	contents Contents
	source   rand.PCG
}

// Save returns the contents of the references and the state of the random numbers.
func (t *Thread) Save() Saved { return Saved{t.Store.Save(), t.source} }

// Restore puts back what any thread of the same model has saved.
func (t *Thread) Restore(saved Saved) {
	t.Store.Restore(saved.contents)
	t.source = saved.source
}
