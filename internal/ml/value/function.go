package value

// Code is compiled ML. Its frame holds the running function, then the arguments, then the local variables.
type Code func(t *Thread, frame []Value) Value

// Proto is what the closures of one function share.
type Proto struct {
	// Params has the number of frame slots for each curried parameter. One with several is a tuple, taken apart.
	Params []int
	// Args is the sum of Params, and Frame the number of slots that Body needs.
	Args, Frame int
	Body        Code
	// A function written in Go may also offer the one of these that fits Args, to be called without a frame.
	Unary  func(t *Thread, a Value) Value
	Binary func(t *Thread, a, b Value) Value
	// Intrinsic names what Binary does, if the compiler can do that without a call.
	Intrinsic Intrinsic
}

// Intrinsic is a common function of a pair.
type Intrinsic uint8

// The intrinsics. Those of order apply to ints, characters and words.
const (
	AddInts Intrinsic = iota + 1
	SubtractInts
	Less
	AtMost
	Greater
	AtLeast
	Equals
	Differs
	Append
	Copies // n`x
)

// NewProto returns a Proto without a body or local variables.
func NewProto(params ...int) *Proto {
	p := &Proto{Params: params}
	for _, width := range params {
		p.Args += width
	}
	p.Frame = 1 + p.Args
	return p
}

// Func is a closure, perhaps applied to some of its curried arguments.
type Func struct {
	*Proto
	Captured []Value
	// A partial application has the closure that it began as, and the arguments so far.
	origin  *Func
	applied []Value
}

// Value returns the function as a value.
func (f *Func) Value() Value { return boxed(funcKind, 0, f) }

// Func returns the closure in a function value.
func (v Value) Func() *Func {
	if checked {
		v.mustBe(funcKind)
	}
	return (*Func)(v.p)
}

// IsApplied reports whether f already holds some of its arguments.
func (f *Func) IsApplied() bool { return len(f.applied) > 0 }

// Unary returns a function written in Go whose argument is passed whole.
func Unary(fn func(t *Thread, a Value) Value) Value {
	p := NewProto(1)
	p.Unary, p.Body = fn, func(t *Thread, f []Value) Value { return fn(t, f[1]) }
	return (&Func{Proto: p}).Value()
}

// Binary returns a function written in Go that takes a pair, or if curried one argument after the other.
func Binary(curried bool, fn func(t *Thread, a, b Value) Value) Value {
	p := NewProto(2)
	if curried {
		p = NewProto(1, 1)
	}
	p.Binary, p.Body = fn, func(t *Thread, f []Value) Value { return fn(t, f[1], f[2]) }
	return (&Func{Proto: p}).Value()
}

// Push reserves a frame, which the [Thread.Enter] or [Thread.TailCall] that follows gives back.
func (t *Thread) Push(size int) []Value {
	t.top += size
	if t.top > len(t.stack) {
		t.grow()
	}
	return t.stack[t.top-size : t.top]
}

// grow copies nothing: the frames in use go on living in the old array.
//
//go:noinline
func (t *Thread) grow() {
	t.Reserve(int64(t.top) * 32)
	t.stack = make([]Value, 2*t.top+64)
}

// Enter runs a function in the frame pushed last. Weight is the number of Go calls since the caller was entered.
func (t *Thread) Enter(p *Proto, frame []Value, weight int) Value {
	base := t.top - len(frame)
	t.descend(weight)
	for {
		t.Spend(1)
		result := p.Body(t, frame)
		switch t.afterBody {
		case returning:
			t.top = base
			t.depth -= weight
			return result
		case tailCalling:
			t.top, p = base, t.tail
			frame = t.Push(p.Frame)
			for i := range 1 + p.Args { // too short for copy to pay
				frame[i] = t.tailFrame[i]
			}
		}
		t.afterBody = returning
	}
}

// afterBody is what happens when a function's body has run.
type afterBody uint8

const (
	returning afterBody = iota
	tailCalling
	repeating
)

// TailCall makes the running function, which must return at once, continue as p with the frame pushed last.
func (t *Thread) TailCall(p *Proto, frame []Value) Value {
	t.afterBody = tailCalling
	t.tail = p
	t.tailFrame = frame
	return Unit
}

// Again makes the running function, which must return at once, start over with the arguments now in its frame.
func (t *Thread) Again() Value {
	t.afterBody = repeating
	return Unit
}

// Prepare applies fn to arg. If that completes its arguments, it pushes and returns a frame to enter.
// Otherwise it returns the function that waits for the rest.
func (t *Thread) Prepare(fn, arg Value) (frame []Value, partial Value) {
	f := fn.Func()
	origin := f
	if f.origin != nil {
		origin = f.origin
	}
	if n := len(f.applied); n+1 < len(f.Params) {
		t.Spend(1 + int64(n))
		return nil, (&Func{Proto: f.Proto, origin: origin, applied: append(f.applied[:n:n], arg)}).Value()
	}
	frame = t.Push(f.Frame)
	frame[0] = origin.Value()
	slots := frame[1:]
	for i, earlier := range f.applied {
		slots = Spread(slots, f.Params[i], earlier)
	}
	Spread(slots, f.Params[len(f.applied)], arg)
	return frame, Unit
}

// Spread stores an argument in width slots, and returns the slots after them.
func Spread(slots []Value, width int, arg Value) []Value {
	if width == 1 {
		slots[0] = arg
	} else {
		copy(slots, arg.Fields())
	}
	return slots[width:]
}

// libraryWeight stands for the Go calls that a library function makes before it calls back.
const libraryWeight = 12

// Call applies a function.
func (t *Thread) Call(fn, arg Value) Value {
	frame, partial := t.Prepare(fn, arg)
	if frame == nil {
		return partial
	}
	return t.Enter(fn.Func().Proto, frame, libraryWeight)
}

// Call2 applies a function to a pair, which it builds only if it must.
func (t *Thread) Call2(fn, a, b Value) Value {
	f := fn.Func()
	if len(f.Params) != 1 || f.Args != 2 {
		return t.Call(fn, Tuple(a, b))
	}
	frame := t.Push(f.Frame)
	frame[0] = fn
	frame[1] = a
	frame[2] = b
	return t.Enter(f.Proto, frame, libraryWeight)
}
